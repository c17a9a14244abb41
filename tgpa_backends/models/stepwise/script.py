"""All the random choices of a run, made before the graph is touched.

Which event comes next never depends on the graph. So whatever a run would be refused for, such as
a rate out of range or too few steps, is known while the graph is still as it was.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice, repeat

import numpy as np

from tgpa_backends.core.protocol.records import Capability
from tgpa_backends.core.registry import Backend
from tgpa_backends.models.base import Model, Plan
from tgpa_backends.models.tgpa import ContractedModel, EventModel, PaperModel
from tgpa_backends.runtime.checks import require_memory
from tgpa_backends.runtime.errors import BackendError, InputError, LimitError

NEEDS = Capability.GROWS_IN_PLACE | Capability.PARALLEL_EDGES
MAX_STEPS = 20_000_000
_BYTES_A_STEP = 600
_RATES_AT_ONCE = 1024


class Kind(Enum):
    NODE = auto()
    WEDGE = auto()
    COMPONENT = auto()
    LOOPS = auto()  # a super-node draws itself


# The kind, the (first) node that arrives, and a uniform number for each node to be drawn.
Event = tuple[Kind, int, list[float]]


@dataclass
class Script:
    model: PaperModel
    first_nodes: int
    nodes: int
    edges: int
    events: list[Event] = field(default_factory=list)


def require_stepwise(model: Model, backend: Backend) -> PaperModel:
    if not isinstance(model, PaperModel):
        raise InputError(f"the stepwise engine follows the TGPA and GPA models, not {model}")
    if NEEDS not in backend.capabilities:
        raise BackendError(
            f"the stepwise engine grows a multigraph in place; {backend.name} cannot"
        )
    return model


def write_script(model: PaperModel, plan: Plan, rng: np.random.Generator) -> Script:
    _require_room(plan.expected_steps)
    writer = _Writer(model, plan, rng)
    if isinstance(model, EventModel):
        writer.events(model)
    elif isinstance(model, ContractedModel):
        writer.rounds(model)
    plan.finish(writer.script.nodes)
    return writer.script


def _require_room(steps: float) -> None:
    if steps > MAX_STEPS:
        raise LimitError(
            f"{steps:,.0f} steps are past the stepwise engine's limit of {MAX_STEPS:,}; use the "
            "bulk engine"
        )
    require_memory(_BYTES_A_STEP * steps, "the stepwise engine", "use the bulk engine")


class _Writer:
    def __init__(self, model: PaperModel, plan: Plan, rng: np.random.Generator) -> None:
        self.plan, self.rng, self.edges_a_step = plan, rng, 1 + model.triangles
        self.script = Script(model, plan.seed.n, plan.seed.n, len(plan.seed))

    def has_room(self, nodes: int = 1) -> bool:
        return self.script.nodes + nodes <= self.plan.nodes

    def add(self, kind: Kind, node: int, draws: int = 0) -> None:
        self.script.events.append((kind, node, self.rng.random(draws).tolist()))
        self.script.edges += self.edges_a_step

    def new_nodes(self, count: int) -> int:
        self.script.nodes += count
        return self.script.nodes - count

    def component(self) -> None:
        if self.has_room(self.edges_a_step + 1):
            self.add(Kind.COMPONENT, self.new_nodes(self.edges_a_step + 1))

    def events(self, model: EventModel) -> None:
        rates = self._rates(model)
        while self.has_room() and (rate := next(rates, None)):
            (p, r), toss = rate, self.rng.random()
            if toss < p:
                self.add(Kind.NODE, self.new_nodes(1), self.edges_a_step)
            elif toss < p + r:
                self.add(Kind.WEDGE, -1, 1 + self.edges_a_step)
            else:
                self.component()

    def _rates(self, model: EventModel) -> Iterator[tuple[float, float]]:
        step = 0
        while step < self.plan.last_step:
            if step > max(MAX_STEPS, 2 * self.plan.expected_steps):
                _require_room(step)
            # No rate is asked for a step past the last, which adds at most three nodes.
            certain = max((self.plan.nodes - self.script.nodes) // 3, 1)
            count = min(_RATES_AT_ONCE, certain, self.plan.last_step - step)
            p, r = model.rates(self.plan, step, count)
            varying = zip(p.tolist(), r.tolist(), strict=True)
            yield from varying if len(p) == count else islice(repeat(next(varying)), count)
            step += count

    def rounds(self, model: ContractedModel) -> None:
        step = 0
        while self.has_room() and step < self.plan.last_step:
            self._round(model, min(model.m, self.plan.last_step - step))
            step += model.m

    def _round(self, model: ContractedModel, steps: int) -> None:
        super_node = None
        for _ in range(steps):
            if self.rng.random() >= model.p:
                self.component()
            elif super_node is not None or self.has_room():
                super_node = self.new_nodes(1) if super_node is None else super_node
                own_slots = self.edges_a_step  # equations 2 and 11
                if self.rng.integers(2 * self.script.edges + own_slots) < own_slots:
                    self.add(Kind.LOOPS, super_node)
                else:
                    self.add(Kind.NODE, super_node, self.edges_a_step)
