"""`validate`: set the libraries against each other."""

from collections.abc import Sequence

from tgpa_backends.conformance.outcome import Validation
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import Backend, get_backend, survey
from tgpa_backends.runtime.arrays import Seed
from tgpa_backends.runtime.checks import whole_seed
from tgpa_backends.runtime.errors import InputError


def validate(
    graph: object = None, *, backends: Sequence[str | Backend] | None = None, rng: Seed = None
) -> Validation:
    """Measure `graph` with every installed library and compare; see ``.passed``.

    Without a graph, run the whole conformance suite in under a minute: exact checks against brute
    force, and statistical ones with a joint false-alarm rate of 0.1%. `backends` narrows the field.
    """
    prepared = None if graph is None else Prepared.of(graph)
    if backends is None:
        found = survey()
    else:
        chosen = map(get_backend, [backends] if isinstance(backends, str) else backends)
        found = {backend.name: backend for backend in chosen}
    present = [backend for backend in found.values() if not isinstance(backend, str)]
    missing = {name: why for name, why in found.items() if isinstance(why, str)}
    if len(present) < (1 if prepared is None else 2):
        raise InputError("there are too few backends to compare")
    if prepared is not None:
        from tgpa_backends.conformance.agreement import check_graph

        return check_graph(prepared, present, missing)
    from tgpa_backends.conformance.installation import check_installation

    return check_installation(present, missing, whole_seed(rng))
