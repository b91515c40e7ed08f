"""What a rule is, and how it is applied throughout a term."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from derive import language as L
from derive.language import Term
from derive.language.written import NAMES, inside, shows
from verify.simplification.advisor import Advisor, Rewrite
from verify.simplification.normal_forms import PRODUCTS, expanded, factors, form, tidy

Rule: TypeAlias = Callable[[Any, Advisor], Rewrite | None]


def everywhere(kinds: Any) -> Callable[[Rule], Rule]:
    """A rule for these classes, applied innermost first, and wherever else the reason is the same."""
    return lambda rule: lambda term, advisor: _applied(rule, kinds, term, advisor)


def _applied(rule: Rule, kinds: Any, term: Term, advisor: Advisor) -> Rewrite | None:
    reasons: list[str] = []

    def visit(part: Term) -> Term:
        if isinstance(part, NAMES) or (rule, part) in advisor.idle or not shows(part, kinds):
            return part
        if (changed := inside(part, visit)) is not part:
            bracket = not _scaled_bracket(part) and _scaled_bracket(changed)
            return expanded(changed, bracket) if bracket else changed
        step = rule(part, advisor) if isinstance(part, kinds) else None
        if step and form(tidy(step.term)) != form(part) and step.reason in (reasons or [step.reason]):
            reasons.append(step.reason)
            return step.term
        if not reasons:
            advisor.idle.add((rule, part))
        return part

    changed = visit(term)
    return Rewrite(tidy(changed), reasons[0]) if reasons else None


def _scaled_bracket(term: Term) -> Term | None:
    """The a + b of (1/n)(a + b). A rule that leaves such a bracket multiplies it out in the same line."""
    parts = factors(term) if isinstance(term, PRODUCTS) and not isinstance(term, L.Power) else ()
    long = [part for part in parts if not (part.shape.is_scalar and isinstance(part, (*NAMES, L.Inverse)))]
    return long[0] if len(long) == 1 and isinstance(long[0], L.Sum) else None
