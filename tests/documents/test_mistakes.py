"""Mistakes that need more than one small edit to be seen, each beside its true twin."""

import pytest

from tests.documents.verdicts import report, unannotated, verdicts

SERIES = r"For a small angle $t \neq 0$, \[ \frac{\sin t}{t} = 1 - \frac{t^2}{%d} + \dots \]"
SURFACE = (
    r"For real $x$ and $y$, let \[ g(x, y) = x e^{y}. \] Its Taylor polynomial about the point $(2, 0)$ gives"
    r"\[ g(x, y) \approx 2 + (x - 2) + 2y + (x - 2) y + %s y^2. \]"
)
STEP = (
    r"Let $u, w \in \mathbb{R}^n$, and let $z = u - w$. %s Then"
    r"\[ z^\top (u + %s) = u^\top u - w^\top w. \]"
)
ROWS = (
    r"Let $M \in \mathbb{R}^{n \times r}$ have the rows $m_i^\top$. Then"
    r"\[ \sum_{i=1}^n m_i^\top m_i = \operatorname{tr}(M^\top M) %s. \]"
)
SLOPES = (
    r"Let $f : \mathbb{R} \to \mathbb{R}$ be differentiable and $a \in \mathbb{R}$. Then"
    r"\[ \lim_{h \to 0} \frac{f(a + h) - f(a - h)}{h} = \lim_{h \to 0} \frac{f(a + h) - f(a)}{h}"
    r" %s \lim_{h \to 0} \frac{f(a - h) - f(a)}{h}. \]"
)
MODE = (
    r"Let $a > 1$ and $b > 1$. Then"
    r"\[ \arg\max_{0 < p < 1} p^{a - 1} (1 - p)^{b - 1} = %s. \]"
)


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (SERIES, 6, 9),
        (SURFACE, "", "5"),
        (STEP, ("", "w"), ("", "v")),
        (ROWS, "", "/ 2"),
        (SLOPES, "-", "+"),
        (MODE, r"\frac{a - 1}{a + b - 2}", r"\frac{a}{a + b}"),
    ],
    ids=["series", "surface", "stray letter", "rows", "sum of limits", "mode"],
)
def test_the_true_twin_holds_and_the_false_one_is_flagged(text, true, false):
    assert unannotated(text % true)[-1] in "+f"
    assert unannotated(text % false)[-1] in "sx"


def test_a_wrong_coefficient_is_mended_and_the_remainder_is_kept():
    (advice,) = report(SERIES % 9, given=()).steps[-1].advice
    assert "t²/6" in advice
    assert "o(t²)" in advice


def test_a_letter_that_the_text_mentions_is_no_stray():
    assert unannotated(STEP % ("Here $v$ is a copy of it.", "v"))[-1] == "?"


def test_dots_are_no_remainder_unless_a_symbol_is_small():
    assert unannotated(r"For all $x$, \[ \log(1 + x) = x - \frac{x^2}{2} + \dots \]") == "?"


def test_a_wrong_size_is_a_slip_among_declared_symbols():
    given = [r"X \in \mathbb{R}^{n \times d}", r"z \in \mathbb{R}^n", r"z \sim \mathcal{N}(0, I)"]
    given += [r"w \in \mathbb{R}^d", "y := Xw + z"]
    text = r"In the linear model \[ \mathbb{E}[\|y - Xw\|^2] = %s. \]"
    assert verdicts(text % "n", given) == "+"
    assert verdicts(text % "d", given) in "sx"


def test_the_word_square_hides_nothing_where_all_matrices_are_square():
    assert verdicts(r"For any two square matrices, \[ (A + B)(A - B) = A^2 - B^2. \]") == "x"
    assert verdicts(r"For any two square matrices, \[ (A + B)^\top = A^\top + B^\top. \]") == "+"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [("For any idempotent $A$,", "!"), ("For any invertible $A$,", "+f"), ("Where it makes sense,", "f")],
)
def test_a_claim_for_every_matrix_must_be_defined_beyond_one(words, verdict):
    given = [r"A \in \mathbb{R}^{n \times n}", "A is idempotent"]
    assert verdicts(words + r" \[ A^{-1} = A \]", given) in verdict


def test_a_conclusion_does_not_outlive_its_case():
    text = r"First suppose \[ a \ge 0. \] Then $|a| = a$. For negative $a$ we get \[ |a| = %s. \]"
    assert verdicts(text % "-a")[-1] == "+"
    assert verdicts(text % "a")[-1] in "?sx"
