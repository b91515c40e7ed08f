"""Whatever is written, the reader answers with a reading or with a refusal that has a cause."""

from contextlib import suppress

import pytest
from hypothesis import given, settings, strategies as st
from well_shaped import SYMBOLS, terms

from derive.language.printing import definition, latex
from derive.reader.formula import (
    FormulaError,
    Link,
    StatementOrigin,
    SymbolScope,
    Unreadable,
    read_scope,
    read_term,
)
from derive.reader.tokens import tokenize

SCOPE = read_scope(
    [
        *(definition(symbol) for symbols in SYMBOLS.values() for symbol in symbols),
        r"\varepsilon is random",
        r"x_i^\top are the rows of X",
        r"z := X\theta + \varepsilon",
        r"f(\theta) := \|z - X\theta\|^2",
        r"e_i := y_i - a",
    ]
)
PIECES = r"""
    A X y a z f e x q Q n d i j k t T I E 0 1 2 12 .5 \theta \varepsilon \pi \delta + - / * , ; . ' ! & \\
    ( ) ( ) [ ] { } { } \{ \} | | \| \| ^ ^ _ _ _i _{ij} _1 ^T ^2 ^{-1} ^{(i)} ^+ ^* = := < >
    \le \succ \in \sim
    \left \right \big \left. \right| \langle \rangle \mid \cdot \times \otimes \circ \over \frac \frac{d}{d
    \sqrt \hat \mathbf \mathrm \text \bf \mathbb{E} \mathbb{R} \mathcal{N} Var tr diag vec rank \det \log \exp
    \sum \sum_{i=1}^n \prod \lim \to \infty \nabla \partial \begin{bmatrix} \end{bmatrix} \begin \underbrace
    \overset \phantom \color \quad \dots \unknown é $ ~ is are the rows of entries i.i.d. random symmetric and
""".split()  # noqa: SIM905
SOUP = st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join)


@st.composite
def damaged(draw):
    """A well-formed formula with one stretch replaced."""
    texts = [token.text for token in tokenize(latex(draw(terms(depth=2))))]
    start = draw(st.integers(0, len(texts)))
    texts[start : start + draw(st.integers(0, 2))] = draw(st.lists(st.sampled_from(PIECES), max_size=2))
    return " ".join(texts)


def use_in_every_way(scope, left, right):
    lhs, rhs = tokenize(left), tokenize(right)
    origin = StatementOrigin(left, None)
    for helper in (scope.target, scope.mentions, scope.is_zero):
        helper(lhs)
    later = [scope.doubt(lhs, origin)]
    for tokens in (lhs, *(tokenize(f"{left} {verb} {right}") for verb in (":=", "=", r"\in", "is"))):
        with suppress(FormulaError):
            later.append(scope.state(tokens, origin))
    for each in later:
        assert isinstance(each.definitions, tuple)
        try:
            readings = each.read(Link(lhs, "=", rhs))
        except Unreadable as refusal:
            assert refusal.message
        else:
            assert readings and all(
                (reading.claim is None) != (reading.clash is None) for reading in readings
            )


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.sampled_from([SCOPE, SymbolScope()]), SOUP | damaged(), SOUP | damaged())
def test_no_input_escapes_as_another_error(scope, left, right):
    use_in_every_way(scope, left, right)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("(" * 5000 + "a" + ")" * 5000, "tokens"),
        ("(" * 2000 + "a" + ")" * 2000, "nested"),
        ("{" * 2000 + "a" + "}" * 2000, "nested"),
        ("({" * 45 + "a+a" + "})" * 45, "nested"),
        (r"\log" * 500 + " a", "nested"),
        (r"\frac1" * 1000 + " a", "nested"),
        (r"\sum_i" * 1000 + " a", "nested"),
        ("a^" * 2000 + "a", "levels"),
        ("-" * 2000 + "a", "levels"),
        ("a/" * 2000 + "a", "levels"),
        ("9^{9^{9^9}}", "exponent"),
        ("1" * 500, "digits"),
        ("I_{100000}", "size"),
        (r"\otimes ".join(f"I_{{n+{letter}}}" for letter in "bcghmpquvx"), "size"),
    ],
    ids=lambda value: value[:12],
)
def test_past_a_limit_the_formula_is_refused(formula, cause):
    with pytest.raises(Unreadable, match=cause):
        read_term(formula, [r"a \in \mathbb{R}"])


def test_within_the_limits_the_formula_is_read():
    assert read_term("(" * 30 + "a" + ")" * 30, [r"a \in \mathbb{R}"]).name == "a"
    assert len(read_term("+".join("a" * 1000), [r"a \in \mathbb{R}"]).terms) == 1000
