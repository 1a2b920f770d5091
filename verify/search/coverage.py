"""What was covered at one size."""

from dataclasses import dataclass

from ...symbolic.exact.values import Assignment
from ..findings import Step
from .problem import Problem
from .sizes import Size


@dataclass(frozen=True, kw_only=True)
class Covered:
    players: int
    others: tuple[int, ...] = ()
    """The problem's `open_sizes`."""
    sampled: frozenset[str] = frozenset()
    """The discrete variables that were not listed whole."""
    unlabelled: frozenset[str] = frozenset()
    rows: int = 0
    """How many values of the parameters were tried."""
    vacuous: bool = False
    """Whether the assumptions were shown to hold nowhere at this size."""
    held: int = 0
    """Points that surely meet the assumptions, and at which the claim surely holds."""
    unsettled: int = 0
    """Points that arrays left in doubt, and that the plain evaluator did not settle."""
    undecided: str | None = None
    """Why the plain evaluator could not settle a point that it tried."""
    suspected: bool = False
    """Whether the claim seems false at such a point."""
    out_of_order: bool = False
    """Whether the search stopped at a counterexample before all with fewer edges were read."""
    solved: int = 0
    """Points that the solver put on the assumptions, and at which the claim holds in floats."""
    scanned: bool = False
    """Whether it did so on every graph."""
    rounded: bool = False
    effort: float = 0
    counterexample: Assignment | None = None
    undefined: Assignment | None = None
    example: Assignment | None = None
    symbolic: Step | None = None
    """How every value of the parameters was covered, in every case before any counterexample."""
    is_proved: bool = False
    """Whether the plain evaluator and the solvers did that with no help from array code."""
    late: bool = False
    """Whether Z3 was stopped by its clock, and not by its count of work."""

    @property
    def size(self) -> Size:
        return Size(self.players, self.others)

    @property
    def open(self) -> int:
        """The points that no method decided."""
        return 0 if self.symbolic else self.unsettled

    @property
    def is_tested(self) -> bool:
        """Whether some cases met the assumptions, and most of those were decided."""
        if self.symbolic:
            return bool(self.example)
        return self.held >= max(1, self.unsettled) or self.solved > self.unsettled

    @property
    def is_unmet(self) -> bool:
        """Whether no point that was tried met the assumptions, though others may."""
        met = self.solved or self.held or self.unsettled or self.counterexample or self.undefined
        return not (met or self.vacuous or self.symbolic)

    def is_whole(self, problem: Problem) -> bool:
        listed = not (self.sampled or self.unsettled or self.out_of_order or problem.parameters)
        return listed or self.vacuous or self.symbolic is not None
