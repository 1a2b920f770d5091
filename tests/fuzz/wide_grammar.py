"""The grammar with sets, matrices, paths, mixed play, iteration and nested calculus."""

from fuzz.grammar import Grammar, Scope
from fuzz.vocabulary import Interval

VARIABLES = {
    "C": "set",
    "E": "set",
    "Z": "matrix",
    "p": "distribution",
    "s": "mixed",
    "r": "real",
    "root": "real",
    "q": "function(resource)",
}
THEMES = ["sets", "paths", "spectra", "inverses", "iteration", "calculus", "calculus"]
THEMES += ["quantifiers", "roots", "chance"]


class WideGrammar(Grammar):
    """Each instance has one theme, whose forms take the place of some of the usual ones."""

    def __init__(self, rng):
        super().__init__(rng)
        self.theme = rng.choice(THEMES)
        self.actions = rng.choice([self.actions] * 4 + ["finite", Interval(), Interval(1)])
        if self.theme == "chance" and not self.finite:
            self.actions = (0, 1)
        self.features.discard("irrational")
        self.variables |= VARIABLES

    def themed(self, usual, share, scope, depth, **forms):
        if self.theme in forms and self.rng.random() < share:
            return self.fill(self.rng.choice(forms[self.theme]), scope, depth - 1)
        return usual(scope, depth)

    def fill(self, form, scope, depth):
        return super().fill(form, scope, depth).replace("<<", "{").replace(">>", "}")

    def leaf(self, scope, depth):
        guarded = "(dist({graph}, i, j) if reaches(G, i, j) else 0)"
        return self.themed(
            super().leaf,
            0.4,
            scope,
            depth,
            sets=["len({members})", "indicator({members})[{player}]", "deg({graph}, {player})"],
            paths=["dist(G, {player}, {player})", guarded, "size({graph})", "deg({graph}, i)"],
            spectra=["lambda_max({square})", "lambda_min({square})", "spectral_radius({square})"],
            inverses=["det({square})", "inv({invertible})[{player}, {player}]", "Z[i, {player}]"],
            iteration=["len(iterate(Grow, C, {times}))", "len(fixpoint(Grow, C))"],
            calculus=["{rational}"],
            roots=["root", "r", "h(root)", "h(r)", "h(root**2)"],
            chance=[
                "p(a)",
                "s({player}, {action})",
                "chance(s, a)",
                "sum(q(o) for o in resources)",
            ],
        )

    def condition(self, scope, depth):
        over = f"for y0 in {self.rng.choice(['reals', 'integers'])})"
        one = "{quadratic} {relation} {plain}"
        return self.themed(
            super().condition,
            0.45,
            scope,
            depth,
            sets=["{player} in {members}", "{members} <= {members}", "{members} == {members}"],
            paths=[
                "reaches({graph}, {player}, {player})",
                "{graph} <= {graph}",
                "complete({graph})",
            ],
            inverses=["symmetric({square})", "stochastic(Z)", "{square} {relation} 0"],
            iteration=["{player} in fixpoint(Grow, C)", "iterate(Grow, C, 2) <= Grow(E)"],
            quantifiers=[
                f"{word}({body} {over}"
                for word in ("all", "any")
                for body in (one, f"{one} or {one}", f"{one} and {one}")
            ],
            chance=["nash(G, s)", "correlated(G, p)", "coarse_correlated(G, p)"],
        )

    def plain(self, scope, depth):
        return self.rng.choice(["t", "r", "N", "n", self.constant(scope, 0), "deg(G, i)", "a[i]"])

    def times(self, scope, depth):
        return self.rng.choice(["0", "1", "2", "N", "deg(G, i)"])

    def quadratic(self, scope, depth):
        forms = ["y0**2 + {plain} * y0", "{plain} * y0", "{plain} * y0**2 - y0", "y0**2"]
        return self.fill(self.rng.choice([*forms, "y0 * diff({atom} * t, t)"]), scope, depth)

    def atom(self, scope, depth):
        return self.rng.choice(["t", "t", "r", "Lin()", "N", "deg(G, i)", "2", "(t - r)", "t**2"])

    def rational(self, scope, depth):
        """A rational function of t and r, in which `diff` and `limit` nest."""
        if depth < -2:
            return self.atom(scope, depth)
        forms = [
            "{atom}",
            "({rational} + {atom})",
            "{rational} * {atom}",
            "({rational} / (1 + t**2))",
        ]
        forms += ["({rational} / {atom})", "diff({rational}, t)", "diff({rational}, r)"] * 2
        forms += ["limit({rational}, t, 0)", "limit({rational} / (1 + t**2), t, inf)"]
        forms += ["limit({rational}, r, t)", "limit({rational}, t, 1)", "D({rational})"]
        return self.fill(self.rng.choice(forms), scope, min(depth, 0) - 1)

    def members(self, scope, depth):
        forms = ["C", "C", "E", "nbrs(G, {player})", "support(a)", "players", "<<{player}>>"]
        if depth > -2:
            forms += [f"({{members}} {sign} {{members}})" for sign in "|&-"]
            forms += ["<<e for e in players if deg(G, e) {relation} {constant}>>"]
        return self.fill(self.rng.choice(forms), scope, depth - 1)

    def graph(self, scope, depth):
        forms = ["G", "G", "H", "complement(G)", "isolate(G, {player})", "induced(G, {members})"]
        forms += ["remove_edge(G, i, {player})", "complement(remove_edge(G, i, j))"]
        return self.fill(self.rng.choice(forms), scope, depth - 1)

    def square(self, scope, depth):
        forms = ["A(G)", "A(G)", "L(G)", "A({graph})", "(A(G) + diag(a))", "(A(G) @ A(G))", "Z"]
        forms += ["(eye - t * A(G))", "(Z + transpose(Z))", "outer(a, a)"]
        return self.fill(self.rng.choice(forms), scope, depth)

    def invertible(self, scope, depth):
        forms = ["eye + L(G)", "N * eye - A(G)", "{square}", "eye - A(G) / (N + 1)", "2 * eye - Z"]
        return self.fill(self.rng.choice(forms), scope, depth)

    def assumption(self, scope, depth):
        return self.themed(
            super().assumption,
            0.7,
            scope,
            depth,
            roots=["root**2 == 2", "root**2 == 3", "r == t**2 + 1"],
            sets=["C <= E", "len(C) > 0", "i in C"],
            paths=["connected(G)", "G <= H"],
            inverses=["stochastic(Z)", "symmetric(Z)", "Z >= 0"],
        )

    def definitions(self):
        free, theme = Scope(("i",)), self.theme
        usual = super().definitions()
        self.theme = ""  # Nothing that `Grow` reads may read `Grow`.
        tipped = self.rng.choice(["> 0", ">= 2", "== 1", "* 2 >= deg(G, e)", "== 0"])
        own = {
            "Grow(B0)": self.rng.choice(["B0 | ", "B0 | ", "B0 & ", ""])
            + f"{{e for e in players if len(nbrs(G, e) & B0) {tipped}}}",
            "Set()": self.members(free, 0),
            "Gr()": self.graph(free, 0),
            "Sq()": self.square(free, 0),
            "Inv()": self.invertible(free, 0),
            "Rat()": self.rational(free, -1),
            "Tar()": self.rational(free, -1),
            "Lin()": self.rng.choice(["2 * t + r", "t * r", "1 - t"]),
            "D(e)": self.rng.choice(["diff(e * t, t)", "diff(e, t) + e", "limit(e, t, 2)"]),
        }
        self.theme = theme
        return usual | own
