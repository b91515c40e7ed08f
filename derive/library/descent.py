"""Gradient descent on least squares, unrolled, and its rate."""

from derive import (
    Derivation,
    counter,
    define,
    equal,
    eye,
    lambda_max,
    lambda_min,
    natural,
    norm,
    operator_norm,
    recursion,
    scalar,
    sum_over,
    vector,
)
from derive.library.ols import X, d, full_rank, theta_hat, y

t = natural("t")
eta, theta_0 = scalar("eta"), vector("theta_0", d)
iterates = recursion("theta", theta_0, lambda old, k: old - eta * X.T * (X * old - y))
M = define("M", eye(d) - eta * X.T * X)
j = counter("j", 0, t - 1)

unrolled = (
    Derivation("descent.unrolled", "Each gradient step multiplies the error by one matrix", [full_rank])
    .start(iterates[t + 1] - theta_hat)
    .equals(iterates[t] - theta_hat - eta * X.T * (X * iterates[t] - y), "one step")
    .equals(M * (iterates[t] - theta_hat), "the normal equations")
    .start(iterates[t])
    .equals(M**t * theta_0 + eta * sum_over(j, M**j * X.T * y), "induction on the number of steps")
    .start(iterates[t] - theta_hat)
    .equals(M**t * (theta_0 - theta_hat), "induction, with the step above")
    .pitfall(
        "The start has taken no step.", equal(iterates[t] - theta_hat, M ** (t + 1) * (theta_0 - theta_hat))
    )
    .pitfall("It is the error that contracts, and not the iterate.", equal(iterates[t], M**t * theta_0))
)

mu, L = define(r"\mu", lambda_min(X.T * X)), define("L", lambda_max(X.T * X))
error = vector("e", d)
SHORT_STEP = (eta > 0, eta * L <= 1)

rate = (
    Derivation("descent.rate", "The smallest eigenvalue sets the rate of gradient descent", SHORT_STEP)
    .start(operator_norm(M))
    .equals(1 - eta * mu, "a short step leaves every eigenvalue between zero and one")
    .start(norm(M * error) ** 2)
    .at_most((1 - eta * mu) ** 2 * norm(error) ** 2, "in each eigendirection, a step shrinks the error")
    .start(norm(M ** (t + 1) * error) ** 2)
    .at_most((1 - eta * mu) ** 2 * norm(M**t * error) ** 2, "and so does each further step", unrolled)
    .pitfall(
        "The slowest direction decides, and not the fastest.",
        norm(M * error) ** 2 <= (1 - eta * L) ** 2 * norm(error) ** 2,
    )
)
