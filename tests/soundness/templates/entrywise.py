"""Identities and bounds of entrywise and piecewise functions, with random shifts."""

import math

import numpy as np

import derive as D
from derive import language as L
from derive.language.ops import activations as A
from tests.soundness.areas import Sample

a, b, n = D.scalar("a"), D.scalar("b"), D.dimension("n")
x, i = D.vector("x", n), D.index("i", n)
_POINTS = (-3.5, -0.7, 0.0, 0.4, 2.5, 4.0)
_VECTORS = [np.array(each) for each in ([2.0], [-1.0, 0.0, 3.0], [0.5, 0.5], [-2.0, -3.0, -3.0, 1.0])]


def _agree(lhs, rhs, points=_POINTS):
    return lambda: all(np.allclose(lhs(t), rhs(t), atol=1e-6) for t in points)


def _slope(function):
    return lambda t: (function(t + 1e-5) - function(t - 1e-5)) / 2e-5


def _expit(t):
    return 1 / (1 + np.exp(-t))


# A function, its derivative, and both in floats.
_SLOPES = (
    (A.Softplus, A.Sigmoid, lambda t: math.log1p(math.exp(t)), _expit),
    (A.Sinh, A.Cosh, math.sinh, math.cosh),
    (A.Tanh, lambda t: A.Sech(t) ** 2, math.tanh, lambda t: math.cosh(t) ** -2),
    (A.Tangent, lambda t: A.Secant(t) ** 2, math.tan, lambda t: math.cos(t) ** -2),
    (A.Arctangent, lambda t: 1 / (1 + t**2), math.atan, lambda t: 1 / (1 + t**2)),
    (A.Logit, lambda t: 1 / (t * (1 - t)), lambda t: math.log(t / (1 - t)), lambda t: 1 / (t * (1 - t))),
    (A.Cotangent, lambda t: -1 / A.Sine(t) ** 2, lambda t: 1 / math.tan(t), lambda t: -(math.sin(t) ** -2)),
    (A.Arccosine, lambda t: -1 / D.sqrt(1 - t**2), math.acos, lambda t: -((1 - t**2) ** -0.5)),
    (A.Arcsine, lambda t: 1 / D.sqrt(1 - t**2), math.asin, lambda t: (1 - t**2) ** -0.5),
)


def slopes(rng, is_true):
    chosen, k = rng.sample(_SLOPES, 7), 1 if is_true else 2
    lhs = D.block([[D.gradient(each[0](a), a)] for each in chosen])
    rhs = D.block([[each[1](a)] for each in chosen])
    naive = _agree(
        lambda t: [_slope(each[2])(t) for each in chosen],
        lambda t: [k * each[3](t) for each in chosen],
        (0.3, 0.6),
    )
    return Sample(D.Claim(D.equal(lhs, k * rhs), (a > 0, a < 1)), naive)


def angles(rng, is_true):
    k, sign = rng.randint(1, 3), -1 if is_true else 1
    claim = D.Claim(D.equal(D.cos(k * a + b), D.cos(k * a) * D.cos(b) + sign * D.sin(k * a) * D.sin(b)))
    naive = _agree(
        lambda t: math.cos(k * t + 1),
        lambda t: math.cos(k * t) * math.cos(1) + sign * math.sin(k * t) * math.sin(1),
    )
    return Sample(claim, naive)


def soft_threshold(rng, is_true):
    k = rng.randint(1, 3)
    m = k if is_true else -k
    pieces = D.cases((a - k, a > k), (a + m, a < -k), otherwise=0)
    naive = _agree(
        lambda t: np.sign(t) * max(abs(t) - k, 0), lambda t: t - k if t > k else t + m if t < -k else 0
    )
    return Sample(D.Claim(D.equal(D.sign(a) * D.relu(abs(a) - k), pieces)), naive)


def norms(rng, is_true):
    k = rng.randint(1, 3)
    small, large = (D.infinity, 1) if is_true else (1, D.infinity)
    orders = [np.inf if each is D.infinity else each for each in (small, large)]
    claim = D.Claim(D.p_norm(k * x, small) <= k * D.p_norm(x, large))
    return Sample(
        claim, lambda: all(np.linalg.norm(v, orders[0]) <= np.linalg.norm(v, orders[1]) for v in _VECTORS)
    )


def extremes_over_an_index(rng, is_true):
    k = rng.randint(-2, 2)
    m = k if is_true else k + 1
    claim = D.Claim(D.equal(D.max_over(i, k - x[i]), m - D.min_over(i, x[i])))
    return Sample(claim, _agree(lambda v: (k - v).max(), lambda v: m - v.min(), _VECTORS))


def softmax_by_entries(rng, is_true):
    k = rng.randint(1, 3)
    m = k if is_true else k + 1
    claim = D.Claim(D.equal(D.exp(D.log_sum_exp(k * x)) * D.softmax(k * x), L.at_each_entry(L.Exp, m * x)))
    return Sample(claim, _agree(lambda v: np.exp(k * v), lambda v: np.exp(m * v), _VECTORS))


TEMPLATES = [slopes, angles, soft_threshold, norms, extremes_over_an_index, softmax_by_entries]
