"""From a name or a graph to its backend, importing no library that is not in use."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from functools import cache
from importlib import import_module, metadata
from typing import Any, NamedTuple, TypeAlias

from tgpa_backends.core.protocol import GraphBackend
from tgpa_backends.runtime.errors import BackendError, MissingLibraryError, NotAGraphError
from tgpa_backends.runtime.settings import choose
from tgpa_backends.runtime.versions import release

Backend: TypeAlias = GraphBackend[Any]
BackendChoice: TypeAlias = str | Backend | None

ENTRY_POINT_GROUP = "tgpa_backends.backends"


class BuiltIn(NamedTuple):
    library: str
    adapter: str
    install: str
    oldest: str | None = None  # unset where only pip's own check is needed


BUILT_IN = {
    "igraph": BuiltIn("igraph", "IGraphBackend", "pip install igraph", "0.11"),
    "networkit": BuiltIn("networkit", "NetworKitBackend", "pip install networkit", "11.1"),
    "graphtool": BuiltIn(
        "graph_tool", "GraphToolBackend", "conda install -c conda-forge graph-tool-base", "2.77"
    ),
    "networkx": BuiltIn("networkx", "NetworkXBackend", "pip install networkx", "3.2"),
    "scipy": BuiltIn("scipy.sparse", "SciPyBackend", "pip install scipy"),
}
_SPELLINGS = {"graph-tool": "graphtool", "graph_tool": "graphtool"}

_default: ContextVar[Backend | None] = ContextVar("backend", default=None)


def backend_names() -> list[str]:
    """Every known backend, installed or not."""
    plugins = metadata.entry_points(group=ENTRY_POINT_GROUP).names
    return [*BUILT_IN, *sorted(plugins - BUILT_IN.keys())]


def available_backends() -> list[str]:
    """List the backends whose library is installed, and new enough.

    Returns
    -------
    list of str
        Their names, built-in ones first. Finding out imports each library.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> {"igraph", "scipy"} <= set(tg.available_backends())
    True
    """
    return [name for name, found in survey().items() if not isinstance(found, str)]


def survey() -> dict[str, Backend | str]:
    """Each known backend, or the message that says how to get it."""
    found: dict[str, Backend | str] = {}
    for name in backend_names():
        try:
            found[name] = _load(name)
        except MissingLibraryError as error:
            found[name] = str(error)
    return found


def present_and_missing() -> tuple[list[Backend], dict[str, str]]:
    """The backends that load, and by name the message for each of the others."""
    found = survey()
    present = [backend for backend in found.values() if not isinstance(backend, str)]
    return present, {name: why for name, why in found.items() if isinstance(why, str)}


def get_backend(backend: BackendChoice = None) -> Backend:
    """Look up a backend: the adapter for one graph library.

    Parameters
    ----------
    backend : str or GraphBackend, optional
        "igraph", "networkit", "graphtool", "networkx", "scipy" or a plug-in's name. An adapter is
        returned as it is. Unset: the choice of `use_backend`, else ``TGPA_BACKEND``, else igraph.

    Returns
    -------
    GraphBackend

    Raises
    ------
    BackendError
        If there is no such backend.
    MissingLibraryError
        If its library is missing or too old. The message has the command that installs it.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> tg.get_backend("scipy").name
    'scipy'
    """
    if backend is None:
        return get_backend(preferred_backend() or "igraph")
    if isinstance(backend, str):
        return _load(_SPELLINGS.get(backend.lower(), backend.lower()))
    if isinstance(backend, type) or not hasattr(backend, "from_edges"):
        raise BackendError(f"a backend is a name or a GraphBackend, not {backend!r}")
    return backend


def preferred_backend() -> BackendChoice:
    """What `use_backend` or ``TGPA_BACKEND`` names, if either does."""
    return _default.get() or os.environ.get("TGPA_BACKEND") or None


def use_backend(backend: BackendChoice) -> AbstractContextManager[object]:
    """Choose the library whose graphs `generate`, `read` and `convert` return by default.

    The choice holds in the calling thread alone: from now on or, in a ``with`` statement, inside
    the block. ``TGPA_BACKEND`` chooses for a whole program.

    Parameters
    ----------
    backend : str, GraphBackend or None
        None goes back to ``TGPA_BACKEND``, or else igraph.

    Returns
    -------
    context manager
        It restores the earlier choice when its block ends.

    Raises
    ------
    BackendError
        If the backend is unknown or not installed.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> with tg.use_backend("scipy"):
    ...     tg.generate(tg.TGPA(0.8, 0.1), 100, rng=1).shape
    (100, 100)
    """
    return choose(_default, None if backend is None else get_backend(backend))


def backend_of(graph: object) -> Backend:
    """The backend whose library made `graph`."""
    for backend in _possible_owners():
        if backend.owns(graph):
            return backend
    libraries = {kind.__module__.partition(".")[0] for kind in type(graph).__mro__}
    for name, entry in BUILT_IN.items():
        if entry.library in libraries:
            _load(name)  # raises if the graph's own library is too old
    hint = ""
    if isinstance(graph, str | os.PathLike):
        hint = "; load a file with read()"
    elif hasattr(graph, "collect"):
        hint = "; collect() a lazy table first"
    elif isinstance(graph, Iterable) and not isinstance(graph, dict):
        hint = "; if it yields pairs, pass list(pairs)"
    kind = f"{type(graph).__module__}.{type(graph).__qualname__}".removeprefix("builtins.")
    raise NotAGraphError(
        "expected an igraph, NetworKit, graph-tool or NetworkX graph, a matrix, a table of edges "
        f"or a list of pairs, not {kind}{hint}"
    )


def _possible_owners() -> Iterator[Backend]:
    if chosen := _default.get():
        yield chosen
    # A library that was never imported cannot have made the graph.
    yield from _usable(name for name, entry in BUILT_IN.items() if sys.modules.get(entry.library))
    yield from _usable(backend_names()[len(BUILT_IN) :])


def _usable(names: Iterable[str]) -> Iterator[Backend]:
    for name in names:
        try:
            yield _load(name)
        except MissingLibraryError:
            continue


def outdated_version(name: str) -> str | None:
    """The installed version of a built-in backend's library, if it is too old."""
    entry = BUILT_IN.get(name)
    if entry is None or entry.oldest is None:
        return None
    version = _installed_version(entry.library)
    return version if version and release(version) < release(entry.oldest) else None


def _installed_version(library: str) -> str | None:
    with suppress(Exception):
        return str(import_module(library).__version__).split()[0]
    # An old release may not even import beside today's NumPy.
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(library)
    return None


@cache
def _load(name: str) -> Backend:
    entry = BUILT_IN.get(name)
    if entry is None and name not in backend_names():
        raise BackendError(f"unknown backend {name!r}; choose from {', '.join(backend_names())}")
    if entry and (version := outdated_version(name)):
        upgrade = entry.install.replace("pip install", "pip install --upgrade")
        raise MissingLibraryError(
            f"the {name} backend needs version {entry.oldest} or later, and {version} is "
            f"installed; upgrade it with: {upgrade.replace('conda install', 'conda update')}"
        )
    try:
        if entry:
            adapter = getattr(import_module(f"tgpa_backends.{name}.backend"), entry.adapter)
        else:
            adapter = metadata.entry_points(group=ENTRY_POINT_GROUP)[name].load()
    except ImportError as error:
        remedy = f"; install it with: {entry.install}" if entry else ""
        raise MissingLibraryError(f"the {name} backend is missing ({error}){remedy}") from error
    backend: Backend = adapter()
    return backend
