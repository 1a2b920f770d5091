"""Pictures as plain data, drawn only when someone asks to see them."""

import io
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

lazy import matplotlib as mpl
lazy import networkx as nx
lazy from matplotlib import pyplot
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.patches import Patch

from .errors import TooLargeError
from .files import StrPath
from .outputs import MARK, PICTURES, check_output, write_output
from .terminal import one_line

MAX_DRAWN_NODES = 2_000
_NAMED_NODES = 60
_MARKED_POINTS = 30


@contextmanager
def _plain_text() -> Iterator[None]:
    """Labels are users' text, so neither `$` nor a user's own settings may start mathematics."""
    with mpl.rc_context(
        {
            "text.parse_math": False,
            "text.usetex": False,
            "axes.formatter.use_mathtext": False,
            "svg.hashsalt": "gameproof",
        }
    ):
        yield


def _wrapped(title: str) -> str:
    """Matplotlib's own wrapping would read dollars as mathematics, whatever the settings."""
    return textwrap.fill(one_line(title), 70)


class Picture(ABC):
    @abstractmethod
    def draw(self, axes: Axes) -> None: ...

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw on these matplotlib axes, or on new ones."""
        with _plain_text():
            axes = ax or pyplot.subplots(layout="constrained")[1]
            self.draw(axes)
        for text in (axes.title, axes.xaxis.label, axes.yaxis.label):
            text.set(parse_math=False, usetex=False)
        return axes

    def image(self, kind: str = "svg") -> bytes:
        with _plain_text():
            figure, drawn = Figure(figsize=(6.8, 4.2), layout="constrained"), io.BytesIO()
            self.draw(figure.subplots())
            metadata = {"Software": MARK} if kind == "png" else None
            figure.savefig(drawn, format=kind, dpi=150, metadata=metadata)
        return drawn.getvalue()

    def save(self, path: StrPath) -> None:
        kind = check_output(path, PICTURES)
        write_output(path, self.image(kind), kind)

    def _repr_svg_(self) -> str:
        return self.image().decode()


@dataclass(frozen=True)
class Curve:
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    band: tuple[tuple[float, ...], tuple[float, ...]] | None = None
    """The lower and the upper edge of an interval around y."""


@dataclass(frozen=True)
class Chart(Picture):
    title: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    log_x: bool = False
    marks: tuple[float, ...] = ()
    """Values of x to mark with a vertical line."""

    def draw(self, axes: Axes) -> None:
        lines = [
            axes.plot(curve.x, curve.y, marker="." if len(curve.x) <= _MARKED_POINTS else "")[0]
            for curve in self.curves
        ]
        xs = sorted({x for curve in self.curves for x in curve.x})
        for curve, line in zip(self.curves, lines, strict=True):
            if curve.band:
                axes.fill_between(curve.x, *curve.band, color=line.get_color(), alpha=0.2, lw=0)
        for mark in self.marks:
            axes.axvline(mark, color="grey", linestyle=":")
        if self.log_x:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.tick_params(axis="x", which="minor", labelbottom=False)
            if xs and xs[-1] < 100 * xs[0]:  # There may be no power of ten to label.
                axes.set_xticks(xs[:: 1 + len(xs) // 8])
        elif all(float(x).is_integer() for x in xs):
            axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.set(xlabel=self.x_label, ylabel=self.y_label)
        axes.set_title(_wrapped(self.title))
        axes.legend(lines, [one_line(curve.label) for curve in self.curves], fontsize="small")


@dataclass(frozen=True)
class NetworkDrawing(Picture):
    """Nodes are numbered in the order of their labels."""

    title: str
    labels: Sequence[object]
    edges: Sequence[tuple[int, int]]
    directed: bool = False
    groups: Sequence[str] = ()
    """A name for each node, such as its action. Each name gets a colour."""
    amounts: Sequence[float] = ()
    """In place of groups, a number for each node, shown on a colour scale."""
    marked: Sequence[tuple[int, int]] = ()
    """Edges to draw bold."""

    def draw(self, axes: Axes) -> None:
        count = len(self.labels)
        if count > MAX_DRAWN_NODES:
            raise TooLargeError(
                f"A picture holds at most {MAX_DRAWN_NODES:,} nodes, not {count:,}."
            )
        graph = nx.empty_graph(count, nx.DiGraph if self.directed else nx.Graph)
        graph.add_edges_from([*self.edges, *self.marked])
        tidy = 2 < count <= 200 and nx.is_connected(graph.to_undirected())
        at = (
            nx.kamada_kawai_layout(graph.to_undirected())
            if tidy
            else nx.spring_layout(graph, seed=0)
        )
        size = int(min(400, max(12, 7000 / count)))
        nx.draw_networkx_edges(graph, at, ax=axes, edge_color="0.6", node_size=size)
        nx.draw_networkx_edges(
            graph, at, list(self.marked), ax=axes, edge_color="crimson", width=2.5, node_size=size
        )
        palette = mpl.colormaps["Set3"]
        colours = {name: palette((k + 4) % 12) for k, name in enumerate(sorted(set(self.groups)))}
        x, y = zip(*(at[node] for node in range(count)), strict=True)
        if self.amounts:
            axes.figure.colorbar(
                axes.scatter(x, y, size, self.amounts, cmap="Wistia", zorder=2), ax=axes
            )
        else:
            fills = [colours[name] for name in self.groups] or [palette(4)]
            axes.scatter(x, y, size, fills, edgecolors="0.3", linewidths=0.5, zorder=2)
        if colours:
            patches = [Patch(color=colour) for colour in colours.values()]
            names = list(map(one_line, colours))
            axes.legend(patches, names, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
        if count <= _NAMED_NODES:
            labels = {node: one_line(str(label)) for node, label in enumerate(self.labels)}
            nx.draw_networkx_labels(graph, at, labels, 7, ax=axes)
        axes.set_title(_wrapped(self.title))
        axes.set_axis_off()
