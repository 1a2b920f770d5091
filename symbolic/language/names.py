"""What a claim file declares: its actions, variables and definitions."""

import ast
import graphlib
import keyword
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...errors import InputError, suggestion
from . import syntax
from .actions import Actions, are_continuous
from .build import SORT_OF_DOMAIN
from .prelude import WORDS
from .primitives import PRIMITIVES
from .tree import REDUCTIONS, Variable

REDUCERS = tuple(sorted("var" if op == "variance" else op for op in REDUCTIONS))
_OWN_SYNTAX = (
    *REDUCERS,
    *(
        "range",
        "len",
        "set",
        "implies",
        "graph6",
        "diff",
        "limit",
        "inf",
        "mu",
        "iterate",
        "fixpoint",
    ),
)
_PROBABILITIES = {"distribution": ("profile",), "mixed": ("player", "action")}
_OTHER_WORDS = {
    **dict.fromkeys(["neighbors", "neighbours"], "Write `nbrs(G, i)`."),
    **dict.fromkeys(["count", "card"], "Count with `len(S)` or `sum(1 for ...)`."),
    **dict.fromkeys(["forall", "exists"], "Write `all(... for x in ...)` or `any(...)`."),
    **dict.fromkeys(["true", "false"], "Write `True` or `False`."),
    **dict.fromkeys(["comb", "binomial"], "Write a product, such as `n * (n - 1) / 2`."),
    **dict.fromkeys(["sin", "cos", "tan"], "There is no trigonometry."),
    **dict.fromkeys(["inverse", "solve"], "Write `inv(M)`, or `inv(M) @ v`."),
    **dict.fromkeys(["eigenvalue", "eigenvalues", "eigvals"], "The k-th largest is `eig(M, k)`."),
    **dict.fromkeys(["distance", "shortest_path"], "Write `dist(G, i, j)`."),
    **dict.fromkeys(["katz", "bonacich"], "Define it as `inv(eye - d * A(G)) @ ones`."),
    **dict.fromkeys(["union", "intersection"], "Write `S | T` or `S & T`."),
    **dict.fromkeys(["argmax", "argmin"], "Write a set: `{i for i in players if v[i] == max(v)}`."),
    "diameter": "Define it as `max(dist(G, i, j) for i in players for j in players)`.",
    "determinant": "Write `det(M)`.",
    "factorial": "Write `prod(k for k in range(1, n + 1))`.",
    "ceil": "Write `-(-x // 1)`.",
    "norm": "Write `sqrt(v @ v)`.",
    "tanh": "Write it with `exp`.",
    "pi": "The constant is not built in. Declare a variable of that name under [variables].",
    "degree": "Write `deg(G, i)`.",
    "floor": "Write `x // 1`.",
    "ln": "Write `log(x)`.",
    "e": "Write `exp(x)`, or declare `e` under [variables].",
    "n": "The number of players is `N`.",
    "I": "The identity matrix is `eye`.",
}
_USUAL_SORTS = {
    **dict.fromkeys("ijk", "player"),
    **dict.fromkeys("GH", "graph"),
    **dict.fromkeys("ST", "set"),
    **{"a": "profile", "M": "matrix"},
}


def is_built_in(name: str) -> bool:
    return name in WORDS or name in _OWN_SYNTAX or (name in PRIMITIVES and PRIMITIVES[name].named)


