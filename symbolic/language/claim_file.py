"""Reading a `*.claims.toml` file: its keys, their types, and every expression in it."""

import graphlib
import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ...errors import InputError, TooLargeError, suggestion
from ...files import StrPath, read_text
from .actions import AnyFinite, Interval, read_actions
from .claims import ClaimFile, Entry, Listed
from .limits import MAX_FILE_BYTES
from .names import (
    Definition,
    Names,
    read_definition,
    read_index_sort,
    read_variable,
    valid_name,
    within,
)
from .numbers import rational
from .tree import Variable

FORMAT = 1
VERDICTS = ("proved", "checked", "refuted", "unknown", "reproduced", "not-reproduced")
LISTED_KINDS = ("definition", "cited", "informal")

_FILE_KEYS = {
    **{"format": int, "title": str, "actions": object, "given": object},
    **{"variables": dict, "define": dict, "indices": dict, "claim": list, "listed": list},
}
_CLAIM_KEYS = {
    **dict.fromkeys(["id", "says", "note", "corrects", "expect"], str),
    **{"given": object, "using": object, "proof": object, "inherit": bool},
}
_LISTED_KEYS = dict.fromkeys(["id", "kind", "note"], str)
_TOML_HINTS = {
    "Expected '=' after a key": 'Quote a name with brackets or Greek letters: "U(i, a)" = "...".',
    "Invalid statement": 'Quote a name with Greek letters: "θ" = "real".',
    "Invalid value": 'Put an expression or a sort between straight quotes: "...".',
    "Unclosed array": 'Look for a missing comma, and quote a fraction: "1/2".',
    "Illegal character": 'Close the quotes, or use """triple quotes""" for several lines.',
    "Expected newline": "Put an expression that holds double quotes between single ones.",
    "Unescaped": "Put text that holds a backslash between single quotes.",
    "Cannot": "A key may stand once in a table, and each claim starts with [[claim]].",
}


def load(path: StrPath) -> ClaimFile:
    """Read a claim file, and check the syntax and the sorts of all that is in it."""
    return loads(read_text(path, max_bytes=MAX_FILE_BYTES), name=str(path))


def loads(text: str, *, name: str = "<text>") -> ClaimFile:
    """Read a claim file from its text."""
    text = text.removeprefix("\ufeff")
    with within(name):
        if len(text) > MAX_FILE_BYTES:
            raise TooLargeError(f"a claim file has at most {MAX_FILE_BYTES:,} bytes.")
        file = _file(_toml(text), name, text)
    _ = file.claims  # Bad expressions are reported now, not when their turn comes.
    return file


def declared(
    variables: Mapping[str, str],
    define: Mapping[str, str],
    actions: Iterable[object] | str | Interval | AnyFinite = (0, 1),
    *,
    indices: Mapping[str, str] | None = None,
    name: str,
    title: str | None = None,
) -> ClaimFile:
    """A file without claims. It goes through TOML, so that a report can hold it whole."""

    def quoted(text: object) -> str:
        return json.dumps(str(text), ensure_ascii=False)

    if isinstance(actions, str | Interval | AnyFinite):
        listed = quoted(actions)
    else:
        listed = f"[{', '.join(map(quoted, actions))}]"
    lines = [f"title = {quoted(title or name)}", f"actions = {listed}"]
    tables = {"indices": indices} if indices else {}
    for table, entries in {**tables, "variables": variables, "define": define}.items():
        lines += [f"[{table}]", *(f"{quoted(k)} = {quoted(v)}" for k, v in entries.items())]
    return loads("\n".join(lines), name=name)


