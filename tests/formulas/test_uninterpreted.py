"""What stays whole, differentials, and shorthand."""

import pytest

from derive.reader.formula import Link, Unreadable
from derive.reader.tokens import tokenize
from tests.formulas.judged import holding, kinds, readings, scope_of
from verify.repair import slips

GIVEN = [
    r"A, B \in \mathbb{R}^{n \times n}",
    r"x, y \in \mathbb{R}^n",
    r"g, h \in \mathbb{R}^{1 \times n}",
    r"a, b, c \in \mathbb{R}",
]


@pytest.mark.parametrize(
    "whole",
    [
        r"\int_0^1 f(t) \, dt",
        r"\max(a, \dots, b)",
        r"\|x\|_0",
        r"\|A\|_1",
        r"\exp(A)",
        r"\mathrm{KL}(q \| p)",
        r"\mathcal{W}(A \mid k, B)",
        r"\Pr(a>b)",
        r"(a_1 + \dots + a_k)",
        "k!!",
        r"(\sum_{i \mid j} A_{ij})",
        r"(\sum_{k=0}^\infty u_k)",
        r"\begin{cases} a & b \in S \\ 0 & b \notin S \end{cases}",
        r"\frac{\partial J}{\partial a}",
        r"\nabla f(x)",
        "(I - P)_i",
        r"\delta z",
    ],
)
def test_the_algebra_around_a_whole_is_checked(whole):
    reading = holding(f"2 ({whole}) - ({whole}) = {whole}", GIVEN)[0]
    assert kinds(reading) == {"GAP"}
    assert not holding(f"2 ({whole}) + ({whole}) = {whole}", GIVEN)
    assert not holding(f"{whole} = 0", GIVEN, by_convention=True)


@pytest.mark.parametrize(
    ("more", "step"),
    [
        ([], r"\nabla_x (x^T y + \|x\|_1) = y"),
        ([], r"\frac{d}{da} (a + \sin a) = 1"),
        (["z := 2a"], r"\frac{d}{da} (a + z!!) = 1"),
        ([], r"\frac{d}{da} (a + m_a) = 1"),
        ([], r"\sum_{i=1}^n \sin x_i = n \sin x_i"),
        (["a is random"], r"E[\sin a] = \sin a"),
        ([r"f(a) := a + \sin a"], r"f(b) = b + \sin a"),
        ([r"s_n \in \mathbb{R}"], r"\lim_{n \to \infty} \frac{s_n}{n} = 0"),
        ([r"\|A\|_1 = 1", r"A \in \mathbb{R}^{n \times n}"], r"\|A\|_1 = 1"),
        ([r"x \sim N(y, I)"], r"E_{x \sim q}[x] = y"),
        (["a, b are random"], r"E[a \mid b=0] = E[a]"),
        ([], "E_q[z] = E_r[z]"),
        ([r"a \sim N(0, 1)"], "E_q[a] = 0"),
        ([], r"\sum_{k=1}^n E[z \mid u=k] = n E[z \mid u=k]"),
        ([], r"\frac{d}{da} (a + E_{q_a(z)}[z]) = 1"),
        (["f(b) := a b"], r"\frac{d}{da} (a + \sin f(1)) = 1"),
        ([r"\mathbf{y} \in \mathbb{R}^m"], r"\|\mathbf{y}\|_1 = \|y\|_1"),
        ([], "E_u[u v] = E_v[u v]"),
        ([], r"\int a + b \, dt = b + \int a \, dt"),
        ([], r"\tilde\nabla u v = u \tilde\nabla v"),
        ([], r"\Delta u \, v = u \, \Delta v"),
    ],
)
def test_a_whole_depends_on_all_that_is_written_in_it(more, step):
    assert not holding(step, GIVEN + more) + holding(step, GIVEN + more, by_convention=True)


def test_a_hypothesis_on_a_whole_is_used_and_leaves_a_gap():
    given = [*GIVEN, r"\|A\|_1 = 1"]
    assert holding(r"2 \|A\|_1 = 2", given)
    assert kinds(*readings("A = B", given)) == {"GAP"}
    assert not kinds(*readings("x = y", given))


@pytest.mark.parametrize("side", ["O(n)", r"a + \text{const}", r"a \pm b", r"a + \dots"])
def test_what_has_no_one_value_is_refused(side):
    with pytest.raises(Unreadable):
        readings(f"{side} = {side}")


def test_an_unknown_command_is_a_guess():
    assert "GUESS" in kinds(*holding(r"(\Mat^T \Mat)^T = \Mat^T \Mat"))
    assert not holding(r"\Mat^T \Mat = \Mat \Mat^T")


@pytest.mark.parametrize(
    "frame",
    [
        r"\int_0^1 (#) \, dt",
        r"\arg\min_t (#)",
        r"2 \tanh(#) + c",
        r"\mathrm{Dir}(y \mid #, #)",
        r"\|#\|_1",
        r"\sin(\sin(#))",
    ],
)
def test_equal_arguments_give_equal_values(frame):
    def step(other):
        return f"{frame.replace('#', 'A(x + y)')} = {frame.replace('#', other)}"

    assert holding(step("Ax + Ay"), GIVEN)[0].provable
    assert not holding(step("Ax - Ay"), GIVEN)


