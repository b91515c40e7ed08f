from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis.errors import Unsatisfiable

import derive as D
from verify.strategies import arrays, examples

n, d = D.dimensions("n d")
X, A, B = D.matrix("X", n, d), D.matrix("A", n, n), D.matrix("B", n, n)
noise, sigma = D.vector("varepsilon", n), D.scalar("sigma")
REPEATABLE = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@pytest.mark.parametrize(
    ("statements", "is_met"),
    [
        ([D.equal(D.rank(X), d)], lambda e: np.linalg.matrix_rank(e[X]) == e[d]),
        ([D.positive_definite(A)], lambda e: np.linalg.eigvalsh(e[A]).min() > 0),
        ([D.equal(X.T * X, D.eye(d))], lambda e: np.allclose(e[X].T @ e[X], np.eye(e[d]))),
        ([D.equal(A.T, -A)], lambda e: not (e[A].T + e[A]).any()),
        ([D.equal(A * B, B * A)], lambda e: (e.exact(A) @ e.exact(B) == e.exact(B) @ e.exact(A)).all()),
        ([A >= B, D.positive_definite(B)], lambda e: np.linalg.eigvalsh(e[A] - e[B]).min() > -1e-9),
        ([n >= d + 7], lambda e: e[n] >= e[d] + 7),
        ([D.inv(A)], lambda e: np.linalg.matrix_rank(e[A]) == e[n]),
        (
            [D.equal(D.E(noise), 0), D.equal(D.Var(noise), sigma**2 * D.eye(n))],
            lambda e: e.exact(D.E(D.norm(noise) ** 2)) == e[n] * e.exact(sigma) ** 2,
        ),
    ],
)
def test_examples_meet_their_statements(statements, is_met):
    @REPEATABLE
    @given(examples(*statements, max_size=4))
    def check(example):
        assert is_met(example)

    check()


def test_examples_shrink_to_the_smallest():
    thorough = settings(REPEATABLE, max_examples=200)
    tall = find(examples(D.equal(D.rank(X), d)), lambda e: e[n] > e[d], settings=thorough)
    assert repr(tall) == "Example({'n': 2, 'd': 1, 'X': [['1'], ['1']]})"
    assert tall.exact(D.pinv(X)).tolist() == [[Fraction(1, 2), Fraction(1, 2)]]
    reflection = find(arrays(A, D.orthogonal(A)), lambda a: np.linalg.det(a) < 0, settings=thorough)
    assert reflection.tolist() == [[-1]]


def test_an_impossible_request_fails_loudly():
    @settings(REPEATABLE, max_examples=5, suppress_health_check=list(HealthCheck))
    @given(examples(sigma > 0, sigma < 0))
    def check(example):
        pytest.fail("there is no such example")

    with pytest.raises(Unsatisfiable):
        check()


def test_a_symbol_that_was_not_named_has_no_value():
    example = find(examples(A), lambda _: True, settings=REPEATABLE)
    with pytest.raises(KeyError, match="name it"):
        example[B]
