"""The user's own expressions, such as `Phi(G, a)` or `v @ L(G) @ v`, with their normal forms.

A phrase has holes where its graphs, vectors and players stood, so that it can be recognised at
other values. Its meaning comes from reading its text, so a phrase means what it says.
"""

import ast
import copy
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from ...errors import InputError
from ...symbolic.language import build, syntax
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.names import Definition
from ...symbolic.language.tree import Node, Variable
from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.functions import array
from ...symbolic.normal_form.iteration import settling
from ...symbolic.normal_form.potential import any_action, candidate_potential, defect
from ...symbolic.normal_form.terms import Atom, Poly, renaming, substitute, symbol
from ...symbolic.normal_form.text import Writer, step_of
from ...symbolic.normal_form.translation import Translation, indices_of
from ..findings import Math
from ..kernel.task import Task
from .sentences import Words

HOLE = re.compile(r"_hole\d+_([a-z]+)")
_MAX_HOLES = 5
_MAX_PHRASES = 60
_MAX_LENGTH = 70
_KINDS = ("player", "real", "vector", "graph", "digraph", "set", "matrix")
_KIND_OF_DOMAIN = {"action": "real", "profile": "vector", "integer-vector": "vector"}
_KIND_OF_RANGE = {"profiles": "vector", "graphs": "graph", "subsets": "set"} | dict.fromkeys(
    ["actions", "reals", "integers", "range"], "real"
)
_ARRAYS = ("set", "vector", "matrix", "graph", "digraph")
_PLAIN = ("deg", "adj", "size", "triangles", "diff", "limit", "implies", "all", "any")
"""Calls that the normal form prints well by itself, or that a proof is there to work out."""

type Scope = Mapping[str, str]
"""The kinds of the parameters and bound variables around an expression."""


class Phrase(NamedTuple):
    text: str
    sort: str
    holes: tuple[Atom, ...]
    meaning: Any
    """A polynomial for a number, and otherwise an atom."""

    def filled(self, texts: Sequence[str]) -> str | None:
        """The text with others in its holes, unless it would capture one of their names."""
        bound = {*re.findall(r"\w+", " ".join(re.findall(r"\bfor (.+?) in ", self.text)))}
        if any(bound.intersection(re.findall(r"\w+", text)) for text in texts):
            return None
        names = dict(zip((hole.data.text for hole in self.holes), texts, strict=True))

        def put(hole: re.Match[str]) -> str:
            text, before, after = names[hole[0]], self.text[: hole.start()], self.text[hole.end() :]
            alone = before.endswith(("(", "[", ", ")) and after.startswith((")", "]", ","))
            return text if alone or re.fullmatch(r"\w+(\([^()]*\)|\[\w+\])?", text) else f"({text})"

        return HOLE.sub(put, self.text)


class Potential(NamedTuple):
    """The exact potential by which `mu` is read."""

    definition: Definition
    is_new: bool
    """Whether the file has no definition of it."""


