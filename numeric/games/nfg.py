"""Gambit's .nfg format, in its payoff and its outcome version.

The first player's strategy varies fastest, and outcome 0 pays nothing.
"""

import math
import re
from collections.abc import Hashable, Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from ...errors import InputError, TooLargeError
from ...outputs import MARK
from ..graphs.readers.labels import as_integers, clean
from .assembly import integer_table_game, over_one_denominator
from .factors import Integers
from .game import Game

MAX_BYTES = 100_000_000
MAX_PAYOFFS = 2**25
MAX_PLAYERS = 31
_MAX_BITS = 7000

_TOKEN = re.compile(r'[\s,]*+("(?:[^"\\]++|\\.)*+"|[{}"]|[^\s,{}"]+|\Z)', re.DOTALL)
_NUMBER = re.compile(
    r"[-+]?(?:(?:\d{1,1000}(?:\.\d{0,1000})?|\.\d{1,1000})(?:[eE][-+]?\d{1,3})?"
    r"|\d{1,4000}(?:/(?=0*[1-9])\d{1,4000})?)",
    re.ASCII,
)
_COUNT = re.compile(r"\d{1,9}", re.ASCII)


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text.replace("−", "-"), name
        self.original, self.start, self.end, self.token = text, 0, 0, ""
        self.take()

    def take(self) -> str:
        taken, match = self.original[self.start : self.end], _TOKEN.match(self.text, self.end)
        assert match is not None
        self.token, (self.start, self.end) = match[1], match.span(1)
        return taken

    def error(self, problem: str, position: int | None = None) -> InputError:
        line = self.text.count("\n", 0, self.start if position is None else position) + 1
        return InputError(f"{self.name}, line {line}: {problem}")

    def unexpected(self, wanted: str) -> InputError:
        if self.token == '"':
            return self.error("a quote is not closed.")
        found = f"`{self.token[:40]}`" if self.token else "the end of the file"
        hint = ' Use straight quotes, as in "this".' if self.token[:1] in tuple("“”„'") else ""
        return self.error(f"expected {wanted}, and found {found}.{hint}")

    def expect(self, wanted: str, *tokens: str) -> None:
        if self.token.upper() not in tokens:
            raise self.unexpected(wanted)
        self.take()

    @property
    def at_text(self) -> bool:
        return len(self.token) > 1 and self.token[0] == '"'

    def quoted(self, what: str) -> str:
        if not self.at_text:
            raise self.unexpected(f"{what} in quotes")
        return clean(re.sub(r'\\(["\\])', r"\1", self.take()[1:-1]))

    def names(self, what: str) -> list[str]:
        self.expect(f"`{{` before the names of {what}", "{")
        names = [self.quoted(f"the names of {what}")]
        while self.token != "}":
            names.append(self.quoted("`}` or a name"))
        self.take()
        return names

    def strategies(self) -> list[list[str] | int]:
        self.expect("`{` before the strategies", "{")
        found: list[list[str] | int] = []
        while self.token != "}":
            if self.token == "{":
                found.append(self.names("a player's strategies"))
            elif _COUNT.fullmatch(self.token) and int(self.token):
                found.append(int(self.take()))
            else:
                raise self.unexpected("a number of strategies, their names in braces, or `}`")
        return found

    def outcomes(self, players: int) -> list[Fraction]:
        """The payoffs of outcome 0, then of each listed one."""
        payoffs = [Fraction(0)] * players
        self.take()
        while self.token != "}":
            self.expect("`{` before an outcome, or `}`", "{")
            self.quoted("the outcome's name")
            for _ in range(players):
                if not _NUMBER.fullmatch(self.token):
                    raise self.unexpected(f"{players} payoffs in each outcome, as 3, 0.25 or 5/2")
                payoffs.append(_value(self.token))
                self.take()
            self.expect(f"`}}` after an outcome's {players} payoffs", "}")
        self.take()
        return payoffs

    def rest(self, form: re.Pattern[str], count: int, what: str) -> tuple[list[str], Integers]:
        """The distinct words up to the end, and which one stands at each place."""
        known: dict[str, int] = {}
        words = self.text[self.start :].replace(",", " ").split()
        codes = np.array([known.setdefault(word, len(known)) for word in words], np.int64)
        for word in known:
            if not form.fullmatch(word):
                raise self.error(f"`{word[:40]}` is not one of the {what}.", self.place(word))
        if len(words) != count:
            comma = re.compile(r"\d,\d").search(self.text, self.start)
            hint = " A comma separates numbers: write decimals with a point." if comma else ""
            raise self.error(f"the game needs {count:,} {what}, and has {len(words):,}.{hint}")
        return list(known), codes

    def place(self, word: str) -> int:
        words = re.compile(r"[^\s,]+").finditer(self.text, self.start)
        return next((match.start() for match in words if match[0] == word), self.start)

    def numerators(self, values: Sequence[Fraction]) -> tuple[Integers, int]:
        common = 1
        for denominator in {value.denominator for value in values}:
            common = math.lcm(common, denominator)
            if common.bit_length() > min(_MAX_BITS, 2**33 / len(values)):
                raise TooLargeError(
                    f"{self.name}: the payoffs' common denominator is too long. Round them."
                )
        return over_one_denominator(values)


