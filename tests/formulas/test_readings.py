"""Ambiguous notation and undeclared symbols, judged from end to end."""

import pytest

from derive.language.printing import text
from derive.reader.formula import read_readings
from verify import check

GIVEN = [
    r"A, B \in \mathbb{R}^{n \times n}",
    r"X \in \mathbb{R}^{n \times d}",
    r"x, y, u \in \mathbb{R}^n",
    r"w \in \mathbb{R}^d",
    r"a, b, r, s \in \mathbb{R}",
    "u, r, s are random",
]
MODEL = r"z := Xw + u"


def verdict(claim, given):
    return check(claim, given).verdict


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("E(r)^2", ["(E[r])²"]),
        (r"\frac{\partial x^T x}{\partial x}", ["∇ₓ (xᵀx)", "(∇ₓ (xᵀx))ᵀ"]),
        (r"\nabla_x x^T x", ["∇ₓ (xᵀx)"]),
        (r"\operatorname{diag}(A)", ["diag(A)", "diag(diag(A))"]),
        ("{AB}^T", ["(AB)ᵀ", "ABᵀ"]),
        ("tr(I)", ["tr(Iₙ)", "tr(I_d)"]),
    ],
)
def test_the_readings_of_a_notation(written, expected):
    readings = read_readings(f"{written} = 0", GIVEN)
    assert [text(reading.claim.statement.lhs) for reading in readings] == expected
    assert len({reading.name for reading in readings}) == len(expected)
    assert all(reading.provable and not reading.doubts for reading in readings)


def test_the_usual_reading_has_a_name_only_beside_another():
    given = [r"x \in \mathbb{R}^n", "x is random"]
    names = [reading.name for reading in read_readings(r"E(x^T x - 1)^2 \ge 0", given)]
    assert names == ["the power inside the expectation", "the power of the expectation"]
    assert [reading.name for reading in read_readings(r"E[x^T x] \ge 0", given)] == [""]


