"""Random games, and the answers worked out from the definitions in high precision."""

import itertools
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
from hypothesis import strategies as st

from gameproof.numeric.games.assembly import pairwise_game, table_game
from gameproof.numeric.games.factors import Factors, FactorSum

SEEDS = st.integers(0, 2**32)
BETAS = st.sampled_from([0, Fraction(1, 10), 1, 7, 300, 10**6])
KINDS = st.sampled_from(["ties", "wide", "long", "long ties"])


def integers(generator, shape, kind):
    """Numerators and their denominator. Long ones need Python's integers."""
    small, wide = generator.integers(-1, 2, shape), generator.integers(-999, 999, shape)
    return {
        "ties": (small, 3),
        "wide": (wide, 400),
        "long": (wide.astype(object) * (10**25 + 7) + small, 4 * 10**27),
        "long ties": (small.astype(object) * (10**25 + 7) + (wide > 900), 10**25),
    }[kind]


def random_potential(graph, size, kind, seed, triples=0):
    generator, nodes = np.random.default_rng(seed), len(graph)
    scopes = [np.arange(nodes)[:, None], np.array(graph.edges, np.int64).reshape(-1, 2)]
    if triples and nodes >= 3:
        scopes.append(np.array([generator.permutation(nodes)[:3] for _ in range(triples)]))
    factors = []
    for scope in scopes:
        tables, denominator = integers(generator, (len(scope), *[size] * scope.shape[1]), kind)
        factors.append(Factors(scope, tables))
    return FactorSum(np.full(nodes, size), tuple(factors), denominator)


@st.composite
def potentials(draw, triples=0):
    size = draw(st.sampled_from([2, 2, 3]))
    nodes, seed = draw(st.integers(1, 8 if size == 2 else 5)), draw(SEEDS)
    graph = nx.gnp_random_graph(nodes, draw(st.sampled_from([0.3, 0.6, 1])), seed)
    return random_potential(graph, size, draw(KINDS), seed, draw(st.integers(0, triples)))


@st.composite
def table_games(draw):
    sizes = draw(st.sampled_from([(2,), (2, 2), (3, 2), (1, 3), (2, 2, 2), (3, 4)]))
    generator, kind = np.random.default_rng(draw(SEEDS)), draw(KINDS)
    numerators, denominator = integers(generator, (len(sizes), *sizes), kind)
    return table_game(numerators.astype(object) * Fraction(1, denominator))


def directed_game(nodes, size, seed):
    generator = np.random.default_rng(seed)
    arcs = list(nx.gnp_random_graph(nodes, min(0.6, 4 / nodes), seed, directed=True).edges)
    own = generator.integers(-9, 10, (nodes, size))
    return pairwise_game(own, arcs, generator.integers(-9, 10, (len(arcs), size, size)), 10)


def exp(exponent):
    return mpmath.exp(mpmath.mpf(exponent.numerator) / exponent.denominator)


def gibbs(potential, beta):
    """The maximum, its count, the log mass and the marginals."""
    profiles = list(itertools.product(*map(range, potential.sizes)))
    values = potential.at(profiles).tolist()
    top, count = max(values), values.count(max(values))
    with mpmath.workdps(30):
        weights = [exp(Fraction(beta) * (v - top) / potential.denominator) for v in values]
        rest = mpmath.fsum(w for w, v in zip(weights, values, strict=True) if v != top)
        log_mass = float(mpmath.log1p(count - 1 + rest))
    marginals = np.zeros((len(potential.sizes), potential.sizes.max()))
    for profile, weight in zip(profiles, weights, strict=True):
        marginals[range(len(profile)), profile] += float(weight / (count + rest))
    return top, count, log_mass, marginals


def transitions(game, beta, revision="one-at-a-time"):
    """In mpmath's current precision. Under independent revision the chance is 1/2."""
    profiles = list(itertools.product(*map(range, game.sizes)))
    players, payoffs = range(len(game.sizes)), game.payoff_tables()
    groups = {
        "one-at-a-time": [(i,) for i in players],
        "synchronous": [tuple(players)],
        "independent": [
            g for n in range(len(players) + 1) for g in itertools.combinations(players, n)
        ],
    }[revision]
    matrix = mpmath.zeros(len(profiles))
    for row, a in enumerate(profiles):
        weights = [
            [
                exp(Fraction(beta) * int(payoffs[i, *a[:i], x, *a[i + 1 :]]) / game.denominator)
                for x in range(game.sizes[i])
            ]
            for i in players
        ]
        for (column, b), group in itertools.product(enumerate(profiles), groups):
            if all(a[i] == b[i] for i in players if i not in group):
                chances = (weights[i][b[i]] / sum(weights[i]) for i in group)
                matrix[row, column] += mpmath.fprod(chances) / len(groups)
    return matrix


def law_of(matrix):
    system = (matrix - mpmath.eye(matrix.rows)).T
    system[0, :] = mpmath.ones(1, matrix.rows)
    return mpmath.lu_solve(system, mpmath.eye(matrix.rows)[:, 0])


def times_to(matrix, targets):
    system, ones = mpmath.eye(matrix.rows) - matrix, mpmath.ones(matrix.rows, 1)
    for target in targets:
        system[target, :], ones[target] = mpmath.eye(matrix.rows)[target, :], 0
    return mpmath.lu_solve(system, ones)
