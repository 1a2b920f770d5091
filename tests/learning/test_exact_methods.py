import math
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learning.oracles import BETAS, KINDS, SEEDS, gibbs, potentials, random_potential

import gameproof
from gameproof import TooLargeError
from gameproof.numeric.games.exact_potential import exact_potential
from gameproof.numeric.games.factors import Factors, FactorSum
from gameproof.numeric.learning.gibbs import arithmetic, contraction_tree, elimination_plan
from gameproof.numeric.learning.gibbs import low_degree as peeling
from gameproof.numeric.learning.gibbs.blocks import Blocks
from gameproof.numeric.learning.gibbs.branch_and_bound import Branching
from gameproof.numeric.learning.gibbs.dense import Dense
from gameproof.numeric.learning.gibbs.elimination import Elimination
from gameproof.numeric.learning.gibbs.enumeration import Listing
from gameproof.numeric.learning.gibbs.exact import exact_law
from gameproof.numeric.learning.gibbs.maximisers import proved_maximiser
from gameproof.numeric.learning.gibbs.pairwise import centred
from gameproof.numeric.learning.gibbs.partition import partition
from gameproof.numeric.learning.gibbs.rationality import LevelError, beta_min
from gameproof.numeric.learning.gibbs.tiles import Tiles
from gameproof.numeric.learning.gibbs.width_test import hopeless
from gameproof.numeric.learning.sampling.cut_ceiling import Ceiling


def digits(value):
    return pytest.approx(value, rel=1e-12, abs=1e-300)


def assert_law(law, beta, top, count, log_mass, marginals):
    assert (law.optimum.value, law.optimum.count) == (top, count)
    assert law.potential.at(law.optimum.profile) == top
    assert law.log_mass(beta) == digits(log_mass)
    assert law.marginals(beta) == pytest.approx(marginals, abs=1e-12)


def assert_same(law, other, beta):
    optimum = other.optimum
    assert_law(law, beta, optimum.value, optimum.count, other.log_mass(beta), other.marginals(beta))