@pytest.mark.parametrize(
    ("more", "true", "false"),
    [
        ([], "E(r - a)^2 = Var(r) + (E(r) - a)^2", "E(r - a)^2 = Var(r)"),
        ([], r"E(u - x)(u - x)^T = E[uu^T] - E[u]x^T - xE[u]^T + xx^T", r"E(u - x)(u - x)^T = E[uu^T]"),
        ([], r"\frac{\partial y^T x}{\partial x} = y^T", r"\frac{\partial y^T x}{\partial x} = x^T"),
        ([], r"\frac{\partial Ax}{\partial x} = A^T", r"\frac{\partial Ax}{\partial x} = B"),
        ([], r"\nabla_x x^Tx - y^Tx = 2x - y", r"\nabla_x x^Tx - y^Tx = 2x + y"),
        ([], r"tr(A - I)(A - I)^T = \|A - I\|_F^2", r"tr(A - I)(A - I)^T = \|A\|_F^2"),
        ([MODEL], r"\nabla_w \|z - Xw\|^2 = 2X^T(Xw - z)", r"\nabla_w \|z - Xw\|^2 = X^T(Xw - z)"),
        ([MODEL], r"\nabla_w \|z - Xw\|^2 = 0", r"\nabla_w \|z\|^2 = 0"),
        ([MODEL, r"L(w) := \|z - Xw\|^2"], r"L(0) = \|z\|^2", r"L(0) = \|y\|^2"),
        ([MODEL, r"L(w) := \|z - Xw\|^2"], r"\nabla L(0) = -2X^Tz", r"\nabla L(0) = 2X^Tz"),
        (["e := y - Xw", "L(w) := e^Te"], r"\nabla L(w) = -2X^Te", r"\nabla L(w) = 0"),
        (["K := B^T"], r"\nabla_K tr(KA) = A^T", r"\nabla_K tr(KA) = A"),
        ([r"e_i := \sum_j A_{ij} x_j"], r"\sum_j e_j^2 = \|Ax\|^2", r"\sum_j e_j = tr(A) \sum_j x_j"),
        (
            [r"\sigma > 0", r"L(a, \sigma^2) := a / \sigma^2"],
            r"\frac{\partial L(b, \sigma^2)}{\partial \sigma^2} = -b / \sigma^4",
            r"\frac{\partial L}{\partial \sigma^2} = -2a / \sigma^3",
        ),
        (
            [],
            r"\frac{\partial\, x^T A^{-1} y}{\partial A^{-1}} = x y^T",
            r"\frac{\partial\, x^T A^{-1} y}{\partial A^{-1}} = x x^T",
        ),
        ([], r"E[u^T A u] = tr A E(uu^T)", r"E[u^T A u] = tr B E(uu^T)"),
        (
            [r"\phi(x_n)^T are the rows of X"],
            r"\nabla_w \sum_n w^T \phi(x_n) = X^T \mathbf{1}",
            r"\sum_n \phi(x_n) = w",
        ),
        ([r"P^- \in \mathbb{R}^{n \times n}"], r"P^{-T} = (P^-)^T", r"P^{-T} = P^-"),
        ([], r"A \mathbb{1} = A", r"A \mathbb{1} = B"),
        ([r"Y \in \mathbb{R}^{T \times n}"], "Y A^{-T} A^T = Y", "Y A^{-T} A = Y"),
        ([], "E_s[E_r[r | s]] = E[r]", "E_s[E_r[r | s]] = E[s]"),
        (["q_i are the rows of X"], r"\sum_i q_i q_i^T = X^T X", r"\sum_i q_i q_i^T = 2 X^T X"),
        (["q_i are the rows of X"], r"\sum_i q_i^T q_i = X^T X", r"q_i w = y_i"),
        (["B is symmetric"], r"\nabla_B tr(AB) = A^T", r"\nabla_B tr(AB) = A"),
        ([], "|I + x y^T| = |1 + y^T x|", "|I + x y^T| = |1 - y^T x|"),
        ([], r"\prod_i x_i \, a = a \prod_i x_i", r"\prod_i a x_i = a \prod_i x_i"),
        (["t > 0"], "a^t a = a^{t + 1}", "a^t = a"),
        ([r"\Sigma(u) := Var(u)"], r"\Sigma(2u) = 4 Var(u)", r"\Sigma(2u) = 2 Var(u)"),
        ([r"E \in \mathbb{R}^{n \times n}"], "E(x + y) = Ex + Ey", "E(x) = x"),
        (["T > 0"], "(AB)^T = B^T A^T", "(AB)^T = A^T B^T"),
        (["A^T A = I", r"T \in \mathbb{N}", "A is invertible"], r"A^\top A = I", "A A = I"),
        (["t > 0"], "e^t e^{-t} = 1", "e^t e^t = 1"),
        ([], r"\det(A + B)(A - B) = \det(A + B) \det(A - B)", r"\det(A + B)(A - B) = \det(A^2 - B^2)"),
        ([], r"tr A \otimes B = tr(A) tr(B)", r"tr A \otimes B = tr(AB)"),
        ([], r"\vec(AX) = (I \otimes A) \vec(X)", r"\vec(AX) = (A \otimes I) \vec(X)"),
        ([], "E[r^2] - E^2(r) = Var(r)", "E[r^2] + E^2(r) = Var(r)"),
        ([r"c \in (0, 1]"], r"c \le 1", "c < 1"),
        ([r"c \in \left[0, \infty\right)"], r"c \ge 0", "c > 0"),
        ([r"c \in \mathbb{R}^+"], r"c \ge 0", r"c \ge 1"),
        ([r"x^\bot, x^\parallel \in \mathbb{R}^n", r"x^\perp = 0"], r"x^\bot = 0", r"x^{\parallel} = 0"),
        ([], r"a (X - X) = a \cdot 0_{nd}", r"X = 0_{nd}"),
        ([], r"1_{nn} x = 1_n 1_n^T x", r"1_{nn} x = x"),
        (
            [r"q \in \mathbb{R}^{1 \times n}"],
            r"\frac{\partial (qx)}{\partial q} = x",
            r"\frac{\partial (qx)}{\partial q} = y",
        ),
        ([], r"\delta_{ij} (AB)_{ij} = (I \circ (AB))_{ij}", r"\delta_{ij} (AB)_{ij} = (AB)_{ij}"),
        (["x, y are orthogonal"], "|x + y|^2 = |x|^2 + |y|^2", "x^T x = 1"),
        ([r"\mathbf{a} \in \mathbb{R}^n"], r"\|a \mathbf{a}\|^2 = a^2 \sum_i a_i^2", r"\|\mathbf{a}\| = |a|"),
    ],
)
def test_a_step_is_refuted_only_if_every_reading_fails(more, true, false):
    assert verdict(true, GIVEN + more) in ("proved", "tested")
    assert verdict(false, GIVEN + more) == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        r"\|x - x'\|^2 = 0",
        "x_{k+1} - x_k = A x_k",
        "x_1^T x_2 = x_2 x_1^T",
        "Var(Xw) = 0",
        r"\exp(A) = I + A",
        r"diag(x^{-1}) = diag(x)^{-1}",
        r"a^+ \ge 0",
        "E y = y",
        "E y = w",
        "Var(Xw) = a",
        r"\langle x | A | y \rangle = x^T A y",
        "x_t(y + x) = x_t(y) + x_t(x)",
        "[A, B] = AB - BA",
        r"\pi A = \pi",
        "d(AB) = dA B + A dB",
        "x(a) = Ax(b)",
        "V(u) = A",
        "(a^2)' = 2a",
        "(a^2)' = a^2",
        r"\sum'_i x_i = 1^T x",
        r"\sum_i \sum_{j \neq i} \frac{1}{x_i - x_j} = 0",
        r"\sum_{j \neq i} X_{ij} = a",
        r"\sum_{j \neq i}^d x_i = (d - 1) x_i",
    ],
)
def test_what_may_be_meant_otherwise_gets_no_verdict(claim):
    assert verdict(claim, GIVEN) == "unchecked"