class Phrasebook:
    """The phrases of one claim and of the definitions that it uses."""

    def __init__(self, task: Task, file: ClaimFile) -> None:
        holes = {f"_hole{n}_{k}": Variable(k) for n in range(_MAX_HOLES) for k in _KINDS}
        self._file = _with(file, variables={**file.variables, **holes})
        self._translation = Translation(task.statement.actions, task.statement.indices)
        self._trees = (task.statement.says, *task.statement.given)
        self._potentials = [*task.translation.potentials.values()]
        for tree in task.statement.given:  # `mu` is read by a potential that they may speak of.
            self._translation.formula(tree)
        self.names = {*file.variables, *file.definitions}

    @cached_property
    def phrases(self) -> list[Phrase]:
        trees = [tree for node in self._trees if (tree := _parsed(node.text))]
        pending: list[tuple[ast.expr, Scope]] = [(tree, {}) for tree in trees]
        pending += [(tree, {}) for text in self._implied() if (tree := _parsed(text))]
        found: dict[str, Phrase | None] = {}
        opened: set[str] = set()
        for tree, around in pending:
            for part, scope in _parts(tree, around):
                name = _called(part)
                if name in self._file.definitions and name not in scope and name not in opened:
                    opened.add(name)
                    pending += self._inside(self._file.definitions[name])
                if len(found) < _MAX_PHRASES and _is_worth_a_phrase(part, self._file):
                    text = self._with_holes(part, scope)
                    if text and text not in found:
                        found[text] = self._phrase(text)
        return [phrase for phrase in found.values() if phrase]

    @cached_property
    def steps(self) -> dict[Poly | Atom, str]:
        """The definitions that are iterated, by the form of one step."""
        found = {}
        for node in (node for tree in self._trees for node in tree.walk()):
            if node.op in ("iterate", "fixpoint") and node.args[1].calls:
                state, step, start = self._translation.iteration(node)
                for binder in settling([state], step, start).atoms:
                    found[step_of(binder)] = node.args[1].calls[0].name
        return found

    def _implied(self) -> Iterator[str]:
        """What a proof about the claim speaks of, though the claim may not."""
        yield from ("ones", "zeros")
        text = " ".join(node.text for node in self._trees)
        if (
            re.search(r"\b(nash|correlated|coarse_correlated)\(", text)
            and "U" in self._file.definitions
        ):
            yield from ("U", "switch(_hole0_vector, _hole1_player, _hole2_real)")
        if self.potential is None:
            return
        name, parameters = self.potential.definition.name, self.potential.definition.parameters
        *leading, _ = self._holes_of(self.potential.definition)
        call = f"{name}({', '.join([*leading, '{}'])})"
        for beta in dict.fromkeys(node.args[1].text for node in self._gibbs_nodes):
            weight = f"exp(({beta}) * {call})"
            yield weight.format(f"_hole{len(parameters)}_vector")
            yield f"sum({weight.format(self._spare_profile)} for {self._spare_profile} in profiles)"
        for other in self._file.definitions.values():
            if other.body.startswith("sum(exp(") and f"{name}(" in other.body:
                yield other.name

    @cached_property
    def gibbs_law(self) -> Words | None:
        """The sentence that says how `mu` is read."""
        assumed = {
            x.as_atom.data if x.as_atom and x.as_atom.op == "apply" else None
            for x in self._potentials
        }
        if self.potential:
            potential = self.potential.definition
            named = (
                f"{potential.head} == {potential.body}" if self.potential.is_new else potential.head
            )
        elif len(assumed) == 1 and (name := assumed.pop()):
            if self._file.variables[name].parameters != ("profile",):
                return None
            potential, named = Definition(name, ("a",), ""), name
        else:
            return None
        *leading, profile = potential.parameters
        beta, other = self._gibbs_nodes[0].args[1].text, self._spare_profile
        beta = beta if beta in self._file.variables else "beta"

        def weight(at: str) -> str:
            return f"exp({beta} * {potential.name}({', '.join([*leading, at])}))"

        payoff = self._file.definitions.get("U")
        if payoff is None or len(payoff.parameters) != len(leading) + 2:
            return None
        law = f"mu({', '.join([*potential.parameters, beta])}) == {weight(profile)}"
        law += f" / sum({weight(other)} for {other} in profiles)"
        return ["The game has the exact potential ", Math(named), ", so ", Math(law), "."]

    @cached_property
    def _spare_profile(self) -> str:
        names = itertools.chain("cs", (f"c_{n}" for n in itertools.count(1)))
        return next(name for name in names if name not in self.names)

    @cached_property
    def _gibbs_nodes(self) -> list[Node]:
        return [node for tree in self._trees for node in tree.walk() if node.op == "mu"]

    @cached_property
    def potential(self) -> Potential | None:
        """One of the file's definitions if it is that, and else a new one."""
        payoff = self._file.definitions.get("U")
        if not self._gibbs_nodes or payoff is None or len(payoff.parameters) < 2:
            return None
        *leading, player, profile = self._holes_of(payoff)
        generic = self._phrase(f"U({', '.join([*leading, player, profile])})")
        if generic is None or not isinstance(generic.meaning, Poly):
            return None
        *others, who, where = generic.holes
        state = self._translation.symbol(build.variable(payoff.parameters[-1], "profile"))
        meaning = substitute(generic.meaning, {where: state})
        try:
            exact = candidate_potential(meaning, who, state)
            if defect(meaning, exact, who, state, any_action(state, meaning, exact, who)[1]):
                return None
        except UnsupportedError:
            return None
        for own in self._file.definitions.values():
            if len(own.parameters) == len(leading) + 1 and "profiles" not in own.body:
                trial = self._phrase(f"{own.name}({', '.join([*leading, profile])})")
                if trial and substitute(trial.meaning, {where: state}) == exact:
                    return Potential(own, is_new=False)
        name = next(n for k in itertools.count() if (n := f"Phi{k or ''}") not in self.names)
        named = [symbol(x, v.data.domain) for x, v in zip(payoff.parameters, others, strict=False)]
        body = Writer({*self.names, *payoff.parameters}).poly(
            substitute(exact, renaming(others, named))
        )
        new = Definition(name, (*payoff.parameters[:-2], payoff.parameters[-1]), body)
        self._file = _with(self._file, definitions={**self._file.definitions, name: new})
        self.names.add(name)
        return Potential(new, is_new=True)

    def _inside(self, definition: Definition) -> list[tuple[ast.expr, Scope]]:
        kinds = [HOLE.sub(r"\1", hole) for hole in self._holes_of(definition)]
        scope = dict(zip(definition.parameters, kinds, strict=False))
        # A parameter that is named like one of the claim's numbers is most likely that number.
        declared = self._file.variables
        scope = {x: kind for x, kind in scope.items() if declared.get(x) != Variable("real")}
        trees = map(_parsed, (definition.head, definition.body))
        return [(tree, scope) for tree in trees if tree]

    def _holes_of(self, definition: Definition) -> list[str]:
        """Holes for the parameters, of the first kinds with which the definition can be read."""
        options = [
            [kind] if (kind := self._declared_kind(name)) else _likely_kinds(name)
            for name in definition.parameters[:_MAX_HOLES]
        ]
        choices = [
            [f"_hole{n}_{kind}" for n, kind in enumerate(kinds)]
            for kinds in itertools.islice(itertools.product(*options), 30)
        ]
        for holes in choices if len(choices) > 1 else ():
            if self._tree(f"{definition.name}({', '.join(holes)})"):
                return holes
        return choices[0]

    def _declared_kind(self, name: str) -> str | None:
        domain = self._file.variables[name].domain if name in self._file.variables else ""
        if domain in self._file.indices:
            return "real"
        return domain if domain in _KINDS else _KIND_OF_DOMAIN.get(domain)

    def _kind(self, name: str, scope: Scope) -> str | None:
        """The kind of hole that stands for a name, unless the name stays."""
        if name in scope:
            return scope[name]
        if name in self._file.variables:
            stays = self._file.variables[name].domain == "real" and not HOLE.fullmatch(name)
            return None if stays else self._declared_kind(name)
        plain = name in self._file.definitions and not self._file.definitions[name].called
        node = self._tree(name) if plain else None
        return node.sort if node and node.sort in _KINDS else None

    def _with_holes(self, part: ast.expr, scope: Scope) -> str | None:
        if isinstance(part, ast.Name):
            return part.id if part.id not in scope else None
        part, holes = copy.deepcopy(part), {}
        words = [word for word in ast.walk(part) if isinstance(word, ast.Name)]
        bound = {word.id for word in words if isinstance(word.ctx, ast.Store)}
        if len(ast.unparse(part)) > _MAX_LENGTH * (1 + any(HOLE.match(w.id) for w in words)):
            return None
        for word in sorted(words, key=lambda word: (word.lineno, word.col_offset)):
            if word.id not in bound and (kind := self._kind(word.id, scope)):
                word.id = holes.setdefault(word.id, f"_hole{len(holes)}_{kind}")
        return _unparsed(part)

    def _tree(self, text: str) -> Node | None:
        with suppress(InputError):
            return self._file.expression(text)
        return None

    def _phrase(self, text: str) -> Phrase | None:
        node, of = self._tree(text), self._translation
        if node is None or node.sort not in ("number", "condition", *_ARRAYS):
            return None
        names = dict.fromkeys((hole[0], hole[1]) for hole in HOLE.finditer(text))
        holes = tuple(of.symbol(build.variable(*name)) for name in names)
        try:
            meaning = of.formula(node) if node.sort == "condition" else of.value(node)
            if isinstance(meaning, Poly) and node.sort in _ARRAYS:
                meaning = array(indices_of(node.sort), meaning)
        except UnsupportedError:
            return None
        return Phrase(text, node.sort, holes, meaning)


