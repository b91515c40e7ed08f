"""Repairs and closed forms, as they go into a finding."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from derive import language as L
from derive.language.printing import latex
from verify.explain.closed_forms import closed_form
from verify.explain.repairing.workshop import Repair, repairs
from verify.findings import Finding
from verify.judge import FAULT, Judgement, Verdict
from verify.numeric.evidence import Settings

if TYPE_CHECKING:
    from derive.reader.document import StepContext
    from verify.checking.documents.outcomes import Examiner, Outcome

NO_ANSWER = "no simpler form was found"


def with_repairs(finding: Finding, settings: Settings, names: Sequence[L.Defined] = ()) -> Finding:
    claim = finding.claim
    return _offering(finding, partial(repairs, claim, settings, names)) if claim else finding


def repaired(finding: Finding, outcome: Outcome, context: StepContext, settings: Settings) -> Finding:
    """The alarm on a step of a document, with its repairs."""
    if finding.claim:
        return with_repairs(finding, settings, context.definitions)
    from verify.explain.repairing.typos import retypings

    return _offering(finding, partial(retypings, context.retyped(outcome.work, outcome.error), settings))


def answered(examiner: Examiner) -> tuple[Outcome, str]:
    """The outcome of `... = ?`, and the closed form."""
    from derive.reader.document import Guesswork
    from verify.checking.documents.outcomes import best

    context = examiner.context.of_question()
    itself = best(replace(examiner, context=context).attempt(Guesswork(), is_thorough=True))
    if not (itself.verdict.holds and itself.reading and (asked := itself.claim)):
        return itself, ""
    answer = closed_form(asked.statement.fields[0], asked.given, context.definitions, examiner.settings)
    if answer is None:
        return replace(itself, judgement=Judgement(Verdict.UNCHECKED, NO_ANSWER), reading=None), ""
    reading = replace(itself.reading, claim=answer.claim)
    return replace(itself, judgement=answer.judgement, reading=reading), latex(answer.term)


def _offering(finding: Finding, find: Callable[[], Sequence[Repair]]) -> Finding:
    try:
        found = find()
    except Exception as error:  # a fault in the search for repairs must not cost the verdict
        return replace(finding, help=f"no repair was sought: {FAULT}: {type(error).__name__}: {error}")
    return replace(finding, repairs=tuple(r.latex for r in found), advice=tuple(r.advice for r in found))
