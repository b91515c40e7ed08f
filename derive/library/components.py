"""Principal components of a centred design, and least squares on the leading ones."""

from derive import (
    Derivation,
    E,
    column,
    define,
    diag,
    dimension,
    eigenvalues,
    equal,
    eye,
    index,
    inner,
    inv,
    lambda_max,
    matrix,
    norm,
    sum_over,
    tr,
    vector,
)
from derive.library.ols import NOISE, Sigma_hat, X, d, eps, n, sigma, theta_star, y

k = dimension("k")
i, j = index("i", d), index("j", k)
w, W = vector("w", d), matrix("W", d, k)
orthonormal = equal(W.T * W, eye(k))

first = (
    Derivation(
        "components.first", "No direction has more variance than the largest eigenvalue", [equal(w.T * w, 1)]
    )
    .start(norm(X) ** 2 / n)
    .equals(sum_over(i, eigenvalues(Sigma_hat)[i]), "the total variance is a trace")
    .start(norm(X * w) ** 2 / n)
    .equals(w.T * Sigma_hat * w, "the variance of the scores")
    .at_most(lambda_max(Sigma_hat), "Rayleigh's bound, for a unit vector")
    .pitfall(
        "The eigenvalues of the covariance are variances, and no standard deviations.",
        norm(X * w) ** 2 / n <= lambda_max(Sigma_hat) ** 2,
    )
)

reconstruction = (
    Derivation("components.reconstruction", "To lose the least is to keep the most variance", [orthonormal])
    .start(norm(X - X * W * W.T) ** 2 / n)
    .equals((norm(X) ** 2 - norm(X * W) ** 2) / n, "Pythagoras, row by row")
    .equals(tr(Sigma_hat) - tr(W.T * Sigma_hat * W), "the total variance, less that of the scores")
    .pitfall("Orthonormal columns need not span the whole space.", equal(X * W * W.T, X))
)

U, s = matrix("U", n, k), vector("s", k)
PAIRS = (orthonormal, equal(U.T * U, eye(k)), s[j] > 0, equal(X * W, U * diag(s)))
Z = define("Z", X * W)
theta_k = define(r"\hat{\theta}_k", W * inv(Z.T * Z) * Z.T * y)

regression = (
    Derivation("components.regression", "Regression on components fits each one by itself", PAIRS)
    .start(Z.T * Z)
    .equals(diag(s) ** 2, "the scores are uncorrelated")
    .start(X * theta_k)
    .equals(U * U.T * y, "the fit is a projection on the left singular vectors")
    .start(theta_k)
    .equals(W * inv(diag(s)) * U.T * y, "one singular value cancels")
    .equals(
        sum_over(j, inner(column(U, j, "u"), y) / s[j] * column(W, j, "w")),
        "a diagonal matrix is inverted entry by entry",
    )
    .pitfall(
        "One singular value cancels against the scores.",
        equal(theta_k, sum_over(j, inner(column(U, j, "u"), y) / s[j] ** 2 * column(W, j, "w"))),
    )
)

risk = (
    Derivation(
        "components.risk",
        "Each component that is kept adds one share of the noise",
        [equal(U.T * U, eye(k)), *NOISE],
    )
    .start(E(norm(U * U.T * y - X * theta_star) ** 2) / n)
    .equals(
        (norm((eye(n) - U * U.T) * X * theta_star) ** 2 + E(norm(U.T * eps) ** 2)) / n,
        "what is left out is orthogonal to what is kept",
    )
    .equals(
        norm((eye(n) - U * U.T) * X * theta_star) ** 2 / n + sigma**2 * k / n,
        "the noise has one variance in each direction",
    )
    .pitfall(
        "Leaving out components costs some bias.",
        equal(E(norm(U * U.T * y - X * theta_star) ** 2) / n, sigma**2 * k / n),
    )
)
