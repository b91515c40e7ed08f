"""The data of a worked example. "With n = 25" is sure for the number that is computed from it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from derive.reader.document.approximations import is_number, is_worked_number, words_of
from derive.reader.document.facts import Facts
from derive.reader.document.model import DocumentFact, DocumentStep, Form, Role
from derive.reader.document.names import is_zero, stem
from derive.reader.doubts import AMBIGUITY, Doubt
from derive.reader.formula import Link
from derive.reader.prose.pieces import Piece

_REACH = 3  # sentences
_CHANGE = re.compile(
    r"\b(doubl|halv|tripl|quadrupl|increas|decreas|reduc|rais|chang|vary|instead|rather|unless|except|not\b"
    r"|other|new\b|general|any\b|all\b|every|arbitrary"
    r"|twice|times as|another|second (run|case|time|example)|larger|smaller|fewer)"
)


class Data:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._starts: list[int] = []  # of the latest sentences whose values still count

    def settle(self, pieces: Sequence[Piece], steps: Sequence[DocumentStep]) -> None:
        """Call it after each sentence. A name that one sentence gives two values keeps them as guesses."""
        facts = self._facts
        is_changed = bool(_CHANGE.search(words_of(pieces)))
        self._starts = [] if is_changed else [*self._starts, facts.sentence_start][-_REACH:]
        claims = [step for step in steps if step.role is Role.CLAIM and not step.is_literal]
        worked = {step.first for step in claims if _ends_in_number(step)}
        for step in (step for step in claims if is_changed and step.first in worked):
            values_before = filter(None, map(facts.symbols.value_of, sorted(step.names.symbols)))
            stale = (
                f
                for f in values_before
                if _is_datum(f) and f.time < facts.sentence_start and not f.is_comment
            )
            step.doubts += (Doubt(AMBIGUITY, f"`{fact.origin.text}` may no longer hold") for fact in stale)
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
