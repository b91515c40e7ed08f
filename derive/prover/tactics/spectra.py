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
    from_word,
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
from derive.prover.tactics.inequalities import cone

MAX_EXPONENTIALS = 4


def symmetry(search: Search, matrix: Polynomial) -> Lemma | None:
    return search.reduces(matrix.T - matrix) or search.vanishes(matrix.T - matrix)


def ends(matrix: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The positions of the largest and the smallest eigenvalue."""
    size = matrix.shape.rows
    return unit_at(ONE, size), unit_at(size, size)


def extremes(search: Search, goal: Polynomial) -> Iterator[tuple[Polynomial, Lemma, int]]:
    """For each largest (0) or smallest (1) eigenvalue in the goal: its symmetric matrix, and which it is."""
    for atom in search.within(goal, "tr"):
        column, *others = sorted((part.base for part in atom.word), key=is_unit)
        if column.kind == "eig" and len(others) == 1 and single(others[0]) in ends(column.arguments[0]):
            (matrix,) = column.arguments
            if symmetric := symmetry(search, matrix):
                yield matrix, symmetric, ends(matrix).index(single(others[0]))


def quotient(matrix: Polynomial, symmetric: Lemma, position: Polynomial) -> Lemma:
    """uᵀAu = λ, for the eigenvector u at the position."""
    vector, value = eigenvectors(matrix) * position, position.T * eigenvalues(matrix)
    length = infer("orthonormal_basis", matrix, symmetric).times(position.T, position)
    return infer("eigenvector", matrix, symmetric, position).times(vector.T) + length.times(value)


def rayleigh(matrix: Polynomial, symmetric: Lemma, end: int) -> Lemma:
    """λ₁I − A ≥ 0 or A − λₙI ≥ 0, as a sum of the matrices uuᵀ with nonnegative weights."""
    basis, size, side = eigenvectors(matrix), matrix.shape.rows, (1, -1)[end]
    (position,), indices = fresh_units([size], matrix.leaves())
    complete = infer("two_sided", basis.T, basis, infer("orthonormal_basis", matrix, symmetric))
    row = (basis * position).T
    spread = infer("summed", infer("eigenvector", matrix, symmetric, position).times(right=row), *indices)
    order = infer("eigenvalue_order", matrix, symmetric, position, end)
    weighted = infer("summed", infer("scaled", order, signs.square(row)), *indices)
    gap = (ends(matrix)[end].T * eigenvalues(matrix) * eye(size) - matrix).scaled(side)
    return infer("added", weighted, -spread.scaled(side), -complete.times(gap))


def of_eigenvalues(search: Search, part: Letter) -> Iterator[Lemma]:
    """λₙI ≤ A ≤ λ₁I, and the order and the sign of the eigenvalues."""
    (matrix,) = part.arguments
    if not (symmetric := symmetry(search, matrix)) or not search.first_time("spectrum", part):
        return
    basis = eigenvectors(matrix)
    (position,), _ = fresh_units([matrix.shape.rows], matrix.leaves())
    sign = signs.nonnegative(search, matrix, strictly=True)
    yield (orthonormal := infer("orthonormal_basis", matrix, symmetric))
    yield infer("two_sided", basis.T, basis, orthonormal)
    yield from (rayleigh(matrix, symmetric, end) for end in (0, 1))
    yield infer("eigenvalue_order", matrix, symmetric, ends(matrix)[1], 0)
    if sign:
        vector, length = basis * position, orthonormal.times(position.T, position)
        if sign.is_strict:
            seen = infer("strict_sandwich", sign, vector, vector.T, length)
        else:
            seen = infer("sandwich", sign, vector)
        search.assume(infer("added", seen, -quotient(matrix, symmetric, position)))
    yield from _of_gram_matrix(search, matrix)


def _of_gram_matrix(search: Search, matrix: Polynomial) -> Iterator[Lemma]:
    """The extreme eigenvalues of AᵀA and AAᵀ, once both are known."""
    word = matrix.monomial[1] if len(matrix) == 1 else ()
    factor = from_word(word[len(word) // 2 :])
    if word and matrix == factor.T * factor != factor * factor.T:
        is_wanted = eigenvalues(factor * factor.T) in map(single, search.known("eig"))
        for side in (factor, factor.T) if is_wanted else ():
            yield infer("largest_of_gram_matrices", side)
            rows, cols = map(from_size, side.shape)
            if tall := signs.nonnegative(search, rows - cols, effort=1):
                yield infer("least_of_gram_matrices", side, tall)


def attained(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """An extreme eigenvalue is the Rayleigh quotient of its vector, to which other bounds apply."""
    if not search.known("eig"):
        return
    for matrix, symmetric, end in extremes(search, goal):
        value = quotient(matrix, symmetric, ends(matrix)[end])
        yield infer("added", value.scaled((1, -1)[end]))  # the other way round it is Rayleigh's bound
        yield from _of_products(search, matrix, symmetric, end)
    for atom in search.within(goal, "tr"):
        column, *others = sorted((part.base for part in atom.word), key=is_unit)
        if column.kind == "eig" and len(others) == 1 and is_unit(others[0]):
            (matrix,) = column.arguments
            if single(others[0]) not in ends(matrix) and (known := symmetry(search, matrix)):
                yield from (infer("eigenvalue_order", matrix, known, single(others[0]), k) for k in (0, 1))


def by_attaining(search: Search, goal: Polynomial) -> Lemma | None:
    """A linear inequality between extreme eigenvalues, such as Weyl's: each bound at each other's vector."""
    if not goal.shape.is_scalar or not search.within(goal, "eig"):
        return None
    search.saturated(goal)
    found, lemmas = [*extremes(search, goal)], list[Lemma]()
    for matrix, symmetric, end in found if found[1:] else ():
        vector = eigenvectors(matrix) * ends(matrix)[end]
        lemmas.append(infer("added", quotient(matrix, symmetric, ends(matrix)[end]).scaled((1, -1)[end])))
        others = (other for other in found if other[0].shape == matrix.shape and other[0] != matrix)
        lemmas += (infer("sandwich", rayleigh(*other), vector) for other in others)
    for lemma in lemmas:
        search.saturated(lemma.value)
    return cone.solved(search, goal, lemmas, False) if lemmas else None


def _of_products(search: Search, matrix: Polynomial, symmetric: Lemma, end: int) -> Iterator[Lemma | None]:
    """λ₁(BᵀPB) ≤ λ₁(P)λ₁(BᵀB) for P ≥ 0, and the reverse for the smallest."""
    word, at = matrix.monomial[1] if len(matrix) == 1 else (), ends(matrix)[end]
    vector, side = eigenvectors(matrix) * at, (1, -1)[end]
    for depth in range(1, (len(word) + 1) // 2):
        inner, outer = from_word(word[depth:-depth]), from_word(word[-depth:])
        if matrix != outer.T * inner * outer or inner.shape.is_scalar:
            continue
        factors = (inner, outer.T * outer)
        if not {*map(eigenvalues, factors)} <= {*map(single, search.known("eig"))}:
            continue
        first, second = (ends(each)[end].T * eigenvalues(each) for each in factors)
        (own, other), sign = (symmetry(search, each) for each in factors), signs.nonnegative(search, first)
        if own and other and sign:
            bound = infer(
                "added",
                infer("sandwich", rayleigh(inner, own, end), outer * vector),
                infer("scaled", sign, infer("sandwich", rayleigh(factors[1], other, end), vector)),
                quotient(matrix, symmetric, at).scaled(side),
            )
            yield signs.restated(search, bound, (first * second - at.T * eigenvalues(matrix)).scaled(side))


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
