"""A result describes itself once. Its text, JSON, table, notebook display and files follow."""

import io
import math
import numbers
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, ClassVar
lazy import csv
lazy from importlib.metadata import version

lazy from matplotlib.axes import Axes

from .errors import InputError
from .files import StrPath
from .outputs import PICTURES, check_output, write_output
from .terminal import json_text, one_line, width, wrapped
lazy from .charts import Picture
lazy from .escaping import as_html, as_latex, with_accents_built

SHOWN = 20
"""How many rows a text lists, unless it is asked for more."""
_LISTED_PLAYERS = 12

type Record = Mapping[str, Any]


def number_text(value: Any) -> str:
    """A number for people: a fraction with its decimal, a count with its commas."""
    if not isinstance(value, numbers.Rational):
        return f"{value:.12g}"
    top, bottom = int(value.numerator), int(value.denominator)
    if max(abs(top), bottom) >= (10**60 if bottom == 1 else 10**20):
        return f"about {Decimal(top) / Decimal(bottom):.12g}"
    return f"{top:,}" if bottom == 1 else f"{top}/{bottom} ({top / bottom:.6g})"


def value_text(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if isinstance(value, numbers.Real):
        return number_text(value)
    if isinstance(value, list | tuple):
        return ", ".join(map(value_text, value))
    return one_line(str(value))


def profile_text(profile: Mapping[Hashable, Any]) -> str:
    """A few players' actions in order. Of many players, those who differ from the rest."""
    actions = [one_line(str(action)) for action in profile.values()]
    if len(profile) <= _LISTED_PLAYERS:
        return f"({', '.join(actions)})"
    (commonest, count), *others = Counter(actions).most_common()
    if not others:
        return f"everyone plays {commonest}"
    parts = []
    for action, many in others[:_LISTED_PLAYERS]:
        players = (player for player, own in zip(profile, actions, strict=True) if own == action)
        named = ", ".join(one_line(str(player)) for player in islice(players, SHOWN))
        more = f" and {many - SHOWN:,} more" if many > SHOWN else ""
        parts.append(f"{named}{more} {'plays' if many == 1 else 'play'} {action}")
    if unnamed := sum(many for _, many in others[_LISTED_PLAYERS:]):
        return f"{'; '.join(parts)}; and {unnamed + count:,} more players"
    return (
        f"{'; '.join(parts)}; the other {f'{count:,} play' if count > 1 else 'plays'} {commonest}"
    )


@dataclass(frozen=True)
class Fact:
    """One value. JSON has it if it has a key, and the text if it has a label."""

    key: str
    value: Any
    """Or a function that gives it, where it is dear and only JSON wants it."""
    label: str = ""
    text: str | None = None
    """In place of the value's usual text."""

    def shown(self) -> str:
        return value_text(_forced(self.value)) if self.text is None else one_line(self.text)


@dataclass(frozen=True)
class Column:
    heading: str
    cell: str | Callable[[Record], Any]
    """A key of the row, or a function of the row."""

    def shown(self, row: Record) -> str:
        return value_text(self.cell(row) if callable(self.cell) else row.get(self.cell))


@dataclass(frozen=True)
class Table:
    """Rows of values. JSON has them if it has a key, and the text if it has columns."""

    key: str
    rows: Sequence[Record] | Callable[[], Iterable[Record]]
    columns: Sequence[Column] = ()
    _: KW_ONLY
    caption: str = ""
    shown: int | None = None
    """The most rows that the text lists."""

    def cells(self) -> list[list[str]]:
        rows = islice(_forced(self.rows), self.shown) if self.columns else ()
        return [[column.shown(row) for column in self.columns] for row in rows]


type Part = str | Fact | Table
"""A string is a sentence for people."""


def _forced(value: Any) -> Any:
    return value() if callable(value) else value


def plain(value: Any) -> Any:
    """JSON data: a fraction is an integer or a string such as "13/4", and infinity is None."""
    match value:
        case str() | bool() | int() | None:
            return value
        case Fraction():
            return value.numerator if value.denominator == 1 else str(value)
        case float():
            return float(value) if math.isfinite(value) else None
        case Shown():
            return value.to_dict()
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(plain, value))
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _table_lines(table: Table) -> list[str]:
    rows = table.cells()
    if not rows:
        return []
    headings = [one_line(column.heading) for column in table.columns]
    rows = [headings, *rows] if any(headings) else rows
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)][:-1]
    indent = 2 + (sum(widths) if sum(widths) < width() // 2 else 2)
    leads = ("  " + "".join(map(str.ljust, row, widths, strict=False)) for row in rows)
    lines = [wrapped(row[-1], lead, indent) for row, lead in zip(rows, leads, strict=True)]
    return [wrapped(one_line(table.caption)), *lines] if table.caption else lines


def as_text(parts: Sequence[Part]) -> str:
    labels = 2 + max((len(part.label) for part in parts if isinstance(part, Fact)), default=0)
    lines: list[str] = []
    for part in parts:
        if isinstance(part, Table):
            lines += _table_lines(part)
        elif isinstance(part, str):
            lines.append(wrapped(one_line(part), indent=2))
        elif part.label:
            lines.append(wrapped(part.shown(), one_line(part.label).ljust(labels), labels))
    return "\n".join(lines)


def as_dict(parts: Iterable[Part]) -> dict[str, Any]:
    return {
        part.key: plain(_forced(part.value) if isinstance(part, Fact) else [*_forced(part.rows)])
        for part in parts
        if not isinstance(part, str) and part.key
    }


def _html(part: Part) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{as_html(cell)}</{tag}>' for cell in cells)}</tr>"

    if isinstance(part, str):
        return f"<p>{as_html(part)}</p>"
    if isinstance(part, Fact):
        return part.label and f"<div><b>{as_html(part.label)}</b> {as_html(part.shown())}</div>"
    body = "".join(row("td", cells) for cells in part.cells())
    headings = row("th", (column.heading for column in part.columns))
    return body and f"<table><caption>{as_html(part.caption)}</caption>{headings}{body}</table>"


def _flat(record: Record) -> dict[str, Any]:
    """A row of single values. An interval takes two columns."""
    cells: dict[str, Any] = {}
    for key, value in record.items():
        if key.endswith("_interval"):
            name = key.removesuffix("interval")
            cells[f"{name}low"], cells[f"{name}high"] = value or (None, None)
        else:
            cells[key] = json_text(plain(value)) if isinstance(value, list | dict) else value
    return cells


def csv_text(records: Iterable[Record], columns: Sequence[str] = ()) -> str:
    def cell(value: Any) -> Any:
        # A spreadsheet would run text that starts like a formula, and take 3/4 for a date.
        if isinstance(value, Fraction):
            return (
                value.numerator
                if value.denominator == 1
                else Decimal(value.numerator) / value.denominator
            )
        runs = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if runs else value

    rows, text = list(map(_flat, records)), io.StringIO()
    keys = dict.fromkeys([*columns, *(key for row in rows for key in row)])
    csv.writer(text).writerows(
        [map(cell, keys), *([cell(row.get(key)) for key in keys] for row in rows)]
    )
    return text.getvalue()


def latex_table(records: Iterable[Record]) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            return f"${value if isinstance(value, numbers.Rational) else format(value, '.6g')}$"
        return "" if value is None else as_latex(value_text(value))

    rows = list(map(_flat, records))
    keys = list(dict.fromkeys(key for row in rows for key in row))
    header = " & ".join(as_latex(key.replace("_", " ")) for key in keys)
    body = "".join(" & ".join(cell(row.get(key)) for key in keys) + " \\\\\n" for row in rows)
    return with_accents_built(
        "\\providecommand{\\foreign}[2]{#1}\n"
        f"\\begin{{tabular}}{{{'l' * max(len(keys), 1)}}}\n\\hline\n{header} \\\\\n\\hline\n"
        f"{body}\\hline\n\\end{{tabular}}\n"
    )


class Shown(ABC):
    """A result. A subclass gives `describe`, and `picture` if it has one."""

    csv_columns: ClassVar[tuple[str, ...]]
    """The first keys of `records`. A CSV file that starts with them may be replaced."""

    @abstractmethod
    def describe(self) -> Sequence[Part]: ...

    def picture(self) -> Picture:
        raise InputError("This result has no picture. Save it as .json, .csv or .tex.")

    @classmethod
    def formats(cls) -> tuple[str, ...]:
        return ("json", "csv", "tex", *(PICTURES if cls.picture is not Shown.picture else ()))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return as_dict(self.describe())

    def records(self) -> list[dict[str, Any]]:
        """Rows for a data frame: those of the first table, or else one row of single values."""
        parts = self.describe()
        for table in (part for part in parts if isinstance(part, Table)):
            return list(map(dict, _forced(table.rows)))
        return [
            {
                fact.key: fact.value
                for fact in parts
                if isinstance(fact, Fact) and fact.key
                if fact.key.endswith("_interval")
                or isinstance(fact.value, str | numbers.Real | None)
            }
        ]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the result on these matplotlib axes, or on new ones."""
        return self.picture().plot(ax)

    def save(self, path: StrPath, kind: str | None = None) -> None:
        """Write JSON, CSV, a LaTeX table or a picture, as the name's suffix says."""
        kind = check_output(path, [kind] if kind else self.formats(), self.csv_columns)
        if kind == "json":
            content = json_text({"gameproof": version("gameproof"), **self.to_dict()}) + "\n"
        elif kind == "csv":
            content = csv_text(self.records(), self.csv_columns)
        else:
            content = latex_table(self.records()) if kind == "tex" else self.picture().image(kind)
        write_output(path, content, kind, self.csv_columns)

    def __repr__(self) -> str:
        return as_text(self.describe())

    def _repr_html_(self) -> str:
        picture = ""
        if "svg" in self.formats():
            with suppress(InputError):  # There may be too much to draw, or nothing.
                picture = "<svg" + self.picture().image().decode().partition("<svg")[2]
        return f"<div>{''.join(map(_html, self.describe()))}{picture}</div>"
