"""What is said about one result. The terminal, the page and the erratum all lay this out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Rational

from ...symbolic.exact.values import Assignment, FunctionTable, Value, value_text
from ...symbolic.language.claims import Claim, ClaimFile
from ..verdicts import Repair, ResultData
from .layout import Aside, Field, Formula, Inline, Line, Section, Sign, Typed
from .structure import structure_of
lazy from . import drawing

EQUALS = Sign("=")


def file_of(result: ResultData) -> ClaimFile | None:
    return result.claim.file if isinstance(result.claim, Claim) else None


def series(texts: Sequence[str], file: ClaimFile | None) -> list[Inline]:
    pieces: list[Inline] = [piece for text in texts for piece in ("; ", Formula(text, file))]
    return pieces[1:]


def section(result: ResultData, position: int = 0, relatives: Iterable[Field] = ()) -> Section:
    fields = [
        *_statement(result),
        *_evidence(result),
        *_own_proof(result),
        *relatives,
        *_remarks(result),
    ]
    return Section(result.id, fields, result.verdict, position)


def _prose(text: str, file: ClaimFile | None) -> list[Inline]:
    """Our own sentences, in which backquotes mark the claim language."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        return [text]
    return [Formula(piece, file) if k % 2 else piece for k, piece in enumerate(pieces) if piece]


def _statement(result: ResultData) -> Iterator[Field]:
    claim, file = result.claim, file_of(result)
    yield Field("Claim", "claim", [[Formula(claim.says, file) if file else claim.says]])
    if claim.assumptions and file:
        yield Field("Assuming", "assuming", [series(claim.assumptions, file)])
    elif claim.assumptions:
        yield Field("Our settings", "assuming", [[text] for text in claim.assumptions])


def _point(result: ResultData) -> Iterator[Field]:
    claim, file = result.claim, file_of(result)
    if not isinstance(claim, Claim):
        return
    if (witness := result.witness) is not None:
        lines = _assignment(witness, claim)
        yield Field(
            "Counterexample", "witness", lines, (), lambda: drawing.drawings(claim, witness)
        )
    if (point := result.undefined_at) is not None:
        yield Field(
            "Undefined at",
            "",
            _assignment(point, claim),
            (),
            lambda: drawing.drawings(claim, point),
        )
    if result.sides:
        sides = [_side(Formula(side.text, file), side.value) for side in result.sides]
        yield Field("Values there", "there", sides)


def _evidence(result: ResultData) -> Iterator[Field]:
    file, label = file_of(result), "Reason" if result.verdict == "unknown" else "Scope"
    yield from _point(result)
    yield Field(label, label.lower(), [_prose(result.scope, file)])
    if result.using:
        lemmas = [piece for lemma in result.using for piece in ("; ", _lemma(lemma))]
        yield Field("Lemmas", "using", [lemmas[1:]])
    if result.steps:
        yield _steps("Proof" if result.verdict == "proved" else "Steps", "steps", result)
    if result.stuck_at:
        yield Field("The prover stops at", "stuck at", [[Formula(result.stuck_at, file)]])
    if result.repair:
        yield from _repair(result.repair, file)
    if result.charts:
        yield Field("Figures" if result.charts[1:] else "Figure", "", [], (), lambda: result.charts)


def _lemma(lemma: ResultData) -> str:
    return lemma.id if lemma.verdict == "proved" else f"not {lemma.id}, which is {lemma.verdict}"


def first_failure(result: ResultData) -> str:
    """What a referee wants to know of a claim's own proof."""
    if (number := result.failing_line) is None:
        return "every line is proved"
    if result.lines[number - 1].verdict != "refuted":
        return f"line {number} is the first that is not proved"
    earlier = all(line.verdict == "proved" for line in result.lines[: number - 1])
    return f"line {number} is the first {'to fail' if earlier else 'that is shown to be false'}"


