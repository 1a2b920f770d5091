"""A claim file in memory, and the rule by which its assumptions join a claim."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...errors import InputError, TooLargeError, suggestion
from . import build, syntax
from .actions import Actions
from .elaboration import scope_of
from .limits import MAX_FILE_OPERATIONS
from .names import Definition, Names, within
from .scope import FunctionVariable, Meaning, Notes, require
from .tree import Formula, Node, Statement, Variable

_CLAIM_SERIALS = 10**6
"""Where a claim's bound variables start, clear of those in the file's own assumptions."""


@dataclass(frozen=True)
class Entry:
    """A claim as it is written."""

    id: str
    says: str
    given: tuple[str, ...] = ()
    inherit: bool = True
    note: str = ""
    corrects: str | None = None
    expect: str | None = None
    using: tuple[str, ...] = ()
    proof: tuple[str, ...] = ()


@dataclass(frozen=True)
class Listed:
    """An item of a paper that is not checked, named so that nothing is silently missing."""

    id: str
    kind: str
    note: str = ""


@dataclass(frozen=True)
class Claim:
    """A claim with the assumptions that apply to it. Engines see only its `statement`."""

    id: str
    says: str
    given: tuple[str, ...]
    """All that applies, in order: one text for each of `statement.given`."""
    note: str
    corrects: str | None
    expect: str | None
    file: ClaimFile = field(repr=False)
    statement: Statement = field(repr=False)
    using: tuple[str, ...] = field(default=(), repr=False)
    """The ids of the file's claims that may serve as lemmas."""
    proof: tuple[Claim, ...] = field(default=(), repr=False)
    """Each line of its own proof, under this claim's assumptions and any that it draws in."""

    @property
    def assumptions(self) -> tuple[str, ...]:
        return self.given


@dataclass(frozen=True)
class _Condition:
    text: str
    node: Node
    notes: Notes


