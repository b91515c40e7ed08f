"""A written term as a sum of monomials. Brackets and names stay closed, unlike the prover's."""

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
from derive.language import Term
from derive.language.node import per_node
from derive.language.terms import product_shape
from verify.explain.terms.written import NAMES, inside, size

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
        closed = [(joined(_with_powers(word)), 1)] if word and shape.is_scalar else []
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
    def kind(self) -> Hashable:
        """The same for like terms."""
        return frozenset((form(s), power) for s, power in self.scalars), tuple(map(form, self.word))

    @cached_property
    def term(self) -> Term:
        if not self.coefficient:
            return L.zeros(self.shape)
        top, bottom = abs(self.coefficient).as_integer_ratio()
        scalars = sorted(self.scalars, key=lambda item: _place(item[0]))
        above: list[Term] = [L.number(top)] * (top != 1) + [_raised(s, k) for s, k in scalars if k > 0]
        below: list[Term] = [L.number(bottom)] * (bottom != 1) + [_raised(s, -k) for s, k in scalars if k < 0]
        if below:
            is_whole = any(_place(f) == _LONG for f in below) or (len(above) == 1 and self.shape.is_scalar)
            short = [f for f in above if _place(f) < _LONG or (is_whole and size(f) <= _LONGEST_NUMERATOR)]
            above = [L.Quotient(joined(short), joined(below)), *(f for f in above if f not in short)]
        matrices = _with_powers(self.word)
        factors = [*above, *(matrices or [L.identity(self.shape.rows)] * (not self.shape.is_scalar))]
        if factors and isinstance(factors[-1], L.Product) and sum(_place(f) >= _LONG for f in factors) == 1:
            factors[-1:] = factors[-1].factors
        return L.Negative(joined(factors)) if self.coefficient < 0 else joined(factors)


UNIT = Monomial(L.SCALAR)
_LONG = 2


def _place(scalar: Term) -> int:
    """The order in which scalars are written: σ² d tr(A)."""
    base = scalar.base if isinstance(scalar, L.Power) else scalar
    if isinstance(base, L.Symbol | L.Defined | L.Number | L.Pi | L.Quotient):
        return 0
    return 1 if L.is_whole(base) else _LONG


def _with_powers(word: Word) -> list[Term]:
    runs = ((letter, len(list(run))) for letter, run in groupby(word))
    return [
        part for letter, k in runs for part in ([_raised(letter, k)] if k <= _LONGEST_POWER else [letter] * k)
    ]


def _raised(base: Term, times: int) -> Term:
    if times == 1:
        return base
    if isinstance(base, L.Inverse):
        return L.Power(base.of, L.number(-times))
    return L.Power(base, L.number(times))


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
    whole = monomial(term)
    factors = [*whole.word, *(scalar for scalar, power in whole.scalars for _ in range(1 + (power != 1)))]
    match factors:
        case [L.Sum(terms) as bracket] if abs(whole.coefficient) == 1 and bracket.shape == term.shape:
            parts = [part for inner in terms for part in summands(inner)]
            return parts if whole.coefficient > 0 else [-part for part in parts]
    return [whole] if whole.coefficient else []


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
    parts = summands(node)
    if isinstance(node, L.Product) and parts == [letter(node)]:
        return tuple(map(form, node.factors))
    if parts != [letter(node)]:
        if len(parts) == 1 and parts[0].coefficient == 1 and (only := _only_factor(parts[0])) is not None:
            return form(only)
        return frozenset((part.coefficient, part.kind) for part in parts)
    return type(node).__name__, tuple(map(form, node.children))


def _only_factor(part: Monomial) -> Term | None:
    return (
        part.scalars[0][0] if part.shape.is_scalar and [power for _, power in part.scalars] == [1] else None
    )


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
