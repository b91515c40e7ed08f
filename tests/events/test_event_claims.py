"""Claims about events in Python, each with a false twin."""

import pytest

from derive import (
    Claim,
    E,
    P,
    Var,
    dimension,
    equal,
    event,
    exp,
    independent_given,
    index,
    indicator,
    measurable,
    random,
    scalar,
    sum_over,
    union_over,
    vector,
)
from verify.judge import judge

A, B = event("A"), event("B")
x, y, z, t, s = map(scalar, "xyzts")
j, Z = index("j", dimension("m")), vector("Z", dimension("m"))
X, XY, XYZ = (tuple(map(random, symbols)) for symbols in ([x], [x, y], [x, y, z]))
some, each = P(union_over(j, Z[j] > t)), sum_over(j, P(Z[j] > t))

TWINS = {
    "inclusion-exclusion": (equal(P(A | B), P(A) + P(B) - P(A & B)), equal(P(A | B), P(A) + P(B)), ()),
    "Bayes": (equal(P(A, B), P(B, A) * P(A) / P(B)), equal(P(A, B), P(B, A) * P(B) / P(A)), ()),
    "Markov": (P(x >= t) <= E(x) / t, P(x >= t) < E(x) / t, (*X, x > 0, t > 0)),
    "Chebyshev": (P(abs(x - E(x)) >= t) <= Var(x) / t**2, P(abs(x - E(x)) >= t) <= Var(x) / t, (*X, t > 0)),
    "monotone": (
        equal(P(x >= t), P(exp(s * x) >= exp(s * t))),
        equal(P(x >= t), P(x**2 >= t**2)),
        (*X, s > 0),
    ),
    "union": (some <= each, equal(some, each), (random(Z),)),
    "indicator": (equal(Var(indicator(A)), P(A) * P(~A)), equal(Var(indicator(A)), P(A)), ()),
    "total mean": (equal(E(x), E(x, A) * P(A) + E(x, ~A) * P(~A)), equal(E(x), E(x, A) + E(x, ~A)), X),
    "value": (
        equal(E(x * y, equal(x, t)), t * E(y, equal(x, t))),
        equal(E(x * y, equal(x, t)), t * E(y)),
        XY,
    ),
    "measurable": (equal(E(x * y, z), x * E(y, z)), equal(E(x * y, z), x * y), (*XYZ, measurable(x, z))),
    "independent given": (
        equal(E(x * y, z), E(x, z) * E(y, z)),
        equal(E(x * y), E(x) * E(y)),
        (*XYZ, independent_given(x, y, z)),
    ),
}


@pytest.mark.parametrize(("true", "false", "given"), TWINS.values(), ids=TWINS)
def test_a_claim_is_proved_and_its_twin_refuted(true, false, given):
    assert [judge(Claim(each, given)).verdict for each in (true, false)] == ["proved", "refuted"]


def test_what_is_stated_of_one_value_says_nothing_of_the_others():
    def verdict(point):
        return judge(Claim(equal(E(y), 0), (*XY, equal(E(y, equal(x, point)), 0)))).verdict

    assert verdict(t) == "proved"
    assert not verdict(scalar("t_0")).holds
    assert not verdict(1).holds
