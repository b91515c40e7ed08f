"""Recurrences and samples in the language and in both judges. Each truth has a false twin."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from derive import (
    Claim,
    Cov,
    E,
    LanguageError,
    Var,
    column,
    counter,
    dimensions,
    equal,
    eye,
    gradient,
    index,
    inv,
    language as L,
    latex,
    matrix,
    natural,
    positive_definite,
    recursion,
    recursions,
    sample,
    scalar,
    sequence,
    sum_over,
    vector,
)
from derive.kernel import Rejected, constant, lower, subgoals
from derive.language.printing import declarations
from verify import check
from verify.judge import Verdict, certify, judge

n, d = dimensions("n d")
t, a, c = natural("t"), scalar("a"), scalar("c")
A, P0, R, b, x0 = matrix("A", d, d), matrix("P_0", d, d), matrix("R", d, d), vector("b", d), vector("x_0", d)
u, s, j = vector("u", t + 1), counter("s", 1, t), counter("j", 0, t - 1)
x = recursion("x", x0, lambda x, k: b + A * (x - b))
z = recursion("z", c, lambda z, k: a * z + u[k + 1])
f = recursion("f", [0, 1], lambda older, newer, k: 3 * newer - 2 * older)
p, q = recursions({"p": a, "q": c}, lambda p, q, k: (-q, p))
P = recursion("P", P0, lambda P, k: P - P * inv(P + R) * P)
gamma = sequence("gamma", lambda k: 2 / (k + 2))
X, i, l = matrix("X", d, n), index("i", n), index("l", n)
mean, SAMPLE = sum_over(l, column(X, l)) / n, sample(X, b, A)
scatter = sum_over(i, (column(X, i) - mean) * (column(X, i) - mean).T)

CASES = {
    "affine": (x[t] - b, A**t * (x0 - b), A ** (t + 1) * (x0 - b), ()),
    "inputs": (z[t] - a**t * c, sum_over(s, a ** (t - s) * u[s]), sum_over(s, a ** (s - 1) * u[s]), ()),
    "newest first": (z[t] - a**t * c, sum_over(j, a**j * u[t - j]), sum_over(j, a**j * u[j + 1]), ()),
    "derivative": (gradient(z[t], a), *(sum_over(s, a ** (t - s) * z[at]) for at in (s - 1, s)), ()),
    "mean": (E(z[t]), a**t * c, c, (equal(E(u), 0),)),
    "two steps": (f[t], 2**t - 1, t, ()),
    "coupled": (p[t] ** 2 + q[t] ** 2, a**2 + c**2, 2 * a**2, ()),
    "riccati": (inv(P[t]), inv(P0) + t * inv(R), inv(P0) + t * R, tuple(map(positive_definite, (P0, R)))),
    "formula": (2 / gamma[t + 1] - 2 / gamma[t], 1, 2, ()),
    "sample mean": (Var(mean), A / n, A, SAMPLE),
    "sample covariance": (E(scatter), (n - 1) * A, n * A, SAMPLE),
    "one member": (Cov(column(X, 1), mean), A / n, A, SAMPLE),
}


def value_of(term):
    return lower(L.unfold(term, ()), ())


@pytest.mark.parametrize("name", CASES)
def test_a_closed_form_is_proved_and_its_twin_is_refuted(name):
    lhs, true, false, given = CASES[name]
    judgement = judge(Claim(equal(lhs, true), given))
    assert judgement.verdict is Verdict.PROVED
    assert not any(isinstance(part, L.Iterate) for each in judgement.provided for part in each.parts)
    assert judge(Claim(equal(lhs, false), given)).verdict is Verdict.REFUTED
    assert not certify(Claim(equal(lhs, false), given), 20_000).is_proved


@pytest.mark.parametrize("seed", range(12))
def test_the_kernel_unrolls_as_a_loop_does(seed):
    rng = Random(seed)
    weights, values = [rng.randint(-3, 3) for _ in range(4)], [rng.randint(-2, 2) for _ in range(2)]

    def update(older, newer, k):
        return weights[0] * older * newer + weights[1] * newer + weights[2] * k + weights[3] * older

    y = recursion("y", list(values), update)
    for k in range(1, 6):
        values.append(update(*values[-2:], k))
    assert [value_of(y[k]) for k in range(7)] == list(map(constant, values))
    assert value_of(y[t + 2]) == value_of(update(y[t], y[t + 1], t + 1))
    assert value_of(y[t + 2]) != value_of(update(y[t], y[t + 1], t + 1) + y[t])


def test_members_differ_in_the_kernel_if_anything_in_their_recurrences_does():
    ways = product(
        (a, c), (lambda y, k: a * y, lambda y, k: a * y + k, lambda y, k: c * y), (t, natural("r"))
    )
    assert len({value_of(recursion("y", start, update)[at]) for start, update, at in ways}) == 12


@pytest.mark.parametrize("seed", range(8))
def test_a_reversed_sum_has_the_same_value(seed):
    rng = Random(seed)
    first, count, shift = rng.randint(-2, 2), rng.randint(0, 4), rng.randint(1, 3)
    k = counter("k", first, first + count - 1)
    series = sum_over(k, (k + shift) * k * k)
    *_, goal = subgoals(Claim(equal(series, a)), "reversal", (series,))
    value = sum((at + shift) * at * at for at in range(first, first + count))
    assert goal.statement.lhs is not series
    assert value_of(goal.statement.lhs) == constant(value) != constant(value + 1)


def test_only_a_sum_or_a_product_is_reversed():
    with pytest.raises(Rejected):
        subgoals(Claim(equal(z[t], c)), "reversal", (z[t],))


@pytest.mark.parametrize("seed", range(4))
def test_the_moments_of_a_sample_are_those_of_independent_draws(seed):
    rng = Random(seed)
    points, weights = rng.sample(range(-4, 5), 3), [rng.randint(1, 3) for _ in range(3)]
    draws = list(product(points, repeat=3))

    def naive(function):
        return Fraction(sum(map(function, draws)), len(draws))

    Y = matrix("Y", 1, 3)
    first = naive(lambda y: y[0])
    given = sample(Y, first, naive(lambda y: y[0] ** 2) - first**2)
    value = naive(lambda y: sum(w * each for w, each in zip(weights, y, strict=True)) ** 2)
    moment = E((weights[0] * column(Y, 1) + weights[1] * column(Y, 2) + weights[2] * column(Y, 3)) ** 2)
    assert certify(Claim(equal(moment, value), given)).is_proved
    assert not certify(Claim(equal(moment, value + 1), given), 20_000).is_proved


def test_an_update_that_divides_has_a_proviso_at_every_position():
    y = recursion("y", c, lambda y, k: 1 / y)
    assert set(map(str, judge(Claim(equal(y[t + 2], y[t]))).provided)) == {"yₖ ≠ 0"}


def test_a_printed_recurrence_reads_back():
    for rhs, verdict in ((A**t * (x0 - b), "proved"), (A**t * x0, "refuted")):
        claim = Claim(equal(x[t] - b, rhs))
        assert check(latex(claim.statement), declarations(claim)).verdict == verdict


@pytest.mark.parametrize(
    "build",
    [
        lambda: x[-1],
        lambda: x[a],
        lambda: recursion("y", [], lambda k: k),
        lambda: recursion("y", b, lambda y, k: eye(d)),
        lambda: recursion("y", c, lambda y, k: E(y)),
        lambda: recursions({"y": a, "w": c}, lambda y, w, k: [y]),
        lambda: sample(2 * X, b, A),
    ],
)
def test_bad_input_is_refused(build):
    with pytest.raises(LanguageError):
        build()
