"""Which variables may be listed up to relabelling of the players.

Each player, vector, matrix and graph in a tree lives in a space of labels. An operation that sets
two of them side by side, such as `a[i]` or `A(G) @ a`, joins their spaces. Relabelling all that is
in one space leaves the claim unchanged, unless a label is used as a number there (`a[0]`, `i < j`).
So in each other space one graph, or else one profile, needs only one value from each class.

Two more things can make labels matter: a term over `edges` that tells an edge's ends apart, and a
quantifier that stops before or after an undefined term. The array code watches for those, and
assumes the worst of a part that it cannot read whole and for sure.
"""

import itertools

from ...symbolic.language.tree import REDUCTIONS, Node, Statement

Space = object
_FIXED = "#fixed"
_LABELLED = ("vector", "matrix", "graph", "digraph")
_PLAYER_ARGUMENTS = {
    **{"at": (1,), "switch": (1,), "deg": (1,), "nbrs": (1,)},
    **dict.fromkeys(["entry", "adj", "weight", "add_edge"], (1, 2)),
}


class _Spaces:
    def __init__(self, statement: Statement) -> None:
        self._variables = statement.variables
        self._parent: dict[Space, Space] = {}
        self._serials = itertools.count()

    def find(self, space: Space) -> Space:
        while space in self._parent:
            space = self._parent[space]
        return space

    def _join(self, *spaces: Space | None) -> Space:
        """One space for them all. None stands for a number that is used as a label."""
        roots = {self.find(_FIXED if space is None else space) for space in spaces}
        root = _FIXED if _FIXED in roots else next(iter(roots), next(self._serials))
        self._parent.update(dict.fromkeys(roots - {root}, root))
        return root

    def number(self, node: Node) -> None:
        """Read a node whose value, if it is a player, counts as a number."""
        if (space := self.of(node)) is not None and node.sort == "number":
            self._join(space, _FIXED)

    def of(self, node: Node) -> Space | None:
        """The node's space of labels, or None for a plain number or a condition."""
        op, args = node.op, node.args
        if op == "var":
            return node.value if node.sort in _LABELLED or node.domain == "player" else None
        if op == "graph6":
            return _FIXED
        if op in ("if", "guard", "eq", "ne", "player"):
            sides = args[1:] if op in ("if", "guard") else args
            if op in ("if", "guard"):
                self.of(args[0])
            spaces = [self.of(side) for side in sides]
            joined = self._join(*spaces) if any(s is not None for s in spaces) else None
            return None if node.sort == "condition" else joined
        if op in REDUCTIONS:
            return self._reduction(node)
        if op == "apply":
            self._application(node)
            return None
        if op in ("vector", "mu"):
            plain = args[1:] if op == "vector" else (args[1], args[4])
            labelled = [arg for arg in args if all(arg is not other for other in plain)]
        else:
            positions = _PLAYER_ARGUMENTS.get(op, ())
            marks = [arg.sort in _LABELLED or k in positions for k, arg in enumerate(args)]
            labelled = list(itertools.compress(args, marks))
            plain = [arg for arg, mark in zip(args, marks, strict=True) if not mark]
        for arg in plain:
            self.number(arg)
        space = self._join(*map(self.of, args[:1] if op == "vector" else labelled))
        return space if node.sort in (*_LABELLED, "range") else None

    def _reduction(self, node: Node) -> Space | None:
        for clause in node.args[1:]:
            space = self.of(clause.args[0])
            if clause.args[0].op in ("nbrs", "edges") and clause.op == "for":
                self._join(space, *map(self.of, clause.args[1:]))
        if node.sort in _LABELLED:
            return self.of(node.args[0])
        return self.number(node.args[0])

    def _application(self, node: Node) -> None:
        domains = self._variables[node.value].parameters
        for position, (domain, arg) in enumerate(zip(domains, node.args, strict=True)):
            if domain == "player" or arg.sort in _LABELLED:
                self._join((node.value, position), self.of(arg))
            else:
                self.number(arg)


def unlabelled_variables(statement: Statement) -> frozenset[str]:
    spaces = _Spaces(statement)
    for condition in (*statement.given, statement.says):
        spaces.of(condition)
    chosen: dict[Space, str] = {}
    for domain in ("graph", "digraph", "profile"):
        for name, variable in statement.variables.items():
            if variable.domain == domain:
                chosen.setdefault(spaces.find(name), name)
    return frozenset(name for space, name in chosen.items() if space != _FIXED)
