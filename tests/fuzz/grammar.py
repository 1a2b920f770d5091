"""Random well-sorted expressions of the claim language."""

from dataclasses import dataclass, replace
from fractions import Fraction

ACTION_SETS = [(0, 1)] * 5 + [(-1, 1), (0, 1, 2), (0, Fraction(1, 2), 1), (1, 2), None, None]
VARIABLES = {
    "a": "profile",
    "i": "player",
    "j": "player",
    "x": "action",
    "t": "real",
    "beta": "real",
    "n": "integer",
    "w": "vector",
    "d": "integer-vector",
    "f": "function(player)",
    "m": "function(player, player)",
    "g": "function(action, action)",
    "h": "function(real)",
    "W": "function(profile)",
}
FEATURES = ["t", "t", "t", "n", "w", "d", "f", "m", "g", "h", "W", "x"]
FEATURES += ["labels", "labels", "matrices", "corners", "corners", "partial", "irrational"]
RELATIONS = ["==", "!=", "<", "<=", ">", ">=", "<=", ">="]


@dataclass(frozen=True)
class Scope:
    players: tuple[str, ...] = ()
    profile: str = "a"


class Grammar:
    """Each instance has one action set, one kind of graph and a few features of the language."""

    def __init__(self, rng):
        self.rng = rng
        self.actions = rng.choice(ACTION_SETS)
        self.directed = rng.random() < 0.15
        self.features = set(rng.sample(FEATURES, rng.choice([0, 1, 1, 2])))
        kind = "digraph" if self.directed else "graph"
        self.variables = {"G": kind, "H": kind, **VARIABLES}

    @property
    def finite(self):
        return self.actions == "finite" or isinstance(self.actions, tuple)

    def pick(self, *common, **by_feature):
        """One of the common forms or, more likely, one that a chosen feature adds."""
        added = [form for name in by_feature if name in self.features for form in by_feature[name]]
        return self.rng.choice([*common, *added, *added])

    def fill(self, form, scope, depth):
        """The form with each `{kind}` replaced by an expression of that kind."""
        head, *holes = form.split("{")
        for hole in holes:
            kind, rest = hole.split("}")
            head += getattr(self, kind)(scope, depth) + rest
        return head

    def profile(self, scope, depth):
        return scope.profile

    def constant(self, scope, depth):
        return self.rng.choice(["1", "1", "2", "2", "3", "0", "(-1)", "(1/2)", "0.1"])

    def relation(self, scope, depth):
        return self.rng.choice(RELATIONS)

    def player(self, scope, depth):
        if "labels" in self.features and self.rng.random() < 0.15:
            return self.rng.choice(["0", "(N - 1)"])
        return self.rng.choice(scope.players or ["i"])

    def action(self, scope, depth):
        return f"{scope.profile}[{self.player(scope, depth)}]"

    def leaf(self, scope, depth):
        triangles = [] if self.directed else ["triangles(G)"]
        form = self.pick(
            *["{action}"] * 5,
            *["{constant}", "deg(G, {player})"] * 2,
            "adj(G, {player}, {player})",
            self.rng.choice(["N", "N", "size(G)", "weight(G, {player}, {player})", *triangles]),
            t=["t", "t/N"],
            n=["n"],
            x=["x"],
            w=["w[{player}]"] * 2,
            d=["d[{player}]"] * 2,
            f=["f({player})"] * 2,
            m=["m({player}, {player})"] * 2,
            g=["g({action}, {action})"] * 2,
            h=["h({action})", "h(deg(G, {player}))"],
            W=["W({profile})"],
            labels=["{player}"],
        )
        return self.fill(form, scope, depth)

    def number(self, scope, depth):
        if depth <= 0:
            return self.leaf(scope, depth)
        form = self.pick(
            *["({number} + {number})", "({number} - {number})", "{number} * {leaf}"] * 2,
            *["{reduction}", "{leaf}"] * 2,
            "({number})**2",
            "({number} if {condition} else {leaf})",
            matrices=["({vector} @ {vector})", "trace({matrix})", "{matrix}[{player}, {player}]"],
            corners=["abs({number})", "max({number}, {leaf})", "min({number}, {leaf})"],
            labels=["(deg(G, {player}) + {player}) % 2"],
            partial=["{number} / (1 + deg(G, {player}))", "{quotient}"],
            irrational=["exp({leaf})", "sqrt(deg(G, {player}))", "log(1 + ({leaf})**2)"],
        )
        return self.fill(form, scope, depth - 1)

    def quotient(self, scope, depth):
        top, bottom = self.number(scope, depth), self.leaf(scope, depth)
        guarded = self.rng.random() < 0.85
        return f"({top} / ({bottom}) if {bottom} != 0 else 0)" if guarded else f"{top} / ({bottom})"

    def generator(self, body, scope, depth, *, never_empty=False):
        one, other = f"k{len(scope.players)}", f"k{len(scope.players) + 1}"
        around = f"for {one} in nbrs(G, {self.player(scope, depth)})"
        clauses = [f"for {one} in players", around, around, f"for {one}, {other} in edges(G)"]
        clause = (
            clauses[0] if never_empty else self.pick(*clauses, labels=[f"for {one} in range(1, N)"])
        )
        bound = (one, one, other) if other in clause else (one, one)
        inner = replace(scope, players=scope.players + bound)
        if not never_empty and self.rng.random() < 0.2:
            clause += f" if {self.condition(inner, 0)}"
        return f"{body(inner, depth)} {clause}"

    def reduction(self, scope, depth):
        name = self.pick(*["sum"] * 8, "mean", corners=["max", "min", "prod", "var"])
        never_empty = name not in ("sum", "prod") and "partial" not in self.features
        return f"{name}({self.generator(self.number, scope, depth, never_empty=never_empty)})"

    def quantified(self, scope, depth):
        return f"{self.rng.choice(['all', 'any'])}({self.generator(self.condition, scope, depth)})"

    def condition(self, scope, depth):
        forms = ["{number} {relation} {leaf}"] * 2 + ["{action} {relation} {action}"]
        if depth > 0:
            forms += ["({condition} and {condition})", "({condition} or {condition})"]
            forms += ["(not {condition})", "implies({condition}, {condition})", "{quantified}"]
        form = self.pick(*forms, labels=["{player} {relation} {player}"])
        return self.fill(form, scope, depth - 1)

    def vector(self, scope, depth):
        forms = ["{profile}", "{profile}", "ones", "unit({player})"]
        if depth > 0:
            forms += ["({matrix} @ {vector})", "({vector} - {vector})", "everyone({leaf})"]
            forms += ["switch({vector}, {player}, {constant})", "[deg(G, e) for e in players]"]
        return self.fill(self.pick(*forms, w=["w"], d=["d"]), scope, depth - 1)

    def matrix(self, scope, depth):
        forms = ["A(G)", "A(G)", "L(G)", "eye"]
        if depth > 0:
            forms += ["({matrix} @ {matrix})", "({matrix} + {matrix})", "transpose({matrix})"]
            forms += ["diag({vector})", "outer({vector}, {vector})", "({matrix}**2)"]
        return self.fill(self.rng.choice(forms), scope, depth - 1)

    def assumption(self, scope, depth):
        form = self.pick(
            *["connected(G)", "regular(G)", "bipartite(G)", "not connected(G)"],
            *["N >= 2", "N >= 3", "size(G) > 0", "i != j", "{condition}", "{condition}"],
            *([] if self.directed else ["tree(G)", "triangles(G) == 0"]),
            t=["t > 0", "0 <= t <= N", "t != 0"],
            w=["all(w[e] >= 0 for e in players)"],
            f=["all(f(e) > 0 for e in players)"],
            m=["all(m(e, o) == m(o, e) for e in players for o in players)"],
        )
        return self.fill(form, scope, depth)

    def definitions(self):
        """The holes of the laws. `U` is a pairwise game, and `Phi` a potential for it on graphs."""
        depth = self.rng.choice([0, 1, 1, 2])
        one, two, free = Scope(("u",)), Scope(("u", "v")), Scope(("i",))
        edge = self.pick(
            *["y * z", "-y * z", "-(y - z)**2", "{constant} * y * z + y + z"],
            *(["(1 if y == z else 0)", "(0 if y == z else 1)", "min(y, z)"] if self.finite else []),
            t=["t * y * z"],
            g=["g(y, z) + g(z, y)"] if self.finite else [],
        )
        own = self.pick(
            *["0", "{constant} * y", "-y**2", "y * (1 - y)", "-y * deg(G, u) / 2"],
            t=["-t * y", "-y * deg(G, u) * t/N"],
            w=["w[u] * y"],
            f=["f(u) * y"],
            labels=["u * y"],
        )
        return {
            "K(u)": self.number(one, depth),
            "J(u)": self.number(one, 0),
            "F(u, v)": self.number(two, depth),
            "P(u)": self.condition(one, min(depth, 1)),
            "R(u, v)": self.condition(two, min(depth, 1)),
            "Q(b)": self.number(Scope(("i", "j"), "b"), depth),
            "X()": self.number(free, depth),
            "Y()": self.number(free, 1),
            "S()": self.vector(free, 1),
            "T()": self.vector(free, 0),
            "M()": self.matrix(free, 1),
            "B()": self.matrix(free, 0),
            "V(y, z)": self.fill(edge, free, 0),
            "own(G, u, y)": self.fill(own, free, 0),
            "U(G, u, b)": "own(G, u, b[u]) + sum(V(b[u], b[v]) for v in nbrs(G, u))",
            "Phi(G, b)": "sum(own(G, u, b[u]) for u in players)"
            " + sum(V(b[u], b[v]) for u, v in edges(G))",
        }
