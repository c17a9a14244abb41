"""NetworKit's attributes, which cannot be listed and which its subgraphs drop."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import networkit as nk

from tgpa_backends.errors import InputError


def _find(getter: Callable[[str, type], Any], name: str, kind: type) -> Any:
    try:
        return getter(name, kind)
    except Exception:  # a missing name, another type and unindexed edges each raise their own
        return None


def _entry(attribute: Any, key: int) -> Any:
    try:
        return attribute[key]
    except ValueError:  # never set
        return None


def read_names(graph: nk.Graph, ids: Iterable[int] | None = None) -> list[str] | None:
    attribute = _find(graph.getNodeAttribute, "name", str)
    if attribute is None:
        return None
    entries = ((v, _entry(attribute, v)) for v in (graph.iterNodes() if ids is None else ids))
    return [str(v) if name is None else name for v, name in entries]


def write_names(graph: nk.Graph, first: int, names: Iterable[str]) -> None:
    attribute = _find(graph.getNodeAttribute, "name", str)
    if attribute is None:
        attribute = graph.attachNodeAttribute("name", str)
    for node, name in enumerate(names, first):
        attribute[node] = name


def copy_attributes(
    whole: nk.Graph, part: nk.Graph, ids: list[int], attributes: Mapping[str, type]
) -> None:
    """Copy the named node or edge attributes to `part`, whose node i is `whole`'s ``ids[i]``."""
    if not isinstance(attributes, Mapping):
        raise InputError(
            f'attributes maps names to types, as in {{"age": int}}, not {attributes!r}'
        )
    for name, kind in attributes.items():
        on_nodes = _find(whole.getNodeAttribute, name, kind)
        on_edges = _find(whole.getEdgeAttribute, name, kind)
        if on_nodes is None and on_edges is None:
            raise InputError(f"the graph has no node or edge attribute {name!r} of type {kind!r}")
        if on_nodes is not None and _find(part.getNodeAttribute, name, kind) is None:
            _fill(part.attachNodeAttribute(name, kind), on_nodes, enumerate(ids))
        if on_edges is not None:
            part.indexEdges()
            _fill(part.attachEdgeAttribute(name, kind), on_edges, _match_edges(whole, part, ids))


def _fill(target: Any, source: Any, matches: Iterable[tuple[int, int]]) -> None:
    for new, old in matches:
        if (value := _entry(source, old)) is not None:
            target[new] = value


def _match_edges(whole: nk.Graph, part: nk.Graph, ids: list[int]) -> list[tuple[int, int]]:
    """Pair up edge ids by ends and weight, since `edgeId` finds only one of parallel edges."""

    def key(u: int, v: int, weight: float) -> tuple[int, int, str]:
        return (u, v, repr(weight)) if whole.isDirected() or u < v else (v, u, repr(weight))

    old_ids = defaultdict(list)
    whole.forEdges(lambda u, v, weight, edge: old_ids[key(u, v, weight)].append(edge))
    matches = []
    part.forEdges(
        lambda u, v, weight, edge: matches.append(
            (edge, old_ids[key(ids[u], ids[v], weight)].pop())
        )
    )
    return matches
