"""Estimators as minimisers: least squares, ridge and the lasso, with a Lagrangian and two conjugates."""

from derive import (
    Derivation,
    argmax,
    argmin,
    equal,
    exp,
    frac,
    inf_over,
    inv,
    log,
    matrix,
    maximum,
    min_over,
    norm,
    positive_definite,
    rank,
    scalar,
    sign,
    sup_over,
    vector,
)
from derive.library import ols, ridge
from derive.library.ols import NOISE, R, R_n, X, d, n, sigma, theta, theta_hat, theta_star, y
from derive.library.ridge import J, lam, theta_lam

t, z = scalar("t"), scalar("z")
b, nu, u = vector("b", n), vector("nu", n), vector("u", d)
A = matrix("A", d, d)
residual = norm(y - X * theta) ** 2

least_squares = (
    Derivation("optima.least_squares", "Least squares is the argmin", [ols.full_rank, sigma > 0])
    .start(argmax(theta, exp(-residual / (2 * sigma**2))))
    .equals(argmax(theta, -residual / (2 * sigma**2)), "the logarithm is increasing")
    .equals(argmin(theta, R_n(theta)), "a negative factor turns the maximum into a minimum")
    .start(argmin(theta, R_n(theta)))
    .equals(argmin(theta, norm(X * (theta - theta_hat)) ** 2), "complete the square, and drop a constant")
    .equals(theta_hat, "the columns of the design are independent")
    .pitfall(
        "A positive factor keeps the minimiser, but changes the minimum.",
        equal(min_over(theta, R_n(theta)), min_over(theta, residual)),
    )
)

least_risk = (
    Derivation("optima.least_risk", "The least risk is the variance of the noise", NOISE)
    .start(min_over(theta, R(theta)))
    .equals(
        min_over(theta, frac(1, n) * norm(X * (theta - theta_star)) ** 2 + sigma**2), "the risk, written out"
    )
    .equals(sigma**2, "the square vanishes at the true coefficients")
    .pitfall("Even the true coefficients do not predict the noise.", equal(min_over(theta, R(theta)), 0))
)

penalised = (
    Derivation("optima.penalised", "Ridge is the argmin of the penalised risk", [lam > 0])
    .start(argmin(theta, residual + n * lam * norm(theta) ** 2))
    .equals(argmin(theta, J(theta)), "divide by the sample size")
    .equals(theta_lam, "the gradient vanishes, and the Hessian is positive definite", ridge.solution)
    .pitfall(
        "A factor on the loss alone changes the weight of the penalty.",
        equal(argmin(theta, residual + lam * norm(theta) ** 2), theta_lam),
    )
)

lasso = frac(1, 2) * (t - z) ** 2 + lam * abs(t)
shrunk = sign(z) * maximum(abs(z) - lam, 0)

soft_threshold = (
    Derivation("optima.soft_threshold", "The lasso in one coordinate is the soft threshold", [lam > 0])
    .start(argmin(t, frac(1, 2) * t**2 - z * t + lam * abs(t)))
    .equals(argmin(t, lasso), "complete the square")
    .equals(shrunk, "compare on each side of the threshold")
    .pitfall(
        "Without the half on the square, the threshold is halved.",
        equal(argmin(t, (t - z) ** 2 + lam * abs(t)), shrunk),
    )
)

fits = equal(X * theta, b)

least_norm = (
    Derivation("optima.least_norm", "The exact fit of least norm, and its dual", [equal(rank(X), n)])
    .start(inf_over(theta, norm(theta) ** 2 + nu.T * (X * theta - b)))
    .equals(-frac(1, 4) * norm(X.T * nu) ** 2 - nu.T * b, "minimise the Lagrangian")
    .at_most(
        min_over(theta, norm(theta) ** 2, fits),
        "weak duality: the multiplier's term vanishes on the constraint",
    )
    .start(sup_over(nu, -frac(1, 4) * norm(X.T * nu) ** 2 - nu.T * b))
    .equals(b.T * inv(X * X.T) * b, "maximise the dual function")
    .equals(min_over(theta, norm(theta) ** 2, fits), "the bound is attained")
    .start(argmin(theta, norm(theta) ** 2, fits))
    .equals(X.T * inv(X * X.T) * b, "the gradient is normal to the constraint")
    .pitfall(
        "The transpose alone fits only if the rows are orthonormal.",
        equal(argmin(theta, norm(theta) ** 2, fits), X.T * b),
    )
)

conjugates = (
    Derivation("optima.conjugates", "The conjugates of exp and of a quadratic", [z > 0, positive_definite(A)])
    .start(sup_over(t, z * t - exp(t)))
    .equals(z * log(z) - z, "the slope vanishes at the logarithm")
    .start(sup_over(theta, u.T * theta - frac(1, 2) * theta.T * A * theta))
    .equals(frac(1, 2) * u.T * inv(A) * u, "the gradient vanishes where the linear system is solved")
    .pitfall(
        "The conjugate inverts the matrix.",
        equal(sup_over(theta, u.T * theta - frac(1, 2) * theta.T * A * theta), frac(1, 2) * u.T * A * u),
    )
)
