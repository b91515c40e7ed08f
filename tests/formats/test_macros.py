import pytest
from outlines import displays, outline, write

from derive.reader.macros.expander import ExpansionError, expand
from derive.reader.tokens import spell, tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\f}[2]{#2+#1} \f{a}b", "b+a"),
        (r"\newcommand*\f[2][p]{#1_#2} \f{a} \f[q]{b}", "p_aq_b"),
        (r"\def\f(#1,#2){#2#1} \f({a,b},c)", "c{a,b}"),
        (r"\def\f#1{\def\g##1{#1##1}} \f a \g b", "ab"),
        (r"\let\old\vec \renewcommand{\vec}[1]{\old{\bm{#1}}} \vec x", r"\vec{\bm{x}}"),
        (r"\def\a{x} \let\b=\a \def\a{y} \b\a", "xy"),
        (r"\def\a{x} \providecommand{\a}{y} \providecommand{\E}{z} \a\E", "xz"),
        (r"\DeclareMathOperator*{\tr}{Tr} \tr", r"\operatorname{Tr}"),
        (r"\DeclarePairedDelimiter\p{(}{)} \p*{a} \p[\big]{b}", r"\left(a\right)\left(b\right)"),
        (r"\DeclarePairedDelimiterX\p[2]{(}{)}{#1;#2} \p{a}{b}", r"\left(a;b\right)"),
        (r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{S}\IfValueTF{#2}{#2}{N}#3} \f*a \f[o]b", "SNaob"),
        (r"\newcommand\f[1][]{E\ifthenelse{\equal{#1}{}}{}{_#1}} \f \f[x]", "EE_x"),
        (r"\newenvironment{e}[1]{(#1}{)} \begin{e}{a}b\end{e}", "(ab)"),
        (
            r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
            r"\def\one#1{\expandafter\def\csname b#1\endcsname{\mathbf{#1}}} \each AB\each \bB",
            r"\mathbf{B}",
        ),
        (r"\def\f{\ifmmode a\else $a$\fi} \ensuremath{\f}", "a"),
        (
            r"\pdv{f}{x} \pdv{x} \norm{v}",
            r"\frac{\partialf}{\partialx}\frac{\partial}{\partialx}\left\lVertv\right\rVert",
        ),
        (r"\def\frac{x} \frac", r"\frac"),
    ],
)
def test_expansion(text, expected):
    assert spell(expand(tokenize(text))).replace(" ", "") == expected


def test_positions_survive_expansion():
    x, hat, _ = expand(tokenize("\\def\\t#1{#1^T}\n\\t{x}"))[1:]
    assert (x.span.line, x.span.column, hat.span.text) == (2, 4, r"\t{x}")


@pytest.mark.parametrize(
    "definition",
    [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\a{\b x}\def\b#1{\b{#1#1}}", r"\def\a{x\b}\def\b{\a}"],
)
def test_a_runaway_macro_is_refused_and_the_rest_is_read(definition):
    with pytest.raises(ExpansionError, match="calls itself"):
        expand(tokenize(definition + r"\a"))
    *refused, last = displays(definition + r"\[ x = \a \]" * 50 + r"\def\c{b} \[ a = \c \]")
    assert len(refused) == 50 and all("calls itself" in message for message in refused)
    assert last == "a=b"


def test_a_macro_may_be_a_display():
    shown = [r"\begin{equation}a=b\end{equation}"]
    assert displays(r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a = b \ee") == shown
    assert displays(r"\newcommand{\eq}[1]{\begin{equation}#1\end{equation}} \eq{a = b}") == shown
    assert displays(r"\NewEnviron{eq}{\begin{equation}\BODY\end{equation}} \begin{eq}a = b\end{eq}") == shown
    assert outline(r"\newenvironment{eq}{\equation}{\endequation}\begin{eq}a = b\end{eq}") == [
        "$$" + shown[0]
    ]


@pytest.mark.parametrize(
    "text",
    ["\\newcommand{\\b}{b}", "$\\def\\b{b}$", "$$\\def\\b{b}$$", "---\nheader-includes:\n- \\def\\b{b}\n---"],
)
def test_macros_in_markdown_are_global(text):
    assert displays(text + "\n\n$$a = \\b$$", "a.qmd") == ["a=b"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (r"{\def\v{y}}", "x"),
        (r"{\gdef\v{y}}", "y"),
        (r"{\def\v{z}{\global\let\v=y}}", "y"),
        (r"\begingroup\def\v{y}\endgroup", "x"),
        (r"\bgroup\def\v{y}\egroup", "x"),
        (r"\begin{center}\def\v{y}}\end{center}", "x"),
        (r"\newenvironment{e}{\def\v{y}}{}\begin{e}\end{e}", "x"),
        (r"\newenvironment{e}{\def\v{y}}{}\begin{e}", "y"),
        (r"$\def\v{y}\v$", "x"),
        (r"\footnote{\def\v{y}}", "x"),
        (r"{\section{A}\def\v{y}}", "x"),
        (r"\def\set{\def\v{y}}\set", "y"),
        (r"\AtBeginDocument{\def\v{y}}", "y"),
        (r"\unknown{a}{\def\v{y}}", "y?"),
        (r"\def\w{y}\edef\v{\w}\def\w{z}", "y"),
        (r"\def\w{y}\edef\v{\noexpand\w}\def\w{z}", "z"),
        (r"\edef\v{\v\v}", "xx"),
        (r"\providecommand\v{y}", "x"),
        (r"\let\v\relax\providecommand\v{y}", "y"),
        (r"\providecommand\log{y}\let\v\log", r"\log"),
        (r"\ifpdf\def\v{y}\fi", "y?"),
        (r"\ifpdf\def\v{x}\fi", "x"),
        (r"\ifpdf\def\v{y}\fi\def\v{z}", "z"),
        (r"\ifpdf\def\w{y}\fi\let\v\w", "y"),
        (r"\ifpdf\def\w{y}\else\def\w{z}\fi\edef\v{\w}", "z?"),
        (r"\ifpdf\def\w{y}\fi\providecommand\w{z}\let\v\w", "z?"),
        (r"\def\v{\ifinner y\else z\fi}", "y?"),
    ],
)
def test_what_a_macro_means_afterwards(text, meaning):
    assert displays(rf"\def\v{{x}} {text} \[ \v \]") == [meaning]


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        (r"\ifnum 2>1 ", True),
        (r"\def\n{12}\ifnum\n<3 ", False),
        (r"\newcounter{c}\setcounter{c}{2}\ifnum\value{c}=2 ", True),
        (r"\newcounter{c}\stepcounter{c}\ifnum\value{c}=0 ", None),
        (r"\setcounter{page}{1}\ifnum\value{page}=1 ", None),
        (r"\ifnum\year>2000 ", None),
        (r"\ifdim\textwidth>3cm ", None),
        (r"\ifodd 3 ", True),
        (r"\ifcase 0 ", True),
        (r"\ifcase 1 ", False),
        (r"\def\blind{1}\if1\blind ", True),
        (r"\def\blind{1}\if0\blind ", False),
        (r"\if0\blind ", None),
        (r"\unless\iftrue ", False),
        (r"\ifdefined\alpha ", True),
        (r"\ifdefined\answers ", None),
        (r"\usepackage{amssymb}\ifdefined\mathbb ", True),
        (r"\documentclass{article}\ifx\chapter\undefined ", True),
        (r"\documentclass{book}\ifx\chapter\undefined ", False),
        (r"\ifx\guard\undefined\def\guard{} ", True),
        (r"\expandafter\ifx\csname sin\endcsname\relax ", False),
        (r"\def\a{x}\def\b{x}\ifx\a\b ", True),
        (r"\def\a{x}\def\b{y}\ifx\a\b ", False),
        (r"\newif\ifa\atrue{\afalse}\ifa ", True),
        (r"\newif\ifa{\global\atrue}\ifa ", True),
        (r"\newif\ifa\ifxetex\atrue\fi\ifa ", None),
    ],
)
def test_conditionals(test, holds):
    expected = {True: ["y"], False: ["n"], None: ["y?", "n?"]}[holds]
    assert displays(test + r"\[y\]\else\[n\]\fi\[z\]") == [*expected, "z"]


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        (r"\newtoggle{t}\iftoggle{t}", False),
        (r"\newtoggle{t}\toggletrue{t}\iftoggle{t}", True),
        (r"\newtoggle{t}\nottoggle{t}", True),
        (r"\iftoggle{t}", None),
        (r"\newboolean{b}\setboolean{b}{true}\ifthenelse{\boolean{b}}", True),
        (r"\newbool{b}\ifthenelse{\boolean{b} \or \not\equal{a}{b}}", True),
        (r"\ifthenelse{\boolean{b} \and 1>2}", False),
        (r"\ifthenelse{\boolean{b} \and 2>1}", None),
        (r"\def\m{a}\ifthenelse{\equal{\m}{a}}", True),
        (r"\ifthenelse{\equal{\jobname}{a}}", None),
        (r"\@ifundefined{alpha}", False),
        (r"\ifdef{\other}", None),
        (r"\usepackage{bm}\@ifpackageloaded{bm}", True),
        (r"\IfFileExists{absent.tex}", False),
    ],
)
def test_conditionals_with_arguments(test, holds):
    expected = {True: ["y"], False: ["n"], None: ["y?", "n?"]}[holds]
    assert displays(test + r"{\[y\]}{\[n\]}\[z\]") == [*expected, "z"]