def built_in_names() -> list[str]:
    return sorted(
        filter(is_built_in, filter(str.isidentifier, {*WORDS, *PRIMITIVES, *_OWN_SYNTAX}))
    )


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put a place in front of the message of any bad input."""
    try:
        yield
    except InputError as error:
        joint = ", " if re.match(r"(column|line) \d", str(error)) else ": "
        raise type(error)(f"{place}{joint}{error}") from None


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: str
    called: bool = True
    """False for a plain name, such as `t = "theta/N"`, which is used without brackets."""

    @property
    def head(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})" if self.called else self.name


@dataclass(frozen=True)
class Names:
    actions: Actions
    variables: Mapping[str, Variable]
    definitions: Mapping[str, Definition]
    indices: Mapping[str, str] = field(default_factory=dict)
    """Each index sort, with the name of its range."""

    def declares(self, name: str) -> bool:
        return name in self.variables or name in self.definitions or name in self.indices.values()

    def unknown(self, name: str, local: Iterable[str], *, called: bool = False) -> str:
        """What to tell the user about a name that nothing declares."""
        own = {*local, *self.variables, *self.definitions, *self.indices.values()}
        known = sorted({*own, *built_in_names()})
        hint = _OTHER_WORDS.get(name) or suggestion(name, known)
        if name in self.indices:
            hint = f"That is a sort. Its range is `{self.indices[name]}`."
        elif hint.startswith("Choose") and called:
            hint = (
                f'Define it under [define], as in `"{name}(x)" = "..."`, or declare any function '
                f'under [variables], as in `{name} = "function(real)"`.'
            )
        elif hint.startswith("Choose"):
            sort = _USUAL_SORTS.get(name, "real")
            hint = f'Declare it under [variables], as in `{name} = "{sort}"`.'
        stem, _, index = name.partition("_")
        if len(index) == 1 and stem in known:
            hint = f"For an entry, write `{stem}[{index}]`. {hint}"
        return f"unknown name `{name}`. {hint}"

    def check_definitions(self) -> None:
        """Find unknown names and cycles, in unused definitions too."""
        uses: dict[str, list[str]] = {}
        for name, definition in self.definitions.items():
            with within(f"definition `{definition.head}`"):
                source = syntax.parse(definition.body)
                words = [node for node in ast.walk(source.tree) if isinstance(node, ast.Name)]
                local = {word.id for word in words if isinstance(word.ctx, ast.Store)}
                local.update(definition.parameters)
                words = [word for word in words if word.id not in local]
                uses[name] = [word.id for word in words if word.id in self.definitions]
                for word in words:
                    if not self.declares(word.id) and not is_built_in(word.id):
                        called = source.is_called(word)
                        raise source.error(word, self.unknown(word.id, local, called=called))
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as cycle:
            path = " -> ".join(reversed(cycle.args[1]))
            raise InputError(
                f"circular definition: {path}. A definition cannot use itself, and its name hides "
                "a built-in one: rename it, or write the recursion with `sum` or `iterate`."
            ) from None


def valid_name(typed: str) -> str:
    name = syntax.canonical(typed.strip())
    if not typed.strip().isidentifier() or (keyword.iskeyword(name) and name != "lambda"):
        raise InputError(f"`{typed}` cannot be a name. Use letters, digits and `_`, as in `c_1`.")
    return name


def read_variable(sort: str, actions: Actions, indices: Iterable[str] = ()) -> Variable:
    if parameters := _PROBABILITIES.get(sort.strip()):
        if are_continuous(actions):
            raise InputError(f'the sort `{sort}` needs a list of actions, or `actions = "finite"`.')
        return Variable(sort.strip(), parameters)
    function = re.fullmatch(r"\s*function\s*\((.+)\)\s*", sort)
    domains = tuple(part.strip() for part in (function[1].split(",") if function else [sort]))
    plain = [*SORT_OF_DOMAIN, *indices]
    for domain in domains:
        if domain not in plain:
            choices = plain if function else [*plain, *_PROBABILITIES, "function(SORT, ...)"]
            raise InputError(f"unknown sort `{domain}`. {suggestion(domain, choices)}")
    return Variable("function", domains) if function else Variable(domains[0])


def read_index_sort(typed: str) -> str:
    sort = valid_name(typed)
    if sort in (*SORT_OF_DOMAIN, *_PROBABILITIES, "function"):
        raise InputError(f"`{sort}` is a built-in sort. Choose another name.")
    return sort


def read_definition(head: str, body: str) -> Definition:
    parts = re.fullmatch(r"([^()]+)(?:\(([^()]*)\)\s*)?", head)
    if not parts:
        raise InputError('write the name with its parameters, as in "U(G, i, a)".')
    typed = (parts[2] or "").strip()
    parameters = tuple(map(valid_name, typed.split(","))) if typed else ()
    if len(set(parameters)) < len(parameters):
        raise InputError("two parameters have the same name. Rename one.")
    return Definition(valid_name(parts[1]), parameters, body, called=parts[2] is not None)
