"""Inequalities between squared norms: Gram determinants, and the trace as a bound on eigenvalues."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

from derive.kernel import (
    Letter,
    Polynomial,
    constant,
    eye,
    flattened,
    fresh_units,
    from_word,
    junctions,
    ones,
    open_sum,
    single,
    summed,
    units,
)
from derive.language import Size
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.equations.traces import cyclic_forms


def eigenvalues(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """P ≤ (tr P)I, for each nonnegative P whose trace is in the goal."""
    for atom in dict.fromkeys(part for part in goal.letters() if part.word):
        for word in cyclic_forms(atom):
            half = len(word) // 2
            matrix = from_word(word[half:]) * from_word(word[:half]) if junctions(word) else from_word(word)
            if sign := signs.nonnegative(search, matrix):
                yield infer("below_trace", sign)
    for atom in dict.fromkeys(part for part in goal.letters() if part.shape.is_scalar):
        # For entries aᵢ ≥ 0 this gives Σ aᵢ² ≤ (Σ aᵢ)².
        for weight, u in _as_squared_norm(search, atom, False):
            (position,), indices = fresh_units([u.shape.rows], u.leaves())
            search.explore(indices)
            is_vector = u.shape.is_column and indices and weight.value == eye(u.shape.rows)
            if is_vector and (entry := signs.nonnegative(search, flattened(position.T * u))):
                diagonal = infer("summed", infer("scaled", entry, signs.square(position.T)), *indices)
                bound = infer("scaled", entry, infer("sandwich", infer("below_trace", diagonal), position))
                yield infer("summed", bound, *indices)


def cauchy_schwarz(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """⟨u, u⟩⟨v, v⟩ ≥ ⟨u, v⟩², for each product of two squared norms in the goal."""
    products = [atoms for (atoms, _), c in goal.terms.items() if c > 0]
    for a, b in dict.fromkeys(pair for atoms in products for pair in combinations(atoms, 2)):
        is_mean = any(part.kind == "E" for part in (a, b, *a.word, *b.word))
        for (weight, u), (other, v) in product(*(list(_as_squared_norm(search, x, is_mean)) for x in (a, b))):
            if u.shape == v.shape:
                gram = gram_matrix(weight, u, v if other.value == weight.value else other.value * v)
                yield nonnegative_minor(infer("expected", gram, ()) if is_mean else gram)


def gram_matrix(weight: Lemma, u: Polynomial, v: Polynomial) -> Lemma:
    """The 2×2 matrix of the weighted inner products of u and v is nonnegative."""
    (col,), indices = fresh_units([u.shape.cols], u.leaves() | v.leaves() | weight.value.leaves())
    first, second = units(Size.of(2))
    return infer("summed", infer("sandwich", weight, u * col * first.T + v * col * second.T), *indices)


def nonnegative_minor(gram: Lemma) -> Lemma:
    return infer("added", infer("det_sign", gram), -infer("det_expanded", gram.value))


def _as_squared_norm(search: Search, atom: Letter, is_mean: bool) -> Iterator[tuple[Lemma, Polynomial]]:
    """Each W ≥ 0 and u such that the atom is tr uᵀWu, or the mean of that."""
    if atom.kind == "dimension":
        size = Size.of(str(atom.label))
        yield from ((signs.one(size), u) for u in (ones(size), eye(size)))
    elif atom.kind in ("E", "sum"):
        body, indices = open_sum(atom, ()) if atom.kind == "sum" else (atom.arguments[0], ())
        factor = from_word(body.monomial[0][::2])
        if factor**2 == body and len(indices) < 2:
            u = summed(factor * from_word(indices), indices)
            yield signs.one(u.shape.rows), u
        elif not indices and (weight := signs.nonnegative(search, body)):
            yield weight, constant(1)
    elif is_mean and [part.kind for part in atom.word] == ["E"]:
        word, size = atom.word[0].arguments[0].monomial[1], atom.word[0].shape.rows
        yield signs.one(size), from_word(word[: len(word) // 2], size)
    elif atom.word:
        for word in cyclic_forms(atom):
            half = len(word) // 2
            size = word[half].shape.rows
            left, u = from_word(word[:half], size).T, from_word(word[len(word) - half :], size)
            if left.shape == u.shape and search.reduces(left - u):
                weight = signs.nonnegative(
                    search, from_word(word[half : len(word) - half], size), strictly=True
                )
                yield from [(weight, u)] if weight else []
            # An entry eᵀPe of a projection is the squared norm of Pe.
            projected = from_word(word[1:])
            if half > 1 and junctions(word) and not search.saturated(projected.T * projected - single(atom)):
                yield signs.one(projected.shape.rows), projected