def test_a_command_that_only_looks_like_a_conditional_casts_no_doubt():
    assert displays(r"\ifoddpage{a}{b} \iffy \[ \ifft x \] \iffalse \[y\] \fi") == [r"\ifftx"]


def test_text_that_may_be_hidden_is_read_with_a_doubt():
    either = r"\ifpdf \def\answer#1{#1} \else \def\answer#1{} \fi \answer{\[y\]} \[z\]"
    assert displays(either) == ["y?", "z"]
    either = r"\ifpdf \includecomment{e} \else \excludecomment{e} \fi \begin{e}\[y\]\end{e} \[z\]"
    assert displays(either) == ["y?", "z"]
    assert displays(r"\ifpdf \endinput \fi \[y\]") == ["y?"]
    assert outline("\\ifpdf $a$\n% verify: b\n\\fi") == ["$a?$", "% b?"]


def test_the_code_of_a_style_file_costs_no_display(tmp_path):
    style = r"""
        \def\again{\ifnum\count0<9 \again\fi} \again \iffalse{\fi \ifodd\pageno $ {
        \def\tablehead#1{\tablehead{#1}} \def\note#1{\@note\iffalse #1} \def\caption{\caption}
        \def\v{x}
    """
    write(tmp_path, {"journal.cls": style})
    text = r"\documentclass{journal} \tablehead{\[a\]} \note{\[b\]} \caption{c} \iftrue \[\v\] \fi"
    assert displays(text, tmp_path / "main.tex") == ["a", "b", "x"]


def test_a_runaway_in_the_prose_of_the_document_is_reported():
    refusal, shown = displays(r"\def\again#1{\again{#1}} \again{\[a\]}")
    assert "calls itself" in refusal and shown == "a"
