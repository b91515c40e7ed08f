"""What is mathematics in each format, and what is not."""

import json

import pytest

from derive.reader.formats.files import DocumentError
from derive.reader.formats.project import find_documents
from derive.reader.tokens import spell, tokenize

STEP = ["a|=|b"]


@pytest.mark.parametrize(
    "noise",
    [
        r"% \[ x = y \]",
        r"$x = y$ and \(x = y\), for 5\% of \$3",
        r"$x$$y = z$",
        r"\iffalse \ifx\a\b \fi \[ x = y \] \fi",
        r"\newif\ifdraft \drafttrue \ifdraft \else \[ x = y \] \fi",
        r"\begin{verbatim} \[ x = y \] $ \end{verbatim}",
        r"\begin{comment} \[ x = y \] \end{comment}",
        r"\verb|\[ x = y \]| \url{a%b$}",
        r"\newcommand{\hide}[1]{} \hide{\[ x = y \]}",
        r"\newcommand{\unused}{\[ x = y \]}",
        r"\includegraphics[width=0.5\textwidth]{a_b} $x^2$ = two, \ensuremath{x^2 = y}",
        r"\begin{tikzpicture} \addplot[domain=0:1]{x^2}; \end{tikzpicture}",
        r"a stray { brace, a line break \\[3pt] and a stray $ sign",
        r"\newcommand{\one}[1]{#1} \one{never closed",
    ],
)
def test_latex_that_is_no_display(links, noise):
    assert links(noise + "\n\\[ a = b \\] \\end{document} \\[ x = y \\]") == STEP


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$",
        "We get: $$a = b$$",
        "text\n$$\na = b\n$$ {#eq-one}\n",
        "$$\n\\begin{aligned}\n\na &= b\n\n\\end{aligned}\n$$",
        "> $$\n> a\n> = b\n> $$",
        "- item\n\n    $$a = b$$",
        "```math\na = b\n```",
        "```{math}\n:label: one\na = b\n```",
        ":::{math}\na = b\n:::",
        "````{prf:theorem} Title\n```python\n$$x = y$$\n```\n$$a = b$$\n````",
        "\\[ a = b \\]",
        "\\\\[ a = b \\\\]",
        "\\begin{align*}\na &= b\n\\end{align*}",
        "It costs $5.\n$$a = b$$",
        "It costs $5.\n\\[ a = b \\]\nOr $6.",
        "We get $$a = b$$",
        "$$a = b$$ as we hoped",
        "$\\begin{aligned} a &= b \\end{aligned}$",
        "```{tab-item} One\n$$a = b$$\n```",
        "<code-note>\n\n$$a = b$$",
    ],
)
def test_markdown_displays(links, text):
    assert links(text, "page.md") == STEP


@pytest.mark.parametrize(
    "noise",
    [
        "Here $$x = y$$ is inline, like $x = y$.",
        "`$$x = y$$` and ``$$ ` ``",
        "```{r}\nd$x = d$$y\n```",
        "~~~latex\n$$x = y$$\n~~~",
        "Code:\n\n    $$x = y$$",
        "<!--\n$$x = y$$\n-->",
        "<pre>\n$$x = y$$\n</pre>",
        "100% of \\$\\$ and \\[1\\]",
    ],
)
def test_markdown_that_is_no_display(links, noise):
    assert links(noise + "\n\n$$a = b$$", "page.Rmd") == STEP


@pytest.mark.parametrize("path", ["a.tex", "a.md"])
def test_an_unclosed_display_is_reported_and_hides_no_other(steps_of, path):
    lost, kept = steps_of("$$ x = y\n\nAnd now some more words.\n\n$$ a = b $$", path)
    assert (lost.span.line, lost.error.message) == (1, "this display is never closed")
    assert (kept.span.line, kept.rhs) == (5, "b")


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("a.tex", r"\beq A^T = B \eeq", "no known display"),
        ("a.tex", r"\begin{myalign} a &= b \end{myalign}", "no known display"),
        ("a.md", "\\[ x = y", "never closed"),
        ("a.md", "<!-- a note\n\n$$x = y$$", "hides the rest"),
        ("a.md", "<pre>\n\n$$x = y$$", "hides the rest"),
        ("a.md", "```\n\n$$x = y$$", "never closed"),
    ],
)
def test_no_display_is_lost_in_silence(links, path, text, cause):
    step, lost = links("$$a = b$$\n\n" + text, path)
    assert step == "a|=|b" and cause in lost


def test_rows_between_single_dollars_are_a_display(links):
    assert links(r"$\begin{aligned} a &= b \end{aligned}$ and $x = y$") == STEP


def test_escapes_of_markdown_are_undone(links):
    assert links(r"$$a\_1\^\* = b$$", "a.md") == ["a_1^*|=|b"]


def test_a_notebook_counts_cells_and_lines(steps_of):
    cells = [
        {"cell_type": "markdown", "source": r"$\newcommand{\b}{b}$"},
        {"cell_type": "code", "source": ["'$$x = y$$'"]},
        {"cell_type": "markdown", "source": ["Text\n", "$$a = \\b$$"]},
    ]
    (step,) = steps_of(json.dumps({"cells": cells}), "n.ipynb")
    assert (step.span.cell, step.span.line, spell(step.link.rhs)) == (3, 2, "b")


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"cells": [1]}',
        '{"cells": [{}]}',
        '{"cells": [{"cell_type": "Markdown", "source": ""}]}',
        "[" * 100_000,
    ],
)
def test_a_broken_notebook_is_refused(steps_of, text):
    with pytest.raises(DocumentError, match="notebook"):
        steps_of(text, "n.ipynb")


def test_encodings_and_line_ends_change_nothing(steps_of, tmp_path):
    path = tmp_path / "a.tex"
    path.write_bytes(b"\xef\xbb\xbfcaf\xe9\r\n\\[ a\r\n= b \\]\r\n")
    (step,) = steps_of(path=path)
    assert (step.span.line, step.lhs, step.rhs) == (3, "a", "b")


def test_a_binary_or_missing_file_is_refused(steps_of, tmp_path):
    (tmp_path / "a.tex").write_bytes(bytes(range(256)))
    with pytest.raises(DocumentError, match="not UTF-8 text"):
        steps_of(path=tmp_path / "a.tex")
    with pytest.raises(DocumentError, match="No such file"):
        steps_of(path=tmp_path / "b.tex")


def test_unicode_mathematics_is_latex():
    assert spell(tokenize("β̂ ≤ (𝐗ᵀX)⁻¹x₁ ∈ ℝ")) == (
        r"\hat{\beta} \le (\boldsymbol{X}^{\top}X)^{-1}x_{1} \in \mathbb{R}"
    )


def test_a_folder_search_finds_each_document_once_and_no_python(tmp_path):
    contents = {"main.tex": r"\input{ch/one}", "ch/one.tex": "", "b.MD": "", "run.py": "", ".git/c.md": ""}
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert [path.name for path in find_documents(tmp_path)] == ["b.MD", "main.tex"]
