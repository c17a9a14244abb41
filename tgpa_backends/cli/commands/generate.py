"""``tgpa generate MODEL``: a subcommand for each model, with an option for each of its fields."""

import dataclasses
import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from typer import Option, Typer

import tgpa_backends as tg
from tgpa_backends import io
from tgpa_backends.cli import examples
from tgpa_backends.cli.help import help_texts
from tgpa_backends.cli.messages import speaking_flags
from tgpa_backends.cli.options import (
    Backend,
    Engine,
    Json,
    Scheduler,
    SeedOption,
    count,
    emit,
    named_backend,
    note,
    settle_seed,
    with_parameters,
)
from tgpa_backends.cli.output import Output, OutputFormat, deliver
from tgpa_backends.io.streams import STANDARD_STREAM
from tgpa_backends.models import MODELS
from tgpa_backends.models.base import GrowthModel, Model, Request
from tgpa_backends.models.naming import model_of
from tgpa_backends.runtime.checks import generator
from tgpa_backends.runtime.errors import InputError


def _command(kind: type[Model]) -> Callable[..., None]:
    def run(
        *,
        n: Annotated[
            int | None, Option("-n", "--nodes", parser=count, metavar="N", help="Nodes in all.")
        ] = None,
        start: Annotated[
            int | None, Option(parser=count, metavar="N", help="Nodes to start from.")
        ] = None,
        steps: Annotated[
            int | None, Option(parser=count, metavar="N", help="Stop after so many steps.")
        ] = None,
        multigraph: Annotated[bool, Option("--multigraph", help="Keep loops and repeats.")] = False,
        engine: Engine = "bulk",
        shards: Annotated[
            bool, Option("--shards", help="Write Parquet parts into the folder -o, and resume.")
        ] = False,
        parts: Annotated[
            int | None, Option(parser=count, metavar="N", help="How many shards.")
        ] = None,
        scheduler: Scheduler = None,
        output: Output = STANDARD_STREAM,
        to: OutputFormat = None,
        backend: Backend = None,
        seed: SeedOption = None,
        as_json: Json = False,
        **parameters: Any,
    ) -> None:
        model = _build(kind, {k: value for k, value in parameters.items() if value is not None})
        if shards:
            if to not in (None, "parquet") or backend or engine != "bulk":
                raise InputError("--shards takes no --to, --backend or --engine")
            if output == STANDARD_STREAM:
                raise InputError("--shards needs a folder: -o FOLDER")
            done = tg.generate_shards(
                model,
                n,
                output,
                start=start,
                steps=steps,
                simple=not multigraph,
                shards=parts,
                scheduler=scheduler,
                log=note,
                rng=seed,
            )
            if as_json:
                emit(done, as_json, model=model, exponent=model.exponent)
            else:
                note(f"wrote {done.nodes:,} nodes and {done.edges:,} edges to {output}")
            return
        if parts is not None or scheduler is not None:
            raise InputError("--parts and --scheduler go with --shards")
        io.check_writable(output, to)
        library, seed = named_backend(backend), settle_seed(seed)
        if library or engine == "stepwise":
            library = tg.get_backend(library)
            graph = tg.generate(
                model,
                n,
                start=start,
                steps=steps,
                simple=not multigraph,
                engine=engine,
                backend=library,
                rng=seed,
            )
            edges, backend = library.to_edges(graph), library.name
        else:  # the file would be the same, so no library is loaded just to pass the edges through
            edges = model.draw(Request(n, steps, not multigraph), start, generator(seed))
            edges = edges.simplified() if model.multigraph and not multigraph else edges
        facts = {"model": model, "exponent": model.exponent, "backend": backend, "seed": seed}
        deliver(edges, output, to, as_json, **facts)

    unused = {"parameters"} if issubclass(kind, GrowthModel) else {"parameters", "start", "steps"}
    shared = [p for name, p in inspect.signature(run).parameters.items() if name not in unused]
    return with_parameters(run, [*_model_options(kind), *shared])


def _model_options(kind: type[Model]) -> Iterator[inspect.Parameter]:
    options = {f.name: (f.metadata["kind"], f.metadata["help"]) for f in dataclasses.fields(kind)}
    if kind is tg.TGPA:
        options["exponent"] = float, "Choose the rates that give this degree exponent."
    for name, (value_type, help) in options.items():
        parsing: dict[str, Any] = {"parser": count, "metavar": "N"} if value_type is int else {}
        flag = Option(f"--{name.replace('_', '-')}", help=help, **parsing)
        annotation = Annotated[(str if value_type is list else value_type) | None, flag]  # type: ignore[valid-type]
        yield inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
        )


def _build(kind: type[Model], given: dict[str, Any]) -> Model:
    if "degrees" in given:
        given["degrees"] = _numbers(given["degrees"])
    return model_of(kind.name, given)


def _numbers(text: str) -> Any:
    """A list such as ``3,2,2,1``, or the name of a file that holds one."""
    try:
        return [int(word) for word in text.split(",")]
    except ValueError:
        return io.read_values(text)[0]


generate = Typer(no_args_is_help=True)
for _name, _kind in MODELS.items():
    _texts = help_texts(_kind.__doc__, examples.of_model(_name))
    generate.command(_name, **_texts)(speaking_flags(_command(_kind)))
