"""Words near a probability that narrow the law in a way that no statement records."""

import re

from derive.reader.document.model import DocumentStep
from derive.reader.doubts import GAP, Doubt
from derive.reader.tokens import spell

_PROBABILITY = re.compile(r"(\bP|\\Pr|\{Pr?\})\s*(\\left|\\[bB]igg?l?)?\s*(\(|\[|\\\{)")
_NARROWING = re.compile(
    r"sub.?(gaussian|exponential|gamma)|unimodal|log.?concave|symmetr\w+|\bnumber of|\bcounts?\b",
    re.IGNORECASE,
)


def doubts_of_probability(step: DocumentStep, words: str) -> list[Doubt]:
    """`words` are those of the step's sentence and of the one before."""
    said = _NARROWING.search(words)
    if said and any(_PROBABILITY.search(spell(tuple(side))) for side in (step.link.lhs, step.link.rhs)):
        return [Doubt(GAP, f'the text says "{said[0]}", which was not read')]
    return []
