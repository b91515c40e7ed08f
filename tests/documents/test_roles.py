"""Definitions, conditions, consequences and readings, from the text to the verdicts."""

import pytest

from verify.checking.documents import check_document
from verify.findings import LOOKS_WRONG

GIVEN = (
    r"X \in \mathbb{R}^{n \times d}",
    r"\operatorname{rank}(X) = d",
    r"y \in \mathbb{R}^n",
    r"w \in \mathbb{R}^d",
    r"A, B \in \mathbb{R}^{n \times n}",
)
OLS = "(X^T X)^{-1} X^T y"
LETTERS = {"proved": "+", "tested": "+", "refuted": "x", "ill-formed": "!", "unchecked": "?", "assumed": "a"}


def report(text, given=GIVEN, **options):
    comments = "".join(f"% verify: {statement}\n" for statement in given)
    return check_document("notes.tex", text=comments + text, **options)


def verdicts(text, given=GIVEN, **options):
    return "".join(LETTERS[step.verdict] for step in report(text, given, **options).steps)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\[ (AB)^T = B^T A^T \] \[ (AB)^T = A^T B^T \] \[ X y = y \]", "+x!"),
        (r"\[ C = AB \] \[ C^T = B^T A^T \] \[ C = BA \]", "a+x"),
        (r"\[ C := AB \] \[ C := BA \] \[ C = BA \] \[ AB =: D \] \[ D = C \]", "aa+ax"),
        (r"\[ C = AB \] Now we define \[ C = BA \] \[ C^T = A^T B^T \]", "aa+"),
        (r"\[ f(w) = w^T w \] \[ f(2w) = 4 f(w) = 2 f(w) \]", "a+x"),
        (rf"\[ v = \arg\min_w \|y - Xw\| \] \[ v = {OLS} \] \[ X^T X v = X^T y \]", "?a+"),
        (r"\[ w = \arg\min_v \|y - Xv\| \] \[ X^T X w = X^T y \]", "??"),
        (r"\[ A + A \approx B = B^T{}^T \propto A \]", "?+?"),
    ],
)
def test_identities_and_definitions(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(
    "condition",
    [
        r"\[ \nabla_w \|y - Xw\|^2 = 0 \]",
        r"\[ X^T (y - Xw) \overset{!}{=} 0 \]",
        r"Setting the gradient to zero, \[ X^T X w - X^T y = 0 \]",
        r"We must solve the normal equations \[ X^T X w = X^T y \]",
        r"Assume that \[ X^T X w = X^T y \]",
    ],
)
def test_a_consequence_is_checked_under_its_condition(condition):
    assert verdicts(rf"{condition} so \[ 2 X^T X w = 2 X^T y \] \[ w = {OLS} \]") == "a++"
    assert verdicts(rf"{condition} so \[ w = X^T y \]") == "ax"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\[ X^T X w = X^T y \]", "x"),
        (r"Assume that $X$ has full rank. Then \[ X^T X w = X^T y \]", "x"),
        (r"If $X$ has full rank, we get \[ X^T X w = X^T y \]", "x"),
        (rf"\[ X^T X w = X^T y \\ w = {OLS} \]", "a+"),
        (rf"\[ X^T X w = X^T y \] \[ \Rightarrow w = {OLS} \]", "a+"),
        (r"\[ AB = BA \implies (AB)^2 = A^2 B^2 \implies AB = A \]", "a+x"),
        (r"\[ \nabla_w \|Xw\|^2 = 2 X^T X w = 0 \]", "+a"),
        (r"\[ \nabla_w \|Xw\|^2 = X^T X w = 0 \]", "xa"),
        (r"\[ 0 = \nabla_w \|Xw - y\|^2 = X^T (Xw - y) \]", "a+"),
        (rf"\[ \nabla_w \|Xw - y\|^2 = 0 \] \[ \hat w = {OLS} \] \[ X^T X w = X^T y \]", "a+x"),
        (r"\[ \nabla_w \|Xw - y\|^2 = 0 \] \[ \hat w = X^T y \]", "ax"),
        (r"\[ \nabla_w \|Xw - y\|^2 = 0 \] where \[ G = X^T X \] \[ G w = X^T y \]", "aa+"),
        (r"\[ \int w \, dw = 0 \Rightarrow w = X^T y \]", "??"),
        (r"If $AB = BA$, then \[ (AB)^2 = A^2 B^2 \] In general, \[ (AB)^2 = A^2 B^2 \]", "+x"),
        (r"Consider \[ Xw = y \] Hence \[ w = X^+ y \]", "a+"),
        (r"If the matrices are square, \[ AB = BA \] It needs no assumption: \[ AB = BA \]", "xx"),
        (r"\begin{align} (AB)^T &= A^T B^T \\ &= B^T \quad \text{if } A = I \\ &= A B^T \end{align}", "x++"),
        (r"Consider \[ Xw = y \] Now consider \[ (AB)^T = A^T B^T \]", "ax"),
        (r"\begin{align} \min_w \; & w^T w \\ & Xw - y = 0 \end{align}", "a"),
        (r"We need \[ A B A^T = I \] As $A$ is symmetric, \[ ABA = I \Rightarrow BA^2 = I \]", "aa+"),
        (r"Its defining property is this: \[ A^2 = A \] Hence \[ A^3 = A = A^T \]", "a+x"),
        (r"Assume \[ A^2 = A \] One is \[ A = X (X^T X)^{-1} X^T \] \[ AX = X = 2X \]", "aa+x"),
        (r"\[ A(B + I) = AB + A \] Aside, \[ 2y = y + y \] Back: \[ = A + AB \]", "++?"),
        (r"\[ A(B + I) = AB + A \] Aside, \[ 2y = y + y \] Back: \[ = A + BA \]", "++!"),
        (r"\[ A(B + I) = AB \] and \[ = AB + A \]", "xx"),
        (r"\[ \|2w\|^2 + \text{const.} = 4 w^T w + const = w^T w + \mathrm{const} \]", "+?"),
        (r"Let $C \triangleq AB \in \R^{n \times n}$. \[ 2C = 2AB = 2 C^T \]", "+?"),
        (r"If $A = I$ or $B = I$, then \[ AB = I \]", "?"),
        (r"Given $AB = BA$, we have \[ A^2 B = B A^2 = B^2 A \]", "+x"),
        (r"Let us expand: \[ (A + B)^2 = A^2 + 2AB + B^2 \]", "x"),
        (r"To find the stationary point, we first expand \[ \|y - Xw\|^2 = y^T y \]", "x"),
        (r"\[ (AB)^T = C^T \] where $C = AB$.", "+"),
        ("% verify: skip\n\\[ AB = BA \\] \\[ \\Rightarrow A^2 B = B A^2 \\]", "a+"),
        (r"\[ \nabla_w \|Xw - y\|^2 = 0 \Rightarrow \] \[ X^T X w = y^T y w \]", "ax"),
        (r"\[ AB = BA \quad \text{if } A = I \] \[ AB = BA \]", "+x"),
        (r"\[ AB = BA \quad \text{if } A \text{ is a multiple of } I \]", "?"),
        (r"Let $w \neq 0$. Then \[ w^T w > 0 \] In general, \[ w^T w > 0 \]", "+x"),
        (r"\[ A^2 = B^2 \Leftarrow A = B \] \[ AB = BA \]", "+ax"),
        (r"\[ 2A = 2B \Leftarrow A^2 = B^2 \]", "xa"),
        (r"We consider the following equation: \[ Xw = y \] It gives \[ X^T X w = X^T y \]", "a+"),
        (r"Given a symmetric matrix $A$: \[ A = A^T \] we get \[ (AB)^T = B^T A = A B^T \]", "a+x"),
        (rf"\[ G = X^T X \] \[ G w = X^T y \] \[ w = {OLS} \]", "aa+"),
    ],
)
def test_conditions(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"where \[ A B = I \] Hence \[ BA = I \] \[ A + B = I \]", "a+x"),
        (r"We have \[ A B = I \]", "x"),
        (r"\[ A^T = A^T \] \[ A \text{ is definite} \iff y^T A y \geq 0 \]", "+?"),
        (r"\[ A^T = A^T \] \[ \iff y^T A y \geq 0 \]", "+x"),
        (r"\[ (AB)^T = D^T C^T = C^T D^T \] where \[ C = A \\ D = B \]", "+?aa"),
        (rf"\[ X^T r = 0 \\ X^T y - X^T X w = 0 \\ w = {OLS} \]", "a++"),
        (r"\[ X^T r = 0 \\ X^T y + X^T X w = 0 \\ w = -(X^T X)^{-1} X^T y \]", "ax+"),
        (rf"\[ \nabla_w \|Xw - y\|^2 = 0 \] \[ \hat w_L = {OLS} \]", "a+"),
        (r"\[ \nabla_w \|Xw - y\|^2 = 0 \] \[ \hat w_L = X^T y \]", "ax"),
        (r"\[ \nabla_w \|Xw - y\|^2 = 0 \] \[ w_L = X^T y \]", "aa"),
        (r"Assume the model \[ y = c + Xw \] Then \[ y - Xw = c \mathbf{1} = \mathbf{1} \]", "a+x"),
        (r"We get \[ y = c + Xw \]", "!"),
        (r"Take a Cholesky factor \[ B B^T = X X^T + A \] \[ B B^T X = X X^T X + A X = X \]", "a+x"),
        (r"Minimising over $w$ gives \[ X^T (y - Xw) = 0 \] or \[ X^T y = X^T X w = X^T y + w \]", "a+x"),
        (r"Taking the gradient, we find \[ X^T X w = X^T y \]", "a"),
        (r"Taking the gradient, we find \[ 2 X^T (Xw - y) = 2 X^T X w - X^T y \]", "x"),
        (r"The minimum lies where \[ X^T X w = X^T y \]", "a"),
        (r"It is orthogonal, i.e. \[ A^T A = A A^T = I \]", "aa"),
        (r"\[ f(w) = w^T w \] \section{Next} \[ f(w) = c w^T w \] \[ \nabla f(w) = 2cw \]", "a?+"),
        (r"\[ f(w) = w^T w \] \section{Next} \[ f(w) = 2 w^T w \]", "ax"),
        (r"\[ f(w) = w^T w \] \[ f(w) = c w^T w \]", "ax"),
        (r"We factorize it as \[ X X^T = AB \] Then \[ AB = B^T A^T = BA \]", "a+x"),
        (r"We write it as \[ (AB)^T = A^T B^T \] We get \[ X X^T = AB \]", "xx"),
        (r"\[ A(y + y) = 2Ay = Az \] It has the input \[ z = 2y \]", "++a"),
        (r"\[ A(y + y) = 2Ay = Az \] It has the input \[ z = 3y \]", "+?a"),
        (r"We define \[ y_i = c + (Xw)_i \] and find \[ c = w^T w \]", "aa"),
        (r"\[ f(w) = w^T X^T y = 2 y^T X w \] \[ \nabla f(w) = 2 X^T y \] \[ f(w) = c \]", "ax?x"),
    ],
)
def test_what_the_text_says_beside_a_step(text, expected):
    given = (*GIVEN, r"c \in \mathbb{R}", *["r := y - Xw"] * ("X^T r" in text))
    assert verdicts(text, given) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"It is not true that \[ AB = BA \]", "x"),
        (r"\[ AB \overset{?}{=} BA \]", "x"),
        (r"\[ AB \neq BA \] \[ (AB)^T \neq B^T A^T \]", "?x"),
        (r"\[ w = w - X^T (Xw - y) \]", "x"),
        (rf"\[ \|y - Xw\|^2 = y^T y + \|Xw\|^2 \] It is least at \[ w = {OLS} \]", "xa"),
        (rf"\[ X^T (y - Xw) = X^T y + w \] Set it to zero: \[ X^T (y - Xw) = 0 \] \[ w = {OLS} \]", "xa+"),
        (r"\[ (AB)^T = B^T A^T = (AB)^T = A^T B^T \Rightarrow 2 AB = AB + AB \]", "++x+"),
        (r"\[ (AB)^T = B^T A^T = (AB)^T = I \Rightarrow BA = I \]", "++a+"),
        (r"The update is \[ w = w - X^T (Xw - y) \]", "?"),
        (r"\[ \hat w = \arg\min_w \|Xw - y\| \] \[ \nabla_w \|Xw - y\|^2 = 0 \] \[ \hat w = X^T y \]", "?ax"),
        (r"Assume \[ y \sim P \] \[ y^T y = 2 y^T y \] \[ \E[y] = 0 \]", "?x?"),
        (r"\[ \nabla_w \|Xw - y\|^2 = 0 \] \[ X^T X w = 2 X^T y \Rightarrow 2 X^T X w = 4 X^T y \]", "ax+"),
        (r"\[ \nabla_w \|Xw - y\|^2 = 0 \] \[ X^T X w = X^T y \Rightarrow X^T X w = 2 X^T y \]", "a+x"),
        (r"\[ Ay = 2y \] \[ Ay = w_1 y \]", "xx"),
        (r"\[ Ay = By \Rightarrow A = B \]", "ax"),
        (r"\[ (AB)^T = A^T B^T \therefore AB = BA \]", "xx"),
        (r"\[ A^{-1} = B \] \[ AB = I \] \[ AB = 2I \]", "??x"),
        (r"\[ C = AB \] \[ C := \int A \] \[ C = AB \] \[ C = BA \]", "a?+x"),
        (r"\[ w = \arg\min_v \|y - Xv\| \] \[ X w = w \]", "?!"),
        (r"\[ \int w \, dw = 0 \Rightarrow X w = w \]", "?!"),
        (r"Dropping the constant terms, \[ w^T w = X w \]", "!"),
        (r"Under these assumptions: \[ (AB)^T = A^T B^T \]", "x"),
        (r"Under the assumption that \[ AB = BA \]", "a"),
        (r"\[ \nabla_w \|Xw - y\|^2 = 0 \] Assuming $X$ has full rank: \[ w = X^T y \]", "ax"),
        (r"Assuming that $A$ is symmetric, that is \[ A^T = A \]", "a"),
    ],
)
def test_only_what_the_text_says_withholds_an_alarm(text, expected):
    assert verdicts(text) == expected


