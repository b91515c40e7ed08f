"""Inequalities between a sum over an index and its terms."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import (
    Letter,
    Polynomial,
    constant,
    eye,
    fresh_units,
    from_size,
    from_terms,
    from_word,
    is_unit,
    open_sum,
    open_sums,
    outer_letters,
    pseudo_inverse,
    single,
    substituted,
)
from derive.language import SCALAR
from derive.prover.engine.forms import terms_of
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.kinks import positions


def of_sums(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """A nonnegative term is at most its sum S, and so Σ aᵢ² ≤ S². For any terms, S² ≤ n Σ aᵢ²."""
    for part in (part for part in goal.letters() if part.kind == "sum" and part.shape.is_scalar):
        body, (index, *others) = open_sum(part, goal.leaves())
        is_squared = any(atoms.count(part) > 1 for atoms, _ in goal.terms)
        named = positions(search, goal, index)
        if others or not (is_squared or named):
            continue
        if is_squared:
            mean = single(part) * pseudo_inverse(from_size(index.shape.rows))
            yield infer("summed", signs.square(body - mean), index)
        if sign := signs.nonnegative(search, body):
            yield from (_without_one(sign, index, position) for position in named)
            if is_squared:
                _, (other,) = fresh_units([index.shape.rows], [*goal.leaves(), index])
                term = infer("instance", sign, index, other)
                yield infer("summed", infer("scaled", term, _without_one(sign, index, other)), other)
    for unit in (
        sorted(filter(is_unit, goal.leaves())) if search.within(goal, "root") or len(goal) == 2 else ()
    ):
        yield signs.square(eye(unit.shape.rows) - single(unit) * single(unit).T)


def _without_one(sign: Lemma, index: Letter, position: Letter) -> Lemma:
    """The sum of the other terms is nonnegative."""
    elsewhere = signs.square(constant(1) - single(position).T * single(index))
    return infer("summed", infer("scaled", elsewhere, sign), index)


def by_common_word(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """Σᵢ cᵢ Pᵢ ⪰ 0, from each cᵢ ≥ 0 and Pᵢ ⪰ 0. The normal form has a sum for each term of cᵢ."""
    if goal.shape.is_scalar or strictly or not any(part.kind == "sum" for part in outer_letters(goal)):
        return None
    merging = infer("merged", goal)
    shared: tuple[Letter, ...] = ()
    words, scalar = set(), constant(0)
    for term in terms_of(goal - merging.value):
        body, own = open_sums(
            term, [part for part in term.monomial[1] if part.kind == "sum"], [*goal.leaves()]
        )
        shared = shared or own
        if len(own) != 1 or own[0].shape != shared[0].shape:
            return None
        for (atoms, word), c in substituted(body, {own[0]: single(shared[0])}).terms.items():
            words.add(word)
            scalar += from_terms(SCALAR, {(atoms, ()): c})
    matrix = signs.nonnegative(search, from_word(words.pop()), effort=1) if len(words) == 1 else None
    if not (matrix and (sign := signs.nonnegative(search, scalar, effort=effort))):
        return None
    whole = infer("summed", infer("scaled", sign, matrix), *shared)
    return signs.restated(search, infer("added", whole, merging), goal)
