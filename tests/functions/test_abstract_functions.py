"""Abstract functions, "for all" and remainders, in Python and in the kernel."""

import pytest

import derive as D
from derive import Claim, equal, for_all, language as L, up_to
from derive.kernel import Reduction, Rejected, check, subgoals
from derive.language.printing import declarations
from derive.prover import prove
from derive.reader.formula import read_readings
from verify.judge import certify, judge

n, d = D.dimensions("n d")
f, g, field = D.abstract_function("f", d), D.abstract_function("g"), D.abstract_function("F", n, d)
x, y, u, z = D.vector("x", d), D.vector("y", d), D.vector("u", d), D.vector("z", n)
a, h, t, w = map(D.scalar, "ahtw")
A = D.matrix("A", d, d)
slope, jacobian = D.derivative(f), D.derivative(field)
hessian, prime = D.derivative(slope), D.derivative(g)
square = D.abstract_function("G", d, d)

TWINS = [
    (equal(hessian(x).T, hessian(x)), equal(D.derivative(square)(x).T, D.derivative(square)(x))),
    (
        equal(D.gradient(f(field(z)), z), jacobian(z).T * slope(field(z))),
        equal(D.gradient(f(field(z)), z), jacobian(z).T * slope(field(2 * z))),
    ),
    (
        equal(D.jacobian(square(A * x), x), D.derivative(square)(A * x) * A),
        equal(D.jacobian(square(A * x), x), A * D.derivative(square)(A * x)),
    ),
    (
        equal(D.gradient(a * g(a**2), a), g(a**2) + 2 * a**2 * prime(a**2)),
        equal(D.gradient(a * g(a**2), a), g(a**2) + a * prime(a**2)),
    ),
    (equal(hessian(x + y), hessian(y + x)), equal(hessian(x), hessian(y))),
    (equal(D.sin(h), up_to(h, h**3)), equal(D.sin(h), up_to(h, h**3, little=True))),
    (equal(D.cos(h), up_to(1 - h**2 / 2, h**4)), equal(D.cos(h), up_to(1 - h**2 / 2, h**5))),
    (equal(D.sqrt(1 + h**2), up_to(1, h**2)), equal(abs(h), up_to(h, h**2))),
    (equal(1 / (n + 1), up_to(1 / n, n**-2)), equal(1 / (n + 1), up_to(1 / n, n**-3))),
    (
        equal(D.det(D.eye(d) + h * A), up_to(1 + h * D.tr(A), h**2)),
        equal(D.det(D.eye(d) + h * A), up_to(1 + h * D.tr(A), h**3)),
    ),
    (
        equal(field(z + h * z), up_to(field(z) + h * jacobian(z) * z, h**2)),
        equal(field(z + h * z), up_to(field(z) + h * jacobian(z) * z, h**3)),
    ),
]


@pytest.mark.parametrize(("true", "false"), TWINS, ids=str)
def test_a_true_step_is_proved_and_its_twin_refuted(true, false):
    assert judge(Claim(true)).verdict == "proved"
    assert judge(Claim(false)).verdict == "refuted" and not certify(Claim(false), 2_000).is_proved


def test_the_derivatives_that_a_step_needs_are_provisos_until_they_are_stated():
    step = equal(g(a + h), up_to(g(a) + h * prime(a), h**2))
    assert judge(Claim(step, (D.differentiable(g),))).provided == (D.differentiable(prime),)
    assert judge(Claim(step, (D.differentiable(prime),))).provided == ()
    assert D.differentiable(slope) in L.provisos(D.hessian(f(A * x), x))


def test_a_logarithm_is_not_lost_in_a_remainder():
    assert judge(Claim(equal(h * D.log(h), up_to(0, h)), (h > 0,))).verdict == "refuted"


@pytest.mark.parametrize(
    ("uniform", "along_lines", "order"),
    [
        (h**3 / (1 + t), h**3 / t, h**2 + t**2),
        (x.T * x / (1 + u.T * x) ** 2, (x.T * x) ** 2 / (u.T * x) ** 2, D.norm(x) ** 2),
    ],
    ids=str,
)
def test_a_remainder_is_not_proved_by_a_bound_that_changes_with_the_direction(uniform, along_lines, order):
    assert certify(Claim(equal(uniform, up_to(0, order)))).is_proved
    claim = Claim(equal(along_lines, up_to(0, order)))
    assert not certify(claim, 2_000).is_proved
    with pytest.raises(L.Unsupported, match="only an expansion"):
        subgoals(claim, "absolute_value", (abs(a), L.number(1), L.number(-1)))


