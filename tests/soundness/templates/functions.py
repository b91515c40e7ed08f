"""Chain rules, bounds at all points and expansions with a random constant, against one concrete function."""

from fractions import Fraction

import derive as D
from tests.soundness.areas import Sample

n, d = D.dimensions("n d")
f, g = D.abstract_function("f", n), D.abstract_function("g")
X, w, x, h = D.matrix("X", n, d), D.vector("w", d), D.scalar("x"), D.scalar("h")


def chain_rule(rng, is_true):
    scale = rng.randint(2, 5)
    claimed = scale**2 if is_true else scale
    curvature = D.derivative(D.derivative(f))(scale * X * w)
    claim = D.Claim(D.equal(D.hessian(f(scale * X * w), w), claimed * X.T * curvature * X))
    return Sample(claim, lambda: 2 * scale**2 == claimed * 2)  # f(u) = u² and X = 1


def bound_at_all_points(rng, is_true):
    least, weight = rng.randint(-3, 3), rng.randint(1, 4)
    claimed = (1 + weight) * least + (0 if is_true else rng.randint(1, 3))
    claim = D.Claim(g(h) + weight * g(2 * h) >= claimed, (D.for_all(x, g(x) >= least),))
    return Sample(claim, lambda: least + weight * least >= claimed)  # a constant g


def second_order(rng, is_true):
    step = rng.randint(2, 4)
    weight = Fraction(step**2 if is_true else step, 2)
    slope = D.derivative(g)
    polynomial = g(x) + step * h * slope(x) + weight * h**2 * D.derivative(slope)(x)
    claim = D.Claim(D.equal(g(x + step * h), D.up_to(polynomial, h**3)))
    return Sample(claim, lambda: step**2 == weight * 2)  # g(u) = u² at 0


TEMPLATES = [chain_rule, bound_at_all_points, second_order]
