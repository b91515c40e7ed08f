"""Where the author may mean something else the step stays unchecked; its plain twin gets a verdict."""

import pytest

import derive as D
from derive import Claim, E, gradient, limit
from derive import equal as eq
from verify.judge import judge

n, m = D.dimensions("n m")
a, b, t, w = map(D.scalar, "abtw")
X = D.matrix("X", n, m)
mean = D.function("R", t, E(w + t))
AROUND_T, CENTRED, SQUARE = D.gaussian(w, t, 1), D.gaussian(w, 0, 1), eq(b, a**2)


@pytest.mark.parametrize(
    ("statement", "given", "cause"),
    [
        (eq(gradient(b, a), 2 * a), SQUARE, "with b held fixed"),
        (eq(gradient(a * b, a), 3 * b), eq(a**2, b), "with b held fixed"),
        (eq(gradient(E(w), t), 0), AROUND_T, "may or may not vary the law"),
        (eq(mean(a), t + a), AROUND_T, "may or may not vary the law"),
        (eq(D.at(E(w), t, a), a), AROUND_T, "may or may not vary the law"),
        (eq(limit(n / m, m), 0), n >= m, "tie n to m"),
        (eq(limit(n / m, m), 0), n - m / 2 > 0, "tie n to m"),
        (eq(limit(n / m, m), 0), eq(n, 2 * m), "tie n to m"),
        (eq(limit(n / m, m), 0), eq(D.rank(X), m), "tie n to m"),
        (eq(limit(t / m, m), 0), t > m**2, "tie t to m"),
    ],
)
def test_a_step_with_two_meanings_is_unchecked(statement, given, cause):
    judgement = judge(Claim(statement, (given,)))
    assert judgement.verdict == "unchecked"
    assert cause in judgement.message


@pytest.mark.parametrize(
    ("statement", "given", "verdict"),
    [
        (eq(gradient(a * b, a), b), SQUARE, "proved"),
        (eq(gradient(b, a), 3 * a), SQUARE, "refuted"),
        (eq(gradient(b, a), 2 * a), eq(b, t**2), "refuted"),
        (eq(mean(t), 2 * t), AROUND_T, "proved"),
        (eq(mean(a), a), CENTRED, "proved"),
        (eq(mean(a), t), CENTRED, "refuted"),
        (eq(limit(m / n, n), 0), n >= m, "proved"),
        (eq(limit(m / n, n), 0), 2 * n - m - 1 > 0, "proved"),
        (eq(limit(m / n, n), 1), eq(D.rank(X), m), "refuted"),
    ],
)
def test_a_step_with_one_meaning_gets_its_verdict(statement, given, verdict):
    assert judge(Claim(statement, (given,))).verdict == verdict


@pytest.mark.parametrize(("slope", "verdict"), [(3 * a**2, "unchecked"), (4 * a**2, "refuted")])
def test_a_symbol_may_move_through_a_chain_of_equations(slope, verdict):
    assert judge(Claim(eq(gradient(a * b, a), slope), (eq(b, t), eq(t, a**2)))).verdict == verdict