def test_an_eigenproblem_needs_its_name():
    assert verdicts(r"\[ Ay = \lambda y \]", (*GIVEN, r"\lambda \in \R")) == "x"


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        (rf"\[ X^T X w = X^T y \] \section{{Last}} \[ w = {OLS} \]", "++"),
        (r"\[ \hat w = X^T y \]", "x"),
        (r"\[ \nabla_w \|Xw - y\|^2 = X^T (Xw - y) \]", "x"),
        (r"\[ A^T X w = A^T y \] \[ X^T X w = X^T y \]", "xx"),
    ],
)
def test_a_run_outlasts_a_heading_only_if_it_goes_on(section, expected):
    assert verdicts(r"\[ \nabla_w \|Xw - y\|^2 = 0 \] \section{Next} " + section) == "a" + expected


@pytest.mark.parametrize(
    ("then", "expected"),
    [("X^T X w = X^T y", "?"), ("X^T X w = 2 X^T y", "x"), ("2 X^T (Xw - y) = X^T X w - X^T y", "x")],
)
def test_a_derivative_may_be_set_to_zero_without_a_word(then, expected):
    assert verdicts(rf"\[ \nabla_w \|Xw - y\|^2 = 2 X^T (Xw - y) \] Also \[ {then} \]") == "+" + expected


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ("", "+"),
        ("\n% verify: A \\in \\R^{n \\times n}\n", "?"),
        ("\n% verify: C \\in \\R^{n \\times n}\n", "?"),
    ],
)
def test_an_abbreviation_lasts_until_its_symbols_are_bound_anew(between, expected):
    text = r"Let $C = AB$ and $D = 2C$. \[ 2C = 2AB \] Much later, %s \[ 2D = 4AB \] \[ 2D = 4BA \]"
    assert verdicts(text % between) == f"+{expected}?"


