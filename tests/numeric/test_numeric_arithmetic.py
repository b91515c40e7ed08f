"""Both arithmetics, and the finite sums, against NumPy and textbook values."""

import math

import numpy as np
import pytest

import derive as D
from derive.language import unfold
from verify.numeric import evaluate
from verify.numeric.evaluation.cubature import cubature_size
from verify.numeric.evaluation.dependence import inputs_under
from verify.numeric.evaluation.laws import Part, SymbolLaw
from verify.numeric.evaluation.scope import Scope, Space
from verify.numeric.generation import noise
from verify.numeric.generation.choices import ValueStyle
from verify.numeric.generation.draws import Draw
from verify.numeric.generation.families import families
from verify.numeric.numbers.exact import (
    EXACT,
    Truth,
    eye,
    is_positive,
    matrix,
    precisely,
    rational,
    scalar,
    vanishes,
)
from verify.numeric.numbers.floats import FLOATS

n, d = D.dimensions("n d")
X, A, S, v, t = D.matrix("X", n, d), D.matrix("A", n, n), D.matrix("S", n, n), D.vector("v", n), D.scalar("t")
i = D.index("i", n)
x = np.array([[1, 2], [2, 4], [-1, -2]])  # of rank 1
a = np.array([[2, 1, 0], [-1, 3, 1], [0, 5, 1]])
s = np.array([[3, 1, 0], [1, 2, -1], [0, -1, 4]])
u = np.array([[1], [-2], [3]])
VALUES = {X: x, A: a, S: s, v: u, t: np.array([[2]])}
eigenvalues, eigenvectors = np.linalg.eigh(s)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (A * X - X / 2, a @ x - x / 2),
        (v.T * v * A, 14 * a),
        (A**3, a @ a @ a),
        (A ** (-n), np.linalg.matrix_power(np.linalg.inv(a), 3)),
        (D.pinv(X), np.linalg.pinv(x)),
        (D.sqrt(S), eigenvectors * np.sqrt(eigenvalues) @ eigenvectors.T),
        (D.sqrt(D.sqrt(S)), eigenvectors * eigenvalues**0.25 @ eigenvectors.T),
        (D.sqrt(X * X.T), x @ x.T / np.linalg.norm(x)),
        (D.det(A) + D.tr(A) * D.rank(X), np.linalg.det(a) + 6),
        (D.norm(X) + D.norm(v, S), np.linalg.norm(x) + np.sqrt(u.T @ s @ u)),
        (D.log(t) * D.exp(t) + D.pi * t ** D.frac(1, 3), math.log(2) * math.exp(2) + math.pi * 2 ** (1 / 3)),
        (D.kron(X, A), np.kron(x, a)),
        (D.hadamard(A, S), a * s),
        (D.vec(X), x.reshape(-1, 1, order="F")),
        (D.diag(v) * D.diagonal_of(A), u * np.diag(a)[:, None]),
        (D.block([[A, X], [X.T, D.eye(d)]]), np.block([[a, x], [x.T, np.eye(2)]])),
        (D.sum_over(i, i * v[i] * D.row(X, i)), x.T @ (u * [[1], [2], [3]])),
        (D.product_over(i, A[i, i]), 6),
        (D.gradient(D.log(-D.det(A)), A), np.linalg.inv(a).T),
        (D.gradient(D.tr(D.sqrt(S + t * D.eye(n))), t), (0.5 / np.sqrt(eigenvalues + 2)).sum()),
        (D.gradient(D.pinv(v * t), t), -u.T / 56),
        (D.jacobian(A * v * D.norm(v), v), a * 14**0.5 + a @ u @ u.T / 14**0.5),
        (D.hessian(v.T * A * v * (v.T * v), v), (a + a.T) * 14 + 2 * (a + a.T) @ u @ u.T
         + 2 * u @ u.T @ (a + a.T) + 2 * (u.T @ a @ u) * np.eye(3)),
    ],
    ids=lambda value: "" if isinstance(value, np.ndarray | float | int) else type(value).__name__,
)  # fmt: skip
def test_each_operator_has_its_textbook_value(term, expected):
    values = {symbol: matrix(array.tolist()) for symbol, array in VALUES.items()}
    with precisely():
        exact = Scope(Space({"n": 3, "d": 2}, inputs_under(())), EXACT, values)[unfold(term, ())]
    np.testing.assert_allclose(FLOATS.constant(exact), np.atleast_2d(expected), atol=1e-12)
    np.testing.assert_allclose(np.ravel(evaluate(term, VALUES)), np.ravel(expected), atol=1e-12)


