"""The rules that reduce a claim to others. Each truth has a false twin, which the prover alone must miss."""

from fractions import Fraction
from itertools import product

import pytest

from derive import (
    Claim,
    choose,
    counter,
    dimension,
    equal,
    eye,
    index,
    language as L,
    log,
    matrix,
    natural,
    product_over,
    row,
    scalar,
    sqrt,
    sum_over,
    vector,
)
from derive.kernel import Reduction, Rejected, check, subgoals
from derive.prover import prove
from verify.judge import certify
from verify.numeric import confirms

n, d, t = dimension("n"), dimension("d"), natural("t")
a, A, x, X = scalar("a"), matrix("A", d, d), vector("x", n), matrix("X", n, d)
i, k, m, s = index("i", n), counter("k", 0, t - 1), counter("m", 1, n - 1), counter("s", 1, n)
j, head, tail = counter("j", i + 1, n), counter("h", 1, d), counter("l", d + 1, n)
b, r = scalar("b"), counter("r", 0, n)
PAIRS = sum_over(i, sum_over(j, row(X, i).T * row(X, j)))
CASES = {
    "geometric": ((eye(d) - A) * sum_over(k, A**k), "=", eye(d) - A**t, A**t, ()),
    "with a quotient": (sum_over(k, a**k), "=", (1 - a**t) / (1 - a), (1 - a**t) / (1 + a), ()),
    "arithmetic": (sum_over(s, s**2), "=", n * (n + 1) * (2 * n + 1) / 6, n**3, ()),
    "an index as a number": (sum_over(i, i), "=", n * (n + 1) / 2, n, ()),
    "telescoping": (sum_over(m, x[m + 1] - x[m]), "=", x[n] - x[1], x[n] - x[n - 1], ()),
    "shifted": (sum_over(m, x[m + 1]), "=", sum_over(i, x[i]) - x[1], sum_over(m, x[m]), ()),
    "split": (sum_over(head, x[head]) + sum_over(tail, x[tail]), "=", sum_over(i, x[i]), x[n], (n >= d,)),
    "triangles": (
        sum_over(i, row(X, i)).T * sum_over(i, row(X, i)) - sum_over(i, row(X, i).T * row(X, i)),
        *("=", 2 * PAIRS, PAIRS, ()),
    ),
    "a product": (product_over(s, 1 - 2 / (s + 2)), "=", 2 / ((n + 1) * (n + 2)), 1 / (n + 2), ()),
    "a falling exponent": (sum_over(s, a ** (n - s)) * (a - 1), "=", a**n - 1, a**n - a, ()),
    "the binomial theorem": (
        sum_over(r, choose(n, r) * a**r * b ** (n - r)),
        "=",
        (a + b) ** n,
        (a + b) ** n - a,
        (),
    ),
    "Vandermonde": (sum_over(r, choose(n, r) ** 2), "=", choose(2 * n, n), 2**n, ()),
    "term by term": (
        sum_over(r, r * choose(n, r) * a**r),
        *("=", n * sum_over(s, choose(n - 1, s - 1) * a**s), sum_over(s, choose(n - 1, s - 1) * a**s), ()),
    ),
    "a power of an idempotent": (A**n, "=", A, A**n + A, (equal(A * A, A),)),
    "roots": (sum_over(s, 1 / sqrt(s)), "≤", 2 * sqrt(n) - 1, 2 * sqrt(n) - 2, ()),
    "squares": (sum_over(s, 1 / s**2), "≤", 2 - 1 / n, Fraction(3, 2), ()),
    "Bernoulli": ((1 + a) ** n, "≥", 1 + n * a, 1 + n * a + a**2, (a >= -1,)),
    "each term": (sum_over(m, a * m), "≥", 0, a, (a > 0,)),
    "logarithms": (sum_over(m, log(x[m + 1]) - log(x[m])), "=", log(x[n]) - log(x[1]), 0, (x[i] > 0,)),
    "a proviso for each term": (sum_over(s, 1 / (a + s) - 1 / (a + s - 1)), "=", 1 / (a + n) - 1 / a, 0, ()),
}


@pytest.mark.parametrize("name", CASES)
def test_a_truth_is_proved_and_its_twin_is_not(name):
    lhs, sign, true, false, given = CASES[name]
    assert certify(Claim(L.relation(lhs, sign, true), given)).failure == ""
    assert certify(Claim(L.relation(lhs, sign, false), given), 20_000).failure == "no proof was found"


def test_a_statement_about_n_is_not_used_at_an_earlier_value():
    assert not certify(Claim(equal(sum_over(s, s), n * n), (equal(a * n, 1), a > 0))).is_proved
    assert not certify(Claim(equal(sum_over(s, a * s), n), (equal(a * n, 1),))).is_proved


def test_an_exponent_that_needs_no_inverse_gets_none():
    # At a = 0 the sum is 1.
    assert not certify(Claim(equal(sum_over(s, a ** ((s - 1) * d)), 0), (equal(a, 0), d >= 2))).is_proved


def test_a_change_of_letters_gives_no_inverse():
    """Each claim is defined at a = 0, and a statement about a negative power of a would rule that out."""
    with pytest.raises(L.Unsupported):
        subgoals(Claim(sum_over(s, s) >= 1), "induction", (n, L.number(1), a ** ((n - 1) * d) >= 0))
    goals = subgoals(Claim(1 / (2 + a ** (n - s)) > 0), "generalisation", ())
    assert goals[0] == Claim(L.relation(a, "≠", 0), goals[0].given)
    assert not any(L.provisos(statement) for statement in goals[0].given)


def test_a_certificate_needs_every_case():
    claim = Claim(equal(sum_over(s, s), n * (n + 1) / 2))
    proof = prove(claim)
    assert check(claim, proof) == ()
    with pytest.raises(Rejected):
        check(claim, Reduction(proof.rule, proof.arguments, proof.proofs[:-1]))
    with pytest.raises(Rejected):
        check(Claim(equal(sum_over(s, s), n * (n + 1) / 2 + 1)), proof)


def _is_refuted(claim):
    names = [each.name for each in L.dimensions_of(claim.statement, *claim.given)]
    return any(
        confirms(claim, dict(zip(names, at, strict=True))) for at in product(range(1, 6), repeat=len(names))
    )


@pytest.mark.parametrize("bound", range(1, 4))
@pytest.mark.parametrize("first", range(4))
def test_a_false_claim_leaves_a_false_case(bound, first):
    low = counter("k", first, n)
    reductions = [
        (Claim(sum_over(s, s) <= bound * n - 1), "induction", (n, L.number(first))),
        (Claim(sum_over(s, s) >= bound + 1, (n >= 1,)), "induction", (n, L.number(first))),
        (Claim(low <= bound), "generalisation", ()),
        (Claim(2 ** (n - low) <= bound), "generalisation", (n,)),
        (Claim(equal(sum_over(low, 1), bound), (n >= first,)), "finite_telescoping", (sum_over(low, 1), low)),
        (Claim(equal(sum_over(s, s), bound * n)), "finite_telescoping", (sum_over(s, s), bound * s)),
        (Claim(n >= bound + 1, (s + bound >= 1,)), "specialisation", (s + bound >= 1, s, L.number(-first))),
    ]
    for claim, rule, arguments in reductions:
        assert _is_refuted(claim)
        assert any(map(_is_refuted, subgoals(claim, rule, arguments)))
