"""The paper's processes followed to the letter, on a library's own graph.

This shares no drawing code with the kernels, which is what makes it their yardstick.
"""

from __future__ import annotations

import numpy as np

from tgpa_backends.core.edges import Edges, ends_of
from tgpa_backends.core.protocol.records import Capability
from tgpa_backends.core.registry import Backend
from tgpa_backends.models.base import Model, Plan
from tgpa_backends.models.tgpa import ContractedModel, EventModel, PaperModel
from tgpa_backends.runtime.errors import BackendError, InputError, LimitError

NEEDS = Capability.GROWS_IN_PLACE | Capability.PARALLEL_EDGES
MAX_STEPS = 50_000  # every step reads every degree


def require_stepwise(model: Model, backend: Backend) -> PaperModel:
    if not isinstance(model, PaperModel):
        raise InputError(f"the stepwise engine follows the TGPA and GPA models, not {model}")
    if NEEDS not in backend.capabilities:
        raise BackendError(
            f"the stepwise engine grows a multigraph in place; {backend.name} cannot"
        )
    return model


class Process:
    """One run of a model, through the library's degrees, neighbour lists and insertions."""

    def __init__(
        self, model: PaperModel, plan: Plan, backend: Backend, rng: np.random.Generator
    ) -> None:
        if plan.expected_steps > MAX_STEPS:
            raise LimitError(
                f"about {plan.expected_steps:,.0f} steps are past the stepwise engine's limit of "
                f"{MAX_STEPS:,}; use the bulk engine"
            )
        self.model, self.plan, self.backend, self.rng = model, plan, backend, rng
        self.graph = backend.from_multigraph(plan.seed)
        self.nodes = plan.seed.n

    def run(self) -> Edges:
        """The edges of ``plan.seed``, then those that the library says it gained."""
        step = 0
        while self.nodes < self.plan.nodes and step < self.plan.last_step:
            if isinstance(self.model, EventModel):
                self.event(self.model, step)
                step += 1
            elif isinstance(self.model, ContractedModel):
                self.round(self.model, min(self.model.m, self.plan.last_step - step))
                step += self.model.m
        self.plan.finish(self.nodes)
        grown = self.backend.to_edges(self.graph, labelled=False)
        keys, old = np.sort(grown.keys()), np.sort(self.plan.seed.keys())
        repeat = np.arange(len(keys)) - np.searchsorted(keys, keys)
        new = repeat >= np.searchsorted(old, keys, "right") - np.searchsorted(old, keys)
        return Edges(grown.n, np.vstack([self.plan.seed.ends, ends_of(keys[new])]))

    def event(self, model: EventModel, step: int) -> None:
        (p,), (r,) = model.rates(self.plan, step, 1)
        toss = self.rng.random()
        if toss < p:
            self.node_event(self.nodes, self.by_degree())
        elif toss < p + r:
            v1, v2 = self.by_degree(), self.by_degree()
            edges = [(v1, v2)]
            if model.triangles:
                edges.append((v2 if model.closes_wedges else v1, self.neighbor_of(v1)))
            self.add(0, edges)
        else:
            self.component_event()

    def round(self, model: ContractedModel, steps: int) -> None:
        super_node = None
        for _ in range(steps):
            if self.rng.random() >= model.p:
                self.component_event()
            elif super_node is not None or self.nodes < self.plan.nodes:
                super_node = self.nodes if super_node is None else super_node
                own, total = 1 + model.triangles, 2 * self.backend.size(self.graph)[1]
                if self.rng.integers(total + own) < own:  # equations 2 and 11
                    self.add(int(super_node == self.nodes), [(super_node, super_node)] * own)
                else:
                    self.node_event(super_node, self.by_degree())

    def node_event(self, v: int, u: int) -> None:
        edges = [(v, u), (v, self.neighbor_of(u))] if self.model.triangles else [(v, u)]
        self.add(int(v == self.nodes), edges)

    def component_event(self) -> None:
        size = 2 + self.model.triangles
        if self.nodes + size <= self.plan.nodes:
            self.add(size, [(v, v + 1) for v in range(self.nodes, self.nodes + size - 1)])

    def by_degree(self) -> int:
        running_total = self.backend.degrees(self.graph).cumsum()
        return int(running_total.searchsorted(self.rng.random() * running_total[-1], "right"))

    def neighbor_of(self, u: int) -> int:
        neighbors = sorted(self.backend.neighbors(self.graph, u))
        return neighbors[int(self.rng.random() * len(neighbors))]

    def add(self, count: int, edges: list[tuple[int, int]]) -> None:
        self.backend.extend(self.graph, count, np.array(edges, np.int32))
        self.nodes += count
