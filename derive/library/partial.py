"""Regression on two groups of inputs: what controlling for one does to the coefficients of the other."""

from derive import Derivation, E, define, dimension, equal, eye, inv, invertible, matrix, random, rank, vector
from derive.library.ols import X, centred, d, eps, full_rank, n, theta_star

k = dimension("k")
Z = matrix("Z", n, k)
y = vector("y", n)
a, b = vector("a", d), vector("b", k)
M = define("M", eye(n) - Z * inv(Z.T * Z) * Z.T)
X_tilde = define("Xtilde", M * X)

frisch_waugh_lovell = (
    Derivation(
        "partial.frisch_waugh_lovell",
        "Frisch, Waugh and Lovell: regress residuals on residuals",
        [
            equal(rank(Z), k),
            invertible(X_tilde.T * X_tilde),
            # The normal equations of the joint regression, with coefficients a for X and b for Z.
            equal(X.T * (y - X * a - Z * b), 0),
            equal(Z.T * (y - X * a - Z * b), 0),
        ],
    )
    .start(Z * b)
    .equals(Z * inv(Z.T * Z) * Z.T * (y - X * a), "solve the normal equations of the controls")
    .start(X.T * M * y)
    .equals(X.T * (y - X * a - Z * b) + X.T * M * X * a, "the fit of the controls, from the chain above")
    .equals(X.T * M * X * a, "the normal equations of the other inputs")
    .start(a)
    .equals(inv(X.T * M * X) * X.T * M * y, "solve the chain above")
    .equals(
        inv(X_tilde.T * X_tilde) * X_tilde.T * M * y,
        "taking residuals is a symmetric and idempotent operation",
    )
    .pitfall(
        "The inputs must be cleared of the controls too, not the labels alone.",
        equal(a, inv(X.T * X) * X.T * M * y),
    )
)

gamma = vector("gamma", k)
w = define("w", X * theta_star + Z * gamma + eps)
omitted_variables = (
    Derivation(
        "partial.omitted_variables",
        "The bias from inputs that are left out",
        [full_rank, random(eps), centred],
    )
    .start(E(inv(X.T * X) * X.T * w))
    .equals(inv(X.T * X) * X.T * (X * theta_star + Z * gamma), "the noise is centred")
    .equals(theta_star + inv(X.T * X) * X.T * Z * gamma, "the Gram matrix cancels its inverse")
    .pitfall(
        "Inputs that are left out bias the others, unless they are orthogonal to them.",
        equal(E(inv(X.T * X) * X.T * w), theta_star),
    )
)
