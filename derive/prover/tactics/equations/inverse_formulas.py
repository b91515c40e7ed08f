"""Candidate formulas for a pseudo-inverse. Each is checked against Penrose's conditions."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import (
    Letter,
    Polynomial,
    eye,
    flattened,
    fresh_units,
    from_word,
    kronecker,
    open_sum,
    pseudo_inverse,
    single,
    summed,
    total,
)
from derive.prover.engine.forms import gram_factor, terms_of, without
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.ordering import leading, weight
from derive.prover.engine.search import Search
from derive.prover.tactics.equations.inverses import is_invertible


def of_gram_matrix(search: Search, inverse: Letter) -> Iterator[Lemma | None]:
    """(uᵀu)⁺ = u⁺u⁺ᵀ, if u⁺ is a known letter too."""
    half = _inverse_half(search, inverse)
    if half and all(p.base in search.letters for p in half.letters()) and search.first_time("half", inverse):
        yield verified(search, inverse.arguments[0], half * half.T, 0)


def of_gram_matrices(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """(uᵀu)⁺ = u⁺u⁺ᵀ, which ties a Gram matrix to the range of its factor."""
    for inverse in search.known("pinv"):
        if (half := _inverse_half(search, inverse)) and search.first_time("gram", inverse):
            yield verified(search, inverse.arguments[0], half * half.T, 1)


def _inverse_half(search: Search, inverse: Letter) -> Polynomial | None:
    """u⁺, if the letter is (uᵀu)⁺ and uᵀu may be singular."""
    (matrix,) = inverse.arguments
    factor = gram_factor(matrix)
    return pseudo_inverse(factor) if factor and not is_invertible(search, matrix) else None


def of_sums(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """The inverse of a diagonal matrix or a Kronecker product is guessed from its form, and then checked."""
    for inverse in search.within(goal, "pinv"):
        (matrix,) = inverse.arguments
        if not matrix.shape.is_scalar and search.within(matrix, "sum") and search.first_time("sums", inverse):
            merged = flattened(matrix)
            candidates = [
                *_of_kronecker(search.saturated(merged)),
                *_of_kronecker(merged),
                *_of_diagonal(matrix),
            ]
            yield next(filter(None, (verified(search, matrix, guess, 1) for guess in candidates)), None)


def by_structure(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """A block-diagonal matrix is inverted block by block, and an orthogonal basis stays outside."""
    for inverse in search.within(goal, "pinv"):
        (matrix,) = inverse.arguments
        if not matrix.shape.is_scalar and search.first_time("structure", inverse):
            candidates = [*_of_blocks(matrix), *_in_other_bases(search, matrix)]
            yield next(filter(None, (verified(search, matrix, guess, 0) for guess in candidates)), None)


def _of_blocks(matrix: Polynomial) -> Iterator[Polynomial]:
    ends = dict.fromkeys((word[0], word[-1].T) for _, word in matrix.terms if word)
    if ends and all(row.kind == col.kind == "block" for row, col in ends):
        pairs = [(single(row), single(col)) for row, col in ends]
        yield total(
            matrix.shape.T, (col * pseudo_inverse(row.T * matrix * col) * row.T for row, col in pairs)
        )


def _in_other_bases(search: Search, matrix: Polynomial) -> Iterator[Polynomial]:
    word = leading(search.normal(matrix) or matrix)[1]
    if len(word) > 2:
        left, right = single(word[0]), single(word[-1].T)
        if all(search.reduces(basis.T * basis - eye(basis.shape.cols)) for basis in (left, right)):
            yield right * pseudo_inverse(search.normal(left.T * matrix * right)) * left.T


def _of_diagonal(matrix: Polynomial) -> Iterator[Polynomial]:
    if matrix.shape.is_square:
        (position,), indices = fresh_units([matrix.shape.rows], matrix.leaves())
        entry = flattened(position.T * matrix * position)
        yield summed(pseudo_inverse(entry) * (position * position.T), indices)


def _of_kronecker(matrix: Polynomial) -> Iterator[Polynomial]:
    return (kronecker(*map(pseudo_inverse, factors)) for factors in kronecker_factors(matrix))


def kronecker_factors(matrix: Polynomial) -> Iterator[tuple[Polynomial, Polynomial]]:
    """A and B, if the matrix is written as A ⊗ B."""
    if len(matrix) != 1 or [part.kind for part in matrix.monomial[1]] != ["sum"]:
        return
    outside, (part,) = matrix.monomial
    body, indices = open_sum(part.base, ())
    atoms, word = (body if part.base is part else body.T).monomial
    if len(word) > 1 and word[0].kind == word[-1].kind == "stack":
        row, col = word[0].base.arguments[0], word[-1].base.arguments[0]
        left = summed(from_word(outside + atoms) * (row * col.T), indices).scaled(
            matrix.terms[matrix.monomial]
        )
        yield left, from_word(word[1:-1], word[0].shape.cols)


def verified(search: Search, matrix: Polynomial, candidate: Polynomial, effort: int) -> Lemma | None:
    """The lemma that the candidate is the matrix's pseudo-inverse."""
    a, b = matrix, candidate
    if a.shape.is_square and (lemma := search.vanishes(a * b - eye(a.shape.rows), effort)):
        other = infer("two_sided", a, b, lemma)
        conditions = [lemma.times(right=a), lemma.times(b), lemma.T - lemma, other.T - other]
        return infer("unique_pseudo_inverse", a, b, *conditions)
    conditions = []
    for condition in (a * b * a - a, b * a * b - b, (a * b).T - a * b, (b * a).T - b * a):
        if not (lemma := search.vanishes(condition, effort)):
            return None
        conditions.append(lemma)
    return infer("unique_pseudo_inverse", a, b, *conditions)


def solved_for(goal: Polynomial, kind: str) -> Iterator[tuple[Letter, Polynomial]]:
    """Each letter of a kind that is a term of the goal, with the value that makes the goal zero."""
    for term in terms_of(goal):
        atoms, word = term.monomial
        factors = word or tuple(sorted(atoms, key=weight)[-1:])
        if [(part.kind, part.shape) for part in factors] == [(kind, goal.shape)]:
            (part,) = factors
            scale = from_word(atoms if word else without(atoms, factors) or ()).scaled(
                term.terms[term.monomial]
            )
            value = pseudo_inverse(scale) * (term - goal)
            if all(other.base != part.base for other in value.letters()):
                yield part.base, value if part.base is part else value.T


def by_uniqueness(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """To show A⁺ = B, show that B meets Penrose's conditions."""
    for inverse, candidate in sorted(solved_for(goal, "pinv"), key=lambda found: -weight(found[0]))[:2]:
        if not goal.shape.is_scalar and (lemma := verified(search, inverse.arguments[0], candidate, effort)):
            search.learn(lemma)
            return search.vanishes(goal)
    return None
