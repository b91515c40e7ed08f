"""A reduction with arguments that the prover would never choose still leaves a false claim false."""

import pytest
import sympy

import derive as D
from derive import Claim, equal, language as L
from derive.kernel import Enclosures, Reduction, Rejected, check, subgoals
from derive.prover import prove
from verify.judge import certify

a, t, X, Y = map(D.scalar, "atXY")
n = D.dimension("n")
A, v, j = D.matrix("A", n, n), D.vector("v", n), D.counter("j", 1, n)
ONE, TWO, x0 = L.number(1), L.number(2), D.scalar("x_0")
POSITIVE = L.as_term(sympy.Symbol("a", positive=True))
SHRUNK = (n - 1) * X / n


def follows(claim, rule, *arguments):
    try:
        return all(certify(each, 5_000).is_proved for each in subgoals(claim, rule, arguments))
    except (Rejected, L.Unsupported):
        return False


def apart(term, source):
    return Claim(D.independent(term, Y), (D.random(X), D.independent(source, Y)))


# A rule, a use with a true claim, and a use with a false one.
USES = {
    "a supposed power gives no positive base": (
        "induction",
        (Claim((n - 2) * a >= 0, (n >= 2, a > 0)), n, TWO, a ** (n / 2) > 0),
        (Claim((n - 2) * a >= 0, (n >= 2,)), n, TWO, equal(a ** (n / 2), a ** (n / 2))),
    ),
    "a lemma makes no scalar a dimension": (
        "lemma",
        (Claim(n > 0), n >= 1),
        (Claim(a >= 1), D.dimension("a") >= 1),
    ),
    "a lemma brings no assumption": ("lemma", (Claim(a > 0, (a > 1,)), a >= 1), (Claim(a > 0), POSITIVE > 0)),
    "a lemma about almost every value makes none likely": (
        "lemma",
        (Claim(D.P(equal(X, x0)) >= 0, (D.random(X),)), equal(D.E(X, X), X)),
        (Claim(D.unequal(D.P(equal(X, x0)), 0), (D.random(X),)), equal(D.E(X, equal(X, x0)), x0)),
    ),
    "a whole exponent stays whole": (
        "outcome",
        (Claim(X > 0, (D.random(X), X > 1)), X),
        (Claim(a > 0, (equal(a**n, a**n),)), n),
    ),
    "a nonzero matrix need not be definite": (
        "positive_mean",
        (Claim(a > 0, (a >= 0, D.unequal(a, 0))), a, ONE, a),
        (Claim(A > 0, (A >= 0, D.unequal(A, 0))), A, ONE, A),
    ),
    "a derivative is no function of the value": (
        "separate_sources",
        (apart(D.gradient(t * X, t), X),),
        (apart(D.gradient(t * X, t), t * X),),
    ),
    "a limit is no function of one member": (
        "separate_sources",
        (apart(D.limit(SHRUNK, n), X),),
        (apart(D.limit(SHRUNK, n), SHRUNK),),
    ),
}


@pytest.mark.parametrize("name", USES)
def test_a_rule_shows_a_truth_and_not_its_twin(name):
    rule, (true, *right), (false, *wrong) = USES[name]
    assert follows(true, rule, *right)
    assert not follows(false, rule, *wrong)


@pytest.mark.parametrize("arguments", [(), (a,), (a > 0, a > 0), [a > 0], (1,)], ids=str)
def test_a_malformed_reduction_is_rejected(arguments):
    with pytest.raises(Rejected):
        check(Claim(a > 0), Reduction("lemma", arguments, ()))


def test_a_bare_claim_of_convergence_gets_a_reason_and_no_proof():
    k = D.counter("k", 1, D.infinity)
    assert "no rule" in certify(Claim(D.converges(D.sum_over(k, 1 / k)))).failure


def test_a_matrix_is_raised_only_to_an_exact_exponent():
    power = D.block([[2, 0], [0, 1]]) ** n
    assert Enclosures({n: TWO}).holds(D.tr(power) > 4)
    with pytest.raises(L.Unsupported):
        Enclosures({n: D.exp(D.log(2))}).holds(D.tr(power) < 4.5)


STUDENT = D.distributed(X, D.law("t", 3))
COUNTS = (D.distributed(v[i := D.index("i", n)], D.law("Poisson", 2)), D.iid(v))


@pytest.mark.parametrize(
    ("statement", "needed"),
    [
        (2**n >= n + 2, (n >= 2,)),
        (v[1] >= 0, (v[j] >= 0,)),
        (equal(D.limit(a**n, n), 0), (a > -1, a < 1)),
        (STUDENT, (STUDENT,)),
        (D.distributed(D.sum_over(i, v[i]), D.law("Poisson", 2 * n)), COUNTS),
        (D.independent(X**2, D.exp(Y)), (D.independent(X, Y),)),
        (D.gaussian(X - D.E(X), 0, D.Var(X)), (D.gaussian(X, 0, 1),)),
    ],
    ids=str,
)
def test_a_proof_names_what_its_reductions_use_and_nothing_else(statement, needed):
    claim = Claim(statement, (t > 0, *needed))
    assert check(claim, prove(claim)) == needed
