"""Identities of the special functions, with random shifts."""

import math

import derive as D
from tests.soundness.areas import Sample

a, n = D.scalar("a"), D.dimension("n")


def _agree(lhs, rhs, points):
    return lambda: all(math.isclose(lhs(x), rhs(x), rel_tol=1e-9, abs_tol=1e-12) for x in points)


def gamma_recurrence(rng, is_true):
    k = rng.randint(0, 4)
    m = k if is_true else k + 1
    claim = D.Claim(D.equal(D.gamma(a + k + 1), (a + m) * D.gamma(a + k)), (a > 0,))
    return Sample(
        claim, _agree(lambda x: math.gamma(x + k + 1), lambda x: (x + m) * math.gamma(x + k), [0.3, 2])
    )


def pascal(rng, is_true):
    k = rng.randint(1, 4)
    m = k if is_true else k + 1
    claim = D.Claim(D.equal(D.choose(n, k - 1) + D.choose(n, k), D.choose(n + 1, m)))
    naive = _agree(
        lambda x: math.comb(x, k - 1) + math.comb(x, k), lambda x: math.comb(x + 1, m), range(1, 12)
    )
    return Sample(claim, naive)


def extremes(rng, is_true):
    k = rng.randint(-3, 3)
    sign = 1 if is_true else -1
    claim = D.Claim(D.equal(D.maximum(a, k) + sign * D.minimum(a, k), a + k))
    return Sample(claim, _agree(lambda x: max(x, k) + sign * min(x, k), lambda x: x + k, [-5, 0.5, 5]))


TEMPLATES = [gamma_recurrence, pascal, extremes]
