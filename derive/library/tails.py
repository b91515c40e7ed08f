"""Tail bounds from one inequality between an indicator and a function, and consistency in probability."""

from derive import (
    Derivation,
    E,
    P,
    Var,
    dimension,
    exp,
    eye,
    frac,
    index,
    indicator,
    limit,
    norm,
    random,
    scalar,
    sum_over,
    union_over,
    vector,
)
from derive.library import ols
from derive.library.ols import MODEL, Sigma_hat, c, d, n, sigma, theta_hat, theta_star

w, t, lam = scalar("W"), scalar("t"), scalar("lambda")

markov = (
    Derivation("tails.markov", "Markov's inequality", [random(w), w >= 0, t > 0])
    .start(P(w >= t))
    .equals(E(indicator(w >= t)), "a probability is the mean of an indicator")
    .at_most(E(frac(w, t)), "the ratio is at least 1 on the event, and at least 0 off it")
    .equals(frac(E(w), t), "the threshold is not random")
    .pitfall("The variable must not be negative.", P(w >= t) <= frac(E(w), t), given=[random(w), t > 0])
)

chebyshev = (
    Derivation("tails.chebyshev", "Chebyshev's inequality, from Markov's", [random(w), t > 0])
    .start(P(abs(w - E(w)) >= t))
    .equals(P((w - E(w)) ** 2 >= t**2), "squaring keeps the order of nonnegative numbers")
    .at_most(frac(E((w - E(w)) ** 2), t**2), "Markov's inequality for the square")
    .equals(frac(Var(w), t**2), "definition of the variance")
    .pitfall("The threshold is squared too.", P(abs(w - E(w)) >= t) <= frac(Var(w), t))
)

chernoff = (
    Derivation("tails.chernoff", "Chernoff's bound, from Markov's inequality", [random(w), lam > 0])
    .start(P(w >= t))
    .equals(P(exp(lam * w) >= exp(lam * t)), "the exponential keeps the order")
    .at_most(frac(E(exp(lam * w)), exp(lam * t)), "Markov's inequality for the exponential")
    .equals(exp(-lam * t) * E(exp(lam * w)), "the reciprocal of an exponential")
    .pitfall(
        "A negative rate turns the event round.",
        P(w >= t) <= exp(-lam * t) * E(exp(lam * w)),
        given=[random(w)],
    )
)

j = index("j", dimension("m"))
Z = vector("Z", dimension("m"))

union_bound = (
    Derivation("tails.union_bound", "The union bound", [random(Z)])
    .start(P(union_over(j, Z[j] > t)))
    .at_most(E(sum_over(j, indicator(Z[j] > t))), "where one of the events occurs, their count is at least 1")
    .equals(sum_over(j, P(Z[j] > t)), "the mean of a sum")
    .pitfall(
        "Outcomes in several of the events are counted more than once.",
        P(union_over(j, Z[j] > t)) >= sum_over(j, P(Z[j] > t)),
    )
)

error = norm(theta_hat - theta_star)
consistency = (
    Derivation(
        "tails.consistency",
        "Least squares is consistent in probability if the design keeps its spread",
        [*MODEL, c > 0, Sigma_hat >= c * eye(d), t > 0],
    )
    .start(limit(frac(sigma**2 * d, c * n * t**2), n), given=[c > 0, t > 0])
    .equals(0, "the bound of the next chain vanishes as the sample grows")
    .start(P(error >= t))
    .at_most(frac(E(error**2), t**2), "Markov's inequality for the squared error")
    .at_most(frac(sigma**2 * d, c * n * t**2), "the bound on the mean squared error", ols.consistency)
    .pitfall(
        "A design that loses its spread gives no such rate.",
        P(error >= t) <= frac(sigma**2 * d, c * n * t**2),
        given=[*MODEL, c > 0, t > 0],
    )
)
