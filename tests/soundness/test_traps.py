"""Known ways to pass a false step or to raise an alarm on a true one, each with the right answer."""

import json

import pytest
import sympy

import derive as D
from derive import (
    Claim,
    Cov,
    E,
    Var,
    det,
    equal as eq,
    eye,
    frac,
    gradient as grad,
    inv,
    language as L,
    log,
    norm,
    ones,
    pinv,
    sqrt,
    tr,
)
from tests.soundness.differential import breaks
from verify import judge as judging
from verify.judge import FAULT, Proof, Verdict, certify, judge
from verify.numeric import Settings

n, d = D.dimensions("n d")
A, B, X = D.matrix("A", n, n), D.matrix("B", n, n), D.matrix("X", n, d)
x, z, t, c, w = D.vector("x", n), D.vector("z", n), D.scalar("t"), D.scalar("c"), D.scalar("w")
i, I = D.index("i", n), eye(n)
NORMAL, SYMMETRIC = D.gaussian(w, 0, 1), (D.symmetric(A), D.symmetric(B))
NOISY = (D.random(x), D.random(z))
precision = D.function("g", t, 1 / E((t - w) ** 2))


def claim(statement, *given):
    return Claim(statement, given)


def words(size):
    P, Q = D.matrix("P", size, size), D.matrix("Q", size, size)
    return claim(eq(tr(P**2 * Q**2 * P * Q), tr(Q**2 * P**2 * Q * P)))


def squares(size, bound):
    S = D.matrix("S", size, size)
    return claim(tr(S) ** 2 <= bound * tr(S**2), D.symmetric(S))


# A false claim, and its true twin.
TWINS = {
    "a factor that may be zero": (
        claim(eq(A, B), eq((n - d) * (A - B), 0)),
        claim(eq(A, B), eq((n - d) * (A - B), 0), n > d),
    ),
    "the trace of I is its own dimension": (claim(eq(tr(I), tr(eye(d)))), claim(eq(tr(I), n))),
    "the hat matrix is not I": (
        claim(eq(X * inv(X.T * X) * X.T, I)),
        claim(eq(A * inv(A.T * A) * A.T, I)),
    ),
    "a constraint is not differentiated": (
        claim(eq(grad(x.T * x, x), 0), eq(x.T * x, 1)),
        claim(eq(grad(x.T * x, x), 2 * x), eq(x.T * x, 1)),
    ),
    "2×2 matrices meet more identities": (words(n), words(2)),
    "a bound that holds up to 4×4": (squares(n, 4), squares(n, n)),
    "a large constant": (claim(n <= 40), claim(n <= 40 * n)),
    "rank deficiency": (claim(eq(A * pinv(A), I)), claim(eq(A * pinv(A), I), D.invertible(A))),
    "a product of pseudo-inverses": (
        claim(eq(pinv(A * B), pinv(B) * pinv(A))),
        claim(eq(pinv(A.T * A), pinv(A) * pinv(A.T))),
    ),
    "the zero vector": (claim(x.T * x > 0), claim(x.T * x > 0, D.unequal(x, 0))),
    "a negative scalar": (claim(eq(norm(t * x), t * norm(x))), claim(eq(norm(t * x), abs(t) * norm(x)))),
    "a reflection": (claim(eq(det(A), 1), D.orthogonal(A)), claim(eq(det(A) ** 2, 1), D.orthogonal(A))),
    "equality at I": (
        claim(tr(A + A.I) > 2 * n, D.positive_definite(A)),
        claim(tr(A + A.I) >= 2 * n, D.positive_definite(A)),
    ),
    "failure only near I": (
        claim(norm(A - I) ** 2 >= norm(A - I) / 100),
        claim(norm(A - I) ** 2 >= norm(A - I) / 100 - 1),
    ),
    "equality at 11ᵀ": (
        claim((ones(n).T * A * ones(n)) ** 2 < n**2 * norm(A) ** 2, D.unequal(A, 0)),
        claim((ones(n).T * x) ** 2 <= n * norm(x) ** 2),
    ),
    "an error that vanishes at I": (
        claim(eq(inv(X.T * A * X), pinv(X) * A.I * pinv(X).T), D.positive_definite(A)),
        claim(eq(inv(X.T * A * X), pinv(X) * A.I * pinv(X).T), eq(A, I)),
    ),
    "an error that vanishes at symmetry": (
        claim(eq(grad(x.T * A * x, x), 2 * A * x)),
        claim(eq(grad(x.T * A * x, x), 2 * A * x), *SYMMETRIC),
    ),
    "an error of one in a trillion": (claim(eq(t * (1 + frac(1, 10**12)), t)), claim(eq(t * (1 + 0), t))),
    "the root of a square": (claim(eq(sqrt(A**2), A), *SYMMETRIC), claim(eq(sqrt(A**2), A), A >= 0)),
    "an unsigned scalar": (claim(c > 0), claim(c > 0, c >= 1)),
    "a product of symmetric matrices": (
        claim(D.symmetric(A * B), *SYMMETRIC),
        claim(D.symmetric(A * B), *SYMMETRIC, eq(A * B, B * A)),
    ),
    "a product of definite matrices": (claim(A * B > 0, A > 0, B > 0), claim(A * B * A > 0, A > 0, B > 0)),
    "the gradient of log det": (claim(eq(grad(log(det(A)), A), 0)), claim(eq(grad(log(det(A)), A), A.I.T))),
    "the gradient of a sum of traces": (
        claim(eq(grad(tr(A.T * A) + tr(B.T * B), A), 0)),
        claim(eq(grad(tr(A.T * A) + tr(B.T * B), A), 2 * A)),
    ),
    "the variance of a sum": (
        claim(eq(Var(x + z), Var(x) + 2 * Cov(x, z) + Var(z)), *NOISY),
        claim(eq(Var(x + z), Var(x) + Cov(x, z) + Cov(z, x) + Var(z)), *NOISY),
    ),
    "a proviso at one position": (
        claim(eq(x[i] / x[i] * x[1] * pinv(x[1]), 1)),
        claim(eq(D.sum_over(i, x[i] / x[i]) * x[1] * pinv(x[1]), n)),
    ),
    "a sum does not capture an index": (
        claim(eq(D.function("f", t, D.sum_over(i, t * x[i]))(x[i]), x.T * x)),
        claim(eq(D.function("f", t, D.sum_over(i, t * x[i]))(x[i]), x[i] * ones(n).T * x)),
    ),
    "an expectation in a proviso does not capture an argument": (
        claim(eq(precision(w), frac(1, 2)), NORMAL),
        claim(eq(precision(w), 1 / (w**2 + 1)), NORMAL),
    ),
    "a defined exponent": (
        claim(eq(grad(t ** D.define("k", -1), t), 0)),
        claim(eq(grad(t ** D.define("k", -1), t), -1 / t**2)),
    ),
}


