"""Determinants."""

from derive.kernel.core.polynomials import Polynomial, eye, product, total
from derive.kernel.core.propositions import Proposition, equation, require
from derive.kernel.theories import selectors, sums
from derive.kernel.theories.functions import adjugate, determinant, pseudo_inverse, whole_power
from derive.language import SCALAR, Size

MAX_EXPANDED = 6


def det_product(left: Polynomial, right: Polynomial) -> Proposition:
    """det AB = det A · det B."""
    require(left.shape == right.shape, "the factors must have one shape")
    return equation(determinant(left * right), determinant(left) * determinant(right))


def det_scaled(scalar: Polynomial, matrix: Polynomial) -> Proposition:
    """det cA = cⁿ det A."""
    require(scalar.shape.is_scalar, "the factor must be a scalar")
    return equation(
        determinant(scalar * matrix), whole_power(scalar, matrix.shape.rows) * determinant(matrix)
    )


def sylvester(scalar: Polynomial, left: Polynomial, right: Polynomial) -> Proposition:
    """cᵏ⁻¹ det(cIₙ + AB) = cⁿ⁻¹ det(cIₖ + BA), as AB and BA have the same nonzero eigenvalues."""
    require(
        scalar.shape.is_scalar and left.shape == right.shape.T, "a scalar and transposed shapes are needed"
    )
    require(all(size.is_positive for size in left.shape), "a size may be zero")
    sides = (
        whole_power(scalar, a.shape.cols.plus(Size.of(-1))) * determinant(scalar * eye(a.shape.rows) + a * b)
        for a, b in ((left, right), (right, left))
    )
    return equation(*sides)


def det_kronecker(left: Polynomial, right: Polynomial) -> Proposition:
    """det(A ⊗ B) = (det A)ᵐ (det B)ⁿ, for A n×n and B m×m."""
    n, m = left.shape.rows, right.shape.rows
    powers = whole_power(determinant(left), m) * whole_power(determinant(right), n)
    return equation(determinant(sums.kronecker(left, right)), powers)


def det_expanded(matrix: Polynomial) -> Proposition:
    """The determinant of a small matrix, by its entries."""
    size = matrix.shape.rows
    require(size.literal and size.literal <= MAX_EXPANDED, "only a small matrix is expanded")
    basis = selectors.units(size)

    def expanded(rows: list[list[Polynomial]]) -> Polynomial:
        if not rows:
            return product()
        minors = (
            (entry * expanded([row[:k] + row[k + 1 :] for row in rows[1:]])).scaled((-1) ** k)
            for k, entry in enumerate(rows[0])
            if entry
        )
        return total(SCALAR, minors)

    return equation(determinant(matrix), expanded([[row.T * matrix * col for col in basis] for row in basis]))


def det_singular(matrix: Polynomial) -> Proposition:
    """det A = 0 or AA⁺ = I."""
    return equation(determinant(matrix) * (matrix * pseudo_inverse(matrix) - eye(matrix.shape.rows)))


def det_adjugate(matrix: Polynomial) -> Proposition:
    """A adj A = (det A)I."""
    return equation(matrix * adjugate(matrix), determinant(matrix) * eye(matrix.shape.rows))


def det_sign(fact: Proposition) -> Proposition:
    """The determinant of a nonnegative matrix keeps its sign."""
    return Proposition(fact.sign, determinant(fact.nonnegative))
