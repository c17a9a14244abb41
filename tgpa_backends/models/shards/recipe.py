"""`Recipe`: all that a worker needs to draw any part of one graph."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.models.base import Model, Request
from tgpa_backends.models.tgpa import GPA, TGPA, ContractedModel, EventModel
from tgpa_backends.runtime.checks import whole_number
from tgpa_backends.runtime.errors import InputError, LimitError

if TYPE_CHECKING:
    from tgpa_backends.kernels.shards import Rules

MAX_STEPS = 10**12
MOST_FIRST_NODES = 2000
_MOST_WAITING = 10**7  # steps, for the last node or two


@dataclass(frozen=True)
class Recipe:
    """It goes on to `n` nodes, or for so many `steps`, whichever comes first."""

    model: EventModel
    n: int | None
    steps: int | None
    start: int
    simple: bool
    stream: int

    @classmethod
    def of(
        cls,
        model: Model,
        n: int | None,
        steps: int | None,
        start: int | None,
        simple: bool,
        stream: int,
    ) -> Recipe:
        """Refuse what cannot be drawn in parts, or cannot finish."""
        if not isinstance(model, EventModel) or type(model) not in (TGPA, GPA):
            why = "its steps depend on the graph so far, or it does not grow by steps"
            if isinstance(model, ContractedModel):
                why = "its steps take varying numbers of draws, so none can be found alone"
            raise InputError(
                f"only TGPA and GPA come in shards, and not {type(model).__name__}: {why}"
            )
        if callable(model.p) or callable(model.r):
            raise InputError(
                "shards need constant rates: with a schedule, as for an exponent of 2 or less, "
                "each step followed back would need its own rates"
            )
        request = Request(n, steps, simple)
        if request.n is None and request.steps is None:
            raise InputError("say how far to grow: in nodes (n=), or in steps (steps=)")
        if start is not None and whole_number("start", start) > MOST_FIRST_NODES:
            raise LimitError(f"shards start from at most {MOST_FIRST_NODES:,} nodes")
        if not len(first := model.first_graph(request, start)):
            raise InputError(f"{type(model).__name__} needs a graph with an edge to attach to")
        recipe = cls(model, request.n, request.steps, first.n, bool(simple), stream)
        if (request.n or 0) > 3 * MAX_STEPS or recipe.expected_steps > MAX_STEPS:
            raise LimitError(f"that would take more than the limit of {MAX_STEPS:.0e} steps")
        if request.n is not None and 0 < recipe.p < 1 / _MOST_WAITING:
            raise LimitError(f"shards need p to be 0 or at least {1 / _MOST_WAITING:g}")
        return recipe

    @property
    def p(self) -> float:
        return 0.0 if callable(self.model.p) else self.model.p

    @property
    def r(self) -> float:
        return 0.0 if callable(self.model.r) else self.model.r

    @property
    def expected_steps(self) -> float:
        allowed = math.inf if self.steps is None else self.steps
        if self.n is None:
            return allowed
        new_nodes = self.n - self.start
        return min(
            allowed, self.model.steps_at(new_nodes, self.p, 1 - self.p - self.r) if new_nodes else 0
        )

    @property
    def edges_a_step(self) -> int:
        return 1 + self.model.triangles

    @property
    def wedge_edges_a_step(self) -> float:
        """Of the edges between old nodes that have to be checked for repeats."""
        return self.simple * self.r * (1 + self.model.closes_wedges)

    def rules(self) -> Rules:
        """A draw is 53 bits, so comparing it with these bounds is comparing its float with p."""
        return kernels.shards.Rules(
            seed=np.uint64(self.stream),
            node_below=math.ceil(self.p * 2**53),
            wedge_below=math.ceil((self.p + self.r) * 2**53),
            triangles=int(self.model.triangles),
            close_wedges=int(self.model.closes_wedges),
            first_nodes=self.start,
            first_slots=np.column_stack(np.triu_indices(self.start, 1)).ravel().astype(np.int64),
        )

    def parameters(self) -> dict[str, Any]:
        return vars(self) | {"model": self.model.to_dict()}
