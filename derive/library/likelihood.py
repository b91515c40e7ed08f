"""Least squares as maximum likelihood, when the noise is Gaussian."""

from derive import (
    Derivation,
    at,
    define,
    density as density_of,
    equal,
    exp,
    eye,
    frac,
    function,
    gradient,
    law,
    log,
    norm,
    pi,
    scalar,
)
from derive.library import ols
from derive.library.ols import R_n, Sigma_hat, X, d, full_rank, n, sigma, theta, theta_hat, y

density = (2 * pi * sigma**2) ** -frac(n, 2) * exp(-frac(norm(y - X * theta) ** 2, 2 * sigma**2))
ell = function(r"\ell", theta, log(density))

gaussian = (
    Derivation(
        "likelihood.gaussian", "The Gaussian log-likelihood is the empirical risk, upside down", [sigma > 0]
    )
    .start(density_of(law("normal", X * theta, sigma**2 * eye(n)), y))
    .equals(density, "the density of independent Gaussian labels")
    .start(ell(theta))
    .equals(log(density), "definition of the log-likelihood")
    .equals(
        -frac(n, 2) * log(2 * pi * sigma**2) - frac(norm(y - X * theta) ** 2, 2 * sigma**2),
        "the logarithm of a product",
    )
    .equals(
        -frac(n, 2) * log(2 * pi * sigma**2) - frac(n, 2 * sigma**2) * R_n(theta),
        "definition of the empirical risk",
    )
)

maximiser = (
    Derivation(
        "likelihood.maximiser", "Least squares maximises the Gaussian likelihood", [full_rank, sigma > 0]
    )
    .start(ell(theta))
    .equals(
        ell(theta_hat) - frac(n, 2 * sigma**2) * (R_n(theta) - R_n(theta_hat)),
        "only the empirical risk depends on the coefficients",
        gaussian,
    )
    .equals(
        ell(theta_hat) - frac(n, 2 * sigma**2) * norm(theta - theta_hat, Sigma_hat) ** 2,
        "the empirical risk around its minimiser",
        ols.normal_equations,
    )
    .at_most(ell(theta_hat), "a squared norm is never negative")
)

v = scalar("v")
v_hat = define("vhat", R_n(theta_hat))
profile = -frac(n, 2) * log(2 * pi * v) - frac(n * v_hat, 2 * v)
noise_variance = (
    Derivation(
        "likelihood.noise_variance",
        "The likelihood is stationary where the noise variance is the training error",
        [full_rank, v > 0, v_hat > 0],
    )
    .start(gradient(profile, v))
    .equals(-frac(n, 2 * v) + frac(n * v_hat, 2 * v**2), "differentiate the log-likelihood in the variance")
    .equals(frac(n * (v_hat - v), 2 * v**2), "a common denominator; zero only at the training error")
    .pitfall(
        "Maximum likelihood divides by the sample size. It is the unbiased estimate that divides by less.",
        equal(at(gradient(profile, v), v, frac(n * v_hat, n - d)), 0),
        given=[full_rank, v > 0, v_hat > 0, n > d],
    )
)

best_variance = (
    Derivation(
        "likelihood.best_variance",
        "No noise variance is likelier than the training error",
        [full_rank, v > 0, v_hat > 0],
    )
    .start(log(density_of(law("normal", X * theta_hat, v * eye(n)), y)))
    .equals(profile, "the log-likelihood at the least-squares estimate")
    .equals(-frac(n, 2) * (log(2 * pi) + log(v) + frac(v_hat, v)), "it is largest where the bracket is least")
    .start(log(v) + frac(v_hat, v))
    .equals(
        log(v_hat) + frac(v_hat, v) - log(frac(v_hat, v)), "the part that varies, in the ratio of the two"
    )
    .at_least(log(v_hat) + 1, "a logarithm lies below its tangent, with equality at the training error")
    .pitfall(
        "The unbiased estimate is not the likeliest one.",
        log(v) + frac(v_hat, v) >= log(frac(n * v_hat, n - d)) + frac(n - d, n),
        given=[full_rank, v > 0, v_hat > 0, n > d],
    )
)
