"""From a claim's tree to Python that calls the parts of a witness script.

Each definition of the file, and each derived word, becomes a function. The output is built from
known forms only. No text of a claim file reaches it but quoted strings and identifiers, and those
are renamed wherever they could mean something else.
"""

import ast
import builtins
import itertools
import keyword
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

from ...errors import InputError, TooLargeError
from ...symbolic.language import build
from ...symbolic.language.actions import are_continuous
from ...symbolic.language.claims import Claim
from ...symbolic.language.elaboration import scope_of
from ...symbolic.language.operators import RELATIONS
from ...symbolic.language.prelude import WORDS
from ...symbolic.language.scope import Notes
from ...symbolic.language.tree import REDUCTIONS, Call, Node
from ...terminal import one_line

type Locals = Mapping[str, str]
"""The script's name for each bound variable in scope."""

_FORMS = {
    **{"add": "({} + {})", "sub": "({} - {})", "mul": "({} * {})", "neg": "(-{})"},
    **{"matmul": "({} @ {})", "div": "({} / exact({}))", "at": "{}[{}]", "entry": "{}[{}, {}]"},
    **{"not": "(not {})", "implies": "(not {} or {})", "if": "({1} if {0} else {2})"},
    **{"N": "N", "players": "players", "actions": "actions", "member": "({} in {})"},
    **{"pow": "power({}, {})", "matrix_power": "power({}, {})", "range": "count_up({}, {}, {})"},
}
_BINDERS = {
    "vector": "Array({body} for {0} in players)",
    "matrix": "Array(Array({body} for {1} in players) for {0} in players)",
    "set": "frozenset({0} for {0} in players if {body})",
}
_RENAMED = {"max": "largest", "min": "least", "greatest": "largest", "variance": "var"}
_SET_SIGNS = ("|", "&", "-", "<=")


def number(value: int | Fraction) -> str:
    top, bottom = value.numerator, value.denominator
    # Python's parser refuses very long decimal literals.
    write = hex if max(abs(top), bottom).bit_length() > 10_000 else str
    return write(top) if bottom == 1 else f"Q({write(top)}, {write(bottom)})"


