"""Logistic regression, with labels yᵢ between 0 and 1."""

from derive import (
    Derivation,
    define,
    diag,
    dimensions,
    equal,
    exp,
    gradient,
    hadamard,
    hessian,
    index,
    log,
    matrix,
    ones,
    row,
    scalar,
    sigmoid,
    sum_over,
    vector,
    zeros,
)

n, d = dimensions("n d")
X, y, theta, t = matrix("X", n, d), vector("y", n), vector("theta", d), scalar("t")
i = index("i", n)
x = row(X, i, "x")
score = x.T * theta
p = define("p", sigmoid(X * theta))
W = define("W", diag(hadamard(p, ones(n) - p)))
loss = define("L", sum_over(i, log(1 + exp(score)) - y[i] * score))
height = sigmoid(t)
slope = height * (1 - height)

link = (
    Derivation("logistic.link", "The sigmoid gives its own slope, which is at most a quarter")
    .start(sigmoid(-t))
    .equals(1 - sigmoid(t), "multiply above and below by exp(−t)")
    .start(gradient(sigmoid(t), t))
    .equals(slope, "the chain rule")
    .equals(0.25 - (sigmoid(t) - 0.5) ** 2, "complete the square")
    .at_most(0.25, "a square is nonnegative")
    .pitfall(
        "The slope is even in t, so the second factor is 1 − σ.",
        equal(gradient(sigmoid(t), t), sigmoid(t) * (1 + sigmoid(t))),
    )
)

loss_gradient = (
    Derivation("logistic.loss_gradient", "The gradient weighs each input by its residual")
    .start(-y[i] * log(sigmoid(score)) - (1 - y[i]) * log(1 - sigmoid(score)))
    .equals(log(1 + exp(score)) - y[i] * score, "the log odds are the score")
    .start(gradient(loss, theta))
    .equals(sum_over(i, (sigmoid(score) - y[i]) * x), "the chain rule, term by term")
    .equals(X.T * (p - y), "the xᵢ are the rows of X")
    .pitfall("That is the gradient of the log-likelihood.", equal(gradient(loss, theta), X.T * (y - p)))
)

loss_hessian = (
    Derivation("logistic.loss_hessian", "The Hessian is a weighted Gram matrix, so the loss is convex")
    .start(hessian(loss, theta))
    .equals(sum_over(i, sigmoid(score) * (1 - sigmoid(score)) * x * x.T), "the slope of the sigmoid")
    .equals(X.T * W * X, "the weights on a diagonal")
    .at_least(zeros(d, d), "each weight is positive")
    .pitfall(
        "The weights are variances, and not probabilities.", equal(hessian(loss, theta), X.T * diag(p) * X)
    )
)
