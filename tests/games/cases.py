"""Games for the tests, and their payoffs as plain dictionaries."""

import itertools
import json
import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import gameproof
from gameproof.numeric.games.assembly import pairwise_game

NEIGHBOURS = "sum(a[j] for j in nbrs(G, i))"
BEST_SHOT = f"min(1, a[i] + {NEIGHBOURS}) - a[i]/2"
CONGESTION = "-sum(1 for j in players if a[j] == a[i])**2 - a[i]"


def claim_file(payoff, actions=(0, 1), variables='t = "real"\nc = "function(player)"'):
    listed = json.dumps([str(action) for action in actions])
    return gameproof.loads(
        f'actions = {listed}\n[variables]\n{variables}\n[define]\n"U(G, i, a)" = "{payoff}"'
    )


def payoffs_of(game):
    """From each profile of action numbers to the players' payoffs."""
    tables = game.payoff_tables()
    return {
        profile: [Fraction(int(table[profile]), game.denominator) for table in tables]
        for profile in itertools.product(*map(range, game.sizes))
    }


def deviations(game, profile):
    for player, size in enumerate(game.sizes):
        for action in range(size):
            if action != profile[player]:
                yield player, (*profile[:player], action, *profile[player + 1 :])


def _integers(draw, shape):
    count = math.prod(shape)
    entries = draw(st.lists(st.integers(-2, 2), min_size=count, max_size=count))
    return np.array(entries, object).reshape(shape)


SCALES = st.sampled_from([1, 1, 100, 2**61, 10**40])


@st.composite
def table_games(draw):
    sizes = draw(st.lists(st.integers(1, 3), min_size=1, max_size=3))
    payoffs = _integers(draw, (len(sizes), *sizes))
    return gameproof.game(
        payoffs=list(payoffs * Fraction(draw(SCALES), draw(SCALES)) + draw(SCALES))
    )


@st.composite
def pairwise_games(draw):
    count, size = draw(st.integers(1, 5)), draw(st.integers(1, 3))
    arcs = [arc for arc in itertools.permutations(range(count), 2) if draw(st.booleans())]
    own, tables = _integers(draw, (count, size)), _integers(draw, (len(arcs), size, size))
    return pairwise_game(own, arcs, tables * draw(SCALES))


@st.composite
def local_games(draw):
    count = draw(st.integers(2, 5))
    matrix = np.triu(_integers(draw, (count, count)) > 0, 1)
    payoff = draw(
        st.sampled_from(
            [
                BEST_SHOT,
                CONGESTION,
                f"a[i] * ({NEIGHBOURS} - 1)**2 - a[i] * c(i)",
                f"c(i) * max(a[i], {NEIGHBOURS}) + a[i] * a[0]",
                "a @ A(G) @ a * (1 + c(i)**2) - 3 * a[i] * deg(G, i)",
            ]
        )
    )
    file = claim_file(payoff, draw(st.sampled_from([(0, 1), (1, 0, 2)])))
    parameters = {"c": _integers(draw, (count,))} if "c(i)" in payoff else {}
    return gameproof.game(matrix | matrix.T, file, parameters=parameters)


games = st.one_of(table_games(), pairwise_games(), local_games())
