"""The best linear unbiased estimator: least squares for white noise, and its generalisation for any other."""

from derive import (
    Derivation,
    E,
    Var,
    at,
    define,
    equal,
    eye,
    function,
    gradient,
    inv,
    matrix,
    norm,
    positive_definite,
    random,
)
from derive.library import ols
from derive.library.ols import MODEL, X, centred, d, eps, full_rank, n, sigma, theta, theta_hat, theta_star, y

L = matrix("L", d, n)
D = define("D", L - inv(X.T * X) * X.T)
linear_unbiased = equal(L * X, eye(d))

gauss_markov = (
    Derivation(
        "gls.gauss_markov",
        "Gauss and Markov: no linear unbiased estimator varies less than least squares",
        [*MODEL, linear_unbiased],
    )
    .start(E(L * y))
    .equals(L * X * theta_star, "the noise is centred")
    .equals(theta_star, "a left inverse of the design gives an unbiased estimator")
    .start(D * X)
    .equals(L * X - eye(d), "the Gram matrix cancels its inverse")
    .equals(0, "both are left inverses of the design")
    .start(Var(L * y))
    .equals(sigma**2 * L * L.T, "the noise is uncorrelated, with equal variances")
    .equals(
        sigma**2 * (inv(X.T * X) * X.T + D) * (inv(X.T * X) * X.T + D).T, "least squares, plus a difference"
    )
    .equals(sigma**2 * inv(X.T * X) + sigma**2 * D * D.T, "the cross terms vanish, by the chain above")
    .equals(Var(theta_hat) + sigma**2 * D * D.T, "the covariance of least squares", ols.variance)
    .at_least(Var(theta_hat), "a matrix times its transpose is positive semidefinite")
    .pitfall("A biased estimator can vary less.", Var(L * y) >= Var(theta_hat), given=MODEL)
)

Omega = matrix("Omega", n, n)
COLOURED = (full_rank, positive_definite(Omega), random(eps), centred, equal(Var(eps), Omega))
G = define("G", X.T * inv(Omega) * X)
theta_gls = define(r"\hat{\theta}_{\mathrm{GLS}}", inv(G) * X.T * inv(Omega) * y)
J = function("J", theta, norm(y - X * theta, inv(Omega)) ** 2)

solution = (
    Derivation(
        "gls.solution",
        "Generalised least squares weighs by the precision",
        [full_rank, positive_definite(Omega)],
    )
    .start(gradient(J(theta), theta))
    .equals(2 * X.T * inv(Omega) * (X * theta - y), "the gradient of a symmetric quadratic form")
    .equals(2 * G * (theta - theta_gls), "take out the weighted Gram matrix")
    .start(at(gradient(J(theta), theta), theta, theta_gls))
    .equals(0, "the gradient, at the estimator")
    .start(J(theta))
    .equals(J(theta_gls) + norm(theta - theta_gls, G) ** 2, "complete the square")
    .at_least(J(theta_gls), "a squared norm is never negative")
)

variance = (
    Derivation("gls.variance", "The mean and covariance of generalised least squares", COLOURED)
    .start(E(theta_gls))
    .equals(theta_star + inv(G) * X.T * inv(Omega) * E(eps), "the weighted Gram matrix cancels its inverse")
    .equals(theta_star, "the noise is centred")
    .start(Var(theta_gls))
    .equals(
        inv(G) * X.T * inv(Omega) * Var(eps) * inv(Omega) * X * inv(G),
        "a fixed matrix comes out on both sides",
    )
    .equals(inv(G) * X.T * inv(Omega) * X * inv(G), "the covariance of the noise cancels one precision")
    .equals(inv(X.T * inv(Omega) * X), "the weighted Gram matrix cancels its inverse")
)

B = define("B", inv(X.T * X) * X.T - inv(G) * X.T * inv(Omega))
efficiency = (
    Derivation("gls.efficiency", "Under correlated noise, ordinary least squares varies more", COLOURED)
    .start(Var(theta_hat))
    .equals(inv(X.T * X) * X.T * Omega * X * inv(X.T * X), "a fixed matrix comes out on both sides")
    .equals(inv(G) + B * Omega * B.T, "split off the difference of the estimators; the cross terms vanish")
    .equals(Var(theta_gls) + B * Omega * B.T, "the covariance of generalised least squares", variance)
    .at_least(Var(theta_gls), "the second term is a covariance")
    .pitfall(
        "Unbiased does not mean efficient: the two covariances differ.", equal(Var(theta_hat), Var(theta_gls))
    )
)
