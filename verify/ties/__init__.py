"""Under a derivative or a limit, a symbol that a hypothesis ties to the variable moves with it.

Both judges hold every other symbol fixed. So given z = Ax they are asked about ∇ₓ xᵀAx, not ∇ₓ xᵀz.
`derivatives` and `limits` find the ties, and `solving` gives the formula by which a symbol moves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeVar, cast

from derive import language as L
from derive.language import Claim
from derive.language.node import per_node
from derive.language.printing import text
from derive.language.provisos import moments_in
from verify.budget import budgeted_cache
from verify.ties import derivatives, limits
from verify.ties.solving import Motion, TieReading

__all__ = ["TieReading", "Ties", "ties"]

N = TypeVar("N", bound=L.Node)
_JUMP = "a derivative cannot be taken inside an expectation across a jump, such as that of x/|x|"


@dataclass(frozen=True)
class Ties:
    """`moved` maps each derivative and limit that holds a tied symbol to the same with the symbol moving."""

    moved: Mapping[L.Term, L.Term]
    equations: frozenset[L.Statement] = frozenset()  # by which they move
    names: str = ""  # of the tied symbols
    possible: frozenset[TieReading] = frozenset(
        TieReading
    )  # the claim is false only if it fails in all of these
    sufficient: frozenset[TieReading] = frozenset(
        TieReading
    )  # and true if it holds in one, or in all possible
    doubt: str = ""  # why it must stay unchecked

    def read(self, claim: Claim, reading: TieReading) -> Claim:
        if reading is TieReading.FIXED or not self.moved:
            return claim
        given = tuple(self.written_in(statement, reading) for statement in claim.given)
        return Claim(self.written_in(claim.statement, reading), given, claim.hints)

    def written_in(self, statement: L.Statement, reading: TieReading) -> L.Statement:
        return L.replace(statement, self.moved) if reading is TieReading.MOVING and self.moved else statement

    def decide(self, holds: Callable[[TieReading], bool | None]) -> bool | None:
        """Whether the claim holds, from whether it does in each reading. None if they leave it open."""
        answers = set()
        for reading in self.readings:
            if (answer := holds(reading)) and reading in self.sufficient:
                return True
            answers.add(answer)
        return answers.pop() if len(answers) == 1 else None

    @property
    def readings(self) -> list[TieReading]:
        """The possible ones, the likeliest first."""
        if not self.moved:
            return [TieReading.FIXED]
        return sorted(
            self.possible, key=lambda each: (each not in self.sufficient, each is TieReading.MOVING)
        )


def ties(claim: Claim) -> Ties:
    """May raise OutOfBudget."""
    return _ties(claim) if any(map(_binds, (claim.statement, *claim.given))) else Ties({})


@per_node
def _binds(node: L.Node) -> bool:
    return any(isinstance(part, L.Derivative | L.Limit | L.At | L.Call | L.UpTo) for part in node.parts)


@budgeted_cache(1024)
def _ties(claim: Claim) -> Ties:
    moved: dict[L.Term, L.Term] = {}
    motions: list[Motion] = []

    @cache
    def visit(node: N) -> N:
        inner = node.map(visit)
        if not isinstance(inner, L.Derivative | L.Limit):
            return inner
        motion = (
            limits.motion(inner, claim) if isinstance(inner, L.Limit) else derivatives.motion(inner, claim)
        )
        motions.append(motion)
        if motion.term is not node:
            moved[cast(L.Term, node)] = motion.term
        return cast(N, motion.term)

    for statement in filter(_binds, (claim.statement, *claim.given)):
        visit(statement)
    tied = [motion for motion in motions if motion.symbols]
    doubts = [
        *(motion.doubt for motion in motions if motion.doubt),
        *_of_laws(claim),
        *limits.of_remainder(claim),
    ]
    return Ties(
        moved,
        frozenset(equation for motion in tied for equation in motion.equations),
        " and ".join(dict.fromkeys(text(symbol) for motion in tied for symbol in motion.symbols)),
        frozenset().union(*(motion.possible for motion in tied)),
        frozenset(TieReading).intersection(*(motion.sufficient for motion in tied)),
        next(iter(doubts), ""),
    )


def _of_laws(claim: Claim) -> Iterator[str]:
    for variable, value, body in _bindings(claim.statement):
        if value is not variable and variable not in claim.random:
            yield from _of_law(variable, body, claim)
    for part in claim.unfold(claim.statement).parts:
        if isinstance(part, L.Derivative):
            yield from _of_law(part.variable, part.body, claim)
            if L.may_jump(part, claim.random):
                yield _JUMP


def _bindings(statement: L.Statement) -> Iterator[tuple[L.Symbol, L.Term, L.Term]]:
    """Each variable that is given a value, with the value and the term that it is put in."""
    for part in statement.parts:
        if isinstance(part, L.At):
            yield part.variable, part.value, part.body
        elif isinstance(part, L.Call):
            for parameter, argument in zip(part.function.parameters, part.arguments, strict=True):
                yield parameter, argument, part.function.body


def _of_law(variable: L.Symbol, body: L.Term, claim: L.Claim) -> Iterator[str]:
    """The judges hold every law fixed when a variable moves, though a law may be stated in it."""
    if not moments_in(body):
        return
    for statement in claim.given:
        symbols = L.free_symbols(statement)
        if variable in symbols and any(symbol in claim.random for symbol in symbols):
            yield (
                f"a change of {text(variable)} in an expectation may or may not vary the law "
                f"'{text(statement)}'; define the random symbol from centred noise instead"
            )
