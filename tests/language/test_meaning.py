"""Binding, unfolding and provisos: what both judges take on trust."""

import pytest

import derive as dv
from derive import Claim, E, equal, inv, language as L, norm, sqrt
from derive.library import ols
from derive.library.ols import R, R_n, X, d, eps, i, n, theta, theta_hat, theta_star, y

A = dv.matrix("A", n, n)
x, z = dv.vector("x", n), dv.vector("z", n)
a, b = dv.scalar("a"), dv.scalar("b")
j = dv.index("j", n)


def test_a_sum_does_not_capture_an_index():
    result = L.substitute(dv.sum_over(i, A[i, j]), {j: i})
    assert L.free_indices(result) == (i,)
    assert result.body is A[result.variable, i]


def test_a_bound_index_is_not_substituted():
    total = dv.sum_over(i, x[i])
    assert L.substitute(total, {i: j}) is total


def test_substitution_is_simultaneous():
    assert L.substitute(a - b, {a: b, b: a}) is b - a


def test_a_gradient_is_taken_before_its_variable_gets_a_value():
    result = L.substitute(dv.gradient(x.T * x, x), {x: A * z})
    assert result is dv.at(
        dv.gradient(result.variable.T * result.variable, result.variable), result.variable, A * z
    )


def test_a_gradient_does_not_capture_what_is_put_into_its_body():
    result = L.substitute(dv.gradient(x.T * z, x), {z: x})
    assert result.variable is not x
    assert result.body.body is result.variable.T * x


def test_a_parameter_does_not_capture():
    call = L.substitute(dv.function("f", a, a * b)(2), {b: a})
    assert L.instantiate(call) is 2 * a


def test_a_definition_that_changes_loses_its_name():
    assert L.substitute(y, {eps: x}) is X * theta_star + x
    assert L.substitute(y, {a: b}) is y


@pytest.mark.parametrize(
    ("term", "provisos"),
    [
        (inv(x * x.T) * x * x.T, ["xxᵀ is invertible"]),
        (0 * inv(A), ["A is invertible"]),
        (a / a, ["a ≠ 0"]),
        (a / (2 * n), []),
        (a / (n - d), ["n − d ≠ 0"]),
        (dv.log(sqrt(a)), ["a ≥ 0", "√a > 0"]),
        (A**-0.5, ["A is positive semidefinite", "A is invertible"]),
        (dv.pinv(X), []),
        (norm(x, A) ** 2, []),
        (norm(x, A), ["⟨x, Ax⟩ ≥ 0"]),
        (theta_hat, ["XᵀX is invertible"]),
        (dv.function("f", a, 1 / a)(b - 1), ["b − 1 ≠ 0"]),
        (dv.gradient(norm(x), x), ["‖x‖ ≠ 0"]),
        (dv.gradient(norm(x) ** 2, x), []),
        (dv.gradient(dv.sum_over(i, abs(x[i] - a)), a), ["|xᵢ − a| ≠ 0"]),
        (dv.gradient(dv.at(abs(a) + abs(b), a, b - 1), b), ["|b| ≠ 0", "|b − 1| ≠ 0"]),
        (dv.gradient(dv.at(abs(a) * b, a, 2), b), []),
        (dv.gradient(dv.at(abs(a), a, a - 1), a), ["|a − 1| ≠ 0"]),
        (dv.gradient(dv.function("g", a, dv.gradient(a**3, a))(abs(b)), b), ["|b| ≠ 0"]),
        (x[3], ["n ≥ 3"]),
    ],
    ids=str,
)
def test_provisos(term, provisos):
    assert list(map(str, L.provisos(term))) == provisos


def test_a_claim_has_only_the_provisos_of_its_own_sides():
    assert Claim(equal(a, b), (equal(1 / a, 1 / b),)).provisos == ()


