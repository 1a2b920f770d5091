"""Spectra and probabilities by plain loops, to hold the design code against."""

import itertools
from collections import Counter
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
from hypothesis import strategies as st

from gameproof.numeric.design.spectra import EdgePotential


@st.composite
def potentials(draw, actions=(2, 3), scales=(1,)):
    size, scale = draw(st.sampled_from(actions)), draw(st.sampled_from(scales))
    entry = st.builds(lambda a, b: a * scale + b, st.integers(-3, 3), st.integers(0, 1))
    node = np.array([draw(entry) for _ in range(size)], object)
    edge = np.zeros((size, size), object)
    for i, j in itertools.combinations_with_replacement(range(size), 2):
        edge[i, j] = edge[j, i] = draw(entry)
    dtype = np.int64 if scale < 2**50 else object
    return EdgePotential(node.astype(dtype), edge.astype(dtype), scale * draw(st.integers(1, 3)))


def spectrum(graph, potential):
    node, edge, edges = potential.node.tolist(), potential.edge.tolist(), list(graph.edges)
    values = [
        sum(node[x] for x in a) + sum(edge[a[i]][a[j]] for i, j in edges)
        for a in itertools.product(range(len(node)), repeat=len(graph))
    ]
    top = max(values)
    return dict(Counter(top - value for value in values))


def success(graph, potential, beta):
    """To 120 digits, which tells apart all that the tests compare."""
    with mpmath.workdps(120):
        top, bottom = (Fraction(beta) / potential.denominator).as_integer_ratio()
        counts = sorted(spectrum(graph, potential).items())
        return 1 / sum(n * mpmath.exp(mpmath.mpf(-top * gap) / bottom) for gap, n in counts)


ATLAS = nx.graph_atlas_g()[1:]


def connected_graphs(nodes, edges):
    return [g for g in ATLAS if (len(g), g.size()) == (nodes, edges) and nx.is_connected(g)]


def decoded(graph6):
    return nx.from_graph6_bytes(graph6.encode())
