"""Run a study, resume it, or open what it saved."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from datetime import timedelta
from itertools import product, starmap
from typing import Any

import numpy as np

from tgpa_backends.analysis.study.design import Design, Trial, design_study
from tgpa_backends.analysis.study.fidelity import MOST_REPEATS, profile_of, run_fidelity_trial
from tgpa_backends.analysis.study.folder import (
    FORMAT_VERSION,
    Journal,
    begin,
    open_journal,
    read_manifest,
)
from tgpa_backends.analysis.study.outcome import Study
from tgpa_backends.analysis.study.trials import Record, candidate, find_parent, run_trial
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import Backend, BackendChoice, get_backend
from tgpa_backends.models.base import Model
from tgpa_backends.runtime.arrays import Seed
from tgpa_backends.runtime.checks import whole_seed
from tgpa_backends.runtime.errors import InputError
from tgpa_backends.runtime.progress import track
from tgpa_backends.runtime.workers import Workers, open_workers
from tgpa_backends.sampling.rules import METHODS

_SECONDS_BEFORE_ESTIMATE = 10


def sampling_study(
    source: object,
    *,
    graphs: int | None = None,
    n: int | None = None,
    samplers: Sequence[str] | None = None,
    fractions: Sequence[float] | None = None,
    repeats: int | None = None,
    replicates: int | None = None,
    burn: float | None = None,
    controls: bool | None = None,
    screen: bool | None = None,
    folder: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    scheduler: Any = None,
    log: Callable[[str], None] | None = None,
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Study:
    """Sample graphs again and again, and test each sample's degrees and spectrum for a power law.

    `source` is a preset ("figure3", "figure2", "quick"), a model, a list of models or a graph.
    Unset settings are the preset's or the paper's: 35 graphs of 5,000 nodes, its three samplers,
    fractions 0.1 to 0.9 and 50 repeats. With `screen`, a model's graph is redrawn until it passes
    both tests; `controls` adds Erdős-Rényi and Watts-Strogatz graphs of the same size.

    Trials run on all local cores, on any `executor`, or on the Dask `scheduler` (an address or a
    client), with the same result. With a `folder` each trial is saved as it ends, and the same
    call resumes; left unset, `rng` is then the folder's. `log` is told the seed and, early on,
    the time that is left. A named `backend` cuts each sample and counts its degrees, which changes
    no result.
    """
    given = {
        "graphs": graphs,
        "n": n,
        "samplers": samplers,
        "fractions": fractions,
        "repeats": repeats,
        "replicates": replicates,
        "burn": burn,
        "controls": controls,
        "screen": screen,
    }
    choices = {name: value for name, value in given.items() if value is not None}
    library = None if backend is None else get_backend(backend)
    stored = read_manifest(folder)
    seed = stored["parameters"]["seed"] if stored and rng is None else whole_seed(rng)
    design = design_study(source, choices, seed)
    say = log or (lambda message: None)
    with open_workers(executor, scheduler) as workers:
        manifest = begin(folder, design.parameters())
        if rng is None:
            say(f"seed: {design.seed}")
        with open_journal(folder) as journal:
            if manifest["format_version"] != FORMAT_VERSION and not _is_finished(design, journal):
                raise InputError(
                    f"{folder} was begun by release 0.1.0, whose verdicts follow another rule, so "
                    "it cannot be resumed; open it with load_study, or start a new folder"
                )
            _find_parents(design, workers, journal)
            _run_trials(design, workers, journal, say, library)
            if manifest["format_version"] == FORMAT_VERSION:
                compared = METHODS if samplers is None else design.settings.samplers
                _compare_samplers(design, compared, workers, journal, library)
            study = _saved_study(manifest, journal)
    return replace(study, backend=library.name if library else None)


def load_study(folder: str | os.PathLike[str]) -> Study:
    """What a study has saved in `folder`, finished or not."""
    if (manifest := read_manifest(folder)) is None:
        raise InputError(f"{folder} holds no study")
    with open_journal(folder) as journal:
        return _saved_study(manifest, journal)


def _saved_study(manifest: dict[str, Any], journal: Journal) -> Study:
    return Study.of(manifest, *map(journal.read, ("parent", "trial", "fidelity")))


def _is_finished(design: Design, journal: Journal) -> bool:
    parents, done = journal.read("parent"), journal.read("trial")
    sampled = sorted(graph for graph, found in parents.items() if found["edge_hash"])
    return len(parents) == len(design.slots) and all(t in done for t in design.trials(sampled))


def _find_parents(design: Design, workers: Workers, journal: Journal) -> None:
    known = journal.read("parent")
    tasks = [
        (graph, (slot, design.settings, design.parent_stream(graph)))
        for graph, slot in enumerate(design.slots)
        if graph not in known
    ]
    with track("Testing the parent graphs", len(tasks)) as advance:

        def save(graph: int, record: Record) -> None:
            family, source, control = design.slots[graph]
            model = source if isinstance(source, Model) else None
            about = {"family": family, "control": control, "model": model and repr(model)}
            journal.add("parent", graph, about | {"exponent": model and model.exponent} | record)
            advance(1)

        workers.run(find_parent, tasks, save)


def _run_trials(
    design: Design,
    workers: Workers,
    journal: Journal,
    say: Callable[[str], None],
    backend: Backend | None,
) -> None:
    parents = {
        graph: found for graph, found in journal.read("parent").items() if found["edge_hash"]
    }
    done = journal.read("trial")
    trials = [trial for trial in design.trials(sorted(parents)) if trial not in done]
    shared = {
        graph: workers.share(_redraw(design, graph, parents[graph]))
        for graph in sorted({trial.graph for trial in trials})
    }
    say(f"{len(trials):,} trials to run" + (f", {len(done):,} already saved" if done else ""))
    sweep = len(design.settings.samplers) * len(design.settings.fractions)
    started, finished, estimated = time.monotonic(), 0, False
    with track("Sampling", len(trials)) as advance:

        def save(trial: Trial, record: Record) -> None:
            nonlocal finished, estimated
            journal.add("trial", trial, record)
            advance(1)
            finished += 1
            spent = time.monotonic() - started
            if not estimated and finished >= sweep and spent > _SECONDS_BEFORE_ESTIMATE:
                left = timedelta(seconds=round(spent / finished * (len(trials) - finished)))
                say(f"about {left} left, going by the first {finished:,} trials")
                estimated = True

        tasks = (
            (
                trial,
                (shared[trial.graph], trial, design.settings, design.trial_stream(trial), backend),
            )
            for trial in trials
        )
        workers.run(run_trial, tasks, save)


def _compare_samplers(
    design: Design,
    samplers: Sequence[str],
    workers: Workers,
    journal: Journal,
    backend: Backend | None,
) -> None:
    """For the user's own network: how well each sampler keeps its structure."""
    network, settings = design.slots[0].source, design.settings
    if isinstance(network, Model):
        return
    repeats, done = range(min(settings.repeats, MOST_REPEATS)), journal.read("fidelity")
    cells = product([0], samplers, settings.fractions, repeats)
    if not (trials := [trial for trial in starmap(Trial, cells) if trial not in done]):
        return
    whole = profile_of(Prepared(network.matrix()), np.random.default_rng(design.parent_stream(0)))
    shared = workers.share(network)
    with track("Comparing the samplers", len(trials)) as advance:

        def save(trial: Trial, record: Record) -> None:
            journal.add("fidelity", trial, record)
            advance(1)

        tasks = (
            (trial, (shared, whole, trial, settings, design.trial_stream(trial), backend))
            for trial in trials
        )
        workers.run(run_fidelity_trial, tasks, save)


def _redraw(design: Design, graph: int, found: Record) -> object:
    stream = design.parent_stream(graph)
    parent = candidate(design.slots[graph], design.settings.n, stream, found["turned_down"])
    if parent.edges().digest() != found["edge_hash"]:
        raise InputError(
            f"this installation draws another graph {graph} than the one that was tested; use the "
            "library versions in the manifest, on every worker too"
        )
    return parent
