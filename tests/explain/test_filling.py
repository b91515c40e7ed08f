from itertools import pairwise

import pytest

from derive import (
    E,
    Var,
    det,
    diag,
    dimensions,
    equal,
    eye,
    gaussian,
    gradient,
    hadamard,
    inv,
    kron,
    matrix,
    norm,
    pinv,
    positive_definite,
    random,
    symmetric,
    tr,
    vec,
    vector,
)
from derive.language import Claim
from derive.library import ols, select
from verify.explain import explain, fill, needs
from verify.explain.api import result_of
from verify.judge import Verdict, judge
from verify.numeric.evidence import Settings
from verify.simplification.advisor import Advisor
from verify.simplification.filling import outline
from verify.simplification.rules.algebra import linearity, reduce_operator

m, k = dimensions("m k")
A, B, U, V = matrix("A", m, m), matrix("B", m, m), matrix("U", m, k), matrix("V", k, m)
u, w = vector("u", m), vector("w", m)
EXCESS = equal(E(ols.R(ols.theta_hat)) - ols.sigma**2, ols.sigma**2 * ols.d / ols.n)


def reasons(chain):
    return [step.reason for step in chain.steps]


def assert_is_a_proof(chain, claim):
    assert chain.result is claim.statement
    assert all(one.relation.rhs is other.relation.lhs for one, other in pairwise(chain.steps))
    for step in chain.steps:
        assert step.reason
        assert judge(step.claim).verdict is Verdict.PROVED


def test_the_excess_risk_unfolds_to_about_the_length_of_the_lecture():
    claim = Claim(EXCESS, ols.MODEL)
    chain = fill(claim)
    assert_is_a_proof(chain, claim)
    assert 10 <= len(chain.steps) <= len(ols.excess_risk.steps) + len(ols.signal_noise.steps)
    named = {
        "definition of θ̂",
        "multiply out",
        "XᵀX cancels its inverse",
        "the trace is cyclic",
        "linearity of E",
    }
    assert named <= set(reasons(chain))
    assert any("Var[ε] = σ²Iₙ" in reason for reason in reasons(chain))


def test_a_false_claim_has_no_chain_and_no_needs():
    claim = Claim(EXCESS, ols.LECTURE_5)
    assert fill(claim) is None
    assert needs(claim) is None
    assert str(explain(claim)).startswith("refuted")


@pytest.mark.parametrize(
    ("statement", "given", "reason"),
    [
        (equal(gradient(u.T * A * u, u), 2 * A * u), [symmetric(A)], "A is symmetric"),
        (equal(inv(eye(m) + U * V) * U, U * inv(eye(k) + V * U)), [], "Iₘ + UV cancels its inverse"),
        (equal(tr(inv(B) * A * B), tr(A)), [], "the trace is cyclic"),
        (equal(Var(A * u + w), A * A.T), [gaussian(u, w, eye(m))], "since u ~ N(w, Iₘ)"),
        (equal(E(norm(u + w) ** 2), norm(w) ** 2 + m), [gaussian(u, 0, eye(m))], "expand the square"),
        (norm(u + w) ** 2 >= 4 * u.T * w, [], "the difference is never negative"),
    ],
)
def test_each_line_is_proved_and_named(statement, given, reason):
    claim = Claim(statement, tuple(given))
    chain = fill(claim)
    assert_is_a_proof(chain, claim)
    assert reason in reasons(chain)


def test_a_statement_is_not_used_under_a_derivative():
    claim = Claim(equal(gradient(u.T * u + u.T * w, u), 2 * u + w), (equal(u.T * u, 1),))
    chain = fill(claim)
    assert_is_a_proof(chain, claim)
    assert not any("since" in reason for reason in reasons(chain))


def test_what_both_sides_share_is_left_alone():
    claim = Claim(equal(norm(u + w) ** 2 + tr(ols.P), norm(u + w) ** 2 + ols.d), (ols.full_rank,))
    assert all(step.relation.rhs.terms[0] is norm(u + w) ** 2 for step in fill(claim).steps)


@pytest.mark.parametrize("derivation", select("ols"), ids=lambda derivation: derivation.name)
def test_the_results_of_a_course(derivation):
    claim = result_of(derivation)
    assert_is_a_proof(fill(claim), claim)


