"""Filling in a jump: both sides are worked out until they look the same."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from derive import language as L
from derive.language import Chain, Claim, Step, Term
from verify.explain import moves
from verify.explain.advisor import Advisor
from verify.explain.monomials import form, size, tidy
from verify.explain.moves import Move, Rule
from verify.explain.working import EVALUATING, OPENINGS, lines
from verify.judge import Verdict, judge
from verify.numeric.evidence import Settings
from verify.numeric.truth import as_relation

_BACKWARDS = {moves.MULTIPLY_OUT: "take out the common factor", "expand the square": "complete the square"}


class _Line(NamedTuple):
    sign: str
    term: Term
    reason: str


def fill(claim: Claim, settings: Settings = Settings()) -> Chain | None:  # noqa: B008
    """A chain from one side of a proved claim to the other, each step proved. None if it is not proved.

    The claim's open provisos are among the chain's statements.
    """
    judgement, step = judge(claim, settings), as_relation(claim.statement)
    if judgement.verdict is not Verdict.PROVED or step is None:
        return None
    given = (*claim.given, *judgement.provided)
    advisor = Advisor(Claim(step, given))
    meetings = (_meeting(step, advisor, rules) for rules in OPENINGS if step.sign == "=")
    route = min(filter(None, meetings), key=_length, default=None) or _bridged(step, advisor)
    whole = Step(replace(claim, statement=step), _reason(step, advisor))
    steps = _judged(step.lhs, _merged(route), given, settings)
    return Chain(step.lhs, given, steps) if steps else Chain(step.lhs, claim.given, (whole,))


def _length(route: Sequence[_Line]) -> int:
    return sum(size(line.term) for line in route)


def _meeting(step: L.Relation, advisor: Advisor, rules: Sequence[Rule]) -> list[_Line] | None:
    """The shortest way along the lines of the left side, and back along those of the right."""
    left, right = [Move(step.lhs, "")], [Move(step.rhs, "")]
    for side, other in ((left, right), (right, left)):
        goal = form(tidy(other[0].term))
        for move in lines(side[0].term, advisor, rules) if form(tidy(side[0].term)) != goal else ():
            side.append(move)
            if form(move.term) == goal:
                break
        places = {form(tidy(move.term)): k for k, move in reversed(list(enumerate(left)))}
        meetings = [
            (places[key], k) for k, move in enumerate(right) if (key := form(tidy(move.term))) in places
        ]
        if meetings:
            i, j = min(meetings, key=sum)
            route = [*_forwards(left[: i + 1]), *_backwards(right[: j + 1])] or [
                _Line("=", step.rhs, "collect terms")
            ]
            return [*route[:-1], route[-1]._replace(term=step.rhs)]
    return None


def _bridged(step: L.Relation, advisor: Advisor) -> list[_Line]:
    """Each side is evaluated, and the prover crosses what is left between them."""
    left, right = ([Move(side, ""), *lines(side, advisor, EVALUATING)] for side in (step.lhs, step.rhs))
    gap = L.Relation(left[-1].term, step.sign, right[-1].term)
    return [*_forwards(left), _Line(step.sign, gap.rhs, _reason(gap, advisor)), *_backwards(right)]


def _reason(gap: L.Relation, advisor: Advisor) -> str:
    otherwise = (
        "the difference is made of nonnegative terms" if gap.is_order else moves.rules_for(gap.lhs, gap.rhs)
    )
    return advisor.since(gap, otherwise)


def _forwards(side: Sequence[Move]) -> list[_Line]:
    return [_Line("=", *move) for move in side[1:]]


def _backwards(side: Sequence[Move]) -> list[_Line]:
    pairs = zip(side[-2::-1], side[::-1], strict=False)
    return [_Line("=", earlier.term, _BACKWARDS.get(later.reason, later.reason)) for earlier, later in pairs]


def _merged(route: Sequence[_Line]) -> list[_Line]:
    """One reason twice running makes one line."""
    pairs = zip(route, route[1:], strict=False)
    return [
        *(line for line, after in pairs if (line.sign, line.reason) != (after.sign, after.reason)),
        route[-1],
    ]


def _judged(
    start: Term, route: Sequence[_Line], given: tuple[L.Statement, ...], settings: Settings
) -> tuple[Step, ...]:
    """A line that is not proved, or that brings a proviso of its own, is passed over. Empty if the last is."""
    steps: list[Step] = []
    pending: list[_Line] = []
    for line in route:
        pending.append(line)
        sign = next((earlier.sign for earlier in pending if earlier.sign != "="), "=")
        claim = Claim(L.Relation(start, sign, line.term), given)
        judgement = judge(claim, settings)
        if judgement.verdict is Verdict.PROVED and not judgement.provided:
            steps.append(Step(claim, "; ".join(dict.fromkeys(earlier.reason for earlier in pending))))
            start, pending = line.term, []
    return () if pending else tuple(steps)
