"""What a sign is there for: to claim, to define or to pose a condition."""

import pytest

from tests.documents.verdicts import GIVEN, LETTERS, OLS, report, unannotated, verdicts
from verify.checking.documents import check_document


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\[ (AB)^T = B^T A^T \] \[ (AB)^T = A^T B^T \] \[ X y = y \]", "+x!"),
        (r"\[ C = AB \] \[ C^T = B^T A^T \] \[ C = BA \]", "a+s"),
        (r"\[ C := AB \] \[ C := BA \] \[ C = BA \] \[ AB =: D \] \[ D = C \]", "aa+as"),
        (r"\[ C = AB \] Now we define \[ C = BA \] \[ C^T = A^T B^T \]", "aa+"),
        (r"\[ f(w) = w^T w \] \[ f(2w) = 4 f(w) = 2 f(w) \]", "a+x"),
        (r"\[ r = y - Xw \] \[ y = Xw + r \]", "a+"),
        (r"Let \[ v_i = 2 y_i \] Let \[ v_i = 2 y_i \] In vectors, \[ v = 2y \]", "a+a"),
        (r"\[ r = y - Xw \] \[ y = Xw - r \]", "ax"),
        (r"Let \[ \log p(x) = -x^T x / 2 \] so \[ \nabla_x \log p(x) = -x \]", "a+"),
        (r"Let \[ \log p(x) = -x^T x / 2 \] so \[ \nabla_x \log p(x) = x \]", "ax"),
        (r"\[ A * B := AB - BA \] \[ A * B = AB \]", "a?"),
        (r"\[ AB \neq BA \] \[ (AB)^T \neq B^T A^T \]", "?x"),
        (r"\[ A + A \approx B = B^T{}^T \propto A \]", "?+?"),
        (r"If $n = d$, then \[ (X^T X)^{-1} X^T = X^{-1} \]", "+"),
        (r"If $n = d$, then \[ (X^T X)^{-1} X^T = X^{-T} \]", "x"),
    ],
)
def test_identities_and_definitions(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(
    ("template", "laid_down", "worked_out"),
    [
        (r"# \[ \hat w = X^T y \]", "Define", "The estimator is"),
        (r"# \[ \hat w = X^T y \]", "Let", "Solving for it, we obtain"),
        (r"# \[ \hat w = X^T y \]", "We put", "The solution to this is"),
        (r"# \[ z = F u + e \]", "Thus our model is", "Thus the posterior mean is"),
        (r"# \[ z = F u + e \]", "We have the model", "The likelihood of the model is"),
        (
            r"# \[ u_{k+1} = F u_k + v_k \]",
            "We solve it by the steps",
            "Let $u_k = F^k u_0$. It follows that",
        ),
        (r"The posterior is \[ p(u) = \mathcal{N}(m, S) \] where \[ # = F v \]", "c", "m"),
        (r"# \[ w = X^T y \]", "We look at the case when", "The gradient vanishes when"),
        (r"# \[ v = X^T y \]", "We denote it by", "Solving for it, we denote it by"),
        (r"# \[ C = \begin{pmatrix} 1 & 2 \\ 3 & 5 \end{pmatrix} \]", "Our matrix is", "The inverse is"),
        (r"# \[ u_{k+1} = F u_k + v_k \]", "We solve it by the steps", "Substituting, we obtain"),
        (r"# \[ Z = \int_0^1 t^2 dt \]", "Put", "Changing variables yields"),
        (r"The # is \[ h(u) = \log u \]", "link", "entropy"),
        (r"\begin{#} The gain is \[ K = P S^{-1} \] \end{#}", "definition", "theorem"),
    ],
)
def test_a_result_is_never_assumed(template, laid_down, worked_out):
    assert unannotated(template.replace("#", laid_down))[-1] == "a"
    assert unannotated(template.replace("#", worked_out))[-1] == "?"


def test_a_result_that_nothing_leads_to_says_how_to_make_it_a_definition():
    (step,) = report(r"The estimator is \[ v = X^T y \]").steps
    assert "no formula above leads to it" in step.message
    statement = (
        step.help.partition("say `")[2].rstrip("`").replace(str(step.place.line), str(step.place.line + 1))
    )
    assert verdicts(f"% {statement}\n" + "The estimator is \\[ v = X^T y \\]\n\\[ v^T = y^T X \\]") == "a+"


@pytest.mark.parametrize(
    "words",
    [
        "We found that",
        "In this model",
        "Any two square matrices satisfy",
        "Let us expand:",
        "One has the rule",
        "We rearrange such that",
    ],
)
def test_words_that_suppose_nothing_hide_no_false_claim(words):
    assert verdicts(words + r" \[ (AB)^T = B^T A^T \]") == "+"
    assert verdicts(words + r" \[ (AB)^T = A^T B^T \]") in "xs"
    assert unannotated(words + r" \[ (AB)^T = A^T B^T \]") == "s"


@pytest.mark.parametrize(
    "condition",
    [
        r"\[ X^T (y - Xw) \overset{!}{=} 0 \]",
        r"Setting the gradient to zero, \[ X^T X w - X^T y = 0 \]",
        r"Setting the gradient to zero, \[ X^T (X w - y) = 0 \]",
        r"We must solve the normal equations \[ X^T X w = X^T y \]",
        r"Assume that \[ X^T X w = X^T y \]",
    ],
)
@pytest.mark.parametrize("unknown", ["w", r"\hat w"])
def test_a_consequence_is_checked_under_its_condition(condition, unknown):
    assert verdicts(rf"{condition} so \[ {unknown} = {OLS} \]") == "a+"
    assert verdicts(rf"{condition} so \[ {unknown} = X^T y \]") == "ax"


@pytest.mark.parametrize(
    ("template", "right", "wrong", "expected"),
    [
        (
            r"\[ \nabla_w \|Xw - y\|^2 = 2 X^T (Xw - y) \] Setting this to zero gives \[ \hat w = # \]",
            OLS,
            "X^T y",
            "++ +x",
        ),
        (r"Set it to zero: \[ \nabla_w \|Xw\|^2 = # X^T X w = 0 \]", "2", "3", "+a xa"),
        (r"\[ AB = BA \implies (AB)^2 = # \]", "A^2 B^2", "A B^2", "?f ?x"),
        (r"\[ X^T X w = X^T y \] #", rf"\[ w = {OLS} \]", "", "?f x"),
        (r"If \[ AB = BA \] we have \[ A^2 B = # \]", "B A^2", "B^2 A", "a+ ax"),
    ],
)
def test_conditions(template, right, wrong, expected):
    assert [verdicts(template.replace("#", side)) for side in (right, wrong)] == expected.split()


@pytest.mark.parametrize(
    ("template", "right", "wrong", "expected"),
    [
        (r"\[ a = b \iff # \]", "2a = 2b", "a^2 = b^2", "a++ a+x"),
        (r"\[ A \underbrace{(B + I)}_{= #} = AB + A \]", "I + B", "B", "++ +x"),
        (r"We have $(A + B) x = Ax + Bx = #$.", "Bx + Ax", "Bx - Ax", "++ +s"),
        (r"\begin{theorem} It holds that $(AB)^T = #$. \end{theorem}", "B^T A^T", "A^T B^T", "+ x"),
    ],
)
def test_every_sign_that_claims_something_is_a_step(template, right, wrong, expected):
    assert [verdicts(template.replace("#", side)) for side in (right, wrong)] == expected.split()


@pytest.mark.parametrize("sign", [r"\in", r"\sim", r"\xrightarrow{p}", r"\to", r"\approx"])
def test_a_sign_that_is_not_judged_is_counted(sign):
    assert verdicts(rf"Hence \[ Ax {sign} y \]") == "?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("% verify: claim\n Assume \\[ A = B \\]", "x"),
        ("% verify: skip\n\\[ AB = BA \\] \\[ AB = A \\]", "ax"),
        ("% verify: assume\n\\[ AB = BA \\] \\[ A^2 B = B A^2 \\]", "a+"),
        ("% verify: skip eq:two\n\\[ AB = BA \\] \\[ AB = BA \\label{eq:two} \\]", "xa"),
        ("% verify: skip line 9\n\\[ AB = BA \\]\n\\[ AB = BA \\]", "xa"),
        ("\\[ AB = BA \\]\n% verify: reset\n\\[ AB = BA \\]", "x?"),
        (
            "% verify: A is symmetric\n\\[ A^T = A \\]\n% verify: A \\in \\R^{n \\times n}\n\\[ A^T = A \\]",
            "+x",
        ),
        ("\\begin{align} A^T &= A \\\\ % verify: A is symmetric\n A^T &= A \\end{align}", "x+"),
        ("% verify: n = d\n\\[ \\tr(X) = \\tr(X^T) \\]", "+"),
    ],
)
def test_statements(text, expected):
    assert verdicts(text) == expected