def test_an_outline_has_a_few_lines_or_is_none():
    short, long = result_of(ols.projection), result_of(ols.excess_risk)
    assert len(fill(long).steps) > 5 and outline(long, Settings()) is None
    chain = outline(short, Settings())
    assert_is_a_proof(chain, short)
    assert 1 < len(chain.steps) <= 5


def test_the_excess_risk_does_not_need_normal_noise():
    normal = gaussian(ols.eps, 0, ols.sigma**2 * eye(ols.n))
    found = needs(Claim(EXCESS, (ols.full_rank, ols.sigma > 0, normal)))
    assert found.idle == (ols.sigma > 0, normal)
    assert found.weakened == (ols.centred, ols.uncorrelated)
    assert [(need.statement, need.verdict) for need in found.needed] == [
        (ols.full_rank, Verdict.PROVED),
        (ols.centred, Verdict.REFUTED),
        (ols.uncorrelated, Verdict.REFUTED),
    ]
    assert all(need.counterexample or need.provided for need in found.needed)


def test_a_fourth_moment_does_need_it():
    normal = gaussian(u, 0, eye(m))
    found = needs(Claim(equal(Var(norm(u) ** 2), 2 * m), (normal,)))
    assert [(need.statement, need.verdict) for need in found.needed] == [(normal, Verdict.REFUTED)]


def test_of_two_statements_that_each_suffice_one_is_needed():
    given = (symmetric(A), equal(A, B + B.T), random(w))
    found = needs(Claim(equal(u.T * A.T * w, u.T * A * w), given))
    assert len(found.needed) == len(found.idle) == 1
    assert found.needed[0].verdict is Verdict.REFUTED


def test_a_property_is_weakened_as_far_as_it_will_go():
    found = needs(Claim(equal(gradient(u.T * A * u, u), 2 * A * u), (positive_definite(A),)))
    assert (found.idle, found.weakened) == ((positive_definite(A),), (symmetric(A),))


def test_working_out_never_rewrites_a_term_in_terms_of_itself(monkeypatch):
    start = pinv(u)
    advisor = Advisor(Claim(equal(start, 0)))
    for normal_form, is_taken in (pinv(u.T * u) * u.T, True), (start * start.T * u.T, False):
        monkeypatch.setattr(advisor, "reduced", {start: normal_form}.get)
        assert bool(reduce_operator(start, advisor)) == is_taken


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (equal(hadamard(A, A + 2 * B), hadamard(A, A) + 2 * hadamard(A, B)), "linearity of ∘"),
        (equal(kron(A - B, U), kron(A, U) - kron(B, U)), "linearity of ⊗"),
        (equal(vec(A * U + U), vec(A * U) + vec(U)), "linearity of vec"),
        (equal(diag(u + w), diag(u) + diag(w)), "linearity of diag"),
        (equal(hadamard(A, B), hadamard(B, A)), "the rules for ∘"),
    ],
)
def test_an_operator_that_no_rule_names_is_explained_by_the_kernel(statement, reason):
    assert reasons(fill(Claim(statement))) == [reason]


def test_an_operator_that_is_only_additive_by_accident_is_not_called_linear():
    claim = Claim(equal(Var(u + w), Var(u)), (random(u),))
    assert linearity(claim.statement.lhs, Advisor(claim)) is None
    assert linearity(E(u + w), Advisor(claim)).term is E(u) + w


@pytest.mark.parametrize(
    ("statement", "given", "reason"),
    [
        (equal(det(eye(m) + U * V), det(eye(k) + V * U)), [], "Sylvester's determinant identity"),
        (equal(det(A * B), det(A) * det(B)), [], "Multiplicativity of the determinant"),
        (
            equal(Var(norm(u) ** 2), 2 * m),
            [gaussian(u, 0, eye(m))],
            "Isserlis's (Wick's) theorem, since u ~ N(0, Iₘ)",
        ),
        # Axioms that only show a side condition are not cited.
        (norm(A * B) <= norm(A) * norm(B), [], "the difference is never negative"),
    ],
)
def test_a_reason_names_the_axioms_of_the_certificate(statement, given, reason):
    assert reasons(fill(Claim(statement, tuple(given)))) == [reason]


def test_a_gradient_keeps_the_brackets_of_the_author():
    claim = Claim(equal(gradient(norm(w - A * u) ** 2, u), 2 * A.T * A * u - 2 * A.T * w))
    assert str(fill(claim).steps[0].relation.rhs) == "−2Aᵀ(w − Au)"