@pytest.mark.parametrize(
    "frame",
    [
        r"\[ %s \] Setting this to zero gives \[ \hat w = %s \]",
        r"We set the gradient to zero. It is worked out as follows: \[ %s \] \[ \therefore w = %s \]",
        r"\[ %s \Rightarrow w = %s \]",
    ],
)
def test_a_solution_is_checked_though_its_condition_is_not_displayed(frame):
    gradient = r"\frac{d}{dw} \|Xw - y\|^2 = 2 X^T (Xw - y)"
    assert verdicts(frame % (gradient, OLS)) == "++"
    assert verdicts(frame % (gradient, "X^T y")) == "+x"


@pytest.mark.parametrize("frame", ["{}\n\n> $$\n> {}\n> $$", "<p>{}</p>\n\n<p>$${}$$</p>", "{}\n\n- $${}$$"])
@pytest.mark.parametrize(("words", "expected"), [("Assume that", "assumed"), ("We get", "refuted")])
def test_markup_does_not_part_a_display_from_its_sentence(frame, words, expected):
    text = "<!-- verify: A \\in \\R^{n \\times n} -->\n" + frame.format(words, "A^T = A")
    assert [step.verdict for step in check_document("notes.md", text=text).steps] == [expected]


@pytest.mark.parametrize("directive", ["", "% verify: claim\n"])
@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (r"y^T y > 0 \quad \forall y \neq 0", "+"),
        (r"y^T y > 1 \text{ for all } y \neq 0", "x"),
        (r"\sqrt{c^2} = c \text{ if } c > 0", "+"),
        (r"\sqrt{c^2} = c \text{ if } c < 0", "x"),
        (r"A^2 = I \text{ if } A = A^T \text{ and } A^T A = I", "+"),
        (r"A^2 = I \text{ if } A = A^T, A^T A = I", "+"),
        (r"AB = I \text{ if } A = I \text{ or } B = I", "?"),
        (r"c^2 \le c, \quad 0 \le c \le 1", "+"),
        (r"c^2 \le c \quad \text{for } c \in [0, 1]", "?"),
        (r"c^2 \le c \quad \text{if } \int c = 1", "?"),
        (r"\nabla_y y^T A y = 2Ay \quad \text{if } A = A^T", "+"),
        (r"\nabla_y y^T A y = Ay \quad \text{if } A = A^T", "x"),
        (r"\nabla_y y^T A y = 2Ay \quad \text{for symmetric } A", "+"),
        (r"\nabla_y y^T A y = 2Ay \quad \text{($A$ symmetric)}", "?"),
        (r"\nabla_y y^T A y = Ay \quad \text{($A$ symmetric)}", "x"),
    ],
)
def test_a_side_condition_is_part_of_the_claim(directive, step, expected):
    assert verdicts(rf"{directive}\[ {step} \]", (*GIVEN, r"c \in \R")) == expected