def test_arguments_are_compared_only_in_equal_surroundings():
    assert holding(r"J = \sin(b + a)", GIVEN, [r"J = \sin(a + b)"])
    assert not holding(r"J = 2 \sin(b + a)", GIVEN, [r"J = \sin(a + b)"])
    assert not holding(r"\sin(a + b) = \tan(b + a)", GIVEN)
    assert not holding(r"\int_0^1 (a + t) dt = \int_0^2 (t + a) dt", GIVEN)
    assert not any(r.provable for r in holding(r"\int (t + t) dt = \int 2 a \, dt", GIVEN, ["t = a"]))


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ([], r"d(PQ) = dP \, Q + P \, dQ", r"d(PQ) = dP \, Q"),
        ([], r"d(Z^T Z) = dZ^T Z + Z^T dZ", r"d(Z^T Z) = 2 Z^T dZ"),
        ([], r"dZ^{-1} = -Z^{-1} \, dZ \, Z^{-1}", r"dZ^{-1} = -Z^{-2} dZ"),
        (
            [],
            r"\mathrm{d} \log\det Z = tr(Z^{-1} \mathrm{d}Z)",
            r"\mathrm{d} \det Z = tr(Z^{-1} \mathrm{d}Z)",
        ),
        ([r"v \in \mathbb{R}^n", "f := v^T v"], "df = 2 v^T dv", "df = v^T dv"),
    ],
)
def test_differentials(given, true, false):
    assert holding(true, given)[0].provable
    assert not holding(false, given) + holding(false, given, by_convention=True)


def test_a_symbol_without_a_differential_may_be_a_constant():
    assert "UNUSUAL" in kinds(*holding(r"d(AZ) = A \, dZ"))
    assert not holding(r"d(AZ) = dZ \, A")


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("(A + a) B = AB + aB", "(A + a) B = AB - aB"),
        ("(1 - A)^T = 1 - A^T", "(1 - A)^T = 1 - A"),
        (r"(x - a)^T y = x^T y - a \mathbf{1}^T y", "(x - a)^T y = x^T y - a"),
        (r"\nabla_x x^T y = y^T", r"\nabla_x x^T y = x^T"),
        (r"g \cdot h + g = g \circ h + g", r"g \cdot h + g = g \circ h"),
    ],
)
def test_shorthand_is_a_further_reading(true, false):
    assert not readings(true, GIVEN)[0].is_shorthand
    (reading,) = holding(true, GIVEN)
    assert reading.is_shorthand and "UNUSUAL" in kinds(reading)
    assert not holding(false, GIVEN)


def test_an_approximation_is_read_only_beside_a_number():
    (reading,) = scope_of().read(Link(tokenize(r"\pi"), r"\approx", tokenize("3.14")))
    assert str(reading.claim.statement) == "π ≈ 3.14" and not reading.doubts
    with pytest.raises(Unreadable):
        scope_of().read(Link(tokenize(r"\pi"), r"\approx", tokenize("22/7")))


@pytest.mark.parametrize(
    ("usual", "generous"),
    [
        ("A - {A + B} = B", "A - {A + B} = -B"),
        (r"2 \underbrace{A + B}_{C} = 2A + B", r"2 \underbrace{A + B}_{C} = 2A + 2B"),
        ("E(a - b)^2 = E[(a - b)^2]", "E(a - b)^2 = (E[a] - b)^2"),
        (r"b / 2 c = \frac{b}{2c}", r"b / 2 c = \frac{b c}{2}"),
        (r"1/2 c = \frac{c}{2}", r"1/2 c = \frac{1}{2c}"),
        ("c^T c = c^{T + 1}", "c^T = c"),
    ],
)
def test_a_generous_reading_proves_nothing(usual, generous):
    given = [*GIVEN, "a is random", "c > 0"]
    assert any(reading.provable for reading in holding(usual, given))
    assert not any(reading.provable for reading in holding(generous, given))


def test_a_recursion_is_read_at_other_times():
    given = [r"u_t, u_0, v \in \mathbb{R}", "u_{t+1} := 2 u_t"]
    assert [kinds(each) for each in readings("u_t = 2 u_0", given)] == [set(), {"GAP"}]
    assert not kinds(*readings("u_{t+1} = v", given))


def test_one_whole_is_no_slip_for_another():
    def repairs(step):
        return slips(readings(step, GIVEN, by_convention=True)[0].claim)

    assert repairs(r"2 (a + \int_0^1 \sin t \, dt) = 2a - 2 \int_0^1 \sin t \, dt")
    assert not repairs(r"2 (a + \int_0^1 \sin t \, dt) = 2a + 2 \int_1^2 \cos s \, ds")
