"""What is mathematics in each format, and what is not."""

import json

import pytest
from outlines import displays

from derive.reader.formats.document import load
from derive.reader.formats.files import DocumentError
from derive.reader.formats.outline import Display
from derive.reader.tokens import spell, tokenize
from verify.checking.documents import check_document

STEP = ["a=b"]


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
        r"\path{5%} \href{a%b}{c} \mintinline{tex}{\[ x = y \]} \lstinline[a]!$$!",
        r"\DefineVerbatimEnvironment{out}{Verbatim}{} \begin{out} \[ x = y \] % \end{out}",
        r"\newenvironment{old}{\comment}{\endcomment} \begin{old} \[ x = y \] \end{old}",
        r"\let\old\comment \let\endold\endcomment \begin{old} \[ x = y \] \end{old}",
        r"\def\keep#1{#1} \keep{\begin{comment} \[ x = y \] \end{comment}}",
        r"\begin{center} \comment{of an unknown class}",
        r"\begin{math} x = y \end{math}",
        r"\ifpdf \let{}\a \fi",
    ],
)
def test_latex_that_is_no_display(noise):
    assert displays(noise + "\n\\[ a = b \\] \\end{document} \\[ x = y \\]") == STEP


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$",
        "We get: $$a = b$$",
        "text\n$$\na = b\n$$ {#eq-one}\n",
        "$$\n\na\n=\nb\n\n$$",
        "```{math} a = b\n```",
        "> ::: {math}\n> ---\n> label: one\n> ---\n> a = b\n> :::",
        "ii. item\n\n    $$a = b$$",
        "Term\n: meaning\n\n    $$a = b$$",
        "[^1]: A footnote\n\n    $$a = b$$",
        '!!! note "Title"\n\n    $$a = b$$',
        "<details>\n\n    $$a = b$$\n\n</details>",
        "With $x$ and $y$ we get $$a = b$$ as hoped.",
        "### The rule $$a = b$$",
        "{% math %}a = b{% endmath %}",
        "```{=latex}\n\\[ a = b \\]\n```",
        "> $$\n> a\n> = b\n> $$",
        "- item\n\n    $$a = b$$",
        "```math\na = b\n```",
        "```{math}\n:label: one\na = b\n```",
        ":::{math}\na = b\n:::",
        "````{prf:theorem} Title\n```python\n$$x = y$$\n```\n$$a = b$$\n````",
        "\\[ a = b \\]",
        "\\\\[ a = b \\\\]",
        "It costs $5.\n$$a = b$$",
        "It costs $5.\n\\[ a = b \\]\nOr $6.",
        "We get $$a = b$$",
        "$$a = b$$ as we hoped",
        "```{tab-item} One\n$$a = b$$\n```",
        "<code-note>\n\n$$a = b$$",
    ],
)
def test_markdown_displays(text):
    assert displays(text, "page.md") == STEP


@pytest.mark.parametrize(
    "noise",
    [
        "1) ~~~\n   $$x = y$$\n   ~~~",
        "* Type:\n\n      $$x = y$$",
        "> ```\n> code",
        "{% comment %}\n\n$$x = y$$\n{%- endcomment %}",
        "```{verbatim}\n$$x = y$$\n```",
        "::: {code-cell} python\n'$$x = y$$'\n:::",
        "[a link](x$$y) at $5 or $6, see \\[3, 4\\]",
        "`$$x = y$$` and ``$$ ` ``",
        "```{r}\nd$x = d$$y\n```",
        "~~~latex\n$$x = y$$\n~~~",
        "Code:\n\n    $$x = y$$",
        "<!--\n$$x = y$$\n-->",
        "<pre>\n$$x = y$$\n</pre>",
        "100% of \\$\\$ and \\[1\\]",
    ],
)
def test_markdown_that_is_no_display(noise):
    assert displays(noise + "\n\n$$a = b$$", "page.Rmd") == STEP


@pytest.mark.parametrize("path", ["a.tex", "a.md"])
def test_an_unclosed_display_is_reported_and_hides_no_other(path):
    text = "$$ x = y\n\nAnd now some more words.\n\n$$ a = b $$"
    assert displays(text, path) == ["this display is never closed", "a=b"]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("a.tex", r"\beq A^T = B \eeq", "no known display"),
        ("a.tex", r"\begin{myalign} a &= b \end{myalign}", "no known display"),
        ("a.md", "\\[ x = y", "never closed"),
        ("a.tex", r"\begin{verbatim} \[ x = y \]", "hides the rest"),
        ("a.md", "```{eval-rst}\n.. math:: x = y\n```", "reStructuredText"),
        ("a.md", "<!-- a note\n\n$$x = y$$", "hides the rest"),
        ("a.md", "<pre>\n\n$$x = y$$", "hides the rest"),
        ("a.md", "```\n\n$$x = y$$", "never closed"),
    ],
)
def test_no_display_is_lost_in_silence(path, text, cause):
    step, lost = displays("$$a = b$$\n\n" + text, path)
    assert step == "a=b" and cause in lost


@pytest.mark.parametrize("path", ["a.tex", "a.md"])
@pytest.mark.parametrize(("around", "name"), [("$", "aligned"), ("", "align*")])
def test_rows_are_a_display(path, around, name):
    rows = rf"\begin{{{name}}}a&=b\end{{{name}}}"
    assert displays(f"{around}{rows}{around} and $x = y$", path) == [rows]


