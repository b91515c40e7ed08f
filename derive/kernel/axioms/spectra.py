"""The spectral theorem, and functions of a matrix. Q holds the eigenvectors of A, and λ its eigenvalues."""

from derive.kernel.core.polynomials import Polynomial, eye, from_size, trace
from derive.kernel.core.propositions import Proposition, equation, require
from derive.kernel.theories.functions import determinant, exp, power_minus_one, pseudo_inverse
from derive.kernel.theories.selectors import is_unit, unit_at
from derive.kernel.theories.spectra import eigenvalues, eigenvectors, matrix_exp, matrix_log
from derive.language import ONE, Size


def _symmetric(matrix: Polynomial, fact: Proposition) -> Polynomial:
    require(fact.zero == matrix.T - matrix, "the matrix is not shown to be symmetric")
    return matrix


def _eigenvalue(matrix: Polynomial, position: Polynomial) -> Polynomial:
    letters = [*position.letters()]
    is_position = len(letters) == 1 and position.terms == {((), (letters[0],)): 1} and is_unit(letters[0])
    require(is_position and position.shape == (matrix.shape.rows, ONE), "a position is a unit vector")
    return position.T * eigenvalues(matrix)


def orthonormal_basis(matrix: Polynomial, symmetric: Proposition) -> Proposition:
    """From Aᵀ = A: QᵀQ = I."""
    basis = eigenvectors(_symmetric(matrix, symmetric))
    return equation(basis.T * basis, eye(matrix.shape.rows))


def eigenvector(matrix: Polynomial, symmetric: Proposition, position: Polynomial) -> Proposition:
    """From Aᵀ = A: AQeᵢ = λᵢQeᵢ."""
    value = _eigenvalue(_symmetric(matrix, symmetric), position)
    vector = eigenvectors(matrix) * position
    return equation(matrix * vector, value * vector)


def eigenvalue_order(
    matrix: Polynomial, symmetric: Proposition, position: Polynomial, end: int
) -> Proposition:
    """From Aᵀ = A: λ₁ ≥ λᵢ at the end 0, and λᵢ ≥ λₙ at the end 1."""
    value, size = _eigenvalue(_symmetric(matrix, symmetric), position), matrix.shape.rows
    first, last = (_eigenvalue(matrix, unit_at(at, size)) for at in (ONE, size))
    return Proposition("≥", (first - value, value - last)[end])


def largest_of_gram_matrices(matrix: Polynomial) -> Proposition:
    """λ₁(AᵀA) = λ₁(AAᵀ), as the two have the same eigenvalues apart from zeros."""
    grams = (matrix.T * matrix, matrix * matrix.T)
    return equation(*(unit_at(ONE, gram.shape.rows).T * eigenvalues(gram) for gram in grams))


def least_of_gram_matrices(matrix: Polynomial, tall: Proposition) -> Proposition:
    """From m ≥ n, for an m×n A: λₙ(AᵀA) ≥ λₘ(AAᵀ), as AAᵀ has the same eigenvalues and m − n zeros."""
    rows, cols = matrix.shape
    require(tall.nonnegative == from_size(rows) - from_size(cols), "the matrix is not shown to be tall")
    small = unit_at(cols, cols).T * eigenvalues(matrix.T * matrix)
    return Proposition("≥", small - unit_at(rows, rows).T * eigenvalues(matrix * matrix.T))


def _intertwined(left: Polynomial, between: Polynomial, right: Polynomial, fact: Proposition) -> None:
    is_fitting = between.shape == (left.shape.rows, right.shape.rows)
    require(is_fitting and left.shape.is_square and right.shape.is_square, "the matrix between does not fit")
    require(fact.zero == left * between - between * right, "the matrices are not shown to commute")


def inverse_commutes(
    left: Polynomial, between: Polynomial, right: Polynomial, fact: Proposition, transposed: Proposition
) -> Proposition:
    """From AB = BC and AᵀB = BCᵀ: A⁺B = BC⁺, as A⁺ = p(AᵀA)Aᵀ and C⁺ = p(CᵀC)Cᵀ for one polynomial p."""
    _intertwined(left, between, right, fact)
    _intertwined(left.T, between, right.T, transposed)
    return equation(pseudo_inverse(left) * between, between * pseudo_inverse(right))


def powers_commute(
    left: Polynomial, between: Polynomial, right: Polynomial, fact: Proposition, size: Size
) -> Proposition:
    """From AB = BC: Aⁿ⁻¹B = BCⁿ⁻¹."""
    _intertwined(left, between, right, fact)
    return equation(power_minus_one(left, size) * between, between * power_minus_one(right, size))


def expm_commutes(left: Polynomial, between: Polynomial, right: Polynomial, fact: Proposition) -> Proposition:
    """From AB = BC: exp(A) B = B exp(C)."""
    _intertwined(left, between, right, fact)
    return equation(matrix_exp(left) * between, between * matrix_exp(right))


def logm_commutes(
    left: Proposition, between: Polynomial, right: Proposition, fact: Proposition
) -> Proposition:
    """From P, R > 0 and PB = BR: log(P) B = B log(R)."""
    _intertwined(left.positive, between, right.positive, fact)
    return equation(matrix_log(left.value) * between, between * matrix_log(right.value))


def expm_sum(left: Polynomial, right: Polynomial, fact: Proposition) -> Proposition:
    """From AB = BA: exp(A + B) = exp A · exp B."""
    _intertwined(left, right, left, fact)
    return equation(matrix_exp(left + right), matrix_exp(left) * matrix_exp(right))


def expm_determinant(matrix: Polynomial) -> Proposition:
    """det exp A = exp tr A."""
    return equation(determinant(matrix_exp(matrix)), exp(trace(matrix)))
