"""Removing the values of abstract functions from an inequality, one known bound at a time.

The linear program weighs a bound by monomials alone, and completes no square. Here the weight is the whole
coefficient of the value, such as 2η(1 − ηL), and what is left at the end is a quadratic form.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel import (
    Letter,
    Polynomial,
    constant,
    from_terms,
    from_word,
    open_sum,
    pseudo_inverse,
    single,
    total,
)
from derive.language import SCALAR
from derive.prover.engine.forms import cancelled, terms_of, without
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs

MAX_BOUNDS = 5
MAX_STATES = 120
LEAF_WORK = 5_000
SIGN_WORK = 1_500
HALF = Fraction(1, 2)


def applies(search: Search, goal: Polynomial) -> bool:
    known = (goal, *(lemma.value for lemma in search.inequalities))
    return goal.shape.is_scalar and any(search.within(each, "application") for each in known)


def by_bounds(search: Search, goal: Polynomial) -> Lemma | None:
    """A search in breadth, so that the proof with the fewest bounds is found."""
    bounds = [*_bounds(search, goal)]
    for bound in bounds:
        search.saturated(bound.value)
    states: list[tuple[Polynomial, tuple[Lemma, ...], frozenset[Lemma]]] = [(goal, (), frozenset())]
    seen = set()
    for value, parts, used in states:  # which grows
        rest = search.saturated(value)
        if rest in seen or len(seen) > MAX_STATES:
            continue
        seen.add(rest)
        search.budget.spend(len(rest) + len(bounds))
        pivots = _values(rest)
        if not pivots and _has_squares(rest) and (last := _closed(search, rest)):
            return signs.restated(search, infer("added", last, *parts), goal)
        if len(parts) < MAX_BOUNDS:
            for pivot in pivots[:1] or _other_pivots(search, rest):
                for bound, part in _removing(search, rest, pivot, [b for b in bounds if b not in used]):
                    states.append((rest - part.value, (*parts, part), used | {bound}))
    return None


def _closed(search: Search, rest: Polynomial) -> Lemma | None:
    with search.budget.at_most(LEAF_WORK):
        if _vectors(rest) and not any(part.kind in ("root", "E", "sum") for part in rest.letters()):
            return _as_squares(search, rest)
        return signs.nonnegative(search, rest) or signs.nonnegative(search, rest, effort=2)
    return None


def _vectors(form: Polynomial) -> list[Letter]:
    """Those in its inner products."""
    pairs = (atom.word for atom in form.letters() if len(atom.word) == 2 and atom.word[1].shape.is_column)
    return [*dict.fromkeys(vector for left, right in pairs for vector in (left.T, right))]


def _as_squares(search: Search, form: Polynomial) -> Lemma | None:
    """Cholesky's method on the coefficients of the inner products, which are polynomials in the constants."""

    def coefficient(u: Letter, v: Letter) -> Polynomial:
        found = _coefficient(form, next((single(u).T * single(v)).letters())) if u.shape == v.shape else None
        return found or constant(0)

    if not (vectors := _vectors(form)):
        return _sign(search, form)
    if not all(squares := [coefficient(v, v) for v in vectors]):
        return None
    weight, pivot = min(zip(squares, vectors, strict=True), key=lambda pair: len(pair[0]))
    crosses = [(cross, v) for v in vectors if v != pivot and (cross := coefficient(pivot, v))]
    if not (sign := _sign(search, weight, strictly=bool(crosses))):
        return None
    search.learn(infer("invertible", sign) if sign.is_strict and crosses else None)
    shifts = (pseudo_inverse(weight).scaled(HALF) * cross * single(v) for cross, v in crosses)
    square = infer("scaled", sign, signs.square(total(pivot.shape, (single(pivot), *shifts))))
    rest = search.saturated(form - square.value)
    others = None if pivot in _vectors(rest) else _as_squares(search, rest)
    return signs.restated(search, others and infer("added", square, others), form)


def _sign(search: Search, scalar: Polynomial, *, strictly: bool = False) -> Lemma | None:
    """A single term gets no search. Nor does a sum that is plainly negative."""
    if len(scalar) < 2 and (found := signs.by_form(search, scalar)):
        return found if signs.suffices(found, strictly) else signs.nonnegative(search, scalar, strictly=True)
    if all(signs.by_form(search, -term) for term in terms_of(scalar)):
        return None
    with search.budget.at_most(SIGN_WORK):
        return signs.nonnegative(search, scalar, strictly=strictly, effort=1)
    return None


