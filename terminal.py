"""All that commands print goes through here, so that users' text stays text in a terminal."""

import json
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from typing import Any, TextIO

lazy from rich.console import Console
lazy from rich.progress import Progress as Bar

type Progress = Callable[[int, int], None]
"""Told how much is done, and of how much."""

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 1.0
_WIDEST = 100


def printable(text: str) -> str:
    """The text with terminal and direction controls written out as escapes."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def one_line(text: str) -> str:
    """A user's label or message, which must not start a line of its own."""
    return re.sub("[\n\u2028\u2029]", lambda end: ascii(end[0])[1:-1], printable(text))


def width() -> int:
    return min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)


def wrapped(text: str, lead: str = "", indent: int = 0) -> str:
    """The text after its lead, within the terminal. Further lines are indented."""
    lines = textwrap.wrap(
        text,
        max(width(), indent + 20),
        initial_indent=lead,
        subsequent_indent=" " * indent,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return "\n".join(lines) or lead.rstrip()


def show(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding), file=stream)


def _exact(number: Any) -> int | str:
    if isinstance(number, Fraction):
        return number.numerator if number.denominator == 1 else str(number)
    raise TypeError(f"{type(number).__name__} has no JSON form")


def json_text(data: Any) -> str:
    """Strict JSON, with each Fraction as an integer or as a string such as "13/4"."""
    return json.dumps(data, default=_exact, allow_nan=False)


def show_json(data: Mapping[str, Any]) -> None:
    print(json_text(data))


def show_error(message: str, *, as_json: bool) -> None:
    show(message, sys.stderr)
    if as_json:
        show_json({"error": message})


@contextmanager
def progress(description: str) -> Iterator[Progress]:
    """A bar on a terminal's standard error, once the work has proved to be long."""
    started = time.monotonic()
    bar = None
    with ExitStack() as stack:

        def advance(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                if time.monotonic() - started < _QUIET_SECONDS or not sys.stderr.isatty():
                    return
                bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
                stack.enter_context(bar).add_task(description)
            bar.update(bar.task_ids[0], completed=done, total=total)

        yield advance