def _own_proof(result: ResultData) -> Iterator[Field]:
    if not result.lines:
        return
    file = file_of(result)
    lines = [[Formula(line.claim.says, file), " ", Aside(line.verdict)] for line in result.lines]
    yield Field("The given proof", "proof", lines, [0] * len(lines))
    yield Field("Its lines", "lines", [[first_failure(result)]])
    if result.failing_line:
        for field in _evidence(result.lines[result.failing_line - 1]):
            label = f"Line {result.failing_line}: {field.label.lower()}"
            yield replace(field, label=label, short=field.short and f" {field.short}")


def _remarks(result: ResultData) -> Iterator[Field]:
    claim, file = result.claim, file_of(result)
    if result.unneeded is not None:
        spare = series(result.unneeded, file)
        yield Field(
            "Not needed", "not needed", [spare or ["no proof was found with fewer assumptions"]]
        )
    if claim.note:
        yield Field("Note", "note", [[claim.note]])
    if claim.expect and not result.as_expected:
        yield Field("Expected", "", [[f"{claim.expect}, which this verdict does not meet"]])
    if file:
        yield Field("As typed", "", [[Typed(claim.says)]])


def _steps(label: str, short: str, result: ResultData) -> Field:
    file, lines = file_of(result), []
    for step in result.steps:
        parts = [x if isinstance(x, str) else Formula(x.text, file) for x in step.parts]
        lines.append([*(parts or _prose(step.text, file)), " ", Aside(step.rule)])
    return Field(label, short, lines, [step.depth for step in result.steps])


def _side(left: Formula, value: str) -> Line:
    exact, _, rounded = (part.strip() for part in value.partition("≈"))
    return [
        left,
        *([EQUALS, Formula(exact)] if exact else []),
        *([Sign("≈"), Formula(rounded)] if rounded else []),
    ]


def _assignment(point: Assignment, claim: Claim) -> list[Line]:
    """Numbers share a line, and each larger value has its own."""
    numbers: list[Inline] = []
    structure = structure_of(point, claim.statement)
    lines: list[Line] = [[structure.heading()]] if structure else []
    for name, value in point.items():
        left = Formula(name, None, [name])
        if structure and (told := structure.lines(value)):
            lines += [[left, told[0]], *([line] for line in told[1:])]
        elif isinstance(value, FunctionTable):
            lines.append(_table(left, value))
        elif isinstance(value, Rational):
            numbers += ["; ", left, EQUALS, Formula(value_text(value))]
        else:
            lines.append([left, EQUALS, Formula(value_text(value))])
    return [numbers[1:], *lines]


def _table(name: Formula, function: FunctionTable) -> Line:
    def call(arguments: Sequence[Value]) -> Formula:
        return replace(name, text=f"{name.text}({', '.join(map(value_text, arguments))})")

    rows = ((call(x), EQUALS, Formula(value_text(y)), "; ") for x, y in function.table)
    rest = (name, EQUALS, Formula(value_text(function.default)))
    return [
        *(piece for row in rows for piece in row),
        *rest,
        " elsewhere" if function.table else " everywhere",
    ]


def _repair(repair: Repair, file: ClaimFile | None) -> Iterator[Field]:
    correction, result = repair.correction, repair.result
    if correction.residual:
        yield Field(
            "Residual", "residual", [["left - right = ", Formula(correction.residual, file)]]
        )
    if repair.withheld:
        yield Field("Residual", "residual", [[f"withheld: {repair.withheld}"]])
    lines: list[Line] = [[Formula(correction.says, file)]] if correction.says else []
    if correction.given:
        lines.append(["assume ", *series(correction.given, file)])
    if result.verdict == "proved":
        yield Field("Correction", "correction", [*lines, ["which is proved"]])
        yield _steps("Its proof", "", result)
    else:
        searched = ["which is only checked: ", *_prose(result.scope, file)]
        yield Field("Correction", "correction", [*lines, searched])
