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
from verify.judge import FAULT, Verdict
from verify.numeric.evidence import Settings

if TYPE_CHECKING:
    from derive.reader.roles.steps import Step
    from verify.checking.documents.outcomes import Outcome

NO_ANSWER = "no simpler form was found"


def with_repairs(finding: Finding, settings: Settings, names: Sequence[L.Defined] = ()) -> Finding:
    claim = finding.claim
    return _offering(finding, partial(repairs, claim, settings, names)) if claim else finding


def repaired(finding: Finding, step: Step, outcome: Outcome, settings: Settings) -> Finding:
    """The finding on a step of a document, with its repairs."""
    if finding.claim or step.error:
        return with_repairs(finding, settings, step.scope.definitions)
    from verify.explain.repairing.typos import retypings

    premises = [premise.link for premise in outcome.premises]
    return _offering(finding, partial(retypings, step.scope, step.link, premises, outcome.culprit, settings))


def answered(step: Step, settings: Settings) -> Finding:
    """The finding on `... = ?`."""
    from derive.reader.formula import Link
    from verify.checking.documents.outcomes import best, outcomes

    itself = best(outcomes(step.scope, Link(step.link.lhs, "=", step.link.lhs), (), settings))
    if not (itself.verdict.holds and itself.reading and itself.reading.claim):
        return itself.finding(step)
    asked = itself.reading.claim
    answer = closed_form(asked.statement.fields[0], asked.given, step.scope.definitions, settings)
    if answer is None:
        return replace(itself.unchecked(NO_ANSWER).finding(step), claim=None)
    reading = replace(itself.reading, claim=answer.claim)
    outcome = replace(itself, verdict=Verdict.PROVED, message="", reading=reading, judgement=answer.judgement)
    return replace(outcome.finding(step), answer=latex(answer.term))


def _offering(finding: Finding, find: Callable[[], Sequence[Repair]]) -> Finding:
    try:
        found = find()
    except Exception as error:  # a fault in the search for repairs must not cost the verdict
        return replace(finding, help=f"no repair was sought: {FAULT}: {type(error).__name__}: {error}")
    return replace(finding, repairs=tuple(r.latex for r in found), advice=tuple(r.advice for r in found))
