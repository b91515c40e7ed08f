"""Symbols that nothing declares: their usage, their likeliest shapes, their randomness and their families."""

import pytest

from derive.reader.formula import Usage, usage_in
from derive.reader.tokens import tokenize
from tests.documents.verdicts import unannotated
from tests.formulas.judged import holding, kinds, readings, usage_over


@pytest.mark.parametrize(
    ("formula", "name", "has", "lacks"),
    [
        (r"\frac{a}{2\sigma^2}", r"\sigma", Usage.SCALAR, Usage.ARRAY),
        (r"\frac{a}{x^T y}", "y", Usage.VALUE, Usage.SCALAR),
        (r"\frac{\partial f}{\partial w}", "w", Usage.VALUE, Usage.SCALAR),
        (r"\sum_{i=1}^n x_i^T w", "n", Usage.SCALAR, Usage.ARRAY),
        (r"\sum_{i=1}^n x_i^T w", "x_i", Usage.COLUMN, Usage.SCALAR),
        (r"\sum_{i=1}^n x_i^T w", "x", Usage(0), Usage.ARRAY),
        (r"A^{-1} + \lambda I", "A", Usage.MATRIX, Usage.SCALAR),
        (r"A^{-1} + \lambda I", r"\lambda", Usage.SCALAR, Usage.ARRAY),
        (r"\|y - Xw\|", "w", Usage.ARRAY, Usage.SCALAR),
        (r"E[z] + E[a z]", "z", Usage.RANDOM, Usage.FIXED),
        (r"E[z] + E[a z]", "a", Usage.VALUE, Usage.RANDOM),
        (r"u \sim N(m, 1)", "u", Usage.RANDOM, Usage.ARRAY),
        (r"\int k(s, t) \, ds", "k", Usage.FUNCTION, Usage.VALUE),
        ("H(a + b)", "H", Usage(0), Usage.FUNCTION | Usage.VALUE),
        (r"z \in \mathbb{C}^n", "z", Usage.COMPLEX | Usage.ARRAY, Usage.SCALAR),
        (r"f(q^T", "q", Usage(0), Usage.VALUE),
    ],
)
def test_usage(formula, name, has, lacks):
    usage = usage_in(tokenize(formula))[name]
    assert has in usage and not usage & lacks


def test_usage_tells_a_factor_from_a_function():
    step = "K(a + b) = K^{1}(a + b)"
    assert holding(step, usage={"K": Usage.VALUE}, by_convention=True)
    assert not holding(step, usage={"K": Usage.FUNCTION}, by_convention=True)


def test_what_is_complex_is_not_taken_for_real():
    assert holding("|z|^2 = z^2", [r"z \in \mathbb{R}"])
    assert not holding("|z|^2 = z^2", [r"z \in \mathbb{C}"])
    assert not holding("|z|^2 = z^2", [r"z \in \mathbb{R}"], usage={"z": Usage.COMPLEX})
    assert not holding("|a + i b|^2 = (a + i b)^2", by_convention=True)


def test_an_array_is_not_made_a_scalar():
    step = r"\frac{v}{v} = 1"
    assert holding(step) and not holding(step, usage={"v": Usage.ARRAY})


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("(a + b)^2 = a^2 + 2ab + b^2", "(A + B)^2 = A^2 + 2AB + B^2"),
        ("x^T A y = y^T A^T x", "x^T A y = y^T A x"),
        (r"X^T (\eta X w) = \eta X^T X w", r"u v^T = v u^T"),
        (r"\frac{1}{N} (A x + b) c = \frac{c}{N} (A x + b)", r"\frac{1}{N} A B = \frac{1}{N} B A"),
        (r"\sum_i x_i x_i^T w = X^T X w", r"\sum_i x_i x_i^T w = 2 X^T X w"),
        (r"\sum_i (y_i - x_i^T w)^2 = \|y - Xw\|^2", r"\sum_i (y_i + x_i^T w)^2 = \|y - Xw\|^2"),
        ("E[a X + b] = a E[X] + b", "E[X Y] = E[X] E[Y]"),
        ("Var(A x) = A Var(x) A^T", "Var(x + y) = Var(x)"),
        (r"E_{q(z)}[f(z) + g(x)] = E_{q(z)}[f(z)] + g(x)", r"E_{q(z)}[f(z) g(z)] = f(z) E_{q(z)}[g(z)]"),
        (
            r"\begin{bmatrix} u \\ v \end{bmatrix}^T \begin{bmatrix} P & S \\ S^T & R \end{bmatrix}"
            r"\begin{bmatrix} u \\ v \end{bmatrix} = u^T P u + 2 u^T S v + v^T R v",
            r"\begin{bmatrix} u \\ v \end{bmatrix}^T \begin{bmatrix} P & S \\ S^T & R \end{bmatrix}"
            r"\begin{bmatrix} u \\ v \end{bmatrix} = u^T P u + u^T S v + v^T R v",
        ),
    ],
)
def test_a_convention_is_a_guess(true, false):
    assert all("GUESS" in kinds(reading) for reading in holding(true, by_convention=True))
    assert holding(true, by_convention=True)
    assert not holding(false, by_convention=True)


