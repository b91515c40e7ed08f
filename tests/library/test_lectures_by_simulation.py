"""The certified formulas against plain NumPy, which shares nothing with either judge."""

from functools import cache

import numpy as np
import pytest
import sympy

from derive import E, to_sympy
from derive.library import interpolation, ols, random_design, residuals, ridge

N, D, SIGMA, PENALTY, DRAWS = 12, 3, 0.7, 0.3, 40_000
_rng = np.random.default_rng(5)
X = _rng.normal(size=(N, D)) + 0.5
TRUTH, GUESS = _rng.normal(size=(2, D))
GRAM = X.T @ X / N

# Each has mean 0 and variance 1.
LAWS = {
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "rademacher": lambda rng, shape: rng.choice([-1.0, 1.0], size=shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape) - 1,
}


def value_of(term, **changed):
    values = {"X": X, "theta_star": TRUTH[:, None], "theta": GUESS[:, None], "n": N, "d": D}
    values |= {"sigma": SIGMA, "lamda": PENALTY} | changed
    known = (ols.X, ols.theta_star, ols.theta, ols.eps, ols.n, ols.d, ols.sigma, ridge.lam)
    symbols = [symbol for symbol in map(to_sympy, known) if symbol.name in values]
    return np.squeeze(sympy.lambdify(symbols, to_sympy(term), "numpy")(*(values[s.name] for s in symbols)))


class Experiments:
    """A row a draw. `fresh` are new labels for the same inputs."""

    def __init__(self, law):
        self.labels, self.fresh = X @ TRUTH + SIGMA * LAWS[law](np.random.default_rng(18), (2, DRAWS, N))
        self.fit = np.linalg.lstsq(X, self.labels.T)[0].T
        self.ridge = np.linalg.solve(GRAM + PENALTY * np.eye(D), X.T @ self.labels.T / N).T
        self.residuals = self.labels - self.fit @ X.T
        self.training_error = np.mean(self.residuals**2, axis=1)

    def loss(self, coefficients):
        return np.mean((self.fresh - coefficients @ X.T) ** 2, axis=1)


experiments = cache(Experiments)


def spread(draws):
    centred = draws - draws.mean(axis=0)
    return centred[:, :, None] * centred[:, None, :]


def agrees(draws, formula):
    error = 4.5 * draws.std(axis=0) / np.sqrt(len(draws))
    return bool(np.all(np.abs(draws.mean(axis=0) - formula) <= error + 1e-12))


def weighted(differences):
    return np.einsum("...i,ij,...j", differences, GRAM, differences)


FORMULAS = {
    "ols.unbiased": (ols.unbiased.result.rhs, lambda e: e.fit),
    "ols.variance": (ols.variance.result.rhs, lambda e: spread(e.fit)),
    "ols.consistency": (
        ols.consistency.steps[2].relation.rhs,
        lambda e: np.sum((e.fit - TRUTH) ** 2, axis=1),
    ),
    "ols.risk": (ols.risk.result.rhs, lambda e: e.loss(GUESS)),
    "ols.risk at the truth": (ols.risk.chains[1].steps[1].relation.rhs, lambda e: e.loss(TRUTH)),
    "ols.excess_risk": (ols.excess_risk.result.rhs, lambda e: e.loss(e.fit) - SIGMA**2),
    "ols.excess_risk_by_variance": (
        ols.excess_risk_by_variance.result.rhs,
        lambda e: weighted(e.fit - TRUTH),
    ),
    "ols.training_error": (ols.training_error.results[0].rhs, lambda e: e.training_error),
    "ols.training_error gap": (ols.training_error.result.rhs, lambda e: e.loss(e.fit) - e.training_error),
    "residuals.covariance": (residuals.covariance.result.rhs, lambda e: spread(e.residuals)),
    "residuals.variance_estimate": (
        residuals.variance_estimate.result.rhs,
        lambda e: e.training_error * N / (N - D),
    ),
    "ridge.bias": (ridge.bias.result.rhs, lambda e: e.ridge - TRUTH),
    "ridge.variance": (ridge.variance.result.rhs, lambda e: spread(e.ridge)),
    "ridge.risk": (ridge.risk.result.rhs, lambda e: e.loss(e.ridge) - SIGMA**2),
}


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_is_the_mean_of_its_simulation(name, law):
    term, simulate = FORMULAS[name]
    draws, formula = simulate(experiments(law)), value_of(term)
    assert agrees(draws, formula)
    assert not agrees(draws, 1.15 * formula)


@pytest.mark.parametrize("law", LAWS)
def test_the_mean_of_a_label(law):
    inputs_times_truth = ols.risk.results[0].rhs.subs(ols.x_i, ols.theta)
    for row, labels in zip(X, experiments(law).labels.T, strict=True):
        assert agrees(labels, value_of(inputs_times_truth, theta=row[:, None]))


@pytest.mark.parametrize("law", LAWS)
def test_bias_and_variance_of_a_nonlinear_estimator(law):
    estimates = np.abs(experiments(law).ridge - 0.2)
    mean = estimates[DRAWS // 10 :].mean(axis=0)
    held_out = estimates[: DRAWS // 10]
    gap = weighted(held_out - TRUTH) - weighted(held_out - mean)
    squared_bias = ols.bias_variance.result.rhs.terms[0].subs(E(ols.T), ols.theta)
    assert agrees(gap, value_of(squared_bias, theta=mean[:, None]))
    assert not agrees(gap, 0)


@pytest.mark.parametrize("law", LAWS)
def test_the_excess_risk_under_a_gaussian_design(law):
    rng = np.random.default_rng(7)
    mixing = rng.normal(size=(D, D))
    designs = rng.normal(size=(DRAWS, N, D)) @ mixing
    noise = SIGMA * LAWS[law](rng, (DRAWS, N, 1))
    errors = np.linalg.solve(designs.mT @ designs, designs.mT @ noise)
    draws = np.sum((mixing @ errors) ** 2, axis=(1, 2))
    assert agrees(draws, value_of(random_design.gaussian.result.rhs))
    assert not agrees(draws, value_of(ols.excess_risk.result.rhs))


@pytest.mark.parametrize(
    ("estimator", "rows", "cols"),
    [
        (ols.theta_hat, 3, 3),
        (ols.theta_hat, 12, 1),
        (ols.theta_hat, 200, 20),
        (interpolation.theta_min, 5, 30),
    ],
    ids=str,
)
def test_the_estimator_is_what_lstsq_finds(estimator, rows, cols):
    rng = np.random.default_rng(rows)
    design, truth, noise = (rng.normal(size=shape) for shape in ((rows, cols), (cols, 1), (rows, 1)))
    found = value_of(estimator, X=design, theta_star=truth, varepsilon=noise, n=rows, d=cols)
    assert found == pytest.approx(np.linalg.lstsq(design, design @ truth + noise)[0].squeeze(), rel=1e-9)


@pytest.mark.parametrize("rows", [1, 10, 200])
def test_more_samples_do_not_help_if_the_inputs_fade(rows):
    fading = 0.5 ** np.arange(1, rows + 1)[:, None]
    assert value_of(ols.variance.result.rhs, X=fading, n=rows, d=1) >= 3 * SIGMA**2 * (1 - 1e-12)
    assert value_of(ols.variance.result.rhs, X=np.ones((rows, 1)), n=rows, d=1) == pytest.approx(
        SIGMA**2 / rows
    )
