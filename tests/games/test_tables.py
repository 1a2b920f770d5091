"""Payoff tables as users hold them, and the rule for their floats."""

import gzip
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from games.cases import payoffs_of

import gameproof
from gameproof import InputError

ROW, COLUMN = [[3, 0], [5, 1]], [[2, 4], [0.5, 1]]
EXPECTED = payoffs_of(gameproof.game(payoffs=[ROW, COLUMN]))
LIST = "Ann,Bob,payoff Ann,payoff Bob\nC,c,3,2\nC,d,0,4\nD,c,5,0.5\nD,d,1,1\n"


@pytest.mark.parametrize(
    "text",
    [
        'Ann\\Bob,c,d\nC,"3, 2","0, 4"\nD,"5, 0.5","1, 1"\n',
        "A game;;\nAnn\\Bob;c;d\nC;(3 2);(0 4)\nD;(5 0,5);(1 1)\n",
        "Ann/Bob,c,,d,\nC,3,2,0,4\nD,5,1/2,1,1\n",
        "Ann/Bob,c,c,d,d\nC,3,2,0,4\nD,5,1/2,1,1\n\nSource: a survey\n",
        "Ann/Bob,c,,d,\n,Bob,Ann,Bob,Ann\nC,2,3,4,0\nD,1/2,5,1,1\n",
        LIST,
        "Ann,Bob,Bob gets,Ann's score (EUR)\nC,c,2,3\nC,d,4,0\nD,c,0.5,5\nD,d,1,1\n",
        "Ann,note,Bob,u_Bob,u_Ann,empty\nC,x,c,2,3,\nD,,d,1,1,\nC,,d,4,0,\nD,,c,0.5,5,\n",
    ],
)
def test_every_layout_gives_the_same_game(text, tmp_path):
    (path := tmp_path / "game.csv.gz").write_bytes(gzip.compress(text.encode()))
    game = gameproof.game(path)
    assert payoffs_of(game) == EXPECTED
    assert gameproof.nash(game).equilibria == ({"Ann": "D", "Bob": "d"},)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LIST.replace("3,2", "n/a,2"), "line 2: `n/a` is not a payoff"),
        (LIST.replace("D,d,1,1\n", ""), r"no row for the profile \('D', 'd'\)"),
        (LIST + "C,c,1,1\n", "line 6: .* on line 2 already"),
        (LIST.replace(",", ";").replace("0.5", "0,5").replace("4", "4.000"), "may mark thousands"),
        (LIST.replace("payoff Ann,payoff Bob", "Bob gets,the rest"), "whose each payoff is"),
        (LIST.replace("payoff", "cost"), "sounds like a cost"),
        (",c,,d,\n,Bob,Ann,Bob,Ann\nC,2,3,4,0\nD,1/2,5,1,1\n", "line 2: to say whose"),
        (',c,d\nC,"3, 2","0, 4"\nD,,\n', "line 3: `` is not a pair"),
        ("from,to\n1,2\n2,3\n", "If this is a graph"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_place(text, message, tmp_path):
    (path := tmp_path / "game.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        gameproof.nash(path)


def test_a_dash_is_a_minus_and_a_table_takes_a_sweep(cli, tmp_path):
    (path := tmp_path / "game.csv").write_text(',c,d\nC,"–1, 2","0, 4"\nD,"5, 0","1, −1"\n')
    assert gameproof.game(path).payoff_tables().tolist() == [[[-1, 0], [5, 1]], [[2, 4], [0, -1]]]
    assert cli("stationary", str(path), "--sweep", "beta=1,2").status == 0


def test_tables_are_aligned_by_their_labels(cli, tmp_path):
    row, column = (pd.DataFrame(table, ["C", "D"], ["c", "d"]) for table in (ROW, COLUMN))
    shuffled = column.loc[["D", "C"], ["d", "c"]]
    for second in (shuffled, shuffled.T):
        game = gameproof.game(payoffs=[row, second])
        assert payoffs_of(game) == EXPECTED and game.actions == (("C", "D"), ("c", "d"))
    with pytest.raises(InputError, match="same actions"):
        gameproof.game(payoffs=[row, column.rename({"C": "X"})])
    row.to_csv(tmp_path / "a.csv")
    shuffled.to_csv(tmp_path / "b.csv")
    run = cli("nash", "--payoffs", tmp_path / "a.csv", tmp_path / "b.csv", "--json")
    assert run.json["equilibria"] == [["D", "d"]]
    (tmp_path / "list.csv").write_text(LIST)
    assert payoffs_of(gameproof.game(payoffs=pd.read_csv(tmp_path / "list.csv"))) == EXPECTED


def test_pairs_in_cells_are_read_only_where_the_axes_have_one_meaning():
    with pytest.raises(InputError, match="moveaxis"):
        gameproof.game(payoffs=np.array([[(4, 4), (0, 6)], [(6, 0), (1, 1)]]))
    cells = np.arange(18).reshape(3, 3, 2)
    assert payoffs_of(gameproof.game(payoffs=cells))[1, 2] == [10, 11]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_potential_is_found_through_the_rounding(dtype):
    rng = np.random.default_rng(0)
    for world in (np.array([[0.1, 0.7], [0.3, 0.6]], dtype), rng.random((3, 4, 2)).astype(dtype)):
        payoffs = [world - world.take([0], axis=player) for player in range(world.ndim)]
        assert gameproof.potential(payoffs=payoffs).kind == "exact"
        printed = gameproof.potential(payoffs=payoffs, tolerance=0).kind
        assert gameproof.potential(payoffs=payoffs).as_printed == (
            None if printed == "exact" else printed
        )
        payoffs[0].flat[-1] += 0.001
        assert gameproof.potential(payoffs=payoffs).kind != "exact"


def test_a_near_tie_that_decides_the_equilibria_needs_a_tolerance():
    close = [np.array([[0.1 + 0.2, -1e13], [0.3, 0]]), np.array([[1, 0], [1, 0]])]
    with pytest.raises(InputError, match="tolerance="):
        gameproof.nash(payoffs=close)
    assert [gameproof.nash(payoffs=close, tolerance=t).count for t in (0, 1e-9)] == [1, 2]
    close[0][1, 0] = 0.3001  # A huge payoff elsewhere does not blur this.
    assert gameproof.nash(payoffs=close).count == 1
    with pytest.raises(InputError, match="tolerance="):
        gameproof.nash(
            "cycle:4", "a[i] * (sum(a[j] for j in nbrs(G, i)) / 3 - c)", parameters={"c": 1 / 3}
        )


def test_welfare_may_be_an_array_or_a_function():
    same = [np.eye(2, dtype=int)] * 2
    for welfare in ([[0.1 + 0.2, 0], [0, 0.2]], lambda a: Fraction(3 - a[0], 10) * (a[0] == a[1])):
        assert gameproof.nash(payoffs=same, welfare=welfare).price_of_anarchy == Fraction(3, 2)