@pytest.mark.parametrize(
    "claim",
    [
        "tr(AB)^{-1} = tr((AB)^{-1})",
        "E[r - a]^2 = E[(r - a)^2]",
        "E(r) s = E[rs]",
        r"\log (a)^2 = \log(a^2)",
        r"A^2_{ij} = \sum_k A_{ik} A_{kj}",
        "tr(I) A = d A",
    ],
)
def test_a_less_usual_reading_proves_nothing(claim):
    assert verdict(claim, GIVEN) == "follows"


def test_the_logarithm_and_exponential_of_a_vector_act_on_its_entries():
    assert verdict(r"\log(\exp(x)) = x", GIVEN) == "proved"
    assert verdict(r"\log(\exp(x)) = 2x", GIVEN) == "refuted"


def test_a_constant_after_a_sum_is_not_taken_into_it():
    assert verdict(r"\sum_i x_i + a = \sum_i (x_i + a)", GIVEN) == "unchecked"
    assert verdict(r"\sum_i x_i + n a = \sum_i (x_i + a)", GIVEN) == "proved"


@pytest.mark.parametrize(
    ("claim", "shapes"),
    [
        ("(AB)^T = B^T A^T", {"A": "n×m", "B": "m×p"}),
        ("A(B + C) = AB + AC", {"A": "n×m", "B": "m×p", "C": "m×p"}),
        (r"\|y\|^2 = y^T y", {"y": "n×1"}),
        (r"(X^TX + cI)^{-1}X^T = X^T(XX^T + cI)^{-1}", {"X": "n×m", "c": "1×1"}),
        (r"\nabla_x x^TAx = (A + A^T)x", {"x": "n×1", "A": "n×n"}),
        (r"\sum_i e_i^2 = e^T e", {"e": "n×1"}),
        (r"(A \otimes B)(C \otimes D) = AC \otimes BD", {"A": "n×m", "B": "p×q", "C": "m×r", "D": "q×s"}),
        (r"2 f(x)^T = (f(x) + f(x))^T", {"f(x)": "n×m"}),
    ],
)
def test_undeclared_symbols_take_their_most_general_shapes(claim, shapes):
    assert read_readings(claim, [])[0].inferred == shapes
    assert verdict(claim, []) == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        "AB = BA",
        "ab = ba",
        "x^T y = y^T x",
        "f(a + b) = fa + fb",
        "F(a + b) = F(a) + F(b)",
        "F(2a) = 2F(a)",
        "AB + 1 = BA + 1",
        r"\exp(A + B) = \exp(A)\exp(B)",
        r"\|A\|^2 = \|A\|_F^2",
        "tr(A) = A",
        r"\det(AB) = \det(BA)",
        r"tr(cI + XX^T) = tr(cI + X^TX)",
        r"(u \cdot v) w = u (v \cdot w)",
        r"f \circ g = g \circ f",
        r"\sum_i A_i B_i = \sum_i B_i A_i",
        r"\sum_{i=1}^n x_i = n x_i",
        "E[x] = x",
        r"\frac{1}{a} \frac{dL}{da} = 0",
        r"\nabla_x (x^T g(x)) = g(x)",
        r"\gamma^t \gamma_t = \gamma^T \gamma_t",
    ],
)
def test_a_false_step_about_undeclared_symbols_neither_passes_nor_alarms(claim):
    assert verdict(claim, []) == "unchecked"


