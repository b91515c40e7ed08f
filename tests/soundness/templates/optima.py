"""Closed forms of optima with random coefficients. A grid decides each."""

import numpy as np

import derive as D
from tests.soundness.areas import Sample

x, z = D.scalar("x"), D.scalar("z")
_GRID = np.linspace(-20, 20, 40_001)
_POINTS = (-3.0, -0.5, 0.25, 2.0, 4.0)


def _is_best(cost, point, grid=_GRID, points=_POINTS):
    return lambda: all(abs(grid[cost(grid, t).argmin()] - point(t)) < 0.01 for t in points)


def vertex(rng, is_true):
    k, m = rng.randint(1, 4), rng.randint(1, 4)
    total = k + m + (not is_true)
    claim = D.Claim(D.equal(D.argmin(x, k * (x - z) ** 2 + m * x**2), k * z / total))
    return Sample(claim, _is_best(lambda u, t: k * (u - t) ** 2 + m * u**2, lambda t: k * t / total))


def half_line(rng, is_true):
    end = rng.randint(-2, 1)
    claimed = end + (not is_true)
    claim = D.Claim(D.equal(D.argmax(x, -((x - z) ** 2), x >= end), D.maximum(z, claimed)))
    return Sample(claim, _is_best(lambda u, t: (u - t) ** 2, lambda t: max(t, claimed), _GRID[end <= _GRID]))


def rate(rng, is_true):
    k = rng.randint(1, 4)
    m = k + (not is_true)
    claim = D.Claim(D.equal(D.argmax(x, k * D.log(x) - z * x), m / z), (z > 0,))
    return Sample(
        claim, _is_best(lambda u, t: t * u - k * np.log(u), lambda t: m / t, _GRID[_GRID > 0], (1, 3))
    )


def least_value(rng, is_true):
    k = rng.randint(1, 4)
    m = 4 * k + (not is_true) * rng.choice((-1, 1))
    claim = D.Claim(D.equal(D.inf_over(x, k * x**2 + z * x), -(z**2) / m))
    return Sample(
        claim, lambda: all(abs((k * _GRID**2 + t * _GRID).min() + t**2 / m) < 1e-4 for t in _POINTS)
    )


def value_on_an_interval(rng, is_true):
    end, k = rng.randint(1, 4), rng.randint(1, 3)
    over, sense = rng.choice([(D.min_over, 1), (D.max_over, -1), (D.sup_over, -1)])
    claimed = k * end**2 + (not is_true) * rng.choice((-1, 1))
    claim = D.Claim(D.equal(over(x, sense * k * x**2, x >= end, x <= end + 2), sense * claimed))
    return Sample(claim, lambda: abs((k * np.linspace(end, end + 2) ** 2).min() - claimed) < 1e-6)


TEMPLATES = [vertex, half_line, rate, least_value, value_on_an_interval]
