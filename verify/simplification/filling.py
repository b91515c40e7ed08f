"""Filling in a jump: both sides are worked out until they look the same."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

from derive import language as L
from derive.language import Chain, Claim, Relation, Step, Term
from derive.language.printing import text
from verify.judge import Verdict, certify, judge
from verify.mutations import Site, sites
from verify.numeric.evaluation.truth import as_relation
from verify.numeric.evidence import Settings
from verify.simplification.advisor import Advisor
from verify.simplification.arguments import require_claim
from verify.simplification.moves import algebra
from verify.simplification.moves.rules import MULTIPLY_OUT, Move
from verify.simplification.moves.working import EVALUATING, OPENINGS, lines
from verify.simplification.syntax import NAMES, size
from verify.simplification.terms.monomials import flattened, form, monomial, tidy, times

BRIEF = 5
_BACKWARDS = {MULTIPLY_OUT: "take out the common factor", "expand the square": "complete the square"}


class _Line(NamedTuple):
    sign: str
    term: Term
    reason: str


def fill(claim: Claim, settings: Settings = Settings()) -> Chain | None:  # noqa: B008
    """A chain from one side of a proved claim to the other, each step proved. None if it is not proved.

    The claim's open provisos are among the chain's statements.
    """
    require_claim(claim)
    if not (proved := _as_proved(claim, settings)):
        return None
    step, advisor = proved

    def holds(link: Claim) -> bool:
        judgement = judge(link, settings)
        return judgement.verdict is Verdict.PROVED and not judgement.provided

    if chain := _checked(step.lhs, _merged(_route(step, advisor)), advisor.claim.given, holds):
        return chain
    return Chain(step.lhs, claim.given, (Step(replace(claim, statement=step), _reason(step, advisor)),))


def outline(claim: Claim, settings: Settings) -> Chain | None:
    """As `fill`, but quick, and None unless a few lines will do.

    The kernel checks each step, and the examples of the whole claim stand in for those of the steps.
    """
    if not (proved := _as_proved(claim, settings)):
        return None
    step, advisor = proved

    def holds(link: Claim) -> bool:
        return all(certify(Claim(part, link.given)).is_proved for part in (link.statement, *link.provisos))

    route = _merged(_brief_route(step, advisor))
    return _checked(step.lhs, route, advisor.claim.given, holds) if 1 < len(route) <= BRIEF else None


def _as_proved(claim: Claim, settings: Settings) -> tuple[Relation, Advisor] | None:
    judgement, step = judge(claim, settings), as_relation(claim.statement)
    if judgement.verdict is not Verdict.PROVED or step is None:
        return None
    return step, Advisor(Claim(step, (*claim.given, *(p for p in judgement.provided if p in claim.provisos))))


def _route(step: Relation, advisor: Advisor) -> list[_Line]:
    if step.sign != "=":
        return _bridged(step, advisor)
    core, put = _core(step, advisor)
    routes = [_meeting(core, partial(lines, advisor=advisor, rules=rules)) for rules in OPENINGS]
    route = min(filter(None, [*routes, _by_inverse(core, advisor)]), key=_length, default=None)
    return _within(route or _bridged(core, advisor), put)


def _brief_route(step: Relation, advisor: Advisor) -> list[_Line]:
    if step.sign != "=":
        return []
    core, put = _core(step, advisor)
    route = _meeting(core, lambda side: islice(lines(side, advisor, OPENINGS[-1], proving=False), BRIEF - 1))
    return _within(route, put)


def _core(step: Relation, advisor: Advisor) -> tuple[Relation, Callable[[Term], Term]]:
    """The smallest equal parts in which the sides differ, and how to put such a part in its surroundings."""
    for left, right in reversed(list(_differences(step.lhs, step.rhs))):
        core = Relation(left.term, "=", right)
        if certify(Claim(core, advisor.given)).is_proved:
            return core, left.put
    return step, lambda term: term


def _differences(lhs: Term, rhs: Term) -> Iterator[tuple[Site, Term]]:
    """Ever smaller parts, for as long as all that surrounds them is the same on both sides."""
    left, right, put = lhs, rhs, None
    while (
        type(left) is type(right)
        and not isinstance(left, NAMES)
        and len(left.children) == len(right.children)
    ):
        pairs = zip((site for site in sites(left) if site.parent is left), right.children, strict=False)
        match [(site, other) for site, other in pairs if site.term is not other]:
            case [(site, Term() as other)] if site.term.shape == other.shape and site.put(other) is right:
                put = site.put if put is None else partial(lambda f, g, term: f(g(term)), put, site.put)
                left, right = site.term, other
                yield replace(site, put=put), other
            case _:
                return


def _within(route: Sequence[_Line], put: Callable[[Term], Term]) -> list[_Line]:
    inner = [line._replace(term=put(line.term)) for line in route]
    return [*(line._replace(term=flattened(line.term)) for line in inner[:-1]), *inner[-1:]]


def _length(route: Sequence[_Line]) -> int:
    return sum(size(line.term) for line in route)


def _meeting(step: Relation, work: Callable[[Term], Iterator[Move]]) -> list[_Line]:
    """The shortest way along the lines of the left side and back along those of the right, if they meet."""
    left, right = [Move(step.lhs, "")], [Move(step.rhs, "")]
    for side, other in ((left, right), (right, left)):
        goal = form(tidy(other[0].term))
        for move in work(side[0].term) if form(tidy(side[0].term)) != goal else ():
            side.append(move)
            if form(move.term) == goal:
                break
        if meeting := _first_meeting(left, right):
            return _joined_at(left[: meeting[0] + 1], right[: meeting[1] + 1])
    return []


def _first_meeting(left: Sequence[Move], right: Sequence[Move]) -> tuple[int, int] | None:
    """The lines of the two sides that look the same, after the fewest moves in all."""
    places = {form(tidy(move.term)): i for i, move in reversed(list(enumerate(left)))}
    forms = enumerate(form(tidy(move.term)) for move in right)
    return min(((places[key], j) for j, key in forms if key in places), key=sum, default=None)


def _joined_at(left: Sequence[Move], right: Sequence[Move]) -> list[_Line]:
    """Down one side and up the other, whose last lines look the same."""
    down, up = _forwards(left), _backwards(right)
    if down and up and left[-1].reason == right[-1].reason:
        # The move is undone at once, so it is no reason.
        down.pop()
        up[0] = up[0]._replace(reason=_rearranging(left[-2].term, up[0].term))
    route = [*down, *up]
    return [*route[:-1], _Line("=", right[0].term, route[-1].reason if route else "collect terms")]


def _rearranging(before: Term, after: Term) -> str:
    """What takes one to the other, if they differ only in brackets, order or names."""
    advisor = Advisor(Claim(L.relation(before, "=", after)))
    for rule in (algebra.multiply_out, algebra.align, algebra.definition):
        down, up = (rule(tidy(term), advisor) for term in (before, after))
        if form(down.term if down else tidy(before)) == form(up.term if up else tidy(after)):
            if down:
                return down.reason
            return _BACKWARDS.get(up.reason, up.reason) if up else "collect terms"
    return "rearrange"


def _by_inverse(step: Relation, advisor: Advisor) -> list[_Line]:
    """A⁻¹C = B is shown by working out AB."""
    first, *rest = monomial(step.lhs).word or (step.lhs,)
    if not isinstance(first, L.Inverse) or step.lhs.shape.is_scalar:
        return []
    remainder = times(monomial(step.lhs).scale.term, L.identity(first.shape.rows), *rest)
    product = Relation(remainder, "=", L.Product((first.of, step.rhs)))
    route = _meeting(product, partial(lines, advisor=advisor, rules=OPENINGS[0]))
    inner = [line._replace(term=L.Product((first, line.term))) for line in route]
    return [*inner, _Line("=", step.rhs, f"{text(first.of)} cancels its inverse")] if route else []


def _bridged(step: Relation, advisor: Advisor) -> list[_Line]:
    """Each side is evaluated, and the prover crosses what is left between them."""
    left, right = ([Move(side, ""), *lines(side, advisor, EVALUATING)] for side in (step.lhs, step.rhs))
    gap = Relation(left[-1].term, step.sign, right[-1].term)
    return [*_forwards(left), _Line(step.sign, gap.rhs, _reason(gap, advisor)), *_backwards(right)]


def _reason(gap: Relation, advisor: Advisor) -> str:
    return advisor.since(gap, "the difference is never negative" if gap.is_order else algebra.rules_for(gap))


def _forwards(side: Sequence[Move]) -> list[_Line]:
    return [_Line("=", *move) for move in side[1:]]


def _backwards(side: Sequence[Move]) -> list[_Line]:
    pairs = pairwise(reversed(side))
    return [_Line("=", earlier.term, _BACKWARDS.get(later.reason, later.reason)) for later, earlier in pairs]


def _merged(route: Sequence[_Line]) -> list[_Line]:
    """One reason twice running makes one line."""
    kept = (line for line, after in pairwise(route) if (line.sign, line.reason) != (after.sign, after.reason))
    return [*kept, *route[-1:]]


def _checked(
    start: Term, route: Sequence[_Line], given: tuple[L.Statement, ...], holds: Callable[[Claim], bool]
) -> Chain | None:
    """A line that is not proved is passed over. There is no chain if that is the last one."""
    steps: list[Step] = []
    pending: list[_Line] = []
    reached = start
    for line in route:
        pending.append(line)
        sign = next((earlier.sign for earlier in pending if earlier.sign != "="), "=")
        if holds(claim := Claim(Relation(reached, sign, line.term), given)):
            steps.append(Step(claim, "; ".join(dict.fromkeys(earlier.reason for earlier in pending))))
            reached, pending = line.term, []
    return Chain(start, given, tuple(steps)) if steps and not pending else None
