"""Ordinary least squares with a fixed design, from the normal equations to the excess risk σ²d/n.

The noise is centred, with covariance σ²I. Nothing here needs it to be Gaussian or independent.
"""

from derive import (
    Derivation,
    E,
    Var,
    at,
    define,
    dimensions,
    equal,
    eye,
    frac,
    function,
    gradient,
    hessian,
    index,
    inner,
    inv,
    limit,
    matrix,
    norm,
    pinv,
    random,
    rank,
    row,
    scalar,
    sqrt,
    sum_over,
    tr,
    vector,
)

n, d = dimensions("n d")
i = index("i", n)
X = matrix("X", n, d)
x_i = row(X, i)
theta = vector("theta", d)
theta_star = vector(r"\theta_\star", d)
eps = vector("varepsilon", n)
sigma = scalar("sigma")

y = define("y", X * theta_star + eps)
Sigma_hat = define("Sigmahat", frac(1, n) * X.T * X)
theta_hat = define("thetahat", inv(X.T * X) * X.T * y)
P = define("P", X * inv(X.T * X) * X.T)
R_n = function("R_n", theta, frac(1, n) * norm(y - X * theta) ** 2)
R = function("R", theta, E(R_n(theta)))

full_rank = equal(rank(X), d)
centred = equal(E(eps), 0)
uncorrelated = equal(Var(eps), sigma**2 * eye(n))
NOISE = (random(eps), centred, uncorrelated)
MODEL = (full_rank, *NOISE)
# Equal variances, and nothing on correlation: enough for the risk, too little for the variance of θ̂.
LECTURE_5 = (full_rank, random(eps), centred, equal(E(eps[i] ** 2), sigma**2))

empirical_risk = (
    Derivation("ols.empirical_risk", "The empirical risk in matrix form")
    .start(frac(1, n) * sum_over(i, (y[i] - x_i.T * theta) ** 2))
    .equals(frac(1, n) * sum_over(i, (y - X * theta)[i] ** 2), "each residual is an entry of one vector")
    .equals(frac(1, n) * norm(y - X * theta) ** 2, "the squared entries add up to the squared norm")
)

normal_equations = (
    Derivation("ols.normal_equations", "The normal equations have one solution, the minimiser", [full_rank])
    .start(gradient(R_n(theta), theta))
    .equals(
        frac(1, n) * gradient(y.T * y - 2 * theta.T * X.T * y + theta.T * X.T * X * theta, theta),
        "expand the squared norm",
    )
    .equals(frac(1, n) * (2 * X.T * X * theta - 2 * X.T * y), "differentiate term by term")
    .equals(frac(2, n) * X.T * (X * theta - y), "take out the common factor")
    .start(at(gradient(R_n(theta), theta), theta, theta_hat))
    .equals(frac(2, n) * X.T * (X * theta_hat - y), "the gradient, at the estimator")
    .equals(frac(2, n) * (X.T * X * inv(X.T * X) * X.T * y - X.T * y), "write out the estimator")
    .equals(0, "the Gram matrix cancels its inverse")
    .start(hessian(R_n(theta), theta))
    .equals(frac(2, n) * X.T * X, "differentiate the gradient again")
    .equals(2 * Sigma_hat, "definition of the empirical covariance")
    .above(0, "the columns of the design are independent")
    .start(R_n(theta) - R_n(theta_hat))
    .equals(
        frac(1, n) * norm(y - X * theta_hat - X * (theta - theta_hat)) ** 2 - R_n(theta_hat),
        "add and subtract the fitted values",
    )
    .equals(
        frac(1, n) * norm(X * (theta - theta_hat)) ** 2
        - frac(2, n) * (theta - theta_hat).T * X.T * (y - X * theta_hat),
        "expand the square; the training error cancels",
    )
    .equals(frac(1, n) * norm(X * (theta - theta_hat)) ** 2, "the gradient vanishes at the estimator")
    .equals(norm(theta - theta_hat, Sigma_hat) ** 2, "a norm, so no other point does as well")
)

