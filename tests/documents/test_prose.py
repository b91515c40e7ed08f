"""Hypotheses in words. Each row has a twin whose words do not say enough."""

import pytest

from tests.documents.verdicts import LETTERS, SQUARE, report, unannotated, verdicts
from verify.checking.documents import check_document


@pytest.mark.parametrize(
    ("template", "enough", "too_little", "verdict"),
    [
        (r"Let $A$ be #. Then \[ (A + A^T) x = 2 A x \]", "symmetric", "square", "?"),
        (r"Let $A$ be #symmetric. Then \[ A^T = A \]", "", "not ", "?"),
        (r"Let $Q$ be an # $n \times n$ matrix. Then \[ Q^T Q x = x \]", "orthogonal", "invertible", "?"),
        ("Suppose that $A$ and $B$ #. Then " + SQUARE, "commute", "are square", "?"),
        (r"Let $P$ be # matrix. Then \[ P^2 = P \]", "an idempotent", "a transition", "?"),
        (r"\[ A^T B = AB \] where $A$ is #.", "symmetric", "invertible", "?"),
        (r"Let $\lambda # 0$. Then \[ |\lambda| = \lambda \]", ">", r"\neq", "x"),
        (r"\begin{lemma} If $A$ is #, then \[ A^T A = A^2 \] \end{lemma}", "symmetric", "invertible", "s"),
        (
            r"Let $A$ be a # matrix of size $n \times n$. Then \[ A^T = A \]",
            "diagonal",
            "block diagonal",
            "f",
        ),
        (
            r"Let $S \in \R^{n \times n}$ be #, and $x \in \R^n$. Then \[ x^T S x \ge 0 \]",
            "positive semi-definite",
            "symmetric",
            "x",
        ),
        (
            r"Let $X$ be an $n$-by-$d$ matrix with # columns. Then \[ X^T X = I \]",
            "orthonormal",
            "linearly independent",
            "x",
        ),
        (
            r"Let $z \in \R^n$ be a random vector with mean # and covariance $I$. Then \[ \E[z^T z] = n \]",
            "$0$",
            "$m$",
            "?",
        ),
        (
            r"Let $u, v \in \R^n$ be # random vectors. Then \[ \E[u^T v] = \E[u]^T \E[v] \]",
            "independent",
            "two",
            "x",
        ),
        (r"Let $h \in \R^n$ be random, # variance $R$. Then \[ \Var[h] = R \]", "with", "with noise of", "?"),
    ],
)
def test_a_step_is_proved_from_the_words_alone(template, enough, too_little, verdict):
    assert unannotated(template.replace("#", enough)) == "+"
    assert unannotated(template.replace("#", too_little)) == verdict


@pytest.mark.parametrize(
    ("template", "other", "own"),
    [
        (r"Let $Q$ and $R$ be orthogonal#. Then \[ R^T R = I \]", " and triangular, respectively", ""),
        (r"Suppose $u$ and $v$ are independent#. Then \[ \Cov(u, v) = 0 \]", " given $z$", ""),
        (r"Assume $u$ has variance $s^2$#. Then \[ \Var(u) = s^2 \]", " under $P$", ""),
        (r"Assume that # symmetric. Then \[ F^T = F \]", "unlike $F$, $G$ is", "$F$, $G$ are"),
        (r"# that $F$ is symmetric. Then \[ F^T = F \]", "Many books assume", "We will assume"),
        (r"# that $F$ is symmetric. Then \[ F^T = F \]", "We assumed", "It is assumed"),
        (r"In # we assume that $F$ is symmetric. Then \[ F^T = F \]", "Section 5", "this section"),
        (r"Let $F$ be symmetric. We turn to the #case. Then \[ F^T = F \]", "non-symmetric ", "main "),
        (r"Let $F$ be symmetric. We now # the symmetry. Then \[ F^T = F \]", "drop", "exploit"),
        ("# $F$ be symmetric.\n\nMuch later, \\[ F^T = F \\]", "As an example, let", "Let"),
        (
            r"\begin{thm} \label{a} Take any $F$. \end{thm} \begin{lemma} \label{b} Let $F$ be symmetric."
            r"\end{lemma} \begin{proof}[Proof of \ref{#}] \[ F^T = F \] \end{proof}",
            "a",
            "b",
        ),
    ],
)
def test_a_hypothesis_of_other_symbols_people_or_places_proves_nothing(template, other, own):
    assert unannotated(template.replace("#", other)) in "f?sx"
    assert unannotated(template.replace("#", own)) == "+"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"# \[ A^T = A \]", "Our graph is undirected, so"),
        (r"# " + SQUARE, "By commutativity,"),
        (r"\[ (AB)^T = BA. \] #", "This uses symmetry."),
    ],
)
def test_unread_words_that_may_hold_a_hypothesis_prevent_a_refutation(text, words):
    shapes = r"Let $A, B \in \R^{n \times n}$. "
    assert unannotated(shapes + text.replace("#", words)) in "f?s"
    assert unannotated(shapes + text.replace("#", "")) == "x"


