import numpy as np
import pytest

import derive as D
from verify.numeric import as_function, evaluate, monte_carlo

n, d = D.dimensions("n d")
X, theta, noise = D.matrix("X", n, d), D.vector("theta", d), D.vector("varepsilon", n)
design = np.random.default_rng(0).standard_normal((12, 3))
NORMAL = {noise: lambda generator, shape: generator.standard_normal(shape)}


def test_a_term_is_a_function_of_named_arrays():
    y = np.arange(12.0)
    estimator = as_function(D.inv(X.T * X) * X.T * D.vector("y", n))
    np.testing.assert_allclose(estimator(X=design, y=y), np.linalg.lstsq(design, y)[0])
    assert as_function(D.norm(theta) ** 2 / n)(theta=[3, 4], n=5) == 5


@pytest.mark.parametrize(
    ("term", "values", "message"),
    [
        (X * theta, {"X": design}, r"no value is given for \\theta"),
        (X * theta, {"X": design, "theta": [1, 2]}, "must be"),
        (X * theta, {"X": design, "theta": [1, 2, 3], "n": 4}, "must be"),
        (D.inv(X.T * X), {"X": np.zeros((3, 2))}, "singular"),
        (theta[D.index("j", d)], {"theta": [1, 2], "j": 3}, "runs from 1 to 2"),
    ],
)
def test_bad_values_get_a_clear_error(term, values, message):
    with pytest.raises(ValueError, match=message):
        evaluate(term, values)


def test_monte_carlo_tells_fresh_noise_from_training_noise():
    y = X * D.ones(d) + noise
    fit = D.pinv(X) * y
    risk = D.function("R", theta, D.E(D.norm(y - X * theta) ** 2))
    for term, expected in [(D.E(risk(fit)), 12 + 3), (D.E(D.norm(y - X * fit) ** 2), 12 - 3)]:
        mean, error = monte_carlo(term, {X: design}, NORMAL)
        assert abs(mean - expected) < 4 * error < 0.3


def test_monte_carlo_repeats_for_one_seed():
    first, again, other = (monte_carlo(D.Var(noise), {n: 2}, NORMAL, seed=seed).mean for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).all()


def test_monte_carlo_refuses_a_random_value():
    with pytest.raises(ValueError, match="outside every expectation"):
        monte_carlo(noise, {n: 2}, NORMAL)


def test_a_python_keyword_is_passed_with_an_underscore():
    scaled = as_function(D.scalar("lambda") - D.scalar("in"))
    assert scaled(lambda_=5, in_=2) == scaled(**{"lambda": 5, "in": 2}) == 3
    with pytest.raises(ValueError, match="no value is given"):
        scaled(lambda_=5, if_=2)
