"""Bounds on convex and smooth functions with a random constant, against the case in which each is tight."""

from fractions import Fraction

import derive as D
from derive.language import LowerBound, number
from tests.soundness.areas import Sample

d = D.dimension("d")
f = D.abstract_function("f", d)
x, y, g = (D.vector(name, d) for name in "xyg")
slope = D.derivative(f)


def _factor(rng, is_true):
    """At most 1 in a true claim, and above it in a false one."""
    return Fraction(rng.randint(2, 4) if is_true else rng.randint(5, 8), 4)


def descent(rng, is_true):
    curvature, factor = rng.randint(1, 5), _factor(rng, is_true)
    step = Fraction(rng.randint(1, 3), 2 * curvature)
    gain = factor * step * (1 - curvature * step / 2)
    claim = D.Claim(f(x - step * slope(x)) <= f(x) - gain * D.norm(slope(x)) ** 2, (D.smooth(f, curvature),))
    return Sample(claim, lambda: (1 - step * curvature) ** 2 / 2 <= Fraction(1, 2) - gain * curvature)


def monotone_gradient(rng, is_true):
    modulus = rng.randint(1, 5)
    claimed = modulus * _factor(rng, is_true)
    statement = D.inner(slope(x) - slope(y), x - y) >= claimed * D.norm(x - y) ** 2
    return Sample(D.Claim(statement, (D.strongly_convex(f, modulus),)), lambda: modulus >= claimed)


def subgradient_step(rng, is_true):
    most, factor = rng.randint(1, 4), _factor(rng, is_true)
    bound = D.norm(x - y) ** 2 - 2 * (f(x) - f(y)) + most**2 / factor
    given = (D.convex(f), D.lipschitz(f, most), D.subgradient(g, f, x))
    return Sample(D.Claim(D.norm(x - g - y) ** 2 <= bound, given), lambda: most**2 <= most**2 / factor)


def triangle(rng, is_true):
    weight, factor = rng.randint(1, 4), _factor(rng, is_true)
    statement = D.norm(x - weight * y + g) <= D.norm(x) + weight / factor * D.norm(y) + D.norm(g)
    return Sample(D.Claim(statement), lambda: weight <= weight / factor)


def growth(rng, is_true):
    modulus = rng.randint(1, 5)
    claimed = modulus * _factor(rng, is_true)
    given = (D.strongly_convex(f, modulus), D.minimises(y, f))
    return Sample(D.Claim(f(x) - f(y) >= claimed / 2 * D.norm(x - y) ** 2, given), lambda: modulus >= claimed)


def bounded_below(rng, is_true):
    least = rng.randint(1, 5)
    claimed = 2 * least * _factor(rng, is_true)
    claim = D.Claim(f(x) + f(y) >= claimed, (LowerBound(f, number(least)),))
    return Sample(claim, lambda: 2 * least >= claimed)


TEMPLATES = [descent, monotone_gradient, subgradient_step, triangle, growth, bounded_below]
