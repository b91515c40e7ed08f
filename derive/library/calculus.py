"""Any smooth function: the chain rule through a linear model, Taylor's theorem, and Newton's step."""

from derive import (
    Derivation,
    abstract_function,
    define,
    derivative,
    differentiable,
    dimensions,
    equal,
    gradient,
    hessian,
    inner,
    inv,
    matrix,
    norm,
    positive_definite,
    scalar,
    up_to,
    vector,
)

n, d = dimensions("n d")
X, theta, v = matrix("X", n, d), vector("theta", d), vector("v", d)
loss, f = abstract_function(r"\ell", n), abstract_function("f", d)
slope, curvature = derivative(f)(theta), derivative(derivative(f))(theta)
h, eta = scalar("h"), scalar("eta")
outer = derivative(loss)

chain_rule = (
    Derivation(
        "calculus.chain_rule",
        "The gradient and the Hessian of any loss of the predictions Xθ",
        [differentiable(outer)],
    )
    .start(gradient(loss(X * theta), theta))
    .equals(X.T * outer(X * theta), "the chain rule: a gradient pulls back by the transpose")
    .start(hessian(loss(X * theta), theta))
    .equals(X.T * derivative(outer)(X * theta) * X, "the chain rule once more")
    .pitfall(
        "The gradient of the loss is taken at the predictions.",
        equal(gradient(loss(X * theta), theta), X.T * outer(X * v)),
    )
    .pitfall(
        "Only the squared loss has a Hessian that is XᵀX.", equal(hessian(loss(X * theta), theta), X.T * X)
    )
)

linear = f(theta) + h * inner(slope, v)
second_order = (
    Derivation(
        "calculus.second_order",
        "The second-order expansion along a direction",
        [differentiable(derivative(derivative(f)))],
    )
    .start(f(theta + h * v))
    .equals(up_to(linear + h**2 / 2 * v.T * curvature * v, h**3), "Taylor's theorem")
    .start(f(theta - eta * slope))
    .equals(up_to(f(theta) - eta * norm(slope) ** 2, eta**2), "the first order, along the negative gradient")
    .pitfall(
        "The second-order term has the factor ½.",
        equal(f(theta + h * v), up_to(linear + h**2 * v.T * curvature * v, h**3)),
    )
    .pitfall(
        "The tangent leaves a remainder of the second order.", equal(f(theta + h * v), up_to(linear, h**3))
    )
)

step = define("p", -inv(curvature) * slope)
newton = (
    Derivation(
        "calculus.newton", "Newton's step minimises the second-order model", [positive_definite(curvature)]
    )
    .start(inner(slope, v) + v.T * curvature * v / 2)
    .equals((v - step).T * curvature * (v - step) / 2 + inner(slope, step) / 2, "complete the square")
    .at_least(inner(slope, step) / 2, "the Hessian is positive definite")
    .equals(-slope.T * inv(curvature) * slope / 2, "the definition of the step")
    .pitfall(
        "The curvature takes back half of the linear gain.",
        equal(inner(slope, step) + step.T * curvature * step / 2, inner(slope, step)),
    )
)
