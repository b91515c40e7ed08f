"""A step under its premises: it passes if some of them imply it, and is refuted only under all of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from derive.reader.formula import FormulaError, Scope
from derive.reader.roles.conditions import Premise
from derive.reader.roles.quoting import origin_of
from derive.reader.roles.steps import Step
from derive.reader.roles.symbols import mentions
from verify.checking.documents.outcomes import Outcome, best, holds, outcomes
from verify.judge import Verdict
from verify.numeric.evidence import Settings


def as_consequence(step: Step, alone: Sequence[Outcome], settings: Settings) -> Sequence[Outcome]:
    """`alone` are the outcomes without any premise."""
    link = step.link._replace(lhs=step.unknown) if step.unknown else step.link
    usable, unread = _sorted_premises(step, settings)
    found = alone
    standing = [premise for premise in usable if not premise.has_lapsed]
    for premises in _selections(standing):
        found = outcomes(step.scope, link, premises, settings)
        if best(found).verdict.holds:
            return found
    if lapsed := [premise.origin.text for premise in usable if premise.has_lapsed]:
        found = outcomes(step.scope, link, usable, settings)
        if best(found).verdict.holds:
            message = f"it holds if {' and '.join(lapsed)}, which the text seems to have left behind"
            help = "if that still holds, mark its display with `verify: assume`"
            return [best(found).unchecked("it needs a supposition that may have ended", message, help)]
    if (scope := _with_abbreviations(step.scope, standing)) is not step.scope:
        abbreviated = outcomes(scope, link, (), settings)
        if best(abbreviated).verdict.holds:
            return abbreviated
    outcome = best(found)
    if best(alone).verdict is Verdict.ILL_FORMED:  # no premise mends shapes
        return alone if outcome.verdict.is_alarm else found
    if unread:
        message = f"it may follow from {unread[-1].origin.text}, which was not read"
        return [outcome.unchecked("it comes after a condition that was not read", message)]
    if outcome.verdict is Verdict.ILL_FORMED:
        return [outcome.unchecked("the equations that it follows from contradict each other")]
    if step.unknown and outcome.verdict.is_alarm:
        solution = [Premise(link, step.origin)]
        if all(holds(step.scope, premise.link, solution, settings) for premise in usable):
            return [outcome.unchecked("it is one solution of the condition, and there are others")]
    return found


def _sorted_premises(step: Step, settings: Settings) -> tuple[list[Premise], list[Premise]]:
    """Those that can be used, and those that were not read. An identity or an unrelated one is neither."""
    usable, unread = [], []
    names = set(mentions(step.scope, step.link.lhs, step.link.rhs))
    for premise in step.premises:
        is_shared = not names.isdisjoint(premise.names) and (premise.is_recent or premise.link.sign == "=")
        is_related = is_shared or (premise.is_recent and not premise.is_lasting)
        outcome = best(outcomes(step.scope, premise.link, (), settings))
        if outcome.reading is None or outcome.reading.claim is None or premise.doubt:
            unread += [premise] if is_related else []
        elif not outcome.verdict.holds and (is_related or not outcome.reading.doubts):
            usable.append(premise)
    return usable, unread


def _selections(premises: Sequence[Premise]) -> Iterator[Sequence[Premise]]:
    """Fewer premises make a shorter proof, and one wrong equation among them does no harm."""
    if len(premises) > 1:
        yield premises[-1:]
        # A new supposition, or a case such as "if a < 0", may contradict the earlier ones.
        if premises[-1].link.sign == "=" and not premises[-1].is_lasting:
            yield premises[:-1]
    if premises:
        yield premises


def _with_abbreviations(scope: Scope, premises: Sequence[Premise]) -> Scope:
    """A premise that gives an undeclared symbol its value defines it, so it is random if its value is."""
    for premise in premises:
        lhs, sign, rhs = premise.link
        name = scope.target(lhs) if sign == "=" else None
        if name and not (name.declared or name.fixed or name.name in scope.mentions(rhs)):
            with suppress(FormulaError):
                scope = scope.define(
                    lhs, rhs, origin_of(premise.link._replace(sign=":="), premise.origin.span)
                )
    return scope
