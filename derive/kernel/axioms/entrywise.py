"""The sine and the cosine, the unit step by the sign, and the largest entry of a column."""

from fractions import Fraction

from derive.kernel.core.polynomials import Letter, Polynomial, constant, mapped, single
from derive.kernel.core.propositions import Proposition, equation, require
from derive.kernel.theories.entrywise import cosine, largest, sine
from derive.kernel.theories.functions import pi, pseudo_inverse, root
from derive.kernel.theories.indicators import unit_step
from derive.kernel.theories.selectors import is_free_index, is_unit


def sine_sum(a: Polynomial, b: Polynomial) -> Proposition:
    """sin(a + b) = sin a cos b + cos a sin b."""
    return equation(sine(a + b), sine(a) * cosine(b) + cosine(a) * sine(b))


def cosine_sum(a: Polynomial, b: Polynomial) -> Proposition:
    """cos(a + b) = cos a cos b − sin a sin b."""
    return equation(cosine(a + b), cosine(a) * cosine(b) - sine(a) * sine(b))


def sine_odd(a: Polynomial) -> Proposition:
    """sin(−a) = −sin a."""
    return equation(sine(-a), -sine(a))


def cosine_even(a: Polynomial) -> Proposition:
    """cos(−a) = cos a."""
    return equation(cosine(-a), cosine(a))


def right_angle() -> Proposition:
    """sin(π/2) = 1."""
    return equation(sine(pi().scaled(Fraction(1, 2))), constant(1))


def step_by_sign(a: Polynomial) -> Proposition:
    """2 step(a) = a|a|⁺ + aa⁺."""
    return equation(unit_step(a).scaled(2), a * pseudo_inverse(root(a * a)) + a * pseudo_inverse(a))


def largest_bound(column: Polynomial, position: Letter) -> Proposition:
    """No entry exceeds the largest."""
    require(is_unit(position) and position.shape == column.shape, "the position is none of this column")
    return Proposition("≥", largest(column) - single(position).T * column)


def largest_attained(value: Polynomial, column: Polynomial, index: Letter, fact: Proposition) -> Proposition:
    """What holds with each entry in the place of the largest holds with the largest."""
    require(is_free_index(index) and index.shape == column.shape, "the index is none of this column")
    require(index not in value.leaves() | column.leaves(), "the index is in use")
    require(fact.value == at_entry(value, column, index), "it is not shown for each entry")
    return Proposition(fact.sign, value)


def at_entry(value: Polynomial, column: Polynomial, index: Letter) -> Polynomial:
    """Only outside other letters: under a mean, the position of the largest entry varies."""
    top, entry = largest(column), single(index).T * column
    return mapped(value, lambda part: entry if part.kind == "largest" and single(part) == top else None)
