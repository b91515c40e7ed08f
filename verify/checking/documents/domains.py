"""A formula that is given on part of the line, as in `f(x) = 2x, 0 ≤ x ≤ 1`, says nothing beyond it."""

import re
from collections.abc import Iterable, Iterator

from derive import language as L
from derive.language.printing import latex
from derive.reader.document import DocumentFact
from derive.reader.doubts import AMBIGUITY, Doubt

_BOUND = re.compile(r"[<>]|\\[lg]e(?!ft)")


def beyond_domain(claim: L.Claim | None, guesses: Iterable[DocumentFact]) -> Iterator[Doubt]:
    integrals = [part for part in claim.statement.parts if isinstance(part, L.Integral)] if claim else []
    for guess in guesses:
        if guess.domain and not all(_keeps_to(each, guess.domain.replace(" ", "")) for each in integrals):
            yield Doubt(AMBIGUITY, f"the integral may go beyond the domain of `{guess.origin.text}`")


def _keeps_to(integral: L.Integral, domain: str) -> bool:
    """Whether its limits are those that the domain names."""
    ends = [latex(end).replace(" ", "") for end in (integral.lower, integral.upper) if end is not None]
    bounds = len(_BOUND.findall(domain)) + 2 * bool(re.search(r"\\in[(\[]", domain)) - domain.count(r"\infty")
    return all(end in domain for end in ends) and len(ends) >= bounds
