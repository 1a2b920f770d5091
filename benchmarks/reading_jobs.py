"""Reading a million edges from a file. Each answer is the number of nodes and of edges."""

import atexit
import shutil
import tempfile
from pathlib import Path

import numpy as np
from harness import Job, Peer

NODES, EDGES = 100_000, 1_000_000


def written(line):
    from gameproof import read_graph

    rng = np.random.default_rng(0)
    edges = rng.permutation(read_graph(f"random:{NODES},{EDGES}").edges).tolist()
    weights = rng.integers(1, 10_000, EDGES) / 1000
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    path = Path(folder, "edges.txt")
    path.write_text("".join(line.format(*edge, w) for edge, w in zip(edges, weights, strict=True)))
    return str(path)


def ours(path):
    from gameproof import read_graph

    def read():
        network = read_graph(path)
        return [network.nodes, network.size]

    return read


def networkx(path):
    import networkx as nx

    def read():
        graph = nx.read_weighted_edgelist(path)
        return [len(graph), graph.size()]

    return read


def igraph(path):
    import igraph

    def read():
        with open(path) as file:
            numbered = file.readline().replace(" ", "").strip().isdigit()
        reader = igraph.Graph.Read_Edgelist if numbered else igraph.Graph.Read_Ncol
        graph = reader(path, directed=False)
        return [graph.vcount(), graph.ecount()]

    return read


PEERS = (Peer("igraph", igraph, module="igraph"), Peer("NetworkX", networkx, module="networkx"))
JOBS = [
    Job("read a million edges, numbered", lambda: written("{} {}\n"), ours, PEERS),
    Job("read a million edges, named and weighted", lambda: written("n{} n{} {}\n"), ours, PEERS),
]
