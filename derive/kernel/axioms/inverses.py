"""The pseudo-inverse is the one matrix that meets Penrose's four conditions."""

from derive.kernel.core.polynomials import Polynomial, eye
from derive.kernel.core.propositions import Proposition, equation, require
from derive.kernel.core.sealing import memoized
from derive.kernel.theories.functions import pseudo_inverse


@memoized(1 << 8)
def _conditions(a: Polynomial, b: Polynomial) -> tuple[Polynomial, ...]:
    require(a.shape == b.shape.T, "a pseudo-inverse has the transposed shape")
    a, b = a.sorted(), b.sorted()
    ab, ba = a * b, b * a
    return ab * a - a, ba * b - b, ab.T - ab, ba.T - ba


def penrose(matrix: Polynomial, which: int) -> Proposition:
    """AA⁺A = A, A⁺AA⁺ = A⁺, and AA⁺ and A⁺A are symmetric."""
    return equation(_conditions(matrix, pseudo_inverse(matrix))[which])


def unique_pseudo_inverse(matrix: Polynomial, candidate: Polynomial, *conditions: Proposition) -> Proposition:
    """What meets the four conditions is A⁺."""
    shown = tuple(fact.zero for fact in conditions)
    require(shown == _conditions(matrix, candidate), "a condition is not met")
    return equation(pseudo_inverse(matrix), candidate)


def two_sided(left: Polynomial, right: Polynomial, fact: Proposition) -> Proposition:
    """For square A and B, from AB = I: BA = I."""
    identity = eye(left.shape.rows)
    require(left.shape == right.shape == identity.shape, "only square inverses are two-sided")
    require(fact.zero == left * right - identity, "the product is not the identity")
    return equation(right * left, identity)
