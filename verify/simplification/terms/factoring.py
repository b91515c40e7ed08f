"""Ways to put brackets into a sum: common factors, completed squares, and factored scalars."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from math import gcd, lcm

import sympy

from derive import language as L
from derive.language import Term
from verify.simplification.syntax import size
from verify.simplification.terms.monomials import (
    UNIT,
    Monomial,
    Word,
    added,
    chained,
    form,
    is_letter,
    letter,
    monomial,
    summands,
    times,
    total,
    transposed,
)

_LARGEST_SCALAR = 120


def squares(parts: Sequence[Monomial]) -> Iterator[Term]:
    """uᵀMu ± 2uᵀMv + vᵀMv as one product. That is wrong unless M is symmetric, so the caller must check."""
    kinds = [part.kind for part in parts]
    for first, cross in permutations(filter(_closed, parts), 2):
        scale = _scale(first)
        for u, middle, rest in _square_and_cross(_word(first), _word(cross)):
            v = times((_scale(cross) * scale**-1).term, L.number(1) / 2, *rest)
            last = monomial(times(scale.term, times(transposed(v), *middle, v)))
            if last.kind in kinds:
                both = total([u, v], u.shape)
                square = monomial(times(scale.term, times(both.T, *middle, both)))
                yield added([square, *(p for p in parts if p not in (first, cross)), -last], L.SCALAR)


def _square_and_cross(square: Word, cross: Word) -> Iterator[tuple[Term, Word, Word]]:
    """Each u, M and w such that the first word is uᵀMu, and the second or its transpose is uᵀMw."""
    for length in range(1, len(square) // 2 + 1):
        u, start = times(*square[-length:]), len(square) - length
        if form(transposed(u)) == form(times(*square[:length])):
            for way in (cross, tuple(map(transposed, reversed(cross)))):
                if way[:start] == square[:start] and way[start:]:
                    yield u, square[length:start], way[start:]


def factorings(parts: Sequence[Monomial], shape: L.Shape) -> Iterator[Term]:
    """Ways to put some of the summands under one bracket."""
    parts = with_like_brackets(parts)
    groups: dict[Hashable, list[Monomial]] = {"all": list(parts)}
    for part in parts:
        ends = [(side, form(end)) for side in (0, -1) for end in _word(part)[side:][:1]]
        for key in dict.fromkeys(
            [*ends, ("word", tuple(map(form, part.word))), *((form(s), k > 0) for s, k in part.scalars)]
        ):
            groups.setdefault(key, []).append(part)
    for group in dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1):
        others = [part.term for part in parts if part not in group]
        for joint in _bracketed(group, shape):
            yield total([joint, *others] if parts[0] in group else [*others, joint], shape)


def with_like_brackets(parts: Sequence[Monomial]) -> list[Monomial]:
    """b − a is written as −(a − b) once a − b has been seen."""
    seen: set[Hashable] = set()

    def alike(factor: Term) -> Term:
        if isinstance(factor, L.Sum) and form(opposite := total([-factor], factor.shape)) in seen:
            return -opposite
        seen.add(form(factor))
        return factor

    words = ([*map(alike, _word(part))] for part in parts)
    return [
        monomial(times(_scale(p).term, times(*word))) if word else p
        for p, word in zip(parts, words, strict=True)
    ]


def _closed(part: Monomial) -> Term | None:
    """The 1×1 product of a scalar monomial, if it has just one."""
    found = [(s, k) for s, k in part.scalars if isinstance(s, L.Product)]
    return found[0][0] if part.shape.is_scalar and [k for _, k in found] == [1] else None


def _word(part: Monomial) -> tuple[Term, ...]:
    return chained(closed) if (closed := _closed(part)) else part.word


def _scale(part: Monomial) -> Monomial:
    return part * letter(closed) ** -1 if (closed := _closed(part)) else part.scale


def _bracketed(group: Sequence[Monomial], shape: L.Shape) -> Iterator[Term]:
    """The sum of the group as one product: what its words start and end with goes outside a bracket."""
    words, scales = [_word(part) for part in group], [_scale(part) for part in group]
    start = _shared(words)
    end = _shared([word[start:][::-1] for word in words])
    before, after = words[0][:start], words[0][len(words[0]) - end :]
    middles = [word[start : len(word) - end] for word in words]
    if not any(middles):
        with suppress(L.LanguageError):
            whole = times(*before, *after) if words[0] else L.identity(shape.rows)
            yield times(_factored(added(scales, L.SCALAR)), whole)
        return
    inner = times(*next(filter(None, middles))).shape
    for common in dict.fromkeys([UNIT, _common(scales), -_common(scales), scales[0]]):
        terms = (
            times((scale * common**-1).term, times(*middle) if middle else L.identity(inner.rows))
            for scale, middle in zip(scales, middles, strict=True)
        )
        bracket = total(terms, inner)
        yield (
            times(common.term, bracket, times(*before, *after))
            if inner.is_scalar and (before or after)
            else times(common.term, times(*before, bracket, *after))
        )


def _shared(words: Sequence[Sequence[Term]]) -> int:
    """The length of the common start."""
    columns = list(zip(*words, strict=False))
    return next((k for k, column in enumerate(columns) if len({*map(form, column)}) > 1), len(columns))


def _common(scales: Sequence[Monomial]) -> Monomial:
    """Their greatest common factor."""
    powers = [Counter(dict(scale.scalars)) for scale in scales]
    shared = []
    for scalar in powers[0]:
        found = [power[scalar] for power in powers]
        if min(found) > 0 or max(found) < 0:
            shared.append((scalar, min(found, key=abs)))
    numbers = [scale.coefficient for scale in scales]
    number = Fraction(gcd(*(c.numerator for c in numbers)), lcm(*(c.denominator for c in numbers)))
    return Monomial(L.SCALAR, number, tuple(shared))


def cancellations(term: Term) -> Iterator[Term]:
    """A product with its scalar brackets cancelled, or with its minus sign taken into a bracket."""
    whole = monomial(term)
    if any(isinstance(scalar, L.Sum) for scalar, _ in whole.scalars):
        yield times(_factored(whole.scale.term), replace(whole, coefficient=Fraction(1), scalars=()).term)
    for k, bracket in enumerate(whole.word):
        if isinstance(bracket, L.Sum) and whole.coefficient < 0:
            flipped = total([-bracket], bracket.shape)
            yield replace(-whole, word=(*whole.word[:k], flipped, *whole.word[k + 1 :])).term


def _factored(scalar: Term) -> Term:
    """Scalars commute, so SymPy can factor them as a rational function of their letters."""
    letters: dict[Hashable, tuple[sympy.Symbol, Term]] = {}

    def plain(term: Term) -> sympy.Expr:
        parts = summands(term)
        if is_letter(term):
            return letters.setdefault(form(term), (sympy.Symbol(f"x{len(letters):03}"), term))[0]
        products = (
            sympy.Mul(sympy.Rational(p.coefficient), *(plain(s) ** k for s, k in p.scalars)) for p in parts
        )
        return sympy.Add(*products)

    def ours(value: sympy.Expr) -> Term:
        if value.is_Add:
            return total(map(ours, value.as_ordered_terms()), L.SCALAR)
        if value.is_Mul:
            return times(*map(ours, value.args))
        if value.is_Pow:
            return (monomial(ours(value.base)) ** int(value.exp)).term
        return L.Number(value) if value.is_Rational else dict(letters.values())[value]

    if size(scalar) > _LARGEST_SCALAR or any(abs(k) > 12 for p in summands(scalar) for _, k in p.scalars):
        return scalar
    whole = monomial(ours(sympy.factor(plain(scalar))))
    turned = [whole]
    for bracket, power in whole.scalars:
        if isinstance(bracket, L.Sum) and whole.coefficient < 0 and power % 2:
            turned.append(-whole * letter(bracket) ** -power * letter(total([-bracket], L.SCALAR)) ** power)
    return min((way.term for way in turned), key=size)