def peeled(potential):
    """Elimination that removes players in rounds, as it does on large graphs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(peeling, "_MIN_PLAYERS", 0)
        patch.setattr(peeling, "_MIN_ROUND", 1)
        return Elimination(potential)


@settings(max_examples=100)
@given(potentials(triples=2), BETAS)
def test_every_method_gives_the_definition(potential, beta):
    expected = gibbs(potential, beta)
    laws = [Listing(potential), Elimination(potential), peeled(potential)]
    if pairwise := centred(potential):
        laws.append(Dense(potential, pairwise))
    for law in laws:
        assert_law(law, beta, *expected)


@settings(max_examples=25)
@given(st.sampled_from([0.25, 0.5, 0.9]), KINDS, SEEDS, BETAS)
def test_methods_agree_where_tables_are_large(density, kind, seed, beta):
    graph = nx.gnp_random_graph(12 if "long" in kind else 16, density, seed)
    potential = random_potential(graph, 2, kind, seed)
    listing = Listing(potential)
    for law in Elimination(potential), peeled(potential), Dense(potential, centred(potential)):
        assert_same(law, listing, beta)


@pytest.mark.parametrize("size, nodes, density", [(2, 30, 0.4), (3, 20, 0.35)])
def test_matrix_products_with_sides_agree_with_elimination(size, nodes, density):
    graph = nx.gnp_random_graph(nodes, density, 1)
    potential = random_potential(graph, size, "wide", 1)
    parts = partition([sum(1 << j for j in graph[i]) for i in graph], size)
    assert any(parts.sides)
    assert sorted(sum(parts.blocks + parts.sides, parts.outer)) == list(range(nodes))
    law, pairwise = Elimination(potential), centred(potential)
    rate = Fraction(1, 2 * potential.denominator * pairwise.scale)
    blocks = Blocks(pairwise, parts, law.optimum.profile, rate)
    assert blocks.log_mass() == digits(law.log_mass(0.5))
    marginals = blocks.marginals()
    assert marginals / marginals[0].sum() == pytest.approx(law.marginals(0.5), abs=1e-12)


@settings(max_examples=10)
@given(KINDS, SEEDS)
def test_branch_and_bound_prunes_no_maximiser(kind, seed):
    potential = random_potential(nx.gnp_random_graph(26, 0.2, seed), 2, kind, seed)
    _, profile, count = Branching(centred(potential)).maximum(math.inf)
    optimum = Elimination(potential).optimum
    assert (potential.at(profile), count) == (optimum.value, optimum.count)


@pytest.mark.parametrize("kind, beta", [("wide", 1), ("ties", 40), ("long", 300)])
@pytest.mark.parametrize("graph", [nx.ladder_graph(150), nx.random_labeled_tree(300, seed=1)])
def test_rounds_agree_with_single_steps(graph, kind, beta, monkeypatch):
    potential = random_potential(graph, 2, kind, 2)
    law = peeled(potential)
    monkeypatch.setattr(peeling, "_MIN_PLAYERS", math.inf)
    other = Elimination(potential)
    assert law.optimum.value == other.optimum.value
    assert law.log_mass(beta) == digits(other.log_mass(beta))
    assert law.marginals(beta) == pytest.approx(other.marginals(beta), abs=1e-12)


@settings(max_examples=30)
@given(st.sampled_from([(2, 13), (3, 8)]), KINDS, SEEDS, st.sampled_from([1, 30, 300, 10**6]))
def test_tiles_give_the_listed_law_where_one_scale_would_underflow(shape, kind, seed, beta):
    size, nodes = shape
    own, pairs = (drawn := random_potential(nx.complete_graph(nodes), size, kind, seed)).factors
    repelling = pairs.tables - np.eye(size, dtype=pairs.tables.dtype) * 9 * drawn.denominator
    potential = FactorSum(drawn.sizes, (own, Factors(pairs.scopes, repelling)), drawn.denominator)
    listed, pairwise = Listing(potential), centred(potential)
    rate = Fraction(beta, potential.denominator * pairwise.scale)
    tiles = Tiles(pairwise, listed.optimum.profile, rate, seconds=10)
    assert tiles.log_mass() == pytest.approx(listed.log_mass(beta), abs=1e-12)
    marginals = tiles.marginals() / math.exp(tiles.log_mass())
    assert marginals == pytest.approx(listed.marginals(beta), abs=1e-12)


def test_players_may_have_different_numbers_of_actions():
    generator, sizes = np.random.default_rng(0), np.array([3, 1, 4, 2, 5])
    scopes = [[0, 2], [2, 1, 3], [3, 0]]
    tables = [generator.integers(-3, 4, (1, *sizes[scope])) for scope in scopes]
    factors = (Factors(np.array([s]), t) for s, t in zip(scopes, tables, strict=True))
    potential = FactorSum(sizes, tuple(factors), 2)
    for law in Listing(potential), Elimination(potential):
        assert_law(law, 1, *gibbs(potential, 1))


@given(potentials(), st.sampled_from(["0.51", "1/10", "1e-30", "0.993", "0.7"]))
def test_beta_min_is_where_the_probability_is_reached(potential, delta):
    delta = Fraction(delta)
    beta = beta_min(Listing(potential), delta)
    _, count, uniform, _ = gibbs(potential, 0)
    if math.prod(potential.sizes) * (1 - delta) <= 1:
        assert beta == 0
    elif count * (1 - delta) >= 1:
        assert beta is None
    else:
        goal = -math.log1p(-delta)
        assert uniform > goal
        assert (
            gibbs(potential, beta * (1 - 1e-9))[2] > goal > gibbs(potential, beta * (1 + 1e-9))[2]
        )


def test_beta_min_is_followed_along_a_nearly_level_stretch():
    tables = np.array([[0, 1], [0, 10**6]])
    potential = FactorSum(np.array([2, 2]), (Factors(np.array([[0], [1]]), tables),), 10**6)
    with mpmath.workdps(40):
        root = mpmath.findroot(lambda b: (1 + mpmath.exp(-b)) * (1 + mpmath.exp(-b / 1e6)) - 2, 12)
    assert beta_min(Listing(potential), Fraction(1, 2)) == pytest.approx(float(root), rel=1e-10)


def test_beta_min_is_not_guessed_on_a_level_stretch():
    tables = np.array([[0, 1], [0, 10**30]], object)
    potential = FactorSum(np.array([2, 2]), (Factors(np.array([[0], [1]]), tables),), 10**30)
    with pytest.raises(LevelError):
        beta_min(Listing(potential), Fraction(1, 2))
    assert beta_min(Listing(potential), Fraction(2, 3)) == digits(math.log(2))


@given(SEEDS)
def test_minimum_cut_finds_a_maximiser(seed):
    graph = nx.gnp_random_graph(10, 0.4, seed)
    own, pairs = random_potential(graph, 2, "wide", seed).factors
    attracting = Factors(pairs.scopes, np.abs(pairs.tables) * np.eye(2, dtype=int))
    potential = FactorSum(np.full(10, 2), (own, attracting), 1)
    assert potential.at(proved_maximiser(centred(potential))) == potential.table().max()


@settings(max_examples=100)
@given(potentials(), BETAS)
def test_the_ceiling_is_never_below_the_mass(potential, beta):
    # Tables are made to favour everyone's first action, which is what a ceiling needs.
    size, (own, pairs) = potential.sizes[0], potential.factors
    alike = abs(pairs.tables[:, :1, :1]) * np.eye(size, dtype=int)
    first = abs(own.tables[:, :1]) * (np.arange(size) == 0)
    factors = Factors(own.scopes, first), Factors(pairs.scopes, alike)
    potential = FactorSum(potential.sizes, factors, potential.denominator)
    pairwise, profile = centred(potential), np.zeros_like(potential.sizes)
    assert pairwise.all_at_best(profile)
    ceiling = Ceiling(pairwise, profile, Fraction(1, potential.denominator * pairwise.scale))
    assert ceiling.log_mass(float(beta)) >= gibbs(potential, beta)[2]


@given(potentials())
def test_only_maximisers_are_proved(potential):
    profile = proved_maximiser(centred(potential))
    assert profile is None or potential.at(profile) == potential.table().max()


@pytest.mark.parametrize(
    "graph", [nx.random_regular_graph(3, 60, 1), nx.gnp_random_graph(22, 0.6, 1)]
)
def test_log_z_agrees_with_dwave(graph):
    samplers = pytest.importorskip("dwave.samplers")
    import dimod

    potential = random_potential(graph, 2, "wide", 3)
    own, pairs = potential.factors
    model = dimod.BQM("BINARY")
    for (i,), table in zip(own.scopes.tolist(), own.tables / 400, strict=True):
        model += -(table[0] + (table[1] - table[0]) * dimod.Binary(i))
    for (i, j), ((a, b), (c, d)) in zip(pairs.scopes.tolist(), pairs.tables / 400, strict=True):
        x, y = dimod.Binaries([i, j])
        model += -(a + (c - a) * x + (b - a) * y + (a - b - c + d) * x * y)
    model.change_vartype("SPIN")
    offset, model.offset = model.offset, 0
    found = samplers.TreeDecompositionSampler().sample(model, beta=0.7, marginals=False)
    expected = found.info["log_partition_function"] - 0.7 * offset
    assert exact_law(potential).log_z(0.7) == digits(expected)


@pytest.mark.parametrize(
    "graph",
    [
        nx.grid_2d_graph(12, 500),
        nx.hexagonal_lattice_graph(10, 60),
        nx.strong_product(nx.path_graph(16), nx.path_graph(16)),
    ],
)
def test_lattices_and_long_strips_get_a_narrow_order(graph):
    potential = random_potential(nx.convert_node_labels_to_integers(graph), 2, "wide", 0)
    assert Elimination(potential).seconds < 0.5


@pytest.mark.parametrize(
    "family, wide",
    [
        ("grid:150x150", True),
        ("grid:40x600", True),
        ("random:30000,36000", True),
        ("grid:12x2000", False),
        ("ring:21000,10", False),
    ],
)
def test_width_shows_in_small_minors(family, wide):
    potential = exact_potential(gameproof.game(family, parameters={"theta": 1}))
    assert hopeless(potential, 2**25) == wide


def test_a_wide_graph_is_refused_with_its_cost():
    potential = random_potential(nx.random_regular_graph(6, 300, 1), 2, "wide", 0)
    with pytest.raises(TooLargeError, match=r"10\^90 profiles.*no order of elimination"):
        exact_law(potential)


@settings(max_examples=12)
@given(st.sampled_from([(2, 11), (3, 6)]), KINDS, SEEDS, BETAS, st.sampled_from([2**4, 2**20]))
def test_sliced_trees_and_strips_give_the_listed_law(shape, kind, seed, beta, widest):
    size, nodes = shape
    potential = random_potential(nx.gnm_random_graph(nodes, 2 * nodes, seed), size, kind, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(elimination_plan, "find_order", lambda *_, **__: None)
        patch.setattr(contraction_tree, "WIDEST", widest)
        patch.setattr(contraction_tree, "_STEP_SECONDS", 0)
        for name, value in {"_STRIP": 4, "_MIN_WIDTH": 1, "_MIN_RUN": 2 + seed % 3}.items():
            patch.setattr(arithmetic, name, value)
        try:
            assert_same(Elimination(potential), Listing(potential), beta)
        except TooLargeError as refusal:
            assert "long" in kind and "long integers" in str(refusal)


@pytest.mark.parametrize("beta", [0.7, 30])
def test_a_sliced_tree_keeps_the_digits_of_a_clear_favourite(beta, monkeypatch):
    game = gameproof.game(nx.random_regular_graph(4, 30, 1), parameters={"theta": 13})
    expected = Elimination(exact_potential(game))
    monkeypatch.setattr(elimination_plan, "find_order", lambda *_, **__: None)
    monkeypatch.setattr(contraction_tree, "WIDEST", 2**5)
    law = Elimination(exact_potential(game))
    assert law._plan.sliced
    assert_same(law, expected, beta)
