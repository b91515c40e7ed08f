"""What SymPy assumes of a symbol or says with `Q` is kept with its meaning, or refused."""

from contextlib import suppress

import numpy as np
import pytest
import sympy as sp
from sympy import Q

import derive as dv
from derive import Claim, LanguageError, to_sympy
from verify import check

n, x = sp.symbols("n x")
A, v = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("v", n, 1)
NUMBERS = (-2, -sp.sqrt(2), -sp.S.Half, 0, sp.S.Half, 1, 2, 4, sp.pi)
FACTS = sorted({*sp.S.One.assumptions0, *sp.Symbol("x", zero=True).assumptions0, "polar", "antihermitian"})


def unevaluated(relation, lhs, rhs):
    return relation(lhs, rhs, evaluate=False)


@pytest.mark.parametrize("value", [True, False])
@pytest.mark.parametrize("fact", FACTS)
def test_a_kept_assumption_allows_the_real_numbers_that_sympy_allows(fact, value):
    symbol = sp.Symbol("x", **{fact: value})
    with suppress(LanguageError):
        stated = [to_sympy(each) for each in Claim(unevaluated(sp.Eq, symbol, 1)).given]
        assert symbol.is_real or not (symbol.is_complex or symbol.is_extended_real)
        for number in map(sp.sympify, NUMBERS):
            is_allowed = all(each.subs(*each.free_symbols, number) for each in stated)
            assert is_allowed == (getattr(number, f"is_{fact}") is value), number


@pytest.mark.parametrize(
    ("assumed", "words"),
    [
        ({"complex": True}, "may be complex"),
        ({"imaginary": True}, "not a real number"),
        ({"extended_positive": True}, "may be infinite"),
        ({"noninteger": True, "real": True}, "noninteger cannot be stated"),
        ({"integer": False}, "noninteger cannot be stated"),
        ({"rational": True}, "rational cannot be stated"),
        ({"prime": False, "integer": True, "positive": True}, "not prime cannot be stated"),
    ],
)
def test_an_assumption_that_cannot_be_kept_is_named(assumed, words):
    w = sp.Symbol("w", **assumed)
    with pytest.raises(LanguageError, match=words):
        check(unevaluated(sp.Eq, abs(w) ** 2, w**2))


@pytest.mark.parametrize(
    ("assumed", "relation", "verdict"),
    [
        ({"zero": False}, sp.Ne, "proved"),
        ({"negative": False}, sp.Ge, "proved"),
        ({"negative": False}, sp.Gt, "refuted"),
        ({"extended_positive": True, "finite": True}, sp.Gt, "proved"),
        ({"complex": True, "real": True}, sp.Ge, "refuted"),
    ],
)
def test_a_sign_is_kept_however_it_is_said(assumed, relation, verdict):
    assert check(unevaluated(relation, sp.Symbol("w", **assumed), 0)).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (sp.Eq(A.T, A), [Q.positive_definite(A)], "refuted"),
        (sp.Eq(A.T, A), [Q.positive_definite(A) & Q.symmetric(A)], "proved"),
        (sp.Trace(v.T * A * v) >= 0, [Q.positive_definite(A)], "proved"),
        (sp.Trace(v.T * A * v) >= 0, [Q.invertible(A)], "refuted"),
        (sp.Trace(A) > 0, [Q.positive_definite(A)], "proved"),
        (Q.invertible(A), [Q.positive_definite(A)], "proved"),
        (sp.Determinant(A) > 0, [Q.positive_definite(A), Q.symmetric(A)], "proved"),
        (Q.positive_definite(A.T), [Q.positive_definite(A)], "proved"),
        (Q.positive_definite(sp.ImmutableMatrix([[1, 1], [-1, 1]])), [], "proved"),
        (Q.positive_definite(sp.ImmutableMatrix([[1, 3], [0, 1]])), [], "refuted"),
    ],
)
def test_sympys_positive_definite_does_not_include_symmetry(claim, given, verdict):
    assert check(claim, given).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        (sp.Eq(A.T, A), [Q.complex_elements(A)], "Q.complex_elements cannot be stated"),
        (sp.Ne(x, 1), [Q.even(x)], "Q.even cannot be stated"),
        (x > 0, [Q.positive(x) | Q.zero(x)], "one predicate at a time"),
        (x > 0, [~Q.negative(x)], "one predicate at a time"),
        (x > 0, [sp.Symbol("x", positive=True) < 1], "both written x"),
        (x * v[x, 0] ** 2 >= v[x, 0] ** 2, [x >= 1], "every position"),
        (v[sp.Symbol("i", positive=True, integer=True), 0] > 0, [], "cannot be positive"),
        (sp.Trace(sp.Identity(sp.Symbol("k", nonpositive=True))) > 0, [], "cannot be nonpositive"),
    ],
)
def test_no_hypothesis_is_dropped_or_given_to_another_symbol(claim, given, words):
    with pytest.raises(LanguageError, match=words):
        check(claim, given)


def test_what_goes_to_sympy_equals_sympys_own():
    size = dv.dimension("n")
    matrix = dv.matrix("A", size, size)
    identity, plain = sp.Identity(to_sympy(size)), to_sympy(matrix)
    assert to_sympy(dv.eye(size)) == identity != to_sympy(dv.eye(size + 1))
    assert (to_sympy(dv.eye(size)) - identity).doit().is_ZeroMatrix
    own = sp.log(sp.Trace(plain) + sp.Determinant(plain + identity))
    ours = to_sympy(dv.log(dv.tr(matrix) + dv.det(matrix + dv.eye(size))))
    assert ours == own
    assert sp.lambdify([plain, to_sympy(size)], ours, "numpy")(np.eye(2), 2) == pytest.approx(np.log(6))


def test_a_product_over_an_index_can_be_computed():
    size = dv.dimension("n")
    vector, i = dv.vector("x", size), dv.index("i", size)
    product = to_sympy(dv.product_over(i, vector[i] + i))
    assert sp.lambdify([to_sympy(vector), to_sympy(size)], product, "numpy")(np.array([[2], [5]]), 2) == 21
