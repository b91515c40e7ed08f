"""Conjugate priors: likelihood times prior is a density of the prior's family, times the evidence."""

from derive import (
    Derivation,
    beta_function,
    choose,
    define,
    density,
    dimension,
    exp,
    factorial,
    frac,
    gamma,
    law,
    proportional,
    scalar,
)

a, b, theta, lam = scalar("a"), scalar("b"), scalar("theta"), scalar("lambda")
n, k = dimension("n"), scalar("k")

coin = density(law("binomial", n, theta), k) * density(law("beta", a, b), theta)
beta_binomial = (
    Derivation(
        "conjugate.beta_binomial",
        "A beta prior on a chance: successes and failures are added to its parameters",
        [a > 0, b > 0, theta > 0, theta < 1, k >= 0, k <= n],
    )
    .start(frac(a + k, a + b + n))
    .equals(
        frac(a + b, a + b + n) * frac(a, a + b) + frac(n, a + b + n) * frac(k, n),
        "the posterior mean lies between the prior mean and the frequency",
    )
    .start(coin)
    .equals(
        frac(choose(n, k), beta_function(a, b)) * theta ** (a + k - 1) * (1 - theta) ** (b + n - k - 1),
        "collect the powers",
    )
    .equals(
        frac(choose(n, k) * beta_function(a + k, b + n - k), beta_function(a, b))
        * density(law("beta", a + k, b + n - k), theta),
        "the evidence, times a beta density",
    )
    .pitfall(
        "The second parameter counts the failures, not the trials.",
        proportional(coin, density(law("beta", a + k, b + n), theta), theta),
    )
)

count = density(law("Poisson", lam), k) * density(law("gamma", a, b), lam)
gamma_poisson = (
    Derivation(
        "conjugate.gamma_poisson",
        "A gamma prior on a rate: the count is added to its shape, and the exposure to its rate",
        [a > 0, b > 0, lam > 0, k >= 0],
    )
    .start(frac(a + k, b + 1))
    .equals(
        frac(b, b + 1) * frac(a, b) + frac(1, b + 1) * k,
        "the posterior mean lies between the prior mean and the count",
    )
    .start(count)
    .equals(
        frac(b**a, gamma(a) * factorial(k)) * lam ** (a + k - 1) * exp(-(b + 1) * lam), "collect the powers"
    )
    .equals(
        frac(b**a * gamma(a + k), gamma(a) * factorial(k) * (b + 1) ** (a + k))
        * density(law("gamma", a + k, b + 1), lam),
        "the evidence, times a gamma density",
    )
    .pitfall(
        "The rate grows too, even if nothing was counted.",
        proportional(count, density(law("gamma", a + k, b), lam), lam),
    )
)

mu, m, sigma, tau, y = scalar("mu"), scalar("m"), scalar("sigma"), scalar("tau"), scalar("y")
v = define("v", frac(sigma**2 * tau**2, sigma**2 + tau**2))
c = define("c", frac(tau**2 * y + sigma**2 * m, sigma**2 + tau**2))
reading = density(law("normal", mu, sigma**2), y) * density(law("normal", m, tau**2), mu)
normal_mean = (
    Derivation(
        "conjugate.normal_mean",
        "A normal prior on a mean: precisions add up, and weigh the prior mean against the reading",
        [sigma > 0, tau > 0],
    )
    .start(frac(1, v))
    .equals(frac(1, sigma**2) + frac(1, tau**2), "the precision of the posterior")
    .start(reading)
    .equals(
        density(law("normal", m, sigma**2 + tau**2), y) * density(law("normal", c, v), mu),
        "complete the square: the evidence, times a normal density",
    )
    .pitfall(
        "The more precise source gets the larger weight.",
        proportional(
            reading, density(law("normal", frac(sigma**2 * y + tau**2 * m, sigma**2 + tau**2), v), mu), mu
        ),
    )
)