def test_a_defined_matrix_can_be_cut_into_new_blocks():
    given = (r"S \in \R^{2 \times 2}", r"a, b, c \in \R", "L := S^{-1}", "e := b")
    blocks = r"\[ L = \begin{pmatrix} a & b \\ e & c \end{pmatrix} \]"
    assert verdicts(f"We rewrite it as {blocks}", given) == "a"
    assert verdicts(f"We get {blocks}", given) == "x"


def test_a_minus_before_a_transpose_may_belong_to_the_name():
    given = (r"C, C^- \in \mathbb{R}^{n \times n}", r"m, m^- \in \mathbb{R}^n")
    text = r"\[ (C^- m^-)^T = m^{-T} C^{-T} \] \[ C^{-T} C^T = I \] \[ m^{-T} = m^T \]"
    assert verdicts(text, given) == "++x"


def test_writing_out_what_the_statements_settle_is_a_claim():
    given = (r"x \in \R^n", "s > 0", r"x \sim \mathcal{N}(0, s^2 I)")
    assert verdicts(r"We write \[ \E[x x^T] = s^2 I \] and write \[ \E[x x^T] = s I \]", given) == "+x"


def test_an_abbreviation_of_something_random_is_random():
    given = (r"x \in \R^n", r"x \sim \mathcal{N}(0, I)")
    assert (
        verdicts(r"\[ \E[z^T z] = 4n \] where $z = 2x$. \[ \E[z^T z] = 2n \] where $z = 2x$.", given) == "+?"
    )
    assert verdicts(r"\[ \E[z] = 2x \] where $z = 2x$.", given) == "?"


