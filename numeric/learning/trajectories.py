"""What a simulation gives: its trajectories, their averages, and whether they can be trusted."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...display import Fact, Part, Shown
from ...files import StrPath
from ..games.factors import Indices
from ..games.game import Game
from ..games.text import Profile
from ..graphs.network import counted
from .dynamics import diagnostics
from .dynamics.layouts import layout
from .dynamics.learner import Run
from .dynamics.moves import RULES, Moves
from .game_potential import GamePotential
from .gibbs.law import Floats
from .payoff_function import Players
from .text import actions_of, by_label, by_player, interval_text, short_profile
lazy from ...charts import Chart, Curve
lazy from .sampling.bounding_chain import BoundingChain

_PLOTTED_CHAINS, _NAMED_ACTIONS = 10, 8
_MAX_COUPLED_STEPS = 10**7
_MAX_MISS = 0.1
"""Chains whose shares miss the exact law's by more have not converged."""
_TITLES = ("Log-linear learning", "Binary log-linear learning", "Best-response dynamics")


@dataclass(frozen=True, eq=False)
class Path:
    """One chain."""

    shares: Floats
    heights: Floats
    """The potential, or a payoff function's welfare, at each recorded time."""
    measured: Run
    """The part after the burn-in."""
    at_equilibrium: bool | None


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Shown):
    """Averages leave out each chain's first `burn_in` steps."""

    csv_columns: ClassVar[tuple[str, ...]] = ("chain", "step")

    game: Players
    beta: Fraction | None
    seed: int
    burn_in: int
    times: Indices
    """The steps at which the trajectories are recorded, from 0 to the last."""
    _moves: Moves
    _paths: Sequence[Path]
    _control: Path | None
    """A chain from the maximiser, for the diagnosis alone, if no other started there."""
    _target: Indices | None
    _no_target: str
    _with_marginals: bool

    @property
    def rule(self) -> str:
        return RULES[self._moves.rule]

    @property
    def steps(self) -> int:
        return int(self.times[-1])

    @property
    def actions(self) -> list[Hashable]:
        """Every action that some player has, in the order of `shares`."""
        return self._moves.labels

    @cached_property
    def shares(self) -> Floats:
        """Shape (chain, time, action): the share of players who take each action."""
        return np.array([path.shares for path in self._paths])

    @property
    def potentials(self) -> Floats | None:
        """Shape (chain, time). None without an exact potential."""
        return self._heights if isinstance(self.game, Game) else None

    @property
    def welfare(self) -> Floats | None:
        """Shape (chain, time), for a world, or a payoff function that came with a welfare."""
        return None if isinstance(self.game, Game) else self._heights

    @property
    def at_equilibrium(self) -> list[bool | None]:
        """For each chain, whether it ended where no open move gains. None if it was not tested."""
        return [path.at_equilibrium for path in self._paths]

    @property
    def optimum(self) -> Profile | None:
        """One maximiser of the potential, if there is one that could be proved."""
        return None if self._target is None else self.game.labelled(self._target)

    @property
    def p_optimum(self) -> float | None:
        """The share of steps spent at `optimum`. It estimates the law only if `converged`."""
        return None if self._target is None else float(np.mean(self.p_optimum_by_chain or ()))

    @property
    def p_optimum_by_chain(self) -> list[float] | None:
        shares = [float(path.measured.hits[-1]) / self._measured for path in self._paths]
        return None if self._target is None else shares

    @cached_property
    def p_optimum_interval(self) -> tuple[float, float] | None:
        """99% for the long-run probability, from exact draws. None where there are none."""
        if not (self._gibbs_game and self._target is not None and self.converged):
            return None
        steps = min(self.steps * len(self._paths), _MAX_COUPLED_STEPS)
        tables = layout(self._gibbs_game)
        coupled = BoundingChain.settling(tables, float(self.beta or 0), steps, self.seed)
        return coupled and coupled.probability_interval(self._target)

    @cached_property
    def diagnosis(self) -> diagnostics.Diagnosis:
        paths = [*self._paths, *filter(None, [self._control])]
        records, sweeps = len(paths[0].measured.hits) - 1, self._measured / len(self.game.sizes)
        series = [*np.array([path.shares[-records:] for path in paths]).transpose(2, 0, 1)[1:]]
        series.append(np.array([path.measured.distances[1:] for path in paths]))
        if self._heights is not None:
            series.append(np.array([path.heights[-records:] for path in paths]))
        shares = np.array([path.measured.stays for path in paths]) / self._measured
        found = diagnostics.diagnose(np.array(series), shares, sweeps)
        return replace(found, contradicted=found.converged and self._misses_the_law())

    @property
    def converged(self) -> bool:
        """Evidence and no proof. For best responses: whether every chain is at an equilibrium."""
        return all(self.at_equilibrium) if self.beta is None else self.diagnosis.converged

    @property
    def stuck(self) -> bool:
        """Whether the chains stayed in different basins: see `diagnosis.basins`."""
        return self.diagnosis.stuck

    @cached_property
    def marginal_array(self) -> Floats:
        return np.mean([path.measured.stays for path in self._paths], axis=0) / self._measured

    def marginals(self) -> dict[Hashable, dict[Hashable, float]]:
        """For each player, the share of time at each action."""
        return by_label(self.game, self.marginal_array)

    def final_profiles(self) -> list[Profile]:
        return [self.game.labelled(path.measured.profile) for path in self._paths]

    def picture(self) -> Chart:
        """Each chain's welfare, or its share at the last of two actions, or else its potential."""
        values, label = self.shares[:, :, -1], f"share playing {self.actions[-1]}"
        if self._heights is not None and (len(self.actions) > 2 or self.welfare is not None):
            values, label = self._heights, self._height_name
        x = tuple(self.times.tolist())
        curves = tuple(
            Curve(f"chain {chain}", x, tuple(y))
            for chain, y in enumerate(values[:_PLOTTED_CHAINS].tolist())
        )
        title = _TITLES[self._moves.rule] + self._at_beta
        return Chart(title, "step", label, curves, marks=(self.burn_in,))

    chart = picture

    def records(self) -> list[dict[str, Any]]:
        """One row for each chain and recorded step."""
        names, values = [f"share_{action}" for action in self.actions], self.shares
        if self._heights is not None:
            names, values = [*names, self._height_name], np.dstack([values, self._heights])
        return [
            {"chain": chain, "step": step} | dict(zip(names, row, strict=True))
            for chain, rows in enumerate(values.tolist())
            for step, row in zip(self.times.tolist(), rows, strict=True)
        ]

    def write_csv(self, path: StrPath) -> None:
        self.save(path, "csv")

    def describe(self) -> Sequence[Part]:
        found, game = self.diagnosis, self.game
        facts = {
            "beta": self.beta if self.beta is None else float(self.beta),
            "rule": self.rule,
            "steps": self.steps,
            "burn_in": self.burn_in,
            "chains": len(self._paths),
            "seed": self.seed,
            "p_optimum_interval": self.p_optimum_interval,
            "p_optimum_by_chain": self.p_optimum_by_chain,
            "actions": self.actions,
            "shares": self._moves.by_label(self.marginal_array),
            "stuck": self.stuck,
            "basins": found.basins,
            "r_hat": found.r_hat,
            "effective_samples": found.effective_samples,
            "at_equilibrium": self.at_equilibrium,
            "final_profiles": lambda: [actions_of(game, p.measured.profile) for p in self._paths],
        }
        if self._with_marginals:
            facts["players"] = list(game.players)
            facts["marginals"] = by_player(game, self.marginal_array)
        return [*self._shown(), *map(Fact, facts, facts.values(), strict=True)]

    def _shown(self) -> Iterator[Part]:
        rule = f" of {self.rule} learning" * (self.rule != RULES[0])
        yield (
            f"{counted(len(self._paths), 'chain')} of {self.steps:,} steps{rule}{self._at_beta}, "
            f"seed {self.seed}; the first {self.burn_in:,} are left out"
        )
        if self.welfare is not None:
            mean = float(self.welfare[:, self.times > self.burn_in].mean())
            yield Fact("welfare", mean, "mean welfare", f"{mean:.6g}")
        if self._target is None:
            yield Fact("p_optimum", None, "p_optimum" * bool(self._no_target), self._no_target)
        else:
            yield Fact("", None, "maximiser", short_profile(self.game, self._target))
            quality = "the share of time in these runs, not the long-run probability"
            if interval := self.p_optimum_interval:
                quality = f"in the long run {interval_text(*interval)}, at 99%"
            yield Fact(
                "p_optimum", self.p_optimum, "p_optimum", f"{self.p_optimum:.4g} ({quality})"
            )
        yield Fact("", None, "on average", self._shares_text(self.marginal_array))
        yield Fact("converged", self.converged, "converged", self._verdict())
        for basin in self.diagnosis.basins if self.stuck and self.beta is not None else ():
            paths = [self._paths[k] for k in basin if k < len(self._paths)] or [self._control]
            names = ", ".join(str(k) for k in basin if k < len(self._paths))
            name = f"chain{'s' * (len(paths) > 1)} {names}" if names else "a run from the maximiser"
            stays = np.mean([path.measured.stays for path in paths if path], axis=0)
            yield f"  {name}: {self._shares_text(stays / self._measured)}"
        for player, own in self.marginals().items() if self._with_marginals else ():
            yield f"  {player}: " + ", ".join(f"{p:.4f} at {x}" for x, p in own.items())

    def _verdict(self) -> str:
        if self.beta is None:
            ended = f"{self.at_equilibrium.count(True)} of {counted(len(self._paths), 'chain')}"
            return f"{'yes' if self.converged else 'NO'}: {ended} ended at an equilibrium"
        found = self.diagnosis
        figures = f"R-hat {found.r_hat:.3f}, {found.effective_samples:,.0f} effective samples"
        if found.stuck:
            return f"NO, STUCK: the chains stayed in {len(found.basins)} different basins"
        if found.converged:
            return f"no sign of failing to converge: {figures}"
        if found.contradicted:
            return "NO: the chains agree, but not with the exact law, which `stationary` gives"
        if found.sweeps < diagnostics.MIN_SWEEPS:
            figures = f"each player revised only about {found.sweeps:.2g} times"
        return f"NO: {figures}. Run more steps."

    def _shares_text(self, marginals: Floats) -> str:
        shares = self._moves.by_label(marginals)
        named = np.sort(np.argsort(-shares, kind="stable")[:_NAMED_ACTIONS])
        more = ", and the rest other actions" * (len(shares) > len(named))
        return ", ".join(f"{shares[k]:.1%} play {self.actions[k]}" for k in named) + more

    def _misses_the_law(self) -> bool:
        """Whether the exact law is quick to find, and shows that all the chains went astray."""
        exact = self._gibbs_game and GamePotential.remembered(self._gibbs_game).quick_figures(
            self.beta or 0
        )
        if not exact:
            return False
        miss = np.abs(self._moves.by_label(exact[1] - self.marginal_array)).max()
        at_best = abs(exact[0] - self.p_optimum) if self.p_optimum is not None else 0
        return bool(max(miss, at_best) > _MAX_MISS)

    @property
    def _gibbs_game(self) -> Game | None:
        """The game, if the long-run law of these runs is its Gibbs law."""
        free = self.beta is not None and not self._moves.constrained and self._heights is not None
        return self.game if free and isinstance(self.game, Game) else None

    @cached_property
    def _heights(self) -> Floats | None:
        unknown = math.isnan(self._paths[0].heights[0])
        return None if unknown else np.array([path.heights for path in self._paths])

    @property
    def _height_name(self) -> str:
        return "potential" if self.welfare is None else "welfare"

    @property
    def _at_beta(self) -> str:
        return "" if self.beta is None else f" at beta = {float(self.beta):g}"

    @property
    def _measured(self) -> int:
        return self.steps - self.burn_in
