"""Making a term short: the author's names go back in, and common factors come out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import gcd, lcm

import sympy

from derive import language as L
from derive.language import Term
from verify.explain.advisor import Advisor
from verify.explain.monomials import (
    NAMES,
    Monomial,
    added,
    chained,
    form,
    inside,
    letter,
    monomial,
    size,
    summands,
    tidy,
    times,
    total,
    transposed,
    written,
)
from verify.explain.moves import distributed, stretches

_MOST_ROUNDS = 30
_MOST_TO_FACTOR = 12


def shortened(term: Term, advisor: Advisor) -> Term:
    return _Shortener(advisor).shortened(tidy(term))


def cost(term: Term) -> int:
    """Its size, with a little more for each sign: of two equally long forms, the product reads better."""
    signs = sum(len(part.terms) - 1 for part in written(term) if isinstance(part, L.Sum))
    return 2 * size(term) + signs


class _Shortener:
    def __init__(self, advisor: Advisor) -> None:
        self.advisor = advisor
        self._known: dict[Term, Term] = {}
        parts = (part for name in advisor.names for part in written(name.body))
        parts = dict.fromkeys((*written(advisor.claim.statement), *parts))
        brackets = [part for part in parts if isinstance(part, L.Inverse | L.Sum | L.Column)]
        named = [name for name in advisor.names if not any(isinstance(p, L.Derivative) for p in name.parts)]
        inverses = [L.Inverse(name) for name in named if name.shape.is_square and not name.shape.is_scalar]
        self.vocabulary = [
            *named,
            *(t for t in inverses if self._exists(t.of)),
            *filter(self._is_plain, brackets),
        ]

    def _exists(self, matrix: Term) -> bool:
        return self.advisor.ratio(matrix * L.PseudoInverse(matrix), L.identity(matrix.shape.rows)) is not None

    def _is_plain(self, bracket: Term) -> bool:
        return not any(isinstance(part, L.Moment | L.Derivative | L.Call) for part in bracket.parts)

    def shortened(self, term: Term) -> Term:
        """Operands first, and then the best rewriting of the whole for as long as there is one."""
        if isinstance(term, NAMES):
            return term
        if term not in self._known:
            self._known[term] = best = term
            for _ in range(_MOST_ROUNDS):
                options = [best, tidy(inside(best, self.shortened)), *map(tidy, self._rewritings(best))]
                if best is (best := min(options, key=cost)):
                    break
            self._known[term] = best
        return self._known[term]

    def _rewritings(self, term: Term) -> Iterator[Term]:
        for stretch, put in [(term, lambda new: new), *stretches(term)]:
            for name in self.vocabulary:
                for way in (name, transposed(name)):
                    if size(way) < size(stretch) and (factor := self.advisor.ratio(stretch, way)) is not None:
                        yield put(times(factor, way))
        yield from _norms(term)
        parts = summands(term)
        yield distributed(
            term, lambda part: [p.term for p in summands(part)] if part.shape.is_scalar else [part]
        )
        for name in self.advisor.names if len(parts) > 2 else ():
            if name.shape == term.shape and len(summands(name.body)) > 1:
                yield from (
                    total([term, -sign * tidy(name.body), sign * name], term.shape) for sign in (1, -1)
                )
        if 1 < len(parts) <= _MOST_TO_FACTOR:
            for inner in _factorings(parts, term.shape):
                yield tidy(inside(tidy(inner), self.shortened))
        elif isinstance(term, L.Product | L.Quotient | L.Negative):
            yield from _cancelled(term)


def _norms(term: Term) -> Iterator[Term]:
    """vᵀv as ‖v‖², and vᵀAv as ‖v‖² weighted by A if v is long."""
    for stretch, put in stretches(term):
        word = chained(stretch)
        half = len(word) // 2
        if stretch.shape.is_scalar and half:
            vector = times(*word[-half:])
            if form(transposed(tidy(_opened_transposes(times(*word[:half]))))) == form(vector):
                if len(word) % 2 == 0:
                    yield put(L.Norm(vector) ** 2)
                elif size(vector) > 1 and size(word[half]) == 1:
                    yield put(L.WeightedNorm(vector, word[half]) ** 2)


def _opened_transposes(term: Term) -> Term:
    return transposed(term.of) if isinstance(term, L.Transpose) else inside(term, _opened_transposes)


def _factorings(parts: Sequence[Monomial], shape: L.Shape) -> Iterator[Term]:
    """Ways to put some of the summands under one bracket."""
    groups: dict[Hashable, list[Monomial]] = {"all": list(parts)}
    for part in parts:
        ends = [(side, form(end)) for side in (0, -1) for end in _word(part)[side:][:1]]
        for key in dict.fromkeys(
            [*ends, ("word", part.kind[1]), *((form(s), k > 0) for s, k in part.scalars)]
        ):
            groups.setdefault(key, []).append(part)
    for group in dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1):
        others = [part.term for part in parts if part not in group]
        for joint in _bracketed(group, shape):
            yield total([joint, *others] if parts[0] in group else [*others, joint], shape)


def _closed(part: Monomial) -> Term | None:
    """The 1×1 product of a scalar monomial, if it has just one."""
    found = [(s, k) for s, k in part.scalars if isinstance(s, L.Product)]
    return found[0][0] if part.shape.is_scalar and [k for _, k in found] == [1] else None


def _word(part: Monomial) -> tuple[Term, ...]:
    return chained(closed) if (closed := _closed(part)) else part.word


def _scale(part: Monomial) -> Monomial:
    return part * letter(closed) ** -1 if (closed := _closed(part)) else part.scale


def _bracketed(group: Sequence[Monomial], shape: L.Shape) -> Iterator[Term]:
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
    for common in dict.fromkeys([Monomial(L.SCALAR), _common(scales), -_common(scales), scales[0]]):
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
    powers = [Counter(dict(scale.scalars)) for scale in scales]
    shared = []
    for scalar in powers[0]:
        found = [power[scalar] for power in powers]
        if min(found) > 0 or max(found) < 0:
            shared.append((scalar, min(found, key=abs)))
    numbers = [scale.coefficient for scale in scales]
    number = Fraction(gcd(*(c.numerator for c in numbers)), lcm(*(c.denominator for c in numbers)))
    return Monomial(L.SCALAR, number, tuple(shared))


def _cancelled(term: Term) -> Iterator[Term]:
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
        if parts == [letter(term)] and not isinstance(term, L.Sum):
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

    if size(scalar) > 10 * _MOST_TO_FACTOR or any(
        abs(k) > 12 for p in summands(scalar) for _, k in p.scalars
    ):
        return scalar
    whole = monomial(ours(sympy.factor(plain(scalar))))
    turned = [whole]
    for bracket, power in whole.scalars:
        if isinstance(bracket, L.Sum) and whole.coefficient < 0 and power % 2:
            turned.append(-whole * letter(bracket) ** -power * letter(total([-bracket], L.SCALAR)) ** power)
    return min((way.term for way in turned), key=cost)
