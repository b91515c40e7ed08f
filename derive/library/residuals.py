"""What the residuals of least squares say about the noise and about the risk."""

from derive import Cov, Derivation, E, Var, define, equal, eye, frac, inv, matrix, norm, tr
from derive.library import ols
from derive.library.ols import MODEL, NOISE, P, R, R_n, X, d, eps, n, sigma, theta_hat, theta_star, y

r = define("r", y - X * theta_hat)
v_hat = define("vhat", frac(norm(r) ** 2, n - d))

covariance = (
    Derivation("residuals.covariance", "The residuals are correlated, though the noise is not", MODEL)
    .start(r)
    .equals((eye(n) - P) * y, "the fitted values are a projection", ols.projection)
    .equals((eye(n) - P) * eps, "the projection keeps the signal", ols.projection)
    .start(Cov(theta_hat, r))
    .equals(inv(X.T * X) * X.T * Var(eps) * (eye(n) - P), "both are linear in the noise", ols.signal_noise)
    .equals(sigma**2 * inv(X.T * X) * (X.T - X.T * P), "the noise is uncorrelated, with equal variances")
    .equals(0, "the projection keeps the columns of the design", ols.projection)
    .start(Var(r))
    .equals((eye(n) - P) * Var(eps) * (eye(n) - P).T, "a fixed matrix comes out on both sides")
    .equals(sigma**2 * (eye(n) - P) * (eye(n) - P).T, "the noise is uncorrelated, with equal variances")
    .equals(sigma**2 * (eye(n) - P), "the projection is symmetric and idempotent", ols.projection)
    .pitfall("The residuals vary less than the noise does.", equal(Var(r), sigma**2 * eye(n)))
)

variance_estimate = (
    Derivation("residuals.variance_estimate", "An unbiased estimate of the noise variance", [*MODEL, n > d])
    .start(E(v_hat))
    .equals(frac(n, n - d) * E(R_n(theta_hat)), "a multiple of the training error")
    .equals(frac(n, n - d) * frac(sigma**2 * (n - d), n), "the expected training error", ols.training_error)
    .equals(sigma**2, "the factors cancel")
    .pitfall(
        "Dividing by the sample size underestimates the noise.", equal(E(frac(norm(r) ** 2, n)), sigma**2)
    )
)

C_p = define(r"C_{\mathrm{p}}", R_n(theta_hat) + frac(2 * d, n) * v_hat)
mallows_cp = (
    Derivation("residuals.mallows_cp", "Mallows' statistic estimates the risk without bias", [*MODEL, n > d])
    .start(E(C_p))
    .equals(E(R_n(theta_hat)) + frac(2 * d, n) * E(v_hat), "the expectation is linear")
    .equals(
        E(R_n(theta_hat)) + frac(2 * sigma**2 * d, n), "the variance estimate is unbiased", variance_estimate
    )
    .equals(E(R(theta_hat)), "the penalty is the optimism of the training error", ols.training_error)
    .pitfall(
        "Half the penalty reaches only the noise level, not the risk.",
        equal(E(R_n(theta_hat) + frac(d, n) * v_hat), E(R(theta_hat))),
    )
)

L = matrix("L", d, n)
optimism = (
    Derivation("residuals.optimism", "The optimism of any linear estimator", NOISE)
    .start(E(R(L * y)) - E(R_n(L * y)))
    .equals(
        sigma**2 + frac(1, n) * E(norm(X * (theta_star - L * y)) ** 2) - E(R_n(L * y)),
        "the risk on fresh noise",
        ols.risk,
    )
    .equals(frac(2, n) * E(eps.T * X * (L * y - theta_star)), "expand the training error; the squares cancel")
    .equals(frac(2, n) * tr(X * L * E(eps * eps.T)), "the noise is centred, and the trace is cyclic")
    .equals(frac(2 * sigma**2, n) * tr(X * L), "the noise is uncorrelated, with equal variances")
)