projection = (
    Derivation("ols.projection", "The fitted values are an orthogonal projection", [full_rank])
    .start(theta_hat)
    .equals(pinv(X) * y, "the pseudo-inverse of a design with independent columns")
    .start(P**2)
    .equals(X * inv(X.T * X) * X.T * X * inv(X.T * X) * X.T, "write out both factors")
    .equals(P, "the Gram matrix cancels its inverse")
    .start(P.T)
    .equals(X * inv(X.T * X).T * X.T, "a transpose reverses a product")
    .equals(P, "the Gram matrix is symmetric, and so is its inverse")
    .start(P * X)
    .equals(X * inv(X.T * X) * X.T * X, "write out the projection")
    .equals(X, "the Gram matrix cancels its inverse")
    .start(X.T * (y - P * y))
    .equals(X.T * y - (P * X).T * y, "the projection is symmetric")
    .equals(0, "the projection keeps the columns of the design")
    .start(norm(y) ** 2)
    .equals(
        norm(P * y) ** 2 + 2 * inner(P * y, y - P * y) + norm(y - P * y) ** 2,
        "split the labels into fit and residual",
    )
    .equals(norm(P * y) ** 2 + norm(y - P * y) ** 2, "Pythagoras: the residual is orthogonal to the fit")
    .start(tr(P))
    .equals(tr(inv(X.T * X) * X.T * X), "the trace is cyclic")
    .equals(tr(eye(d)), "the Gram matrix cancels its inverse")
    .equals(d, "the trace of an identity is its size")
    .start((X * pinv(X)) ** 2, given=[])
    .equals(X * pinv(X), "idempotent at any rank, by a Penrose condition")
    .start((X * pinv(X)).T, given=[])
    .equals(X * pinv(X), "symmetric at any rank, by a Penrose condition")
    .start(X * theta_hat)
    .equals(X * pinv(X) * y, "the estimator, through the pseudo-inverse")
    .equals(P * y, "the projection on the column space")
    .pitfall(
        "The labels are projected on the column space of the design, not on its row space.",
        lambda: equal(X * theta_hat, pinv(X) * X * y),
    )
)

covariance_norm = (
    Derivation("ols.covariance_norm", "The norm of the empirical covariance")
    .start(norm(theta, Sigma_hat) ** 2)
    .equals(theta.T * Sigma_hat * theta, "definition of the weighted norm")
    .equals(norm(sqrt(Sigma_hat) * theta) ** 2, "give each side one symmetric square root")
    .equals(frac(1, n) * norm(X * theta) ** 2, "the empirical covariance is a scaled Gram matrix")
)

signal_noise = (
    Derivation("ols.signal_noise", "The estimator is signal plus noise", [full_rank])
    .start(theta_hat)
    .equals(inv(X.T * X) * X.T * y, "definition of the estimator")
    .equals(inv(X.T * X) * X.T * (X * theta_star + eps), "the model for the labels")
    .equals(inv(X.T * X) * X.T * X * theta_star + inv(X.T * X) * X.T * eps, "multiply out")
    .equals(theta_star + inv(X.T * X) * X.T * eps, "the Gram matrix cancels its inverse")
    .equals(theta_star + frac(1, n) * inv(Sigma_hat) * X.T * eps, "definition of the empirical covariance")
)

unbiased = (
    Derivation("ols.unbiased", "The estimator is unbiased", [full_rank, random(eps), centred])
    .start(E(theta_hat))
    .equals(E(theta_star + frac(1, n) * inv(Sigma_hat) * X.T * eps), "signal plus noise", signal_noise)
    .equals(theta_star + frac(1, n) * inv(Sigma_hat) * X.T * E(eps), "only the noise is random")
    .equals(theta_star, "the noise is centred")
)

variance = (
    Derivation("ols.variance", "The covariance of the estimator", MODEL)
    .start(Var(theta_hat))
    .equals(Var(frac(1, n) * inv(Sigma_hat) * X.T * eps), "the signal is a constant shift", signal_noise)
    .equals(
        frac(1, n**2) * inv(Sigma_hat) * X.T * Var(eps) * X * inv(Sigma_hat),
        "a fixed matrix comes out on both sides",
    )
    .equals(
        frac(sigma**2, n**2) * inv(Sigma_hat) * X.T * X * inv(Sigma_hat),
        "the noise is uncorrelated, with equal variances",
    )
    .equals(frac(sigma**2, n) * inv(Sigma_hat), "the empirical covariance cancels its inverse")
    .pitfall(
        "Equal variances are not enough: the noise must also be uncorrelated.",
        equal(Var(theta_hat), frac(sigma**2, n) * inv(Sigma_hat)),
        given=LECTURE_5,
    )
)

