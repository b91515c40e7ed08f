"""What the text has left behind proves nothing. Each row has a twin in which it still holds."""

import pytest

from tests.documents.test_caveats import GIVEN, SQUARE
from tests.documents.test_roles import LETTERS, verdicts
from verify.checking.documents import check_document

COMMUTE = r"Suppose \[ AB = BA \] "
THEOREM = rf"\begin{{thm}} {COMMUTE} \end{{thm}} Some words. "


@pytest.mark.parametrize(
    ("template", "ended", "lasting"),
    [
        (rf"\begin{{example}} {COMMUTE} #", r"\end{example}", ""),
        (THEOREM + "#", r"\begin{lemma}", r"\begin{proof}"),
        (THEOREM + r"\begin{proof} Case 1: easy. Case 2: absurd. #", r"\end{proof}", "Conversely,"),
        (COMMUTE + "#", "This is a contradiction.", r"\begin{lemma} Absurd. \end{lemma} \section{Next}"),
        (f"Case 1. {COMMUTE} #", "Case 2.", ""),
        (COMMUTE + "#", "In general,", "Also,"),
        (COMMUTE + "#", "Now drop this assumption.", "Now use this assumption."),
        (r"# \[ AB = BA \] all is easy. \section{Next}", "If", "Assume"),
        (r"If \[ AB = BA \] all is easy. # \[ a > 0 \]", "If", "Assume"),
        (r"\[ AB = BA \Rightarrow A^2 B = B A^2 \] #", "Conversely,", "Also,"),
        (r"\begin{example} Let \[ A = 2I \] #", r"\end{example}", ""),
        (r"\begin{#} Let \[ A = 2I \] \end{#}", "example", "definition"),
    ],
)
def test_a_supposition_ends_with_its_context(template, ended, lasting):
    text = f"{template} We have {SQUARE}"
    assert verdicts(text.replace("#", ended), GIVEN)[-1] == "?"
    assert verdicts(text.replace("#", lasting), GIVEN)[-1] == "+"


@pytest.mark.parametrize(
    ("between", "expected"),
    [("**Example 2.**", "?"), ("## Next", "?"), ("*Solution.*", "+"), ("Recall\nExample 2.", "+")],
)
def test_a_label_in_markdown_starts_a_context(between, expected):
    statements = "".join(f"<!-- verify: {statement} -->\n" for statement in GIVEN)
    text = f"{statements}\n**Example 1.** {COMMUTE}\n\n{between}\n\nWe have {SQUARE}"
    assert LETTERS[check_document("notes.md", text=text).steps[-1].verdict] == expected


@pytest.mark.parametrize("supposition", ["AB = BA", "A = 2I"])
def test_other_steps_keep_their_verdicts_after_it(supposition):
    example = rf"\begin{{example}} Suppose \[ {supposition} \] \end{{example}} We have "
    assert verdicts(example + r"\[ (AB)^T = B^T A^T \] \[ AB = A \]", GIVEN) == "a+x"


@pytest.mark.parametrize(("value", "expected"), [("b", "a+"), ("2b", "ax")])
def test_a_solution_takes_its_condition_up_again(value, expected):
    text = rf"Set it to zero: \[ 2a - 2b = 0 \] In general, this gives \[ a = {value} \]"
    assert verdicts(text, GIVEN) == expected


@pytest.mark.parametrize(
    ("template", "new", "same"),
    [
        (r"Assume \[ ab > 0 \] Now assume \[ # \] Then \[ |ab| = ab \]", "ab < 0", "a > 0"),
        (r"Assume \[ ab > 0 \] If $#$, then \[ |ab| = ab \]", "ab < 0", "a > 0"),
        (r"Let $M = AB$. \[ 2M = 2AB \] Let $M$ be #. \[ Mx = ABx \]", "any matrix", "as before"),
        (r"Let $M = AB$. \[ 2M = 2AB \] With $M = #$ we get \[ Mx = ABx \]", "BA", "AB"),
        (r"\[ M = AB \] Now let $M = #$. Then \[ Mx = ABx \]", "BA", "(B^T A^T)^T"),
    ],
)
def test_what_is_said_later_outranks_what_it_contradicts(template, new, same):
    assert verdicts(template.replace("#", new), GIVEN)[-1] == "?"
    assert verdicts(template.replace("#", same), GIVEN)[-1] == "+"
