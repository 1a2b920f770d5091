"""One layout for results, shown as text, as HTML in a notebook, or written as CSV."""

import csv
import html
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from ...charts import Chart, Curve
from ...errors import InputError
from ...files import StrPath, write_whole
from ...outputs import PICTURES as FORMATS
from .estimates import Estimate


@dataclass(frozen=True)
class Page:
    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()

    def text(self) -> str:
        table = [self.header, *self.rows] if self.rows else []
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in table]
        blocks = [self.title, "\n".join(lines), "\n".join(self.notes)]
        return ("\n\n" if table else "\n").join(block for block in blocks if block)

    def html(self) -> str:
        def tagged(tag: str, texts: Sequence[str]) -> str:
            return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

        rows = "".join(f"<tr>{tagged('td', row)}</tr>" for row in self.rows)
        table = f"<table><tr>{tagged('th', self.header)}</tr>{rows}</table>" if rows else ""
        return f"<div>{tagged('strong', [self.title])}{table}{tagged('p', self.notes)}</div>"


class Shown:
    """A result that prints, and displays in a notebook, as its `page`."""

    def page(self) -> Page:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.page().text()

    def _repr_html_(self) -> str:
        return self.page().html()


class Saved(Shown):
    """A result that is also a table of numbers and a chart."""

    def records(self) -> list[dict[str, Any]]:
        raise NotImplementedError

    def chart(self) -> Chart:
        raise NotImplementedError

    def save(self, path: StrPath) -> None:
        """Write the numbers to a .csv file, or the chart to a .svg, .png or .pdf file."""
        kind = Path(path).suffix.lower().removeprefix(".")
        if kind == "csv":
            write_csv(path, self.records())
        elif kind in FORMATS:
            self.chart().save(path)
        else:
            raise InputError(f"{path}: the name must end in .csv, .svg, .png or .pdf.")

    def _repr_html_(self) -> str:
        picture = self.chart().image().decode()
        return self.page().html() + picture[picture.index("<svg") :]


def curve(label: str, points: Sequence[tuple[float, Estimate]]) -> Curve:
    x, estimates = zip(*points, strict=True)
    low, high = zip(*(estimate.bounds for estimate in estimates), strict=True)
    banded = low != high and all(map(math.isfinite, high))
    return Curve(label, x, tuple(map(float, estimates)), (low, high) if banded else None)


def write_csv(path: StrPath, records: Sequence[Mapping[str, Any]]) -> None:
    """Write JSON records as rows. An interval takes two columns."""
    rows = [dict(cell for item in record.items() for cell in _cells(*item)) for record in records]
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(key for row in rows for key in row))
    writer.writeheader()
    writer.writerows(rows)
    write_whole(path, text.getvalue())


def _cells(key: str, value: Any) -> list[tuple[str, Any]]:
    if key.endswith("_interval"):
        name = key.removesuffix("interval")
        return list(zip((f"{name}low", f"{name}high"), value or (None, None), strict=True))
    # A spreadsheet would run text that starts like a formula.
    runs = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return [(key, f"'{value}" if runs else value)]


def abridged(values: Sequence[Any]) -> str:
    """A list, with each long run of one value written as `value × count`."""
    runs = [(value, len(list(run))) for value, run in groupby(values)]
    parts = [f"{v} × {n}" if n > 4 else ", ".join([str(v)] * n) for v, n in runs]
    return f"[{', '.join(parts[:40])}{', ...' if len(parts) > 40 else ''}]"
