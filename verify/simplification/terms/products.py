"""Ways to take a written product apart: its runs of matrices, its rotations, and multiplying it out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from derive import language as L
from derive.language import Term
from verify.simplification.terms.monomials import (
    Word,
    chained,
    letter,
    monomial,
    summands,
    tidy,
    times,
    total,
    transposed,
)

_LONGEST_STRETCH = 6
_MOST_SUMMANDS = 24


class Stretch(NamedTuple):
    """Part of a term, and how to put something in its place."""

    term: Term
    put: Callable[[Term], Term]


def stretches(term: Term) -> Iterator[Stretch]:
    """Each run of two or more matrices in a product, shortest first."""
    if not isinstance(term, L.Product | L.Power | L.Quotient):
        return
    whole = monomial(term)
    closed = (scalar for scalar, power in whole.scalars if power == 1 and isinstance(scalar, L.Product))
    words = [(whole.word, whole.scale), *((chained(s), whole * letter(s) ** -1) for s in closed)]
    for length in range(2, _LONGEST_STRETCH + 1):
        for word, rest in words:
            for start in range(len(word) - length + 1):
                put = partial(_between, rest.term, word[:start], word[start + length :])
                yield Stretch(times(*word[start : start + length]), put)


def _between(rest: Term, before: Word, after: Word, new: Term) -> Term:
    return times(rest, times(*before, new, *after))


def rotations(term: Term) -> Iterator[Term]:
    if isinstance(term, L.Trace):
        whole = monomial(term.of)
        for k in range(1, len(whole.word)):
            word = whole.word[-k:] + whole.word[:-k]
            yield times(whole.scale.term, L.Trace(times(*word)))


def terms_of(bracket: Term) -> list[Term]:
    if isinstance(bracket, L.Transpose) and isinstance(bracket.of, L.Sum):
        bracket = transposed(bracket.of)
    return [part.term for part in summands(bracket)] if isinstance(bracket, L.Sum) else [bracket]


def distributed(term: Term, split: Callable[[Term], list[Term]] = terms_of) -> Term:
    """One product, multiplied over the parts that `split` finds in each of its factors."""
    whole = monomial(term)
    below = replace(whole.scale, scalars=tuple((s, k) for s, k in whole.scalars if k < 0))
    words = [chained(s) for s, k in whole.scalars for _ in range(k)] + [whole.word] * bool(whole.word)
    products = [times(below.term, L.identity(term.shape.rows)) if not whole.word else below.term]
    for word in words:
        parts: list[Word] = [()]
        for factor in word:
            parts = [(*start, part) for start in parts for part in split(factor)]
            if len(parts) * len(products) > _MOST_SUMMANDS:
                return term
        products = [times(start, times(*part)) for start in products for part in parts]
    return total(products, term.shape)


def inner_product(left: Term, right: Term, weight: Term | None = None) -> Term:
    product = times(transposed(left), *([weight] if weight else []), right)
    return tidy(L.Trace(product))
