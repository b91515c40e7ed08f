"""Which signs of a display are steps, and what their sides are."""

import pytest

from tests.documents.verdicts import verdicts

CHAIN = ["a|=|b", "b|=|c"]
TWO = ["a|=|b", "c|=|d"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ a = b = c \]",
        r"$$a = b = c.$$",
        r"\[ a = b \] \[ = c \]",
        r"\[ a \] which is \[ = b = c \]",
        r"\[ a = b = \] \[ c \]",
        r"\begin{equation}\label{x=1} a = b = c \tag{$*$} \end{equation}",
        r"\begin{align*} a &= b \\ &= c \\ \end{align*}",
        r"\begin{align} a &= b, \nonumber \\[2pt] &= c \; . \end{align}",
        r"\begin{align} a &= b = \\ &= c \end{align}",
        r"\begin{align} & a \\ &= b \\ &= c \end{align}",
        r"\begin{align} a ={}& b \\ {}={}& c \end{align}",
        r"\begin{eqnarray} a & = & b \\ & = & c \end{eqnarray}",
        r"\begin{IEEEeqnarray}{rCl} a & = & b \\ & = & c \end{IEEEeqnarray}",
        r"\begin{alignat}{2} a &= b &\quad& \text{why} \\ &= c && \text{(by $x = y$)} \end{alignat}",
        r"\begin{multline} a = b \\ = c \end{multline}",
        r"\begin{subequations}\begin{gather} a = b \\ = c \end{gather}\end{subequations}",
        r"\[ \begin{array}{rcl} a &=& b \\ &=& c \end{array} \]",
        r"\[ \begin{aligned}[t] a &= b && x = y \\ &= c \end{aligned} \]",
        r"\begin{align} a &= b \quad \text{since } x = y \\ &= c \qquad (2) \end{align}",
        r"\begin{align} a &= b \, (\text{since } x = y) \\ &= c \quad \text{linearity} \end{align}",
        r"\begin{align} a &= b \\ \intertext{and so, as $x = y$,} &= c \end{align}",
        r"\begin{align} a &= b, \quad i = 1, \dots, n \\ &= c \quad \forall x \in \mathbb{R} \end{align}",
        r"\[ a \overset{\eqref{e}}{=} b \stackrel{(ii)}{=} c \]",
        r"\[ \boxed{a = {\color{red} b = c}} \]",
        r"\[ \textcolor{blue}{a = b} \mathrel{=} c \phantom{= d} \]",
        r"\[ \text{Step one: } a = b \ (3.2) \\ = c \eqno(4) \]",
        r"\begin{align} a &\overbrace{=}^{x} b \quad | \cdot 2 \\ \uncover<2>{&\xlongequal y c} \end{align}",
        "\\[ a = b % = x\n = c \\]",
    ],
)
def test_a_chain_is_the_same_in_every_layout(links, text):
    assert links(text) == CHAIN


