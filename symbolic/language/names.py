"""What a claim file declares: its actions, variables and definitions."""

import ast
import graphlib
import keyword
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from ...errors import InputError, suggestion
from . import syntax
from .build import SORT_OF_DOMAIN, Actions
from .tree import Variable
from .vocabulary import CONSTANTS, FUNCTIONS, RANGE_FUNCTIONS

REDUCERS = ("sum", "prod", "max", "min", "mean", "var", "all", "any")
RANGES = ("players", "actions", "profiles", "reals", "integers")
BUILT_IN = frozenset(
    {*CONSTANTS, *FUNCTIONS, *RANGE_FUNCTIONS, *REDUCERS, *RANGES}
    | {"range", "graph6", "diff", "limit", "inf", "nash", "mu"}
)
_OTHER_WORDS = {
    **dict.fromkeys(["neighbors", "neighbours"], "Write `nbrs(G, i)`."),
    **dict.fromkeys(["len", "count"], "Count with `sum(1 for ...)`, `deg(G, i)` or `size(G)`."),
    **dict.fromkeys(["forall", "exists"], "Write `all(... for x in ...)` or `any(...)`."),
    **dict.fromkeys(["true", "false"], "Write `True` or `False`."),
    **dict.fromkeys(["comb", "binomial"], "Write a product, such as `n * (n - 1) / 2`."),
    **dict.fromkeys(["inv", "det", "eig", "rank"], "There are no inverses or eigenvalues."),
    **dict.fromkeys(["sin", "cos", "tan"], "There is no trigonometry."),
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
}
_USUAL_SORTS = {"i": "player", "j": "player", "G": "graph", "H": "graph", "a": "profile"}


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

    def unknown(self, name: str, local: Iterable[str]) -> str:
        """What to tell the user about a name that nothing declares."""
        known = sorted({*local, *self.variables, *self.definitions, *BUILT_IN})
        hint = _OTHER_WORDS.get(name) or suggestion(name, known)
        if hint.startswith("Choose"):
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
                    if not any(
                        word.id in at for at in (self.variables, self.definitions, BUILT_IN)
                    ):
                        raise source.error(word, self.unknown(word.id, local))
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as cycle:
            path = " -> ".join(reversed(cycle.args[1]))
            raise InputError(
                f"circular definition: {path}. A definition cannot use itself, and its name hides "
                "a built-in one: rename it, or write the recursion as a `sum`."
            ) from None


def valid_name(typed: str) -> str:
    name = syntax.canonical(typed.strip())
    if not typed.strip().isidentifier() or (keyword.iskeyword(name) and name != "lambda"):
        raise InputError(f"`{typed}` cannot be a name. Use letters, digits and `_`, as in `c_1`.")
    return name


def read_variable(sort: str) -> Variable:
    function = re.fullmatch(r"\s*function\s*\((.+)\)\s*", sort)
    domains = tuple(part.strip() for part in (function[1].split(",") if function else [sort]))
    for domain in domains:
        if domain not in SORT_OF_DOMAIN:
            choices = [*SORT_OF_DOMAIN] if function else [*SORT_OF_DOMAIN, "function(SORT, ...)"]
            raise InputError(f"unknown sort `{domain}`. {suggestion(domain, choices)}")
    return Variable("function", domains) if function else Variable(domains[0])


def read_definition(head: str, body: str) -> Definition:
    parts = re.fullmatch(r"([^()]+)(?:\(([^()]*)\)\s*)?", head)
    if not parts:
        raise InputError('write the name with its parameters, as in "U(G, i, a)".')
    typed = (parts[2] or "").strip()
    parameters = tuple(map(valid_name, typed.split(","))) if typed else ()
    if len(set(parameters)) < len(parameters):
        raise InputError("two parameters have the same name. Rename one.")
    return Definition(valid_name(parts[1]), parameters, body, called=parts[2] is not None)