@pytest.mark.parametrize("trap", TWINS)
def test_the_false_twin_is_refuted_and_the_true_one_is_proved(trap):
    false, true = TWINS[trap]
    refutation = judge(false)
    assert refutation.verdict is Verdict.REFUTED
    assert not certify(false, 10_000).is_proved
    values = json.loads(json.dumps(dict(refutation.counterexample.values)))
    assert breaks(false, values) is not False or "trillion" in trap  # which floats cannot see
    assert judge(true).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    "meaningless",
    [
        claim(eq(t, 1), t > 0, t < 0),
        claim(eq(A, B), A > 0, eq(tr(A), 0)),
        claim(eq(t, t), eq(D.rank(X), d), n < d),
        claim(eq(E(w), 5), eq(Var(w), -1)),
        claim(eq(inv(x * x.T) * x * x.T, I), n >= 2),
        claim(eq(inv(X.T * X) * X.T * X * tr(inv(X * X.T)), eye(d) * tr(inv(X * X.T)))),
    ],
)
def test_what_can_never_hold_proves_nothing(meaningless):
    assert judge(meaningless).verdict is Verdict.ILL_FORMED


@pytest.mark.parametrize(
    "clash", [lambda: X + X.T, lambda: tr(X), lambda: X.I * X.T.I, lambda: eq(I, eye(d)), lambda: X + A]
)
def test_dimensions_with_different_names_do_not_fit(clash):
    with pytest.raises(L.ShapeError, match="n×"):
        clash()


def test_a_number_adds_to_an_inner_product():
    assert judge(claim(1 + x.T * x >= 1)).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("statement", "proviso"),
    [
        (eq(inv(X.T * X) * X.T * X, eye(d)), D.invertible(X.T * X)),
        (eq(A * A.I, I), D.invertible(A)),
        (eq(D.sum_over(D.index("i", n - d), 1), n - d), n - d >= 1),
    ],
)
def test_what_cancels_leaves_its_proviso(statement, proviso):
    judgement = judge(claim(statement))
    assert (judgement.verdict, judgement.provided) == (Verdict.PROVED, (proviso,))


def test_a_step_borrows_no_proviso_from_an_earlier_one():
    earlier = eq(A * A.I, I)
    assert judge(claim(earlier)).verdict is Verdict.PROVED
    later = Claim(eq(A * pinv(A), I), hints=(earlier,))
    assert not certify(later).is_proved
    assert judge(later).verdict is Verdict.REFUTED


def test_an_operator_erases_nothing():
    positive = D.scalar("c") > 0
    assert isinstance(positive, L.Relation)
    for term in [inv(X.T * X) * X.T * X, (A**2) ** sympy.S.Half]:
        assert term.doit() is sympy.simplify(term) is term
        assert term.depth > max(A.depth, eye(d).depth) + 1


@pytest.mark.parametrize(
    "false",
    [
        claim(eq(D.hessian(E(abs(w - t)), t), 0), NORMAL),
        claim(eq(grad(E((w - t) / abs(w - t)), t), 0), NORMAL),
        claim(eq(grad(E(w), t), 0), D.gaussian(w, t, 1)),
        claim(D.limit(D.product_over(i, frac(1, 2)), n) > 0),
        claim(eq(D.limit(Var(w), n), 1 / n), D.gaussian(w, 0, 1 / n)),
        claim(eq(D.limit(d / n, n), 0), eq(d, n)),
        claim(eq(D.function("f", t, D.limit(t / n, n))(n), 1)),
        claim(eq(E(w / t), 0), NORMAL, D.gaussian(t, 0, 1), D.independent(w, t)),
    ],
    ids=lambda false: str(false.statement),
)
def test_limits_do_not_commute_for_free(false):
    judgement = judge(false)
    assert not judgement.verdict.holds
    assert FAULT not in judgement.message


def test_a_limit_raises_no_alarm_by_freezing_what_is_stated_to_move():
    assert not judge(claim(eq(D.limit(c, n), 0), eq(c, 1 / n))).verdict.is_alarm


def test_a_proof_beside_a_counterexample_is_reported_as_a_fault(monkeypatch):
    monkeypatch.setattr(judging, "certify", lambda *_: Proof())
    judgement = judge(claim(eq(A * B, B * A)), Settings(seed=1729))  # a verdict that no other test shares
    assert judgement.verdict is Verdict.UNCHECKED
    assert FAULT in judgement.message
