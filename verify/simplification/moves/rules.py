"""What a move and a rule are, and how a rule is applied throughout a term."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from derive import language as L
from derive.language import Term
from derive.language.printing import text
from verify.simplification.advisor import Advisor
from verify.simplification.syntax import NAMES, inside
from verify.simplification.terms.monomials import form, monomial, tidy
from verify.simplification.terms.products import distributed

MULTIPLY_OUT = "multiply out"


class Move(NamedTuple):
    term: Term
    reason: str


Rule: TypeAlias = Callable[[Term, Advisor], Move | None]


def everywhere(rule: Rule) -> Rule:
    """The rule at its first place, innermost first, and at every other where the reason is the same."""

    def applied(term: Term, advisor: Advisor) -> Move | None:
        reasons: list[str] = []

        def visit(part: Term) -> Term:
            if (rule, part) in advisor.idle:
                return part
            if (changed := inside(part, visit)) is not part:
                has_new_bracket = _is_scaled_sum(changed) and not _is_scaled_sum(part)
                return distributed(changed) if has_new_bracket else changed
            move = rule(part, advisor)
            if move and form(tidy(move.term)) != form(part) and (not reasons or move.reason == reasons[0]):
                reasons.append(move.reason)
                return move.term
            if not reasons:
                advisor.idle.add((rule, part))
            return part

        changed = visit(term)
        return Move(tidy(changed), reasons[0]) if reasons else None

    return applied


def _is_scaled_sum(term: Term) -> bool:
    """Such as (1/n)(a + b). A move that would make one multiplies it out at once."""
    whole = monomial(term)
    factors = [*whole.word, *(s for s, k in whole.scalars if k > 0 and not isinstance(s, NAMES))]
    return len(factors) == 1 and isinstance(factors[0], L.Sum) and not isinstance(term, L.Sum | L.Power)


def defining(term: Term, advisor: Advisor, among: Iterable[Term]) -> Move | None:
    """Write out the one of these names that rests on the most others, so that each is written out once."""
    name = max(
        (part for part in among if isinstance(part, L.Defined)), key=lambda name: name.depth, default=None
    )
    if name is None:
        return None
    move = Move(name.body, f"definition of {text(name)}")
    return everywhere(lambda part, _: move if part is name else None)(term, advisor)
