"""The trusted rules for numbers, limits and series, against mpmath. Each also refuses a false twin."""

from fractions import Fraction
from random import Random

import mpmath
import pytest

import derive as D
from derive import language as L
from derive.kernel import AXIOMS, Enclosures, Reduction, Rejected, check, constant, subgoals
from derive.prover import GaveUp, prove
from tests.soundness.templates.numbers import formula, naive
from verify.judge import certify

SEEDS = range(25)
x, n, k = D.scalar("x"), D.dimension("n"), D.counter("k", 1, D.infinity)


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(90):
        yield


def real(value):
    return mpmath.mpf(value.numerator) / value.denominator


def unfolded(claim):
    return claim.unfold(claim.statement).lhs


@pytest.mark.parametrize("seed", SEEDS)
def test_an_enclosure_holds_the_value_and_is_narrow(seed):
    term = formula(Random(seed), L.number(Fraction(seed + 1, 7)))
    ((interval,),) = Enclosures({})[L.unfold(term, ())]
    value, slack = naive(term), mpmath.mpf(10) ** -80
    assert real(interval.low) - slack <= value <= real(interval.high) + slack
    assert interval.high - interval.low < 1e-30


def test_an_enclosure_takes_only_values_that_are_shown():
    claim, value = D.Claim(D.approximately(D.log(x), "0.693"), (D.equal(x, 2),)), D.equal(x, 2)
    assert check(claim, prove(claim)) == (value,)
    with pytest.raises(Rejected):
        check(D.Claim(claim.statement), prove(claim))
    with pytest.raises(Rejected):
        check(D.Claim(D.approximately(D.log(x), "0.695"), (value,)), prove(claim))


@pytest.mark.parametrize("seed", SEEDS)
def test_an_expansion_gives_the_limit_of_a_difference_quotient(seed):
    body = formula(Random(seed), 1 + x, smooth=True)
    quotient = (body - L.substitute(body, {x: L.number(0)})) / x
    claim = D.Claim(D.equal(D.limit(quotient, x, 0, side="+-"[seed % 2]), 0))
    *conditions, rest = subgoals(claim, "expansion", (unfolded(claim), L.number(3)))
    near = naive(quotient, {x: mpmath.mpf(10) ** -30})
    assert abs(naive(rest.statement.lhs) - near) < 1e-20
    assert all(certify(each).is_proved for each in conditions)


@pytest.mark.parametrize("seed", range(8))
def test_the_resolvent_gives_the_limit_at_a_singular_matrix(seed):
    rng = Random(seed)
    rows = [[rng.randint(-3, 3) for _ in range(3)] for _ in range(2)]
    X = D.block(rows)
    claim = D.Claim(D.equal(D.limit(x * D.inv(X.T * X + 2 * x * D.eye(3)), x, 0), 0))
    inverse = next(part for part in unfolded(claim).parts if isinstance(part, L.Inverse))
    *_, rest = subgoals(claim, "expansion", (unfolded(claim), L.number(2), inverse))
    small, design = mpmath.mpf(10) ** -30, mpmath.matrix(rows)
    near = small * (design.T * design + 2 * small * mpmath.eye(3)) ** -1
    gram = X.T * X
    inverse = D.block(D.to_sympy(gram).doit().as_explicit().pinv().tolist())
    value = D.to_sympy(L.replace(rest.statement.lhs, {D.pinv(gram): inverse})).doit().as_explicit()
    assert all(abs(value[i, j] - near[i, j]) < 1e-20 for i in range(3) for j in range(3))


@pytest.mark.parametrize("seed", range(12))
def test_telescoping_and_the_exponential_series_give_the_sum(seed):
    rng = Random(seed)
    ratio, weight = D.frac(rng.choice([-2, -1, 1, 2]), 3), (k + rng.randint(-2, 2)) ** rng.randint(1, 2)
    body = weight * ratio**k / (D.factorial(k) if seed % 2 else 1)
    total = sum(naive(body, {k: at}) for at in range(1, 120))
    right, wrong = (D.approximately(D.sum_over(k, body), f"{float(total + off):.9f}") for off in (0, 1e-8))
    assert certify(D.Claim(right)).is_proved
    assert not certify(D.Claim(wrong)).is_proved


@pytest.mark.parametrize("power", [2, 3])
def test_a_comparison_bounds_the_sum(power):
    series = D.sum_over(k, 1 / k**power)
    claim = D.Claim(series <= 2)
    assert mpmath.zeta(power) < 2
    tail = 1 / (k - D.frac(1, 2))
    assert all(certify(each).is_proved for each in subgoals(claim, "comparison", (tail,)))
    assert not all(certify(each).is_proved for each in subgoals(D.Claim(series <= 1), "comparison", (tail,)))
    assert not all(
        certify(each).is_proved for each in subgoals(D.Claim(series <= 1), "comparison", (tail - 1,))
    )


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (D.equal(D.limit(x**n, n), 0), (x < 1,)),
        (D.equal(D.limit(x**n, n), 0), (x >= 0, x <= 1)),
        (D.equal(D.limit(D.exp(-x * n), n), 0), (x >= 0,)),
        (D.equal(D.limit(abs(x) / x, x, 0), 1), ()),
        (D.equal(D.limit(D.log(n), n), 0), ()),
        (D.equal(D.limit(1 / x, x, 0), 0), ()),
        (D.equal(D.sum_over(k, 2**k), -2), ()),
        (D.equal(D.sum_over(k, x**k), x / (1 - x)), ()),
        (D.equal(D.sum_over(k, x**k / D.factorial(k)), D.exp(x)), ()),
    ],
)
def test_a_missing_side_condition_leaves_no_proof(statement, given):
    with pytest.raises(GaveUp):
        prove(D.Claim(statement, given), 10_000)


def test_a_tail_must_vanish_even_if_the_series_converges():
    series = D.sum_over(k, x**k)
    claim = D.Claim(D.equal(series, x / (1 - x) + 1), (D.converges(series),))
    goals = subgoals(claim, "telescoping", (unfolded(claim), D.inv(1 - x) * x**k + 1))
    assert not all(certify(each, 10_000).is_proved for each in goals)


def test_a_limit_under_a_derivative_is_not_replaced():
    inner = D.limit(x + 1 / n, n)
    claim = D.Claim(D.equal(D.gradient(inner, x), 1))
    with pytest.raises(Rejected):
        check(claim, Reduction("expansion", (claim.unfold(inner), L.number(1)), ()))


def _value(polynomial):
    """Of a polynomial in the letters 1/Γ, Φ, √ and π."""
    functions = {"rgamma": mpmath.rgamma, "cdf": mpmath.ncdf, "root": mpmath.sqrt, "pi": lambda: +mpmath.pi}
    return sum(
        real(Fraction(c)) * mpmath.fprod(functions[a.kind](*map(_value, a.arguments)) for a in atoms)
        for (atoms, _), c in polynomial.terms.items()
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_axioms_of_the_special_functions_hold(seed):
    def conclude(rule, *arguments):
        return AXIOMS[rule].conclusion(*arguments)

    a = Fraction(Random(seed).randint(-12, 12), 3)
    for fact in (
        conclude("gamma_recurrence", constant(a)),
        conclude("cdf_reflection", constant(a)),
        conclude("gamma_half"),
    ):
        assert abs(_value(fact.zero)) < 1e-60
    positive = conclude("cdf_sign", constant(a))
    assert _value(positive.positive) > 0 and _value(conclude("gamma_sign", positive).positive) > 0
    with pytest.raises(Rejected):
        conclude("gamma_sign", positive._replace(sign="≥"))
