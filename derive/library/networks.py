"""The softmax with its cross-entropy, and backpropagation through a layer."""

from derive import (
    Derivation,
    define,
    diag,
    dimensions,
    equal,
    gradient,
    hadamard,
    index,
    jacobian,
    log,
    log_sum_exp,
    matrix,
    norm,
    ones,
    scalar,
    softmax,
    sum_over,
    tanh,
    vector,
)

K, m, d = dimensions("K m d")
z, y, c, k = vector("z", K), vector("y", K), scalar("c"), index("k", K)
p = define("p", softmax(z))
sums_to_one = equal(ones(K).T * y, 1)
cross_entropy = define("H", -sum_over(k, y[k] * log(p[k])))

probabilities = (
    Derivation("networks.probabilities", "The softmax is the gradient of log-sum-exp")
    .start(softmax(z + c * ones(K)))
    .equals(p, "the factor exp(c) cancels")
    .start(gradient(log_sum_exp(z), z))
    .equals(p, "the chain rule")
    .start(jacobian(p, z))
    .equals(diag(p) - p * p.T, "the quotient rule")
    .pitfall("The denominator moves with every logit.", equal(jacobian(p, z), diag(p - hadamard(p, p))))
)

classification = (
    Derivation("networks.classification", "The gradient in the logits is the residual", [sums_to_one])
    .start(cross_entropy)
    .equals(log_sum_exp(z) - y.T * z, "the targets sum to one")
    .start(gradient(cross_entropy, z))
    .equals(p - y, "the gradient of log-sum-exp")
    .pitfall("The targets must sum to one.", equal(gradient(cross_entropy, z), p - y), given=[])
)

W, x, b, target = matrix("W", m, d), vector("x", d), vector("b", m), vector("t", m)
h = define("h", tanh(W * x + b))
delta = define("delta", hadamard(h - target, ones(m) - hadamard(h, h)))
loss = define("L", norm(h - target) ** 2 / 2)

backpropagation = (
    Derivation("networks.backpropagation", "One vector δ gives all the gradients of a layer")
    .start(gradient(loss, b))
    .equals(delta, "the slope of tanh is 1 − tanh²")
    .start(gradient(loss, W))
    .equals(delta * x.T, "row i of W meets the input once, in unit i")
    .start(gradient(loss, x))
    .equals(W.T * delta, "the input reaches every unit")
    .pitfall("The slope of the activation is lost.", equal(gradient(loss, x), W.T * (h - target)))
)
