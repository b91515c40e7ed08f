"""The data of a worked example. "With n = 25" is sure for the number that is computed from it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from derive.reader.document.approximations import is_number, is_worked_number
from derive.reader.document.facts import Facts
from derive.reader.document.model import DocumentFact, DocumentStep, Form, Role
from derive.reader.document.names import as_printed, is_zero, stem
from derive.reader.doubts import AMBIGUITY, Doubt
from derive.reader.formula import Link
from derive.reader.formula.decimals import ABOUT_SIGNS
from derive.reader.prose.pieces import Piece, words_of

_REACH = 3  # sentences
_CHANGE = re.compile(
    r"\b(doubl|halv|tripl|quadrupl|increas|decreas|reduc|rais|chang|vary|instead|rather|unless|except|not\b"
    r"|other|new\b|general|any\b|all\b|every|arbitrary"
    r"|twice|times as|another|second (run|case|time|example)|larger|smaller|fewer)"
)
# These reach past their own sentence.
_NEW_CASE = re.compile(
    r"\b(doubl|halv|tripl|quadrupl|instead|another\b|an? (second|different|new)\b|twice|times as"
    r"|(we|now|then) (increas|decreas|reduc|rais|chang)|now (consider|suppose|take|assume))"
)
_NAMED_METHOD = re.compile(r"stirling|taylor|approximation|lineari[sz]|trapez|simpson")


class Data:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._starts: list[int] = []  # of the latest sentences whose values still count
        self._new_case = 0  # when the latest one began
        self._computed: set[str] = set()  # the left sides of worked numbers
        self._has_method = False  # of approximation, which a later number may use without naming it

    def settle(self, pieces: Sequence[Piece], steps: Sequence[DocumentStep]) -> None:
        """Call it after each sentence. A name that one sentence gives two values keeps them as guesses."""
        facts = self._facts
        words = words_of(pieces)
        is_changed = bool(_CHANGE.search(words))
        self._starts = [] if is_changed else [*self._starts, facts.sentence_start][-_REACH:]
        claims = [step for step in steps if step.role is Role.CLAIM and not step.is_literal]
        worked = {step.first for step in claims if _ends_in_number(step)}
        self._new_case = facts.sentence_start if _NEW_CASE.search(words) else self._new_case
        self._has_method |= bool(_NAMED_METHOD.search(words))
        for step in steps:
            if step in claims and step.first in worked:
                is_again = as_printed(step.first.link.lhs) in self._computed
                self._doubt_values(step, facts.sentence_start if is_changed or is_again else self._new_case)
                if self._has_method and is_worked_number(step.link):
                    step.doubts.append(Doubt(AMBIGUITY, "the text above has a method of approximation"))
            self._has_method |= step.link.sign in ABOUT_SIGNS and not is_worked_number(step.link)
        self._computed |= {as_printed(step.link.lhs) for step in worked}
        if not (self._starts and claims and all(step.first in worked for step in claims)):
            return
        values: dict[str, list[DocumentFact]] = defaultdict(list)
        for fact in takewhile(lambda fact: fact.time > self._starts[0], reversed(facts.all)):
            if fact.form is Form.VALUE and not (fact.step and fact.step.first in worked):
                values[fact.subject].append(fact)
        for latest, *earlier in values.values():
            start = max(start for start in self._starts if start < latest.time)
            if _is_datum(latest) and not any(each.time > start for each in earlier):
                self._make_sure(latest, claims)
                for step in claims:  # x₁ = 2.1 bears on Σ xᵢ
                    is_member = (
                        stem(latest.subject) != latest.subject and latest.subject not in step.names.usage
                    )
                    step.local += [latest] * (is_member and latest.is_sure_at(step))

    def _doubt_values(self, step: DocumentStep, since: int) -> None:
        """Words may have changed the values that were given before that time."""
        for fact in filter(None, map(self._facts.symbols.value_of, sorted(step.names.symbols))):
            if _is_datum(fact) and fact.time < since and not fact.is_comment:
                step.doubts.append(Doubt(AMBIGUITY, f"`{fact.origin.text}` may no longer hold"))

    def _make_sure(self, fact: DocumentFact, claims: Sequence[DocumentStep]) -> None:
        binding = self._facts.symbols[fact.subject]
        values = (each for each in binding.facts if each.subject == fact.subject)
        if fact not in binding.facts or any(each.is_sure_at(step) for each in values for step in claims):
            return
        fact.start = min(fact.start, self._facts.sentence_start) if fact.end else self._facts.sentence_start
        fact.end = self._facts.time + 1
        for each in fact.bindings:
            each.once_sure += [fact] * (fact in each.facts and fact not in each.once_sure)


def _ends_in_number(step: DocumentStep) -> bool:
    """`Ax = 0` and `p + q = 1` may be meant in general."""
    is_plain = step.link.sign == "=" and not (step.ends_in_unit or is_zero(step.link.rhs))
    return is_worked_number(step.link) or (is_plain and is_number(step.link.rhs))


def _is_datum(fact: DocumentFact) -> bool:
    """A name with a number, which no step claims."""
    is_claimed = fact.step is not None and fact.step.is_checked and fact.step.role is Role.CLAIM
    return isinstance(fact.content, Link) and not fact.names.sides[1] and not is_claimed
