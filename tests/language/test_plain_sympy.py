"""SymPy's functions on our terms, and our terms as plain SymPy."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given, settings

import derive as dv
from derive import LanguageError, language as L, to_sympy
from derive.library import interpolation, select
from tests.formulas.well_shaped import terms
from verify.numeric import as_function

n, d = dv.dimensions("n d")
a, b = dv.scalar("a"), dv.scalar("b")
A, B, X, y = dv.matrix("A", n, n), dv.matrix("B", n, n), dv.matrix("X", n, d), dv.vector("y", n)
REFUSED = """
    diff(T,a) diff(T,z) diff(T) diff(z**2,a) Derivative(T,z).doit() Matrix([T]).diff(z) exp(T).diff(z)
    Piecewise((T,z>0),(0,True)).diff(z) hessian(T,[z]) integrate(T,a) integrate(T,z) integrate(z,a)
    summation(T,(z,0,3)) product(T,(z,0,3)) limit(T,z,0) limit(z,a,0) series(T,z) solve(T,a) solve(T,z)
    linsolve([T],z) expand(T) T.expand() factor(T) collect(T,z) together(T) cse(T) trace(T) det(T) T.det()
    T.trace() Inverse(T) N(T) T.evalf() float(T) lambdify([a,b],T) lambdify([z],T) sqrt(T) log(T) T.has(z)
    T.xreplace({z:1}) Lambda(z,T)(1) T.rank() T.eigenvals() T.diff(a)
"""


@pytest.mark.parametrize("term", [(a + b) ** 2, a * A * (A + B)], ids=["scalar", "matrix"])
@pytest.mark.parametrize("call", REFUSED.split())
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_sympys_algebra_says_to_call_to_sympy(call, term):
    with pytest.raises(LanguageError, match="to_sympy"):
        eval(call, vars(sp) | {"T": term, "a": a, "b": b, "z": to_sympy(a)})


def test_what_needs_no_algebra_works():
    assert A.inv() is A.inverse() is dv.inv(A)
    assert sp.transpose(X) is X.transpose() is X.T
    assert (a * X).free_symbols == {a, X, n, d}
    assert (a * X).has(a) and (a * X).has(L.Product) and not (a * X).has(b, L.Sum)
    assert (a + b).xreplace({a: b}) is b + b
    assert not hasattr(A, "expand")


def test_the_results_are_sympys_own():
    pA, pB, pX, py, pa, pn = map(to_sympy, (A, B, X, y, a, n))
    pairs = [
        (dv.eye(n), sp.Identity(pn)),
        (dv.tr(A * B), sp.Trace(pA * pB)),
        (dv.det(A + a * dv.eye(n)), sp.Determinant(pA + pa * sp.Identity(pn))),
        (2 * A * (B * A) * a, 2 * pa * pA * pB * pA),
        (dv.inv(X.T * X) * X.T * y, (pX.T * pX).inv() * pX.T * py),
        ((A * B).T - A * A, (pA * pB).T - pA * pA),
    ]
    for ours, theirs in pairs:
        assert to_sympy(ours) == theirs == to_sympy(ours) and type(to_sympy(ours)) is type(theirs)
    assert to_sympy(A * B) != pB * pA


def test_an_inverse_that_sympy_would_split_wrongly_is_refused():
    with pytest.raises(LanguageError, match="oblong"):
        to_sympy(dv.inv(dv.kron(X, X.T)))
    assert_lambdified_is_right(dv.inv(dv.kron(A, B)))


def assert_lambdified_is_right(term, change=lambda plain: plain):
    is_wide = interpolation.theta_min in term.parts
    rng, sizes = np.random.default_rng(0), {"n": 5, "d": 7 if is_wide else 3}
    sizes = {each.name: sizes.get(each.name, 2) for each in L.dimensions_of(term)}
    values = {}
    for each in L.dimensions_of(term):
        natural = L.Natural.before(each.name)
        values |= {natural: sizes[each.name] - 1} if natural else {each: sizes[each.name]}
    values |= dict.fromkeys(L.free_indices(term), 2)
    for symbol in L.free_symbols(term):
        shape = [size.at(sizes) for size in symbol.shape]
        values[symbol] = rng.uniform(1, 2) if symbol.shape.is_scalar else rng.normal(size=shape)
    plain = change(to_sympy(term))
    expected = as_function(term)(**{leaf.name: value for leaf, value in values.items()})
    found = sp.lambdify(list(map(to_sympy, values)), plain, "numpy")(*values.values())
    assert np.shape(found)[:1] == np.shape(expected)[:1]
    np.testing.assert_allclose(np.ravel(found), np.ravel(expected), rtol=1e-6, atol=1e-8)


def test_the_library_lambdifies_to_the_right_numbers():
    results = [result for derivation in select() for result in derivation.results]
    compared = 0
    for side in {side for result in results for side in (result.lhs, result.rhs)}:
        try:
            assert_lambdified_is_right(side)
            compared += 1
        except ValueError as error:
            assert "plain SymPy has nothing" in str(error) or "has no value" in str(error)
    assert compared > 100


@pytest.mark.parametrize("change", [sp.expand, sp.simplify, lambda plain: plain.doit()])
def test_a_result_still_lambdifies_after_sympy_has_worked_on_it(change):
    i = dv.index("i", n)
    assert_lambdified_is_right(dv.tr((A + dv.eye(n)) * B) + dv.det(A + B), change)
    assert_lambdified_is_right(dv.product_over(i, y[i] + a), change)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(terms())
def test_random_terms_lambdify_to_the_right_numbers(term):
    try:
        assert_lambdified_is_right(term)
    except ValueError as error:
        assert "plain SymPy has nothing" in str(error) or "has no value" in str(error)
        assume(False)
