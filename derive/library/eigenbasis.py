"""Ridge regression along the eigenvectors of the empirical covariance, and the choice of the penalty."""

from derive import (
    Derivation,
    E,
    column,
    define,
    diag,
    eigenvalues,
    equal,
    eye,
    frac,
    index,
    inner,
    lambda_max,
    lambda_min,
    matrix,
    norm,
    orthogonal,
    sqrt,
    sum_over,
    tr,
    vector,
)
from derive.library import ridge
from derive.library.ols import R, Sigma_hat, X, d, n, sigma, theta, theta_star, y
from derive.library.ridge import MODEL, H, Sigma_lam, lam, squared_bias, theta_lam, variance_term

j = index("j", d)
mu = define(r"\mu", eigenvalues(Sigma_hat))

rayleigh = (
    Derivation("eigenbasis.rayleigh", "A quadratic form lies between the extreme eigenvalues")
    .start(norm(X * theta) ** 2 / n)
    .at_least(lambda_min(Sigma_hat) * norm(theta) ** 2, "no eigenvalue is below the smallest")
    .start(norm(X * theta) ** 2 / n)
    .equals(theta.T * Sigma_hat * theta, "definition of the empirical covariance")
    .at_most(lambda_max(Sigma_hat) * norm(theta) ** 2, "no eigenvalue is above the largest")
    .pitfall(
        "The mean eigenvalue bounds the form only on average over the directions.",
        theta.T * Sigma_hat * theta <= tr(Sigma_hat) / d * norm(theta) ** 2,
    )
)

U, V, s = matrix("U", n, d), matrix("V", d, d), vector("s", d)
SVD = (equal(U.T * U, eye(d)), orthogonal(V), equal(X, U * diag(s) * V.T))
u, v = column(U, j, "u"), column(V, j, "v")

shrinkage = (
    Derivation("eigenbasis.shrinkage", "Ridge shrinks most where the design varies least", [lam > 0, *SVD])
    .start(theta_lam)
    .equals(
        sum_over(j, s[j] / (s[j] ** 2 + n * lam) * inner(u, y) * v),
        "each right singular vector is an eigenvector of the covariance",
    )
    .start(X * theta_lam)
    .equals(
        sum_over(j, s[j] ** 2 / (s[j] ** 2 + n * lam) * inner(u, y) * u),
        "the design takes each right singular vector to a multiple of the left one",
    )
    .pitfall(
        "The penalty is added to the squares of the singular values.",
        equal(X * theta_lam, sum_over(j, s[j] / (s[j] + n * lam) * inner(u, y) * u)),
    )
)

degrees_of_freedom = (
    Derivation("eigenbasis.degrees_of_freedom", "Each direction counts by how little it is shrunk", [lam > 0])
    .start(sum_over(j, mu[j] / (mu[j] + lam)))
    .at_most(tr(Sigma_hat) / lam, "leave the eigenvalue out of each denominator")
    .start(tr(H))
    .equals(tr(Sigma_lam.I * Sigma_hat), "the trace is cyclic", ridge.degrees_of_freedom)
    .equals(sum_over(j, mu[j] / (mu[j] + lam)), "a trace is the sum of the eigenvalues")
    .pitfall(
        "The variance has the squares of these shares, and the degrees of freedom do not.",
        equal(tr(H), sum_over(j, mu[j] ** 2 / (mu[j] + lam) ** 2)),
    )
)

variance = (
    Derivation("eigenbasis.variance", "The variance of ridge, direction by direction", [lam > 0])
    .start(variance_term)
    .equals(
        frac(sigma**2, n) * sum_over(j, mu[j] ** 2 / (mu[j] + lam) ** 2),
        "both factors have the same eigenvectors",
    )
    .at_most(
        sigma**2 * tr(Sigma_hat) / (4 * n * lam), "the square of a sum is at least four times the product"
    )
    .pitfall(
        "With a penalty, the variance is below that of least squares.", variance_term >= sigma**2 * d / n
    )
)

tau = define(r"\tau", tr(Sigma_hat))
penalty = (
    Derivation(
        "eigenbasis.penalty",
        "A penalty that balances the two bounds gives a rate free of the dimension",
        MODEL,
    )
    .start(squared_bias)
    .at_most(lam * norm(theta_star) ** 2 / 4, "the square of a sum is at least four times the product")
    .start(lam * norm(theta_star) ** 2 / 4 + sigma**2 * tau / (4 * n * lam))
    .equals(
        (lam * norm(theta_star) - sigma * sqrt(tau / n)) ** 2 / (4 * lam)
        + sigma * norm(theta_star) * sqrt(tau / n) / 2,
        "complete the square, which vanishes at the best penalty",
    )
    .at_least(sigma * norm(theta_star) * sqrt(tau / n) / 2, "a square is never negative")
    .start(E(R(theta_lam)) - sigma**2)
    .equals(squared_bias + variance_term, "the excess risk of ridge", ridge.risk)
    .at_most(lam * norm(theta_star) ** 2 / 4 + variance_term, "the bound on the bias")
    .at_most(
        lam * norm(theta_star) ** 2 / 4 + sigma**2 * tau / (4 * n * lam),
        "the bound on the variance",
        variance,
    )
    .pitfall(
        "The bias grows with the penalty itself, and not with its square.",
        squared_bias <= lam**2 * norm(theta_star) ** 2 / 4,
    )
)
