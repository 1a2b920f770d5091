"""The first lines of a derivation: the payoff, the conditions for a potential, the potential."""

from contextlib import suppress
from functools import cached_property

import sympy

from ...symbolic.derive.edge_game import EdgeGame, edge_game
from ...symbolic.derive.expressions import Expression, N, NoNotationError, Typed
from ...symbolic.language.actions import are_continuous
from ...symbolic.language.tree import Variable
from ...symbolic.normal_form.failures import UnsupportedError
from .sheet import Sheet

_CROSS = r"\frac{\partial^2 (U_i - U_j)}{\partial a_i \partial a_j}"
_MOVED = "switch({a}, {i}, {x})"


class Potentials:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._i, self._a = (sympy.Symbol(sheet.names[letter]) for letter in "ia")
        self._first = (*sheet.actions, sympy.Integer(0))[0]
        self.game: EdgeGame | None = None

    def derive(self) -> tuple[str, ...]:
        """Writes the lines, and gives the file's assumptions if the potential needs them."""
        self._payoff()
        self.game = self._edge_game()
        self._cross_derivative()
        if not are_continuous(self._sheet.file.actions):
            self._four_cycle()
        if self.game is None or self.game.edge_potential is None:
            return self._guessed_potential()
        self._pairwise_potential(self.game)
        return ()

    @cached_property
    def _as_typed(self) -> Expression | None:
        payoff = self._sheet.payoff
        player, profile = (each.value for each in payoff.parameters[-2:])
        with suppress(NoNotationError):
            return self._sheet.notation.expression(payoff.body, {player: self._i, profile: self._a})

    def _payoff(self) -> None:
        sheet, typed = self._sheet, self._as_typed
        proposals = [sheet.forms.payoff] if typed is None else [typed, sheet.forms.payoff]
        for proposal in proposals[:: -1 if typed is None or typed.has(Typed) else 1]:
            check = "$U({i}, {a})", "$payoff({i}, {a})"
            if not sheet.add("payoff(i, a)", "payoff", "U_i", proposal, check).withheld:
                break

    def _edge_game(self) -> EdgeGame | None:
        """The edge's game, once the payoff is confirmed to be its sum."""
        sheet, typed = self._sheet, self._as_typed
        letters = [sympy.Symbol(sheet.names[letter]) for letter in "aijxy"]
        if typed is None or not (game := edge_game(typed, sheet.notation, sheet.actions, letters)):
            return None
        _, i, j, x, y = letters
        sheet.examiner.define("own_payoff", [str(x)], [sheet.claim_text(game.own)])
        check = (
            "$U({i}, {a})",
            "$own_payoff({a}[{i}]) + sum($edge_payoff({i}, $k, {a}[{i}], {a}[$k])"
            f" for $k in nbrs({game.graph}, {{i}}))",
        )
        title = f"what playing {x} gets from a neighbour who plays {y}"
        title = (
            title if game.is_uniform else f"what {i} gets by {x} from a neighbour {j} who plays {y}"
        )
        if sheet.add("edge_payoff(i, j, x, y)", title, f"V({x}, {y})", game.edge, check).withheld:
            del sheet.lines["edge_payoff"]
            return None
        if game.own != 0:
            sheet.add("own_payoff(x)", f"what {x} gets besides", f"h({x})", game.own, check)
        return game

    def _cross_derivative(self) -> None:
        sheet = self._sheet
        found = self.game and self.game.cross_derivative()
        try:
            text = sheet.forms.cross_derivative() if found is None else ""
        except UnsupportedError:
            return  # The payoff is not smooth.
        source = "diff($U({i}, {a}) - $U({j}, {a}), {a}[{i}], {a}[{j}])"
        check, title = (source, "$cross_derivative", "{i} != {j}"), "cross-derivative condition"
        sheet.examiner.variables[sheet.names["a"]] = Variable("vector")
        proposal = (lambda: text) if found is None else found
        sheet.add("cross_derivative", f"{title}, i ≠ j", _CROSS, proposal, check)
        sheet.examiner.variables[sheet.names["a"]] = Variable("profile")

    def _four_cycle(self) -> None:
        def gap(*idle: str) -> str:
            profile = "{a}"
            for player in idle:
                profile = f"switch({profile}, {{{player}}}, {self._first})"
            return f"($U({{i}}, {profile}) - $U({{j}}, {profile}))"

        sheet, source = self._sheet, f"{gap()} - {gap('i')} - {gap('j')} + {gap('i', 'j')}"
        found = self.game.four_cycle() if self.game else sheet.forms.four_cycle
        left, check = r"\Delta_i \Delta_j (U_i - U_j)", (source, "$four_cycle", "{i} != {j}")
        sheet.add("four_cycle", "four-cycle condition, i ≠ j", left, found, check)

    def _potential(self, proposal: object, origin: Expression, *, is_guess: bool) -> bool:
        """Whether it is 0 at the origin, and changes as the payoff of a player who moves."""
        start = f"everyone({origin})"
        everybody = f"sum($U($k, {{a}}) + $U($k, {_MOVED}) + $U($k, {start}) for $k in players)"
        gain = f"$U({{i}}, {_MOVED}) - $U({{i}}, {{a}})"
        checks = (gain, f"$potential({_MOVED}) - $potential({{a}})"), ("0", f"$potential({start})")
        head = "potential(a)", f"exact potential, 0 where all play {origin}", r"\Phi"
        line = self._sheet.add(*head, proposal, *checks, defined=[everybody], is_guess=is_guess)
        return not line.withheld

    def _pairwise_potential(self, game: EdgeGame) -> None:
        origin, left = game.origin, rf"\phi({game.x}, {game.y})"
        path = (
            f"$edge_payoff({{j}}, {{i}}, {{y}}, {origin})"
            f" - $edge_payoff({{j}}, {{i}}, {origin}, {origin})"
            " + $edge_payoff({i}, {j}, {x}, {y})"
            f" - $edge_payoff({{i}}, {{j}}, {origin}, {{y}})"
        )
        title, check = "potential of one edge", (path, "$edge_potential({x}, {y})")
        self._sheet.add("edge_potential(x, y)", title, left, game.edge_potential, check)
        self._potential(game.potential(), origin, is_guess=False)

    def _own_gains(self) -> list[Expression]:
        """Where no payoff reads another's action, the players' gains add up to a potential."""
        typed, own = self._as_typed, sympy.Indexed(self._a, self._i)
        if typed is None or (idle := typed.xreplace({own: self._first})).has(self._a, Typed):
            return []
        k = next(letter for letter in self._sheet.notation.letters() if not typed.has(letter))
        return [sympy.Sum((typed - idle).xreplace({self._i: k}), (k, 0, N - 1))]

    def _guessed_potential(self) -> tuple[str, ...]:
        sheet = self._sheet
        # An assumption on the file's own player or profile is none on the game.
        shared = {text: sheet.file.expression(text) for text in sheet.file.given}
        shared = {text: x for text, x in shared.items() if x.free <= sheet.payoff.body.free}
        for given in ({}, shared)[: 1 + bool(shared)]:
            sheet.examiner.assumptions = list(given.values())
            for proposal in (sheet.forms.potential, *self._own_gains()):
                if self._potential(proposal, self._first, is_guess=True):
                    return tuple(given)
        sheet.examiner.assumptions = ()
        condition = sheet.lines.get("four_cycle") or sheet.lines.get("cross_derivative")
        if condition and not condition.withheld and condition.expression != 0:
            del sheet.lines["potential"]  # That condition says why the guesses failed.
        return ()