@pytest.mark.parametrize(
    ("more", "loose", "false"),
    [
        ([], "(AB)_{ij} = A_{ik} B_{kj}", "(AB)_{ij} = A_{ik} B_{jk}"),
        ([], "x^T A y - a = -a + x_i A_{ij} y_j", "x^T A y = x_i A_{ji} y_j"),
        ([], "tr(A) = A_{ii}", "A_{ii} = 0"),
        ([], "E[u - E[u]][u - E[u]]^T = Var(u)", "E[u - E[u]][u - E[u]]^T = 2 Var(u)"),
        (["a, b > 0"], r"\log(1 + a)(1 + b) = \log(1 + a) + \log(1 + b)", r"\log(1 + a)(1 + b) = a"),
        ([], r"A B \circ I = A (I \circ B)", r"A B \circ I = B (I \circ A)"),
        ([], r"(a \quad b)(a \quad b)^T = a^2 + b^2", r"(tr\quad A) = a"),
        ([], r"[a \quad -b][a \quad -b]^T = a^2 + b^2", r"[a \quad -b][a \quad -b]^T = a^2 - b^2"),
        (["T > 0"], "(x^T y)^T = y^T x", "x^T y = y^T y"),
        ([r"t \in \mathbb{N}"], "(AB)^t = B^t A^t", "(AB)^t = A^t B^t"),
        ([r"c \in \mathbb{R}^+"], "c > 0", "c > 1"),
        ([r"\sigma > 0"], r"\sigma(-a) = 1 / (1 + e^a)", r"b(-a) = 1 / (1 + e^a)"),
    ],
)
def test_loose_notation_is_neither_passed_nor_blamed(more, loose, false):
    assert verdict(loose, GIVEN + more) in ("follows", "unchecked")
    assert verdict(false, GIVEN + more) == "refuted"


@pytest.mark.parametrize(
    ("claim", "hint"),
    [
        ("A(1 - A) = A - A^2", "if 1 stands for the identity, write I"),
        ("A^{-1} A = 1", "if 1 stands for the identity, write I"),
        ("A + a = a + A", "if a stands for that multiple of the identity"),
        ("x - a = y", "if a stands for that multiple of a column of ones"),
        ("X + a = X", None),
        (r"\det(A) = A", None),
        (r"\exp(x + w) = a", None),
    ],
)
def test_a_scalar_beside_an_array_is_a_clash_that_names_the_likely_meaning(claim, hint):
    finding = check(claim, GIVEN)
    assert finding.verdict == "ill-formed"
    assert hint in finding.message if hint else "stands for" not in finding.message


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\sum_{j \neq i} x_j = 1^T x - x_i", r"\sum_{j \neq i} x_j = 1^T x"),
        (r"(Ax)_j = \sum_{i \ne j}^n A_{ji} x_i + A_{jj} x_j", r"(Ax)_j = \sum_{i \ne j} A_{ji} x_i"),
        (r"(1^T x)^2 = x^T x + \sum_{i \neq j} x_i x_j", r"(1^T x)^2 = x^T x + 2 \sum_{i \neq j} x_i x_j"),
        (r"\sum_{i=1}^n \sum_{i \neq j} 1 = n(n - 1)", r"\sum_{i=1}^n \sum_{j \neq i} 1 = n^2"),
        (r"\sum_{i, j \neq i} x_i = (n - 1) 1^T x", r"\sum_{i, j \neq i} x_i = (n - 1) x_j"),
        (r"\sum_{i,j: i \neq j} x_i = (n - 1) 1^T x", r"\sum_{i,j=1, i \neq j}^n x_i = 1^T x"),
        (r"\sum_{\substack{j=1 \\ j \neq i}}^n x_i = (n - 1) x_i", r"\sum_{j=1, j \neq i}^n x_i = n x_i"),
        (r"\sum_j q_j = (n - 1) 1^T x", r"q_j = 1^T x"),
    ],
)
def test_a_sum_that_leaves_out_one_term(true, false):
    given = [*GIVEN, r"q_j := \sum_{i \neq j} x_i"]
    assert (verdict(true, given), verdict(false, given)) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("more", "claim"),
    [
        (["A_{ij} = 0", r"i \neq j"], "A = 0"),
        ([r"i \neq j", "A_{ij} = 0"], "A = 0"),
        (["A_{kl} = 0", r"k \neq l"], "A = 0"),
        (["A is diagonal", "i < j"], "A_{ij} = 0"),
        (["Var(u_i) = 1", "Cov(u_i, u_j) = 0", r"i \neq j"], "Var(u) = I"),
    ],
)
def test_a_restriction_on_indices_puts_in_doubt_only_what_has_them(more, claim):
    assert verdict(claim, GIVEN + more) == "unchecked"
    assert verdict("x_i = y_i", GIVEN + [each for each in more if "u_i" not in each]) == "refuted"


