import pytest

from gameproof import read_graph


@pytest.fixture
def read(tmp_path):
    """Reads a text as a graph file."""

    def from_text(text, name="graph.txt", **options):
        (tmp_path / name).write_bytes(text.encode())
        return read_graph(tmp_path / name, **options)

    return from_text


@pytest.fixture
def links():
    """A network as {(label, label): weight}, each undirected edge with its ends in order."""

    def of(network):
        order = tuple if network.directed else lambda ends: tuple(sorted(ends))
        pairs = (order(network.labels[k] for k in edge) for edge in network.edges)
        return dict(zip(pairs, network.weights(), strict=True))

    return of
