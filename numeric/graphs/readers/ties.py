"""What an edge's other columns or attributes say: its relation, direction and weight.

A column is left unused only if it could not say whether a tie exists, or which relation it is of.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError, suggestion
from ..network import counted
from .advice import option
from .assembly import Draft, Options
from .columns import plain, role
from .weights import TRUTH, Weights, exact_weights, is_number

_MOST_RELATIONS = 30
_DIRECTED = {"directed": True, "undirected": False, "mutual": False}
_TWO_VALUES = {**TRUTH, "1": True, "0": False, "": False}
_TIE_WORDS = "tie edge link value exists present connected linked friend friends knows column3"


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    cells: NDArray[Any]
    """One for each pair, with "" where it is missing."""
    number: int = 0
    """Its place from 1, if it is a table's column."""
    trailing: bool = False
    """Whether it follows the ends in a table, as a weight does."""

    @cached_property
    def texts(self) -> NDArray[Any]:
        return np.array([str(cell).strip() for cell in self.cells.tolist()], object)

    @cached_property
    def values(self) -> list[str]:
        return list(dict.fromkeys(self.texts.tolist()))

    @property
    def numeric(self) -> bool:
        return any(is_number(str(cell).strip()) for cell in self.cells[:1000])

    @property
    def two_valued(self) -> bool:
        """Whether it holds only yes and no, or 1 and 0."""
        return 0 < len(self.values) < 9 and all(_truth(x) is not None for x in self.values)

    def is_called(self, name: str) -> bool:
        return name in (self.name, str(self.number)) or plain(self.name) == plain(name) != ""


def _truth(text: str) -> bool | None:
    return _TWO_VALUES.get(text.casefold().removesuffix(".0"))


def choose_relation(where: str, kinds: Sequence[str], wanted: str | None) -> set[str]:
    """The relations to read. Several are merged only on request."""
    if found := {kind for kind in kinds if kind.casefold() == (wanted or "\0").casefold()}:
        return found
    if wanted == "all" or (wanted is None and len(kinds) < 2):
        return set(kinds)
    listed = ", ".join(f"`{kind}`" for kind in kinds[:_MOST_RELATIONS])
    problem = f"has no relation `{wanted}`, only" if wanted else "may hold several relations:"
    raise InputError(
        f"{where} {problem} {listed}. Choose one, as with "
        f"{option('relation', next(filter(None, kinds), 'all'))}, or take every pair with "
        "--relation all."
    )


def read_ties(draft: Draft, attributes: Sequence[Attribute], name: str, options: Options) -> None:
    """Keep the pairs of the wanted relation, and give them their weights and their direction."""
    rest = [x for x in attributes if any(cell != "" for cell in x.cells)]
    kind = next((x for x in rest if draft.asks and _gives_direction(x)), None)
    rest = [x for x in rest if x is not kind]
    weight = _weight(draft, rest, name, options)
    rest = [x for x in rest if x is not weight]
    rows = _wanted_rows(draft, rest, name, options)
    if unused := [x.name for x in rest if x.name and (x.number or x.name != "id")]:
        draft.notes.append(f"not used: {', '.join(unused)}")
    draft.keep(rows)
    if weight is not None:
        draft.weights = _weights(draft, replace(weight, cells=weight.cells[rows]), options)
    if kind is not None:
        _set_direction(draft, kind.texts[rows])


def _gives_direction(attribute: Attribute) -> bool:
    if plain(attribute.name) not in ("type", "direction", "directed"):
        return False
    words = {value.strip(".").casefold() for value in attribute.values}
    return plain(attribute.name) == "directed" or bool(words & {"directed", "undirected"})


def _set_direction(draft: Draft, kinds: NDArray[Any]) -> None:
    arc = {x: _DIRECTED.get(x.strip(".").casefold(), _truth(x)) for x in set(kinds)}
    arc[""] = draft.directed
    for cell in (cell for cell in set(kinds) if arc[cell] is None):
        where = draft.place(int((kinds == cell).argmax()))
        raise InputError(f"{where}: `{cell}` is neither Directed nor Undirected.")
    draft.set_direction(np.array([arc[cell] for cell in kinds], bool))


