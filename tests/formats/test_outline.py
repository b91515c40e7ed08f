"""The words and the structure of a document."""

import random

import pytest
from outlines import outline, write

from derive.reader.formats.document import load
from derive.reader.formats.outline import Close, Note, Open


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Let~$A$ be \emph{tall}\index{x} \cite[p.~3]{k}\vspace*{1em}.", ["Let $A$ be tall ."]),
        (r"Caf\'e, 5\% \textcolor{red}{θ²}", ["Café, 5% θ²"]),
        (r"By \eqref{a}, \cref{b,c} and $(\ref{d})$", ["By <a>, <b>, <c> and <d>"]),
        ("One\nline\n\nTwo", ["One line\n\nTwo"]),
        (r"\section*{On $A$}\paragraph{Next}", ["#1 On $A$", "#4 Next"]),
        (r"Take\footnote{Or not.} it. \[a\]", ["Take it.", "(aside", "Or not.", ")", "$$a"]),
        (r"\documentclass{a}\unknown{b=c^2}\begin{document}Text", ["Text"]),
        (
            r"\newtheorem{ex}{Example}\begin{ex}[Ridge]\label{e}Text\end{ex}",
            ["(example e", "Ridge. Text", ")"],
        ),
        (r"\declaretheorem[name=Lemma]{lm}\begin{lm}\end{lm}", ["(lemma", ")"]),
        (r"\newtcbtheorem{t}{Theorem}{}{th}\begin{t}{Name}{a}\end{t}", ["(theorem th:a", "Name.", ")"]),
        (r"\newenvironment{own}{Start}{}\begin{own}\end{own}", ["(own", "Start", ")"]),
        (
            r"\begin{enumerate}[label=x]\item a \item[ii] b\end{enumerate}",
            ["(enumerate", "(item", "a", ")", "(item", "ii. b", ")", ")"],
        ),
        (r"\begin{frame}[t]{Title}\only<2>{a}\end{frame}", ["(frame", "Title. a", ")"]),
        ("a\n\\begin{proof}\n% verify: \\v\nb\\def\\v{x}\\[c\\]", ["a", "(proof", "% x", "b", "$$c", ")"]),
    ],
)
def test_latex(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.md", "**Let** $A$ be [_tall_](a_b) <b>&amp;</b> `x_1` [@k]", ["Let $A$ be tall & x_1"]),
        ("a.md", "By {eq}`a`, @eq-b, \\@ref(eq:c), $\\eqref{d}$.", ["By <a>, <eq-b>, <eq:c>, <d>."]),
        ("a.md", "## On $A$ {#sec-a}\nTop\n===", ["#2 On $A$", "#1 Top"]),
        ("a.md", "a\n```\ncode\n```\nb", ["a\n\nb"]),
        ("a.md", "- a\n  > b\n- c", ["(item", "a", "(quote", "b", ")", ")", "(item", "c", ")"]),
        ("a.md", "(a) First", ["(a) First"]),
        ("a.qmd", "(a) First\n(b) Second", ["(item", "First", ")", "(item", "Second", ")"]),
        ("a.qmd", "Take^[Or not.] it.", ["Take it.", "(aside", "Or not.", ")"]),
        ("a.qmd", "::: {#thm-a}\n## Name\nText\n:::", ["(theorem thm-a", "Name. Text", ")"]),
        ("a.Rmd", '::: {.lemma #a name="Name"}\nText\n:::', ["(lemma a lem:a", "Name. Text", ")"]),
        ("a.Rmd", "```{proof}\nText\n```", ["(proof", "Text", ")"]),
        ("a.Rmd", "\\begin{lemma}\n\nText\n\n\\end{lemma}", ["(lemma", "Text", ")"]),
        ("a.md", "```{prf:theorem} Name\n:label: a\nText\n```", ["(theorem a", "Name. Text", ")"]),
        ("a.md", "<details>\nText\n</details>\n\n<!-- verify: x -->", ["(details", "Text", ")", "% x"]),
        ("a.qmd", "$$a$$ {#eq-a}\n\n$$b (\\#eq:b)$$", ["$$a eq-a", "$$b eq:b"]),
        ("a.md", "$$a$$ (one)\n\n```{math}\n:label: two\nb\n```", ["$$a one", "$$b two"]),
    ],
)
def test_markdown(path, text, expected):
    assert outline(text, path) == expected


@pytest.mark.parametrize("path", ["a.tex", "a.md"])
def test_a_given_statement_stands_at_its_line(tmp_path, path):
    write(tmp_path, {"given.tex": "% verify: x\n% verify: from line 2\n% verify: y"})
    given = [str(tmp_path / "given.tex")]
    assert outline("one\ntwo", path, given=given) == ["% x", "one", "% y", "two"]
    assert all(b.is_given for b in load(path, text="one\ntwo", given=given).blocks if isinstance(b, Note))


SOLID = r"""
{ } $ $$ [ ] < > # ` ``` ::: - = a é² % <!-- --> <div> </div> <h2> </h2> ^[ (a) --- ```{note} ```{math}
:::{#thm-a} :::{math} \[ \] \begin{proof} \end{proof} \begin{align} \end{align} \begin{document}
\begin{verbatim} \begin{math} \item \footnote \section \label \def\a \a \edef\a \let \ifpdf \ifx \if
\ifnum \ifcase \else \fi \ifthenelse \csname \endcsname \expandafter \only<2> \alt \input \documentclass
\' \newenvironment{proof} \excludecomment{proof} \newtheorem \global \unless
"""
SPACED = ("\n", "\n", "\n\n", "\t", " ", "    ", "- ", "> ", ": ", "# ", "!!! a", "[^a]: ", "% verify: ")
PIECES = (*SOLID.split(), *SPACED)


@pytest.mark.parametrize("name", ["a.tex", "a.md", "a.qmd"])
def test_scopes_are_balanced_in_any_text(tmp_path, name):
    generator = random.Random(0)
    for _ in range(600):
        text, depth = "".join(generator.choices(PIECES, k=25)), 0
        for block in load(str(tmp_path / name), text=text).blocks:
            depth += isinstance(block, Open) - isinstance(block, Close)
            assert depth >= 0, text
        assert depth == 0, text