def test_a_bold_entry_can_be_defined():
    given = (r"\mathbf{q}, y \in \mathbb{R}^n", r"\mathbf{q}_i := 2 y_i")
    assert verdicts(r"\[ y^T \mathbf{q} = 2 y^T y = \mathbf{q}^T \mathbf{q} \]", given) == "+x"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("% verify: claim\n Assume \\[ A = B \\]", "x"),
        ("% verify: skip\n\\[ AB = BA \\] \\[ AB = BA \\]", "ax"),
        ("% verify: assume\n\\[ AB = BA \\] \\[ A^2 B = B A^2 \\]", "a+"),
        ("% verify: skip eq:two\n\\[ AB = BA \\] \\[ AB = BA \\label{eq:two} \\]", "xa"),
        ("% verify: skip line 8\n\\[ AB = BA \\]\n\\[ AB = BA \\]", "xa"),
        ("\\[ AB = BA \\]\n% verify: reset\n\\[ AB = BA \\]", "x?"),
        (
            "% verify: A is symmetric\n\\[ A^T = A \\]\n% verify: A \\in \\R^{n \\times n}\n\\[ A^T = A \\]",
            "+x",
        ),
        ("\\begin{align} A^T &= A \\\\ % verify: A is symmetric\n A^T &= A \\end{align}", "x+"),
        ("% verify: A is lovely\n\\[ A^T = A \\]", "?"),
    ],
)
def test_statements(text, expected):
    assert verdicts(text) == expected


