"""`generate` and `grow`: from a model to a graph of the user's own library."""

from __future__ import annotations

from itertools import count, islice
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

import numpy as np

from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.columns import NAME_KEYS
from tgpa_backends.core.edges import Edges, ends_of
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.protocol.growth import ENGINES, Engine
from tgpa_backends.core.protocol.records import Capability, G
from tgpa_backends.core.registry import BackendChoice, get_backend
from tgpa_backends.models.base import GrowthModel, Model, Request
from tgpa_backends.models.stepwise.process import grow_stepwise
from tgpa_backends.models.stepwise.script import require_stepwise, write_script
from tgpa_backends.runtime.arrays import Names, Nodes, Seed, objects
from tgpa_backends.runtime.checks import generator, one_of, whole_number
from tgpa_backends.runtime.errors import BackendError, InputError

if TYPE_CHECKING:
    from tgpa_backends.core import graph_types as types
    from tgpa_backends.core.protocol import GraphBackend


class _Options(TypedDict, total=False):
    start: int | None
    steps: int | None
    simple: bool
    engine: Engine
    rng: Seed


@overload
def generate(
    model: Model, n: int | None = None, *, backend: types.IGraphName, **options: Unpack[_Options]
) -> types.IGraph: ...
@overload
def generate(
    model: Model, n: int | None = None, *, backend: types.NetworKitName, **options: Unpack[_Options]
) -> types.NetworKit: ...
@overload
def generate(
    model: Model, n: int | None = None, *, backend: types.GraphToolName, **options: Unpack[_Options]
) -> types.GraphTool: ...
@overload
def generate(
    model: Model, n: int | None = None, *, backend: types.NetworkXName, **options: Unpack[_Options]
) -> types.NetworkX: ...
@overload
def generate(
    model: Model, n: int | None = None, *, backend: types.SciPyName, **options: Unpack[_Options]
) -> types.SciPy: ...
@overload
def generate(
    model: Model, n: int | None = None, *, backend: GraphBackend[G], **options: Unpack[_Options]
) -> G: ...
@overload
def generate(
    model: Model,
    n: int | None = None,
    *,
    backend: BackendChoice = None,
    **options: Unpack[_Options],
) -> Any: ...
def generate(
    model: Model,
    n: int | None = None,
    *,
    start: int | None = None,
    steps: int | None = None,
    simple: bool = True,
    engine: Engine = "bulk",
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Any:
    """Draw a graph of exactly `n` nodes, as `backend`'s own type. One seed gives one graph.

    A growth model starts from a clique of `start` nodes (3, or m + 1 where each node brings m
    edges). Give `steps` in place of `n` to stop after that many, or with it as an upper limit.
    The result is the simple graph, or the multigraph with ``simple=False``. The "stepwise" engine
    follows the paper literally through the library's own calls, and is far slower.

    Raises `InputError` for parameters that cannot reach `n`, and `LimitError` for a graph that
    cannot fit in memory.
    """
    target = get_backend(backend)
    holds_repeats = Capability.PARALLEL_EDGES in target.capabilities
    _check(model, engine)
    if not simple and model.multigraph and not holds_repeats:
        raise BackendError(f"{target.name} cannot hold a multigraph; name another backend")
    request = Request(n, steps, simple, target.bytes_per_edge)

    if engine == "stepwise":
        paper_model = require_stepwise(model, target)
        seed = paper_model.first_graph(request, start)
        script = write_script(paper_model, paper_model.plan(seed, request), generator(rng))
        graph = target.from_edges(seed) if simple else target.from_multigraph(seed)
        grow_stepwise(graph, target, script, simple)
        return graph

    def draw() -> Edges:
        return model.draw(request, start, generator(rng))

    if not model.multigraph:
        return target.from_edges(draw())
    if not simple:
        return target.from_multigraph(draw())
    # Either way the raw edges are freed before the graph is built. A matrix wants sorted lists.
    if holds_repeats:
        return target.from_edges(draw().simplified())
    return target.from_adjacency(draw().adjacency())


def draw_simple(model: Model, n: int, rng: np.random.Generator) -> Adjacency:
    """The simple undirected graph that `generate` would give, for work that needs no library."""
    return model.draw(Request(n), None, rng).adjacency()


def grow(
    graph: G,
    model: Model,
    add: int | None = None,
    *,
    steps: int | None = None,
    simple: bool = True,
    engine: Engine = "bulk",
    backend: BackendChoice = None,
    rng: Seed = None,
) -> G:
    """Extend `graph` in place by `add` nodes (or by `steps` steps), and return it.

    Its nodes, edges and attributes stay as they were. New edges weigh 1, new nodes get unused
    names if the others have names, and with `simple` no new edge is a loop or a repeat. This is a
    new process that starts from the graph as given: it does not resume an earlier run. Whatever
    is refused is refused before the graph changes.
    """
    _check(model, engine)
    prepared = Prepared.of(graph, backend)
    owner = prepared.owner
    if owner is None or Capability.GROWS_IN_PLACE not in owner.capabilities:
        raise BackendError(f"a {type(graph).__name__} cannot grow in place; convert() it first")
    if prepared.backend is not owner:
        raise BackendError(f"this graph grows in its own library, {owner.name}; convert() it first")
    if not isinstance(model, GrowthModel):
        raise InputError(f"{type(model).__name__} is not a growth model")
    if prepared.directed != model.directed:
        kind = "directed" if model.directed else "undirected"
        raise InputError(f"{type(model).__name__} grows {kind} graphs, and this one is not {kind}")

    old = prepared.with_only(NAME_KEYS)
    seed = old.bare().sorted()
    n = None if add is None else old.n + whole_number("add", add)
    request = Request(n, steps, simple, owner.bytes_per_edge)
    plan = model.plan(seed, request, clock=len(seed) // 2)
    if engine == "stepwise":
        script = write_script(require_stepwise(model, owner), plan, generator(rng))
        names = _unused_names(old, script.nodes - old.n)
        grow_stepwise(prepared.graph, owner, script, simple, names)
        return graph
    grown = model.run(plan, request, generator(rng))
    ends = _novel_edges(grown, len(seed)) if simple else grown.ends[len(seed) :]
    owner.extend(prepared.graph, grown.n - old.n, ends, _unused_names(old, grown.n - old.n))
    return graph


def _check(model: object, engine: str) -> None:
    one_of("engine", engine, ENGINES)
    if not isinstance(model, Model):
        raise InputError(f"expected a model such as TGPA(p=0.8, r=0.1), not {model!r:.80}")


def _novel_edges(grown: Edges, old_count: int) -> Nodes:
    """The edges after the first `old_count`, which are sorted, less loops and repeats."""
    keys = grown.keys(grown.directed)
    old, new = keys[:old_count], np.sort(keys[old_count:])
    known = np.searchsorted(old, new, "right") > np.searchsorted(old, new)
    first = np.diff(new, prepend=-1) != 0
    return ends_of(new[first & ~known & (new >> 32 != new & 0xFFFFFFFF)])


def _unused_names(old: Edges, wanted: int) -> Names | None:
    """The next numbers that no node is called, as text if the names are; None if there are none."""
    if old.name_key is None or old.names is None:
        return None
    column = old.node_attributes[old.name_key]
    if old.name_key.casefold() == "label" and not column.identifies:
        return None  # such labels are classes, and a new number would be a new class
    spelled = {"text": str, "float": float}.get(column.kind, int)
    taken = {name for name in old.names.tolist() if isinstance(name, str | int | float)}
    unused = (name for name in map(spelled, count(old.n)) if name not in taken)
    return objects(list(islice(unused, wanted)))
