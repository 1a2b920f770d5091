import itertools
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from design import brute_force
from design.brute_force import potentials
from hypothesis import given, settings
from hypothesis import strategies as st

from gameproof.numeric.design import complete, polynomial, spectra
from gameproof.numeric.design.bernstein import Cell, keeps_sign
from gameproof.numeric.design.bounds import least_log_mass
from gameproof.numeric.design.objectives import Success, Threshold
from gameproof.numeric.design.spectra import EdgePotential, Spectra, count_profiles
from gameproof.numeric.graphs.listing.runner import Spread
from gameproof.numeric.graphs.listing.shards import LostShardError, shards

HERE = Spread(workers=1)
SCALES = (1, 10**7, 10**30)
small_graphs = st.builds(nx.gnp_random_graph, st.integers(1, 6), st.floats(0, 1), st.integers(0, 9))


@pytest.mark.parametrize("compiled", [False, True])
@given(graph=small_graphs, potential=potentials(scales=SCALES))
def test_counts_agree_with_plain_loops(compiled, graph, potential):
    matrices = np.array([nx.to_numpy_array(g) for g in (graph, nx.complement(graph))], np.uint8)
    with pytest.MonkeyPatch.context() as patch:
        if compiled:
            patch.setattr(spectra, "_LONG_ROW", 0)
            patch.setattr(spectra, "_WORTH_COMPILING", 0)
            patch.setattr(spectra, "_PROFILES_PER_BIN", 1e-3)
        rows = [
            part.row(k) for part in count_profiles(matrices, potential) for k in range(len(part))
        ]
    assert rows == [brute_force.spectrum(g, potential) for g in (graph, nx.complement(graph))]


@settings(max_examples=15)
@given(potentials(actions=(2,), scales=SCALES), st.integers(0, 9))
def test_listing_binning_and_elimination_agree(potential, seed):
    graph = nx.gnm_random_graph(18, 20, seed)
    whole = potential.on(18, np.array(graph.edges))
    values = whole.table().ravel().tolist() if whole.dtype != object else None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(polynomial, "_QUICK_TO_LIST", 0)
        patch.setattr(polynomial, "MAX_LISTED", 0)
        patch.setattr(polynomial, "MAX_ENTRIES", 0)
        eliminated = polynomial.spectrum(whole).row(0)
    assert sum(eliminated.values()) == 2**18
    if values:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(polynomial, "_WORTH_COMPILING", 0)
            assert polynomial.spectrum(whole).row(0) == eliminated


@pytest.mark.parametrize("screened", [False, True])
@given(
    potential=potentials(scales=SCALES),
    edges=st.integers(4, 7),
    beta=st.sampled_from([0, Fraction(1, 10**9), Fraction(1, 3), 2]),
)
def test_the_best_graph_is_that_of_brute_force(screened, potential, edges, beta):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(complete, "_WORTH_SCREENING", 0 if screened else 10**99)
        patch.setattr(complete, "_SAMPLE", 1)
        (best,) = complete.search_all(5, [edges], potential, Success(Fraction(beta)), HERE)
    values = [
        brute_force.success(g, potential, beta) for g in brute_force.connected_graphs(5, edges)
    ]
    assert brute_force.success(brute_force.decoded(best.graph6), potential, beta) == max(values)
    assert best.ties == values.count(max(values))
    assert max(values) <= np.exp(-least_log_mass(potential, 5, edges, Fraction(beta)))


@pytest.mark.parametrize(
    "objective",
    [Success(Fraction(beta)) for beta in ("1e-40", "0.7", "60", "900", "1e40")]
    + [Threshold(Fraction(delta)) for delta in ("0.9", "1e-30")],
)
@pytest.mark.parametrize("edge", [[[0, -3], [-3, 1]], [[0, 5], [5, 1]]])
def test_the_screen_changes_no_answer(objective, edge, monkeypatch):
    potential = EdgePotential(np.array([0, 1]), np.array(edge), 7)
    plain = complete.search_all(7, [11], potential, objective, HERE)
    monkeypatch.setattr(complete, "_WORTH_SCREENING", 0)
    monkeypatch.setattr(complete, "_SAMPLE", 8)
    assert complete.search_all(7, [11], potential, objective, HERE) == plain


def test_near_ties_are_settled_at_any_beta():
    # The second exceeds the first by x⁹(1 − x)³(2x − 1), where x = exp(−β).
    first = dict.fromkeys(range(15), 10)
    second = first | {9: 9, 10: 15, 11: 1, 12: 17, 13: 8}
    both = Spectra.of([first, second], 1)
    root = Fraction("0.693147180559945309417232121458176568075500134360255254120680")
    betas = [Fraction(1, 10**300), root, root + Fraction(1, 10**59), Fraction(10**300)]
    assert [Success(beta).best(both).tolist() for beta in betas] == [[0], [0], [1], [1]]


def test_unlike_spectra_can_tie_for_beta_min():
    # Both 1 + 4x + 8x³ and 1 + 12x² come to 4 at x = 1/2.
    rows = [{0: 1, 1: 4, 3: 8}, {0: 1, 2: 12}, {0: 4, 9: 9}, {0: 1, 1: 12}]
    assert Threshold(Fraction(3, 4)).best(Spectra.of(rows, 1)).tolist() == [0, 1]


def test_a_search_that_misses_a_shard_has_no_answer(monkeypatch):
    monkeypatch.setattr(
        complete, "shards", lambda *size, **_: shards(*size, connected=True, size=9)[1:]
    )
    potential = EdgePotential(np.array([0, 1]), np.eye(2, dtype=int), 1)
    with pytest.raises(LostShardError):
        complete.search_all(6, [8], potential, Success(Fraction(1)), HERE)


@given(st.lists(st.integers(-2, 6), min_size=12, max_size=12), st.integers(0, 3))
def test_bernsteins_test_passes_no_negative_polynomial(entries, quarter):
    polynomials, cell = np.reshape(entries, (1, 3, 4)).astype(float), Cell().quarters()[quarter]
    points = [cell.point(*at) for at in itertools.product((0.125, 0.5, 0.875), (0.125, 0.5, 1))]
    least = min(np.polynomial.polynomial.polyval2d(*point, polynomials[0]) for point in points)
    assert least >= 0 or not keeps_sign(polynomials, cell, strict=False)[0]
    assert least > 0 or not keeps_sign(polynomials, cell, strict=True)[0]


def test_a_tie_on_the_top_edge_is_not_strict():
    one_less_y = np.array([[[1.0, -1.0]]])
    assert keeps_sign(one_less_y, Cell(), strict=False)[0]
    assert not keeps_sign(one_less_y, Cell(), strict=True)[0]
