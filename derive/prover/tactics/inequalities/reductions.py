"""Ways to turn an inequality into an easier one."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from derive.kernel import (
    Polynomial,
    eye,
    from_size,
    from_terms,
    from_word,
    junctions,
    mapped,
    open_sums,
    outer_letters,
    pseudo_inverse,
    single,
    trace,
)
from derive.language import Shape, Size
from derive.prover.engine.forms import sides
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.ordering import weight
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.equations.traces import cyclic_forms


def by_clearing(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """Multiply by a positive denominator."""
    reciprocals = [part for part in goal.letters() if part.kind == "pinv" and part.shape.is_scalar]
    for atom in sorted(reciprocals, key=weight, reverse=True):
        if sign := signs.positive(search, single(atom)):
            cleared = search.saturated(atom.arguments[0] * goal)
            lemma = signs.nonnegative(search, cleared, strictly=strictly, effort=effort)
            return signs.restated(search, lemma and infer("scaled", sign, lemma), goal)
    return None


def by_squaring(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """From a ≥ 0 and a² ≥ b²: a = √(a²) ≥ √(b²) ≥ b."""
    if not goal.shape.is_scalar:
        return None
    roots = [part for part in goal.letters() if part.kind == "root"]
    rooted = from_terms(goal.shape, {m: c for m, c in goal.terms.items() if c > 0 and set(m[0]) & set(roots)})
    for larger in dict.fromkeys([rooted, sides(goal)[0]]) if roots else ():
        smaller = larger - goal
        if not larger or not (sign := signs.nonnegative(search, larger, effort=1)):
            continue
        gap = larger**2 - smaller**2
        squares = signs.nonnegative(search, search.saturated(gap), strictly=strictly, effort=effort)
        if squares := signs.restated(search, squares, gap):
            ordered = infer("loewner_heinz", signs.square(smaller), squares)
            return infer("added", ordered, infer("root_bound", smaller), -infer("root_of_square", sign))
    return None


def before_averaging(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """An inequality between expectations that holds outcome by outcome."""
    moments = [part for part in outer_letters(goal) if part.kind == "E"]
    if len({part.arguments[1:] for part in moments}) != 1:
        return None
    inner = mapped(goal, lambda part: part.arguments[0] if part in moments else None)
    lemma = signs.nonnegative(search, inner, strictly=strictly, effort=effort)
    return signs.restated(search, lemma and infer("expected", lemma, moments[0].arguments[1:]), goal)


def before_summing(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """An inequality between sums that holds term by term."""
    sums = [part for part in goal.letters() if part.kind == "sum" and part.shape.is_scalar]
    if not sums or not goal.shape.is_scalar:
        return None
    _, indices = open_sums(single(sums[0]), sums, [])
    inner = goal.linear(goal.shape, lambda term: _summand(term, single(indices[0])))
    lemma = signs.nonnegative(search, search.saturated(inner), strictly=strictly, effort=effort)
    return signs.restated(search, lemma and infer("summed", lemma, *indices), goal)


def _summand(term: Polynomial, position: Polynomial) -> Polynomial:
    """A polynomial whose sum over the position is the monomial."""
    atoms, size = term.monomial[0], position.shape.rows
    if any(atom.kind == "sum" for atom in atoms):
        return open_sums(term, atoms, [])[0]
    for place, atom in enumerate(atoms):
        for cut, part in enumerate(atom.word):
            if part.shape.rows == size:
                entry = from_word(atom.word[:cut]) * position * position.T * from_word(atom.word[cut:])
                return from_word(atoms[:place] + atoms[place + 1 :]) * trace(entry)
    return term * pseudo_inverse(from_size(size))


def by_congruence(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """Clear an inverse from a matrix inequality: M = A⁺ᵀ(AᵀMA)A⁺, if M lives on the range of A."""
    rest = search.saturated(goal)
    inverses = dict.fromkeys(side for _, word in rest.terms for part in word for side in (part, part.T))
    for inverse in sorted(inverses, key=weight, reverse=True):
        if inverse.kind != "pinv" or inverse.shape.cols != goal.shape.cols:
            continue
        matrix, undo = pseudo_inverse(single(inverse)), single(inverse)
        product = matrix.T * rest * matrix
        cleared = search.saturated(product)
        is_cleared = inverse.base not in outer_letters(cleared) or not matrix.shape.is_square
        if not is_cleared or search.normal(rest * (matrix * undo) - rest):
            continue
        lemma = signs.restated(
            search, signs.nonnegative(search, cleared, strictly=strictly, effort=effort), product
        )
        lemma = lemma and signs.sandwiched(search, lemma, (inverse,), strictly=strictly)
        return signs.restated(search, lemma, goal, 1)
    return None


def before_tracing(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """An inequality between traces that holds between the matrices."""
    if not goal.shape.is_scalar:
        return None
    cycles = [atom for atom in goal.letters() if atom.word and not junctions(atom.word)]
    for size in dict.fromkeys(part.shape.rows for atom in cycles[:1] for part in atom.word):
        matrix = goal.linear(Shape(size, size), partial(_with_trace, size=size))
        matrix = (matrix + matrix.T).scaled(Fraction(1, 2))
        if lemma := signs.nonnegative(search, matrix, strictly=strictly, effort=effort):
            return signs.restated(search, infer("traced", lemma), goal)
    return None


def _with_trace(term: Polynomial, size: Size) -> Polynomial:
    """A matrix of this size whose trace is the monomial."""
    atoms = term.monomial[0]
    for place, atom in enumerate(atoms):
        for word in cyclic_forms(atom) if atom.word and not junctions(atom.word) else ():
            if word[0].shape.rows == size:
                return from_word(atoms[:place] + atoms[place + 1 :]) * from_word(word)
    return term * pseudo_inverse(from_size(size)) * eye(size)
