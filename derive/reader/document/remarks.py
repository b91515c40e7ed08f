"""What a display says beside its steps: in remarks, over a sign, and under a brace."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive.reader.document.facts import Facts
from derive.reader.document.model import DocumentStep
from derive.reader.document.names import Names
from derive.reader.document.recording import facts_in
from derive.reader.document.text import chains_in
from derive.reader.doubts import AMBIGUITY, Doubt
from derive.reader.formula import Link
from derive.reader.layout.chains import RelationChain
from derive.reader.layout.items import TEXTS, unbraced, units
from derive.reader.prose.lexicon import Mood, Signal
from derive.reader.prose.pieces import Formula, pieces_in, trimmed
from derive.reader.prose.quantifiers import ranges_in
from derive.reader.prose.sentences import Sentence
from derive.reader.tokens import Span, Token

_NUMBER = re.compile(r"\((\w{1,4})\)")  # of an equation
_BRACES = (r"\underbrace", r"\overbrace")
_CONDITIONAL_MARK = re.compile(r"=|\\to\b|arrow|^H_")


class ParsedRemark(NamedTuple):
    sentence: Sentence
    start: int  # the first sign that it bears on
    text: str
    restricts: bool
    is_range: bool  # whether it is a quantifier of the step itself, and not of a condition beside it

    @property
    def is_understood(self) -> bool:
        """Whether all of it was read. In "if xᵀAx = 0 for all x", the quantifier is not."""
        relations = [p for p in self.sentence.pieces if isinstance(p, Formula) and p.is_relation]
        is_quantified = Signal.GENERAL in self.sentence.signals and not (relations or self.is_range)
        return self.sentence.is_read_in_full and not is_quantified


def remarks_of(chain: RelationChain) -> list[ParsedRemark]:
    found = [(remark.start, remark.text, remark.restricts) for remark in chain.remarks if remark.text.strip()]
    for at, sign in enumerate(chain.signs):
        is_conditional = bool(_CONDITIONAL_MARK.search(re.sub(r"\\\w*ref\{[^}]*\}", "", sign.mark)))
        found += [(at, f"supposedly ${sign.mark}$" if is_conditional else sign.mark, is_conditional)] * bool(
            sign.mark
        )
    has_only_ranges = all(ranges_in(text) for _, text, restricts in found if restricts)
    return [
        ParsedRemark(
            Sentence(pieces_in(text), Mood.CONDITIONAL if restricts else Mood.CITING),
            start,
            text,
            restricts,
            is_range=restricts and has_only_ranges,
        )
        for start, text, restricts in found
    ]


def add_remarks(step: DocumentStep, remarks: Sequence[ParsedRemark], facts: Facts) -> None:
    """Attach remarks as facts. "If A = I" is sure if all such restrictions were read; a reason is a guess."""
    is_clear = all(remark.sentence.is_read_in_full for remark in remarks if remark.restricts)
    for remark in remarks:
        sentence, is_sure = remark.sentence, remark.restricts and is_clear
        step.references = (*step.references, *sentence.references, *_NUMBER.findall(remark.text))
        step.qualities |= sentence.qualities
        subjects = (subject for formula in sentence.generalised for subject in formula.subjects)
        step.quantified |= Names.of(facts.scope, *subjects).symbols
        if remark.restricts and not remark.is_understood:
            step.doubts.append(
                Doubt(AMBIGUITY, f'it is claimed only with the remark "{remark.text.strip()}"')
            )
        for description, stance in sentence.descriptions():
            for hypothesis in (*description.sure, *description.guessed):
                for fact in facts.facts_of(hypothesis, step.span):
                    step.attach(fact, is_sure=is_sure and stance.is_sure and hypothesis in description.sure)
        for formula, stance in sentence.relations():
            for fact in (fact for link in _links(formula) for fact in facts_in(link, step.span, facts)):
                step.attach(fact, is_sure=is_sure and stance.is_sure and stance.mood.supposes)


def _links(formula: Formula) -> Iterator[Link]:
    for chain in chains_in(formula):
        for lhs, sign, rhs in zip(chain.sides, chain.signs, chain.sides[1:], strict=False):
            if lhs and rhs:
                yield Link(lhs, "=" if sign.may_define else sign.text, rhs)


class Brace(NamedTuple):
    r"""`\underbrace{a}_{= b}` claims that a = b. Without the sign, b may only be a caption."""

    link: Link
    sign: Span | None


def braces_in(side: Sequence[Token]) -> Iterator[Brace]:
    if not any(token.text in _BRACES for token in side):
        return
    parts = [unit for unit in units(side) if unit[0].text != " "]
    for brace, term, _, label in zip(parts, parts[1:], parts[2:], parts[3:], strict=False):
        value = trimmed(unbraced(label))
        if brace[0].text not in _BRACES or not value or any(token.text in TEXTS for token in value):
            continue
        sign = "".join(token.text for token in value[:2] if token.text in ":=")
        if value[0].text == r"\equiv" or sign in ("=", ":=", "=:"):
            rest = trimmed(value[len(sign) or 1 :])
            yield Brace(Link(unbraced(term), "=" if sign == "=" else "=:", rest), value[0].span)
        else:
            yield Brace(Link(value, "=", unbraced(term)), None)
