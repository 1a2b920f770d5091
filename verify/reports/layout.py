"""The parts that a report is made of, before any format is chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...symbolic.language.claims import ClaimFile
lazy from ...charts import Chart
lazy from .drawing import Drawing


@dataclass(frozen=True)
class Formula:
    """Text in the claim language, which a document sets as mathematics."""

    text: str
    file: ClaimFile | None = None
    parameters: Sequence[str] = ()


@dataclass(frozen=True)
class Sign:
    """What stands between two formulas, such as =."""

    text: str


@dataclass(frozen=True)
class Typed:
    """Text to be shown as it was typed."""

    text: str


@dataclass(frozen=True)
class Aside:
    """A remark in small type, such as the name of a step's rule."""

    text: str


@dataclass(frozen=True)
class Link:
    """A result's id, which leads to the result."""

    text: str
    position: int
    verdict: str


type Inline = str | Formula | Sign | Typed | Aside | Link
type Line = Sequence[Inline]


@dataclass(frozen=True)
class Field:
    """A labelled part of a section, such as the scope."""

    label: str
    short: str
    """The label in a terminal. Without one, only documents have the field."""
    lines: Sequence[Line]
    depths: Sequence[int] = ()
    """If the lines are numbered, how far each is indented."""
    pictures: Callable[[], Sequence[Drawing | Chart]] = tuple


@dataclass(frozen=True)
class Section:
    title: str
    fields: Sequence[Field]
    verdict: str = ""
    position: int = 0


@dataclass(frozen=True)
class Chapter:
    """All about one paper or file."""

    title: str
    sections: Sequence[Section]


@dataclass(frozen=True)
class Tally:
    verdict: str
    links: Sequence[Link]


@dataclass(frozen=True)
class Outline:
    title: str
    summary: str
    tallies: Sequence[Tally]
    chapters: Sequence[Chapter]
    colophon: str
