"""A text table as rows of cells, apart from its comments, titles and blank rows."""

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError
from ....terminal import one_line
from .columns import named_ends, series, twins
from .labels import clean
from .weights import is_number

SAMPLE_ROWS = 60
_TITLE_ROWS = 10
_LINE = re.compile(r".*\n?")
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_COMMENT = re.compile(r"\s*(?:[#%]+(?![^\s#%=*-])|//|```)")
_SPREADSHEET_ERROR = re.compile(r"\s*#(N/A|[A-Z/0]+[!?])[,;\t]")
_REMARK = re.compile(r"([-+.\deE]+)\s+#.*")
_ZERO_IN_FRONT = re.compile(r"0(?<![\d.]0)\d")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty cells at the end."""


class Table:
    """`sample` holds the first rows, from which the layout is judged."""

    def __init__(self, text: str, name: str, *, titles: bool = True) -> None:
        self.text, self.name = text, name
        self.notes: list[str] = []
        lines = (line for line in self.lines() if line.strip())
        top = list(takewhile(lambda line: line.lstrip(' "')[:1] in ("#", "%"), lines))
        self.comments = [line.strip().strip('",;') for line in top]
        self._marked_names = self._has_marked_names()
        self.separator = self._find_separator()
        self.sample = list(islice(self.rows(), SAMPLE_ROWS + _TITLE_ROWS))
        self._top = self.sample[:4]
        for _ in range(_TITLE_ROWS if titles else 0):
            if not self._opens_with_title():
                break
            title = self.sample.pop(0)
            self.comments.append(" ".join(title.cells))
            self.notes.append(f"line {title.line} is a title")
        del self.sample[SAMPLE_ROWS:]
        if not self.sample:
            raise InputError(f"{name}: has no rows.")

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def rows(self, start: int = 1) -> Iterator[Row]:
        """The rows from this line on."""
        lines = islice(self.lines(), start - 1, None)
        kept = ("\n" if self._is_comment(line) else line for line in lines)
        for row in self._split(kept, start):
            while row.cells and not row.cells[-1]:
                row.cells.pop()
            quoted_comment = len(row.cells) == 1 and _COMMENT.match(row.cells[0])
            if row.cells and not quoted_comment:
                yield row

    def place(self, position: int) -> str:
        """Where a row stands, counting from the sample's first."""
        row = next(islice(self.rows(self.sample[0].line), position, None))
        return f"{self.name}, line {row.line}"

    def preview(self) -> str:
        rows = (" | ".join(cell[:20] for cell in row.cells[:8]) for row in self._top)
        return "\n  ".join(["Its first rows, as they were split:", *map(one_line, rows)])

    def grid(self, start: int, width: int) -> NDArray[Any]:
        """The cells from this line on, perhaps with spaces around them. Short rows are padded."""
        body = self._body(start)
        # NumPy knows no remarks after a cell, and no quotes after a space.
        odd = [" #", "\t#", '"#', '"%', *([' "'] if self.separator else [])]
        if not any(marks.strip() in body and marks in body for marks in odd):
            with contextlib.suppress(ValueError):
                grid = self._load(body, object)
                if grid.shape[1] == width and all(map(str.strip, grid[:, 0])):
                    return grid
        cells: list[str] = []
        for row in self.rows(start):
            if len(row.cells) > width:
                raise self.error(
                    row.line,
                    f"has {len(row.cells)} cells, where {width} are expected. Put quotes around "
                    "a name that holds the separator, and write weights with a decimal point. If "
                    "each row is a node and its neighbours, with no header, give --format adjlist.",
                )
            cells += row.cells + [""] * (width - len(row.cells))
        return np.array(cells, object).reshape(-1, width)

    def columns(self, width: int) -> list[NDArray[Any]]:
        """The columns from the sample's first row on. Plain integers are read as such, quickly."""
        start = self.sample[0].line
        body = self._body(start)
        if not body.encode().translate(None, b"0123456789.-,; \t\n") and not _ZERO_IN_FRONT.search(
            body
        ):
            cells = [row.cells + [""] * width for row in self.sample]
            whole = [all(row[k].isdecimal() for row in cells) for k in range(width)]
            kinds = [(str(k), np.int64 if whole[k] else object) for k in range(width)]
            with contextlib.suppress(ValueError):
                records = self._load(body, np.dtype(kinds)).ravel()
                return [records[str(k)] for k in range(width)]
        return list(self.grid(start, width).T)

    def _load(self, body: str, kind: Any) -> NDArray[Any]:
        if '"' in body and body.count('"') % 2:
            raise ValueError("a quote is not closed")
        return np.loadtxt(
            io.StringIO(body), kind, comments=None, delimiter=self.separator, quotechar='"', ndmin=2
        )

    def _body(self, start: int) -> str:
        """The text from this line on, without comments."""
        body = "\n" + self.text.split("\n", start - 1)[-1]
        if not any(mark in body for mark in "#%/`"):
            return body
        return re.sub(r"\n[ \t]*[#%/`].*", lambda x: "" if self._is_comment(x[0]) else x[0], body)

    def lines(self) -> Iterator[str]:
        return (line[0] for line in _LINE.finditer(self.text))

    def _is_comment(self, line: str) -> bool:
        if line.lstrip()[:1] not in ("#", "%", "/", "`"):
            return line[:4].lower() == "sep=" and len(line.strip("\n")) == 5
        if _SPREADSHEET_ERROR.match(line):
            return False
        return not self._marked_names or _COMMENT.match(line) is not None

    def _has_marked_names(self) -> bool:
        """Whether `#tag` at the start of a line is a name. Among numbers, it is a comment."""
        lines = (line for line in self.lines() if line.strip() and not _COMMENT.match(line))
        bare = list(islice((line for line in lines if line.lstrip()[0] not in "#%"), SAMPLE_ROWS))
        numbers = re.compile(r'[-+\d.eE"]+[\s,;|]+[-+\d.eE"]+([\s,;|]|$)|\d+$')
        return not (bare and numbers.match(bare[-1].strip()))

    def _split(self, lines: Iterator[str], start: int) -> Iterator[Row]:
        if self.separator is None:
            for number, line in enumerate(lines, start):
                cells = ["".join(w) for w in _WORD.findall(line)] if '"' in line else line.split()
                if "#" in line:
                    marks = (k for k, cell in enumerate(cells) if k > 1 and cell[:1] == "#")
                    cells = cells[: next((k for k in marks if "!" not in cells[k]), None)]
                yield Row(number, cells)
            return
        reader = csv.reader(
            (line.rstrip(" \n") + "\n" for line in lines),
            delimiter=self.separator,
            skipinitialspace=True,
        )
        line = start
        try:
            for cells in reader:
                if cells and "\n" in cells[-1] and self._has_odd_quotes:
                    raise csv.Error
                if cells and (remark := _REMARK.fullmatch(cells[-1])):
                    cells[-1] = remark[1]
                yield Row(line, [clean(cell) for cell in cells])
                line = start + reader.line_num
        except csv.Error:
            raise self.error(line, "a quote is not closed, or a cell is far too long.") from None

    @cached_property
    def _has_odd_quotes(self) -> bool:
        return self.text.count('"') % 2 == 1

    def _find_separator(self) -> str | None:
        """The mark that cuts most lines into equally many cells. None stands for spaces."""
        kept = (line for line in self.lines() if line.strip() and not self._is_comment(line))
        lines = [re.sub(r'"[^"]*"', "0", line).strip(" \n") for line in islice(kept, SAMPLE_ROWS)]

        def agreement(separator: str | None) -> int:
            widths = Counter(len(line.split(separator)) for line in lines)
            return widths.total() - widths[0] - widths[1]

        # Spaces between numbers may be mixed with tabs, or stand beside a decimal comma.
        last = "\n".join(lines[-3:])
        spaced = [line.split() for line in lines[-3:]]
        numbers = all(len(words) > 1 and all(map(is_number, words)) for words in spaced)
        weights = all(len(words) > 2 and is_number(words[-1]) for words in spaced)
        if numbers and any(re.fullmatch(r"[-+\d.,eE\s]*\d +[-+\d.,eE\s]+", x) for x in lines):
            return None
        if weights and not re.search(r"[\t;|]|\D,|,\D", last):
            return None
        best = max(("\t", ";", ",", "|"), key=agreement)
        return best if 2 * agreement(best) >= max(agreement(None), 1) else None

    def _opens_with_title(self) -> bool:
        if len(self.sample) < 2:
            return False
        first, *rest = self.sample
        filled = [cell for cell in first.cells if cell]
        names = {cell for row in rest for cell in row.cells}
        if named_ends(first.cells) or all(map(is_number, filled)):
            return False
        if any(cell in names and not is_number(cell) for cell in filled[:2]):
            return False
        widest = max(len(row.cells) for row in rest)
        lone = len(filled) == 1 and (first.cells[0] or len(first.cells) < widest)
        if lone or any(named_ends(row.cells) for row in rest[:_TITLE_ROWS]):
            return True
        apart = rest[0].line > first.line + 1
        if apart and (len(first.cells) != widest or twins(rest[0].cells)):
            return True
        # Above numbers, a row of words is a title unless it can be their header.
        numbers = [[is_number(cell) for cell in row.cells] for row in (first, rest[0], rest[-1])]
        if sum(numbers[2]) < 2 or numbers[0][0] or all(numbers[0][1:]):
            return False
        spare = widest - len(first.cells)  # A series of nominations may end in empty columns.
        return not any(numbers[1]) or spare > 1 or (spare < 0 and not series(first.cells))
