"""Absolute values, which are the roots of squares, and the largest entry of a column."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import isqrt

from derive.kernel import (
    Letter,
    Polynomial,
    at_entry,
    fresh_units,
    from_terms,
    is_small,
    is_unit,
    outer_letters,
    single,
    units,
)
from derive.language import ONE, SCALAR
from derive.prover.engine.forms import without
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search, SignTactic
from derive.prover.tactics import signs
from derive.session import cached

MAX_TERMS = 8  # under an absolute value


@cached(1 << 10)
def under_bars(part: Letter) -> Polynomial | None:
    """The a of a letter √(a²), found term by term as in long division."""
    square = part.arguments[0] if part.kind == "root" and part.shape.is_scalar else None
    if square is None:
        return None

    def leading(value: Polynomial) -> tuple[tuple[Letter, ...], Fraction]:
        monomial = max(value.terms, key=lambda each: (len(each[0]), each[0]))
        return monomial[0], Fraction(value.terms[monomial])

    atoms, number = leading(square)
    half, size = atoms[::2], Fraction(isqrt(abs(number.numerator)), isqrt(number.denominator))
    if half != atoms[1::2] or size * size != number:
        return None
    found = from_terms(SCALAR, {(half, ()): size})
    while (rest := square - found * found) and len(found) < MAX_TERMS:
        atoms, number = leading(rest)
        if (others := without(atoms, half)) is None:
            return None
        found += from_terms(SCALAR, {(others, ()): number / (2 * size)})
    return None if rest else found


def of_absolute_value(search: Search, part: Letter) -> Iterator[Lemma]:
    """|a| is a or −a, if its sign is known."""
    inside = under_bars(part) if search.inequalities else None
    for side in (inside, -inside) if inside else ():
        if sign := signs.nonnegative(search, side):
            yield infer("root_of_square", sign)


def of_step(search: Search, step: Letter) -> Iterator[Lemma]:
    """At its jump the argument is zero."""
    (value,) = step.arguments
    if (above := signs.nonnegative(search, value)) and (below := signs.nonnegative(search, -value)):
        yield infer("vanishing", above, below)


def steps_by_signs(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Relates step(a) to |a|, where both occur."""
    steps = search.within(goal, "step")
    for inside in filter(None, map(under_bars, search.known("root") if steps else ())):
        for side in (inside, -inside):
            lemma = infer("step_by_sign", side)
            if any(part in steps for part in lemma.value.letters()):
                yield lemma


def positions(search: Search, goal: Polynomial, like: Polynomial | Letter) -> list[Letter]:
    if is_small(like.shape.rows):
        return [next(unit.letters()) for unit in units(like.shape.rows)]
    return sorted(leaf for leaf in goal.leaves() if is_unit(leaf) and leaf.shape == like.shape)


def entry_bounds(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """An entry is at most the largest: at each position that the goal names, or else summed."""
    for part in search.within(goal, "largest"):
        for position in positions(search, goal, column := part.arguments[0]):
            yield from _bounds_at(search, goal, part, position)
        yield from filter(None, [by_attaining(search, single(part), False, 0)])
        if not any(map(is_unit, goal.leaves())):
            _, (index,) = fresh_units([column.shape.rows], goal.leaves())
            yield from (infer("summed", each, index) for each in _bounds_at(search, goal, part, index))


def _bounds_at(search: Search, goal: Polynomial, part: Letter, position: Letter) -> Iterator[Lemma]:
    """The bound; also times the entry, and times each nonnegative factor that the largest entry has."""
    bound = infer("largest_bound", part.arguments[0], position)
    yield (bound := infer("added", bound, -infer("merged", bound.value)))
    is_linear = not any(part in atoms and atoms[1:] for atoms, _ in goal.terms)
    if is_linear or not (entry := signs.nonnegative(search, single(part) - bound.value)):
        return
    yield infer("scaled", entry, bound)
    yield infer("scaled", infer("added", entry, bound), bound)
    for atoms, _ in goal.terms:
        if (rest := without(atoms, (part,))) and (sign := signs.of_product(search, rest, strictly=False)):
            yield infer("scaled", sign, bound)


def by_attaining(
    search: Search, goal: Polynomial, strictly: bool, effort: int, method: SignTactic | None = None
) -> Lemma | None:
    """Show it with any entry in the place of the largest. Those that count against the goal go first."""
    parts = [part for part in outer_letters(goal) if part.kind == "largest"]
    against = [part for part in parts if any(part in atoms and c < 0 for (atoms, _), c in goal.terms.items())]
    for part in (against or parts)[:1]:
        (column,) = part.arguments
        _, (index,) = fresh_units([column.shape.rows], goal.leaves())
        wanted = at_entry(goal, column, index)
        rest = search.saturated(wanted)
        lemma = (
            method(search, rest, strictly, effort)
            if method
            else signs.nonnegative(search, rest, strictly=strictly, effort=effort)
        )
        if lemma := signs.restated(search, lemma, wanted):
            return infer("largest_attained", goal, column, index, lemma)
    return None


def by_both_signs(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """r ≥ c|a|, from r ≥ ca and r ≥ −ca. Their product is r² − c²a²."""
    for (atoms, _), c in goal.terms.items() if goal.shape.is_scalar and not strictly else ():
        if c < 0 and len(atoms) == 1 and (inside := under_bars(atoms[0])):
            bound = goal.scaled(-1 / Fraction(c)) + single(atoms[0])
            above = signs.nonnegative(search, bound - inside, effort=1)
            if above and (below := signs.nonnegative(search, bound + inside, effort=1)):
                half = infer(
                    "scaled", infer("positive_number", Fraction(1, 2), ONE), infer("added", above, below)
                )
                roots = infer("loewner_heinz", signs.square(inside), infer("scaled", above, below))
                lemma = infer("added", roots, -infer("root_of_square", half))
                return infer("scaled", infer("positive_number", -c, ONE), lemma)
    return None


def absolute_bounds(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """|a| ≥ a and |a| ≥ −a."""
    for inside in filter(None, map(under_bars, search.within(goal, "root"))):
        yield from (infer("root_bound", side) for side in (inside, -inside))
