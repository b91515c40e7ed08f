"""NumPy functions against formulas: correct ones pass, and each bug is found and shrunk."""

from functools import partial

import numpy as np
import pytest
from numpy.linalg import cholesky, lstsq, qr, solve

import derive as D
import verify
from derive.library import ols

n, d = D.dimensions("n d")
X, A, y, lam = D.matrix("X", n, d), D.matrix("A", n, n), D.vector("y", n), D.scalar("lambda")
OLS = D.inv(X.T * X) * X.T * y, [D.equal(D.rank(X), d)]
RIDGE = D.inv(X.T * X + lam * D.eye(d)) * X.T * y, [lam > 0]
SOLVE = D.inv(A) * y, [D.positive_definite(A)]
assert_implements = partial(verify.assert_implements, seed=0, max_examples=40, max_size=4)


def by_cholesky(A, y):
    factor = cholesky(A)
    return solve(factor.T, solve(factor, y))


def by_qr(X, y):
    Q, R = qr(X)
    return solve(R, Q.T @ y)


def ridge(X, y, lam):
    return by_cholesky(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def root(A):
    values, vectors = np.linalg.eigh(A)
    return vectors * np.sqrt(values.clip(0)) @ vectors.T


def overwriting(A, y):
    y[:] = solve(A, y)
    return y


CORRECT = {
    "normal equations": (lambda X, y: solve(X.T @ X, X.T @ y), *OLS),
    "normal equations for a pseudo-inverse": (lambda X, y: solve(X.T @ X, X.T @ y), D.pinv(X) * y, OLS[1]),
    "lstsq": (lambda X, y: lstsq(X, y)[0], *OLS),
    "lstsq at any rank": (lambda X, y: lstsq(X, y)[0], D.pinv(X) * y),
    "qr": (by_qr, *OLS),
    "cholesky": (ridge, *RIDGE),
    "stacked": (lambda X, y, lam, d: by_qr(np.r_[X, lam**0.5 * np.eye(d)], np.r_[y, [0] * d]), *RIDGE),
    "a column": (lambda A, y, unused=1: solve(A, y[:, None]), *SOLVE),
    "root": (root, D.sqrt(A), [D.positive_semidefinite(A)]),
    "gradient": (lambda A, y: (A + A.T) @ y, D.gradient(y.T * A * y, y)),
    "left side": (lambda X: np.trace(X @ solve(X.T @ X, X.T)), D.equal(D.tr(X * D.inv(X.T * X) * X.T), d)),
    "derivation": (lambda X, sigma: sigma**2 * np.linalg.inv(X.T @ X), ols.variance),
}
BUGS = {
    "clamp": ("lam = 0.001\n", lambda X, y, lam: ridge(X, y, max(lam, 0.01)), *RIDGE),
    "transpose": (r"y = \[1.0, 1.0\]", lambda A, y: solve(A.T, y), D.inv(A) * y),
    "float32": ("as float32", lambda A, y: solve(A, y).astype(np.float32), *SOLVE),
    "hidden float32": (r"X = \[\[\d\.1\]\]", lambda X, y: by_qr(X.astype(np.float32).astype(float), y), *OLS),
    "jitter": ("error: 1e-10", lambda A, y: by_cholesky(A + 1e-10 * np.eye(len(A)), y), *SOLVE),
    "integer division": ("n = 1\n", lambda n, y: n // 2 * y, n / 2 * y),
    "mutation": ("changed: its argument y", overwriting, *SOLVE),
    "singular": ("raised: LinAlgError", by_qr, D.pinv(X) * y),
    "shape": (r"expected: shape \(2,\)", lambda y: y[:1], y),
    "nan": ("error: nan", lambda y: y * np.nan, y),
    "nothing": ("None, which is no number", lambda y: None, y),
    "default": (r"λ \(not passed\) = ", lambda X, y, alpha=1.0: ridge(X, y, alpha), *RIDGE),
}


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("case", CORRECT.values(), ids=CORRECT)
def test_a_correct_function_passes(case):
    assert assert_implements(*case) is None


@pytest.mark.parametrize("case", BUGS.values(), ids=BUGS)
def test_a_bug_is_found_and_shrunk(case):
    with pytest.raises(AssertionError, match=case[0]):
        assert_implements(*case[1:], max_examples=200)


def test_the_tolerance_follows_the_condition_number():
    def off(A, y):
        return solve(A, y) * (1 + 1e-8)

    formula, given = D.inv(A) * y, [D.positive_definite(A), D.equal(n, 2), D.unequal(A[1, 2], 0)]
    assert_implements(solve, formula, given, arguments=[A, y], condition=(1e8, 1e9))
    with pytest.raises(AssertionError):
        assert_implements(off, formula, given, condition=(1, 10))
    assert_implements(off, formula, given, rtol=1e-7)


def test_an_equation_is_proved_first():
    given = [r"A, B \in \mathbb{R}^{n \times n}"]
    assert_implements(np.matmul, r"(B^\top A^\top)^\top = AB", given, arguments=["A", "B"])
    with pytest.raises(AssertionError, match="not proved\nrefuted"):
        assert_implements(np.matmul, "BA = AB", given, arguments=["A", "B"])


@pytest.mark.parametrize(
    ("message", "case"),
    [
        ("parameter `Z`.*any of", (lambda Z: Z, X)),
        ("all in LaTeX", (lambda X: X, X, ["n > d"])),
        ("a term or an equation", (lambda lam: lam, lam**2 >= 0)),
        ("free index", (lambda y: y, y[D.index("i", n)])),
        ("no example", (lambda n: n, n, [n < 1])),
        ("no example.*overflow", (lambda lam: lam, D.log(D.exp(lam)), [lam > 1000])),
    ],
)
def test_a_call_that_tests_nothing_is_refused(message, case):
    with pytest.raises(ValueError, match=message):
        assert_implements(*case, max_examples=5)
