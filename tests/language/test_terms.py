import copy
import pickle
from fractions import Fraction

import pytest
import sympy

import derive as dv
from derive import LanguageError, ShapeError, equal, inv, language as L, norm, tr
from derive.library import ols, select
from derive.library.ols import X, d, i, n, sigma, theta, y

A = dv.matrix("A", n, n)
x = dv.vector("x", n)
a = dv.scalar("a")


@pytest.mark.parametrize(
    ("build", "shapes"),
    [
        (lambda: X + X.T, ("n×d", "d×n")),
        (lambda: X * y, ("n×d", "n×1")),
        (lambda: A + 1, ("n×n", "1×1")),
        (lambda: dv.eye(n) - dv.eye(d), ("n×n", "d×d")),
        (lambda: y / A, ("n×1", "n×n")),
        (lambda: equal(y, theta), ("n×1", "d×1")),
        (lambda: dv.inner(y, theta), ("n×1", "d×1")),
        (lambda: norm(theta, A), ("d×1", "n×n")),
        (lambda: dv.hadamard(A, X), ("n×n", "n×d")),
        (lambda: dv.block([[A, X.T]]), ("d×n", "n×n")),
        (lambda: dv.gradient(y, theta), ("n×1", "d×1")),
        (lambda: ols.R(y), ("d×1", "n×1")),
        (lambda: dv.at(y, theta, x), ("n×1", "d×1")),
        (lambda: tr(X), ("n×d",)),
        (lambda: inv(X), ("n×d",)),
        (lambda: dv.Var(X), ("n×d",)),
        (lambda: A[1], ("n×n",)),
        (lambda: A[1, 2, 3], ("n×n",)),
        (lambda: theta[i], ("d×1",)),
    ],
)
def test_a_clash_names_the_shapes(build, shapes):
    with pytest.raises(ShapeError) as clash:
        build()
    assert all(shape in str(clash.value) for shape in shapes)


@pytest.mark.parametrize(
    ("term", "shape"),
    [
        (1 + x.T * x, "1×1"),
        (x.T * x * X, "n×d"),
        (dv.kron(X, x), "n·n×d"),
        (dv.block([[A, X]]), "n×(d + n)"),
        (dv.jacobian(X * theta, theta), "n×d"),
        (dv.Cov(theta, x), "d×n"),
    ],
)
def test_shapes(term, shape):
    assert str(term.shape) == shape


@pytest.mark.parametrize(
    "term", [inv(X.T * X) * X.T * X, inv(x * x.T) * x * x.T, dv.sqrt(A**2), a - a, X.T.T]
)
@pytest.mark.parametrize(
    "through",
    [
        lambda term: term.doit(),
        sympy.simplify,
        copy.deepcopy,
        lambda term: term.subs(sigma, 2),
        lambda term: term.func(*term.args),
        lambda term: pickle.loads(pickle.dumps(term)),
    ],
)
def test_the_written_form_is_kept(term, through):
    assert through(term) is term


def test_every_library_result_survives_sympy_and_pickling():
    for result in (result for derivation in select() for result in derivation.results):
        assert result.doit() is result
        assert pickle.loads(pickle.dumps(result)) is result


@pytest.mark.parametrize("name", ["", " ", 3])
def test_a_symbol_needs_a_name(name):
    with pytest.raises(LanguageError, match="a name is"):
        dv.scalar(name)


def test_subs_replaces_and_does_not_simplify():
    assert str(ols.excess_risk.result.rhs.subs({sigma: 2, n: 100, d: 5})) == "2²·5/100"
    assert (inv(A) * A).subs(A, X * X.T) is inv(X * X.T) * (X * X.T)


def test_subs_of_a_dimension_reaches_the_shapes():
    assert str((X.T * X).subs(d, 2).shape) == "2×2"


def test_subs_respects_bound_symbols():
    assert ols.R(theta).subs(theta, ols.theta_hat) is ols.R(ols.theta_hat)
    assert str(dv.gradient(x.T * x, x).subs(x, y)) == "∇ₓ (xᵀx)|_(x=y)"
    assert str(y.subs(ols.eps, 0)) == "Xθ⋆ + 0ₙ"


def test_subs_knows_a_plain_symbol_by_its_name():
    plain = {sympy.Symbol("sigma"): 2, sympy.Symbol("n"): sympy.Symbol("m")}
    assert ols.excess_risk.result.rhs.subs(plain) is L.number(2) ** 2 * d / dv.dimension("m")


def test_subs_of_a_list_is_in_turn_and_of_a_mapping_at_once():
    swap = [(n, d), (d, n)]
    assert (n - d).subs(swap) is n - n
    assert (n - d).subs(swap, simultaneous=True) is (n - d).subs(dict(swap)) is d - n


def test_sympys_pretty_printer_shows_the_text():
    assert sympy.pretty(ols.theta_hat.body) == "(XᵀX)⁻¹Xᵀy"


def test_subs_checks_shapes():
    with pytest.raises(ShapeError):
        (X * theta).subs(theta, x)


def test_decimals_are_exact():
    assert (0.1 * a).factors[0].value == Fraction(1, 10)


def test_terms_cannot_be_changed():
    with pytest.raises(AttributeError):
        X.name = "Z"


def test_a_chained_comparison_is_refused_rather_than_halved():
    with pytest.raises(TypeError, match="two statements"):
        _ = 0 < a < 1


@pytest.mark.parametrize(
    "build", [lambda: a**10**6, lambda: L.number(9) ** (L.number(9) ** 9), lambda: dv.eye(10**6)]
)
def test_what_is_too_large_is_refused(build):
    with pytest.raises(L.TooLarge):
        build()


def test_text_is_never_evaluated():
    with pytest.raises(LanguageError, match="never evaluated"):
        a + "1 + 1"
