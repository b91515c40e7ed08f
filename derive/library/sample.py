"""The mean and the variance of a sample, and a mean that is kept up to date.

The observations are uncorrelated, with one mean and one variance. They need not be independent.
"""

from derive import (
    Cov,
    Derivation,
    E,
    Var,
    column,
    counter,
    define,
    dimension,
    equal,
    frac,
    index,
    matrix,
    sample,
    scalar,
    sequence,
    sum_over,
    vector,
)

n = dimension("n")
i, j = index("i", n), index("j", n)
mu, sigma = scalar("mu"), scalar("sigma")
X = matrix("X", 1, n)
x_i, x_j = column(X, i, "x"), column(X, j, "x")
x_bar = define(r"\bar{x}", frac(1, n) * sum_over(j, x_j))
squares = sum_over(i, (x_i - x_bar) ** 2)

MODEL = sample(X, mu, sigma**2)

mean = (
    Derivation(
        "sample.mean", "The sample mean is unbiased, and its variance falls with the sample size", MODEL
    )
    .start(E(x_bar))
    .equals(frac(1, n) * sum_over(i, E(x_i)), "an expectation is linear")
    .equals(mu, "each observation has the same mean")
    .start(Var(x_bar))
    .equals(frac(1, n**2) * sum_over(i, sum_over(j, Cov(x_i, x_j))), "a covariance is bilinear")
    .equals(frac(1, n**2) * sum_over(i, Var(x_i)), "different observations are uncorrelated")
    .equals(frac(sigma**2, n), "each has the same variance")
    .pitfall(
        "The factor comes out squared, but there are many terms.", equal(Var(x_bar), frac(sigma**2, n**2))
    )
    .pitfall(
        "Correlated observations do not average out.", equal(Var(x_bar), frac(sigma**2, n)), given=MODEL[:3]
    )
)

variance = (
    Derivation("sample.variance", "Bessel's factor makes the sample variance unbiased", [*MODEL, n >= 2])
    .start(squares)
    .equals(sum_over(i, x_i**2) - 2 * x_bar * sum_over(i, x_i) + n * x_bar**2, "expand the square")
    .equals(sum_over(i, x_i**2) - n * x_bar**2, "the sum is a multiple of the mean")
    .start(E(frac(1, n - 1) * squares))
    .equals(frac(1, n - 1) * (sum_over(i, E(x_i**2)) - n * E(x_bar**2)), "the chain above")
    .equals(
        frac(1, n - 1) * (n * (sigma**2 + mu**2) - n * (frac(sigma**2, n) + mu**2)),
        "a second moment is the variance and the squared mean",
        mean,
    )
    .equals(sigma**2, "cancel")
    .pitfall("The mean of the squared deviations is too small.", equal(E(frac(1, n) * squares), sigma**2))
)

z = vector("z", n + 1)
m = sequence("m", lambda last: frac(1, last) * sum_over(k := counter("k", 1, last), z[k]))

running_mean = (
    Derivation("sample.running_mean", "A new observation moves the mean by a share of its error", [])
    .start(m[n + 1])
    .equals(frac(n * m[n] + z[n + 1], n + 1), "split off the last term")
    .equals(m[n] + frac(1, n + 1) * (z[n + 1] - m[n]), "add and subtract the old mean")
    .pitfall("The new observation counts too.", equal(m[n + 1], m[n] + frac(1, n) * (z[n + 1] - m[n])))
)
