"""Whole numbers from 0 and counters, in the language and in the numeric judge."""

import pytest

from derive import (
    Claim,
    counter,
    dimension,
    equal,
    eye,
    family,
    index,
    language as L,
    matrix,
    natural,
    product_over,
    scalar,
    sum_over,
    to_sympy,
    vector,
)
from verify.judge import judge
from verify.numeric import confirms

n, d, t = dimension("n"), dimension("d"), natural("t")
a, A, x = scalar("a"), matrix("A", d, d), vector("x", n)
i, k, m = index("i", n), counter("k", 0, t - 1), counter("m", 1, n - 1)
j = counter("j", i + 1, n)
GEOMETRIC, PAIRS = (eye(d) - A) * sum_over(k, A**k), sum_over(i, sum_over(j, x[i] * x[j]))
GAP = sum_over(i, x[i]) ** 2 - x.T * x


@pytest.mark.parametrize(
    ("lhs", "true", "false"),
    [
        (GEOMETRIC, eye(d) - A**t, eye(d) - A ** (t + 1)),
        (sum_over(m, x[m + 1] - x[m]), x[n] - x[1], x[1] - x[n]),
        (PAIRS, GAP / 2, GAP),
        (product_over(k, a), a**t, a ** (t + 1)),
        (sum_over(k, 2 * k + 1), t**2, t),
    ],
)
def test_a_sum_over_a_range_and_its_false_twin(lhs, true, false):
    assert Claim(equal(lhs, true)).provisos == ()
    assert judge(Claim(equal(lhs, true))).verdict in ("proved", "tested")
    assert judge(Claim(equal(lhs, false))).verdict == "refuted"


def test_a_natural_is_shown_by_its_own_name_and_may_be_zero():
    claim = Claim(t**2 >= 1)
    assert judge(claim).counterexample.values == {"t": 0}
    assert confirms(claim, {"t": 0})
    assert not confirms(claim, {"t": 1})
    assert str(to_sympy(t + 2)) == "t + 2"


def test_a_position_before_the_last_is_not_the_last():
    assert judge(Claim(equal(x[n - 1], x[n]))).verdict == "refuted"


def test_a_range_that_may_run_backwards_and_a_position_outside_are_provisos():
    assert [str(p) for p in Claim(equal(sum_over(counter("k", d, n), a), a)).provisos] == ["n + 1 ≥ d"]
    assert len(Claim(equal(sum_over(m, x[m + 2]), a)).provisos) == 1


def test_new_ends_do_not_make_two_counters_one():
    outer, inner = counter("j", 1, n), counter("j", 1, i)
    moved = L.substitute(sum_over(inner, inner * outer), {i: n})
    assert L.free_indices(moved) == (outer,)


@pytest.mark.parametrize("shape", [(1, 1), (d, 1), (d, d)])
@pytest.mark.parametrize("first", [0, 1])
def test_a_family_of_any_shape_telescopes(shape, first):
    v, s = family("v", n + 1, *shape, first=first), counter("s", first, n)
    total = sum_over(s, v[s + 1] - v[s])
    assert judge(Claim(equal(total, v[n + 1] - v[first]))).verdict == "proved"
    assert judge(Claim(equal(total, v[n] - v[first]))).verdict == "refuted"
