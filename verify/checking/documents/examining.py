"""The outcomes of one step, by its role: an identity must hold, and a condition may."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from derive.reader.formula import FormulaError, Link, Scope, ShapeClash
from derive.reader.roles.quoting import origin_of
from derive.reader.roles.steps import Role, Step
from derive.reader.suggesting.shapes import with_columns
from verify.checking.documents.consequences import as_consequence
from verify.checking.documents.excuses import excuses
from verify.checking.documents.outcomes import Outcome, best, holds, outcomes
from verify.findings import LOOKS_WRONG
from verify.judge import Verdict
from verify.numeric.evidence import Settings


def examine(step: Step, settings: Settings) -> Sequence[Outcome]:
    """An outcome for each reading of the step."""
    found = _as_stated(step, settings)
    if best(found).verdict is Verdict.ILL_FORMED and (scope := _with_sizes(step)) is not step.scope:
        return _in_special_case(replace(step, scope=scope), settings) or found
    if best(found).verdict.holds and (message := _outdated_definition(step, settings)):
        if step.role.is_tentative:
            return [Outcome(Verdict.ASSUMED, step.message, best(found).reading)]
        return [best(found).unchecked("it goes by a definition that may have ended", message)]
    return found


def _outdated_definition(step: Step, settings: Settings) -> str:
    """Why a symbol of the step may no longer have the value that a display gave it."""
    for case in step.past_cases:
        if not holds(case.scope, step.link, (), settings):
            return f"it holds if {case.origin.text}, but the case of line {case.span.line} seems to be over"
    for gloss in step.glosses:
        if best(outcomes(step.scope, gloss, (), settings)).verdict is Verdict.REFUTED:
            return f"it holds by an earlier definition, but the text now says {origin_of(gloss).text}"
    return ""


def _as_stated(step: Step, settings: Settings) -> Sequence[Outcome]:
    if step.error:
        is_clash = isinstance(step.error, ShapeClash) and _is_declared(step) and not step.doubts
        return [Outcome.of_error(step.error, Verdict.ILL_FORMED if is_clash else Verdict.UNCHECKED)]
    if step.role is Role.ASSUMED:
        return [Outcome(Verdict.ASSUMED, step.message)]
    if not step.role.is_tentative and (notation := _new_notation(step, settings)):
        cause = "it uses an operator that the document defines"
        return [Outcome(Verdict.UNCHECKED, f"{cause} on line {notation.span.line}", cause=cause)]
    found: Sequence[Outcome] = outcomes(step.scope, step.link, (), settings)
    alone = best(found)
    if alone.verdict.holds or (alone.reading is None and not step.unknown):
        return found
    if step.premises:
        found = as_consequence(step, found, settings)
    outcome = best(found)
    if step.role.is_tentative and not outcome.verdict.holds and alone.verdict is not Verdict.ILL_FORMED:
        return [Outcome(Verdict.ASSUMED, step.message, alone.reading)]
    if outcome.cause == LOOKS_WRONG and (declarations := _holds_for_columns(step, outcome, settings)):
        cause = "it holds for columns and scalars, but not for the most general shapes"
        return [outcome.unchecked(cause, f"it holds if {' and '.join(declarations)}", "declare its symbols")]
    if outcome.verdict.is_alarm and (reasons := list(excuses(step, outcome, settings))):
        return [each.doubted(reasons) for each in found]
    return found


def _is_declared(step: Step) -> bool:
    """Whether all that a refused definition is made from has a declared shape."""
    try:
        return not any(reading.doubts for reading in step.scope.read(Link(step.link.rhs, "=", step.link.rhs)))
    except FormulaError:
        return False


def _new_notation(step: Step, settings: Settings) -> Step | None:
    """A definition that gives an operator of the step another meaning than the usual one."""
    for notation in step.notations:
        as_usual = best(outcomes(notation.scope, notation.link, (), settings))
        if as_usual.verdict.is_alarm or as_usual.cause == LOOKS_WRONG:
            return notation
    return None


def _holds_for_columns(step: Step, outcome: Outcome, settings: Settings) -> list[str]:
    """Declarations of its lower-case symbols as columns and scalars, if they make the step hold."""
    scope, declarations = with_columns(step.scope, outcome.reading.inferred if outcome.reading else {})
    return declarations if declarations and holds(scope, step.link, (), settings) else []


def _with_sizes(step: Step) -> Scope:
    """The scope in which "if n = d" makes the two sizes one."""
    scope = step.scope
    for premise in step.premises:
        lhs, sign, rhs = premise.link
        if sign == "=" and scope.is_size(lhs) and scope.is_size(rhs):
            with suppress(FormulaError):
                scope = scope.assume(premise.link, premise.origin)
    return scope


def _in_special_case(step: Step, settings: Settings) -> Sequence[Outcome]:
    """No outcome if the shapes clash in this case too."""
    found: Sequence[Outcome]
    if step.error:  # a refused definition: see whether its body has a shape now
        found = outcomes(step.scope, step.link._replace(lhs=step.link.rhs), (), settings)
    else:
        found = _as_stated(step, settings)
    outcome = best(found)
    if not (outcome.reading and outcome.reading.claim):
        return ()
    if step.error or outcome.verdict is Verdict.ILL_FORMED:
        return [outcome.unchecked("its shapes fit only in the special case that the text supposes")]
    return found
