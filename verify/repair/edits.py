"""Small changes to a written claim: each undoes a slip that people make. Most of them repair nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

from derive import language as L
from derive.language import Relation, Term
from verify.mutations import Site, sites
from verify.simplification.syntax import NAMES, inside, size
from verify.simplification.terms.monomials import flattened, monomial, tidy, times, transposed


class EditKind(StrEnum):
    """What a repair changes."""

    SIGN = "sign"
    TRANSPOSE = "transpose"
    FACTOR = "numeric factor"
    ORDER = "order"
    INVERSE = "inverse"
    POWER = "power"
    SCALAR = "scalar factor"
    LETTER = "letter"
    SPARE = "spare term"
    MISSING = "missing term"
    SIDE = "side"
    RELATION = "relation"
    TYPO = "typo"  # in a step whose shapes clash
    HYPOTHESIS = "hypothesis"


SIGN, TRANSPOSE, FACTOR, ORDER, INVERSE, POWER, SCALAR, LETTER, SPARE, MISSING, SIDE, RELATION, *_ = EditKind
SLIPS = frozenset([SIGN, TRANSPOSE, FACTOR, ORDER, INVERSE, POWER, SCALAR, LETTER])
# The lower, the likelier. A slip on the right side is likelier than one on the left.
WEIGHTS = {
    **dict.fromkeys((SIGN, TRANSPOSE, FACTOR), 10),
    **dict.fromkeys((ORDER, INVERSE, POWER, LETTER), 12),
    **dict.fromkeys((SCALAR, SPARE, MISSING), 16),
    SIDE: 20,
    RELATION: 24,
}
ON_THE_LEFT = 4  # so that the mirror image of a repair on the right is not offered beside it
REPEATED = 2
_INDEX = re.compile(r"_(\{[^{}]*\}|\w)")
_SMALL_FACTOR = 5  # written symbols, as in 1/(n − 1)

_OPPOSITE = dict(zip("≤<≥>⪯≺⪰≻", "≥>≤<⪰≻⪯≺", strict=True))
_WEAKER = dict(zip("<>≺≻", "≤≥⪯⪰", strict=True))


class Edit(NamedTuple):
    """`statement` is the claim with `new` in the place of `old`."""

    statement: Relation
    old: Term | str
    new: Term | str
    kind: EditKind

    def flattened(self, step: Relation) -> Edit:
        """Without the brackets that it left in the changed side. Few edits get so far."""
        statement = self.statement.map(lambda side: side if side in step.children else flattened(side))
        return self._replace(statement=statement)


class Proposal(NamedTuple):
    """Most are never needed, so an edit is made on demand. That raises a LanguageError if shapes clash."""

    weight: int
    make: Callable[[], Edit]


# Its kind, how to make the new term, and by how much it is less likely than others of its kind.
_Change: TypeAlias = tuple[EditKind, Callable[[], Term]] | tuple[EditKind, Callable[[], Term], int]


def proposals(step: Relation, letters: Sequence[Term], *, only_slips: bool = False) -> Iterator[Proposal]:
    """Each change at each place. A letter or a sign that is repeated is also changed everywhere."""
    # Nobody writes one integral for another, or loses a factor f(x), by a slip of the pen.
    letters = [s for s in letters if not (only_slips and isinstance(s, L.Symbol) and s.name[-1] in ")]")]
    yield from () if only_slips else _relations(step)
    if step.sign == "≠":
        return  # almost any change would make the sides differ
    sources = [_signs_and_factors, _reorderings, _indices if only_slips else _letters]
    if not step.is_order:
        sources += [_scripts, _spares, _missing_scalars, *([] if only_slips else [_omissions])]
    for side, extra in ((step.rhs, 0), (step.lhs, ON_THE_LEFT)):
        spots = places(step, side)
        subterms = [site.term for site in spots]
        for k, site in enumerate(spots):
            is_repeated = site.term in subterms[k + 1 :] and site.term not in subterms[:k]
            for kind, build, *rarity in (change for source in sources for change in source(site, letters)):
                if only_slips and kind not in SLIPS:
                    continue
                weight = WEIGHTS[kind] + extra + sum(rarity)
                yield Proposal(weight, partial(edit_at, step, side, site, build, kind))
                if is_repeated and (kind is SIGN or (isinstance(site.term, NAMES) and not only_slips)):
                    everywhere = Site(site.term, site.parent, partial(_renamed_one, side, site.term))
                    yield Proposal(weight + REPEATED, partial(edit_at, step, side, everywhere, build, kind))
        sizes = [d for d in letters if isinstance(d, L.Dimension) and d in subterms and not only_slips]
        for a, b in combinations(sizes, 2):
            exchanged = partial(_renamed, side, {a: b, b: a})
            yield Proposal(
                WEIGHTS[MISSING] + extra, partial(edit_at, step, side, spots[0], exchanged, LETTER)
            )


def places(step: Relation, side: Term) -> list[Site]:
    """The side itself, and each part of it."""
    return [Site(side, step, flattened), *sites(side)]


def edit_at(step: Relation, side: Term, site: Site, build: Callable[[], Term], kind: EditKind) -> Edit:
    changed = site.put(new := build())
    lhs, rhs = (step.lhs, changed) if side is step.rhs else (changed, step.rhs)
    return Edit(Relation(lhs, step.sign, rhs), site.term, new, kind)


def _renamed(term: Term, letters: Mapping[Term, Term]) -> Term:
    return letters[term] if term in letters else inside(term, partial(_renamed, letters=letters))


def _renamed_one(term: Term, old: Term, new: Term) -> Term:
    return _renamed(term, {old: new})


def _relations(step: Relation) -> Iterator[Proposal]:
    if step.sign == "≠":
        weight, signs = WEIGHTS[SIGN], "="
    elif step.sign != "=":
        weight, signs = WEIGHTS[SIGN], _WEAKER.get(step.sign, "") + _OPPOSITE.get(step.sign, "")
    elif step.lhs.shape.is_square:
        weight, signs = WEIGHTS[RELATION], "≤≥" if step.lhs.shape.is_scalar else "⪯⪰"
    else:
        return
    for sign in signs:
        yield Proposal(weight, partial(Edit, Relation(step.lhs, sign, step.rhs), step.sign, sign, RELATION))


def _signs_and_factors(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    term, parent = site.term, site.parent
    if isinstance(parent, L.Sum | L.Relation | L.Block) and not isinstance(term, L.Zeros):
        if not (isinstance(parent, Relation) and parent.is_order):
            yield SIGN, partial(_negated, term)
        if not isinstance(term, L.Sum):
            yield from ((FACTOR, partial(times, k, term)) for k in (L.number(2), L.number(1) / 2))
    elif isinstance(term, L.Negative):
        yield SIGN, partial(_negated, term)
    if isinstance(term, L.Number) and term.value.denominator == 1 and not isinstance(parent, L.Power):
        idle = (0, 1) if isinstance(parent, L.Product | L.Quotient) else (0,)
        near = (value for value in (term.value + 1, term.value - 1) if value not in idle)
        yield from ((FACTOR, partial(L.number, value)) for value in near)


def _letters(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    term = site.term
    for other in (other for other in letters if other is not term and other.shape == term.shape):
        if isinstance(term, L.Symbol | L.Defined | L.Dimension):
            yield LETTER, partial(tidy, other), 0 if type(other) is type(term) else WEIGHTS[LETTER]
        elif isinstance(term, L.Number) and isinstance(other, L.Dimension):
            yield MISSING, partial(tidy, other)


def _indices(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    """The same letter with another index: v_{t-1} for v_t."""
    if isinstance(term := site.term, L.Symbol | L.Defined) and "_" in term.name and r"\frac" not in term.name:
        bare = _INDEX.sub("_", term.name)
        siblings = [
            s for s in letters if isinstance(s, L.Symbol | L.Defined) and _INDEX.sub("_", s.name) == bare
        ]
        yield from _letters(site, siblings)


def _reorderings(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    match term := site.term:
        case L.Product(factors):
            matrices = [k for k, factor in enumerate(factors) if not factor.shape.is_scalar]
            for i, j in (*pairwise(matrices), *zip(matrices[:1], matrices[2:][-1:], strict=False)):
                yield ORDER, partial(_swapped, term, i, j)
            if len(matrices) > 1:
                yield ORDER, partial(_reversed, term)
            for i, j in pairwise(matrices):
                if isinstance(factors[i], L.Transpose) != isinstance(factors[j], L.Transpose):
                    yield TRANSPOSE, partial(_transpose_moved, term, i, j), REPEATED
        case L.Kronecker(left, right) | L.Covariance(left, right):
            yield ORDER, partial(type(term), right, left, *term.fields[2:])
        case L.Entry(of, row, col) if of.shape.is_square:
            yield TRANSPOSE, partial(L.Entry, of, col, row)


def _scripts(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    """A transpose, an inverse or a power: one too many, or one too few."""
    term, parent = site.term, site.parent
    if not term.shape.is_square or isinstance(term, L.Identity | L.Zeros | L.Number | L.Index | L.Negative):
        return
    is_factor = not isinstance(term, L.Product)
    if not is_factor and isinstance(parent, L.Sum | L.Negative):
        return
    for script, kind, rarity in ((L.Transpose, TRANSPOSE, 0), (L.Inverse, INVERSE, 0), (L.Root, POWER, 2)):
        if isinstance(term, script):
            yield kind, partial(flattened, term.of), rarity
        elif script is L.Inverse and term.shape.is_scalar:
            yield kind, partial(L.Quotient, L.number(1), term)
        elif script is L.Transpose:
            yield from _transposing(site)
        elif not isinstance(parent, script):
            yield kind, partial(script, term), rarity
    if isinstance(term, L.Power):
        yield POWER, partial(flattened, term.base)
        exponents = (term.exponent + 1, term.exponent - 1, L.number(2) * term.exponent)
        yield from ((POWER, partial(L.power, term.base, tidy(exponent))) for exponent in exponents)
    elif is_factor and not isinstance(parent, L.Power):
        yield POWER, partial(L.Power, term, L.number(2)), int(not term.shape.is_scalar)
    if isinstance(term, L.Quotient):
        yield INVERSE, partial(L.Quotient, term.denominator, term.numerator)


def _transposing(site: Site) -> Iterator[_Change]:
    """In one spelling only: (A⁻¹)ᵀ for a name, and (BᵀAᵀ)⁻¹ for a product."""
    term, parent = site.term, site.parent
    if term.shape.is_scalar or isinstance(parent, L.Transpose):
        return
    if isinstance(parent, L.Inverse):
        yield from [] if isinstance(term, NAMES) else [(TRANSPOSE, partial(transposed, term))]
    elif not isinstance(term, L.Inverse) or isinstance(term.of, NAMES):
        yield TRANSPOSE, partial(L.Transpose, term)


def _spares(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    """A factor, a summand or a denominator too many."""
    if isinstance(term := site.term, L.Product | L.Sum):
        for k, part in enumerate(term.children):
            kind = _as_factor(part) if isinstance(term, L.Product) else SPARE
            yield kind, partial(_without, term, k)
    if isinstance(term, L.Quotient):
        yield _as_factor(term.denominator), partial(flattened, term.numerator)


def _as_factor(term: Term) -> EditKind:
    """The kind of slip that it is to have this factor too many. A long bracket is no small slip."""
    if L.constant_value(term) is not None:
        return FACTOR
    return SCALAR if term.shape.is_scalar and size(term) <= _SMALL_FACTOR else SPARE


def _missing_scalars(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    term, parent = site.term, site.parent
    if isinstance(parent, L.Sum | L.Relation) and not isinstance(term, L.Sum | L.Zeros):
        for scalar in (letter for letter in letters if letter.shape.is_scalar):
            for power in (1, -1) if isinstance(scalar, L.Dimension) else (1, -1, 2, -2):
                yield SCALAR, partial(_scaled, term, scalar, power)


def _scaled(term: Term, scalar: Term, power: int) -> Term:
    return times((monomial(scalar) ** power).term, term)


def _omissions(site: Site, letters: Sequence[Term]) -> Iterator[_Change]:
    """An absolute value or a matrix that was left out, or a dimension that is a little off."""
    term, parent = site.term, site.parent
    if (
        isinstance(parent, L.Sum | L.Relation)
        and term.shape.is_scalar
        and not isinstance(term, L.Sum | L.Zeros)
    ):
        yield MISSING, partial(L.Norm, term)
    is_letter = isinstance(term, L.Symbol | L.Defined | L.Transpose | L.Inverse) and not term.shape.is_scalar
    if is_letter and not isinstance(parent, L.Transpose):
        squares = (letter for letter in letters if letter.shape.is_square and not letter.shape.is_scalar)
        # A transpose that has lost its letter stays behind on the one before.
        bases = [term, term.of] if isinstance(term, L.Transpose) and term.shape.is_square else [term]
        for other, base in ((way, base) for s in squares for way in (s, s.T) for base in bases):
            yield from ((MISSING, partial(L.Product, pair)) for pair in ((base, other), (other, base)))
    if isinstance(term, L.Dimension):
        for other in (L.number(1), *(d for d in letters if isinstance(d, L.Dimension) and d is not term)):
            yield from ((MISSING, partial(L.Sum, (term, way))) for way in (-other, other))
        yield from ((SIDE, partial(L.Rank, letter)) for letter in letters if L.ONE not in letter.shape)


def _negated(term: Term) -> Term:
    match term:
        case L.Negative(of):
            return of
        case L.Product((L.Negative(first), *rest)):
            return L.Product((first, *rest))
    return -term


def _without(term: L.Product | L.Sum, k: int) -> Term:
    parts: tuple[Term, ...] = term.fields[0]
    rest = parts[:k] + parts[k + 1 :]
    return type(term)(rest) if len(rest) > 1 else rest[0] if rest else term


def _swapped(term: L.Product, i: int, j: int) -> Term:
    factors = list(term.factors)
    factors[i], factors[j] = factors[j], factors[i]
    return L.Product(tuple(factors))


def _transpose_moved(term: L.Product, i: int, j: int) -> Term:
    """uvᵀ for uᵀv. Where the factors are not square, a transpose cannot come or go alone."""
    factors = list(term.factors)
    for k in (i, j):
        factors[k] = factor.of if isinstance(factor := factors[k], L.Transpose) else L.Transpose(factor)
    return L.Product(tuple(factors))


def _reversed(term: Term) -> Term:
    """Every product of matrices in the opposite order."""
    if not isinstance(term, L.Product):
        return inside(term, _reversed)
    scalars = [factor for factor in term.factors if factor.shape.is_scalar]
    return L.Product((*scalars, *(_reversed(f) for f in reversed(term.factors) if f not in scalars)))