def test_a_statement_that_is_not_used_is_reported():
    problems = report("% verify: A is lovely\n% verify: skip eq:none\n\\[ A^T = A \\]").problems
    assert [(problem.place.line, problem.is_error) for problem in problems] == [(6, False), (7, False)]


def test_a_given_file_speaks_from_its_line_and_with_the_documents_macros(tmp_path):
    given = tmp_path / "given.tex"
    given.write_text(
        "% verify: \\M \\in \\R^{n \\times n}\n% verify: from line 3\n% verify: \\M is symmetric\n"
    )
    text = "\\def\\M{A}\n\\begin{align} A^T &= A \\\\\n A^T &= A \\end{align}"
    steps = check_document("notes.tex", text=text, given=[str(given)]).steps
    assert [LETTERS[step.verdict] for step in steps] == ["x", "+"]
    assert steps[1].uses == (r"\M is symmetric",)
    assert [(each.place.file, each.place.line) for each in steps[0].declarations] == [(str(given), 1)]


def test_undeclared_symbols_raise_no_alarm():
    true, false, random = report(r"\[ (AB)^T = B^T A^T \] \[ AB = BA \] \[ \E[Ax] = Ax \]", given=()).steps
    assert true.verdict.holds and set(true.inferred) == {"A", "B"}
    assert (false.verdict, false.cause, false.counterexample) == ("unchecked", LOOKS_WRONG, None)
    assert random.verdict == "unchecked"


def test_a_step_about_columns_is_not_called_wrong():
    true, false = report(r"\[ x^T A z = z^T A^T x \] \[ x^T A z = z^T A x \]", given=()).steps
    assert (true.verdict, false.verdict, false.cause) == ("unchecked", "unchecked", LOOKS_WRONG)
    assert true.message.startswith(r"it holds if x \in")