def test_a_row_of_a_formula_starts_no_block():
    assert displays("So $$ a\n+ b\n- c\n=\n    d\n> e $$", "a.md") == ["a+b-c=d>e"]


def test_an_empty_line_separates_the_equations_of_a_math_directive():
    assert displays("```{math}\na = b\n\nc = d\n```", "a.md") == ["a=b", "c=d"]
    assert displays("```{math}\na = {b\n\nc}\n```", "a.md") == ["a={bc}"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [("a.md", ["c=d"]), ("a.qmd", ["x", "y", "a=b", "c=d"]), ("a.Rmd", ["x", "y", "a=b", "c=d"])],
)
def test_double_dollars_in_a_sentence_are_inline_only_in_kramdown(path, expected):
    assert displays("Take $$x$$ and $$y$$ with $$a = b$$\nand get: $$c = d$$", path) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"a \only<2->{= b} \only<3->{= c}", ["a=b=c"]),
        (r"a = \only<1>{b}\only<2>{c}", ["a=b", "a=c"]),
        (r"a = \only<+>{b}\only<+->{c}\only<.->{d}", ["a=b", "a=cd"]),
        (r"a = \alt<2|handout:0>{b}{c}", ["a=c", "a=b"]),
        (r"a = \temporal<2>{b}{c}{d}", ["a=b", "a=c", "a=d"]),
        (r"a \uncover<2->{= b} \onslide<3> = \color<2>{red} c", [r"a=b=\color{red}c"]),
        (r"a = \only<999>{b}", ["it has more than 50 slides"]),
    ],
)
def test_each_slide_of_an_overlay_is_a_display(formula, expected):
    assert displays(rf"\[ {formula} \]") == expected


def test_a_picture_may_hold_a_display():
    assert displays(r"\begin{tikzpicture} \node {\[ a = b \]}; \end{tikzpicture}") == STEP


def test_escapes_of_markdown_are_undone():
    assert displays(r"$$a\_1\^\* = b$$", "a.md") == ["a_1^*=b"]


def places(**options):
    blocks = load(**options).blocks
    return [(block.span.cell, block.span.line) for block in blocks if isinstance(block, Display)]


def test_a_notebook_counts_cells_and_lines():
    cells = [
        {"cell_type": "markdown", "source": r"$\newcommand{\b}{b}$"},
        {"cell_type": "code", "source": ["'$$x = y$$'"]},
        {"cell_type": "markdown", "source": ["Text\n", "$$a = \\b$$"]},
        {"cell_type": "code", "source": "%%latex\n\n    \\[ c = \\b \\]"},
        {"cell_type": "raw", "source": "$$x = y$$"},
        {"cell_type": "slide", "source": "$$d = \\b$$"},
    ]
    text = json.dumps({"cells": cells})
    assert displays(text, "n.ipynb") == ["a=b", "c=b", "d=b"]
    assert places(path="n.ipynb", text=text) == [(3, 2), (4, 3), (6, 1)]


def test_the_chunks_of_sweave_are_code():
    text = "<<fit, echo=FALSE>>=\nd$x %*% y # \\[ x = y \\] {\n@\n\\[ a = b \\]"
    assert displays(text, "a.Rnw") == STEP
    assert places(path="a.Rnw", text=text) == [(None, 4)]


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"cells": [1]}',
        '{"cells": [{}]}',
        "[" * 100_000,
    ],
)
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(DocumentError, match="notebook"):
        load("n.ipynb", text=text)


def test_encodings_and_line_ends_change_nothing(tmp_path):
    path = tmp_path / "a.tex"
    path.write_bytes(b"\xef\xbb\xbfcaf\xe9\r\n\\[ a\r\n= b \\]\r\n")
    assert displays(path=path) == STEP and places(path=str(path)) == [(None, 2)]


@pytest.mark.parametrize(("encoding", "one", "other"), [("latin-1", "né", "nè"), ("cp1251", "да", "но")])
def test_names_stay_apart_in_any_encoding(tmp_path, encoding, one, other):
    u, v = (rf"u_{{\text{{{name}}}}}" for name in (one, other))
    text = f"% verify: {u}, {v} \\in \\R^n\n\\[ {u} + {v} = {v} + {u} \\] \\[ {u} + {v} = 2 {u} \\]"
    (tmp_path / "a.tex").write_text(text, encoding=encoding)
    assert [step.verdict for step in check_document(str(tmp_path / "a.tex")).steps] == ["proved", "refuted"]


def test_a_binary_or_missing_file_is_refused(tmp_path):
    (tmp_path / "a.tex").write_bytes(bytes(range(256)))
    with pytest.raises(DocumentError, match="not UTF-8 text"):
        load(str(tmp_path / "a.tex"))
    with pytest.raises(DocumentError, match="No such file"):
        load(str(tmp_path / "b.tex"))


def test_unicode_mathematics_is_latex():
    assert spell(tokenize("β̂ ≤ (𝐗ᵀX)⁻¹x₁ ∈ ℝ")) == (
        r"\hat{\beta} \le (\boldsymbol{X}^{\top}X)^{-1}x_{1} \in \mathbb{R}"
    )
