"""Whether relabelling the players can change a claim or a payoff.

Each player, set, vector, matrix and graph in a tree lives in a space of labels. An operation that
sets two of them side by side, such as `a[i]` or `A(G) @ a`, joins their spaces. Relabelling all
that is in one space changes nothing, unless a label is used as a number there (`a[0]`, `i < j`).

One more thing can make labels matter: a quantifier that stops before or after an undefined term.
"""

import itertools
from collections.abc import Iterable, Mapping

from .tree import REDUCTIONS, Formula, Node, Statement, Variable

type _Space = object
_FIXED = "#fixed"
_LABELLED = ("vector", "matrix", "set", "graph", "digraph")


class _Spaces:
    def __init__(self, variables: Mapping[str, Variable], watched: Iterable[str]) -> None:
        self._variables, self._watched = variables, frozenset(watched)
        self._parent: dict[_Space, _Space] = {}
        self._serials = itertools.count()

    def find(self, space: _Space) -> _Space:
        while space in self._parent:
            space = self._parent[space]
        return space

    def join(self, *spaces: _Space | None) -> _Space:
        """One space for them all. None stands for a number that is used as a label."""
        roots = {self.find(_FIXED if space is None else space) for space in spaces}
        root = _FIXED if _FIXED in roots else next(iter(roots), next(self._serials))
        self._parent.update(dict.fromkeys(roots - {root}, root))
        return root

    def number(self, node: Node) -> None:
        """Read a node whose value, if it is a player, counts as a number."""
        if (space := self.of(node)) is not None and node.sort == "number":
            self.join(space, _FIXED)

    def of(self, node: Node) -> _Space | None:
        """The node's space of labels, or None for a plain number or a condition."""
        op, args = node.op, node.args
        if op == "var":
            return node.value if node.sort in _LABELLED or node.domain == "player" else None
        if op in ("if", "guard", "eq", "ne", "player"):
            if op in ("if", "guard"):
                self.of(args[0])
            spaces = [self.of(side) for side in (args[1:] if op in ("if", "guard") else args)]
            joined = self.join(*spaces) if any(s is not None for s in spaces) else None
            return None if node.sort == "condition" else joined
        if op in REDUCTIONS:
            return self._reduction(node)
        if op == "apply":
            return self._application(node)
        record = node.primitive
        labelled: list[_Space | None] = [] if record.anonymous or op in self._watched else [_FIXED]
        for position, arg in enumerate(args):
            kind = record.kind(position)
            if (
                arg.sort in _LABELLED
                or kind == "player"
                or (kind, arg.domain) == ("bound", "player")
            ):
                labelled.append(self.of(arg))
            else:
                self.number(arg)
        space = self.join(*labelled)
        return space if node.sort in (*_LABELLED, "range") else None

    def _reduction(self, node: Node) -> _Space | None:
        for clause in node.args[1:]:
            values, *variables = clause.args
            space = self.of(values)
            if any(arg.sort in _LABELLED for arg in values.args) and variables:
                self.join(space, *map(self.of, variables))
        if node.sort in _LABELLED:
            return self.of(node.args[0])
        return self.number(node.args[0])

    def _application(self, node: Node) -> None:
        domains = self._variables[node.value].parameters
        for position, (domain, arg) in enumerate(zip(domains, node.args, strict=True)):
            if domain == "player" or arg.sort in _LABELLED:
                self.join((node.value, position), self.of(arg))
            else:
                self.number(arg)


def unlabelled_variables(statement: Statement, *, watched: Iterable[str] = ()) -> frozenset[str]:
    """The variables that need only one value from each class of relabellings.

    In each space that is one graph or else one profile or set. `watched` names operations that are
    not anonymous, but whose effect the caller checks: `edges` tells an edge's two ends apart.
    """
    spaces = _Spaces(statement.variables, watched)
    for condition in (*statement.given, statement.says):
        spaces.of(condition)
    chosen: dict[_Space, str] = {}
    for domain in ("graph", "digraph", "profile", "set"):
        for name, variable in statement.variables.items():
            if variable.domain == domain:
                chosen.setdefault(spaces.find(name), name)
    return frozenset(name for space, name in chosen.items() if space != _FIXED)


def treats_players_alike(formula: Formula, *, fixed: Iterable[str] = ()) -> bool:
    """Whether relabelling the players in all its parameters and graphs leaves a formula unchanged.

    Any other vector, matrix, set, player or function that it reads keeps its labels, and so does
    each parameter named in `fixed`.
    """
    spaces = _Spaces(formula.variables, ())
    spaces.number(formula.body)
    graphs = [name for name, v in formula.variables.items() if v.domain in ("graph", "digraph")]
    moved = {*graphs, *(parameter.value for parameter in formula.parameters)} - {*fixed}
    for name in {*formula.variables, *fixed} - moved:
        count = len(formula.variables[name].parameters) if name in formula.variables else 0
        spaces.join(_FIXED, name, *((name, position) for position in range(count)))
    return all(spaces.find(name) != _FIXED for name in moved)