def test_a_guessed_shape_names_its_declaration():
    (reading,) = readings(r"\eta A v = A v \eta", by_convention=True, usage=usage_over(r"\eta^2"))
    remedies = {doubt.remedy for doubt in reading.doubts if doubt.kind.name == "GUESS"}
    assert remedies == {r"\eta \in \mathbb{R}", r"v \in \mathbb{R}^m"}


def test_in_general_all_that_is_open_is_random():
    assert "GUESS" in kinds(*holding("E[x + 1] = E[x] + 1"))
    step, shapes = "E[a x] = a E[x]", [r"a, x \in \mathbb{R}", "x is random"]
    assert not holding(step, shapes, usage={"a": Usage.VALUE})
    assert not holding(step, shapes, usage={"a": Usage.RANDOM}, by_convention=True)
    assert not kinds(*holding(step, shapes, usage={"a": Usage.FIXED}))


def test_a_value_of_something_random_is_random():
    given = [r"x \in \mathbb{R}", r"f(x) \in \mathbb{R}", "x is random"]
    assert holding("E[2 f(x)] = 2 E[f(x)]", given) and not holding("E[f(x)] = f(x)", given)
    assert not holding("E_x[g(x)] = g(x)", given, by_convention=True)


def test_a_premise_passes_randomness_on():
    given, premises = ["E[e] = 0"], ["y = X b + e"]
    assert holding("E[y] = X b", given, premises, by_convention=True)
    assert not holding("y + E[e] = X b", given, premises, by_convention=True)


def test_a_moment_of_entries_speaks_of_the_undeclared_vector():
    given = [r"X \in \mathbb{R}^{n \times d}", "E[e_i] = 0", r"E[e_i^2] = s^2 < \infty"]
    assert holding(r"E \|X w + e\|^2 = \|X w\|^2 + n s^2", given, by_convention=True)
    assert not holding(r"E \|X^T e\|^2 = s^2 tr(X^T X)", given, by_convention=True)


@pytest.mark.parametrize(
    ("premises", "true", "false"),
    [
        ([], r"\sum_i (A_i B_i)^T = \sum_i B_i^T A_i^T", r"\sum_i A_i B_i = \sum_i B_i A_i"),
        ([], r"\sum_{i=1}^n (a_i + c) = n c + \sum_{j=1}^n a_j", r"\sum_{i=1}^n a_i = n a_i"),
        ([], r"\sum_{k=0}^n 2 a_k = 2 \sum_{k=0}^n a_k", r"\sum_{k=0}^n a_k = \sum_{k=1}^n a_k"),
        (
            [],
            r"\sum_{i \in S} 2 x^{(i)} = 2 \sum_{j \in S} x^{(j)}",
            r"\sum_{i \in S} x_i = \sum_{i \in T} x_i",
        ),
        ([], r"\sum_{k=0}^n a_k = a_0 + \sum_{k=1}^n a_k", r"\sum_{k=0}^n a_k = a_1 + \sum_{k=1}^n a_k"),
        ([], r"\sum_{i=1}^3 a_i = a_1 + a_2 + a_3", r"\sum_{i=1}^3 a_i = a_1 + a_2"),
        ([], r"\sum_x (p(x) + q(x)) = \sum_x p(x) + \sum_x q(x)", r"\sum_x u(x) = \sum_z u(z)"),
        ([], r"\sum_{x \in D} 2x = 2 \sum_{x \in D} x", r"\sum_{x \in D} x f(x) = x \sum_{x \in D} f(x)"),
        ([], r"\sum_i \sum_j a_{ij} = \sum_j \sum_i a_{ij}", r"\sum_j a_{ij} = \sum_j a_{ji}"),
        ([], r"\sum_i (x - x_i) = -\sum_i (x_i - x)", r"\sum_i (x - x_i) = 0"),
        (["r_i = y_i - f(x_i)"], r"\sum_j r_j = \sum_i (y_i - f(x_i))", r"\sum_j r_j = \sum_i y_i"),
        (
            [r"m = \frac{1}{n} \sum_i x_i"],
            r"\sum_{i=1}^n (x_i - m)^2 = -n m^2 + \sum_{i=1}^n x_i^2",
            r"\sum_{i=1}^n (x_i - m)^2 = -m^2 + \sum_{i=1}^n x_i^2",
        ),
    ],
)
def test_a_family_changes_with_its_index(premises, true, false):
    assert any(reading.provable for reading in holding(true, premises=premises))
    assert not holding(false, premises=premises) + holding(false, premises=premises, by_convention=True)


