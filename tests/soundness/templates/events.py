"""Identities and bounds of probabilities, against sums over random tables of outcomes."""

import math
from fractions import Fraction
from itertools import product
from random import Random
from statistics import NormalDist

import derive as D
from derive import E, P
from tests.soundness.areas import Sample

A, B, C = map(D.event, "ABC")
x, y = D.scalar("x"), D.scalar("y")


def _on_tables(holds, *ranges):
    """`holds` gets the mean under a law on the product of the ranges. Every other law has two outcomes."""

    def naive():
        rng, outcomes = Random(0), list(product(*ranges))
        for serial in range(200):
            support = rng.sample(outcomes, 2) if serial % 2 else outcomes
            weights = {outcome: rng.randint(1, 9) ** 2 for outcome in support}

            def mean(value, weights=weights):
                return Fraction(sum(w * value(*at) for at, w in weights.items()), sum(weights.values()))

            if not holds(mean):
                return False
        return True

    return naive


def _random_event(rng, depth):
    """An event, and whether it occurs at an outcome of A, B and C."""
    if not depth:
        k = rng.randrange(3)
        return (A, B, C)[k], lambda *at: at[k]
    (left, f), (right, g) = _random_event(rng, depth - 1), _random_event(rng, rng.randrange(depth))
    return rng.choice(
        [
            (left | right, lambda *at: f(*at) or g(*at)),
            (left & right, lambda *at: f(*at) and g(*at)),
            (left & ~right, lambda *at: f(*at) and not g(*at)),
        ]
    )


def inclusion_exclusion(rng, is_true):
    (left, f), (right, g), k = _random_event(rng, 2), _random_event(rng, 1), 1 if is_true else 2

    def holds(mean):
        both = mean(lambda *at: f(*at) and g(*at))
        return mean(lambda *at: f(*at) or g(*at)) == mean(f) + mean(g) - k * both

    claim = D.Claim(D.equal(P(left | right), P(left) + P(right) - k * P(left & right)))
    return Sample(claim, _on_tables(holds, *[(0, 1)] * 3))


def markov(rng, is_true):
    t, power = rng.randint(2, 4), rng.choice([2, 4])
    bound = t**power + (not is_true)
    claim = D.Claim(P(abs(x) >= t) <= E(x**power) / bound, (D.random(x),))
    naive = _on_tables(lambda m: m(lambda u: abs(u) >= t) <= m(lambda u: u**power) / bound, range(-4, 5))
    return Sample(claim, naive)


def split_threshold(rng, is_true):
    s, t = rng.randint(-1, 2), rng.randint(-1, 2)
    total = s + t - (not is_true)

    def holds(mean):
        return mean(lambda u, v: u + v > total) <= mean(lambda u, _: u > s) + mean(lambda _, v: v > t)

    claim = D.Claim(P(x + y > total) <= P(x > s) + P(y > t), (D.random(x), D.random(y)))
    return Sample(claim, _on_tables(holds, (s, s + 1), (t, t + 1)))


def boundary(rng, is_true):
    t = rng.randint(-2, 2)

    def holds(mean):
        return mean(lambda u: u > t) + mean(lambda u: u <= t if is_true else u < t) == 1

    claim = D.Claim(D.equal(P(x > t) + P(x <= t if is_true else x < t), 1), (D.random(x),))
    return Sample(claim, _on_tables(holds, range(-2, 3)))


def normal_tail(rng, is_true):
    mean, deviation, t = rng.randint(-2, 1), rng.randint(2, 4), rng.randint(2, 4)
    score = Fraction(mean - t, deviation if is_true else deviation**2)
    claim = D.Claim(D.equal(P(x > t), D.normal_cdf(score)), (D.gaussian(x, mean, deviation**2),))
    return Sample(
        claim, lambda: math.isclose(1 - NormalDist(mean, deviation).cdf(t), NormalDist().cdf(score))
    )


def exponential_tail(rng, is_true):
    rate, t = rng.randint(1, 3), rng.randint(1, 3) * (1 if is_true else -1)
    middles = ((k + 0.5) / 1000 for k in range(30_000))
    tail = sum(rate * math.exp(-rate * u) / 1000 for u in middles if u > t)
    claim = D.Claim(D.equal(P(x > t), D.exp(-rate * t)), (D.distributed(x, D.law("exponential", rate)),))
    return Sample(claim, lambda: math.isclose(tail, math.exp(-rate * t), rel_tol=1e-4))


def uniform_tail(rng, is_true):
    low, high = rng.randint(-3, 0), rng.randint(2, 5)
    t = rng.randint(low, high) if is_true else high + 1
    middles = [low + Fraction(2 * k + 1, 2) for k in range(high - low)]
    share = Fraction(t - low, high - low)
    claim = D.Claim(D.equal(P(x < t), share), (D.distributed(x, D.law("uniform", low, high)),))
    return Sample(claim, lambda: Fraction(sum(u < t for u in middles), len(middles)) == share)


TEMPLATES = [
    inclusion_exclusion,
    markov,
    split_threshold,
    boundary,
    normal_tail,
    exponential_tail,
    uniform_tail,
]
