"""Why a sign that is checked as a claim may be none."""

import re
from collections.abc import Iterator

from derive.reader.document import regions
from derive.reader.document.model import DocumentFact, DocumentStep, Role
from derive.reader.document.names import as_printed, has_derivative, is_zero, undecorated
from derive.reader.document.roles import forms
from derive.reader.document.roles.placing import Placed
from derive.reader.document.roles.results import is_recalled
from derive.reader.doubts import Doubt, DoubtKind
from derive.reader.prose.lexicon import Mood, Signal


def reserves(placed: Placed, above: DocumentStep | None) -> Iterator[Doubt]:
    """`above` is the last step of the chain before."""
    step, name = placed.step, placed.step.subject
    if Signal.LOOSE in placed.setting.signals:
        yield Doubt(DoubtKind.AMBIGUITY, "the text seems to say that it does not hold exactly")
    if name and re.match(rf"{re.escape(as_printed(step.link.lhs))}[-+]", as_printed(step.link.rhs)):
        yield Doubt(DoubtKind.AMBIGUITY, f"it reads like an update of {name}")
    if above and placed.chain.is_consequence:
        for cancelled in sorted((above.universal & above.names.symbols) - step.names.symbols):
            yield Doubt(DoubtKind.AMBIGUITY, f"the line before it holds for every {cancelled}")
    value = placed.symbols.value_of(name) if name else None
    if _is_likely_condition(placed):
        yield may_be_condition(step, DoubtKind.AMBIGUITY)
    elif value and (kind := _doubt_of_redefinition(placed, value)):
        yield Doubt(kind, f"it may define {name} anew", remedy=f"assume line {step.span.line}")
    elif _is_possible_condition(placed):
        yield may_be_condition(step, DoubtKind.GAP)


def may_be_condition(step: DocumentStep, kind: DoubtKind) -> Doubt:
    return Doubt(kind, "it may be a condition", remedy=f"assume line {step.span.line}")


def solves(placed: Placed, above: DocumentStep) -> bool:
    """Whether it goes on from the claim above as one does from a condition."""
    step = placed.step
    is_next = not step.before and above.display >= step.display - 1
    is_whole = not above.before or above.ends_in_unit
    is_solved = undecorated(step.subject) in above.names.symbols and not above.first.subject
    is_reworked = is_zero(above.link.rhs) and above.first in placed.setting.rows_above
    is_claim = above.role is Role.CLAIM and not above.is_literal
    return is_claim and is_next and is_whole and (is_solved or is_reworked or placed.chain.is_consequence)


def may_outdate(placed: Placed, value: DocumentFact) -> bool:
    """Whether it may give the name a new value: in another section, from further symbols."""
    step = placed.step
    if not (placed.is_lone and value.step) or _is_claimed(placed):
        return False
    is_wider = not step.names.sides[1] <= value.names.symbols or is_recalled(placed, step.subject)
    return is_wider and value.step.region is not step.region and not regions.is_proof(step.region)


def _is_claimed(placed: Placed) -> bool:
    return placed.mood is Mood.CONCLUDING or bool(placed.setting.signals & (Signal.GENERAL | Signal.RESULT))


def _is_likely_condition(placed: Placed) -> bool:
    step, mood = placed.step, placed.mood
    lhs, _, rhs = step.link
    is_stationary = (is_zero(lhs) or is_zero(rhs)) and has_derivative(step.first.link.lhs, rhs)
    if is_stationary and (placed.setting.sets_to_zero or mood is not Mood.CONCLUDING):
        return True
    return placed.is_lone and mood.supposes and mood is not Mood.DEFINING


def _is_possible_condition(placed: Placed) -> bool:
    step, setting = placed.step, placed.setting
    if step.before and step.equals_zero and step.has_derivative:
        return True
    ends_in_unit = placed.is_last and step.ends_in_unit
    is_whole = placed.is_lone or (ends_in_unit and setting.arrow_after)
    if not (is_whole and step.names.symbols) or placed.chain.is_consequence:
        return False
    is_at_optimum = Signal.OPTIMUM in setting.signals and not (step.has_derivative or step.subject)
    return bool(setting.arrow_after) or is_at_optimum or not (setting.is_plain or _is_claimed(placed))


def _doubt_of_redefinition(placed: Placed, value: DocumentFact) -> DoubtKind | None:
    step, own = placed.step, placed.step.names.sides[1]
    if value.is_comment:
        return None
    is_claimed = _is_claimed(placed) or regions.is_statement_of_theorem(step.region)
    is_introduced = placed.is_lone and not (is_claimed or placed.setting.is_plain)
    is_unrelated = own <= step.names.sides[0] or not own & value.names.symbols
    if may_outdate(placed, value) or (is_introduced and (is_unrelated or forms.is_call(step.link.lhs))):
        return DoubtKind.AMBIGUITY
    return DoubtKind.GAP if not own <= value.names.symbols or step.display - value.display > 1 else None
