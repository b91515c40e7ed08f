"""Garbage raises nothing, and hides no display in silence."""

import random

import pytest

from derive.reader import limits
from verify.checking.documents import read_document
from verify.checking.suggest import suggest

PIECES = [
    *r"""{ } { } [ ] ( ) & && \\ = = := < > \le , . : ^ _ a b X 0 + - # #1 \left \right \quad \Rightarrow \to
    \begin{aligned} \end{aligned} \begin{array} \end{array} \begin{cases} \begin \end \text{ \text{if}
    \overset \def \def\a \a \newcommand{\b}[1] \b \let \ifx \else \fi \expandafter \csname \label \boxed
    \mathbf \norm \input \intertext \forall \in \nabla \hat \sum \E ᵀ β̂ é""".split(),  # noqa: SIM905
    " ",
    "\n",
    "\n% verify: ",
    "\n% verify: X \\in \\R^{n \\times n}\n",
    "set to zero ",
]


@pytest.mark.parametrize("path", ["a.tex", "a.md"])
@pytest.mark.parametrize("frame", ["{}", "$$ {} $$", r"\begin{{align}} a = {} \end{{align}}"])
def test_garbage(tmp_path, path, frame):
    draw = random.Random(path + frame)
    for _ in range(80):
        text = frame.format("".join(draw.choices(PIECES, k=draw.randint(1, 20))))
        agenda = read_document(str(tmp_path / path), text=f"$$ a = b $$\n\n{text}")
        assert agenda.steps[0].place.line == 1, text
        assert suggest(str(tmp_path / path), text=text).endswith("\n"), text


@pytest.mark.parametrize("path", ["a.tex", "a.md"])
def test_a_damaged_display_hides_no_later_one(path):
    draw = random.Random(path)
    harmless = [piece for piece in PIECES if not piece.startswith((r"\def", r"\let", r"\if", r"\new", "\n%"))]
    for _ in range(150):
        damaged = "".join(draw.choices(harmless, k=draw.randint(1, 12)))
        text = f"\\[ x = {damaged} \\]\n\nSo then we have\n\\[ a = b \\]"
        lines = [step.place.line for step in read_document(path, text=text).steps]
        assert lines[0] == 1 and lines[-1] == text.count("\n") + 1, text


@pytest.mark.parametrize(
    ("display", "cause"), [("{" * 5000 + "a" + "}" * 5000, "nested"), ("a + " * 30_000 + "a", "longer")]
)
def test_a_display_past_a_limit_is_refused(links, display, cause):
    refusal, step = links(rf"\[ {display} = a \] \[ a = b \]")
    assert cause in refusal and step == "a|=|b"


@pytest.mark.parametrize(
    ("path", "piece", "kind"),
    [
        ("a.tex", "\\[ a = b \\]\n", "displays"),
        ("a.tex", "a^2 = b\n\n", "displays"),
        ("a.md", "$$ a = b $$\n\n", "displays"),
        ("a.tex", "% verify: a > 0\n", "statements"),
        ("a.tex", "\\[a\\]\n", "displayed tokens"),
    ],
)
def test_a_document_past_a_limit_is_refused(monkeypatch, path, piece, kind):
    monkeypatch.setattr(limits, kind.upper().replace(" ", "_"), 5)
    assert not read_document(path, text=piece * 5).problems
    (problem,) = read_document(path, text=piece * 6).problems
    assert problem.message == f"it has more than the limit of 5 {kind}"