def test_a_wrong_line_is_reported_once():
    steps = report(r"\[ (AB)^T = A^T B^T = B^T A^T \] \[ AB = BA = A \]").steps
    assert [(LETTERS[step.verdict], step.echo) for step in steps] == [
        ("x", False),
        ("x", True),
        ("x", False),
        ("x", False),
    ]


def test_a_chain_keeps_to_one_reading():
    gradient = r"\frac{\partial y^T X w}{\partial w}"
    column, row = report(rf"\[ {gradient} = X^T y \] \[ {gradient} = y^T X \]").steps
    assert column.verdict.holds and row.verdict.holds and column.reading != row.reading
    assert verdicts(rf"\[ X^T y = {gradient} = y^T X \]") == "+?"
    assert verdicts(rf"\[ {gradient} = 2 y^T X \]") == "x"


@pytest.mark.parametrize(
    "frame",
    [
        r"Since $AB = BA$, we have \[ A^2 B = %s \]",
        r"\[ A^2 B = %s \] because $AB = BA$.",
        r"\[ A^2 B = %s \quad \text{since } AB = BA \]",
        r"\begin{align} A^2 B &= %s && (AB = BA) \end{align}",
        r"\begin{align} A^2 B \intertext{and as $AB = BA$} &= %s \end{align}",
        r"\def\sidenote#1{\marginpar{#1}} \[ A^2 B = %s. \sidenote{Recall $AB = BA$.} \]",
        r"\[ A \underbrace{AB}_{= BA} = %s \]",
    ],
)
def test_an_equation_offered_in_passing_excuses_a_step_and_proves_nothing(frame):
    assert verdicts(frame % "ABA") == "?"
    assert verdicts(frame % "AB") == "x"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Omitting the constant term, \[ \|Xw - y\|^2 = \|Xw\|^2 - 2 y^T X w \]", "?"),
        (r"\[ \|Xw - y\|^2 = \|Xw\|^2 - 2 y^T X w \] up to an additive constant.", "?"),
        (r"Collecting the terms, \[ \|Xw - y\|^2 = \|Xw\|^2 - 2 y^T X w \]", "x"),
        (r"An eigenvector has \[ Ay = \lambda y \] \[ A^2 y = \lambda^2 y \] \[ A^2 y = \lambda y \]", "a+x"),
        (r"For every $y$, \[ Ay = By \Rightarrow A = B \]", "a?"),
        (r"For every $y$, \[ Ay = By \Rightarrow A = 2B \]", "ax"),
        (r"\[ AX = BX \Rightarrow A = B \]", "ax"),
        (r"We call $A$ orthogonal if \[ A^T A = A A^T = I \]", "aa"),
        (r"By unbiasedness, \[ X^T X w = w \] \[ \Rightarrow X^T X w = 2 w \]", "ax"),
        (r"\[ A * B := AB - BA \] \[ A * B = -B * A \] \[ A * B = AB \] \[ AB = BA \]", "a??x"),
        (r"\[ \langle w, w \rangle := w^T w \] \[ \langle y, y \rangle = 2 y^T y \]", "+x"),
        (r"\[ v = X^T y \] \begin{frame} \[ v = \lambda X^T y \] \end{frame}", "a?"),
        (r"\[ v = X^T y \] \begin{lemma} \[ v = \lambda X^T y \] \end{lemma}", "a?"),
        (r"\[ v = X^T y \] \[ \min_w \|w - \lambda X^T y\| \] \[ v = \lambda X^T y \]", "a?"),
        (r"\[ v = X^T y \] \begin{frame} \[ v = 2 X^T y \] \end{frame}", "ax"),
        (r"\[ v = X^T y \] \[ v = \lambda X^T y \]", "ax"),
        (r"\[ v = y \] \[ v := A y \] \section{Back} \[ v = y \] \[ v = 2 y \]", "aaax"),
        (r"\[ \log p(y, w) = -\|y - Xw\|^2 \] \[ \nabla_y \log p(y, w) = 2 (Xw - y) \]", "a+"),
        (r"\[ \ln{L(w)} = -\|y - Xw\|^2 \] \[ \nabla_w \ln L(w) = 2 X^T (y - Xw) \]", "a+"),
        (r"\[ \ln L(w) = -\|y - Xw\|^2 \] \[ \nabla_w \ln L(w) = X^T (y - Xw) \] \[ \ln L(w) = 1 \]", "a??"),
        (r"\[ \sum_i \E[y_i] = 0 \] \[ \E[y] = 0 \]", "?x"),
        (r"\[ \sum_{i,j} w_j x^T_{ji} y_i = y^T X w = \sum_{i,j} w_j X^T_{ji} \]", "+x"),
        (r"\[ \utilde{w} - \underaccent{\tilde}{w} = \utilde{0} \]", "+"),
    ],
)
def test_habits_of_lecture_notes(text, expected):
    assert verdicts(text, (*GIVEN, r"\lambda \in \mathbb{R}")) == expected


