import sys
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameproof import InputError
from gameproof.numeric.graphs.listing.counts import count
from gameproof.numeric.graphs.listing.graph6 import (
    columns_of_lines,
    from_graph6,
    matrix_graph6,
    to_graph6,
)
from gameproof.numeric.graphs.listing.shards import LostShardError, Shard, find_geng, shards
from gameproof.numeric.graphs.listing.unlabelled import adjacency, graphs

needs_geng = pytest.mark.skipif(find_geng() is None, reason="nauty is not installed")


def degree_sequences(matrices):
    return Counter(map(bytes, np.sort(matrices.sum(axis=2), axis=1).astype(np.uint8)))


def test_counts_are_the_known_ones():
    assert [count(n) for n in (1, 4, 7, 9, 10)] == [1, 11, 1044, 274_668, 12_005_168]
    connected = [count(n, connected=True) for n in (1, 2, 7, 10, 12)]
    assert connected == [1, 1, 853, 11_716_571, 164_059_830_476]
    assert count(12, 11, connected=True) == 551  # trees
    assert count(5, 3, connected=True) == count(5, 11) == 0


@pytest.mark.parametrize("nodes", range(1, 7))
def test_each_graph_of_the_atlas_is_listed_once(nodes):
    ours = [nx.from_numpy_array(matrix) for matrix in graphs(nodes)]
    atlas = [graph for graph in nx.graph_atlas_g() if len(graph) == nodes]
    assert [graph.size() for graph in ours] == [graph.size() for graph in atlas]
    for graph in atlas:
        assert sum(nx.is_isomorphic(graph, g) for g in ours if g.size() == graph.size()) == 1
    connected = [matrix_graph6(matrix) for matrix in graphs(nodes, connected=True)]
    assert connected == [to_graph6(nodes, list(g.edges)) for g in ours if nx.is_connected(g)]


def test_nine_nodes_need_no_geng_and_shards_hold_every_graph(monkeypatch):
    monkeypatch.setenv("PATH", "")
    pieces = shards(9, 12, connected=True, size=1000)
    listed = np.concatenate([batch for piece in pieces for batch in piece.batches(300)])
    assert len(pieces) > 1
    assert len(listed) == count(9, 12, connected=True)
    assert np.array_equal(listed, graphs(9, 12, connected=True))
    with pytest.raises(InputError, match="geng"):
        shards(10, 12)


@needs_geng
def test_geng_and_our_own_list_agree(monkeypatch):
    ours = graphs(8, 13, connected=True)
    monkeypatch.setattr("gameproof.numeric.graphs.listing.unlabelled.MAX_NODES", 7)
    pieces = shards(8, 13, connected=True, size=400)
    theirs = np.concatenate([batch for piece in pieces for batch in piece.batches(100)])
    assert degree_sequences(theirs) == degree_sequences(ours)


@pytest.mark.parametrize(
    "script",
    [
        "print('I????A?~w')",
        "print('I????A?~w'); print('>Z 2 graphs generated', file=sys.stderr)",
        "print('I????A?~w'); print('>Z 1 graphs generated', file=sys.stderr); sys.exit(1)",
        "print('I???', end='')",
    ],
)
def test_a_geng_that_stops_early_is_a_lost_shard(script, tmp_path, monkeypatch):
    geng = tmp_path / "geng"
    geng.write_text(f"#!{sys.executable}\nimport sys\n{script}\n")
    geng.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LostShardError):
        list(Shard(10, 9).batches())


@given(st.integers(0, 70), st.floats(0, 1), st.integers(0, 99))
def test_graph6_agrees_with_networkx(nodes, density, seed):
    graph = nx.gnp_random_graph(nodes, density, seed)
    line = nx.to_graph6_bytes(graph, header=False)
    assert to_graph6(nodes, [(j, i) for i, j in graph.edges]) == line.decode().strip()
    size, edges = from_graph6(">>graph6<<" + line.decode())
    assert (size, edges.tolist()) == (nodes, sorted(map(list, graph.edges)))
    if 0 < nodes <= 16:
        assert np.array_equal(adjacency(columns_of_lines(line, nodes))[0], nx.to_numpy_array(graph))


@pytest.mark.parametrize("text", ["", "C", "Chh", "C!", "é", "A~", "~", "~~", "~~~~~~~~"])
def test_malformed_graph6_is_refused(text):
    with pytest.raises(InputError, match="not graph6"):
        from_graph6(text)
