"""The squares that the author wrote. Multiplying out would hide them, so they are noted first."""

from __future__ import annotations

from itertools import pairwise

from derive import language as L
from derive.kernel.lowering import Random, lower
from derive.kernel.polynomials import Polynomial, product
from derive.kernel.selectors import index
from derive.prover import signs
from derive.prover.lemmas import Lemma, infer
from derive.prover.search import Search

MAX_FACTORS = 9


def note_squares(search: Search, statement: L.Statement, random: Random) -> None:
    shown: dict[L.Node, Lemma] = {}
    for part in statement.parts:
        match part:
            case L.Inner(left, right):
                lemma = _sandwich(search, [lower(f, random) for f in (left.T, *_factors(right))])
                lemma = lemma and infer("traced", lemma)
            case L.Product() if part.shape.is_square:
                lemma = _sandwich(search, [lower(f, random) for f in _factors(part) if not f.shape.is_scalar])
            case L.Power(base, L.Number(k)) if k % 2 == 0 and base.shape.is_scalar:
                lemma = _sandwich(search, [lower(base, random) ** int(k / 2)] * 2)
            case L.Expectation(of, given) if of in shown:
                lemma = infer("expected", shown[of], tuple(lower(term, random) for term in given))
            case L.Trace(of) if of in shown:
                lemma = infer("traced", shown[of])
            case L.IndexedSum(body, i) if body in shown and i.extent != L.ONE:
                lemma = infer("summed", shown[body], index(i.name, i.extent))
            case _:
                lemma = None
        if lemma:
            shown[part] = lemma
    search.orders += shown.values()


def _factors(term: L.Term) -> list[L.Term]:
    return list(term.factors) if isinstance(term, L.Product) else [term]


def _sandwich(search: Search, factors: list[Polynomial]) -> Lemma | None:
    """The sign of the product, if it is uᵀWu with u a sum."""
    is_chain = all(a.shape.cols == b.shape.rows for a, b in pairwise(factors))
    for start in range(len(factors) - 1, 0, -1) if is_chain and len(factors) <= MAX_FACTORS else ():
        left = product(*factors[:start]).T
        for end in range(start, len(factors)) if len(left.terms) > 1 else ():
            if left == product(*factors[end:]):
                if start == end:
                    return signs.square(left)
                if weight := signs.nonnegative(search, product(*factors[start:end]), effort=1):
                    return infer("sandwich", weight, left)
    return None
