"""Lemmas about eigenvalues and the exponential of a matrix. Rayleigh's bounds are derived here."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from derive.kernel import (
    Letter,
    Polynomial,
    eigenvalues,
    eigenvectors,
    eye,
    fresh_units,
    from_size,
    is_unit,
    matrix_exp,
    single,
    unit_at,
)
from derive.language import ONE
from derive.prover.engine.forms import terms_of
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs

MAX_EXPONENTIALS = 4


def symmetry(search: Search, matrix: Polynomial) -> Lemma | None:
    return search.reduces(matrix.T - matrix) or search.vanishes(matrix.T - matrix)


def _ends(matrix: Polynomial) -> tuple[Polynomial, Polynomial]:
    size = matrix.shape.rows
    return unit_at(ONE, size), unit_at(size, size)


def _quotient(matrix: Polynomial, symmetric: Lemma, position: Polynomial) -> Lemma:
    """uᵀAu = λ, for the eigenvector u at the position."""
    vector, value = eigenvectors(matrix) * position, position.T * eigenvalues(matrix)
    length = infer("orthonormal_basis", matrix, symmetric).times(position.T, position)
    return infer("eigenvector", matrix, symmetric, position).times(vector.T) + length.times(value)


def of_eigenvalues(search: Search, part: Letter) -> Iterator[Lemma]:
    """λₙI ≤ A ≤ λ₁I, and the order and the sign of the eigenvalues."""
    (matrix,) = part.arguments
    if not (symmetric := symmetry(search, matrix)) or not search.first_time("spectrum", part):
        return
    basis, size = eigenvectors(matrix), matrix.shape.rows
    (position,), indices = fresh_units([size], matrix.leaves())
    sign = signs.nonnegative(search, matrix, strictly=True, effort=1)
    yield (orthonormal := infer("orthonormal_basis", matrix, symmetric))
    yield (complete := infer("two_sided", basis.T, basis, orthonormal))
    vector = basis * position
    spread = infer(
        "summed", infer("eigenvector", matrix, symmetric, position).times(right=vector.T), *indices
    )
    for end, (at, side) in enumerate(zip(_ends(matrix), (1, -1), strict=True)):
        order = infer("eigenvalue_order", matrix, symmetric, position, end)
        search.assume(order)
        gap = (at.T * single(part) * eye(size) - matrix).scaled(side)
        weighted = infer("summed", infer("scaled", order, signs.square(vector.T)), *indices)
        yield infer("added", weighted, -spread.scaled(side), -complete.times(gap))
    if sign:
        length = orthonormal.times(position.T, position)
        if sign.is_strict:
            seen = infer("strict_sandwich", sign, vector, vector.T, length)
        else:
            seen = infer("sandwich", sign, vector)
        search.assume(infer("added", seen, -_quotient(matrix, symmetric, position)))
    yield from _of_gram_matrix(search, matrix)


def _of_gram_matrix(search: Search, matrix: Polynomial) -> Iterator[Lemma]:
    """Which of AᵀA and AAᵀ has the larger least eigenvalue."""
    word = matrix.monomial[1] if len(matrix) == 1 else ()
    if len(word) == 2 and matrix == single(word[1]).T * single(word[1]):
        rows, cols = word[1].shape
        is_wanted = eigenvalues(single(word[1]) * single(word[0])) in map(single, search.known("eig"))
        for factor, gap in ((single(word[1]), 1), (single(word[0]), -1)) if is_wanted else ():
            if tall := signs.nonnegative(search, (from_size(rows) - from_size(cols)).scaled(gap), effort=1):
                yield infer("least_of_gram_matrices", factor, tall)


def attained(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """An eigenvalue is the Rayleigh quotient of its vector, to which the bounds on other matrices apply."""
    if not search.known("eig"):
        return
    for atom in search.within(goal, "tr"):
        column, *others = sorted((part.base for part in atom.word), key=is_unit)
        if column.kind == "eig" and len(others) == 1 and is_unit(others[0]):
            (matrix,) = column.arguments
            if symmetric := symmetry(search, matrix):
                quotient = _quotient(matrix, symmetric, single(others[0]))
                yield from (infer("added", quotient), infer("added", -quotient))


def of_exponential(search: Search, part: Letter) -> Iterator[Lemma]:
    """exp A commutes with A, has the inverse exp(−A), and splits over summands that commute."""
    (matrix,) = part.arguments
    commuting = search.reduces(matrix * matrix - matrix * matrix)
    if commuting:
        yield infer("expm_commutes", matrix, matrix, matrix, commuting)
        yield from (infer("expm_sum", side, -side, commuting) for side in (matrix, -matrix))
    for term in terms_of(matrix)[:1] if len(matrix) > 1 else ():
        if swap := search.reduces(term * (matrix - term) - (matrix - term) * term):
            yield infer("expm_sum", term, matrix - term, swap)


def between_exponentials(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Products and determinants of exponentials, and the letters through which they move."""
    matrices = [part.arguments[0] for part in search.within(goal, "expm")[:MAX_EXPONENTIALS]]
    if not matrices:
        return
    if search.within(goal, "det"):
        yield from (infer("expm_determinant", matrix) for matrix in matrices)
    matrices = [*dict.fromkeys(side for matrix in matrices for side in (matrix, matrix.T))]
    for left, right in [*combinations(matrices, 2), *zip(matrices, matrices, strict=True)]:
        if left.shape == right.shape and (swap := search.reduces(left * right - right * left)):
            yield from (infer("expm_sum", left, right, swap), infer("expm_sum", right, left, -swap))
    letters = dict.fromkeys(single(side) for part in search.letters for side in (part, part.T))
    for left, right in ((left, right) for left in matrices for right in matrices):
        for between in letters:
            is_fitting = between.shape == (left.shape.rows, right.shape.rows) and between != matrix_exp(left)
            if is_fitting and (moved := search.reduces(left * between - between * right)):
                yield infer("expm_commutes", left, between, right, moved)
