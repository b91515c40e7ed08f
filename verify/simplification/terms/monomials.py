"""A written term as a sum of monomials.

A *letter* is a factor that stays closed: a symbol, a name, a bracket, or an operator with its operands. A
product of matrices that comes out 1×1, such as xᵀAx, is one scalar letter.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from operator import mul
from typing import TypeAlias

from derive import language as L
from derive.language import Term, product_shape
from derive.language.node import per_node
from verify.simplification.syntax import NAMES, inside, size

Word: TypeAlias = tuple[Term, ...]

_LONGEST_POWER = 4
_LONGEST_NUMERATOR = 7


@dataclass(frozen=True)
class Monomial:
    """A number, times powers of scalars, times a word of matrices. The empty word is the identity."""

    shape: L.Shape
    coefficient: Fraction = Fraction(1)
    scalars: tuple[tuple[Term, int], ...] = ()
    word: Word = ()

    def __mul__(self, other: Monomial) -> Monomial:
        shape, word = product_shape(self.shape, other.shape), self.word + other.word
        powers = dict(self.scalars)
        closed = [(joined(_with_powers(word)), 1)] if word and shape.is_scalar else []  # xᵀ times Ax
        for scalar, power in (*other.scalars, *closed):
            powers[scalar] = powers.get(scalar, 0) + power
        scalars = tuple(item for item in powers.items() if item[1])
        return Monomial(shape, self.coefficient * other.coefficient, scalars, () if closed else word)

    def __pow__(self, exponent: int) -> Monomial:
        """Of a scalar."""
        scalars = tuple((scalar, power * exponent) for scalar, power in self.scalars if exponent)
        return Monomial(self.shape, self.coefficient**exponent, scalars)

    def __neg__(self) -> Monomial:
        return replace(self, coefficient=-self.coefficient)

    @property
    def scale(self) -> Monomial:
        return Monomial(L.SCALAR, self.coefficient, self.scalars)

    @property
    def bare(self) -> Term:
        """Without its scale."""
        return Monomial(self.shape, word=self.word).term

    @property
    def sole_letter(self) -> Term | None:
        """The letter of which it is a numerical multiple, if there is one."""
        match self.word, self.scalars:
            case ((only,), ()) | ((), ((only, 1),)) if only.shape == self.shape:
                return only
        return None

    @cached_property
    def kind(self) -> Hashable:
        """The same for like terms."""
        return frozenset((form(s), power) for s, power in self.scalars), tuple(map(form, self.word))

    @cached_property
    def term(self) -> Term:
        """As an author would write it: the sign, the scalars, then the matrices."""
        if not self.coefficient:
            return L.zeros(self.shape)
        factors = self._scalar_factors()
        if not self.shape.is_scalar:
            factors += _with_powers(self.word) or [L.identity(self.shape.rows)]
        if factors and isinstance(factors[-1], L.Product) and sum(_place(f) == _LONG for f in factors) == 1:
            factors[-1:] = factors[-1].factors  # 2xᵀy needs no brackets
        return L.Negative(joined(factors)) if self.coefficient < 0 else joined(factors)

    def _scalar_factors(self) -> list[Term]:
        """A fraction comes first. Long factors stand beside it, as in (σ²/n) tr(A)."""
        top, bottom = abs(self.coefficient).as_integer_ratio()
        above: list[Term] = [] if top == 1 else [L.number(top)]
        below: list[Term] = [] if bottom == 1 else [L.number(bottom)]
        for scalar, power in sorted(self.scalars, key=lambda item: _place(item[0])):
            (above if power > 0 else below).append(_raised(scalar, abs(power)))
        if not below:
            return above
        has_room = any(_place(f) == _LONG for f in below) or (len(above) == 1 and self.shape.is_scalar)
        numerator = [f for f in above if _place(f) < _LONG or (has_room and size(f) <= _LONGEST_NUMERATOR)]
        return [L.Quotient(joined(numerator), joined(below)), *(f for f in above if f not in numerator)]


UNIT = Monomial(L.SCALAR)
_SYMBOL, _WHOLE_NUMBER, _LONG = range(3)


def _place(scalar: Term) -> int:
    """The order in which scalars are written: σ² d tr(A)."""
    base = scalar.base if isinstance(scalar, L.Power) else scalar
    if isinstance(base, L.Symbol | L.Defined | L.Number | L.Pi | L.Quotient):
        return _SYMBOL
    return _WHOLE_NUMBER if L.is_whole(base) else _LONG


def _with_powers(word: Word) -> list[Term]:
    runs = ((letter, len(list(run))) for letter, run in groupby(word))
    return [
        part for letter, k in runs for part in ([_raised(letter, k)] if k <= _LONGEST_POWER else [letter] * k)
    ]


def _raised(base: Term, power: int) -> Term:
    if power == 1:
        return base
    if isinstance(base, L.Inverse):
        return L.Power(base.of, L.number(-power))
    return L.Power(base, L.number(power))


def joined(factors: Sequence[Term]) -> Term:
    return L.Product(tuple(factors)) if len(factors) > 1 else factors[0] if factors else L.number(1)


def letter(term: Term) -> Monomial:
    """The term as one factor."""
    return (
        Monomial(term.shape, scalars=((term, 1),))
        if term.shape.is_scalar
        else Monomial(term.shape, word=(term,))
    )


@per_node
def monomial(term: Term) -> Monomial:
    if (value := L.constant_value(term)) is not None:
        return Monomial(L.SCALAR, value)
    match term:
        case L.Zeros() | L.Identity():
            return Monomial(term.shape, Fraction(isinstance(term, L.Identity)))
        case L.Negative(of):
            return -monomial(of)
        case L.Product(factors):
            return reduce(mul, map(monomial, factors))
        case L.Quotient(numerator, denominator) if monomial(denominator).coefficient:
            return monomial(numerator) * monomial(denominator) ** -1
        case L.Inverse(of) if term.shape.is_scalar and monomial(of).coefficient:
            return monomial(of) ** -1
        case L.Power(base, exponent) if (k := L.constant_value(exponent)) and k.denominator == 1:
            if term.shape.is_scalar and monomial(base).coefficient:
                return monomial(base) ** k.numerator
            if abs(k) <= _LONGEST_POWER:
                factor = L.Inverse(base) if k < 0 else base
                is_bracket = isinstance(factor, L.Product)
                return reduce(mul, [letter(factor) if is_bracket else monomial(factor)] * abs(k.numerator))
    return letter(term)


def summands(term: Term) -> list[Monomial]:
    """Those of a sum, also behind a minus sign. A zero has none."""
    whole = monomial(term)
    if isinstance(bracket := whole.sole_letter, L.Sum) and abs(whole.coefficient) == 1:
        parts = [part for inner in bracket.terms for part in summands(inner)]
        return parts if whole.coefficient > 0 else [-part for part in parts]
    return [whole] if whole.coefficient else []


@per_node
def is_letter(term: Term) -> bool:
    return summands(term) == [letter(term)]


def added(parts: Iterable[Monomial], shape: L.Shape) -> Term:
    """Like terms are collected, and the sum starts with a positive term if it has one."""
    like: dict[Hashable, Monomial] = {}
    for part in parts:
        known = like.get(part.kind)
        like[part.kind] = replace(known, coefficient=known.coefficient + part.coefficient) if known else part
    kept = [part for part in like.values() if part.coefficient]
    first = next((k for k, part in enumerate(kept) if part.coefficient > 0), 0)
    terms = tuple(part.term for part in (*kept[first : first + 1], *kept[:first], *kept[first + 1 :]))
    return L.Sum(terms) if len(terms) > 1 else terms[0] if terms else L.zeros(shape)


def total(terms: Iterable[Term], shape: L.Shape) -> Term:
    return added((part for term in terms for part in summands(term)), shape)


@lru_cache(maxsize=1 << 14)
def times(*factors: Term) -> Term:
    return reduce(mul, map(monomial, factors), UNIT).term


@per_node
def tidy(term: Term) -> Term:
    """What nobody gives a line to: numbers are multiplied, scalars gathered, like terms collected."""
    term = inside(term, tidy)
    match term:
        case L.Transpose(L.Transpose(of)):
            return of
        case L.Transpose(of) | L.Trace(of) | L.Determinant(of) if of.shape.is_scalar:
            return of
        case L.Transpose(L.Identity() as of) | L.Inverse(L.Identity() as of):
            return of
        case L.Transpose(L.Zeros()) | L.Trace(L.Zeros()) | L.Norm(L.Zeros()) | L.WeightedNorm(L.Zeros()):
            return L.zeros(term.shape)
        case L.Trace(of) if (whole := monomial(of)).scale != UNIT:
            return times(whole.scale.term, L.Trace(whole.bare))
        case L.Inverse(of) if (
            not of.shape.is_scalar and (whole := monomial(of)).coefficient and whole.scale != UNIT
        ):
            return times((whole.scale**-1).term, tidy(L.Inverse(whole.bare)))
        case L.Norm(L.Negative(of)) | L.WeightedNorm(L.Negative(of)):
            return type(term)(of, *term.fields[1:])
    return total([term], term.shape)


@per_node
def form(node: L.Node) -> Hashable:
    """The same for tidy terms that differ only in the order of summands and of scalars."""
    if isinstance(node, NAMES) or not isinstance(node, Term):
        return node
    if is_letter(node):
        return type(node).__name__, tuple(map(form, node.children))
    match parts := summands(node):
        case [Monomial(coefficient=1, sole_letter=Term() as only)]:
            return form(only)
    return frozenset((part.coefficient, part.kind) for part in parts)


def chained(term: Term) -> Word:
    """The matrices of which a letter is the product: those of a 1×1 product, or else itself."""
    is_closed = isinstance(term, L.Product) and term.shape.is_scalar
    return tuple(part for factor in term.factors for part in monomial(factor).word) if is_closed else (term,)


def transposed(term: Term) -> Term:
    """With the transpose taken down to the letters, and left off those that are symmetric by their form."""

    def of_letter(part: Term) -> Term:
        match part:
            case L.Transpose(of):
                return of
            case L.Sum():
                return part if is_symmetric(part) else transposed(part)
        return part if is_symmetric(part) else part.T

    def of_monomial(part: Monomial) -> Monomial:
        return replace(part, shape=part.shape.T, word=tuple(map(of_letter, reversed(part.word))))

    return term if term.shape.is_scalar else added(map(of_monomial, summands(term)), term.shape.T)


@per_node
def is_symmetric(term: Term) -> bool:
    match term:
        case L.Identity() | L.Variance() | L.Diag() | L.Root():
            return True
        case L.Defined(_, of) | L.Inverse(of) | L.PseudoInverse(of) | L.Power(of) | L.Expectation(of):
            return is_symmetric(of)
        case L.Sum() | L.Product() | L.Quotient() | L.Negative():
            return term.shape.is_square and form(transposed(tidy(term))) == form(tidy(term))
    return term.shape.is_scalar


def flattened(term: Term) -> Term:
    """Without the brackets that putting a product into a product, or a sum into a sum, would leave."""
    term = inside(term, flattened)
    if not isinstance(term, L.Product | L.Sum):
        return term
    # A 1×1 product among the factors needs its brackets.
    runs = (
        part.fields[0] if type(part) is type(term) and len(chained(part)) == 1 else (part,)
        for part in term.fields[0]
    )
    with suppress(L.ShapeError):
        return type(term)(tuple(part for run in runs for part in run))
    return term
