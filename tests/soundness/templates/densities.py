"""Rules of probability over random sets of variables, and named densities with random shifts."""

import math
from itertools import product

import derive as D
from tests.soundness.areas import Sample

x, s = D.scalar("x"), D.scalar("s")


def _conditional(rng):
    """p(of | given) at the first outcome of a random law of x, y and z."""
    table = {outcome: rng.uniform(0.1, 1) for outcome in product((0, 1), repeat=3)}

    def mass(names):
        return sum(w for outcome, w in table.items() if not any(outcome["xyz".index(v)] for v in names))

    return lambda of, given: mass(of + given) / mass(given)


def _written(of, given):
    return "p({})".format(r" \mid ".join(", ".join(part) for part in (of, given) if part))


def product_rule(rng, is_true):
    a, b, c = rng.sample("xyz", 3)
    known = rng.choice(["", c])
    factors = [(a, b + known), (b, known)]
    if not is_true:
        factors[rng.randrange(2)] = rng.choice([(a, known), (b, a + known), (c, b)])
    p, whole = _conditional(rng), (a + b, known)
    step = f"{_written(*whole)} = {' '.join(_written(*factor) for factor in factors)}"
    return Sample(step, lambda: math.isclose(p(*whole), math.prod(p(*factor) for factor in factors)))


def gamma_kernel(rng, is_true):
    shape, rate = rng.randint(2, 5), rng.randint(1, 4)
    power = shape - 1 if is_true else shape
    statement = D.proportional(D.density(D.law("gamma", shape, rate), x), x**power * D.exp(-rate * x), x)
    ratios = [at ** (shape - 1) * math.exp(-rate * at) / (at**power * math.exp(-rate * at)) for at in (1, 2)]
    return Sample(D.Claim(statement, (x > 0,)), lambda: math.isclose(*ratios))


def normal_divergence(rng, is_true):
    mean, variance = rng.randint(-2, 2), rng.randint(2, 4)
    sign = 1 if is_true else -1

    def value(v, log):
        return ((v + mean**2) / variance - 1 + sign * log(variance / v)) / 2

    def log_density(at, m, v):
        return -((at - m) ** 2) / (2 * v) - math.log(2 * math.pi * v) / 2

    def naive():
        points = [k / 10 for k in range(-150, 150)]
        logs = [(log_density(at, mean, 0.7), log_density(at, 0, variance)) for at in points]
        return math.isclose(sum(math.exp(p) * (p - q) for p, q in logs) / 10, value(0.7, math.log))

    divergence = D.divergence(D.law("normal", mean, s), D.law("normal", 0, variance))
    return Sample(D.Claim(D.equal(divergence, value(s, D.log)), (s > 0,)), naive)


TEMPLATES = [product_rule, gamma_kernel, normal_divergence]
