from decimal import Decimal

import numpy as np
import pytest
import sympy as sp

import derive as dv
from derive import Claim, Derivation, LanguageError, ShapeError, equal, language as L, to_sympy
from derive.language.conversion import as_statement, from_sympy
from derive.library import ols

n, d, a, b = sp.symbols("n d a b")
X, y = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("y", n, 1)
A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
i = sp.Symbol("i", integer=True)


@pytest.mark.parametrize(
    ("plain", "shown"),
    [
        ((X.T * X).I * X.T * y, "(XᵀX)⁻¹Xᵀy"),
        (sp.Symbol("sigma") ** 2 * d / n, "dσ²/n"),
        (sp.sin(a), "sin(a)"),
        (a - 2 * b / 3, "a − 2b/3"),
        (-a / b**2, "−a/b²"),
        (b / sp.sqrt(a), "b/√a"),
        (sp.Float("0.1") * a, "0.1a"),
        (A - B / 2, "A − B/2"),
        (A**-2, "A⁻²"),
        (sp.Trace(A * B) + sp.Determinant(A), "det(A) + tr(AB)"),
        (sp.Identity(n) + sp.OneMatrix(n, n), "Iₙ + 𝟏_(n×n)"),
        (sp.BlockMatrix([[A, y], [y.T, sp.ZeroMatrix(1, 1)]]), "[A, y; yᵀ, 0]"),
        (sp.Matrix([[1, a], [0, sp.pi]]), "[1, a; 0, π]"),
        (sp.KroneckerProduct(A, B, X), "(A ⊗ B) ⊗ X"),
        (sp.HadamardProduct(A, B), "A ∘ B"),
        (sp.log(abs(a)) + sp.E, "exp(1) + log(|a|)"),
        (sp.log(a, 2, evaluate=False), "log(a)/log(2)"),
        (A[0, n - 1], "A₁ₙ"),
        (sp.Sum(A[i, i], (i, 0, n - 1)), "∑ᵢ Aᵢᵢ"),
        (sp.Sum(i * y[i, 0], (i, 0, n - 1)), "∑ᵢ (i − 1)yᵢ"),
    ],
)
def test_plain_sympy_is_read_as_it_prints(plain, shown):
    assert str(from_sympy(plain)) == shown


def test_a_symbol_in_a_shape_is_a_dimension():
    assert from_sympy(X) is ols.X is dv.matrix("X", n, d)
    assert from_sympy(sp.Trace(A) / n).denominator is ols.n
    assert from_sympy(n) is dv.scalar("n")
    assert Claim(equal(sp.Trace(sp.Identity(n)), n)).statement.rhs is ols.n