@pytest.mark.parametrize(
    ("template", "qualified", "plain"),
    [
        (r"If $a \ge 0$ # $b \ge 0$, then \[ ab \ge 0 \]", "or", "and"),
        (r"\[ ab \ge 0 \quad \text{if } a \ge 0 \text{ # } b \ge 0 \]", "and/or", "and"),
        (r"\[ |a| = a \quad \text{#} a \ge 0 \]", "except when ", "when "),
        (r"Suppose \[ A = 0 \] #. Then \[ AB = 0 \]", "excluding its diagonal", ""),
        ("Assume $AB = BA$ #. Then " + SQUARE, "during training", ""),
        (r"Let $a = 1$ # $b = 1$. Then \[ ab = 1 \]", "or", "and"),
        ("# $AB = BA$, we get " + SQUARE, "Without assuming", "Assuming"),
        (r"We # assume \[ AB = BA \] and get " + SQUARE, "do not", ""),
        (r"If #, then \[ AB = 0 \]", "$A_{ij} = 0$ off the diagonal", "$A = 0$"),
        (r"If #, then \[ Ax = 0 \]", "$x_i = 0$ for some $i$", "$x = 0$"),
        (r"Define \[ f(a) = a # \] Then \[ f(-1) = -1 \]", r"\quad \text{if } a \ge 0", ""),
        (r"Assume \[ a = 0 \quad \text{#} \quad b = 0 \] Then \[ a + b = 0 \]", "or", "and"),
        (r"\[ ab = 0 \quad \text{# } a = 0 \]", "only if", "if"),
        (r"\[ (a + b)^2 \le a^2 \] # $b = 0$.", "with equality if", "where"),
        (r"# assume \[ AB = BA \] and get " + SQUARE, "It is tempting to", "We"),
        (r"\begin{align} u &= a # \end{align} \[ 2u = 2a \]", r"& a > 0 \\ u &= 0 & a \le 0", ""),
        (
            r"# $AB = BA$ is simple." "\n\n" r"Next we get \[ A^2 B = B A^2 \]",
            "The special case where",
            "We assume that",
        ),
    ],
)
def test_nothing_is_proved_from_what_the_text_qualifies(template, qualified, plain):
    assert verdicts(template.replace("#", qualified))[-1] in "f?"
    assert verdicts(template.replace("#", plain))[-1] == "+"


@pytest.mark.parametrize(
    ("template", "qualified", "plain"),
    [
        (r"\[ A + A^T = 0 \quad \text{if } x^T A x = 0 # \]", r"\text{ for all } x", ""),
        (r"\[ x^T A x = 0 # \implies A + A^T = 0 \]", r"\quad \forall x", ""),
        (r"\[ A + A^T = 0 \iff x^T A x = 0 # \]", r"\text{ for all } x", ""),
        (r"If $x^T A x = 0$ #, then \[ A + A^T = 0 \]", "for every $x$", ""),
        (r"For # $y$, \[ Ay = By \Rightarrow A = B \]", "every", "this"),
        (r"\[ ab = 0 \Rightarrow a = 0 # \]", r"\text{ or } b = 0", ""),
        (r"\[ (2I)_{ij} x_j = 0 \] #.", r"whenever $i \neq j$", "always"),
        (r"\[ \|Xw - y\|^2 = \|Xw\|^2 - 2 y^T X w \] #.", "up to a constant", "as one sees"),
        (r"# \[ X^T X w = X^T y \]", "Minimising over $w$ gives", "We get"),
        (r"It is #, so \[ A^T A = I \]", "orthogonal", "known"),
    ],
)
def test_a_true_step_is_not_flagged_for_want_of_its_qualification(template, qualified, plain):
    assert verdicts(template.replace("#", qualified))[-1] in "f?"
    assert verdicts(template.replace("#", plain))[-1] == "x"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (r"y^T y > 0 \quad \forall y \neq 0", "+"),
        (r"y^T y > 1 \text{ for all } y \neq 0", "x"),
        (r"\sqrt{a^2} = a \text{ if } a > 0", "+"),
        (r"\sqrt{a^2} = a \text{ if } a < 0", "x"),
        (r"A^2 = I \text{ if } A = A^T \text{ and } A^T A = I", "+"),
        (r"\nabla_y y^T A y = 2Ay \quad \text{for symmetric } A", "+"),
        (r"\nabla_y y^T A y = Ay \quad \text{for symmetric } A", "x"),
    ],
)
@pytest.mark.parametrize("directive", ["", "% verify: claim\n"])
def test_a_side_condition_is_part_of_the_claim(directive, step, expected):
    assert verdicts(rf"{directive}\[ {step} \]") == expected


@pytest.mark.parametrize("frame", ["{}\n\n> $$\n> {}\n> $$", "<p>{}</p>\n\n<p>$${}$$</p>", "{}\n\n- $${}$$"])
@pytest.mark.parametrize(("words", "expected"), [("Assume that", "a"), ("We get", "x")])
def test_markup_does_not_part_a_display_from_its_sentence(frame, words, expected):
    text = "<!-- verify: A \\in \\R^{n \\times n} -->\n" + frame.format(words, "A^T = A")
    assert [LETTERS[step.verdict] for step in check_document("notes.md", text=text).steps] == [expected]


def test_a_proof_names_the_words_that_it_uses():
    (step,) = report(r"Let $A$ be symmetric and $B$ invertible. \[ (AB)^T = B^T A \]", given=()).steps
    assert step.uses == ("A is symmetric",)


@pytest.mark.parametrize(("words", "expected"), [("", "fs"), ("The errors are uncorrelated.", "ff")])
def test_noise_that_is_never_called_uncorrelated_is_flagged_where_it_must_be(words, expected):
    text = rf"""Our noise has $\E[e_i] = 0$ and $\E[e_i^2] = s^2$, where $e \in \R^n$. {words}
    We get \[ \E[e^T e] = n s^2 \] and \[ \E[e e^T] = s^2 I \]"""
    steps = report(text, given=()).steps
    assert "".join(LETTERS[step.verdict] for step in steps) == expected
    assert ("uncorrelated" in "".join(steps[1].advice)) == (expected == "fs")