def test_a_root_is_rational_where_it_can_be_and_a_narrow_ball_elsewhere():
    root = matrix(s.tolist()) / 3
    with precisely():
        assert EXACT.root(root * root) == root
        ball = EXACT.root(root)
        assert vanishes(ball * ball - root) is Truth.NEARLY_TRUE
        assert vanishes(ball * ball - root * (1 + rational(1, 10**60))) is Truth.FALSE


@pytest.mark.parametrize(
    ("rows", "semidefinite", "definite"),
    [([[2, 1], [1, 1]], 1, 1), ([[1, 1], [1, 1]], 1, 0), ([[0, 1], [1, 0]], 0, 0), ([[1, 1], [0, 1]], 0, 0)],
)
def test_definiteness_includes_symmetry(rows, semidefinite, definite):
    assert is_positive(matrix(rows), strictly=False) is Truth.of(semidefinite)
    assert is_positive(matrix(rows), strictly=True) is Truth.of(definite)


@pytest.mark.parametrize("order", range(1, 6))
def test_the_normal_rule_is_exact_to_its_degree_and_no_further(order):
    variance = rational(7, 3)
    rule = SymbolLaw({t: (1, 1)}, [Part(rational(1), scalar(0), scalar(variance))]).rule(2 * order)

    def is_exact_for(k):
        moment = variance**k * math.prod(range(1, 2 * k, 2))
        return sum(weight[0, 0] * at[t][0, 0] ** (2 * k) for weight, at in rule) == moment

    assert all(map(is_exact_for, range(order + 1)))
    assert not is_exact_for(order + 1)


def test_the_normal_rule_gives_the_mixed_moments_of_isserlis():
    rule = SymbolLaw({v: (3, 1)}, [Part(rational(1), matrix(3, 1), matrix(s.tolist()))]).rule(4)
    moment = sum(weight[0, 0] * at[v][0, 0] * at[v][1, 0] ** 2 * at[v][2, 0] for weight, at in rule)
    assert moment == int(2 * s[0, 1] * s[1, 2] + s[0, 2] * s[1, 1])
    assert len(rule) <= cubature_size(3, 2)


@pytest.mark.parametrize("seed", range(20))
def test_a_finite_law_has_positive_weights_and_the_moments_asked_for(seed):
    mean, covariance = matrix(u.tolist()), matrix((s if seed % 2 else x @ x.T).tolist())
    law = SymbolLaw(
        {v: (3, 1)}, Draw(seed, "").generate("", lambda choices: noise.finite(choices, mean, covariance))
    )
    assert min(part.weight for part in law.parts) > 0
    assert (sum(part.weight for part in law.parts), law.mean, law.covariance) == (1, mean, covariance)


@pytest.mark.parametrize(
    ("quality", "has_it"),
    [
        ("symmetric", lambda m: m == m.transpose()),
        ("semidefinite", lambda m: is_positive(m, strictly=False)),
        ("orthogonal", lambda m: m.transpose() * m == eye(m.nrows())),
        ("idempotent", lambda m: m * m == m),
        ("diagonal", lambda m: m == EXACT.diag(EXACT.diagonal(m))),
        ("positive", lambda m: min(m.entries()) > 0),
    ],
)
def test_families_have_their_qualities(quality, has_it):
    draw = Draw(0, quality, ValueStyle("special"))
    for build in families(frozenset([quality]), True):
        for size in (1, 2, 5):
            rank = size if quality == "orthogonal" else size - 1
            assert has_it(draw.generate(str(size), lambda c, f=build, n=size, r=rank: f(c, n, n, r)))
    assert not has_it(matrix(a.tolist()))
