"""Each spelling reads as its plainest form, and each refusal names its cause and its place."""

from pathlib import Path

import pytest

from derive.language.printing import text
from derive.reader.formula import ShapeClash, Unreadable, read_scope
from derive.reader.formula.parsing.vocabulary import NO_MACROS
from derive.reader.macros.expander import expand
from derive.reader.tokens import tokenize

SCOPE = read_scope(
    [
        r"A, B \in \mathbb{R}^{n \times n}",
        r"X \in \mathbb{R}^{n \times d}",
        r"x, y, u, v \in \mathbb{R}^n",
        r"w, w^*, w^{(t)}, \hat\beta^{ridge}, \Delta w, \phi(y) \in \mathbb{R}^d",
        r"a, b \in \mathbb{R}",
        "u, v are random",
        r"z_i^\top are the rows of X",
        r"z^{(i)\top} are the rows of X",
        r"f(x) := x^\top A x",
        "g(a) := a^3",
        r"RSS := y^\top y",
        r"\hat{w} := X^+ y",
    ]
)

# Each line holds a term as plain text, and then the ways to write it.
SPELLINGS = Path(__file__).with_name("spellings.txt").read_text(encoding="utf-8")
ROWS = [line.split(" ; ") for line in SPELLINGS.splitlines()]


@pytest.mark.parametrize(("plain", "written"), [(plain, each) for plain, *others in ROWS for each in others])
def test_a_spelling(plain, written):
    assert text(SCOPE.term(expand(tokenize(written)))) == plain


@pytest.mark.parametrize(
    ("written", "cause", "place"),
    [
        (r"A + \foo{B}", "not known", r"\foo"),
        (r"A + \int B", "integrals", r"\int B"),
        (r"x_1 - \dots + x_2", "dots", r"x_1 - \dots + x_2"),
        (r"\max_a g(a)", "optima", r"\max_a g(a)"),
        ("(A + B", "never closed", "("),
        ("A + B]", "no partner", "]"),
        ("A +", "missing", "+"),
        (r"A \text{ if } a", "words", r"\text{ if }"),
        (r"\|A\|", "norm of a matrix", r"\|A\|"),
        (r"\|x\|_0", "Euclidean", r"\|x\|_0"),
        (r"\exp(A)", "n×n", r"\exp(A)"),
        (r"x \times y", "two columns", r"x \times y"),
        ("a^10", "braces", "^10"),
        (r"1\,00", "side by side", r"1\,00"),
        (r"\sum_{i=1}^d x_i", "runs to d", "x_i"),
        (r"\underbrace{x}_\unknown{y}", "label", r"\unknown"),
        (r"\mathrm{d}A", "unknown", r"\mathrm{d}A"),
        (r"A \otimes B \circ A", "which product", r"\circ"),
        (r"B {}^tA", "on the left", "{"),
        (r"(g \circ f)(x)", "composition", r"g \circ f"),
        (r"\prod_{j \neq i} x_j", "range", r"\prod_{j \neq i} x_j"),
        ("f(x, y)", "1 argument", "f(x, y)"),
        ("g^{-1}(a)", "inverse function", "g^{-1}(a)"),
    ],
)
def test_a_refusal(written, cause, place):
    with pytest.raises(Unreadable) as refusal:
        SCOPE.term(tokenize(written))
    assert cause in refusal.value.message + refusal.value.help
    assert refusal.value.span.text == place


@pytest.mark.parametrize(
    ("written", "message", "place"),
    [
        ("A + X X", "cannot multiply n×d by n×d", "X X"),
        ("a (A + X)", "cannot add n×n and n×d", "A + X"),
        ("A X^{-1}", "an inverse needs a square matrix, not n×d", "X^{-1}"),
        (r"\frac{A}{x}", "cannot divide n×n by n×1", r"\frac{A}{x}"),
        (r"\langle x, w \rangle", "cannot take the inner product of n×1 and d×1", r"\langle x, w \rangle"),
        ("I_d + A", "cannot add d×d and n×n", "I_d + A"),
        ("f(w)", "this function cannot take d×1", "f(w)"),
        (r"\begin{pmatrix} A & X^T \end{pmatrix}", "a block is d×n where n×n is needed", "X^T"),
    ],
)
def test_a_clash_names_both_shapes(written, message, place):
    with pytest.raises(ShapeClash) as clash:
        SCOPE.term(tokenize(written))
    assert (clash.value.message, clash.value.span.text) == (message, place)


def test_the_commands_that_skip_expansion_are_no_macros():
    tokens = tokenize(" ".join(sorted(NO_MACROS)))
    assert expand(tokens) == tokens