@pytest.mark.parametrize("end", ["=", r"=& \text{reorder}", r"=& \text{by the rule above}"])
def test_a_sign_that_the_next_row_repeats_belongs_to_that_row(end):
    text = "\\begin{align} (AB)^T %s \\\\\n =& B^T A^T %s \\\\\n =& A^T B^T \\end{align}".replace("%s", end)
    steps = report(text).steps
    assert [(LETTERS[step.verdict], step.place.line - len(GIVEN)) for step in steps] == [("+", 2), ("x", 3)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"If $n = d$, then \[ (X^T X)^{-1} X^T = X^{-1} \]", "+"),
        (r"If $n = d$, then \[ (X^T X)^{-1} X^T = X^{-T} \]", "x"),
        (r"If $n = d$, then \[ X^{-1} y = A \]", "!"),
        (r"If $n = d$, then \[ \tr(X) = \tr(X^T) \] In general, \[ \tr(X) = \tr(X^T) \]", "+!"),
        (r"When $n = d$, the fit is exact. In that case it is \[ v = X^{-1} y \]", "?"),
        (r"When $n = d$, the fit is exact. In that case it is \[ v = y X^{-1} \]", "!"),
        (r"When $n = d$, the fit is exact. The general fit is \[ v = X^{-1} y \]", "!"),
        (r"Suppose $AB = BA$. Then \[ A^2 B = B A^2 \]", "+"),
        (r"Suppose $AB = BA$. Then \[ A^2 B = B^2 A \]", "x"),
        (r"Take a root, $BB^T = A$. We get \[ y^T A y = \|B^T y\|^2 \]", "?"),
        (r"Take a root, $BB^T = A$. We get \[ y^T A y = \|B y\|^2 \]", "x"),
        (r"\[ v_k = A y \] \[ v_k = A^T y \]", "ax"),
        (r"\[ r = y - Xw \] \[ y = Xw + r \] \[ r + Xw = y \] \[ r = y \]", "a++x"),
        (r"\[ w^T w \overset{!}{=} y^T y \] \[ y = X w \]", "ax"),
        (r"\[ A y \overset{!}{=} y \] \[ A = B X X^T \] \[ A^T = X X^T B^T \]", "aa+"),
    ],
)
def test_special_cases_and_lines_that_solve_nothing(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(("sign", "expected"), [("-", "+"), ("", "x")])
def test_a_step_length_may_carry_the_number_of_its_iteration(sign, expected):
    given = (r"u_t, d_t \in \mathbb{R}^n", r"\eta \in \mathbb{R}", r"h(\eta) := \|u_t + \eta d_t\|^2")
    text = r"\[ h'(\eta) = 2 u_t^T d_t + 2 \eta d_t^T d_t = 0 \] \[ \eta_t = SIGN u_t^T d_t / \|d_t\|^2 \]"
    assert verdicts(text.replace("SIGN", sign), given) == "+a" + expected