@pytest.mark.parametrize(
    ("term", "meaning"),
    [
        (y, "Xθ⋆ + ε"),
        (x / a, "a⁻¹x"),
        (norm(x, A) ** 2, "⟨x, Ax⟩"),
        (A**-2, "(A⁻¹)²"),
        (dv.Var(x), "E[(x − E[x])(x − E[x])ᵀ]"),
        (E(x.T * z, over=x), "E[xᵀz ∣ z]"),
        (E(x.T * z, given=A), "E[xᵀz]"),
    ],
    ids=str,
)
def test_unfolding(term, meaning):
    assert str(L.unfold(term, (x, z))) == meaning


def test_the_risk_of_an_estimator_is_on_fresh_noise():
    meaning = L.unfold(R(theta_hat), (eps,))
    assert isinstance(meaning, L.At)
    assert meaning.value is L.unfold(theta_hat, (eps,))
    assert meaning.body is L.unfold(R(meaning.variable), (eps,))


def test_the_training_error_is_on_the_same_noise():
    written_in = L.substitute(R_n.body, {theta: theta_hat})
    assert L.unfold(R_n(theta_hat), (eps,)) is L.unfold(written_in, (eps,))


def test_a_function_with_no_randomness_of_its_own_averages_its_argument():
    assert L.unfold(dv.function("m", x, E(x))(z), (z,)) is E(z)


def test_a_call_means_the_same_whatever_stands_beside_it():
    call, random = dv.function("g", a, E((a - b) ** 2))(x[1]), (a, b, x)
    assert L.unfold(call + a, random) is L.unfold(call, random) + a


def test_a_moment_stated_through_a_function_makes_its_argument_random():
    assert Claim(equal(b, 0), (equal(dv.function("m", a, E(a))(b), 0),)).random == (b,)
    assert Claim(equal(b, 0), (equal(dv.function("m", a, 2 * a)(b), 0),)).random == ()


def test_a_term_that_shares_its_parts_is_walked_once():
    term, count = sqrt(a), n
    for _ in range(60):
        term, count = L.Sum((term, term)), L.Sum((count, count))
    assert list(map(str, L.provisos(dv.gradient(term, a) / count))) == ["a ≥ 0", "a ≠ 0"]
    assert L.is_whole(count)


GAP = b - a  # b is random, and a is the variable


@pytest.mark.parametrize(
    ("body", "jumps"),
    [
        (E(GAP / abs(GAP)), True),
        (E(GAP / sqrt(GAP**2)), True),
        (E(GAP / ((GAP**2) ** 0.25) ** 2), True),
        (E(GAP * ((GAP**2) ** -0.25) ** 2), True),
        (E(GAP * (GAP**2) ** x[1]), True),
        (E(GAP * dv.exp(-dv.log(GAP**2) / 2)), True),
        (E(1 / (1 + dv.exp(1 / GAP))), True),
        (E(dv.at(x[1] / abs(x[1]), x, GAP * z)), True),
        (dv.gradient(E(abs(GAP)), a), True),
        (E(abs(GAP)), False),
        (E((GAP**2) ** 0.75), False),
        (E(b**a), False),
        (dv.log(E(abs(GAP))), False),
        (E(a * b / abs(b)), False),
        (E(b * a / abs(a)), False),
        (E(dv.log(1 + dv.exp(a * b))), False),
        (E(dv.exp(-(GAP**2) / a**2)), False),
        (E(dv.at(x[1] / abs(x[1]), x, a * z) * b), False),
        (GAP / abs(GAP), False),
    ],
    ids=str,
)
def test_a_jump_that_moves_through_the_random_values_is_seen(body, jumps):
    assert L.may_jump(L.unfold(dv.gradient(body, a), (b,)), (b,)) == jumps


def test_what_is_random():
    assert Claim(equal(y, y), (ols.centred,)).random == (eps,)
    assert Claim(equal(E(x), x), (ols.full_rank,)).random == ()
    assert Claim(equal(y, y), (dv.random(eps), equal(E(y), X * theta_star))).random == (eps,)