def test_a_statement_that_is_not_used_is_reported_and_raises_no_alarm():
    found = report("% verify: A is lovely\n% verify: skip eq:none\n\\[ A^T = A \\]")
    assert [(problem.place.line, problem.is_error) for problem in found.problems] == [(7, False), (8, False)]
    assert not found.steps[0].verdict.is_alarm


def test_a_given_file_speaks_from_its_line_and_with_the_documents_macros(tmp_path):
    given = tmp_path / "given.tex"
    given.write_text(
        "% verify: \\M \\in \\R^{n \\times n}\n% verify: from line 3\n% verify: \\M is symmetric\n"
    )
    text = "\\def\\M{A}\n\\begin{align} A^T &= A \\\\\n A^T &= A \\end{align}"
    steps = check_document("notes.tex", text=text, given=[str(given)]).steps
    assert [LETTERS[step.verdict] for step in steps] == ["x", "+"]
    assert steps[1].uses == (r"\M is symmetric",)


def test_a_wrong_line_is_reported_once():
    steps = report(r"\[ (AB)^T = A^T B^T = B^T A^T \] \[ AB = BA = A \]").steps
    assert [(LETTERS[step.verdict], step.echo) for step in steps] == [
        ("x", False),
        ("x", True),
        *[("x", False)] * 2,
    ]


def test_a_chain_keeps_to_one_reading():
    gradient = r"\frac{\partial y^T X w}{\partial w}"
    column, row = report(rf"\[ {gradient} = X^T y \] \[ {gradient} = y^T X \]").steps
    assert column.verdict.holds and row.verdict.holds and column.reading != row.reading
    assert verdicts(rf"\[ X^T y = {gradient} = y^T X \]") == "+?"
    assert verdicts(rf"\[ {gradient} = 2 y^T X \]") == "x"


@pytest.mark.parametrize("end", ["=", r"=& \text{reorder}", r"=& \text{by the rule above}"])
def test_a_sign_that_the_next_row_repeats_belongs_to_that_row(end):
    text = "\\begin{align} (AB)^T %s \\\\\n =& B^T A^T %s \\\\\n =& A^T B^T \\end{align}".replace("%s", end)
    steps = report(text).steps
    assert [(LETTERS[step.verdict], step.place.line - len(GIVEN)) for step in steps] == [("+", 2), ("x", 3)]