def test_a_bounded_series_is_not_given_its_sum_for_its_excess():
    k, half = D.counter("k", 1, n), D.frac(1, 2)
    for kind in (L.Limit, L.Excess):
        claim = Claim(equal(kind(D.sum_over(k, half**k), n), 1))
        assert certify(claim, 20_000).is_proved == (kind is L.Limit)


def test_no_rule_drops_the_conditions_of_a_statement_for_all_points():
    assert subgoals(Claim(t**2 >= 0), "lemma", (for_all(t, t**2 >= 0),))
    positive, i = for_all(t, t > 0, t > 0), D.index("i", d)
    by_position = L.ForAll(for_all(x, x[1] + x[i] >= 0, x[i] >= 0), i)
    for claim, rule, argument in [
        (Claim(t > 0), "lemma", positive),
        (Claim(t > 0, (positive,)), "lemma", positive),
        (Claim(by_position), "dichotomy", a),
    ]:
        with pytest.raises(L.Unsupported, match="cannot keep the conditions"):
            subgoals(claim, rule, (argument,))


def test_a_value_that_moves_is_no_unknown_under_a_remainder():
    assert not judge(Claim(equal(h * g(1 / h), up_to(0, h)))).verdict.holds


def test_a_symbol_that_is_tied_to_the_variable_is_not_held_fixed():
    assert judge(Claim(equal(h + a, up_to(h, h**2)), (abs(a) <= h**2,))).verdict == "unchecked"


@pytest.mark.parametrize("order", [a * h, 1, n, a + h])
def test_an_order_with_no_clear_limit_is_unchecked(order):
    assert judge(Claim(equal(h, up_to(h, order)))).verdict == "unchecked"


def test_a_remainder_only_ends_an_equation_that_is_claimed():
    for statement, given in [
        (h <= up_to(h, h), ()),
        (equal(up_to(h, h), h), ()),
        (equal(a, h), (equal(a, up_to(h, h)),)),
    ]:
        with pytest.raises(L.Unsupported, match="can only end"):
            Claim(statement, given)
    assert judge(Claim(equal(up_to(h, h**2), up_to(h, h**3)))).verdict == "unchecked"


def test_a_statement_for_all_points_is_used_only_where_its_condition_holds():
    given = (for_all(t, g(t) >= 0, t > 0),)
    assert judge(Claim(g(a**2 + 1) >= 0, given)).verdict == "proved"
    assert not certify(Claim(g(a) >= 0, given)).is_proved


def test_a_counterexample_meets_the_statement_at_all_points():
    given = (for_all(x, x.T * A * x >= 0),)
    assert judge(Claim((u + y).T * A * (u + y) >= 0, given)).verdict == "proved"
    assert judge(Claim(equal(A.T, A), given)).verdict == "refuted"


def test_a_mean_does_not_capture_a_random_point():
    general = for_all(t, equal(D.E(t * w), 0))
    claim = Claim(equal(D.E(w * w), 0), (D.random(w), general))
    with pytest.raises(Rejected, match="average"):
        subgoals(claim, "instantiation", (general, w))
    assert not judge(claim).verdict.holds


def test_the_kernel_instantiates_only_what_was_stated():
    general = for_all(t, g(t) >= 0)
    proof = prove(Claim(g(a) >= 0, (general,)))
    assert isinstance(proof, Reduction) and check(Claim(g(a) >= 0, (general,)), proof) == (general,)
    for other in (Claim(g(a) >= 0, (g(t) >= 0,)), Claim(g(h) >= 0, (general,))):
        with pytest.raises(Rejected):
            check(other, proof)
    with pytest.raises(Rejected, match="wrong point"):
        subgoals(Claim(g(a) >= 0, (general,)), "instantiation", (general, x))


@pytest.mark.parametrize(
    "claim",
    [
        Claim(equal(D.gradient(f(field(z)), z), jacobian(z).T * slope(field(z)))),
        Claim(equal(g(a + h), up_to(g(a) + prime(a) * h, h**2)), (D.differentiable(prime),)),
        Claim(g(a) <= g(a + 1), (for_all((t, w), g(t) <= g(w), t <= w),)),
    ],
    ids=lambda claim: str(claim.statement),
)
def test_what_is_printed_reads_back(claim):
    (reading, *_) = read_readings(D.latex(claim.statement), declarations(claim))
    assert D.latex(reading.claim.statement) == D.latex(claim.statement) and not reading.doubts
    assert judge(reading.claim).verdict == "proved"
