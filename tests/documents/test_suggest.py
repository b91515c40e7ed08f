from pathlib import Path

import pytest

from verify.checking.documents import check_document
from verify.checking.suggest import suggest

EXAMPLES = Path(__file__).parents[2] / "examples"


def statements(text):
    return [line[10:] for line in suggest("a.tex", text=text).splitlines() if line.startswith("% verify: ")]


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        (r"Let $X$ be an $m \times p$ matrix.", r"X \in \mathbb{R}^{m \times p}"),
        (r"We have a real $m$-by-$p$ design matrix $X$.", r"X \in \mathbb{R}^{m \times p}"),
        (r"Here $X, Z \in \R^{m \times p}$.", r"X \in \mathbb{R}^{m \times p}"),
        (r"$y$ is an $m$-dimensional vector.", r"y \in \mathbb{R}^{m}"),
        (r"The $m \times p$ matrix $X$ has full column rank.", r"\operatorname{rank}(X) = p"),
        (r"$X$ is an $m \times p$ matrix with orthonormal columns.", r"X^\top X = I"),
        (r"Both $A$ and $B$ are positive definite.", "B is positive definite"),
        (r"Take $\lambda > 0$.", r"\lambda > 0"),
        (r"Let $A = X X^T$.", "A := X X^T"),
        (r"$y$ is a random vector with mean $b$.", r"\mathbb{E}[y] = b"),
    ],
)
def test_phrases(prose, expected):
    displays = r" \[ X^T A B y = \lambda X^T b \] \[ A^T = B \] \[ \E[y] = 2 b \]"
    assert expected in statements(prose + displays)
    assert expected not in statements(displays)


def test_what_is_denied_or_only_a_case_is_not_drafted():
    text = (
        r"$A$ is not symmetric. If $\lambda > 0$, or in the case $A = B$, it helps. \[ \lambda A B = B A \]"
    )
    assert all(r" \in " in statement for statement in statements(text))


def test_shapes_fit_all_steps_together():
    assert statements(r"\[ (X w)^T y = y^T X w \] \[ A w + w = w + A w \]") == [
        r"X \in \mathbb{R}^{n \times d}",
        r"w \in \mathbb{R}^{d}",
        r"y \in \mathbb{R}^{n}",
        r"A \in \mathbb{R}^{d \times d}",
    ]


def test_a_definition_after_its_theorem_is_moved_up():
    assert "P := X X^+" in statements(r"\[ P^2 = P \] Proof. \[ P = X X^+ \]")
    assert "P := X X^+" not in statements(r"\[ P = X X^+ \] \[ P^2 = P \]")


def test_what_is_stated_already_is_not_repeated():
    text = "% verify: X \\in \\R^{a \\times b}\n\\[ (X w)^T = w^T X^T \\]"
    assert statements(text) == [r"w \in \mathbb{R}^{b}"]


def test_the_draft_can_be_given_or_pasted(tmp_path):
    page = str(EXAMPLES / "projection.md")
    draft = tmp_path / "draft.md"
    draft.write_text(suggest(page))
    assert check_document(page).status() == 3
    assert check_document(page, given=[str(draft)]).status() == 0
    assert check_document(page, text=draft.read_text() + Path(page).read_text()).status() == 0


def test_the_examples_have_one_slip():
    (slip,) = [step for step in check_document(str(EXAMPLES / "ridge.tex")).steps if step.verdict.is_alarm]
    assert "slip" in slip.place.text
    assert check_document(str(EXAMPLES / "kalman.ipynb")).status(strict=True) == 0
