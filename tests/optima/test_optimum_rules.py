"""Each rule for optima leaves true claims of a true one, and a false claim or a refusal of a false one."""

from fractions import Fraction
from random import Random

import pytest

import derive as D
from derive import Claim, argmax, argmin, equal, inf_over, language as L, min_over, sup_over
from derive.kernel import Rejected, subgoals
from verify import check
from verify.judge import certify, judge
from verify.numeric import examine

x, a = D.scalar("x"), D.scalar("a")
d = D.dimension("d")
v, S = D.vector("v", d), D.matrix("S", d, d)
ZERO, ONE, TWO = map(L.number, (0, 1, 2))


def leaves_a_false_claim(claim, rule, *arguments):
    try:
        goals = subgoals(claim, rule, tuple(map(claim.unfold, arguments)))
    except (Rejected, L.Unsupported):
        return True
    return any(examine(goal).outcome == "refuted" for goal in goals)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rule", ["global_optimum", "first_order_test", "second_order_test"])
def test_a_test_accepts_only_the_vertex_of_a_parabola_that_opens_upwards(rule, seed):
    rng = Random(seed)
    k, c = rng.randint(1, 5), rng.randint(-4, 4)
    for scale, point in ((k, c), (k, c + 1), (-k, c), (0, c)):
        optimum = argmin(x, scale * (x - c) ** 2)
        more = {"global_optimum": [scale], "first_order_test": [2 * scale]}.get(rule, [])
        arguments = map(L.number, (point, *more))
        is_false = leaves_a_false_claim(Claim(equal(optimum, point)), rule, optimum, *arguments)
        assert is_false == ((scale, point) != (k, c))


def test_a_local_test_does_not_cross_a_gap_in_the_feasible_set():
    optimum = argmin(x, x**2 + 2 / x)
    assert leaves_a_false_claim(
        Claim(equal(optimum, 1)), "first_order_test", optimum, ONE, 2 + 2 / x + 2 / x**2
    )
    assert certify(Claim(equal(argmin(x, x**2 + 2 / x, x > 0), 1))).is_proved


def test_the_point_must_be_feasible():
    optimum = min_over(x, x**2, x >= 1)
    assert leaves_a_false_claim(Claim(equal(optimum, 0)), "global_optimum", optimum, ZERO)
    assert not leaves_a_false_claim(Claim(equal(optimum, 1)), "global_optimum", optimum, ONE)


@pytest.mark.parametrize(
    ("left", "right", "maps", "is_true"),
    [
        (argmin(x, (x - a) ** 2), argmax(x, 1 - 2 * (x - a) ** 2), (2, 1, 1, 1), True),
        (argmin(x, (x - a) ** 2), argmax(x, 2 * (x - a) ** 2), (-2, 1, 1, 1), False),
        (argmin(x, abs(x - a)), argmin(x, (x - a) ** 2), (1, 1, 2, 1), True),
        (argmin(x, x - a), argmin(x, (x - a) ** 2), (1, 1, 2, 1), False),
        (argmin(x, (x - a) ** 2, x >= 0), argmin(x, (x - a) ** 2), (1, 1, 1, 1), False),
        (argmax(x, 2 * D.exp(-(x**2))), argmin(x, x**2), (1, 1, 0, 1, 1), True),
        (argmax(x, a * D.exp(-(x**2))), argmin(x, x**2), (1, 1, 0, 1, 1), False),
    ],
)
def test_only_an_increasing_map_keeps_the_best_points(left, right, maps, is_true):
    claim = Claim(equal(left, right))
    assert leaves_a_false_claim(claim, "same_optimisers", left, right, *map(L.number, maps)) != is_true


def test_the_factors_of_an_increasing_map_are_no_matrices():
    left, right, turn = argmin(x, x**2), argmin(x, -(x**2)), D.block([[0, 1], [-1, 0]])
    assert leaves_a_false_claim(
        Claim(equal(left, right)), "same_optimisers", left, right, turn, -turn, ONE, ONE
    )


def test_a_positive_factor_that_holds_the_optimum_is_no_constant():
    least = inf_over(x, x, x >= 0, x <= 1)
    assert not leaves_a_false_claim(Claim(least - 4 * 2**a <= 1), "optimum_bound", least, ONE)
    assert leaves_a_false_claim(Claim(least + 2**least * a <= -7, (a <= -4,)), "optimum_bound", least, ONE)


def test_a_bound_goes_one_way():
    least = inf_over(x, x**2 + 1)
    assert not leaves_a_false_claim(Claim(least <= 2), "optimum_bound", least, ONE)
    assert not leaves_a_false_claim(Claim(least >= 1), "optimum_bound", least)
    assert leaves_a_false_claim(Claim(least >= 2), "optimum_bound", least, ONE)
    assert leaves_a_false_claim(Claim(a * least <= 2 * a), "optimum_bound", least, ONE)
    open_end = inf_over(x, x, x > 0)
    assert leaves_a_false_claim(Claim(open_end > 0), "optimum_bound", open_end)


def test_antisymmetry_needs_both_bounds():
    assert not leaves_a_false_claim(Claim(equal(a + a, 2 * a)), "antisymmetry")
    assert leaves_a_false_claim(Claim(equal(a**2, 0)), "antisymmetry")


def test_only_a_symmetric_matrix_is_given_an_eigenvector():
    claim = Claim(equal(sup_over(v, v.T * S * v, equal(D.norm(v), 1)), D.lambda_max(S)), (D.symmetric(S),))
    assert certify(claim).is_proved
    assert leaves_a_false_claim(Claim(D.tr(S) >= 0), "eigenvector", S, ONE)


def test_an_expectation_does_not_average_the_point():
    least = min_over(x, D.E((x - a) ** 2))
    with pytest.raises(L.Unsupported):
        subgoals(Claim(least <= 0, (D.random(a),)), "optimum_bound", (Claim(least <= 0).unfold(least), a))
    assert judge(Claim(equal(least, D.Var(a)), (D.random(a),))).verdict == "proved"


def test_the_better_point_is_feasible_and_better():
    found = judge(Claim(equal(argmin(x, x**4 - x, x <= Fraction(1, 2)), 0))).counterexample
    point = Fraction(found.values["a better point"])
    assert point <= Fraction(1, 2)
    assert point**4 - point < 0


def test_a_value_that_is_too_good_is_refuted_by_the_true_one():
    assert judge(Claim(equal(sup_over(x, a * x - D.exp(x)), a * D.log(a)), (a > 0,))).verdict == "refuted"


def test_a_repair_gives_the_closed_form():
    (step,) = check(equal(argmin(x, (x - a) ** 2 + 6 * x), 5 * a**2)).steps
    assert step.verdict == "refuted"
    assert [check(repair, given=r"a \in \mathbb{R}").verdict for repair in step.repairs] == ["proved"]


def test_a_bad_optimum_gets_a_clear_error():
    with pytest.raises(D.ShapeError, match="an objective needs a scalar"):
        argmin(v, v)
    with pytest.raises(D.LanguageError, match="plain symbol"):
        argmin(2 * x, x)
    with pytest.raises(D.LanguageError, match="a constraint"):
        argmin(x, x, x)
