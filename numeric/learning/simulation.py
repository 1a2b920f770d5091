"""Seeded runs of log-linear learning, with their trajectories and convergence diagnostics."""

import contextlib
import csv
import html
import io
import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...charts import Chart, Curve
from ...errors import TooLargeError
from ...files import StrPath, write_whole
from ..games.exact_potential import has_exact_potential, path_potential
from ..games.factors import FactorSum, Indices
from ..games.game import Game
from ..games.payoff import Definition, Parameters
from ..games.sources import game
from ..games.text import Profile
from .dynamics import diagnostics
from .dynamics.learner import Learner, Progress, Run
from .gibbs.law import Floats
from .gibbs.maximisers import quick_maximiser
from .inputs import MAX_STEPS, read_beta, read_count, read_profile
from .text import Shown, by_label, short_profile

MAX_CHAINS = 1000
_MAX_TALLIES = 2**27
_BURN_IN_RECORDS, _RECORDS = 100, 400
_PLOTTED_CHAINS = 10

_Target = tuple[FactorSum | None, Indices | None, str]
_TARGETS: WeakKeyDictionary[Game, _Target] = WeakKeyDictionary()
"""Kept while a game lives, since one game is often run at many betas and seeds."""


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Shown):
    """Averages leave out each chain's first `burn_in` steps."""

    game: Game
    beta: Fraction
    seed: int
    burn_in: int
    times: Indices
    """The steps at which the trajectories are recorded, from 0 to the last."""
    shares: Floats
    """Shape (chain, time, action): the share of players who take each action."""
    potentials: Floats | None
    """Shape (chain, time). None without an exact potential."""
    _runs: list[Run] = field(repr=False)
    _target: Indices | None = field(repr=False)
    _no_target: str = field(repr=False)

    @property
    def steps(self) -> int:
        return int(self.times[-1])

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
        shares = [float(run.hits[-1]) / self._measured for run in self._runs]
        return None if self._target is None else shares

    @property
    def p_optimum_interval(self) -> tuple[float, float] | None:
        """99%. None unless the chains converged, and came to and left the optimum often enough."""
        if self._target is None or not self.converged:
            return None
        hits = np.array([run.hits for run in self._runs])
        return diagnostics.share_interval(hits, self.times[-hits.shape[1] :].astype(float))

    @cached_property
    def diagnosis(self) -> diagnostics.Diagnosis:
        records = len(self._runs[0].hits) - 1
        series = [*self.shares[:, -records:].transpose(2, 0, 1)[1:]]
        series.append(np.array([run.distances[1:] for run in self._runs]))
        if self.potentials is not None:
            series.append(self.potentials[:, -records:])
        sweeps = self._measured / len(self.game.sizes)
        return diagnostics.diagnose(np.array(series), self._time_shares, sweeps)

    @property
    def converged(self) -> bool:
        """Whether the chains pass every check. That is evidence, not proof."""
        return self.diagnosis.converged

    @property
    def stuck(self) -> bool:
        """Whether the chains stayed in different basins: see `diagnosis.basins`."""
        return self.diagnosis.stuck

    @property
    def marginal_array(self) -> Floats:
        return self._time_shares.mean(axis=0)

    def marginals(self) -> dict[Hashable, dict[Hashable, float]]:
        """For each player, the share of time at each action."""
        return by_label(self.game, self.marginal_array)

    def final_profiles(self) -> list[Profile]:
        return [self.game.labelled(run.profile) for run in self._runs]

    def chart(self) -> Chart:
        """Each chain's share of players at the last action, or with more actions its potential."""
        values, label = self.shares[:, :, -1], f"share playing {self._action_names[-1]}"
        if self.shares.shape[2] > 2 and self.potentials is not None:
            values, label = self.potentials, "potential"
        x = tuple(self.times.tolist())
        curves = tuple(
            Curve(f"chain {chain}", x, tuple(y))
            for chain, y in enumerate(values[:_PLOTTED_CHAINS].tolist())
        )
        title = f"Log-linear learning at beta = {float(self.beta):g}"
        return Chart(title, "step", label, curves, marks=(self.burn_in,))

    def write_csv(self, path: StrPath) -> None:
        """One row for each chain and recorded step."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        names, values = [f"share_{name}" for name in self._action_names], self.shares
        if self.potentials is not None:
            names, values = [*names, "potential"], np.dstack([values, self.potentials])
        writer.writerow(["chain", "step", *names])
        for chain, rows in enumerate(values.tolist()):
            writer.writerows([chain, t, *row] for t, row in zip(self.times, rows, strict=True))
        write_whole(path, text.getvalue())

    @property
    def _measured(self) -> int:
        return self.steps - self.burn_in

    @cached_property
    def _time_shares(self) -> Floats:
        return np.array([run.stays for run in self._runs]) / self._measured

    @cached_property
    def _action_names(self) -> list[str]:
        first, size = self.game.actions[0], self.shares.shape[2]
        if all(actions is first or actions == first for actions in self.game.actions):
            return list(map(str, first))
        return [f"action {number + 1}" for number in range(size)]

    def _optimum_text(self) -> str:
        if self._target is None:
            return f"no p_optimum: {self._no_target}"
        if interval := self.p_optimum_interval:
            quality = "99% interval {:.4g} to {:.4g}".format(*interval)
        elif self.converged:
            quality = "no interval: it was reached or left too seldom"
        else:
            quality = "the share of time in these runs, not the long-run probability"
        best = short_profile(self.game, self._target)
        return f"maximiser {best}\np_optimum = {self.p_optimum:.4g} ({quality})"

    def _diagnosis_text(self) -> str:
        found = self.diagnosis
        figures = f"R-hat {found.r_hat:.3f}, {found.effective_samples:,.0f} effective samples"
        if found.stuck:
            lines = [f"STUCK: the chains stayed in {len(found.basins)} different basins"]
            for basin in found.basins:
                members = f"chain{'s' * (len(basin) > 1)} {', '.join(map(str, basin))}"
                lines.append(f"  {members}: {self._shares_text(self._time_shares[list(basin)])}")
            return "\n".join(lines)
        if found.converged:
            return f"no sign of failing to converge: {figures}"
        if found.sweeps < diagnostics.MIN_SWEEPS:
            figures = f"each player revised only about {found.sweeps:.2g} times"
        return f"NOT CONVERGED: {figures}. Run more steps."

    def _shares_text(self, time_shares: Floats) -> str:
        shares = zip(self._action_names, time_shares.mean(axis=(0, 1)), strict=True)
        return ", ".join(f"{share:.1%} play {name}" for name, share in shares)

    def __str__(self) -> str:
        chains = f"{len(self._runs)} chain{'s' * (len(self._runs) > 1)}"
        return (
            f"{chains} of {self.steps:,} steps at beta = {float(self.beta):g}, seed {self.seed}; "
            f"the first {self.burn_in:,} are left out\n{self._optimum_text()}\n"
            f"on average {self._shares_text(self._time_shares)}\n{self._diagnosis_text()}"
        )

    def _repr_html_(self) -> str:
        picture = self.chart().image().decode()
        return f"<pre>{html.escape(str(self))}</pre>{picture[picture.index('<svg') :]}"


def simulate(
    source: Any,
    beta: Any,
    definition: Definition = None,
    *,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
    steps: int | None = None,
    seed: int = 0,
    chains: int = 4,
    burn_in: int | None = None,
    start: Any = None,
    progress: Progress | None = None,
) -> Simulation:
    """Run log-linear learning. In a step, one uniformly drawn player revises.

    source, definition, parameters, ignore_weights: as for `game`.
    steps: of each chain. By default a million, or 100 a player if that is more.
    burn_in: the steps that averages leave out. By default the first fifth.
    start: a profile for all chains, or "random". By default they start far apart: at the
        maximiser and its opposite, with everyone at one action, and the rest at random.
    """
    beta, seed = read_beta(beta), read_count(seed, "seed", 0)
    chains = read_count(chains, "chains", 1, MAX_CHAINS)
    played = game(source, definition, parameters=parameters, ignore_weights=ignore_weights)
    players = len(played.sizes)
    steps = read_count(max(10**6, 100 * players) if steps is None else steps, "steps", 1, MAX_STEPS)
    burn_in = read_count(steps // 5 if burn_in is None else burn_in, "burn-in", 0, steps - 1)
    if chains * played.own.size > _MAX_TALLIES:
        raise TooLargeError(
            f"{chains} chains would keep {chains * played.own.size:,} tallies, and the limit is "
            f"{_MAX_TALLIES:,}. Use fewer chains."
        )
    at_random = isinstance(start, str) and start == "random"
    given = None if start is None or at_random else read_profile(played, start)
    if played not in _TARGETS:
        _TARGETS[played] = _target(played)
    potential, target, no_target = _TARGETS[played]
    reference = np.zeros(players, np.int64) if target is None else target
    spread_out = _far_apart(played.sizes, reference)[: chains - 1] if start is None else []
    learner = Learner(played, chains * steps, progress)
    early, late = _times(burn_in, _BURN_IN_RECORDS), _times(steps - burn_in, _RECORDS)

    def run(chain: int) -> tuple[Floats, Floats, Run]:
        generator = np.random.default_rng([chain, seed])
        profile = generator.integers(played.sizes) if given is None else given
        if chain < len(spread_out):
            profile = spread_out[chain]
        height = int(potential.at(profile)) / potential.denominator if potential else math.nan
        betas = np.full(_RECORDS, float(beta))
        first = learner.run(profile, reference, generator, early, betas)
        second = learner.run(first.profile, reference, generator, late, betas)
        gains = np.append(first.gains, first.gains[-1] + second.gains[1:])
        return np.vstack([first.counts, second.counts[1:]]), height + gains, second

    counts, heights, runs = zip(*learner.each(run, chains), strict=True)
    times = np.append(early, burn_in + late[1:])
    shares, potentials = np.array(counts) / players, np.array(heights) if potential else None
    return Simulation(
        played, beta, seed, burn_in, times, shares, potentials, list(runs), target, no_target
    )


def _far_apart(sizes: Indices, target: Indices) -> list[Indices]:
    """Starts that are likely to lie in different basins, if there are several."""
    uniform = [np.broadcast_to(action, len(sizes)) for action in range(sizes.min())]
    return [target, (target + 1) % sizes, *uniform] if np.ptp(target) else uniform


def _times(steps: int, records: int) -> Indices:
    records = min(steps, records)
    return np.arange(records + 1) * steps // max(records, 1)


def _target(played: Game) -> _Target:
    """The potential and one maximiser, or why there is none."""
    if not has_exact_potential(played):
        return None, None, "the game has no exact potential"
    potential = target = None
    with contextlib.suppress(TooLargeError):
        potential = path_potential(played)
        target = quick_maximiser(potential)
    return potential, target, "no maximiser of the potential could be proved to be one"