def _toml(text: str) -> dict[str, Any]:
    # tomllib takes quadratic time over a key with thousands of parts.
    if re.search(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){100}""", text):
        raise TooLargeError("a key has more than 100 dotted parts, which is the limit.")
    try:
        return tomllib.loads(text, parse_float=rational)
    except tomllib.TOMLDecodeError as error:
        hint = next((h for start, h in _TOML_HINTS.items() if str(error).startswith(start)), "")
        raise InputError(f"this is not valid TOML: {error}. {hint}".strip()) from None
    except RecursionError:
        raise TooLargeError("its lists or tables are nested too deeply.") from None
    except InputError:
        raise
    except ValueError:
        raise TooLargeError("a number in it has too many digits.") from None


def _checked(table: Any, keys: Mapping[str, type], required: Sequence[str] = ()) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError("this must be a table. Start it with its name in double brackets.")
    for key, value in table.items():
        if key not in keys:
            misplaced = key in _FILE_KEYS and keys is not _FILE_KEYS
            hint = "Move it above the first table." if misplaced else suggestion(key, keys)
            raise InputError(f"unknown key `{key}`. {hint}")
        if not isinstance(value, keys[key]):
            wanted = {
                str: "text between quotes",
                bool: "true or false",
                int: "a whole number",
                dict: f"a table that starts with [{key}]",
                list: f"tables that each start with [[{key}]]",
            }
            raise InputError(f"`{key}` must be {wanted[keys[key]]}.")
    for key in required:
        if not table.get(key, "").strip():
            raise InputError(f'`{key}` is missing. Add `{key} = "..."`.')
    return table


def _one_of(table: Mapping[str, Any], key: str, choices: Sequence[str]) -> None:
    if key in table and table[key] not in choices:
        raise InputError(f"`{key}` cannot be `{table[key]}`. {suggestion(table[key], choices)}")


def _texts(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    texts = table.get(key, [])
    if isinstance(texts, str):
        return (texts,)
    if not isinstance(texts, list) or not all(isinstance(entry, str) for entry in texts):
        wanted = 'ids, such as ["lemma-2"]' if key == "using" else 'conditions, such as ["N >= 2"]'
        raise InputError(f"`{key}` must be a list of quoted {wanted}.")
    return tuple(texts)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)


def _names(data: Mapping[str, Any]) -> Names:
    variables: dict[str, Variable] = {}
    definitions: dict[str, Definition] = {}
    indices: dict[str, str] = {}
    with within("`actions`"):
        actions = read_actions(data.get("actions", [0, 1]))
    names = Names(actions, variables, definitions, indices)

    def new(name: str, value: Any) -> str:
        if name in _FILE_KEYS and isinstance(value, list):
            raise InputError("this key belongs to the file. Move it above the first table.")
        if name == "N":
            raise InputError('`N` is always the number of players. Fix it with given = ["N == 4"].')
        if names.declares(name) or (name == "actions" and isinstance(actions, AnyFinite)):
            raise InputError(f"`{name}` is declared twice. Rename one.")
        if not isinstance(value, str) and not _is_number(value):
            raise InputError("its value must be text between quotes.")
        return name

    for typed, plural in data.get("indices", {}).items():
        with within(f"index `{typed}`"):
            if not isinstance(plural, str) or plural.strip() in ("players", "actions"):
                raise InputError('give its range a name of its own, as in resource = "resources".')
            indices[read_index_sort(typed)] = new(valid_name(plural), plural)
    for typed, sort in data.get("variables", {}).items():
        with within(f"variable `{typed}`"):
            name = new(valid_name(typed), sort)
            variables[name] = read_variable(str(sort), actions, indices)
    for head, body in data.get("define", {}).items():
        with within(f"definition `{head}`"):
            definition = read_definition(head, str(body))
            definitions[new(definition.name, body)] = definition
    names.check_definitions()
    return names


def _label(kind: str, position: int, table: Any) -> str:
    known = isinstance(table, dict) and isinstance(table.get("id"), str) and table["id"]
    return f"{kind} `{table['id']}`" if known else f"{kind} number {position}"


def _file(data: dict[str, Any], name: str, text: str) -> ClaimFile:
    if data.get("format", FORMAT) != FORMAT:
        raise InputError(
            f"it has format {data['format']}, and this release reads {FORMAT}. Upgrade."
        )
    _checked(data, _FILE_KEYS)
    entries, listed = [], []
    for position, table in enumerate(data.get("claim", []), 1):
        with within(_label("claim", position, table)):
            _one_of(_checked(table, _CLAIM_KEYS, ["id", "says"]), "expect", VERDICTS)
            lists: dict[str, Any] = {key: _texts(table, key) for key in ("given", "using", "proof")}
            entries.append(Entry(**table | lists))
    for position, table in enumerate(data.get("listed", []), 1):
        with within(_label("listed item", position, table)):
            _one_of(_checked(table, _LISTED_KEYS, ["id", "kind"]), "kind", LISTED_KINDS)
            listed.append(Listed(**table))
    ids: set[str] = set()
    for item in (*entries, *listed):
        if item.id in ids:
            raise InputError(f"claim `{item.id}`: duplicate id. Give each claim its own.")
        ids.add(item.id)
    for entry in entries:
        if entry.corrects is not None and (entry.corrects not in ids or entry.corrects == entry.id):
            hint = suggestion(entry.corrects, sorted(ids - {entry.id}))
            raise InputError(f"claim `{entry.id}`: `corrects` names no other claim. {hint}")
    _check_lemmas(entries)
    title, given = data.get("title", name), _texts(data, "given")
    return ClaimFile(name, title, text, _names(data), given, tuple(entries), tuple(listed))


def _check_lemmas(entries: Sequence[Entry]) -> None:
    uses = {entry.id: entry.using for entry in entries}
    for entry in entries:
        for lemma in entry.using:
            if lemma not in uses:
                hint = suggestion(lemma, uses.keys() - {entry.id})
                raise InputError(f"claim `{entry.id}`: `using` names no claim `{lemma}`. {hint}")
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as cycle:
        path = " -> ".join(reversed(cycle.args[1]))
        raise InputError(f"circular `using`: {path}. A claim cannot rest on itself.") from None
