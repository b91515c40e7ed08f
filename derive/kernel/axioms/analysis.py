"""Roots, powers, logarithms and exponentials."""

from derive.kernel.core.polynomials import Letter, Polynomial, constant, from_size, trace
from derive.kernel.core.propositions import Proposition, equation, require
from derive.kernel.theories.functions import determinant, exp, log, pi, power_minus_one, root
from derive.kernel.theories.selectors import is_free_index
from derive.kernel.theories.sums import multiplied, summed
from derive.language import Size


def root_sign(matrix: Polynomial) -> Proposition:
    """√A ≥ 0."""
    return Proposition("≥", root(matrix))


def root_squared(fact: Proposition) -> Proposition:
    """From P ≥ 0: √P √P = P."""
    return equation(root(fact.nonnegative) ** 2, fact.value)


def root_of_square(fact: Proposition) -> Proposition:
    """From R ≥ 0: √(R²) = R."""
    return equation(root(fact.nonnegative**2), fact.value)


def root_commutes(
    left: Proposition, right: Proposition, between: Polynomial, fact: Proposition
) -> Proposition:
    """From P, Q ≥ 0 and PB = BQ: √P B = B √Q, as both roots are one polynomial of their matrices."""
    p, q = left.nonnegative, right.nonnegative
    require(between.shape == (p.shape.rows, q.shape.rows), "the matrix between does not fit")
    require(fact.zero == p * between - between * q, "the matrices are not shown to commute")
    return equation(root(p) * between, between * root(q))


def loewner_heinz(smaller: Proposition, gap: Proposition) -> Proposition:
    """From P ≥ 0 and Q ≥ 0: √(P + Q) ≥ √P, strictly if Q > 0."""
    return Proposition(gap.sign, root(smaller.nonnegative + gap.nonnegative) - root(smaller.value))


def root_bound(scalar: Polynomial) -> Proposition:
    """√(a²) ≥ a."""
    require(scalar.shape.is_scalar, "a scalar is needed")
    return Proposition("≥", root(scalar**2) - scalar)


def power_commutes(matrix: Polynomial, size: Size) -> Proposition:
    """A Aⁿ⁻¹ = Aⁿ⁻¹ A."""
    return equation(matrix * power_minus_one(matrix, size), power_minus_one(matrix, size) * matrix)


def power_product(left: Polynomial, right: Polynomial, size: Size) -> Proposition:
    """(aB)ⁿ⁻¹ = aⁿ⁻¹Bⁿ⁻¹, for a scalar a."""
    require(left.shape.is_scalar, "a scalar is needed")
    return equation(
        power_minus_one(left * right, size), power_minus_one(left, size) * power_minus_one(right, size)
    )


def power_as_exp(base: Proposition, size: Size) -> Proposition:
    """From a > 0: aⁿ⁻¹ = exp((n − 1) log a)."""
    return equation(
        power_minus_one(base.positive, size), exp((from_size(size) - constant(1)) * log(base.value))
    )


def product_as_exp(factor: Proposition, index: Letter) -> Proposition:
    """From each aᵢ > 0: Π aᵢ = exp Σ log aᵢ."""
    require(is_free_index(index), "a product runs over a free index")
    return equation(multiplied(factor.positive, index), exp(summed(log(factor.value), [index])))


def exp_sum(left: Polynomial, right: Polynomial) -> Proposition:
    """exp(a + b) = exp a · exp b."""
    return equation(exp(left + right), exp(left) * exp(right))


def exp_sign(value: Polynomial) -> Proposition:
    """exp a > 0."""
    return Proposition(">", exp(value))


def exp_of_log(fact: Proposition) -> Proposition:
    """From a > 0: exp log a = a."""
    return equation(exp(log(fact.positive)), fact.value)


def log_of_exp(value: Polynomial) -> Proposition:
    """log exp a = a."""
    return equation(log(exp(value)), value)


def log_product(left: Proposition, right: Proposition) -> Proposition:
    """From a > 0 and b > 0: log ab = log a + log b."""
    return equation(log(left.positive * right.positive), log(left.value) + log(right.value))


def log_tangent(fact: Proposition) -> Proposition:
    """From P > 0: log det P ≤ tr P − n, which is log x ≤ x − 1 at each eigenvalue."""
    matrix = fact.positive
    return Proposition("≥", trace(matrix) - from_size(matrix.shape.rows) - log(determinant(matrix)))


def pi_bound() -> Proposition:
    """π > 3."""
    return Proposition(">", pi() - constant(3))
