"""Figure 3 and Section VI of the network paper: one regular graph against 100 random ones.

The paper does not say which regular graph it drew, and the outcome depends on that, so four are
tried. Each probability is summed over all 2²⁰ profiles: only the graphs are sampled.
"""

from collections.abc import Iterator
from itertools import count, islice

import networkx as nx
import numpy as np

from ....charts import Chart, Curve
from ....numeric.design.games import edge_potential
from ....numeric.design.spectra import count_profiles
from ....numeric.learning.gibbs.law import Floats
from ...results import Experiment, Result

PAPER = "On the role of network structure in learning to coordinate with bounded rationality"
NODES, EDGES, THETA, SAMPLES = 20, 100, 9, 100
BETAS = np.linspace(0.03, 1.5, 50)
_RESAMPLES = 1000
_BASELINE = "a random regular graph"
_GRID = f"all {len(BETAS)} values of beta from {BETAS[0]:g} to {BETAS[-1]:g}"
_ASSUMPTIONS = (
    f"the random graphs are drawn uniformly from the connected ones with {EDGES} edges",
    f"beta takes {len(BETAS)} evenly spaced values from {BETAS[0]:g} to {BETAS[-1]:g}",
)


def regular_graphs() -> dict[str, nx.Graph]:
    half = NODES // 2
    return {
        _BASELINE: nx.random_regular_graph(half, NODES, seed=0),
        f"K{half},{half}": nx.complete_bipartite_graph(half, half),
        f"the circulant C{NODES}(1..{half // 2})": nx.circulant_graph(
            NODES, range(1, half // 2 + 1)
        ),
        "two cliques joined by a matching": nx.cartesian_product(
            nx.complete_graph(half), nx.path_graph(2)
        ),
    }


def random_graphs() -> Iterator[nx.Graph]:
    drawn = (nx.gnm_random_graph(NODES, EDGES, seed=seed) for seed in count())
    return islice(filter(nx.is_connected, drawn), SAMPLES)


def results() -> list[Result]:
    named = regular_graphs()
    graphs = [*named.values(), *random_graphs()]
    matrices = np.array([nx.to_numpy_array(graph) for graph in graphs], np.uint8)
    potential = edge_potential(NODES, None, {"theta": THETA})
    # For one run, the compiled loop does not repay the time that it takes to load.
    batches = count_profiles(matrices, potential, may_compile=False)
    curves = np.concatenate([spectra.success(BETAS) for spectra in batches])
    regular, sample = dict(zip(named, curves, strict=False)), curves[len(named) :]
    return [
        _beats_each(regular, sample),
        _above_the_band(regular[_BASELINE], sample),
        _whichever_is_drawn(regular, sample),
    ]


def _result(claim: Experiment, holds: bool, scope: str, *charts: Chart) -> Result:
    return Result(claim, "reproduced" if holds else "not-reproduced", scope, charts=charts)


def _chart(title: str, y_label: str, regular: dict[str, Floats], sample: Floats) -> Chart:
    betas, mean, spread = tuple(BETAS.tolist()), sample.mean(axis=0), sample.std(axis=0, ddof=1)
    band = tuple((mean - spread).tolist()), tuple((mean + spread).tolist())
    curves = [Curve(name, betas, tuple(curve.tolist())) for name, curve in regular.items()]
    shaded = Curve(f"{SAMPLES} random graphs: mean ± deviation", betas, tuple(mean.tolist()), band)
    return Chart(title, "rationality β", y_label, (*curves, shaded))


def _wins(curve: Floats, sample: Floats) -> int:
    return int((curve > sample).all(axis=1).sum())


def _beats_each(regular: dict[str, Floats], sample: Floats) -> Result:
    claim = Experiment(
        "figure-3",
        PAPER,
        f"With N = {NODES}, {EDGES} edges and theta = {THETA}, the regular graph's success "
        f"probability is strictly larger than that of each of {SAMPLES} random graphs.",
        (f"the regular graph is {_BASELINE}", *_ASSUMPTIONS),
        expect="reproduced",
    )
    wins = _wins(regular[_BASELINE], sample)
    scope = f"{_BASELINE} beats {wins} of {SAMPLES} random graphs at {_GRID}"
    if wins == SAMPLES:
        least = np.floor(100 * 0.05 ** (1 / SAMPLES))
        scope += f", and so at least {least:.0f}% of all of them (95% Clopper-Pearson bound)"
    figure = _chart("Figure 3, with four regular graphs", "success probability", regular, sample)
    return _result(claim, wins == SAMPLES, scope, figure)


def _above_the_band(curve: Floats, sample: Floats) -> Result:
    claim = Experiment(
        "figure-3-band",
        PAPER,
        "The random graphs' mean, plus or minus one standard deviation, lies strictly below the "
        "regular graph's curve.",
        (f"the regular graph is {_BASELINE}", *_ASSUMPTIONS),
        expect="reproduced",
    )
    resampled = np.random.default_rng(0).choice(sample, (_RESAMPLES, len(sample)))
    tops = resampled.mean(axis=1) + resampled.std(axis=1, ddof=1)
    share = float((tops < curve).all(axis=1).mean())
    scope = (
        f"the band is below the curve at {_GRID} in {share:.1%} of {_RESAMPLES:,} bootstrap "
        "resamples of the graphs; the test asks for 95%"
    )
    return _result(claim, share >= 0.95, scope)


def _whichever_is_drawn(regular: dict[str, Floats], sample: Floats) -> Result:
    claim = Experiment(
        "figure-3-any-regular-graph",
        PAPER,
        "The figure illustrates Theorem 3, so it comes out so for any regular graph of that size.",
        _ASSUMPTIONS,
        note="Regular graphs with many triangles lose to irregular ones with fewer.",
        expect="not-reproduced",
    )
    facts = []
    for name, curve in regular.items():
        facts.append(f"{name} beats {_wins(curve, sample)}")
        losses = (curve < sample).sum(axis=0)
        if losses.any():
            facts[-1] += f" (it loses to {losses.max()} at beta = {BETAS[losses.argmax()]:g})"
    mean = sample.mean(axis=0)
    leads = {name: 100 * (curve / mean - 1) for name, curve in regular.items()}
    chart = _chart(
        "Figure 3, magnified", "lead over the mean (%)", leads, 100 * (sample / mean - 1)
    )
    holds = all(_wins(curve, sample) == SAMPLES for curve in regular.values())
    scope = f"of {SAMPLES} random graphs, at {_GRID}: {'; '.join(facts)}"
    return _result(claim, holds, scope, chart)