def test_a_definition_with_undeclared_symbols_takes_its_shapes_from_the_step():
    assert verdict("(I - P)^2 = I - P", ["P := X (X^T X)^{-1} X^T"]) == "proved"
    assert verdict("(I - P)^2 = P", ["P := X (X^T X)^{-1} X^T"]) == "unchecked"
    assert verdict("L(a) - L(b) = a - b", ["L(x) := x + f(x)"]) == "unchecked"


@pytest.mark.parametrize(
    ("statement", "claim"),
    [
        ("B is symmetric", r"\nabla_B tr(AB) = A + A^T - A \circ I"),
        ("B is positive definite", r"\nabla_B tr(AB) = (A + A^T)/2"),
        ("B is diagonal", r"\nabla_B tr(AB) = A \circ I"),
    ],
)
def test_a_derivative_that_may_respect_a_hypothesis_raises_no_alarm(statement, claim):
    assert verdict(claim, [*GIVEN, statement]) == "follows"
    assert verdict(claim, GIVEN) == "refuted"


@pytest.mark.parametrize(
    "label",
    [r"\hat{w}", r"\hat w", r"\hat\mathbf{w}", r"\mathcal{X}", r"\text{(a}", r"\frac{w}{2}", r"\sqrt w", "w"],
)
def test_a_label_without_braces_ends_with_its_arguments(label):
    assert verdict(rf"\underbrace{{A}}_{label} x = Ax", GIVEN) == "proved"
    assert verdict(rf"\underbrace{{A}}_{label} x = Ay", GIVEN) == "refuted"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"\partial tr(AB) / \partial A = B^T", "proved"),
        (r"\partial tr(AB) / \partial A = B", "follows"),
        (r"\partial tr(AB) / \partial A = 2B", "refuted"),
        (r"\nabla_A tr(AB) = B", "refuted"),
        (r"\partial (x^TXw) / \partial X = wx^T", "proved"),
        (r"\partial (x^TXw) / \partial X = wy^T", "refuted"),
        (r"\nabla_X (x^TXw) = wx^T", "ill-formed"),
        (r"\frac{\partial \log\det A}{\partial A^{-1}} = -A", "follows"),
        (r"\frac{\partial \log\det A}{\partial A^{-1}} = A", "refuted"),
    ],
)
def test_a_partial_derivative_in_a_matrix_may_be_transposed(claim, expected):
    assert verdict(claim, GIVEN) == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"\nabla_y \log p(x | y) = 2(x - y)", "proved"),
        (r"\nabla_y \log p(x \mid y) = 2(y - x)", "refuted"),
        (r"\log p(y \mid x) = -\|x - y\|^2", "unchecked"),
    ],
)
def test_a_conditional_is_defined_under_its_whole_name(claim, expected):
    assert verdict(claim, [*GIVEN, r"p(x \mid y) := \exp(-\|x - y\|^2)"]) == expected
