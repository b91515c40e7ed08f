"""Why a step that fails should still raise no alarm. Each excuse rests on what the document says."""

from collections.abc import Iterator
from contextlib import suppress

from derive.language import Expectation
from derive.reader.formula import FormulaError, Link
from derive.reader.roles.conditions import Premise
from derive.reader.roles.cues import Hint
from derive.reader.roles.quoting import origin_of
from derive.reader.roles.steps import Step
from derive.reader.roles.symbols import is_fixed, mentions
from derive.reader.tokens import spell, tokenize
from verify.checking.documents.outcomes import Outcome, best, holds, outcomes
from verify.judge import Verdict
from verify.numeric.evidence import Settings

_MOST_GROUNDS = 4


def excuses(step: Step, outcome: Outcome, settings: Settings) -> Iterator[str]:
    yield from step.doubts
    if outcome.verdict is Verdict.REFUTED:
        yield from step.gaps
        claim = outcome.reading and outcome.reading.claim
        if claim and any(isinstance(part, Expectation) for part in claim.unfold(claim.statement).parts):
            yield from step.unread_laws
        if Hint.OMISSION in step.hints:
            yield "the text seems to say that terms are left out"
    for excuse in (
        _not_always_equal,
        _chain_taken_up,
        _slip_in_a_definition,
        _offered_in_passing,
        _arbitrary_vector,
    ):
        yield from excuse(step, outcome, settings)


def _not_always_equal(step: Step, outcome: Outcome, settings: Settings) -> Iterator[str]:
    """`AB ≠ BA` warns that the sides can differ. It is wrong in that sense too only if they never do."""
    is_warning = step.link.sign == r"\neq" and not step.is_literal
    if is_warning and not holds(step.scope, step.link._replace(sign="="), outcome.premises, settings):
        yield "≠ may mean that the sides are not always equal"


def _chain_taken_up(step: Step, outcome: Outcome, settings: Settings) -> Iterator[str]:
    """After a calculation on the side, a display that starts with a sign may return to the main one."""
    for end in step.interrupted:
        if holds(step.scope, step.link._replace(lhs=end.link.rhs), outcome.premises, settings):
            yield f"it holds if it goes on from line {end.span.line}"


def _slip_in_a_definition(step: Step, outcome: Outcome, settings: Settings) -> Iterator[str]:
    """In `f = a = b` with a ≠ b, the slip may be in `a`. Then a later step that goes by `b` is right."""
    for definition in step.definitions:
        second = definition.after
        if second is None or second is step or second.link.sign != "=":
            continue
        if not best(outcomes(second.scope, second.link, (), settings)).verdict.is_alarm:
            continue
        with suppress(FormulaError):
            scope = step.scope.define(definition.link.lhs, second.link.rhs, second.origin)
            if holds(scope, step.link, (), settings):
                yield f"it holds if {definition.lhs} is {second.rhs}, as line {second.span.line} claims"


def _offered_in_passing(step: Step, outcome: Outcome, settings: Settings) -> Iterator[str]:
    """In "since Av = λv" the author vouches for an equation that no statement holds."""
    offered = [
        Premise(link, origin_of(link))
        for link in step.grounds[-_MOST_GROUNDS:]
        if best(outcomes(step.scope, link, (), settings)).verdict is Verdict.REFUTED
    ]
    if offered and holds(step.scope, step.link, [*outcome.premises, *offered], settings):
        yield f"it holds if {' and '.join(each.origin.text for each in offered)}, as the text suggests"


def _arbitrary_vector(step: Step, outcome: Outcome, settings: Settings) -> Iterator[str]:
    """`A = B` follows from `Av = Bv` where the text says that this holds for every v."""
    scope, (lhs, sign, rhs) = step.scope, step.link
    if Hint.ARBITRARY not in step.hints or sign != "=" or not outcome.premises:
        return
    premise = outcome.premises[-1]
    for name in scope.mentions(premise.link.lhs):
        if name in mentions(scope, lhs, rhs) or is_fixed(scope, name):
            continue
        with suppress(FormulaError):
            vector, matrix = scope.term(tokenize(name)).shape, scope.term(lhs).shape
            left, right = (s if scope.is_zero(s) else tokenize(f"({spell(s)}) {name}") for s in (lhs, rhs))
            is_applied = vector.is_column and not (vector.is_scalar or matrix.is_scalar)
            if is_applied and holds(scope, Link(left, "=", right), [premise], settings):
                yield f"it follows if {premise.origin.text} holds for every {name}"
