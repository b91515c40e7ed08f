"""What the text has left behind proves nothing. Each row has a twin in which it still holds."""

import pytest

from tests.documents.verdicts import GIVEN, LETTERS, SQUARE, verdicts
from verify.checking.documents import check_document

COMMUTE = r"Suppose \[ AB = BA \] "
THEOREM = rf"\begin{{thm}} {COMMUTE} \end{{thm}} Some words. "


@pytest.mark.parametrize(
    ("template", "ended", "lasting"),
    [
        (rf"\begin{{example}} {COMMUTE} #", r"\end{example}", ""),
        (rf"\begin{{anything}} {COMMUTE} #", r"\end{anything}", ""),
        (THEOREM + "#", r"\begin{lemma}", r"\begin{proof}"),
        (THEOREM + r"\begin{proof} Case 1: easy. Case 2: absurd. #", r"\end{proof}", "Conversely,"),
        (f"Case 1. {COMMUTE} #", "Case 2.", ""),
        (COMMUTE + "#", "This is a contradiction.", "This is fine."),
        (COMMUTE + "#", "In general,", "Also,"),
        (r"\begin{itemize} \item Let $AB = BA$. #", r"\item", ""),
        (r"\section{One} Let $AB = BA$. #", r"\section{Two}", r"\subsection{More}"),
        (r"If \[ AB = BA \] all is easy. #", r"\section{Two}", ""),
    ],
)
def test_a_supposition_that_has_ended_is_only_a_guess(template, ended, lasting):
    text = f"{template} We have {SQUARE}"
    assert verdicts(text.replace("#", ended))[-1] == "f"
    assert verdicts(text.replace("#", lasting))[-1] == "+"


@pytest.mark.parametrize(
    ("between", "expected"),
    [("**Example 2.**", "f"), ("## Next", "f"), ("*Solution.*", "+"), ("Recall\nExample 2.", "+")],
)
def test_a_label_in_markdown_starts_a_region(between, expected):
    statements = "".join(f"<!-- verify: {statement} -->\n" for statement in GIVEN)
    text = f"{statements}\n**Example 1.** {COMMUTE}\n\n{between}\n\nWe have {SQUARE}"
    assert LETTERS[check_document("notes.md", text=text).steps[-1].verdict] == expected


@pytest.mark.parametrize(
    ("template", "withdrawing", "keeping"),
    [
        (COMMUTE + "Now # this assumption. We have " + SQUARE, "drop", "use"),
        (r"Assume \[ ab > 0 \] Assume also \[ # \] Then \[ |ab| = ab \]", "ab < 0", "a > 0"),
        (r"\[ M = AB \] Now let $M = #$. Then \[ Mx = ABx \]", "BA", "(B^T A^T)^T"),
        (
            r"\section{One} Define \[ P = X X^+ \] \section{Two} # Then \[ P^2 = P \]",
            "Let $P$ be a transition matrix.",
            "",
        ),
        (
            "\\begin{lemma}\n% verify: A is symmetric\n\\[ A^T = A \\] "
            "# For every square $A$, \\[ A A^T = A^T A \\]",
            r"\end{lemma} \begin{lemma}",
            "",
        ),
    ],
)
def test_what_the_text_takes_back_is_not_even_a_guess(template, withdrawing, keeping):
    assert verdicts(template.replace("#", withdrawing))[-1] in "?sx"
    assert verdicts(template.replace("#", keeping))[-1] == "+"


def test_a_condition_does_not_prove_itself():
    assert verdicts(r"If \[ AB = BA \] all is easy.") == "a"
    assert verdicts(r"If \[ A + B = B + A \] all is easy.") == "+"


@pytest.mark.parametrize("supposition", ["AB = BA", "A = 2I"])
def test_other_steps_keep_their_verdicts_after_it(supposition):
    example = rf"\begin{{example}} Suppose \[ {supposition} \] \end{{example}} We have "
    assert verdicts(example + r"\[ (AB)^T = B^T A^T \] \[ AB = A \]") == "a+x"


def test_a_symbol_that_is_defined_from_the_variable_moves_with_it():
    assert verdicts(r"Let $z = 2x$. \[ \nabla_x (z^T x) = 4x \]") == "+"
    assert verdicts(r"Let $z = 2x$. \[ \nabla_x (z^T x) = 3x \]") == "x"
    assert verdicts(r"Let $z = 2x$. \[ \nabla_x (z^T x) = z \]") in "fx"
