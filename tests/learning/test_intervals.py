import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learning import basins
from learning.oracles import BETAS, SEEDS, gibbs, potentials

import gameproof
from gameproof.numeric.games.exact_potential import exact_potential
from gameproof.numeric.learning.gibbs import interchangeable
from gameproof.numeric.learning.gibbs.counts import count_law
from gameproof.numeric.learning.gibbs.pairwise import centred
from gameproof.numeric.learning.sampling import mini_bucket
from gameproof.numeric.learning.sampling.confidence import log_mean_floor
from gameproof.numeric.learning.sampling.mean_field import log_mass_floor

PRIZE = "(70 if sum(a) >= 50 else 0) - a[i]"
STAG = "sum((7 if a[j] == 2 else 0) if a[i] == 2 else 3 for j in nbrs(G, i))"


def test_every_statement_about_games_with_basins_holds(monkeypatch):
    monkeypatch.setattr(mini_bucket, "_WIDEST", 2**8)
    found = basins.coverage(5, steps=4000)
    assert all(true >= 0.99 * made for true, made in found.values())
    assert (found["log Z"], found["marginals"][1] > 0) == ((5, 5), True)


def test_a_prize_behind_a_threshold_is_found_through_the_counts(cli):
    options = "--players", "60", "--game", PRIZE, "--beta", "3", "--marginals", "--json"
    weights = [math.comb(60, k) * math.exp(3 * (70 * (k >= 50) - k)) for k in range(61)]
    (exact,) = cli("stationary", *options).json["results"]
    assert (exact["method"], exact["log_z"]) == ("counts", pytest.approx(math.log(sum(weights))))
    assert exact["marginals"][7][1] == pytest.approx(np.average(range(61), weights=weights) / 60)
    forced = "--method", "sampling", "--steps", "5000"
    (sampled,) = cli("stationary", *options, *forced).json["results"]
    assert sampled["log_z_interval"][1] is None
    assert (sampled["marginals_low"][7], sampled["marginals_high"][7]) == ([0, 0], [1, 1])
    assert "no interval" in cli("stationary", *options[:-1], *forced).out


@settings(max_examples=20)
@given(
    st.sampled_from(
        [
            ("max(sum(a) - 2, 0) ** 2 - c(i) * a[i]", 2),
            ("c(i) * a[i] - sum(1 for j in players if a[j] == a[i]) ** 2", 3),
            ("a[i] * sum(a[j] for j in players if (j < 3) != (i < 3)) - c(i) * a[i]", 2),
            ("(a[i] - 1) * (sum(a) - a[i]) / 3", 3),
        ]
    ),
    st.sampled_from([1, 3]),
    SEEDS,
    BETAS,
)
def test_counts_give_the_definition(kind, spread, seed, beta):
    (payoff, actions), costs = kind, np.random.default_rng(seed).integers(spread, size=6)
    parameters = {"c": costs} if "c(i)" in payoff else {}
    game = gameproof.game(None, payoff, players=6, actions=actions, parameters=parameters)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(interchangeable, "_MIN_DEGREE", 0)
        patch.setattr(interchangeable, "_MIN_MEAN_CLASS", 1)
        law = count_law(game)
    top, count, log_mass, marginals = gibbs(exact_potential(game), beta)
    assert (law.optimum.value, law.optimum.count) == (top, count)
    assert law.log_mass(beta) == pytest.approx(log_mass, rel=1e-12, abs=1e-300)
    assert law.marginals(beta) == pytest.approx(marginals, abs=1e-12)


def test_counts_need_a_potential():
    payoff = "a[i] * sum(a[j] for j in players if j != i) * (1 if i < 15 else 2)"
    assert count_law(gameproof.game(None, payoff, players=30)) is None


@given(potentials(triples=2), st.sampled_from([0.1, 1, 300]), st.sampled_from([2, 8, 2**16]))
def test_mini_buckets_bound_the_mass_and_are_exact_without_a_split(potential, beta, widest):
    table = potential.table()
    best = np.array(np.unravel_index(table.argmax(), table.shape))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mini_bucket, "_WIDEST", widest)
        ceiling = mini_bucket.log_mass_ceiling(potential, best, beta)
    truth = gibbs(potential, beta)[2]
    assert truth <= ceiling < (truth + 1e-6 if widest > 8 else math.inf)


def test_a_floor_on_a_mean_holds_where_rare_draws_are_huge():
    draws = np.random.default_rng(0).normal(size=(100, 16))
    for spread in 0.1, 4:
        floors = [log_mean_floor(row * spread - spread**2 / 2, 0.05) for row in draws]
        assert np.mean(np.array(floors) > 0) <= 0.05
        assert np.median(floors) > -3 * spread - 0.3


def test_a_broad_basin_that_the_runs_miss_is_counted(monkeypatch):
    """Cooled runs end among actions 0 to 3, where 0 is best. Yet 4 and 5 together weigh more."""
    monkeypatch.setattr(mini_bucket, "_WIDEST", 36)
    near = "1 if a[i] + a[j] == 0 else (0.9 if max(a[i], a[j]) < 4 else 0)"
    payoff = f"sum(0.99 if min(a[i], a[j]) > 3 else ({near}) for j in nbrs(G, i))"
    law = gameproof.stationary("regular:80,24", 4, payoff, actions=6, steps=5000)
    broad = 80 * math.log(2) - 4 * 960 * 0.01
    assert broad - 1e-3 < law.log_z_interval[0] <= law.log_z < law.log_z_interval[1]
    assert law.marginals()[0][5] == pytest.approx(0.5, abs=0.1)


@given(potentials(), st.sampled_from([Fraction(1, 10), 1, 300]))
def test_the_mean_field_is_a_floor(potential, beta):
    table, pairwise = potential.table(), centred(potential)
    best = np.array(np.unravel_index(table.argmax(), table.shape))
    rate = Fraction(beta, potential.denominator * pairwise.scale)
    floor, _ = log_mass_floor(pairwise, best, [best, 0 * best], rate)
    assert -0.1 < floor <= gibbs(potential, beta)[2]


@pytest.mark.parametrize(("chains", "start"), [(1, None), (4, None), (1, 0), (4, "random")])
def test_chains_that_miss_the_maximiser_have_not_converged(chains, start):
    options = {"actions": 3, "chains": chains, "start": start, "steps": 5000}
    run = gameproof.simulate("complete:12", 1, STAG, **options)
    assert run.optimum == dict.fromkeys(range(12), 2)
    assert run.p_optimum == 1 or not run.converged
    assert start is not None or run.p_optimum_by_chain[0] == 1


def test_chains_that_agree_are_checked_against_an_exact_law():
    """One chain stays at the maximiser, while nearly all the mass lies elsewhere."""
    needle = "25 if sum(a) == 60 else 0"
    run = gameproof.simulate(None, 1, needle, players=60, steps=5000, chains=1)
    assert (run.p_optimum, run.stuck, run.converged) == (1, False, False)
    assert "not with the exact law" in str(run)


def test_rounding_makes_no_second_basin():
    run = gameproof.simulate("star:7", 900, parameters={"theta": "-2/3"}, steps=10_000)
    assert (run.stuck, run.converged, run.p_optimum) == (False, True, 1)