def _weight(
    draft: Draft, attributes: list[Attribute], name: str, options: Options
) -> Attribute | None:
    if (wanted := options.weight) is not None:
        for attribute in (x for x in attributes if x.is_called(wanted)):
            return attribute
        hint = suggestion(wanted, (x.name for x in attributes))
        raise InputError(f"{name}: no column or attribute of weights is named `{wanted}`. {hint}")
    found = [x for x in attributes if x.number and role(x.name) == "weight"]
    for usual in ("weight", "value")[: 1 + draft.asks]:
        named = (x for x in attributes if not x.number and x.name.casefold() == usual)
        found = found or sorted(named, key=lambda x: x.name != usual)[:1]
    if not found:
        unnamed = [x for x in attributes if x.trailing and role(x.name) is None]
        # Each column of a table of all pairs may be a relation of its own.
        picked = [
            x for x in unnamed if options.relation and plain(x.name) == plain(options.relation)
        ]
        nodes = len(draft.labels)
        census = 2 * len(draft.pairs) >= nodes * (nodes - 1) > 2
        ties = [x for x in attributes if x.number and plain(x.name) in _TIE_WORDS.split()]
        ties = unnamed if census and unnamed else ties
        found = [x for x in picked or unnamed if x.numeric] or picked
        found = found or [x for x in ties if x.two_valued]
        draft.answered |= {"relation"} if picked else set()
    zeros = len(found) > 1 and any(_truth(value) is False for x in found for value in x.values)
    if len(found) > 1 and (not options.ignore_weights or (zeros and options.relation != "all")):
        first = found[0].name if role(found[0].name) != "weight" else str(found[0].number)
        raise InputError(
            f"{name}: any of {', '.join(f'`{x.name}`' for x in found)} may hold weights. Choose "
            f"one, as with {option('weight', first.removeprefix('column '))}, or take every pair "
            f"with --ignore-weights{' --relation all' * zeros}."
        )
    return found[0] if len(found) == 1 else None


def _weights(draft: Draft, attribute: Attribute, options: Options) -> Weights:
    cells = attribute.cells
    if attribute.name not in ("weight", "column 3") and role(attribute.name) != "weight":
        draft.notes.append(f"weights are from `{attribute.name}`")
    if cells.dtype == object and (not attribute.number or options.ignore_weights):
        bare = np.array([cell == "" for cell in cells], bool)
        if bare.any() and not options.ignore_weights:
            draft.notes.append(f"weight 1 for {counted(int(bare.sum()), 'edge')} with none")
        cells = np.where(bare, "1", cells)
    return exact_weights(cells, draft.place)


def _wanted_rows(
    draft: Draft, attributes: list[Attribute], name: str, options: Options
) -> NDArray[np.intp]:
    """The pairs of the wanted relation. The attribute that picks them leaves the list."""
    rows, wanted = np.arange(len(draft.pairs)), options.relation
    if wanted is not None and "relation" not in draft.answered:
        for attribute in sorted(attributes, key=lambda x: role(x.name) != "relation"):
            head, _, value = wanted.rpartition("=")
            if attribute.two_valued and plain(attribute.name) == plain(wanted):
                chosen = [x for x in attribute.values if _truth(x)]
            elif not head or attribute.is_called(head):
                chosen = [x for x in attribute.values if x.casefold() == value.casefold()]
            else:
                continue
            if chosen:
                draft.answered.add("relation")
                draft.notes.append(f"only the pairs whose `{attribute.name}` is `{chosen[0]}`")
                attributes.remove(attribute)
                return rows[np.isin(attribute.texts, chosen)]
    for attribute in attributes if draft.asks else ():
        settled = options.weight is not None or "relation" in draft.answered
        if attribute.two_valued and role(attribute.name) is None:
            if not settled and wanted != "all" and not all(map(_truth, attribute.values)):
                raise InputError(
                    f"{name}: `{attribute.name}` may say whether a tie exists. If it does, give "
                    f"{option('relation', attribute.name)}. If not, give --relation all."
                )
        elif _separates(draft, attribute):
            choose_relation(f"{name}: its `{attribute.name}`", attribute.values, wanted)
    return rows


def _separates(draft: Draft, attribute: Attribute) -> bool:
    """Whether its values may be the names of relations."""
    meaning, count = role(attribute.name), len(attribute.values)
    if meaning == "id" or (meaning == "note" and plain(attribute.name) != "label") or count < 2:
        return False
    if meaning == "relation" or count > _MOST_RELATIONS:
        return meaning == "relation"
    if attribute.numeric and attribute.trailing and meaning is None:
        return False  # It was passed over as a weight.
    pairs = list(map(tuple, (draft.pairs if draft.directed else np.sort(draft.pairs)).tolist()))
    recurs = len(set(zip(pairs, attribute.texts, strict=True))) > len(set(pairs))
    return recurs or (attribute.number > 0 and meaning != "time" and 3 * count <= 2 * len(pairs))