c = scalar("c")
consistency = (
    Derivation(
        "ols.consistency",
        "The estimator is consistent if the design keeps its spread",
        [*MODEL, c > 0, Sigma_hat >= c * eye(d)],
    )
    .start(limit(frac(sigma**2 * d, c * n), n), given=[c > 0])
    .equals(0, "the bound of the next chain vanishes as the sample grows")
    .start(E(norm(theta_hat - theta_star) ** 2))
    .equals(tr(Var(theta_hat)), "with no bias, the squared error is the total variance", unbiased)
    .equals(frac(sigma**2, n) * tr(inv(Sigma_hat)), "the covariance of the estimator", variance)
    .at_most(frac(sigma**2, n) * tr(frac(1, c) * eye(d)), "inversion reverses the order of matrices")
    .equals(frac(sigma**2 * d, c * n), "the trace of an identity is its size")
    .pitfall(
        "More samples alone do not shrink the error: the Gram matrix must grow with them.",
        E(norm(theta_hat - theta_star) ** 2) <= frac(sigma**2 * d, c * n),
        given=[*MODEL, c > 0],
    )
)

risk = (
    Derivation("ols.risk", "The risk is a distance to the truth, plus the noise level", NOISE)
    .start(E(y[i]))
    .equals(inner(theta_star, x_i) + E(eps[i]), "the model for one label")
    .equals(inner(theta_star, x_i), "the noise is centred")
    .start(R(theta_star))
    .equals(frac(1, n) * E(norm(eps) ** 2), "at the truth, the residual is the noise")
    .equals(sigma**2, "every entry of the noise has the same variance")
    .at_most(R(theta), "the risk adds a squared norm to it, as shown next")
    .start(R(theta))
    .equals(E(frac(1, n) * norm(y - X * theta) ** 2), "definition of the risk")
    .equals(E(frac(1, n) * norm(X * theta_star + eps - X * theta) ** 2), "the model for the labels")
    .equals(frac(1, n) * E(norm(X * (theta_star - theta) + eps) ** 2), "gather the terms that are not random")
    .equals(
        frac(1, n) * norm(X * (theta_star - theta)) ** 2
        + frac(2, n) * (theta_star - theta).T * X.T * E(eps)
        + frac(1, n) * E(norm(eps) ** 2),
        "expand the square",
    )
    .equals(
        (theta_star - theta).T * Sigma_hat * (theta_star - theta) + frac(1, n) * E(norm(eps) ** 2),
        "the noise is centred, so the cross term vanishes",
        covariance_norm,
    )
    .equals(
        (theta_star - theta).T * Sigma_hat * (theta_star - theta) + sigma**2,
        "every entry of the noise has the same variance",
    )
    .equals(norm(theta - theta_star, Sigma_hat) ** 2 + sigma**2, "definition of the weighted norm")
)

T = vector("T", d)
bias_variance = (
    Derivation("ols.bias_variance", "Any estimator's error is bias plus variance", [random(T)])
    .start(E(norm(T - theta_star, Sigma_hat) ** 2))
    .equals(E(norm((E(T) - theta_star) + (T - E(T)), Sigma_hat) ** 2), "add and subtract the mean")
    .equals(
        norm(E(T) - theta_star, Sigma_hat) ** 2
        + 2 * (E(T) - theta_star).T * Sigma_hat * E(T - E(T))
        + E(norm(T - E(T), Sigma_hat) ** 2),
        "expand the square",
    )
    .equals(
        norm(E(T) - theta_star, Sigma_hat) ** 2 + E(norm(T - E(T), Sigma_hat) ** 2),
        "a deviation from the mean averages to zero",
    )
)

