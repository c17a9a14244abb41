"""``tgpa powerlaw``: test a graph, or a column of numbers, for a power law."""

import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import tgpa_backends as tg
from tgpa_backends import io
from tgpa_backends.cli.options import Backend, Json, SeedOption, count, emit, note, settle_seed
from tgpa_backends.cli.source import Source, with_source
from tgpa_backends.results.base import Result
from tgpa_backends.results.tables import show
from tgpa_backends.runtime.errors import InputError

_AXES = {
    "values": "Value",
    "degrees": "Degree",
    "in_degrees": "In-degree",
    "out_degrees": "Out-degree",
    "spectrum": "Eigenvalue magnitude",
}


@with_source
def powerlaw(
    source: Source,
    values: Annotated[bool, Option("--values", help="FILE holds numbers, not a graph.")] = False,
    column: Annotated[
        str | None, Option(metavar="NAME", help="With --values: its name, or number from 1.")
    ] = None,
    counts: Annotated[
        str | None,
        Option(metavar="NAME", help="The column that says how often each value occurs, or 'none'."),
    ] = None,
    discrete: Annotated[
        bool | None,
        Option(
            "--discrete/--continuous",
            help="With --values. Unset: discrete if all are whole numbers.",
            show_default=False,
        ),
    ] = None,
    xmin: Annotated[
        float | None, Option(metavar="X", help="With --values: where the tail starts.")
    ] = None,
    xmax: Annotated[
        float | None, Option(metavar="X", help="With --values: the largest that the law allows.")
    ] = None,
    multigraph: Annotated[
        bool, Option("--multigraph", help="Count loops and repeated edges in the degrees.")
    ] = False,
    no_spectrum: Annotated[bool, Option("--no-spectrum", help="Test the degrees alone.")] = False,
    top: Annotated[
        int | None, Option(min=1, metavar="K", help="Use the top K eigenvalues.")
    ] = None,
    positive: Annotated[
        bool, Option("--positive", help="Use the positive eigenvalues, not all magnitudes.")
    ] = False,
    replicates: Annotated[
        int, Option(parser=count, metavar="N", help="Bootstrap replicates.")
    ] = 2500,
    stop_early: Annotated[
        bool, Option("--stop-early", help="Stop once p is clearly above or below 0.1.")
    ] = False,
    interval: Annotated[
        bool, Option("--interval", help="Check alpha's interval with a bootstrap.")
    ] = False,
    indices: Annotated[
        bool, Option("--indices", help="Add the Hill, moments and kernel estimates.")
    ] = False,
    plot: Annotated[
        Path | None, Option(metavar="PICTURE", help="Save the plots (.png, .svg, .pdf).")
    ] = None,
    seed: SeedOption = None,
    backend: Backend = None,
    as_json: Json = False,
) -> None:
    """Test degrees and spectrum, or a column of numbers, for a power law."""
    values = values or counts not in (None, "none")
    if values and (multigraph or no_spectrum or top or positive):
        raise InputError(
            "--multigraph, --no-spectrum, --top and --positive do not go with --values"
        )
    if not values and (column, discrete, xmin, xmax) != (None,) * 4:
        raise InputError("--column, --discrete, --continuous, --xmin and --xmax need --values")
    if indices and xmax:
        raise InputError("--indices are for unbounded laws, so they do not go with --xmax")
    if plot:
        from tgpa_backends.reporting import canvas, tail_plots

        canvas.check_picture(plot)

    seed = settle_seed(seed)
    how: dict[str, Any] = {"replicates": replicates, "stop_early": stop_early, "rng": seed}
    result: Result
    if values:
        result = _test_values(source, column, counts, discrete, xmin=xmin, xmax=xmax, **how)
        tests = {"values": result}
    else:
        how |= {"simple": not multigraph, "spectrum": not no_spectrum, "positive": positive}
        result = tg.scale_free(_graph(source, counts), k=top, backend=backend, **how)
        tests = result.tests

    extras = {name: _extras(test, interval, indices, seed) for name, test in tests.items()}
    if as_json:
        entries = {name: test.to_dict() | extras[name] for name, test in tests.items()}
        emit(result, as_json, seed=seed, **(entries["values"] if values else entries))
    else:
        print(result)
        for name, extra in extras.items():
            _print_extras(name.replace("_", "-"), **extra)
    if plot:
        panels = {_AXES[name]: test for name, test in tests.items()}
        tail_plots.save_power_laws(panels, plot, title=source.path.name)


def _graph(source: Source, counts: str | None) -> "tg.Edges":
    """The file's graph, unless its two columns may as well be values and their counts."""
    from tgpa_backends.io.tables.values import may_be_counts

    graph = source.read()
    two_columns = "source" in (graph.origin or ()) and not graph.edge_attributes
    if counts is not None or not two_columns or len(graph) > graph.n:
        return graph
    labels = graph.named().node_attributes["name"]
    numeric = all(re.fullmatch(r"\d+(\.\d*)?", str(label)) for label in labels)
    if numeric and may_be_counts(*labels.values.astype(float)[graph.ends.T]):
        raise InputError(
            f"{source.path} may list each value and how often it occurs; pass --counts 2, "
            "or --counts none if it is a graph"
        )
    return graph


def _test_values(
    source: Source, column: str | None, counts: str | None, discrete: bool | None, **how: Any
) -> "tg.PowerLawTest":
    numbers, times = io.read_values(
        source.path, column=column, counts=counts, **asdict(source.options)
    )
    if discrete is None:
        discrete = bool((numbers == numbers.round()).all())
        if discrete:
            note("the values are whole numbers, so the law is discrete; --continuous overrides")
    return tg.power_law_test(numbers, discrete=discrete, counts=times, **how)


def _extras(test: "tg.PowerLawTest", interval: bool, indices: bool, seed: int) -> dict[str, Any]:
    fit, found = test.fit, None
    if indices:
        sample = fit.sample
        found = tg.tail_indices(
            sample.values, counts=sample.counts, discrete=fit.discrete, rng=seed
        )
    bounds = fit.alpha_interval(rng=seed) if interval else None
    return {"indices": found, "alpha_interval": bounds}


def _print_extras(
    name: str, indices: Result | None, alpha_interval: tuple[float, float] | None
) -> None:
    if indices:
        print("\n" + replace(indices.table(), title=f"Tail indices of the {name}").to_text())
    if alpha_interval:
        bounds = " to ".join(map(show, alpha_interval))
        print(f"\nBootstrap 95% interval for alpha of the {name}: {bounds}")
