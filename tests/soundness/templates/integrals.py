"""Integrals with random coefficients, against the midpoint rule."""

import math

import numpy as np

import derive as D
from tests.soundness.areas import Sample

x, s = D.scalar("x"), D.scalar("s")
_NODES = 40_000


def _midpoint(body, lower, upper):
    step = (upper - lower) / _NODES
    return float(body(lower + step * (np.arange(_NODES) + 0.5)).sum() * step)


def _agrees(body, lower, upper, value):
    """At two values of the parameter s. A far limit stands for an infinite one."""

    def at(parameter):
        found = _midpoint(lambda point: body(point, parameter), lower, upper)
        return math.isclose(found, value(parameter), rel_tol=1e-4, abs_tol=1e-6)

    return lambda: at(0.8) and at(1.7)


def polynomial(rng, is_true):
    k, lower, upper = rng.randint(1, 4), rng.randint(-3, 3), rng.randint(-3, 3)
    m = k + is_true
    value = D.frac(upper ** (k + 1) - lower ** (k + 1), m) + s * (upper - lower)
    naive = _agrees(
        lambda x, s: x**k + s,
        lower,
        upper,
        lambda s: (upper ** (k + 1) - lower ** (k + 1)) / m + s * (upper - lower),
    )
    return Sample(D.Claim(D.equal(D.integral(x**k + s, x, lower, upper), value)), naive)


def gamma_moment(rng, is_true):
    k = rng.randint(0, 4)
    power = k + is_true
    claim = D.Claim(D.equal(D.integral(x**k * D.exp(-s * x), x, 0), math.factorial(k) / s**power), (s > 0,))
    return Sample(
        claim, _agrees(lambda x, s: x**k * np.exp(-s * x), 0, 70, lambda s: math.factorial(k) / s**power)
    )


def tilted_normal(rng, is_true):
    k, divisor = rng.choice([-2, -1, 1, 2]), 4 if is_true else 2
    value = D.sqrt(D.pi / s) * D.exp(k * k / (divisor * s))
    claim = D.Claim(D.equal(D.integral(D.exp(k * x - s * x**2), x), value), (s > 0,))
    naive = _agrees(
        lambda x, s: np.exp(k * x - s * x * x),
        -20,
        20,
        lambda s: math.sqrt(math.pi / s) * math.exp(k * k / (divisor * s)),
    )
    return Sample(claim, naive)


def kink(rng, is_true):
    lower, corner, upper = (rng.randint(-3, 3) for _ in range(3))
    ends = [(end - corner) * (abs(end - corner) if is_true else end - corner) for end in (upper, lower)]
    step = rf"\int_{{{lower}}}^{{{upper}}} 2 |x - ({corner})| \, dx = {ends[0] - ends[1]}"
    return Sample(step, _agrees(lambda x, _: 2 * abs(x - corner), lower, upper, lambda _: ends[0] - ends[1]))


def pole(rng, is_true):
    """The near miss has the pole inside the range, and the value that the antiderivative suggests."""
    lower, upper = rng.randint(1, 3) * (1 if is_true else -1), rng.randint(1, 4)
    step = rf"\int_{{{lower}}}^{{{upper}}} \frac{{dx}}{{x^2}} = \frac{{1}}{{{lower}}} - \frac{{1}}{{{upper}}}"
    return Sample(step, _agrees(lambda x, _: x**-2.0, lower, upper, lambda _: 1 / lower - 1 / upper))


TEMPLATES = [polynomial, gamma_moment, tilted_normal, kink, pole]