def _value(word: str) -> Fraction:
    return Fraction(word) if "/" in word else Fraction(Decimal(word))


def _labels(names: list[str] | int) -> Sequence[Hashable]:
    """The names where they tell everything apart. Otherwise numbers from 1 join them."""
    if isinstance(names, int) or not any(names):
        return range(1, 1 + (names if isinstance(names, int) else len(names)))
    if len(set(names) - {""}) < len(names):
        return [f"{name} ({number})".strip() for number, name in enumerate(names, 1)]
    numbers = as_integers(names)
    return numbers if numbers and list(map(str, numbers)) == names else names


def parse_nfg(text: str, name: str) -> Game:
    reader = _Reader(text, name)
    reader.expect("`NFG 1 R`, with which a strategic game opens", "NFG")
    reader.expect("the version, `1`", "1")
    reader.expect("`R` or `D`", "R", "D")
    title = reader.quoted("the title")
    players = reader.names("the players")
    strategies, count = reader.strategies(), len(players)
    if len(strategies) != count:
        raise reader.error(f"there are {count} players, and strategies for {len(strategies)}.")
    reader.take()
    sizes = [each if isinstance(each, int) else len(each) for each in strategies]
    if count > MAX_PLAYERS or count * math.prod(sizes) > MAX_PAYOFFS:
        raise TooLargeError(
            f"{name}: a table holds at most {MAX_PAYOFFS:,} payoffs, for at most {MAX_PLAYERS} "
            "players. Write the game as a payoff `U` in a claim file."
        )
    if reader.at_text:
        reader.take()  # The comment.
    if reader.token == "{":
        values, denominator = reader.numerators(reader.outcomes(count))
        words, codes = reader.rest(_COUNT, math.prod(sizes), "outcome numbers")
        for word in words:
            if int(word) >= len(values) // count:
                problem = f"there is no outcome {word}: the last is {len(values) // count - 1}."
                raise reader.error(problem, reader.place(word))
        listed = values.reshape(-1, count)[np.array(list(map(int, words)))[codes]]
    else:
        if reader.token == '"':
            raise reader.unexpected("payoffs")
        words, codes = reader.rest(_NUMBER, count * math.prod(sizes), "payoffs")
        values, denominator = reader.numerators(list(map(_value, words)))
        listed = values[codes]
    payoffs = listed.reshape(*sizes[::-1], count).T
    actions = [_labels(each) for each in strategies]
    return integer_table_game(payoffs, denominator, _labels(players), actions, title=title)


def _quoted(label: object) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", str(label)) + '"'


def nfg_text(game: Game) -> str:
    """The game in the payoff version, with exact fractions and one profile a line."""
    if game.error:
        raise InputError("This game has irrational payoffs, and an .nfg file holds only fractions.")
    count = len(game.sizes)
    used, codes = np.unique(game.payoff_tables().T.ravel(), return_inverse=True)
    words = np.array([str(Fraction(top, game.denominator)) for top in used.tolist()], object)
    return "\n".join(
        [
            f"NFG 1 R {_quoted(game.title)} {{ {' '.join(map(_quoted, game.players))} }}",
            "{",
            *(f"{{ {' '.join(map(_quoted, actions))} }}" for actions in game.actions),
            "}",
            _quoted(MARK),
            *map(" ".join, words[codes].reshape(-1, count).tolist()),
            "",
        ]
    )
