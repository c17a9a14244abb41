"""The stepwise engine on each library, against the others and against the kernels."""

from collections.abc import Iterator, Sequence

import numpy as np

from tgpa_backends.conformance.ensembles import GRAPHS, NODES, Contrast, contrast, ensemble
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.protocol.growth import Engine
from tgpa_backends.core.registry import Backend
from tgpa_backends.models.base import Model, Request
from tgpa_backends.models.generation import draw_simple, generate
from tgpa_backends.models.stepwise import NEEDS
from tgpa_backends.models.tgpa import GPA, TGPA, ContractedGPA, ContractedTGPA
from tgpa_backends.sampling.selection import select_sample

GROWTH_MODELS = (
    TGPA(0.5, 0.3),
    TGPA(0.5, 0.3, close_wedges=True),
    ContractedTGPA(0.8, 3),
    GPA(0.5, 0.3),
    ContractedGPA(0.8, 3),
)


def growth(
    model: Model, backends: Sequence[Backend], rng: np.random.Generator
) -> Iterator[Contrast]:
    def stepwise(backend: Backend) -> Edges:
        graph = generate(model, NODES, simple=False, engine="stepwise", backend=backend, rng=rng)
        return backend.to_edges(graph)

    request = Request(NODES, simple=False)
    ensembles = {"kernel": ensemble(model.draw(request, None, rng) for _ in range(GRAPHS))}
    for backend in backends:
        if NEEDS in backend.capabilities:
            ensembles[backend.name] = ensemble(stepwise(backend) for _ in range(GRAPHS))
    return contrast(repr(model), ensembles)


def sampling(
    method: str, backends: Sequence[Backend], rng: np.random.Generator
) -> Iterator[Contrast]:
    parent = draw_simple(TGPA(0.6, 0.2), NODES, rng).edges()

    def samples(prepared: Prepared, engine: Engine) -> Iterator[Edges]:
        for _ in range(GRAPHS):
            yield select_sample(prepared, method, 0.4, engine=engine, rng=rng).edges()

    ensembles = {"kernel": ensemble(samples(Prepared(parent), "bulk"))}
    for backend in backends:
        ensembles[backend.name] = ensemble(samples(Prepared(parent, backend), "stepwise"))
    return contrast(method, ensembles)