def test_a_definition_does_not_hide_an_index():
    assert holding(r"\sum_{i=1}^n c = n c", ["c := 2 a"])
    assert not holding(r"\sum_{i=1}^n c = n c", ["c := 2 a_i"])


def test_a_declared_family_has_its_law():
    given = [r"x_i \in \mathbb{R}^d", r"x_i \overset{iid}{\sim} N(0, I)"]
    assert holding(r"E \|\sum_{i=1}^m x_i\|^2 = m d", given)
    assert not holding(r"E \|\sum_{i=1}^m x_i\|^2 = m^2 d", given)


def test_defined_entries_make_up_their_vector():
    given = [r"y \in \mathbb{R}^n", "r_i := 2 y_i"]
    assert holding("r = 2 y", given, by_convention=True)
    assert not holding("r = y", given, by_convention=True)


@pytest.mark.parametrize(
    ("premise", "true", "false"),
    [
        ("s_{t+1} = A s_t + u_t", "s_1 = A s_0 + u_0", "s_1 = A s_0 + u_1"),
        ("v_t = b v_{t-1} + g_t", "b v_{t-1} = b^2 v_{t-2} + b g_{t-1}", "b v_{t-1} = b^2 v_{t-2} + b g_t"),
        ("z^{(k)} = C z^{(k-1)}", "z^{(k+1)} = C z^{(k)}", "z^{(k+1)} = C z^{(k-1)}"),
        ("w_t = a^t", "w_2 = a^2", "w_2 = a^t"),
        ("w_t = t c_t", "w_t - t c_t = 0", "w_2 = t c_2"),
    ],
)
def test_an_equation_holds_at_other_times(premise, true, false):
    assert holding(true, premises=[premise], by_convention=True)
    assert not holding(false, premises=[premise], by_convention=True)


def test_a_free_index_changes_all_that_has_it():
    assert holding(r"\sum_{k=1}^n w_k = n c", premises=["w_k = c"])
    assert not holding(r"\sum_{k=1}^n w_k = n k", premises=["w_k = k"])
    assert not holding(r"\sum_{k=1}^n s_k = n \sum_{i=1}^k a_i", premises=[r"s_k = \sum_{i=1}^k a_i"])


def test_a_parameter_may_be_transposed():
    given = ["f(v) := v^T v", "u := 2 w"]
    assert holding(r"\nabla f(u) = 4 w", given, by_convention=True)
    assert not holding(r"\nabla f(u) = 2 w", given, by_convention=True)


def test_a_mean_over_the_response_is_one_over_its_noise():
    given = [r"E[\xi_i] = 0", r"y := X w + \xi"]
    assert holding(r"E_y[y^T y] = E_\xi \|X w + \xi\|^2", given, by_convention=True)
    assert not holding(r"E_y[y^T y] = E_\xi \|X w\|^2", given, by_convention=True)


@pytest.mark.parametrize(("value", "verdict"), [("2 x y", "+"), ("2 x^2 y", "s")])
def test_arguments_after_a_derivative_fraction_are_no_factor(value, verdict):
    text = r"Let $f(x, y) = x^2 y$. Then \[ \frac{\partial f}{\partial x}(x, y) = %s. \]"
    assert unannotated(text % value) == verdict


@pytest.mark.parametrize(
    "whole",
    [r"\begin{bmatrix} x_1 \\ x_2 \end{bmatrix}", r"\left[\begin{array}{c} x_1 \\ x_2 \end{array}\right]"],
)
def test_a_symbol_is_defined_from_its_numbered_parts(whole):
    text = rf"Let $x = {whole}$. Then \[ x^\top x = x_1^\top x_1 # x_2^\top x_2 \]"
    assert [unannotated(text.replace("#", sign))[-1] for sign in "+-"] == ["+", "s"]