@dataclass(frozen=True)
class ClaimFile:
    name: str
    """The path as it was given."""
    title: str
    text: str = field(repr=False)
    """The TOML, whole."""
    names: Names = field(repr=False)
    given: tuple[str, ...] = field(repr=False)
    entries: tuple[Entry, ...] = field(repr=False)
    listed: tuple[Listed, ...] = field(repr=False)

    def __getstate__(self) -> dict[str, object]:
        # Parsed claims are cheaper to make again than to send to each worker.
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def actions(self) -> Actions:
        return self.names.actions

    @property
    def variables(self) -> Mapping[str, Variable]:
        return self.names.variables

    @property
    def indices(self) -> Mapping[str, str]:
        return self.names.indices

    @property
    def definitions(self) -> Mapping[str, Definition]:
        return self.names.definitions

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        claims, operations = [], sum(shared.notes.steps for shared in self._shared)
        for entry in self.entries:
            claim, steps = self._claim(entry)
            claims.append(claim)
            operations += steps
            self._limit(operations)
        return tuple(claims)

    def claim(
        self,
        says: str,
        given: Sequence[str] = (),
        *,
        id: str = "claim",
        inherit: bool = True,
        using: Sequence[str] = (),
        proof: Sequence[str] = (),
    ) -> Claim:
        """A new claim, in this file's terms."""
        given, using, proof = (
            (t,) if isinstance(t, str) else tuple(t) for t in (given, using, proof)
        )
        lemmas = tuple(self[lemma].id for lemma in using)
        return self._claim(Entry(id, says, given, inherit, using=lemmas, proof=proof))[0]

    def __getitem__(self, claim_id: str) -> Claim:
        for claim in self.claims:
            if claim.id == claim_id:
                return claim
        hint = suggestion(claim_id, (entry.id for entry in self.entries))
        raise InputError(f"{self.name}: no claim has the id `{claim_id}`. {hint}")

    def expression(self, text: str) -> Node:
        """An expression of any sort, in this file's terms."""
        with within(self.name):
            return self._read(text, Notes(itertools.count(1)))

    def formula(self, name: str, domains: Sequence[str] | None = None) -> Formula:
        """A definition with open parameters. Without `domains` it is a payoff: its last two
        parameters are the player and the profile, and the others have the sorts that fit."""
        definition = self.definitions.get(name)
        if definition is None or (domains is None and len(definition.parameters) < 2):
            example = f'"{name}(G, i, a)" = "..."' if domains is None else f'"{name}(...)" = "..."'
            raise InputError(f"{self.name}: this needs a definition {example} under [define].")
        if domains is not None and len(domains) != len(definition.parameters):
            wanted = ", ".join(domains)
            raise InputError(f"{self.name}: `{definition.head}` must take exactly: {wanted}.")
        errors = []
        for choice in [domains] if domains else itertools.islice(self._guesses(definition), 100):
            try:
                with within(self.name):
                    return self._formula(definition, choice, 0 if domains else len(choice) - 2)
            except InputError as error:
                errors.append(error)
        raise errors[0]

    def _guesses(self, payoff: Definition) -> Iterator[tuple[str, ...]]:
        declared = [self.variables.get(name) for name in payoff.parameters[:-2]]
        options = [[v.domain] if v else ["real", "graph", "vector"] for v in declared]
        return itertools.product(*options, ["player"], ["profile"])

    def _formula(self, definition: Definition, domains: Sequence[str], leading: int) -> Formula:
        notes = Notes(itertools.count(1))
        scope = scope_of(self.names, notes, definition.body)
        arguments: list[Meaning] = [
            FunctionVariable(name, self.variables[name])
            if domain in ("function", "distribution", "mixed")
            else build.variable(name if position < leading else f"{name}#0", domain)
            for position, (name, domain) in enumerate(
                zip(definition.parameters, domains, strict=True)
            )
        ]
        body = require(scope.expand(definition, arguments), ["number"], f"`{definition.head}`")
        parameters = tuple(argument for argument in arguments if isinstance(argument, Node))
        free = body.free - {parameter.value for parameter in parameters}
        for size in notes.sizes:
            body = build.guard(build.condition("eq", build.N, build.number(size)), body)
        variables = self._declared(free)
        return Formula(parameters, body, variables, self.actions, self._indices([body], variables))

    def _indices(self, trees: Sequence[Node], variables: Mapping[str, Variable]) -> dict[str, str]:
        if not self.indices:
            return {}
        sorts = {sort for v in variables.values() for sort in (v.domain, *v.parameters)}
        ranges = {n.value for tree in trees for n in tree.walk() if n.op in ("indices", "index")}
        return {
            sort: name for sort, name in self.indices.items() if sort in sorts or name in ranges
        }

    def _declared(self, names: frozenset[str] | set[str]) -> dict[str, Variable]:
        return {name: variable for name, variable in self.variables.items() if name in names}

    def _limit(self, operations: int) -> None:
        if operations > MAX_FILE_OPERATIONS:
            raise TooLargeError(
                f"{self.name}: its claims expand to more than {MAX_FILE_OPERATIONS:,} operations, "
                "which is the limit. Split the file."
            )

    def _read(self, text: str, notes: Notes, where: str | None = None) -> Node:
        scope = scope_of(self.names, notes, text)
        try:
            if where:
                return scope.read_as(scope.source.tree, ["condition"], where)
            return scope.read(scope.source.tree)
        except RecursionError:
            raise scope.source.error(scope.source.tree, syntax.TOO_DEEP, too_large=True) from None

    def _condition(self, text: str, serials: Iterator[int], owner: str, key: str) -> _Condition:
        notes = Notes(serials)
        try:
            return _Condition(text, self._read(text, notes, f"`{key}`"), notes)
        except InputError:
            with within(f"{self._place(text, owner)}, `{key}`"):
                raise

    def _place(self, text: str, claim_id: str) -> str:
        start = max(self.text.find(f'"{claim_id}"'), 0) if claim_id else 0
        position = self.text.find(text.strip().partition("\n")[0], start)
        line = f", line {self.text.count(chr(10), 0, position) + 1}" if position >= 0 else ""
        return f"{self.name}{line}, claim `{claim_id}`" if claim_id else f"{self.name}{line}"

    @cached_property
    def _shared(self) -> tuple[_Condition, ...]:
        serials, shared, operations = itertools.count(1), [], 0
        for text in self.given:
            shared.append(self._condition(text, serials, "", "given"))
            operations += shared[-1].notes.steps
            self._limit(operations)
        return tuple(shared)

    def _inherited(self, mentioned: set[str]) -> list[_Condition]:
        """The file's assumptions that share a variable with the claim, or with one that does."""
        while True:
            joined = [
                c for c in self._shared if c.notes.mentioned & mentioned or not c.notes.mentioned
            ]
            reached = mentioned.union(*(condition.notes.mentioned for condition in joined))
            if reached == mentioned:
                return joined
            mentioned = reached

    def _claim(self, entry: Entry) -> tuple[Claim, int]:
        """The claim, and the work that it took to read."""
        serials = itertools.count(_CLAIM_SERIALS)
        read: list[_Condition] = []
        for key, texts in (("given", entry.given), ("says", [entry.says]), ("proof", entry.proof)):
            for text in texts:
                read.append(self._condition(text, serials, entry.id, key))
                self._limit(sum(condition.notes.steps for condition in read))
        own, (says, *lines) = read[: len(entry.given)], read[len(entry.given) :]

        def stated(conclusion: _Condition) -> tuple[tuple[str, ...], Statement]:
            given = self._applying(entry, own, [says, conclusion], serials)
            mentioned = set().union(*(c.notes.mentioned for c in (conclusion, *given)))
            variables, nodes = self._declared(mentioned), tuple(c.node for c in given)
            tree = conclusion.node.named(" ".join(conclusion.text.split()))
            indices = self._indices([tree, *nodes], variables)
            statement = Statement(tree, nodes, variables, self.actions, indices)
            return tuple(condition.text for condition in given), statement

        texts, statement = stated(says)
        proof = []
        for number, line in enumerate(lines, 1):
            assumed, step = stated(line)
            name = f"{entry.id}, line {number}"
            proof.append(Claim(name, line.text, assumed, "", None, None, self, step, entry.using))
        labels = entry.note, entry.corrects, entry.expect
        claim = Claim(entry.id, entry.says, texts, *labels, self, statement, entry.using, (*proof,))
        return claim, sum(condition.notes.steps for condition in read)

    def _applying(
        self, entry: Entry, own: list[_Condition], said: list[_Condition], serials: Iterator[int]
    ) -> list[_Condition]:
        """The assumptions in order: the size that is written out, the file's, the claim's own."""
        mentioned = set().union(*(condition.notes.mentioned for condition in (*said, *own)))
        given = [*self._inherited(mentioned), *own] if entry.inherit else own
        sizes = sorted(set().union(*(condition.notes.sizes for condition in (*said, *given))))
        if len(sizes) > 1:
            raise InputError(
                f"{self._place(entry.says, entry.id)}: a graph or vector that is written out fixes "
                f"N, and these have {sizes[0]} and {sizes[1]} players. Give them one size."
            )
        for size in sizes:
            fixed = self._condition(f"N == {size}", serials, entry.id, "given")
            given = [fixed, *(condition for condition in given if condition.node != fixed.node)]
        return given
