"""Ridge regression with a fixed design of any rank: the penalty buys less variance with some bias."""

from derive import (
    Derivation,
    E,
    Var,
    at,
    define,
    equal,
    eye,
    frac,
    function,
    gradient,
    inv,
    limit,
    norm,
    pinv,
    scalar,
    tr,
)
from derive.library import inverse, ols
from derive.library.ols import NOISE, R, R_n, Sigma_hat, X, d, eps, n, sigma, theta, theta_star, y

lam = scalar("lambda")
MODEL = (lam > 0, *NOISE)

Sigma_lam = define(r"\hat{\Sigma}_\lambda", Sigma_hat + lam * eye(d))
theta_lam = define(r"\hat{\theta}_\lambda", frac(1, n) * inv(Sigma_lam) * X.T * y)
J = function("J", theta, R_n(theta) + lam * norm(theta) ** 2)

solution = (
    Derivation("ridge.solution", "The ridge estimator minimises the penalised risk", [lam > 0])
    .start(gradient(J(theta), theta))
    .equals(
        frac(2, n) * X.T * (X * theta - y) + 2 * lam * theta,
        "differentiate term by term",
        ols.normal_equations,
    )
    .equals(2 * Sigma_lam * theta - frac(2, n) * X.T * y, "gather the terms in the coefficients")
    .start(at(gradient(J(theta), theta), theta, theta_lam))
    .equals(0, "the regularised covariance cancels its inverse")
    .start(J(theta))
    .equals(J(theta_lam) + norm(theta - theta_lam, Sigma_lam) ** 2, "complete the square")
    .at_least(J(theta_lam), "a squared norm is never negative")
    .start(theta_lam)
    .equals(inv(X.T * X + n * lam * eye(d)) * X.T * y, "move the sample size inside the inverse")
    .pitfall(
        "When the loss is an average, the penalty inside the inverse is multiplied by the sample size.",
        equal(theta_lam, inv(X.T * X + lam * eye(d)) * X.T * y),
    )
)

dual_form = (
    Derivation("ridge.dual_form", "The dual form needs only inner products of inputs", [lam > 0])
    .start(theta_lam)
    .equals(inv(X.T * X + n * lam * eye(d)) * X.T * y, "the ridge estimator", solution)
    .equals(
        X.T * inv(X * X.T + n * lam * eye(n)) * y, "push the design through the inverse", inverse.push_through
    )
    .pitfall(
        "The identity changes its size with the Gram matrix.",
        lambda: equal(theta_lam, X.T * inv(X * X.T + n * lam * eye(d)) * y),
    )
)

bias = (
    Derivation("ridge.bias", "Ridge shrinks towards zero", MODEL)
    .start(E(theta_lam) - theta_star)
    .equals(
        frac(1, n) * inv(Sigma_lam) * X.T * (X * theta_star + E(eps)) - theta_star, "only the noise is random"
    )
    .equals(inv(Sigma_lam) * Sigma_hat * theta_star - theta_star, "the noise is centred")
    .equals(inv(Sigma_lam) * (Sigma_hat - Sigma_lam) * theta_star, "take out the inverse")
    .equals(-lam * inv(Sigma_lam) * theta_star, "the two covariances differ by the penalty")
    .pitfall("Unlike least squares, ridge is biased.", equal(E(theta_lam), theta_star))
)

variance = (
    Derivation("ridge.variance", "The covariance of the ridge estimator is a sandwich", MODEL)
    .start(Var(theta_lam))
    .equals(
        frac(1, n**2) * inv(Sigma_lam) * X.T * Var(eps) * X * inv(Sigma_lam),
        "a fixed matrix comes out on both sides",
    )
    .equals(
        frac(sigma**2, n**2) * inv(Sigma_lam) * X.T * X * inv(Sigma_lam),
        "the noise is uncorrelated, with equal variances",
    )
    .equals(
        frac(sigma**2, n) * inv(Sigma_lam) * Sigma_hat * inv(Sigma_lam),
        "definition of the empirical covariance",
    )
    .pitfall(
        "With a penalty, the middle of the sandwich no longer cancels.",
        equal(Var(theta_lam), frac(sigma**2, n) * inv(Sigma_lam)),
    )
)

limits = (
    Derivation(
        "ridge.limits", "With no penalty left, ridge is the least-squares fit of least norm", [lam > 0]
    )
    .start(limit(inv(X.T * X + n * lam * eye(d)) * X.T * y, lam, 0, side="+"))
    .equals(
        pinv(X.T * X) * X.T * y, "the part that grows lies in the null space, which the labels never reach"
    )
    .equals(pinv(X) * y, "the pseudo-inverse by the Gram matrix")
    .start(limit(theta_lam, lam))
    .equals(0, "a growing penalty shrinks every coefficient away")
    .start(limit(lam * theta_lam, lam))
    .equals(frac(1, n) * X.T * y, "and leaves the direction of the correlations")
    .pitfall(
        "The inverse alone has no limit, unless the design has full rank.",
        equal(limit(inv(X.T * X + lam * eye(d)), lam, 0, side="+"), pinv(X.T * X)),
    )
)

squared_bias = lam**2 * theta_star.T * Sigma_lam**-2 * Sigma_hat * theta_star
variance_term = frac(sigma**2, n) * tr(Sigma_hat**2 * Sigma_lam**-2)
risk = (
    Derivation("ridge.risk", "The excess risk of ridge: squared bias plus variance", MODEL)
    .start(E(R(theta_lam)) - sigma**2)
    .equals(E(norm(theta_lam - theta_star, Sigma_hat) ** 2), "the risk on fresh noise", ols.risk)
    .equals(
        norm(E(theta_lam) - theta_star, Sigma_hat) ** 2 + tr(Sigma_hat * Var(theta_lam)),
        "bias plus variance",
        ols.bias_variance,
    )
    .equals(
        lam**2 * norm(inv(Sigma_lam) * theta_star, Sigma_hat) ** 2
        + frac(sigma**2, n) * tr(Sigma_hat * inv(Sigma_lam) * Sigma_hat * inv(Sigma_lam)),
        "the bias and the covariance of ridge",
        bias,
        variance,
    )
    .equals(squared_bias + variance_term, "the two covariances commute")
)

H = define(r"H_\lambda", frac(1, n) * X * inv(Sigma_lam) * X.T)
degrees_of_freedom = (
    Derivation("ridge.degrees_of_freedom", "Ridge has fewer degrees of freedom than coefficients", [lam > 0])
    .start(X * theta_lam)
    .equals(H * y, "the fitted values are linear in the labels")
    .start(d - lam * tr(inv(Sigma_lam)))
    .below(d, "the inverse of a positive definite matrix has a positive trace")
    .start(tr(H))
    .equals(tr(inv(Sigma_lam) * Sigma_hat), "the trace is cyclic")
    .equals(tr(eye(d) - lam * inv(Sigma_lam)), "add and subtract the penalty")
    .equals(d - lam * tr(inv(Sigma_lam)), "the trace of an identity is its size")
    .pitfall("With a penalty, the fitted values are not a projection.", equal(H**2, H))
)
