"""UCINET's DL files: a header of keywords, then matrices, lists of edges or lists of neighbours."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from ....errors import InputError
from .assembly import Draft, Options, as_pairs, check_size
from .labels import best_labels, two_sides
from .ties import choose_relation
from .weights import exact_weights

_WORD = re.compile(r'"([^"]*)"|([^\s,]+)')
_LABELS = re.compile(
    r"(?i)\b(?:(row|col|matrix|level)\w*\s+)?labels?\s*:?\s*(embedded\b\s*:?|:|(?<=:)|(?<=\s))"
)
_KEYWORD = re.compile(r"(?i)\b(nr|nc|nm|n|format|diagonal)\s*[=:]?\s*(\d+|(?<=[=:\s])[a-z]\w+)")
_LAYOUTS = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf"} | {
    f"{short}{mode}": f"{long}{mode}"
    for short, long in (("el", "edgelist"), ("nl", "nodelist"))
    for mode in (1, 2)
}

type Entry = tuple[int, int, str]


@dataclass
class _Side:
    """The rows or the columns."""

    size: int
    labels: dict[str, int]
    embedded: bool

    def place(self, word: str) -> int:
        if self.embedded or (word in self.labels and not word.isdecimal()):
            place = self.labels.setdefault(word, len(self.labels))
        else:
            place = int(word) - 1 if word.isdecimal() else -1
        if not 0 <= place < self.size:
            raise ValueError(f"`{word[:40]}` is not one of its {self.size:,} nodes")
        return place

    def names(self, notes: list[str]) -> list[Hashable]:
        given = [*self.labels, *range(len(self.labels) + 1, self.size + 1)]
        return best_labels(range(1, self.size + 1), given, notes)


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def read_dl(text: str, name: str, options: Options) -> Draft:
    try:
        return _read(text, name, options)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{name}: is not UCINET DL that can be read: {error}.") from None


def _read(text: str, name: str, options: Options) -> Draft:
    header, *body = re.split(r"(?i)\bdata\s*:", text, maxsplit=1)
    start, *pieces = _LABELS.split(header)
    settings, lists, embedded = {}, {}, set()
    for side, how, content in [("", "embedded", start), *zip(*[iter(pieces)] * 3, strict=True)]:
        side = (side or "all").lower().replace("level", "matrix")
        if content is not start and how.lower().startswith("embedded"):
            embedded.add(side)
        elif content is not start:
            listed, *rest = re.split(r"(?im)(?=^\s*(?:format|diagonal)\b)", content, maxsplit=1)
            lists[side], content = _words(listed), "".join(rest)
        settings |= {key.lower(): value.lower() for key, value in _KEYWORD.findall(content)}
    height, width = (int(settings.get(key, settings.get("n", "0"))) for key in ("nr", "nc"))
    stated = str(settings.get("format", "fm"))
    layout = _LAYOUTS.get(stated, stated)
    if not (height and width and body and layout in _LAYOUTS.values()):
        raise ValueError(
            f"it needs `n=`, `data:` and a format among {', '.join(_LAYOUTS.values())}"
        )
    check_size(name, height + width * (height != width))

    def labelled(key: str, size: int) -> _Side:
        listed = lists.get(key, lists.get("all", []))
        if len(set(listed)) not in (0, size) or len(listed) > size:
            raise ValueError(f"it has {len(set(listed)):,} different labels for {size:,} nodes")
        return _Side(size, {x: k for k, x in enumerate(listed)}, bool(embedded & {key, "all"}))

    rows, columns = labelled("row", height), labelled("col", width)
    two_mode = layout[-1] == "2" or height != width
    two_mode |= "n" not in settings and rows.labels.keys().isdisjoint(columns.labels)
    if not two_mode:
        if columns.labels and rows.labels and list(columns.labels) != list(rows.labels):
            raise ValueError("its rows and its columns have different labels")
        rows.labels = columns.labels = rows.labels or columns.labels
    count, diagonal = int(settings.get("nm", "1")), settings.get("diagonal") != "absent"
    if "list" in layout:
        levels = [list(_listed(x, layout, rows, columns)) for x in re.split(r"(?m)^\s*!", body[0])]
    else:
        levels = list(_matrices(_words(body[0]), layout, rows, columns, diagonal=diagonal))
    if len(levels) < count or any(levels[count:]):
        raise ValueError(f"it holds {len(levels)} matrices, and promises {count}")
    titles = lists.get("matrix", [])
    titles = titles if len(titles) == count else [str(k + 1) for k in range(count)]
    chosen = choose_relation(f"{name}: it", titles, options.relation)
    entries = [
        x for title, level in zip(titles, levels, strict=False) if title in chosen for x in level
    ]
    notes: list[str] = []
    labels, pairs = rows.names(notes), as_pairs([entry[:2] for entry in entries])
    if two_mode:
        labels, pairs = two_sides(labels, columns.names(notes), notes), np.add(pairs, [0, height])

    def place(k: int) -> str:
        return f"{name}, the pair `{labels[pairs[k, 0]]}` and `{labels[pairs[k, 1]]}`"

    weights = exact_weights(np.array([entry[2] for entry in entries], object), place)
    directed, matrix = False if two_mode or "half" in layout else None, layout == "fullmatrix"
    return Draft(
        labels, pairs, place, weights, directed, matrix and not two_mode, notes, {"relation"}
    )


def _listed(text: str, layout: str, rows: _Side, columns: _Side) -> Iterator[Entry]:
    for first, *rest in filter(None, map(_words, text.split("\n"))):
        row = rows.place(first)
        if layout.startswith("node"):
            yield from ((row, columns.place(word), "1") for word in rest)
        elif len(rest) > 2:
            raise ValueError(f"the line that starts `{first[:40]}` is more than an edge")
        elif rest:
            yield row, columns.place(rest[0]), (*rest, "1")[1]


def _matrices(
    words: list[str], layout: str, rows: _Side, columns: _Side, *, diagonal: bool
) -> Iterator[list[Entry]]:
    words.reverse()
    while words:
        left, entries = len(words), []
        try:
            order = [columns.place(words.pop()) for _ in range(columns.size * columns.embedded)]
            for i in range(rows.size):
                row = rows.place(words.pop()) if rows.embedded else i
                low, high = (
                    i * (layout == "upperhalf"),
                    i + 1 if layout == "lowerhalf" else columns.size,
                )
                cells = ((j, words.pop()) for j in range(low, high) if diagonal or j != i)
                entries += [(row, order[j] if order else j, x) for j, x in cells if x != "0"]
        except IndexError:
            raise ValueError("its data end in the middle of a matrix") from None
        if len(words) == left:
            raise ValueError("it has more data than its matrices hold")
        yield entries