@pytest.mark.parametrize("ill_formed", [sp.MatAdd(X, X.T), sp.Trace(X)])
def test_shapes_that_sympy_lets_pass_are_refused(ill_formed):
    with pytest.raises(ShapeError, match="n×d"):
        from_sympy(ill_formed)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("a + b", "never evaluated"),
        (None, "NoneType"),
        (True, "bool"),
        (np.eye(2), "ndarray"),
        (sp.zeta(a), "zeta"),
        (sp.Derivative(a**3, (a, n)), "Derivative"),
        (float("nan"), "not a real number"),
        (Decimal("1e999999999"), "digits"),
        (Decimal("1e-999999999"), "digits"),
        (sp.oo, "Infinity"),
        (sp.I * a, "ImaginaryUnit"),
        (sp.Symbol("P", commutative=False), "MatrixSymbol"),
        (sp.Symbol("k", even=True), "even"),
        (sp.Symbol("x1") - sp.Symbol("x_1"), "both written"),
        (sp.Sum(y[i, 0], (i, 1, n - 1)), "all the positions"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(value, words):
    with pytest.raises(LanguageError, match=words):
        L.as_term(value)


def test_a_deep_tree_is_refused():
    deep = a
    for _ in range(200):
        deep = sp.Add(deep, b, evaluate=False)
    with pytest.raises(L.TooLarge):
        from_sympy(deep)


def test_dummies_of_one_name_stay_apart():
    assert from_sympy(sp.Dummy("t")) is not from_sympy(sp.Dummy("t"))


@pytest.mark.parametrize(
    ("plain", "shown"),
    [
        (sp.Eq(A * B, B * A), "AB = BA"),
        (sp.Ne(a, 0), "a ≠ 0"),
        (a <= b, "a ≤ b"),
        (sp.Q.symmetric(A), "A is symmetric"),
        (sp.Q.positive(a), "a > 0"),
    ],
)
def test_statements(plain, shown):
    assert str(as_statement(plain)) == shown


@pytest.mark.parametrize("decided", [A == B, sp.Eq(a, a)])
def test_a_relation_that_was_already_decided_is_refused(decided):
    with pytest.raises(LanguageError, match=r"equal\(a, b\)"):
        as_statement(decided)


@pytest.mark.parametrize(
    ("assumed", "stated"),
    [
        ({"positive": True}, ["c > 0"]),
        ({"nonnegative": True}, ["c ≥ 0"]),
        ({"nonzero": True}, ["c ≠ 0"]),
        ({"real": True}, []),
    ],
)
def test_assumptions_reach_the_claim_through_our_operators(assumed, stated):
    claim = Claim(equal(dv.sqrt(sp.Symbol("c", **assumed) ** 2), dv.scalar("c")))
    assert list(map(str, claim.given)) == stated
    assert L.free_symbols(claim.statement) == (dv.scalar("c"),)


def test_assumptions_hold_for_the_rest_of_a_chain():
    c = sp.Symbol("c", positive=True)
    chain = Derivation("mine").start(dv.sqrt(c**2)).equals(c).above(0)
    assert chain.steps[-1].claim.given == (dv.scalar("c") > 0,)


def test_an_integer_must_be_a_dimension():
    k = sp.Symbol("k", integer=True)
    assert Claim(equal(sp.Trace(sp.Identity(k)), k)).statement.rhs is dv.dimension("k")
    with pytest.raises(L.Unsupported, match="positive too"):
        Claim(dv.scalar("x") * k >= 0)


def evaluated(term, **values):
    plain = to_sympy(term)
    symbols = sorted(plain.free_symbols | set(map(to_sympy, L.dimensions_of(term))), key=str)
    return sp.lambdify(symbols, plain, "numpy")(*(values[str(symbol)] for symbol in symbols))


def test_results_become_numpy_functions():
    rng = np.random.default_rng(0)
    design, truth, noise = rng.normal(size=(7, 3)), rng.normal(size=(3, 1)), rng.normal(size=(7, 1))
    values = {"X": design, "theta_star": truth, "varepsilon": noise, "n": 7, "d": 3, "sigma": 2, "lamda": 0.5}
    labels = design @ truth + noise
    fit = np.linalg.lstsq(design, labels)[0]
    assert evaluated(ols.theta_hat, **values) == pytest.approx(fit)
    assert evaluated(ols.R_n(ols.theta_hat), **values) == pytest.approx(np.mean((labels - design @ fit) ** 2))
    assert evaluated(ols.excess_risk.result.rhs, **values) == pytest.approx(12 / 7)
    assert evaluated(ols.variance.result.rhs, **values) == pytest.approx(4 * np.linalg.inv(design.T @ design))
    assert evaluated(dv.sum_over(ols.i, ols.eps[ols.i] ** 2), **values) == pytest.approx(np.sum(noise**2))
    assert evaluated(1 + ols.eps.T * ols.eps * 2, **values) == pytest.approx(1 + 2 * np.sum(noise**2))
    assert evaluated(dv.det(ols.Sigma_hat), **values) == pytest.approx(np.linalg.det(design.T @ design / 7))
    assert evaluated(dv.tr(dv.eye(ols.n) - ols.P), **values) == pytest.approx(4)
    shrunk = dv.inv(ols.X.T * ols.X + dv.scalar("lambda") * dv.eye(ols.d))
    assert evaluated(shrunk, **values) == pytest.approx(np.linalg.inv(design.T @ design + np.eye(3) / 2))


@pytest.mark.parametrize("term", [dv.E(ols.eps), dv.pinv(ols.X), dv.rank(ols.X), dv.sqrt(ols.Sigma_hat)])
def test_what_plain_sympy_lacks_is_named(term):
    with pytest.raises(L.Unsupported, match="plain SymPy has nothing"):
        to_sympy(term)


def test_symbols_are_not_merged_on_the_way_out():
    with pytest.raises(L.Unsupported, match="one symbol"):
        to_sympy(dv.scalar("x") - dv.scalar(r"\mathbf{x}"))