excess_risk = (
    Derivation("ols.excess_risk", "The excess risk, by the trace trick", MODEL)
    .start(R(theta_hat) - sigma**2)
    .equals(norm(theta_hat - theta_star, Sigma_hat) ** 2, "the risk on fresh noise", risk)
    .equals(norm(frac(1, n) * inv(Sigma_hat) * X.T * eps, Sigma_hat) ** 2, "signal plus noise", signal_noise)
    .equals(frac(1, n**2) * eps.T * X * inv(Sigma_hat) * X.T * eps, "the weight cancels one inverse")
    .equals(frac(1, n**2) * tr(eps.T * X * inv(Sigma_hat) * X.T * eps), "a number is its own trace")
    .equals(frac(1, n**2) * tr(eps * eps.T * X * inv(Sigma_hat) * X.T), "the trace is cyclic")
    .start(E(R(theta_hat)) - sigma**2)
    .equals(
        frac(1, n**2) * tr(E(eps * eps.T) * X * inv(Sigma_hat) * X.T),
        "the expectation passes through the trace",
    )
    .equals(frac(sigma**2, n**2) * tr(X * inv(Sigma_hat) * X.T), "the noise is centred and uncorrelated")
    .equals(frac(sigma**2, n**2) * tr(X.T * X * inv(Sigma_hat)), "the trace is cyclic")
    .equals(frac(sigma**2, n) * tr(eye(d)), "the empirical covariance cancels its inverse")
    .equals(frac(sigma**2 * d, n), "the trace of an identity is its size")
    .pitfall(
        "Equal variances are not enough: the noise must also be uncorrelated.",
        equal(E(R(theta_hat)) - sigma**2, frac(sigma**2 * d, n)),
        given=LECTURE_5,
    )
    .pitfall(
        "The risk is measured on fresh noise. On the training noise the sign is the opposite.",
        equal(E(R_n(theta_hat)) - sigma**2, frac(sigma**2 * d, n)),
    )
)

excess_risk_by_variance = (
    Derivation("ols.excess_risk_by_variance", "The excess risk, from bias and variance", MODEL)
    .start(E(R(theta_hat)) - sigma**2)
    .equals(E(norm(theta_hat - theta_star, Sigma_hat) ** 2), "the risk on fresh noise", risk)
    .equals(
        norm(E(theta_hat) - theta_star, Sigma_hat) ** 2 + E(norm(theta_hat - E(theta_hat), Sigma_hat) ** 2),
        "bias plus variance",
        bias_variance,
    )
    .equals(E(norm(theta_hat - E(theta_hat), Sigma_hat) ** 2), "the estimator is unbiased", unbiased)
    .equals(
        E(tr(Sigma_hat * (theta_hat - E(theta_hat)) * (theta_hat - E(theta_hat)).T)),
        "a quadratic form is a trace, and the trace is cyclic",
    )
    .equals(tr(Sigma_hat * Var(theta_hat)), "the expectation passes through the trace")
    .equals(frac(sigma**2, n) * tr(Sigma_hat * inv(Sigma_hat)), "the covariance of the estimator", variance)
    .equals(frac(sigma**2, n) * tr(eye(d)), "the empirical covariance cancels its inverse")
    .equals(frac(sigma**2 * d, n), "the trace of an identity is its size")
)

delta = scalar("delta")
sample_complexity = (
    Derivation(
        "ols.sample_complexity",
        "How many samples a given excess risk takes",
        [*MODEL, delta > 0, n > frac(sigma**2 * d, delta)],
    )
    .start(E(R(theta_hat)) - sigma**2)
    .equals(frac(sigma**2 * d, n), "the excess risk", excess_risk)
    .below(delta, "rearrange the condition on the sample size")
)

training_error = (
    Derivation("ols.training_error", "The training error is too optimistic", MODEL)
    .start(E(R_n(theta_hat)))
    .equals(frac(1, n) * E(norm(X * theta_hat - y) ** 2), "definition of the empirical risk")
    .equals(frac(1, n) * E(norm((P - eye(n)) * y) ** 2), "the fitted values are a projection", projection)
    .equals(frac(1, n) * E(norm((P - eye(n)) * (X * theta_star + eps)) ** 2), "the model for the labels")
    .equals(frac(1, n) * E(norm((P - eye(n)) * eps) ** 2), "the projection keeps the signal", projection)
    .equals(
        frac(1, n) * tr((P - eye(n)) * E(eps * eps.T) * (P - eye(n)).T),
        "a squared norm is a trace, which the expectation passes through",
    )
    .equals(frac(sigma**2, n) * tr((P - eye(n)) * (P - eye(n)).T), "the noise is centred and uncorrelated")
    .equals(frac(sigma**2, n) * tr(eye(n) - P), "the projection is symmetric and idempotent", projection)
    .equals(frac(sigma**2 * (n - d), n), "the trace of a projection is its rank", projection)
    .pitfall(
        "The last factor of the projection is the transpose of the design.",
        lambda: equal(X * theta_hat - y, (X * inv(X.T * X) * X - eye(n)) * y),
    )
    .start(E(R(theta_hat)) - E(R_n(theta_hat)))
    .equals(
        sigma**2 + frac(sigma**2 * d, n) - frac(sigma**2 * (n - d), n),
        "the excess risk, and the training error",
        excess_risk,
    )
    .equals(frac(2 * sigma**2 * d, n), "collect terms")
)
