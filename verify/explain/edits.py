"""Small changes to a written claim: each undoes a slip that people make. Most of them repair nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from derive import language as L
from derive.language import Relation, Term
from verify.explain.monomials import NAMES, flattened, inside, monomial, tidy, times, written
from verify.mutations import Site, sites

# Lower is likelier. A slip on the right side is likelier than one on the left.
SIGN = TRANSPOSE = FACTOR = 1.0
ORDER = INVERSE = POWER = LETTER = 1.2
SPARE = MISSING = 1.6
TERM = 2.0
RELATION = 2.5
ON_THE_LEFT = 0.3
REPEATED = 0.2

_OPPOSITE = dict(zip("≤<≥>⪯≺⪰≻", "≥>≤<⪰≻⪯≺", strict=True))
_WEAKER = dict(zip("<>≺≻", "≤≥⪯⪰", strict=True))


@dataclass(frozen=True)
class Edit:
    """`statement` is the claim with `new` in the place of `old`."""

    weight: float
    statement: Relation
    old: Term | str
    new: Term | str


class _Change(NamedTuple):
    weight: float
    build: Callable[[], Term]  # it may find that the shapes do not fit


Changes = Callable[[Site, Sequence[Term]], Iterator[_Change]]


def edits(step: Relation, letters: Sequence[Term], changes: Changes) -> Iterator[Edit]:
    """Each change at each place. A letter that is written more than once is also changed everywhere."""
    for side, extra in ((step.rhs, 0), (step.lhs, ON_THE_LEFT)):
        place = partial(with_side, step, side)
        subterms = list(written(side))
        for site in (Site(side, step, lambda new: new), *sites(side)):
            for weight, build in changes(site, letters):
                with suppress(L.LanguageError):
                    new = build()
                    is_repeated = isinstance(site.term, NAMES) and subterms.count(site.term) > 1
                    if new.shape == site.term.shape or is_repeated:
                        if is_repeated:
                            with suppress(L.LanguageError):
                                whole = place(_everywhere(side, site.term, new))
                                yield Edit(weight + extra + REPEATED, whole, site.term, new)
                        yield Edit(weight + extra, place(site.put(new)), site.term, new)


def with_side(step: Relation, old: Term, new: Term) -> Relation:
    new = flattened(new)
    return Relation(step.lhs, step.sign, new) if old is step.rhs else Relation(new, step.sign, step.rhs)


def _everywhere(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else inside(term, lambda part: _everywhere(part, old, new))


def relations(step: Relation) -> Iterator[Edit]:
    orders = "≤≥" if step.lhs.shape.is_scalar else "⪯⪰" * step.lhs.shape.is_square
    signs = orders if step.sign == "=" else _WEAKER.get(step.sign, "") + _OPPOSITE.get(step.sign, "")
    for sign in signs:
        yield Edit(
            RELATION if step.sign == "=" else SIGN, Relation(step.lhs, sign, step.rhs), step.sign, sign
        )


def slips(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    """Changes that add next to nothing."""
    term, parent = site.term, site.parent
    if isinstance(parent, L.Sum | L.Relation | L.Block) and not isinstance(term, L.Zeros):
        yield _Change(SIGN, lambda: _negated(term))
        if not isinstance(term, L.Sum):
            yield from (_Change(FACTOR, partial(times, k, term)) for k in (L.number(2), L.number(1) / 2))
    if isinstance(term, L.Transpose | L.Inverse | L.Root):
        yield _Change(TRANSPOSE if isinstance(term, L.Transpose) else INVERSE, lambda: term.of)
    is_factor = not isinstance(term, L.Product | L.Negative | L.Identity | L.Zeros | L.Number | L.Index)
    if term.shape.is_square and (
        is_factor or parent.children[-1:] == (term,) or isinstance(parent, Relation)
    ):
        if (
            not term.shape.is_scalar
            and not isinstance(term, L.Transpose)
            and not isinstance(parent, L.Transpose)
        ):
            yield _Change(TRANSPOSE, lambda: term.T)
        if not isinstance(term, L.Inverse) and not isinstance(parent, L.Inverse):
            yield _Change(INVERSE, lambda: L.number(1) / term if term.shape.is_scalar else term.I)
        if is_factor and not isinstance(term, L.Power) and not isinstance(parent, L.Power):
            yield _Change(POWER, lambda: term**2)
            yield _Change(POWER + REPEATED, lambda: L.Root(term))
    if isinstance(term, L.Power):
        yield _Change(POWER, lambda: term.base)
        yield _Change(POWER, lambda: term.base ** tidy(term.exponent + 1))
    if (
        isinstance(term, L.Number)
        and not (isinstance(parent, L.Power) and term.value == 2)
        and term.value.denominator == 1
    ):
        yield from (_Change(FACTOR, partial(L.number, term.value + k)) for k in (1, -1) if term.value + k)
    if isinstance(term, L.Symbol | L.Defined | L.Dimension):
        others = (other for other in letters if other is not term and other.shape == term.shape)
        yield from (
            _Change(LETTER if type(o) is type(term) else TERM + 0.3, partial(_same, o)) for o in others
        )
    yield from _reorderings(term)
    if isinstance(term, L.Product | L.Sum):
        for k in range(len(term.children)):
            yield _Change(SPARE, partial(_without, term, k))
    if isinstance(term, L.Quotient):
        yield _Change(INVERSE, lambda: term.denominator / term.numerator)
        yield _Change(SPARE, lambda: term.numerator)


def _reorderings(term: Term) -> Iterator[_Change]:
    match term:
        case L.Product(factors):
            places = [k for k, factor in enumerate(factors) if not factor.shape.is_scalar]
            for i, j in pairwise(places):
                yield _Change(ORDER, partial(_swapped, term, i, j))
            if len(places) > 1:
                yield _Change(ORDER, lambda: _reversed(term))
                yield _Change(ORDER, partial(_swapped, term, places[0], places[-1]))
        case L.Kronecker(left, right) | L.Covariance(left, right):
            yield _Change(ORDER, lambda: type(term)(right, left, *term.fields[2:]))
        case L.Entry(of, row, col) if of.shape.is_square:
            yield _Change(TRANSPOSE, lambda: L.Entry(of, col, row))


def omissions(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    """Changes that put back something that was left out."""
    term, parent = site.term, site.parent
    if isinstance(parent, L.Sum | L.Relation) and not isinstance(term, L.Sum | L.Zeros):
        for scalar in (letter for letter in letters if letter.shape.is_scalar):
            for power in (1, -1) if isinstance(scalar, L.Dimension) else (1, -1, 2, -2):
                yield _Change(MISSING, partial(times, (monomial(scalar) ** power).term, term))
        if term.shape.is_scalar:
            yield _Change(MISSING, lambda: abs(term))
    is_letter = isinstance(term, L.Symbol | L.Defined | L.Transpose | L.Inverse | L.Identity)
    if is_letter and not term.shape.is_scalar and not isinstance(parent, L.Transpose):
        for other in (way for letter in letters if not letter.shape.is_scalar for way in (letter, letter.T)):
            if other.shape.is_square:
                bases = [term, term.of] if isinstance(term, L.Transpose) else [term]
                pairs = [pair for base in bases for pair in ((base, other), (other, base))]
                yield from (_Change(MISSING, partial(times, *pair)) for pair in pairs)
    if isinstance(term, L.Dimension):
        for other in (L.number(1), *(d for d in letters if isinstance(d, L.Dimension) and d is not term)):
            yield from (_Change(MISSING, partial(L.Sum, (term, way))) for way in (-other, other))
        for matrix in (letter for letter in letters if L.ONE not in letter.shape):
            yield _Change(TERM, partial(L.Rank, matrix))


def _same(term: Term) -> Term:
    return term


def _negated(term: Term) -> Term:
    match term:
        case L.Negative(of):
            return of
        case L.Product((L.Negative(first), *rest)):
            return L.Product((first, *rest))
    return -term


def _without(term: L.Product | L.Sum, k: int) -> Term:
    (parts,) = term.fields
    rest = parts[:k] + parts[k + 1 :]
    return type(term)(rest) if len(rest) > 1 else rest[0]


def _swapped(term: L.Product, i: int, j: int) -> Term:
    factors = list(term.factors)
    factors[i], factors[j] = factors[j], factors[i]
    return L.Product(tuple(factors))


def _reversed(term: Term) -> Term:
    """Every product of matrices in the opposite order."""
    if not isinstance(term, L.Product):
        return inside(term, _reversed)
    scalars = [factor for factor in term.factors if factor.shape.is_scalar]
    return L.Product((*scalars, *(_reversed(f) for f in reversed(term.factors) if f not in scalars)))
