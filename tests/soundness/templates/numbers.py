"""Worked numbers, limits and series, judged against mpmath."""

from fractions import Fraction

import mpmath

import derive as D
from derive import language as L
from tests.soundness.areas import Sample

x, n = D.scalar("x"), D.dimension("n")
_OPERATORS = {
    L.Negative: lambda a: -a,
    L.Sum: lambda *terms: mpmath.fsum(terms),
    L.Product: lambda *factors: mpmath.fprod(factors),
    L.Quotient: lambda a, b: a / b,
    L.Power: mpmath.power,
    L.Inverse: lambda a: 1 / a,
    L.Root: mpmath.sqrt,
    L.Log: mpmath.log,
    L.Exp: mpmath.exp,
    L.Factorial: mpmath.factorial,
    L.NormalCdf: mpmath.ncdf,
    L.Pi: lambda: +mpmath.pi,
}


def naive(term, values=None):
    if term in (values or {}):
        return mpmath.mpf(values[term])
    if isinstance(term, L.Number):
        return mpmath.mpf(term.value.numerator) / term.value.denominator
    return _OPERATORS[type(term)](*(naive(child, values) for child in term.children))


def formula(rng, leaf, depth=2, *, smooth=False):
    """A random formula that is positive wherever the leaf is. The kernel can expand a smooth one."""
    if not depth:
        return leaf * D.frac(rng.randint(1, 4), rng.randint(1, 4))
    a, b = (formula(rng, leaf, depth - 1, smooth=smooth) for _ in range(2))
    choices = [a + b, a * b, a / b, D.sqrt(a), D.log(1 + a), D.exp(-a), a ** D.frac(2, 3)]
    return rng.choice(choices if smooth else [*choices, D.normal_cdf(1 / (1 + a) - 1 / (1 + b)), D.pi * a])


def _is_near(term, value, values, tolerance):
    def evaluate():
        with mpmath.workdps(90):
            return bool(abs(naive(term, values) - naive(value)) < tolerance)

    return evaluate


def worked_number(rng, is_true):
    term, places = formula(rng, L.number(rng.randint(1, 3))), rng.randint(2, 6)
    digits = f"{float(naive(term)) + (0 if is_true else rng.choice([-3, 3])) * 10**-places:.{places}f}"
    return Sample(
        D.Claim(D.approximately(term, digits)), _is_near(term, L.number(Fraction(digits)), {}, 10**-places)
    )


def compound_interest(rng, is_true):
    a, b, c = (rng.choice([-3, -2, -1, 1, 2, 3]) for _ in range(3))
    body, value = (1 + a / (n + 4)) ** (b * n + c), D.exp(a * b + (0 if is_true else c))
    return Sample(D.Claim(D.equal(D.limit(body, n), value)), _is_near(body, value, {n: 10**40}, 1e-20))


def difference_quotient(rng, is_true):
    a, b = rng.randint(1, 4), rng.randint(1, 4)
    top, slope = rng.choice(
        [
            (D.exp(a * x) - 1, a),
            (D.log(1 + a * x), a),
            (D.sqrt(1 + a * x) - 1, D.frac(a, 2)),
            (1 - 1 / (1 + a * x), a),
        ]
    )
    body, value = top / (b * x + x**2), D.frac(slope, b + (not is_true))
    return Sample(D.Claim(D.equal(D.limit(body, x, 0), value)), _is_near(body, value, {x: 1e-30}, 1e-20))


def _series(body, k, value):
    partial = L.Sum(tuple(L.substitute(body, {k: k.start + at}) for at in range(130)))
    return Sample(D.Claim(D.equal(D.sum_over(k, body), value)), _is_near(partial, value, {}, 1e-15))


def geometric(rng, is_true):
    start, r = rng.randint(0, 3), D.frac(rng.choice([-2, -1, 1, 2]), rng.randint(3, 5))
    k = D.counter("k", start, D.infinity)
    return _series(k * r**k, k, r**start * ((start + (not is_true)) * (1 - r) + r) / (1 - r) ** 2)


def poisson_moment(rng, is_true):
    rate, shift, k = D.frac(rng.randint(1, 9), 2), rng.randint(0, 3), D.counter("k", 0, D.infinity)
    body = (k - shift) ** 2 * rate**k * D.exp(-rate) / D.factorial(k)
    return _series(body, k, (rate - shift) ** 2 + (rate if is_true else 0))


TEMPLATES = [worked_number, compound_interest, difference_quotient, geometric, poisson_moment]
