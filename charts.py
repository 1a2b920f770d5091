"""Line charts as plain data, drawn only when someone asks to see them."""

import io
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError
from .files import StrPath, write_whole

FORMATS = ("svg", "png", "pdf")


@dataclass(frozen=True)
class Curve:
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    band: tuple[tuple[float, ...], tuple[float, ...]] | None = None
    """The lower and the upper edge of an interval around y."""


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    log_x: bool = False
    marks: tuple[float, ...] = ()
    """Values of x to mark with a vertical line."""

    def image(self, kind: str = "svg") -> bytes:
        import matplotlib
        from matplotlib.figure import Figure

        # Labels are users' text, so `$` must not start mathematics.
        with matplotlib.rc_context({"text.parse_math": False, "svg.hashsalt": "gameproof"}):
            figure = Figure(figsize=(6.8, 4.2), layout="constrained")
            axes = figure.subplots()
            lines = [axes.plot(curve.x, curve.y)[0] for curve in self.curves]
            for curve, line in zip(self.curves, lines, strict=True):
                if curve.band:
                    axes.fill_between(curve.x, *curve.band, color=line.get_color(), alpha=0.2, lw=0)
            for mark in self.marks:
                axes.axvline(mark, color="grey", linestyle=":")
            if self.log_x:
                axes.set_xscale("log")
                axes.xaxis.set_major_formatter("{x:g}")
                axes.tick_params(axis="x", which="minor", labelbottom=False)
            axes.set(xlabel=self.x_label, ylabel=self.y_label)
            axes.set_title(self.title, wrap=True)
            axes.legend(lines, [curve.label for curve in self.curves], fontsize="small")
            drawn = io.BytesIO()
            figure.savefig(drawn, format=kind, dpi=150)
        return drawn.getvalue()

    def save(self, path: StrPath) -> None:
        write_whole(path, self.image(image_format(path)))

    def _repr_svg_(self) -> str:
        return self.image().decode()


def image_format(path: StrPath) -> str:
    """The format that a picture's name asks for. Call it before long work, to fail early."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: a plot's name must end in .svg, .png or .pdf.")
    return kind
