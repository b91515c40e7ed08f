"""Gradient descent on least squares, unrolled."""

from derive import (
    Derivation,
    counter,
    define,
    equal,
    eye,
    natural,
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
