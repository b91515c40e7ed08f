"""Both judges see only what these reductions leave, so neither would notice a fault in them."""

import pytest

import derive as D
from derive import Claim, E, equal, integral, limit
from verify.judge import certify, judge

a, b, c, d, t, x, y, z, X, Y, Z = map(D.scalar, "abcdtxyzXYZ")
n = D.dimension("n")
i, v = D.index("i", n), D.vector("v", n)
RANDOM = tuple(map(D.random, (X, Y, Z)))


def uniform(at, lowest=0, highest=1):
    return D.density(D.law("uniform", lowest, highest), at)


def exponential(at):
    return D.density(D.law("exponential", 1), at)


f, g = D.function("f", x, uniform(x)), D.function("g", t, uniform(t))
# A truth and a falsehood.
SUPPORTS = {
    "an argument": (equal(integral(f(x), x, 0, 1), 1), equal(integral(f(2 * x), x, 0, 1), 1)),
    "a free parameter": (equal(integral(g(x) * t, x, 0, 2), t), equal(integral(g(x) * t, x, 0, 2), 2 * t)),
    "a substitution": (
        equal(integral(uniform(x), x, 0, 1), 1),
        equal(integral(D.at(uniform(x), x, 2 * x), x, 0, 1), 1),
    ),
    "a limit at infinity": (equal(limit(exponential(x), x), 0), equal(limit(uniform(x), x), 1)),
    "a limit at a point": (
        equal(limit(x * exponential(1), x, 0), 0),
        equal(limit(exponential(x), x, 0, side="-"), 1),
    ),
    "an inner integral": (
        equal(integral(y * integral(uniform(x), x, 0, 1), y, 0, 2), 2),
        equal(integral(integral(uniform(x), x, 0, y), y, 0, 2), 2),
    ),
}


@pytest.mark.parametrize("name", SUPPORTS)
def test_a_density_is_zero_outside_its_support(name):
    true, false = map(Claim, SUPPORTS[name])
    assert certify(true).is_proved
    assert not judge(false).verdict.holds


def test_a_second_density_must_hold_the_range_that_the_first_leaves():
    statement = equal(integral(uniform(x, a, b) * uniform(x, c, d), x), 1 / (d - c))
    assert {a >= c, b <= d} <= {*Claim(statement).provisos}
    assert judge(Claim(statement, (c < a, a < b, b < d))).verdict == "proved"
    assert not judge(Claim(statement, (a < c, c < d, d < b))).verdict.holds


GIVEN_X, GIVEN_Z = equal(X, x), equal(Z, z)


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        (equal(E(X, GIVEN_X) - E(X, equal(X, t)), x - t), equal(E(Y, GIVEN_X), E(Y, equal(X, t))), ()),
        (equal(E(X, GIVEN_X), x), equal(E(X, GIVEN_X), X), ()),
        (equal(E(X * Z, [GIVEN_X, Z]), x * Z), equal(E(Y, GIVEN_X), E(Y, X)), ()),
        (equal(E(X * Z, [GIVEN_X, GIVEN_Z]), x * z), equal(E(X, GIVEN_X), E(Z, GIVEN_Z)), (equal(X, Z),)),
    ],
    ids=str,
)
def test_a_value_in_a_condition_is_not_the_variable_itself(true, false, given):
    assert not judge(Claim(true, (*RANDOM, *given))).verdict.is_alarm
    assert judge(Claim(false, (*RANDOM, *given))).verdict == "refuted"


def test_the_beta_function_has_its_known_values():
    assert certify(Claim(equal(D.beta_function(2, 3), D.frac(1, 12)))).is_proved
    assert judge(Claim(equal(D.beta_function(2, 3), D.frac(1, 6)))).verdict == "refuted"


def test_an_intersection_over_an_index_needs_each_event():
    each, given = D.P(D.intersection_over(i, v[i] > 0)), (D.random(v),)
    assert judge(Claim(each <= D.P(v[1] > 0), given)).verdict.holds
    assert judge(Claim(each >= D.P(v[1] > 0), given)).verdict == "refuted"
