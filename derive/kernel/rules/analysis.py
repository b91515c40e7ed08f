"""Roots, powers, logarithms and exponentials."""

from __future__ import annotations

from derive.kernel.facts import Fact, equation, require
from derive.kernel.functions import determinant, exp, log, pi, power_below, root
from derive.kernel.polynomials import Letter, Polynomial, constant, counted, trace
from derive.kernel.selectors import is_free_index
from derive.kernel.sums import multiplied, summed
from derive.language import Size


def root_sign(matrix: Polynomial) -> Fact:
    """√A ≥ 0."""
    return Fact("≥", root(matrix))


def root_squared(fact: Fact) -> Fact:
    """From P ≥ 0: √P √P = P."""
    return equation(root(fact.nonnegative) ** 2, fact.value)


def root_of_square(fact: Fact) -> Fact:
    """From R ≥ 0: √(R²) = R."""
    return equation(root(fact.nonnegative**2), fact.value)


def root_commutes(left: Fact, right: Fact, between: Polynomial, fact: Fact) -> Fact:
    """From P, Q ≥ 0 and PB = BQ: √P B = B √Q, as both roots are one polynomial of their matrices."""
    p, q = left.nonnegative, right.nonnegative
    require(between.shape == (p.shape.rows, q.shape.rows), "the matrix between does not fit")
    require(fact.zero == p * between - between * q, "the matrices are not shown to commute")
    return equation(root(p) * between, between * root(q))


def root_monotone(smaller: Fact, gap: Fact) -> Fact:
    """From P ≥ 0 and Q ≥ 0: √(P + Q) ≥ √P, strictly if Q > 0."""
    return Fact(gap.sign, root(smaller.nonnegative + gap.nonnegative) - root(smaller.value))


def root_bound(scalar: Polynomial) -> Fact:
    """√(a²) ≥ a."""
    require(scalar.shape.is_scalar, "a scalar is needed")
    return Fact("≥", root(scalar**2) - scalar)


def power_commutes(matrix: Polynomial, size: Size) -> Fact:
    """A Aⁿ⁻¹ = Aⁿ⁻¹ A."""
    return equation(matrix * power_below(matrix, size), power_below(matrix, size) * matrix)


def power_product(left: Polynomial, right: Polynomial, size: Size) -> Fact:
    """(aB)ⁿ⁻¹ = aⁿ⁻¹Bⁿ⁻¹, for a scalar a."""
    require(left.shape.is_scalar, "a scalar is needed")
    return equation(power_below(left * right, size), power_below(left, size) * power_below(right, size))


def power_as_exp(base: Fact, size: Size) -> Fact:
    """From a > 0: aⁿ⁻¹ = exp((n − 1) log a)."""
    return equation(power_below(base.positive, size), exp((counted(size) - constant(1)) * log(base.value)))


def product_as_exp(factor: Fact, index: Letter) -> Fact:
    """From each aᵢ > 0: Π aᵢ = exp Σ log aᵢ."""
    require(is_free_index(index), "a product runs over a free index")
    return equation(multiplied(factor.positive, index), exp(summed(log(factor.value), [index])))


def exp_sum(left: Polynomial, right: Polynomial) -> Fact:
    """exp(a + b) = exp a · exp b."""
    return equation(exp(left + right), exp(left) * exp(right))


def exp_sign(value: Polynomial) -> Fact:
    """exp a > 0."""
    return Fact(">", exp(value))


def exp_of_log(fact: Fact) -> Fact:
    """From a > 0: exp log a = a."""
    return equation(exp(log(fact.positive)), fact.value)


def log_of_exp(value: Polynomial) -> Fact:
    """log exp a = a."""
    return equation(log(exp(value)), value)


def log_product(left: Fact, right: Fact) -> Fact:
    """From a > 0 and b > 0: log ab = log a + log b."""
    return equation(log(left.positive * right.positive), log(left.value) + log(right.value))


def log_tangent(fact: Fact) -> Fact:
    """From P > 0: log det P ≤ tr P − n, which is log x ≤ x − 1 at each eigenvalue."""
    matrix = fact.positive
    return Fact("≥", trace(matrix) - counted(matrix.shape.rows) - log(determinant(matrix)))


def pi_bound() -> Fact:
    """π > 3."""
    return Fact(">", pi() - constant(3))
