"""Laws and independence with random coefficients. The naive judge compares simulated distributions."""

import numpy as np

import derive as D
from tests.soundness.areas import Sample

U, V = D.scalar("U"), D.scalar("V")
_APART = D.independent(U, V)
_DRAWS = 40_000
_DRAW = {
    "normal": lambda g, mean, variance: g.normal(mean, variance**0.5, _DRAWS),
    "binomial": lambda g, n, p: g.binomial(n, p, _DRAWS),
    "Poisson": lambda g, mean: g.poisson(mean, _DRAWS),
    "uniform": lambda g, a, b: g.uniform(a, b, _DRAWS),
    "exponential": lambda g, rate: g.exponential(1 / rate, _DRAWS),
    "gamma": lambda g, shape, rate: g.gamma(shape, 1 / rate, _DRAWS),
    "beta": lambda g, a, b: g.beta(a, b, _DRAWS),
    "Laplace": lambda g, location, scale: g.laplace(location, scale, _DRAWS),
    "chi-squared": lambda g, df: g.chisquare(df, _DRAWS),
    "t": lambda g, df: g.standard_t(df, _DRAWS),
    "F": lambda g, p, q: g.f(p, q, _DRAWS),
}


def _are_alike(left, right):
    """By the largest gap between the empirical distribution functions. None if it is in between."""
    points, left, right = np.concatenate([left, right]), np.sort(left), np.sort(right)
    gap = abs(np.searchsorted(left, points, "right") - np.searchsorted(right, points, "right")).max() / _DRAWS
    return True if gap < 0.016 else False if gap > 0.025 else None


def _sample(function, laws, claimed):
    """`function` takes a module with sqrt and log, and independent variables with the laws."""
    symbols = (U, V)[: len(laws)]
    given = [D.distributed(x, D.law(*law)) for x, law in zip(symbols, laws, strict=True)]
    claim = D.Claim(
        D.distributed(function(D, *symbols), D.law(*claimed)), (*given, *[_APART] * (len(laws) - 1))
    )

    def naive():
        generator = np.random.default_rng(0)
        *values, wanted = (_DRAW[family](generator, *rest) for family, *rest in (*laws, claimed))
        return _are_alike(function(np, *values), wanted)

    return Sample(claim, naive)


def normal_image(rng, is_true):
    a, b, m, v = (rng.randint(2, 4) for _ in range(4))
    claimed = ("normal", a * m + 1, a * a * v + (b * b if is_true else -b))
    return _sample(lambda _, u, w: a * u - b * w + 1, [("normal", m, v), ("normal", 0, 1)], claimed)


def convolution(rng, is_true):
    j, k = rng.randint(1, 4), rng.randint(1, 4)
    family, *rest = rng.choice([("Poisson",), ("binomial", 0.25), ("gamma", 2), ("chi-squared",)])
    laws = [(family, j, *rest), (family, k, *rest)]
    return _sample(lambda _, u, w: u + w, laws, (family, j + k + (not is_true), *rest))


def affine_image(rng, is_true):
    a, k, slip = rng.randint(2, 4), rng.randint(2, 4), int(not is_true)
    function, law, claimed = rng.choice([
        (lambda _, u: u / a, ("gamma", k, 1), ("gamma", k, a + slip)),
        (lambda _, u: k - a * u, ("uniform", 0, 1), ("uniform", k - a, k + slip)),
        (lambda _, u: 1 - a * u, ("Laplace", k, 1), ("Laplace", 1 - a * k, a + 2 * slip)),
        (lambda _, u: k - u, ("binomial", k, 0.25), ("binomial", k, 0.75 - slip / 2)),
        (lambda _, u: 1 - u, ("beta", 1, k), ("beta", k, 1) if is_true else ("beta", 1, k)),
        (lambda m, u: -m.log(u) / a, ("uniform", 0, 1), ("exponential", a + slip)),
    ])  # fmt: skip
    return _sample(function, [law], claimed)


def quadratic_form(rng, is_true):
    a, b = rng.randint(1, 3), rng.randint(1, 3)
    laws, claimed = [("normal", 0, 1)] * 2, ("chi-squared", 1 if is_true else 2)
    return _sample(lambda _, u, w: (a * u + b * w) ** 2 / (a * a + b * b), laws, claimed)


def ratios(rng, is_true):
    p, q, slip = rng.randint(1, 2), rng.randint(3, 5), int(not is_true)
    function, laws, claimed = rng.choice([
        (lambda m, u, w: u / m.sqrt(w / p), [("normal", 0, 1), ("chi-squared", p)], ("t", p + 9 * slip)),
        (lambda _, u, w: (u / p) / (w / q), [("chi-squared", p), ("chi-squared", q)], ("F", p + 3 * slip, q)),
        (lambda _, u: u**2, [("t", q)], ("F", 1 + slip, q)),
        (lambda _, u: 1 / u, [("F", p, q)], ("F", q, p) if is_true else ("F", p, q)),
    ])  # fmt: skip
    return _sample(function, laws, claimed)


def independence(rng, is_true):
    a, b, power = rng.randint(1, 3), rng.randint(1, 3), rng.randint(1, 2)
    c = a if is_true else -a
    claim = D.Claim(
        D.independent((a * U + b * V) ** power, b * U - c * V),
        (D.gaussian(U, 0, 1), D.gaussian(V, 0, 1), _APART),
    )

    def naive():
        u, w = np.random.default_rng(0).normal(size=(2, _DRAWS))
        left, right = (a * u + b * w) ** power, b * u - c * w
        return _are_alike(left * right, left * np.roll(right, 1))

    return Sample(claim, naive)


TEMPLATES = [normal_image, convolution, affine_image, quadratic_form, ratios, independence]
