"""Gaussian posteriors, over the coefficients and over the values of a function."""

from derive import (
    Cov,
    Derivation,
    E,
    Var,
    define,
    density,
    det,
    dimension,
    equal,
    equal_up_to_constant,
    eye,
    frac,
    gaussian,
    independent,
    inv,
    law,
    log,
    matrix,
    norm,
    pi,
    positive_definite,
    random,
    vector,
)
from derive.library import inverse
from derive.library.ols import X, d, eps, n, sigma, theta, uncorrelated

y = vector("y", n)
S_0 = matrix("S_0", d, d)
PRIOR = (sigma > 0, positive_definite(S_0))
S = define("S", inv(inv(S_0) + frac(1, sigma**2) * X.T * X))
mu = define("mu", frac(1, sigma**2) * S * X.T * y)

linear_posterior = (
    Derivation("bayes.linear_posterior", "The posterior of the coefficients, by completing the square", PRIOR)
    .start(frac(1, sigma**2) * norm(y - X * theta) ** 2 + theta.T * inv(S_0) * theta)
    .equals(
        theta.T * inv(S) * theta - frac(2, sigma**2) * theta.T * X.T * y + frac(1, sigma**2) * y.T * y,
        "expand the exponent of likelihood times prior",
    )
    .equals(
        theta.T * inv(S) * theta - 2 * theta.T * inv(S) * mu + frac(1, sigma**2) * y.T * y,
        "definition of the posterior mean",
    )
    .equals(
        norm(theta - mu, inv(S)) ** 2 + frac(1, sigma**2) * y.T * y - mu.T * inv(S) * mu,
        "complete the square; the rest does not depend on the coefficients",
    )
    .pitfall("Precisions add up, not covariances.", equal(S, S_0 + sigma**2 * inv(X.T * X)))
)

labels = X * S_0 * X.T + sigma**2 * eye(n)
kernel_form = (
    Derivation("bayes.kernel_form", "The same posterior, through the prior covariance of the labels", PRIOR)
    .start(S)
    .equals(S_0 - S_0 * X.T * inv(labels) * X * S_0, "Woodbury's identity", inverse.woodbury)
    .at_most(S_0, "the data never add uncertainty")
    .start(mu)
    .equals(frac(1, sigma**2) * S * X.T * labels * inv(labels) * y, "multiply by a matrix and its inverse")
    .equals(S * inv(S) * S_0 * X.T * inv(labels) * y, "regroup the middle factors")
    .equals(S_0 * X.T * inv(labels) * y, "the posterior covariance cancels its inverse")
)

log_joint = log(density(law("normal", X * theta, sigma**2 * eye(n)), y)) + log(
    density(law("normal", 0, S_0), theta)
)
misfit = frac(1, sigma**2) * y.T * y - mu.T * inv(S) * mu
evidence = (
    Derivation("bayes.evidence", "The marginal likelihood of the labels, term by term", PRIOR)
    .start(misfit)
    .equals(
        y.T * inv(labels) * y, "what completing the square leaves over, by Woodbury's identity", kernel_form
    )
    .start(det(labels))
    .equals(sigma ** (2 * n) * det(S_0) * det(inv(S_0) + frac(1, sigma**2) * X.T * X), "Sylvester's identity")
    .pitfall(
        "The prior belongs in the posterior: the likelihood alone has another shape.",
        equal_up_to_constant(log_joint, -frac(1, 2 * sigma**2) * norm(y - X * theta) ** 2, theta),
    )
)

m = dimension("m")
f, g = vector("f", n), vector("g", m)  # the function at the training inputs, and at the test inputs
z = define("z", f + eps)
K, K_gf, K_gg = define("K", Var(f)), define("K_{gf}", Cov(g, f)), define("K_{gg}", Var(g))
W = define("W", K_gf * inv(K + sigma**2 * eye(n)))

gaussian_process = (
    Derivation(
        "bayes.gaussian_process",
        "The posterior of a Gaussian process: what the labels explain, and what is left",
        [sigma > 0, *map(random, (f, g, eps)), uncorrelated, equal(Cov(f, eps), 0), equal(Cov(g, eps), 0)],
    )
    .start(Var(z))
    .equals(K + sigma**2 * eye(n), "the noise is uncorrelated with the function")
    .start(Cov(g - W * z, z))
    .equals(K_gf - W * (K + sigma**2 * eye(n)), "the covariance is linear in each side")
    .equals(0, "so these weights give the posterior mean")
    .start(Var(g - W * z))
    .equals(Cov(g - W * z, g), "what is left is uncorrelated with the labels")
    .equals(K_gg - W * K_gf.T, "the covariance is linear in each side")
    .equals(K_gg - K_gf * inv(K + sigma**2 * eye(n)) * K_gf.T, "write out the weights")
    .pitfall(
        "Noisy labels explain less: the noise variance belongs inside the inverse.",
        equal(Var(g - W * z), K_gg - K_gf * inv(K) * K_gf.T),
    )
)

h = vector("f", m)  # the function at all the inputs
K_all, H = matrix("K", m, m), matrix("H", n, m)  # H picks the training inputs
labels = define("z", H * h + eps)
spread = H * K_all * H.T + sigma**2 * eye(n)
gain = define("W", K_all * H.T * inv(spread))
left = K_all - gain * H * K_all
PROCESS = (
    sigma > 0,
    positive_definite(K_all),
    gaussian(h, 0, K_all),
    gaussian(eps, 0, sigma**2 * eye(n)),
    independent(h, eps),
)

posterior_law = (
    Derivation("bayes.posterior_law", "Given the labels, a Gaussian process is again normal", PROCESS)
    .start(labels)
    .distributed_as(law("normal", 0, spread), "independent normal vectors add up, and so do their variances")
    .start(h - gain * labels)
    .independent_of(labels, "the two are jointly normal, and uncorrelated", gaussian_process)
    .start(h - gain * labels)
    .distributed_as(law("normal", 0, left), "so this is also its law given the labels")
    .start(Var(h, given=labels))
    .equals(left, "what the labels explain is known, and does not vary")
    .start(E(h, given=labels))
    .equals(gain * labels, "what they leave is centred")
    .pitfall(
        "It is what the labels leave that is independent of them, and not the function.",
        independent(h, labels),
    )
)

kernel = matrix("K", n, n)
noisy = kernel + sigma**2 * eye(n)
log_evidence = log(density(law("normal", 0, noisy), y))
marginal_likelihood = (
    Derivation(
        "bayes.marginal_likelihood",
        "The marginal likelihood of a Gaussian process: a fit, and a price for complexity",
        [sigma > 0, positive_definite(kernel)],
    )
    .start(log_evidence)
    .equals(
        -frac(1, 2) * y.T * inv(noisy) * y - frac(1, 2) * log(det(noisy)) - frac(n, 2) * log(2 * pi),
        "the labels are normal, and the covariances of function and noise add up",
    )
    .pitfall(
        "The noise belongs in the determinant too.",
        equal(
            log_evidence,
            -frac(1, 2) * y.T * inv(noisy) * y - frac(1, 2) * log(det(kernel)) - frac(n, 2) * log(2 * pi),
        ),
    )
)
