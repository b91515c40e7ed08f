"""Exact inference for least squares under normal noise: the laws of θ̂ and RSS, and the t and F tests."""

from derive import (
    Cov,
    Derivation,
    define,
    dimension,
    distributed,
    equal,
    eye,
    frac,
    gaussian,
    independent,
    index,
    inv,
    law,
    matrix,
    norm,
    rank,
    sqrt,
    tr,
    unequal,
)
from derive.library import ols, residuals
from derive.library.ols import MODEL, P, X, d, eps, full_rank, n, sigma, theta_hat, theta_star, y
from derive.library.residuals import r, v_hat

NORMAL = (full_rank, gaussian(eps, 0, sigma**2 * eye(n)), sigma > 0, n > d)
RSS = define(r"\mathrm{RSS}", norm(r) ** 2)

coefficients = (
    Derivation("inference.coefficients", "The least-squares estimate is normal", NORMAL[:2])
    .start(theta_hat)
    .equals(theta_star + inv(X.T * X) * X.T * eps, "signal plus noise", ols.signal_noise)
    .distributed_as(
        law("normal", theta_star, sigma**2 * inv(X.T * X)), "an affine image of a normal vector is normal"
    )
    .pitfall(
        "The right mean and variance do not make the estimate normal: the noise must be.",
        gaussian(theta_hat, theta_star, sigma**2 * inv(X.T * X)),
        given=MODEL,
    )
)

residual_sum = (
    Derivation("inference.residual_sum", "The residual sum of squares is chi-squared", NORMAL)
    .start(tr(eye(n) - P))
    .equals(n - rank(X), "the trace of a projection is its rank", ols.projection)
    .equals(n - d, "the design has full rank")
    .start(frac(RSS, sigma**2))
    .equals(
        norm((eye(n) - P) * frac(eps, sigma)) ** 2, "the residuals are projected noise", residuals.covariance
    )
    .distributed_as(law("chi-squared", n - d), "a squared projection of a standard normal vector")
    .pitfall(
        "Each coefficient costs a degree of freedom.", distributed(frac(RSS, sigma**2), law("chi-squared", n))
    )
)

independence = (
    Derivation("inference.independence", "The estimate is independent of the residual sum of squares", NORMAL)
    .start(Cov(theta_hat, r))
    .equals(0, "the residuals are orthogonal to the design", residuals.covariance)
    .start(RSS)
    .equals(norm(r) ** 2, "a function of the residuals")
    .independent_of(theta_hat, "jointly normal vectors that are uncorrelated are independent")
    .pitfall("The labels hold the residuals, so they are not independent of them.", independent(RSS, y))
    .pitfall(
        "Without normal noise they are only uncorrelated.", independent(r, theta_hat), given=[*MODEL, n > d]
    )
)

j = index("j", d)
error, spread = theta_hat[j] - theta_star[j], inv(X.T * X)[j, j]
t_j = frac(error, sqrt(v_hat) * sqrt(spread))
t_test = (
    Derivation("inference.t_test", "A studentised coefficient has Student's law", [*NORMAL, v_hat > 0])
    .start(frac(error, sigma * sqrt(spread)))
    .distributed_as(law("normal", 0, 1), "one entry of the estimate, standardised", coefficients)
    .start(t_j)
    .distributed_as(
        law("t", n - d),
        "a standard normal over the root of an independent mean square",
        residual_sum,
        independence,
    )
    .pitfall("With an estimated noise level the tails are heavier than normal.", gaussian(t_j, 0, 1))
)

explained = norm(X * (theta_hat - theta_star)) ** 2
F = frac(explained, d * v_hat)
f_test = (
    Derivation(
        "inference.f_test",
        "The joint test of all coefficients has Fisher's law",
        [*NORMAL, unequal(v_hat, 0)],
    )
    .start(frac(explained, sigma**2))
    .equals(norm(P * frac(eps, sigma)) ** 2, "the error of the fit is projected noise", ols.projection)
    .distributed_as(law("chi-squared", d), "a squared projection of a standard normal vector")
    .start(F)
    .distributed_as(law("F", d, n - d), "a ratio of independent mean squares", residual_sum, independence)
    .pitfall("The degrees of freedom of the numerator come first.", distributed(F, law("F", n - d, d)))
)

q = dimension("q")
C = matrix("C", q, d)
miss = define("u", C * (theta_hat - theta_star))
V = define("V", C * inv(X.T * X) * C.T)
wald = miss.T * inv(V) * miss
RESTRICTED = (*NORMAL, equal(rank(C), q))
restrictions = (
    Derivation(
        "inference.restrictions",
        "The test of several linear restrictions has Fisher's law",
        [*RESTRICTED, unequal(v_hat, 0)],
    )
    .start(miss)
    .distributed_as(law("normal", 0, sigma**2 * V), "a linear image of the estimate's error", coefficients)
    .start(frac(wald, sigma**2))
    .distributed_as(law("chi-squared", q), "the squared length of a whitened normal vector")
    .start(frac(wald, q * v_hat))
    .distributed_as(law("F", q, n - d), "a ratio of independent mean squares", residual_sum, independence)
    .pitfall(
        "It is the restrictions that are counted, and not the coefficients.",
        distributed(frac(wald, sigma**2), law("chi-squared", d)),
        given=RESTRICTED,
    )
)
