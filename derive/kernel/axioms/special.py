"""The gamma function and the normal distribution function."""

from fractions import Fraction

from derive.kernel.core.polynomials import Polynomial, constant
from derive.kernel.core.propositions import Proposition, equation
from derive.kernel.theories.functions import pi, root
from derive.kernel.theories.special import normal_cdf, reciprocal_gamma


def gamma_recurrence(value: Polynomial) -> Proposition:
    """1/Γ(a) = a/Γ(a + 1)."""
    return equation(reciprocal_gamma(value), value * reciprocal_gamma(value + constant(1)))


def gamma_sign(fact: Proposition) -> Proposition:
    """From a > 0: 1/Γ(a) > 0."""
    return Proposition(">", reciprocal_gamma(fact.positive))


def gamma_half() -> Proposition:
    """Γ(1/2) = √π."""
    return equation(root(pi()) * reciprocal_gamma(constant(Fraction(1, 2))), constant(1))


def cdf_reflection(value: Polynomial) -> Proposition:
    """Φ(a) + Φ(−a) = 1."""
    return equation(normal_cdf(value) + normal_cdf(-value), constant(1))


def cdf_sign(value: Polynomial) -> Proposition:
    """Φ(a) > 0."""
    return Proposition(">", normal_cdf(value))
