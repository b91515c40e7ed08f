"""Integrals that are known to exist, whatever their values: how they add up, and how they compare."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product

from derive.kernel import (
    UNIT_INTERVAL,
    Letter,
    Polynomial,
    Rejected,
    Word,
    domain_of,
    from_word,
    on_range,
    opened,
    pseudo_inverse,
    range_point,
    single,
)
from derive.language import SCALAR
from derive.prover.engine.forms import terms_of, without
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.integrals.pieces import Integrand
from derive.prover.tactics.integrals.pointwise import (
    ONE,
    ZERO,
    Pointwise,
    at,
    body_of,
    coefficients,
    grouped,
    learn_bounds,
    over,
    reciprocal,
)

Multiple = tuple[Polynomial, Lemma, Polynomial]


def _facts(search: Search) -> Iterator[tuple[Letter, Lemma]]:
    for part in search.known("convergence"):
        if fact := search.reduces(single(part) - ONE):
            yield part, fact


def _existing(search: Search) -> Iterator[tuple[Integrand, Lemma]]:
    """Each with the lemma that it has itself for its value."""
    for part, fact in _facts(search):
        yield Integrand(*opened(part)), infer("convergent", part, range_point(*opened(part)), fact)


def from_parts_of_range(pointwise: Pointwise, whole: Integrand) -> Lemma | None:
    """From the integrals of the same body over two ranges that meet."""
    parts = {
        (each.lower, each.upper): known
        for each, known in _existing(pointwise.search)
        if each.x.shape == whole.x.shape == SCALAR and at(each.body, each.x, single(whole.x)) == whole.body
    }
    for (lower, middle), first in parts.items():
        if lower == whole.lower and middle is not None and (second := parts.get((middle, whole.upper))):
            return infer("integral_joined", whole.letter, pointwise.point, middle, first, second)
    return None


def others(pointwise: Pointwise, whole: Integrand) -> Iterator[Lemma]:
    """The other integrals over the same domain, also after a linear substitution."""
    body = on_range(*whole, pointwise.point)
    for part, fact in _facts(pointwise.search):
        with suppress(Rejected):  # it runs over another domain
            if Integrand(*opened(part)) != whole:
                yield (known := infer("convergent", part, pointwise.point, fact))
                yield from filter(None, _substituted(pointwise, known, body))


def _substituted(pointwise: Pointwise, known: Lemma, body: Polynomial) -> Iterator[Lemma | None]:
    """So that an abstract function gets the argument that it has in the body."""
    search, point = pointwise.search, pointwise.point
    if domain_of(point) == UNIT_INTERVAL or not point.shape.is_scalar:
        return
    for ours, theirs in product(*(search.within(each, "application") for each in (body, body_of(known)))):
        wanted, found = (coefficients(part.arguments[0], point) or [] for part in (ours, theirs))
        if ours.label != theirs.label or wanted == found or not len(wanted) == len(found) == 2:
            continue
        shift, factor = (
            search.saturated(c * pseudo_inverse(found[1])) for c in (wanted[0] - found[0], wanted[1])
        )
        if size := pointwise.positive_constant(factor) or pointwise.positive_constant(-factor):
            moved = infer(
                "integral_scaled", infer("integral_shifted", known, shift) if shift else known, factor, size
            )
            yield infer("integral_congruence", moved, -pointwise.simplified(body_of(moved)))


def eliminated(
    pointwise: Pointwise, body: Polynomial, known: list[Lemma]
) -> tuple[list[Multiple], Polynomial]:
    """Multiples of the known integrands, and what is left of the body without them."""
    rows: list[Lemma] = []  # each has a leading part that the later ones lack
    for lemma in sorted((each for each in known if body_of(each).shape == body.shape), key=_length):
        multiples, rest = _reduced(pointwise, body_of(lemma), rows)
        if rest:
            rows.append(pointwise.summed(body, [(ONE, lemma, ONE), *((-c, k, ONE) for c, k, _ in multiples)]))
    return _reduced(pointwise, body, rows)


def _length(known: Lemma) -> int:
    return len(body_of(known))


def _reduced(pointwise: Pointwise, body: Polynomial, rows: list[Lemma]) -> tuple[list[Multiple], Polynomial]:
    multiples = []
    for row in rows:
        theirs, ours = grouped(body_of(row), pointwise.point), grouped(body, pointwise.point)
        lead = max(theirs, key=lambda monomial: (len(monomial[0]), monomial))
        if lead in ours and (ratio := _ratio(pointwise.search, ours[lead], theirs[lead])):
            multiples.append((ratio, row, ONE))
            body -= ratio * body_of(row)
    return multiples, body


def _ratio(search: Search, ours: Polynomial, theirs: Polynomial) -> Polynomial | None:
    """By long division if that leaves nothing, as `theirs` may be zero."""
    (lead, c), ratio, rest = _leading(theirs), ZERO, ours
    while rest:
        atoms, d = _leading(rest)
        if (quotient := without(atoms, lead)) is None:
            inverse = reciprocal(search, theirs)
            return inverse and ours * inverse
        search.budget.spend(len(theirs))
        ratio += (term := from_word(quotient).scaled(d / c))
        rest -= term * theirs
    return ratio


def _leading(value: Polynomial) -> tuple[Word, Fraction]:
    (atoms, _), c = max(value.terms.items(), key=lambda term: (len(term[0][0]), term[0][0][::-1]))
    return atoms, Fraction(c)


def before_integrating(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """The sign of a combination of integrals over one domain, from that of its integrand."""
    if strictly or not goal.shape.is_scalar or not (terms := [*map(_as_multiple, terms_of(goal))]):
        return None
    if not all(terms):
        return None
    existing = dict(_existing(search))
    wholes = [(factor, Integrand(*opened(part))) for factor, part in filter(None, terms)]
    point = range_point(*wholes[0][1])
    if not all(whole in existing and range_point(*whole) == point for _, whole in wholes):
        return None
    if any(point in factor.leaves() for factor, _ in wholes):
        return None
    learn_bounds(search, point)
    known = Pointwise(search, point).summed(
        goal, [(factor, existing[whole], ONE) for factor, whole in wholes]
    )
    sign = signs.restated(
        search, signs.nonnegative(search, search.saturated(body_of(known)), effort=effort), body_of(known)
    )
    return sign and signs.restated(search, infer("integral_sign", known, sign), goal)


def _as_multiple(term: Polynomial) -> tuple[Polynomial, Letter] | None:
    part = next((atom for atom in term.monomial[0] if atom.kind == "integral"), None)
    return None if part is None else (over(term, part), part)
