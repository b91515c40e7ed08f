"""More coefficients than samples: of all the exact fits, the one of least norm."""

from derive import Derivation, E, define, equal, eye, inner, inv, norm, pinv, rank, tr
from derive.library.ols import NOISE, X, d, eps, n, sigma, theta, theta_star, y

independent_rows = equal(rank(X), n)
theta_min = define(r"\hat{\theta}_{\mathrm{min}}", X.T * inv(X * X.T) * y)
Q = define("Q", X.T * inv(X * X.T) * X)

minimum_norm = (
    Derivation("interpolation.minimum_norm", "The exact fit of least norm", [independent_rows])
    .start(X * theta_min)
    .equals(X * X.T * inv(X * X.T) * y, "write out the estimator")
    .equals(y, "the Gram matrix of the rows cancels its inverse")
    .start(theta_min)
    .equals(pinv(X) * y, "the pseudo-inverse of a design with independent rows")
    .start(norm(theta) ** 2, given=[independent_rows, equal(X * theta, y)])
    .equals(
        norm(theta_min) ** 2 + 2 * inner(theta_min, theta - theta_min) + norm(theta - theta_min) ** 2,
        "take any other exact fit, and expand around this one",
    )
    .equals(
        norm(theta_min) ** 2 + norm(theta - theta_min) ** 2,
        "two exact fits differ by a vector orthogonal to the rows",
    )
    .at_least(norm(theta_min) ** 2, "a squared norm is never negative")
    .pitfall("Fitting the labels exactly does not recover the truth.", equal(X * theta_min, X * theta_star))
)

error = (
    Derivation("interpolation.error", "The error of the fit of least norm", [independent_rows, *NOISE])
    .start(theta_min - theta_star)
    .equals(X.T * inv(X * X.T) * eps - (eye(d) - Q) * theta_star, "the model for the labels")
    .start(E(norm(theta_min - theta_star) ** 2))
    .equals(
        norm((eye(d) - Q) * theta_star) ** 2 + E(norm(X.T * inv(X * X.T) * eps) ** 2),
        "Pythagoras: one part lies in the row space, the other is orthogonal to it",
    )
    .equals(
        norm((eye(d) - Q) * theta_star) ** 2 + tr(inv(X * X.T) * E(eps * eps.T)),
        "a squared norm is a trace, which the expectation passes through",
    )
    .equals(
        norm((eye(d) - Q) * theta_star) ** 2 + sigma**2 * tr(inv(X * X.T)),
        "the noise is centred and uncorrelated",
    )
    .pitfall("The part of the truth outside the row space is never seen.", equal(E(theta_min), theta_star))
)