def _with(file: ClaimFile, **names: object) -> ClaimFile:
    return replace(file, names=replace(file.names, **names))


def _likely_kinds(name: str) -> list[str]:
    first = "player" if name in "ijkl" else "graph" if name[0] in "GH" else "real"
    return [*dict.fromkeys([first, "vector", "real", "graph", "set", "matrix"])]


def _parsed(text: str) -> ast.expr | None:
    with suppress(InputError):
        return syntax.parse(text).tree
    return None


def _unparsed(tree: ast.expr) -> str:
    """Without the second pair of brackets that Python puts around a generator."""
    text = ast.unparse(tree)
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and [type(arg) for arg in call.args] == [ast.GeneratorExp]:
            inner = ast.unparse(call.args[0])
            text = text.replace(f"({inner})", inner)
    return text.replace(" ** ", "**").replace(" / ", "/")


def _called(part: ast.expr) -> str:
    head = part.func if isinstance(part, ast.Call) else part
    return head.id if isinstance(head, ast.Name) else ""


def _is_worth_a_phrase(part: ast.expr, file: ClaimFile) -> bool:
    name = _called(part)
    if isinstance(part, ast.Name):
        return name in ("ones", "zeros") or not getattr(file.definitions.get(name), "called", True)
    if isinstance(part, ast.Compare):
        return len(part.ops) == 1
    if isinstance(part, ast.BinOp):
        return isinstance(part.op, ast.MatMult) or "ones" in map(_called, (part.left, part.right))
    own = name in file.definitions or not (name in _PLAIN or name in file.variables)
    return isinstance(part, ast.Call) and own


def _parts(tree: ast.AST, scope: Scope) -> Iterator[tuple[ast.expr, Scope]]:
    if isinstance(tree, ast.expr):
        yield tree, scope
    for clause in getattr(tree, "generators", ()):
        kind = _KIND_OF_RANGE.get(_called(clause.iter), "player")
        names = (word.id for word in ast.walk(clause.target) if isinstance(word, ast.Name))
        scope = {**scope, **dict.fromkeys(names, kind)}
    for child in ast.iter_child_nodes(tree):
        yield from _parts(child, scope)
