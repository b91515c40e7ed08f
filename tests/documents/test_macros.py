import pytest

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
def test_a_runaway_macro_is_refused_and_the_rest_is_read(steps_of, definition):
    with pytest.raises(ExpansionError, match="calls itself"):
        expand(tokenize(definition + r"\a"))
    steps = steps_of(definition + r"\[ x = \a \]" * 50 + r"\def\c{b} \[ a = \c \]")
    assert all("calls itself" in step.error.message for step in steps[:50])
    assert spell(steps[50].link.rhs) == "b"


def test_a_macro_may_be_a_display(links):
    assert links(r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a = b \ee") == ["a|=|b"]
    assert links(r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{a &= b}") == ["a|=|b"]


def test_macros_in_markdown(links):
    assert links("\\newcommand{\\b}{b}\n\n$$\\def\\a{a}$$\n\n$$\\a = \\b$$", "a.qmd") == ["a|=|b"]


@pytest.fixture
def project(tmp_path):
    def write(**contents):
        for name, text in contents.items():
            path = tmp_path / "paper" / name.replace("__", "/").replace("_", ".")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / "paper"

    return write


def test_inputs_and_local_packages(steps_of, project):
    folder = project(
        main_tex="\\usepackage[x]{amsmath,own}\n\\input defs \\include{ch/one}",
        own_sty=r"\def\a@b{a} \def\a{\a@b} \[ x = y \]",
        defs_tex=r"\def\b{b}",
        ch__one_tex="\n\\[ \\a = \\b \\]",
    )
    (step,) = steps_of(path=folder / "main.tex")
    assert (step.span.file, step.span.line) == (str(folder / "ch/one.tex"), 2)
    assert spell([*step.link.lhs, *step.link.rhs]) == "ab"


def test_a_chapter_takes_its_macros_from_the_root_or_a_file(links, project):
    folder = project(
        main_tex=r"\def\b{b} \[ x = y \] \input{ch/one} \def\b{c}",
        ch__one_tex="% !TEX root = ../main.tex\n\\[ a = \\b \\]",
        ch__two_tex=r"\[ a = \b \]",
    )
    assert links(path=folder / "ch/one.tex") == ["a|=|b"]
    assert links(path=folder / "ch/two.tex", macros=[str(folder / "main.tex")]) == ["a|=|c"]


def test_input_stays_in_the_project(links, project):
    folder = project(main_tex="")
    secret = folder.parent / "secret.tex"
    secret.write_text(r"\[ x = y \]")
    (folder / "link.tex").symlink_to(secret)
    for text in (
        r"\input{../secret}",
        rf"\input{{{secret}}}",
        r"\input{link}",
        "% !TEX root = ../secret.tex",
    ):
        (message,) = links(text, folder / "main.tex")
        assert "outside the project" in message


def test_a_missing_or_circular_input_is_reported(links, project):
    folder = project(main_tex=r"\input{gone} \input{main} \[ a = b \]")
    missing, circular, step = links(path=folder / "main.tex")
    assert "no such file" in missing and "includes itself" in circular and step == "a|=|b"


def test_inputs_that_multiply_are_cut_off(links, project):
    folder = project(**{f"f{k}_tex": rf"\input{{f{k + 1}}}" * 10 for k in range(12)}, f12_tex="")
    assert "the limit is 500 included files" in links(path=folder / "f0.tex")[0]
