"""Least squares when the inputs are random too, and the risk is measured on a new input."""

from derive import (
    Derivation,
    E,
    equal,
    frac,
    gaussian_rows,
    independent,
    inv,
    matrix,
    norm,
    positive_definite,
    random,
    scalar,
    tr,
    vector,
)
from derive.library import ols
from derive.library.ols import MODEL, Sigma_hat, X, d, eps, n, sigma, theta, theta_hat, theta_star

Sigma = matrix("Sigma", d, d)
x, e = vector("x", d), scalar("e")
RANDOM_DESIGN = (random(X), *MODEL, independent(X, eps))
GAUSSIAN_DESIGN = (*RANDOM_DESIGN, positive_definite(Sigma), gaussian_rows(X, 0, Sigma), n > d + 1)

risk = (
    Derivation(
        "random_design.risk",
        "The risk on a new input is a distance to the truth, plus the noise level",
        [
            random(x),
            random(e),
            independent(x, e),
            equal(E(x * x.T), Sigma),
            equal(E(e), 0),
            equal(E(e**2), sigma**2),
        ],
    )
    .start(E((x.T * theta_star + e - x.T * theta) ** 2))
    .equals(
        E((x.T * (theta_star - theta)) ** 2) + 2 * E(e * x.T) * (theta_star - theta) + E(e**2),
        "expand the square",
    )
    .equals(
        E((x.T * (theta_star - theta)) ** 2) + sigma**2, "the noise is centred, and independent of the input"
    )
    .equals((theta_star - theta).T * E(x * x.T) * (theta_star - theta) + sigma**2, "only the input is random")
    .equals(norm(theta - theta_star, Sigma) ** 2 + sigma**2, "the second moment of the input")
)

excess_risk = (
    Derivation("random_design.excess_risk", "The excess risk under a random design", RANDOM_DESIGN)
    .start(E(norm(theta_hat - theta_star, Sigma) ** 2))
    .equals(
        frac(1, n**2) * E(eps.T * X * inv(Sigma_hat) * Sigma * inv(Sigma_hat) * X.T * eps),
        "signal plus noise",
        ols.signal_noise,
    )
    .equals(
        frac(1, n**2) * E(tr(Sigma * inv(Sigma_hat) * X.T * eps * eps.T * X * inv(Sigma_hat))),
        "a quadratic form is a trace, and the trace is cyclic",
    )
    .equals(
        frac(sigma**2, n**2) * E(tr(Sigma * inv(Sigma_hat) * X.T * X * inv(Sigma_hat))),
        "average over the noise first, which is independent of the design",
    )
    .equals(frac(sigma**2, n) * E(tr(Sigma * inv(Sigma_hat))), "the empirical covariance cancels its inverse")
    .pitfall(
        "The empirical covariance does not cancel the true one, not even on average.",
        equal(E(norm(theta_hat - theta_star, Sigma) ** 2), frac(sigma**2 * d, n)),
        given=[*RANDOM_DESIGN, equal(E(Sigma_hat), Sigma)],
    )
)

gaussian = (
    Derivation("random_design.gaussian", "The excess risk under a Gaussian design", GAUSSIAN_DESIGN)
    .start(E(norm(theta_hat - theta_star, Sigma) ** 2))
    .equals(
        frac(sigma**2, n) * E(tr(Sigma * inv(Sigma_hat))), "the excess risk under any design", excess_risk
    )
    .equals(sigma**2 * tr(Sigma * E(inv(X.T * X))), "the expectation passes through the trace")
    .equals(frac(sigma**2, n - d - 1) * tr(Sigma * inv(Sigma)), "the mean of an inverse Wishart matrix")
    .equals(frac(sigma**2 * d, n - d - 1), "the trace of an identity is its size")
)
