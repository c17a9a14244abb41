import pytest

from tgpa_backends import io


@pytest.fixture
def saved(tmp_path):
    """``saved(content, name)`` is the path of a new file."""

    def save(content, name="net.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(saved):
    """The `Edges` of a file with this content."""
    return lambda content, name="net.txt", **options: io.read_edges(saved(content, name), **options)


@pytest.fixture(scope="session")
def rows():
    """Each edge as (name, name) or (name, name, weight), in order."""

    def rows_of(edges):
        names = [str(node) for node in range(edges.n)] if edges.names is None else edges.names
        weights = [()] * len(edges) if edges.weights is None else edges.weights[:, None].tolist()
        pairs = zip(edges.ends.tolist(), weights, strict=True)
        return [(names[u], names[v], *weight) for (u, v), weight in pairs]

    return rows_of


@pytest.fixture(scope="session")
def essence():
    """A graph's names, direction, edges and weights, whatever the order of the edges."""

    def essence_of(edges):
        weights = [None] * len(edges) if edges.weights is None else edges.weights.tolist()
        names = list(map(str, range(edges.n) if edges.names is None else edges.names))
        return names, edges.directed, sorted(zip(edges.keys(edges.directed), weights, strict=True))

    return essence_of
