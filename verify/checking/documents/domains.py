"""A formula that is given on part of the line, as in `f(x) = 2x, 0 ≤ x ≤ 1`, says nothing beyond it."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from derive import language as L
from derive.language.printing import latex
from derive.reader.document import DocumentFact
from derive.reader.doubts import AMBIGUITY, MISREADING, Doubt

_BOUND = re.compile(r"[<>]|\\[lg]e(?!ft)")
_NUMBER = r"(?<![\d.^_{/])(-?\d{1,9}(?:\.\d{1,9})?)"
_LESS, _MORE, _LETTER = r"(?:<|\\leq?)", r"(?:>|\\geq?)", r"\\?[a-zA-Z]+"
_LEAST = re.compile(rf"{_NUMBER}{_LESS}{_LETTER}|(?:{_MORE}|[(\[]){_NUMBER}(?=[,$]|$)")
_MOST = re.compile(rf"{_LESS}{_NUMBER}(?=[,$]|$)|,{_NUMBER}[)\]]")


def beyond_domain(claim: L.Claim | None, guesses: Iterable[DocumentFact]) -> Iterator[Doubt]:
    integrals = [part for part in claim.statement.parts if isinstance(part, L.Integral)] if claim else []
    for guess in guesses:
        domain = guess.domain.replace(" ", "")
        if domain and any(_leaves(each, domain) for each in integrals):
            yield Doubt(MISREADING, f"the integral goes beyond the domain of `{guess.origin.text}`")
        elif domain and not all(_keeps_to(each, domain) for each in integrals):
            yield Doubt(AMBIGUITY, f"the integral may go beyond the domain of `{guess.origin.text}`")


def _leaves(integral: L.Integral, domain: str) -> bool:
    """Whether a limit is infinite, or a number, beyond an end of the domain that is a number."""
    for pattern, limit, sign in ((_LEAST, integral.lower, -1), (_MOST, integral.upper, 1)):
        if len(ends := pattern.findall(domain)) == 1:
            value = None if limit is None else L.constant_value(limit)
            if limit is None or (value is not None and sign * (value - Fraction("".join(ends[0]))) > 0):
                return True
    return False


def _keeps_to(integral: L.Integral, domain: str) -> bool:
    """Whether its limits are those that the domain names."""
    ends = [latex(end).replace(" ", "") for end in (integral.lower, integral.upper) if end is not None]
    bounds = len(_BOUND.findall(domain)) + 2 * bool(re.search(r"\\in[(\[]", domain)) - domain.count(r"\infty")
    return all(end in domain for end in ends) and len(ends) >= bounds