def _bounds(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The known inequalities that hold more than constants, and their means under the goal's conditions."""
    for lemma in [each for each in search.inequalities if each.value.shape.is_scalar]:
        if any(part.height for part in lemma.value.letters()):
            yield lemma
            for given in search.conditions if lemma.value.random() else ():
                yield infer("expected", lemma, given)
            if lemma.value.random() and search.within(lemma.value, "E"):
                yield infer("expected", lemma, ())


def _is_value(atom: Letter) -> bool:
    """Whether it is a function's value, or a mean or a sum of such values."""
    if atom.kind in ("E", "sum"):
        return any(map(_is_value, atom.arguments[0].letters()))
    return (
        atom.kind == "application" and atom.shape.is_scalar and not atom.label[1] and atom.label[0][0] != " "
    )  # type: ignore[index]


def _values(rest: Polynomial) -> list[Letter]:
    """The most deeply nested comes first, as its bound is in terms of the others."""
    found = dict.fromkeys(atom for atoms, _ in rest.terms for atom in atoms if _is_value(atom))
    return sorted(found, key=lambda atom: -atom.height)


def _other_pivots(search: Search, rest: Polynomial) -> list[Letter]:
    """Moments, norms and products with a gradient, which are left once no value is."""
    atoms = dict.fromkeys(atom for atoms, _ in rest.terms for atom in atoms)
    return [
        a for a in atoms if a.kind != "pinv" and (a.word or a.kind in ("E", "sum", "root", "application"))
    ]


def _has_squares(rest: Polynomial) -> bool:
    """Whether each vector in an inner product also has its squared norm there, as in a sum of squares."""
    pairs = [atom.word for atoms, _ in rest.terms for atom in atoms if len(atom.word) == 2]
    pairs = [pair for pair in pairs if pair[1].shape.is_column]
    squared = {right for left, right in pairs if right == left.T}
    has_roots = any(part.kind == "root" for part in rest.letters())
    return has_roots or all(left.T in squared and right in squared for left, right in pairs)


def _coefficient(value: Polynomial, atom: Letter) -> Polynomial | None:
    """None unless the value is linear in the atom."""
    terms = {(without(atoms, (atom,)) or (), ()): c for (atoms, _), c in value.terms.items() if atom in atoms}
    return from_terms(SCALAR, terms) if terms and not any(atom in atoms for atoms, _ in terms) else None


def _removing(
    search: Search, rest: Polynomial, pivot: Letter, bounds: list[Lemma]
) -> Iterator[tuple[Lemma, Lemma]]:
    """Each bound that can take the pivot out, with its multiple that does."""
    if (wanted := _coefficient(rest, pivot)) is None:
        return
    for bound in bounds:
        for lemma in (bound, *_weighted(search, bound, pivot)):
            own = _coefficient(search.normal(lemma.value), pivot)
            if own is None or len(own) > 1:
                continue
            weight = search.saturated(cancelled(wanted * pseudo_inverse(own)))
            if not search.normal(weight * own - wanted) and (sign := _sign(search, weight)):
                yield bound, infer("scaled", sign, lemma)


def _weighted(search: Search, bound: Lemma, pivot: Letter) -> Iterator[Lemma]:
    """For the pivot Σᵢ pᵢf(xᵢ) and a bound at each i: the sum of the bounds with the weights pᵢ."""
    indices = [leaf for leaf in bound.value.leaves() if leaf.kind == "index"]
    if pivot.kind != "sum" or len(indices) != 1:
        return
    body, own = open_sum(pivot, bound.value.leaves())
    if len(own) == len(body) == 1 and own[0].shape == indices[0].shape:
        weight = from_word(tuple(atom for atom in body.monomial[0] if not _is_value(atom)))
        search.explore(own)
        if weight.monomial[0] and (sign := signs.nonnegative(search, weight)):
            yield infer("summed", infer("scaled", sign, infer("instance", bound, indices[0], own[0])), *own)
