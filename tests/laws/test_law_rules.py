"""The rules for a claimed law: each against simulation, and each with a use that it must refuse."""

from random import Random

import pytest

import derive as D
from derive import language as L
from derive.kernel import Reduction, Rejected, subgoals
from derive.kernel.distributions import RULES
from derive.prover import prove
from tests.soundness.templates.laws import TEMPLATES
from verify.judge import certify, judge

n, q = D.dimensions("n q")
i = D.index("i", n)
U, V, W, s = map(D.scalar, "UVWs")
x, P = D.vector("x", n), D.matrix("P", n, n)
total = L.IndexedSum(x[i], i)
NORMALS = (D.gaussian(U, 0, 1), D.gaussian(V, 0, 1))
APART = D.independent(U, V)
WHITE = D.gaussian(x, 0, s**2 * D.eye(n))


def has(of, *law):
    return D.distributed(of, D.law(*law))


def rules_in(certificate):
    if not isinstance(certificate, Reduction):
        return set()
    return {certificate.rule}.union(*map(rules_in, certificate.proofs))


@pytest.mark.parametrize("template", TEMPLATES)
def test_what_is_proved_agrees_with_simulation_and_its_twin_does_not(template):
    for seed in range(6):
        right, wrong = template(Random(seed), is_true=True), template(Random(seed), is_true=False)
        assert certify(right.claim).is_proved
        assert right.naive()
        assert not certify(wrong.claim, 2_000).is_proved
        assert not wrong.naive()


mean = total / n
spread = L.IndexedSum((x[i] - mean) ** 2, i) / (n - 1)
PROJECTION = (WHITE, s > 0, D.symmetric(P), D.idempotent(P), D.equal(D.rank(P), q))
COUNTS = (has(x[i], "Poisson", 2), D.iid(x))
# A rule, a claim that needs it, and the statement without which the claim is false.
USES = [
    ("normal_image", D.gaussian(U + V, 0, 2), NORMALS, APART),
    ("equal_terms", D.independent(x.T * P * x, (D.eye(n) - P) * x), PROJECTION[:3], PROJECTION[3]),
    ("quadratic_form", has(x.T * P * x / s**2, "chi-squared", q), PROJECTION[:4], PROJECTION[4]),
    ("student_ratio", has(U / abs(V), "t", 1), NORMALS, APART),
    ("fisher_ratio", has(U**2 / V**2, "F", 1, 1), NORMALS, APART),
    ("ratio_image", has(U**2, "F", 1, 3), (D.random(U),), has(U, "t", 3)),
    ("affine_image", has(2 * U, "uniform", 0, 2), (D.random(U),), has(U, "uniform", 0, 1)),
    ("log_uniform", has(-D.log(U), "exponential", 1), (D.random(U),), has(U, "uniform", 0, 1)),
    (
        "convolution",
        has(U + V, "binomial", 2, 0.5),
        (has(U, "Bernoulli", 0.5), has(V, "Bernoulli", 0.5)),
        APART,
    ),
    ("sample_sum", has(total, "Poisson", 2 * n), COUNTS[:1], COUNTS[1]),
    ("stated_law", has(x[1], "Poisson", 2), COUNTS[1:], COUNTS[0]),
    ("separate_sources", D.independent(D.exp(U), V**3), (D.random(U), D.random(V)), APART),
    ("uncorrelated_sources", D.independent(mean, spread), (D.iid(x), n > 1), WHITE),
    ("positive_mean", has(mean * D.sqrt(n) / D.sqrt(spread), "t", n - 1), (D.iid(x), n > 1), WHITE),
]


def test_every_rule_has_a_use():
    assert {rule for rule, *_ in USES} == {*RULES, "positive_mean"}


@pytest.mark.parametrize(("rule", "statement", "given", "needed"), USES, ids=[use[0] for use in USES])
def test_a_rule_proves_its_claim_and_not_without_its_hypothesis(rule, statement, given, needed):
    claim = D.Claim(statement, (*given, needed))
    assert rule in rules_in(prove(claim))
    assert judge(claim).verdict == "proved"
    assert not certify(D.Claim(statement, given), 1_000).is_proved


@pytest.mark.parametrize(
    ("rule", "statement", "given", "arguments"),
    [
        ("normal_image", D.gaussian(U * V, 0, 1), (*NORMALS, APART), ()),
        ("normal_image", D.gaussian(total, 0, n), (D.gaussian(x[i], 0, 1),), ()),
        ("normal_image", D.gaussian(U + V, V, 1), (*NORMALS, APART), ()),
        ("normal_image", D.gaussian(U, 0, 1), (D.gaussian(U, V, 1), D.random(V)), ()),
        ("normal_image", has(U, "t", 3), NORMALS, ()),
        ("uncorrelated_sources", APART, (*NORMALS, D.equal(D.Cov(U, V), 0)), ()),
        ("separate_sources", D.independent(U + V, V), (APART,), ()),
        ("separate_sources", D.independent(U + V, W), (D.independent(U, W), D.independent(V, W)), ()),
        ("quadratic_form", has(V * U**2, "chi-squared", 1), NORMALS, (U, V, L.number(1))),
        ("affine_image", has(V * U, "t", 3), (has(U, "t", 3), D.random(V)), (has(U, "t", 3), V, L.number(0))),
        ("convolution", has(U + V, "t", 2), (APART,), (has(U, "t", 1), has(V, "t", 1))),
        ("stated_law", has(U, "t", 3), (has(U, "t", 2),), (L.number(1),)),
    ],
    ids=str,
)
def test_a_rule_refuses_what_it_does_not_cover(rule, statement, given, arguments):
    with pytest.raises(Rejected):
        subgoals(D.Claim(statement, given), rule, arguments)


def test_moments_that_agree_are_no_verdict():
    claim = D.Claim(has(U + V, "Poisson", 2), (has(U, "Poisson", 1), has(V, "Poisson", 1)))
    judgement = judge(claim)
    assert (judgement.verdict, "some of its moments" in judgement.message) == ("unchecked", True)


@pytest.mark.parametrize(
    ("statement", "given", "compared"),
    [
        (D.gaussian(U + 1, 1, 2), (has(U, "Laplace", 0, 1),), "the fourth cumulants"),
        (has(U / abs(V), "t", 2), (*NORMALS, APART), "the distribution functions at 1"),
        (D.independent(U, U**2), NORMALS, "the joint cumulant of order (2, 1), and 0"),
        (has(U, "uniform", 0, 1), (has(U, "Bernoulli", 0.5),), "the variances"),
    ],
    ids=str,
)
def test_a_refutation_names_the_numbers_that_differ(statement, given, compared):
    example = judge(D.Claim(statement, given)).counterexample
    assert (example.values["compared"], example.lhs != example.rhs) == (compared, True)
