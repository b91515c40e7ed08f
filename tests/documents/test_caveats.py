"""What the text qualifies proves nothing. Each row has a twin without the qualification, which does prove."""

import pytest

from tests.documents.test_roles import verdicts

GIVEN = (r"A, B \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n", r"a, b \in \mathbb{R}")
SQUARE = r"\[ (A + B)^2 = A^2 + 2AB + B^2 \]"
VANISHES = r"\[ AB = 0 \]"


@pytest.mark.parametrize(
    ("template", "qualified", "plain"),
    [
        (r"If $a \ge 0$ # $b \ge 0$, then \[ ab \ge 0 \]", "or", "and"),
        (r"\[ ab \ge 0 \quad \text{if } a \ge 0 \text{ # } b \ge 0 \]", "and/or", "and"),
        (r"\[ AB = BA \quad \text{if } A = I # \]", r"\text{ or } B \text{ is symmetric}", ""),
        (r"\[ A^T B = AB \quad \text{for # symmetric } A \]", "skew", ""),
        (r"\[ |a| = a \quad \text{#} a \ge 0 \]", "except when ", "when "),
        (r"Let $a = 1$ # $b = 1$. Then \[ ab = 1 \]", "or", "and"),
        (r"We # set $a = 1$. Here, \[ ab = b \]", "cannot", "can"),
        ("If we # have $AB = BA$, then " + SQUARE, "do not", ""),
        ("# $AB = BA$, we get " + SQUARE, "Without assuming", "Assuming"),
        (r"We # assume \[ AB = BA \] and get " + SQUARE, "do not", ""),
        ("If #, then " + VANISHES, r"$A_{ij} = 0$ off the diagonal", "$A = 0$"),
        (r"If #, then \[ Ax = 0 \]", "$x_i = 0$ for some $i$", "$x = 0$"),
        (r"Assume \[ A_{ij} = 0 # \] Then " + VANISHES, r"\quad \text{for } i \neq j", ""),
        (r"Assume \[ A_{ij} = 0, \quad # \] Then " + VANISHES, r"i = 2, \dots, n", r"i = 1, \dots, n"),
        (r"Suppose that \[ A_{ij} = 0 \] #. Then " + VANISHES, "whenever $i > j$", "everywhere"),
        (r"Let \[ B_{ij} = A_{ij} # \] so \[ Bx = Ax \]", r"\quad \text{for } i \le j", ""),
        (r"Define \[ f(a) = a # \] Then \[ f(-1) = -1 \]", r"\quad \text{if } a \ge 0", ""),
        (r"Assume \[ ab = a # \] Then \[ ab^2 = a \]", r"\quad \text{if } b > 5", ""),
        (r"Assume \[ a = 0 \quad \text{#} \quad b = 0 \] Then \[ a + b = 0 \]", "or", "and"),
        (r"\[ ab = 0 \quad \text{# } a = 0 \]", "only if", "if"),
        (r"# $A = I$, then \[ AB = B \]", "Only if", "If"),
        (r"# $AB = BA$ we get " + SQUARE, "For the proof that", "For"),
        (r"For $b = 0$ # \[ (a + b)^2 = a^2 + b^2 \]", "this is trivial, and for the rest", ""),
        (r"\[ (a + b)^2 \le a^2 \] # $b = 0$.", "with equality if", "where"),
        (r"# assume \[ AB = BA \] and get " + SQUARE, "It is tempting to", "We"),
        (r"Suppose \[ a = 0 \] # \[ b = 0 \] Then \[ a + b = b \]", "or", "and suppose"),
        (r"\begin{align} u &= a # \end{align} \[ 2u = 2a \]", r"& a > 0 \\ u &= 0 & a \le 0", ""),
        (r"Define \[ f(a) = a \] #. Then \[ f(-1) = -1 \]", "if $a > 0$ and zero otherwise", "for all $a$"),
        (r"\[ \log p(x) = -x^T x / 2 \] # so \[ \nabla_x \log p(x) = -x \]", r"\[ \log p(x) = -x^T x \]", ""),
    ],
)
def test_a_false_step_is_not_proved_from_what_the_text_qualifies(template, qualified, plain):
    assert verdicts(template.replace("#", qualified), GIVEN)[-1] == "?"
    assert verdicts(template.replace("#", plain), GIVEN)[-1] == "+"


@pytest.mark.parametrize(
    ("template", "qualified", "plain"),
    [
        (r"\[ A + A^T = 0 \quad \text{if } x^T A x = 0 # \]", r"\text{ for all } x", ""),
        (r"If $x^T A x = 0$ #, then \[ A + A^T = 0 \]", "for every $x$", ""),
        (r"\[ n^2 \ge 2n, \quad n = #, \dots \]", "2, 3", "1, 2"),
        (r"\[ ab = 0 \Rightarrow a = 0 # \]", r"\text{ or } b = 0", ""),
        (r"\[ (2I)_{ij} x_j = 0 \] #.", r"whenever $i \neq j$", "always"),
    ],
)
def test_a_true_step_is_not_refuted_for_want_of_its_qualification(template, qualified, plain):
    assert "x" not in verdicts(template.replace("#", qualified), GIVEN)
    assert verdicts(template.replace("#", plain), GIVEN)[-1] == "x"


@pytest.mark.parametrize("word", ["if", "for"])
def test_each_equation_of_a_row_has_its_own_condition(word):
    row = rf"\[ |a| = a \text{{ {word} }} a \ge 0 \text{{ and }} |a| = # \text{{ {word} }} a \le 0 \]"
    assert verdicts(row.replace("#", "a"), GIVEN) == "+x"
    assert verdicts(row.replace("#", "-a"), GIVEN) == "++"


@pytest.mark.parametrize(("value", "expected"), [("a", "a+x"), ("-a", "a++")])
def test_the_cases_of_a_defined_name_are_claims(value, expected):
    rows = rf"u &= a && \text{{if }} a \ge 0 \\ u &= {value} && \text{{if }} a \le 0"
    assert verdicts(rf"\[ u := |a| \] \begin{{align}} {rows} \end{{align}}", GIVEN) == expected