class Translator:
    """Collects the functions that its translations have used."""

    def __init__(self, claim: Claim, parts: Collection[str], *, symbolic: bool) -> None:
        self._file, self._parts, self._symbolic = claim.file, parts, symbolic
        self._variables = {*claim.statement.variables, *claim.statement.sizes}
        self._reserved = {*parts, *dir(builtins), *keyword.kwlist}
        self._functions: dict[tuple[object, ...], str | None] = {}
        self.definitions: list[str] = []
        self.operations: set[str] = set()

    def name(self, word: str) -> str:
        """A user's name, clear of ours. Distinct names stay distinct."""
        clash = word in self._reserved or re.match(r"_|my\d*_", word)
        return f"my_{word}" if clash else word

    def expression(self, node: Node, local: Locals | None = None, skipped_calls: int = 0) -> str:
        # Every operand is bracketed on the way, and Python's printer drops what is not needed.
        try:
            return ast.unparse(ast.parse(self._code(node, local or {}, skipped_calls)))
        except SyntaxError, RecursionError, MemoryError:
            raise TooLargeError(f"{self._file.name}: nests too deeply for a script.") from None

    def _binding(self, variables: Iterable[Node], scope: Node, local: Locals) -> dict[str, str]:
        """Names for more variables, which hide nothing that their scope may read."""
        inner = dict(local)
        outer = {*scope.free, *self._file.definitions, *self._file.indices.values(), *WORDS}
        taken = set(map(self.name, outer))
        for variable in variables:
            stem = self.name(variable.value.partition("#")[0] or "x")
            options = itertools.chain([stem], (f"{stem}{k}" for k in itertools.count(1)))
            used = {*taken, *inner.values()}
            inner[variable.value] = next(option for option in options if option not in used)
        return inner

    def _function(self, call: Call) -> str | None:
        """The function for this call, unless its expansion has to be written out in place."""
        shape = tuple(each if isinstance(each, str) else (each.sort,) for each in call.arguments)
        key = call.name, call.built_in, shape
        if key not in self._functions:
            self._functions[key] = self._defined(call)
        return self._functions[key]

    def _defined(self, call: Call) -> str | None:
        own = self._file.definitions.get(call.name)
        if own and not call.built_in:
            words, called, means = own.parameters, own.called, own.body
        elif call.name in WORDS and not self._file.names.declares(call.name):
            word = WORDS[call.name][0]
            words, called, means = word.signature.parameters, word.signature.called, ""
            if word.signature.kinds[:1] == ("payoff",):
                words = (*self._file.definitions["U"].parameters[:-2], *words[1:])
        else:
            return None
        parameters = {
            f"ǁ{k}": build.variable(f"{word}#-{k}", "real" if x.sort == "number" else x.sort)
            for k, (word, x) in enumerate(zip(words, call.arguments, strict=True))
            if isinstance(x, Node)
        }
        listed = [x if isinstance(x, str) else f"ǁ{k}" for k, x in enumerate(call.arguments)]
        typed = f"{call.name}({', '.join(listed)})" if called else call.name
        scope = scope_of(self._file.names, Notes(itertools.count(1)), typed)
        try:
            body = scope.binding(parameters).read(scope.source.tree)
        except InputError:
            return None
        # A derivative or a limit moves its variable in the arguments too.
        if parameters and means and any(part.op in ("diff", "limit") for part in body.walk()):
            return None
        local = self._binding(parameters.values(), body, {})
        code = self.expression(body, local, skipped_calls=1)
        twins = sum(key[0] == call.name for key, name in self._functions.items() if name)
        name = f"my{twins + 1}_{call.name}" if twins else self.name(call.name)
        comment = f"    # {one_line(' '.join(means.split()))}\n" if means else ""
        self.definitions.append(
            f"def {name}({', '.join(local.values())}):\n{comment}    return {code}"
        )
        return name

    def _called(self, call: Call, local: Locals) -> str | None:
        values = [argument for argument in call.arguments if isinstance(argument, Node)]
        # An argument that is never read may name what the witness has no value for.
        ranges = {x.value for value in values for x in value.walk() if x.op in ("index", "indices")}
        if ranges.union(*(value.free for value in values)) - {*local, *self._variables}:
            return None
        if call.name in _SET_SIGNS and values[0].sort == "set":
            return f"({f' {call.name} '.join(self._codes(values, local))})"
        name = self._function(call) if call.name.isidentifier() else None
        return name and f"{name}({', '.join(self._codes(values, local))})"

    def _codes(self, nodes: Sequence[Node], local: Locals) -> list[str]:
        return [self._code(node, local) for node in nodes]

    def _code(self, node: Node, local: Locals, skipped_calls: int = 0) -> str:
        for call in node.calls[skipped_calls:]:
            if code := self._called(call, local):
                return code
        self.operations.add(node.op)
        if node.op in REDUCTIONS:
            return self._generator(node, local)
        if node.bound:
            return self._binder(node, local)
        # These parts check for themselves that an index is a player.
        checked = node.op in ("at", "entry", "switch", "adj", "weight", "deg", "nbrs")
        bare = [
            arg.args[0] if checked and arg.op == "player" == node.primitive.kind(k) else arg
            for k, arg in enumerate(node.args)
        ]
        return self._operation(node, self._codes(bare, local), local)

    def _operation(self, node: Node, args: list[str], local: Locals) -> str:
        op, listed = node.op, ", ".join(args)
        match op:
            case "number":
                return f"({number(node.value)})"
            case "truth":
                return str(node.value)
            case "var" | "indices":
                return local.get(node.value) or self.name(node.value)
            case "apply":
                return f"{self.name(node.value)}({listed})"
            case "index":
                return f"index({listed}, {self.name(node.value)})"
            case "graph6":
                return f"graph({list(node.value)})"
            case "and" | "or":
                return f"({f' {op} '.join(args)})"
            case "guard":
                reason = f"no value unless {node.args[0].text}" if node.args[0].text else "no value"
                return f"(require({args[0]}, {one_line(reason)!r}) or {args[1]})"
            case "greatest" | "least":
                return f"{_RENAMED.get(op, op)}([{listed}])"
            case "abs":
                return f"{'magnitude' if self._symbolic else 'abs'}({listed})"
            case "pow" if args[1].strip("()").isdigit():
                return f"({args[0]} ** {args[1]})"
            case "profiles" if are_continuous(self._file.actions):
                return "real_profiles()"
        if op in RELATIONS:
            exactly = f"compare({args[0]}, {op!r}, {args[1]})"
            return exactly if self._symbolic else f"({args[0]} {RELATIONS[op]} {args[1]})"
        if op in _FORMS:
            return _FORMS[op].format(*args)
        return f"{op}({listed})" if op in self._parts else f"borrowed({op!r}, {listed})"

    def _binder(self, node: Node, local: Locals) -> str:
        inner, last = self._binding(node.bound, node, local), max(node.primitive.binds)
        names = [inner[variable.value] for variable in node.bound]
        body = self._code(node.args[last + 1], inner)
        if node.op in _BINDERS:
            return _BINDERS[node.op].format(*names, body=body)
        others = self._codes(
            [*node.args[: min(node.primitive.binds)], *node.args[last + 2 :]], local
        )
        if node.op == "graph":
            return f"graph_where(lambda {', '.join(names)}: {body}, {node.sort == 'digraph'})"
        return f"{node.op}({', '.join([f'lambda {", ".join(names)}: {body}', *others])})"

    def _over_numbers(self, node: Node, place: int, local: Locals) -> str:
        """An `all` or `any` from its clause at this place on, whose range is infinite."""
        (values, variable), later = node.args[place].args, node.args[place + 1 :]
        tests = [x.args[0] for x in itertools.takewhile(lambda x: x.op == "where", later)]
        rest = later[len(tests) :]
        body = Node(node.op, "condition", (node.args[0], *rest)) if rest else node.args[0]
        for test in reversed(tests):
            body = build.condition("implies" if node.op == "all" else "and", test, body)
        function = f"lambda {local[variable.value]}: {self._code(body, local)}"
        return f"over_numbers({node.op}, {function}, {self._code(values, local)})"

    def _generator(self, node: Node, local: Locals) -> str:
        inner, clauses = self._binding(node.bound, node, local), []
        infinite = ("reals", "integers", *["profiles"] * are_continuous(self._file.actions))
        for place, clause in enumerate(node.args[1:], 1):
            if clause.args[0].op in infinite:
                term = self._over_numbers(node, place, inner)
                return f"{node.op}({term} {' '.join(clauses)})" if clauses else term
            values, *variables = self._codes(clause.args, inner)
            clauses.append(
                f"for {', '.join(variables)} in {values}" if variables else f"if {values}"
            )
        terms = f"({self._code(node.args[0], inner)} {' '.join(clauses)})"
        if node.op == "sum" and node.sort != "number":
            terms += ", everyone(0)" if node.sort == "vector" else ", everyone(everyone(0))"
        return f"{_RENAMED.get(node.op, node.op)}({terms})"
