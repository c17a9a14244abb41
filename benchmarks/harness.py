"""Time a feature beside its peer, in the same run."""

import gc
import time
from dataclasses import dataclass


def seconds(work, repeats=5, budget=4.0):
    """The best of `repeats` runs, or of as many as start within `budget` seconds."""
    times = []
    while len(times) < repeats and sum(times) < budget:
        gc.collect()
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
        del result  # freeing a graph is not part of making it
    return min(times)


def warm(work, **options):
    """`seconds`, after one untimed run that compiles or loads the kernels."""
    work()
    return seconds(work, **options)


@dataclass(frozen=True)
class Row:
    """Met when ``theirs / ours`` reaches `target`: 0.8 means "at most 1.25 times its time"."""

    work: str
    peer: str
    ours: float
    theirs: float
    target: float | None = None
    unit: str = "s"

    def __str__(self):
        ratio = self.theirs / self.ours
        goal = "-" if self.target is None else f"{self.target:g}x"
        missed = " MISSED" if self.target and ratio < self.target else ""
        cells = [self.work, self.peer, *(f"{t:.3g} {self.unit}" for t in (self.ours, self.theirs))]
        return f"| {' | '.join(cells)} | {ratio:.3g}x | {goal}{missed} |"


def libraries():
    """The installed backends that wrap a graph library."""
    import tgpa_backends as tg

    return [
        name for name in ("igraph", "networkit", "graphtool") if name in tg.available_backends()
    ]


def table1_graph(backend):
    """The first TGPA row of the paper's Table 1: 18,000 nodes and about 600,000 edges."""
    import tgpa_backends as tg

    return tg.generate(tg.ContractedTGPA(0.987, 150), 18_000, start=10, backend=backend, rng=1)