@pytest.mark.parametrize(
    "body",
    [
        r"a = b, c = d",
        r"a = b; \quad c = d",
        r"a = b \qquad c = d",
        r"a = b \hskip 1.5cm c = d",
        r"a = b \;\;\; c = d",
        r"a = b \quad\text{and}\quad c = d",
        r"a = b \quad and \quad c = d",
        r"a = b \text{, where } c = d",
        r"a = b \Rightarrow c = d",
        r"a = b \quad \rightarrow \quad c = d",
        r"a &= b \\ c &= d",
        r"a &= b & c &= d",
        r"\left\{ \begin{array}{l} a = b \\ c = d \end{array} \right.",
        r"\begin{cases} a = b \\ c = d \end{cases}",
        r"H_0: a = b, \quad H_1: c = d",
    ],
)
def test_separate_equations_stay_apart(links, body):
    assert links(rf"\begin{{align}} {body} \end{{align}}") == TWO


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a &= b \\ &\quad + c \\ &= d", ["a|=|b+c", "b+c|=|d"]),
        (r"a &= b + \\ & + c", ["a|=|b+c"]),
        (r"a &= b - \\ & c", ["a|=|b-c"]),
        (r"a &= b && \text{why} \\ &\phantom{=} - c", ["a|=|b-c"]),
        (r"a &= \left( b \right. \\ & \left. + c \right)", [r"a|=|\left(b+c\right)"]),
        (r"a &= b \\ & - c = d", ["a|=|b-c", "b-c|=|d"]),
        (r"a = 2 \text{ tr } A", [r"a|=|2\text{tr}A"]),
        (r"a \; b = [c \; d]", [r"ab|=|[c\;d]"]),
        (r"a = 2 (3)", ["a|=|2(3)"]),
        (r"a = 0 \\ -b + c = 0", ["a|=|0", "-b+c|=|0"]),
        (r"a &= b & c &= d \\ &= e & &= f", ["a|=|b", "b|=|e", "c|=|d", "d|=|f"]),
        (r"\sum_{i=1}^n a = P(x = 1, y < 2)", [r"\sum_{i=1}^na|=|P(x=1,y<2)"]),
        (r"a &= (b \\ &= c)", ["a|=|(b", "(b|=|c)"]),
        (r"<a, b> = c", [r"\langlea,b\rangle|=|c"]),
        (r"a < b \le c >= d", ["a|<|b", r"b|\le|c", r"c|\ge|d"]),
        (r"a = b \approx c \to 0", ["a|=|b", r"b|\approx|c", r"c|\to|0"]),
        (r"\text{total error} = a + \text{small terms}", [r"\text{totalerror}|=|a+\text{smallterms}"]),
        (r"\mathbf{a = b}", [r"\mathbf{a}|=|\mathbf{b}"]),
        (r"a \coloneqq 0.5 =: b", ["a|=|0.5", "0.5|=|b"]),
        (r"A : B = c", ["A:B|=|c"]),
        (r"\begin{bmatrix} a & b \\ c & d \end{bmatrix} = M", [r"\begin{bmatrix}a&b\\c&d\end{bmatrix}|=|M"]),
    ],
)
def test_sides(links, body, expected):
    assert links(rf"\begin{{align}} {body} \end{{align}}") == expected


def test_a_sum_may_break_anywhere(links):
    assert links(r"\begin{multline} a = b \\ - c = d \end{multline}") == ["a|=|b-c", "b-c|=|d"]
    assert links(r"\[ a = b \] \[ + c = d \]") == ["a|=|b+c", "b+c|=|d"]


@pytest.mark.parametrize(
    "body",
    [
        r"a = b \quad \text{if } c \text{ is small}",
        r"a &= (b) \\ & (c + d)",
        r"a \overset{n \to \infty}{=} b",
    ],
)
def test_a_qualified_or_broken_claim_is_in_doubt(steps_of, body):
    assert steps_of(rf"\begin{{align}} {body} \end{{align}}")[0].doubts
    assert not steps_of(r"\begin{align} a = b \quad \text{by } c = 0 \end{align}")[0].doubts


def test_an_equation_inside_an_unknown_command_is_reported(links):
    lost = "an equation stands inside something that was not read"
    assert links(r"\[ \mybox{a = b} \]") == links(r"\[ \left( a = b \right) \]") == [lost]
    assert links(r"\[ P(a = b) \]") == []
    assert links(r"\begin{gather} c = d, \\ \mybox{a = b} \end{gather}") == [lost, "c|=|d"]


def test_a_step_has_the_place_of_its_sign_and_the_authors_text(steps_of):
    first, second = steps_of("\\def\\T{^\\top}\n\\begin{align}\n  A\\T &= B \\\\\n  &\\leq C\n\\end{align}")
    assert (first.span.line, first.span.column, first.lhs) == (3, 8, r"A\T")
    assert (second.span.line, second.span.column, second.span.text) == (4, 4, r"\leq")


@pytest.mark.parametrize(
    "decorated",
    [
        r"\pause a",
        r"\color[rgb]{1,0,0} a",
        r"a \hspace*{-1pt}",
        r"\mkern-3mu a",
        r"a \footnote{a note}",
        r"\Aboxed{a}",
        r"\smash[b]{a}",
        r"\textcolor[gray]{0.5}{a}",
    ],
)
def test_presentation_is_dropped_alike_at_the_top_level_and_inside_braces(decorated):
    sides = [
        f"b + a = b + {decorated}",
        rf"\frac{{b + {decorated}}}{{1}} = a + b",
        f"b - a = b + {decorated}",
    ]
    assert verdicts("".join(f"% verify: claim\n\\[ {each} \\]\n" for each in sides)) == "++x"


def test_an_argument_that_is_never_closed_hides_nothing():
    assert verdicts(r"\[ a + b = b + a \phantom{ + 1 \]") == "?"
