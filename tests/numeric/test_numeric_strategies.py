from fractions import Fraction

import numpy as np
import pytest
import sympy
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
        ([A >= B, D.positive_definite(B)], lambda e: np.linalg.eigvalsh(e[A - B]).min() > -1e-9),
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


def drawn(strategy, count=40):
    found = []

    @settings(REPEATABLE, max_examples=count)
    @given(strategy)
    def collect(value):
        found.append(value)

    collect()
    return found


def test_the_defaults_cover_scales_and_conditioning():
    found = drawn(examples(sigma > 0, D.equal(D.rank(X), d), max_size=3), 200)
    for sizes in [e[sigma] for e in found], [np.abs(e[X]).max() for e in found]:
        assert 1e-3 <= min(sizes) < 1e-2 and 1e2 < max(sizes) <= 1e3
    assert 1e2 < max(np.linalg.cond(e[X]) for e in found) < 1.001e3
    assert 0.05 < np.mean([(e[X] == e[X].round()).all() for e in found]) < 0.75


@pytest.mark.parametrize("quality", [D.invertible, D.positive_definite, D.symmetric, D.diagonal])
def test_the_ranges_are_kept_with_the_statements(quality):
    statements = quality(A), D.invertible(A), n > 1
    found = drawn(arrays(A, *statements, max_size=4, scale=(2e4, 3e4), condition=(1e5, 1e7)), 20)
    for value in found:
        assert (value == value.T).all() or quality is D.invertible
        assert np.linalg.eigvalsh(value).min() > 0 or quality is not D.positive_definite
    within = [2e4 <= np.abs(a).max() <= 3e4 and 0.999e5 < np.linalg.cond(a) < 1.001e7 for a in found]
    assert np.mean(within) >= 0.8  # a plain value stands in after two singular ones


def test_without_ranges_the_values_are_small_whole_numbers():
    for value in drawn(arrays(A, D.positive_definite(A), D.diagonal(A), scale=None, condition=None), 20):
        assert (value == value.round()).all() and value.max() <= 100


def test_statements_in_latex():
    statements = [
        r"X \in \mathbb{R}^{n \times d}",
        "n > d + 1",
        r"\theta, v \in \mathbb{R}^d",
        r"\varepsilon \in \mathbb{R}^n",
        r"0 < \lambda < 1",
        r"\varepsilon \sim \mathcal{N}(0, \lambda I)",
        r"y := X\theta + \varepsilon",
        r"f(v) := \|Xv\|^2",
        r"x_i^\top are the rows of X",
    ]
    for e in drawn(examples(*statements, r"(X^\top X)^{-1}", max_size=3), 15):
        assert e["n"] > e["d"] + 1 and 0 < e[r"\lambda"] < 1 and np.linalg.matrix_rank(e["X"]) == e["d"]
        assert (e.exact("y") == e.exact("X") @ e.exact(r"\theta") + e.exact(r"\varepsilon")).all()
        assert e.exact(r"\mathbb{E} \|\varepsilon\|^2") == e["n"] * e.exact(r"\lambda")
        assert e.exact(r"f(\theta)") == e.exact(r"\sum_i (x_i^\top \theta)^2")


def test_statements_in_plain_sympy():
    k, c = sympy.Symbol("k"), sympy.Symbol("c", negative=True)
    M = sympy.MatrixSymbol("M", k, k)
    for e in drawn(examples(sympy.Q.symmetric(M), c), 15):
        assert (e[M] == e[M].T).all() and e[c] < 0


@pytest.mark.parametrize(
    ("parts", "options", "message"),
    [
        ([A], {"scale": (0, 1)}, "scale is None, or"),
        ([A], {"scale": 10}, "scale is None, or"),
        ([A], {"condition": (10, 2)}, "condition is None, or"),
        ([A], {"max_size": 0}, "max_size"),
        ([A, "A is symmetric"], {}, "all in LaTeX"),
        ([r"A \in \mathbb{R}^{n \times"], {}, "neither a statement nor a term"),
        (["A is symmetric"], {}, "shape of A"),
    ],
)
def test_a_bad_request_is_explained(parts, options, message):
    with pytest.raises(ValueError, match=message):
        examples(*parts, **options)
