import random
from fractions import Fraction

import pytest
from games.cases import games, payoffs_of
from hypothesis import given

import gameproof
from gameproof import InputError, TooLargeError
from gameproof.numeric.games.nfg import nfg_text, parse_nfg

PAYOFF_VERSION = """NFG 1 D "Three by two" { "" "" } { 3 2 }
"A comment with {braces}, 1 2 3 and a \\"quote\\"
on two lines"
1 -1  2.50 0  1e-30 7
4 4   5/2 0   0 0
"""
OUTCOME_VERSION = """NFG 1 R "Three by two" { "Zoë" "Col \\"B\\"" }
{ { "up" "mid" "down" } { "left" "right" } }
""
{
{ "" 4, 4 }
{ "a {b}" 1, -1 }
{ "" 5/2 0 }
{ "" 0.000000000000000000000000000001, 7 }
}
2 3 4 1 3 0
"""
PAYOFFS = {
    (0, 0): [1, -1],
    (1, 0): [Fraction(5, 2), 0],
    (2, 0): [Fraction(1, 10**30), 7],
    (0, 1): [4, 4],
    (1, 1): [Fraction(5, 2), 0],
    (2, 1): [0, 0],
}


@pytest.mark.parametrize("text", [PAYOFF_VERSION, OUTCOME_VERSION])
@pytest.mark.parametrize("name", ["game.nfg", "game.txt"])
def test_both_versions_however_they_are_saved(text, name, tmp_path):
    path = tmp_path / name
    path.write_text(text.replace("-1", "−1"), "utf-8-sig", newline="\r\n")
    assert payoffs_of(gameproof.game(path)) == PAYOFFS


def test_labels_are_the_file_s_own():
    found = gameproof.nash(parse_nfg(OUTCOME_VERSION, "game"))
    assert found.equilibria == (
        {"Zoë": "up", 'Col "B"': "right"},
        {"Zoë": "mid", 'Col "B"': "left"},
    )
    assert gameproof.nash(parse_nfg(PAYOFF_VERSION, "game")).equilibria[0] == {1: 1, 2: 2}
    repeated = parse_nfg('NFG 1 R "" { "P" "P" } { { "x" "x" } { "x" } } 1 2 3 4', "game")
    assert repeated.labelled([1, 0]) == {"P (1)": "x (2)", "P (2)": "x"}


@given(games)
def test_what_is_written_reads_back(game):
    assert payoffs_of(parse_nfg(nfg_text(game), "game")) == payoffs_of(game)


def test_names_survive_writing(tmp_path):
    names = ['a "b"', "c\\"]
    game = gameproof.game(payoffs=[[[1], [2]]] * 2, players=names, actions=[names, ["{ }"]])
    gameproof.write_nfg(game, tmp_path / "game.nfg")
    again = gameproof.read_nfg(tmp_path / "game.nfg")
    assert (list(again.players), again.actions) == (names, game.actions)


def test_what_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(InputError, match="irrational"):
        gameproof.write_nfg(gameproof.game("path:2", "a[i] * log(2)"), tmp_path / "game.nfg")
    with pytest.raises(TooLargeError):
        gameproof.write_nfg(gameproof.game("path:40", "a[i]"), tmp_path / "game.nfg")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected `NFG 1 R`"),
        ('EFG 2 R "" { "A" }', "found `EFG`"),
        (PAYOFF_VERSION + "9", "needs 12 payoffs, and has 13"),
        (PAYOFF_VERSION.replace("4 4", "4"), "needs 12 payoffs, and has 11"),
        (PAYOFF_VERSION.replace("2.50", "2,50"), "decimals with a point"),
        (PAYOFF_VERSION.replace("5/2", "5/0"), "line 5: `5/0`"),
        (PAYOFF_VERSION.replace("5/2", "nan"), "line 5: `nan`"),
        (PAYOFF_VERSION.replace("5/2", "1e999999999"), "line 5"),
        (PAYOFF_VERSION.replace("{ 3 2 }", "{ 3 0 }"), "number of strategies"),
        (PAYOFF_VERSION.replace("{ 3 2 }", "{ 6 }"), "2 players, and strategies for 1"),
        (PAYOFF_VERSION.replace("{ 3 2 }", "{ 99999 99999 }"), "at most"),
        (PAYOFF_VERSION.replace('lines"', "lines"), "line 2: a quote is not closed"),
        (OUTCOME_VERSION.replace("1 3 0", "1 5 0"), "line 10: there is no outcome 5"),
        (OUTCOME_VERSION.replace("1, -1", "1"), "line 6: expected 2 payoffs"),
        (OUTCOME_VERSION.replace('"Three by two"', "“Three”"), "straight quotes"),
    ],
)
def test_bad_files_name_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_nfg(text, "game")


PIECES = [*'{}",\\/.-+eE \n\t0129\0\x1c\xa0−²٣é', '""', "{ }", "9" * 30, "9" * 5000, "1e999", "/0"]


def mutated(rng):
    text = rng.choice([PAYOFF_VERSION, OUTCOME_VERSION])
    for _ in range(rng.choice([1, 1, 2, 5])):
        start, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        copied = text[other : other + rng.randrange(20)] * rng.choice([1, 1, 1, 300])
        piece = rng.choice(["", rng.choice(PIECES), rng.choice(PIECES), copied])
        text = text[:start] + piece + text[start + rng.choice([0, 0, 1, 1, 2, 10, 999]) :]
    return text


def survives(text):
    """Whether the text is a game. Anything but a game or a refusal is a failure."""
    try:
        game = parse_nfg(text, "game")
    except InputError:
        return False
    assert payoffs_of(parse_nfg(nfg_text(game), "again")) == payoffs_of(game)
    return bool(str(gameproof.nash(game)))


def test_mutated_files_are_read_or_refused():
    rng = random.Random(0)
    assert 50 < sum(survives(mutated(rng)) for _ in range(1000)) < 950
