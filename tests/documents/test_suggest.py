from pathlib import Path

import pytest

from verify.checking.documents import check_document
from verify.checking.suggest import suggest

EXAMPLES = Path(__file__).parents[2] / "examples"
STEP = r" \[ X^T (y + y) = 2 X^T y \]"


def drafted(text):
    """The statements, and the guesses that are only offered."""
    lines = suggest("a.tex", text=text).splitlines()
    stated = [line[10:] for line in lines if line.startswith("% verify: ")]
    return stated, [line.partition(": ")[2] for line in lines if line.startswith("% line")]


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        (r"Let $X$ be an $m \times p$ matrix.", r"X \in \mathbb{R}^{m \times p}"),
        (r"Let $X$ be a real $m$-by-$p$ matrix.", r"X \in \mathbb{R}^{m \times p}"),
        (r"Let $y$ be an $m$-dimensional vector.", r"y \in \mathbb{R}^{m}"),
        (r"Let $X \in \R^{m \times m}$ be positive definite.", "X is positive definite"),
    ],
)
def test_what_is_sure_everywhere_is_stated(prose, expected):
    assert expected in drafted(prose + STEP)[0]
    assert drafted(STEP) == ([], [])


@pytest.mark.parametrize(
    "prose",
    [
        r"Let $X \in \R^{m \times m}$. \begin{lemma} Let $X$ be symmetric. \end{lemma}",
        r"Let $X \in \R^{m \times m}$. If $X$ is symmetric, it helps. That is rare.",
    ],
)
def test_what_holds_in_places_is_only_offered(prose):
    stated, offered = drafted(prose + STEP)
    assert "X is symmetric" in offered and "X is symmetric" not in stated


@pytest.mark.parametrize(
    "text",
    [
        (EXAMPLES / "projection.md").read_text(),
        r"Let $u \in \R^n$ and let $F \in \R^{n \times n}$ be a Hankel matrix. $$ F^T u = F u $$",
        r"Let $u \in \R^n$. $$ u^T u = \|u\|^2 $$ Now let $u \in \R^{n \times n}$. $$ \tr(u^2) = \tr(u u) $$",
        r"Let $e \in \R^n$ be the error. $$ \E[e] = e $$",
    ],
)
def test_an_unedited_draft_makes_no_verdict_worse(text, tmp_path):
    draft = tmp_path / "draft.md"
    draft.write_text(suggest("a.md", text=text))
    before = [step.verdict for step in check_document("a.md", text=text).steps]
    for options in ({"text": text, "given": [str(draft)]}, {"text": draft.read_text() + "\n" + text}):
        assert [step.verdict for step in check_document("a.md", **options).steps] == before


@pytest.mark.parametrize(("name", "verdict"), [("ridge.tex", "refuted"), ("projection.md", "suspect")])
def test_an_example_has_one_slip(name, verdict):
    flags = [step.verdict for step in check_document(str(EXAMPLES / name)).steps if step.verdict.is_flag]
    assert flags == [verdict]


def test_the_notebook_passes():
    assert check_document(str(EXAMPLES / "kalman.ipynb")).status() == 0
