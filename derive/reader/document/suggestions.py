"""The statements that `verify suggest` offers: those that hold in the whole document, and guesses."""

from typing import NamedTuple

from derive.reader.document.model import DocumentFact, DocumentStep, Form, Role
from derive.reader.document.symbols import ParsedDocument
from derive.reader.formula import Usage


class Suggestions(NamedTuple):
    sure: list[DocumentFact]
    guessed: list[DocumentFact]


def draft(text: ParsedDocument) -> Suggestions:
    """A comment holds everywhere, so a fact is offered as sure only if it holds wherever it is used."""
    uses: dict[str, list[DocumentStep]] = {}
    for step in text.steps:
        for name in step.names.usage:
            uses.setdefault(name, []).append(step)
    found: dict[str, DocumentFact] = {}
    for fact in text.facts:
        is_in_prose = fact.step is None or not fact.step.is_checked
        is_declaration = fact.form in (Form.SHAPE, Form.PROPERTY) or (
            fact.step and fact.step.role is not Role.CLAIM
        )
        if (
            is_in_prose
            and is_declaration
            and not fact.is_comment
            and not uses.keys().isdisjoint(fact.names.sides[0])
        ):
            found.setdefault(fact.statement, fact)
    stated = {fact.origin.text for fact in text.facts if fact.is_comment}
    facts = [fact for statement, fact in found.items() if statement not in stated]
    sure = [fact for fact in facts if _holds_throughout(fact, text, uses)]
    return Suggestions(sure, [fact for fact in facts if fact not in sure])


def _holds_throughout(fact: DocumentFact, text: ParsedDocument, uses: dict[str, list[DocumentStep]]) -> bool:
    subjects = [text.symbols[name] for name in fact.names.sides[0]]
    steps = [step for binding in subjects for step in uses.get(binding.name, ())]
    is_plain = not any(b.gaps or b.is_stated or (b.usage | b.described) & Usage.RANDOM for b in subjects)
    is_declared = fact.form is Form.SHAPE or all(text.symbols.shape_of(b.name) for b in subjects)
    is_lone = all(map(text.symbols.is_bound_once, fact.names.usage)) and fact.form is not Form.VALUE
    has_moments = any(Usage.RANDOM in usage for step in steps for usage in step.names.usage.values())
    return is_plain and is_declared and is_lone and not has_moments and all(map(fact.is_sure_at, steps))
