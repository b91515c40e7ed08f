"""Least squares with one sample more or less, without solving again.

X and y hold the other samples. The one that comes or goes has the input x and the label z.
"""

from derive import Derivation, define, equal, frac, inv, scalar, vector
from derive.library import inverse
from derive.library.ols import X, d, full_rank, theta_hat, y

x, z = vector("x", d), scalar("z")
A = define("A", X.T * X)
theta_new = define(r"\hat{\theta}_{\mathrm{new}}", inv(A + x * x.T) * (X.T * y + z * x))
gain = define("k", frac(inv(A) * x, 1 + x.T * inv(A) * x))
leverage = define("h", x.T * inv(A + x * x.T) * x)

recursive_least_squares = (
    Derivation(
        "updates.recursive_least_squares", "A new sample moves the fit by a gain times its error", [full_rank]
    )
    .start(inv(A + x * x.T))
    .equals(inv(A) - gain * x.T * inv(A), "a change of rank one", inverse.sherman_morrison)
    .start(inv(A + x * x.T) * x)
    .equals(inv(A) * x - gain * x.T * inv(A) * x, "the chain above")
    .equals(gain, "a common denominator")
    .start(theta_new)
    .equals(inv(A + x * x.T) * (A * theta_hat + z * x), "the normal equations of the earlier samples")
    .equals(theta_hat + inv(A + x * x.T) * x * (z - x.T * theta_hat), "add and subtract the new prediction")
    .equals(theta_hat + gain * (z - x.T * theta_hat), "the gain, from the chain above")
    .pitfall(
        "The gain needs its denominator.", equal(theta_new, theta_hat + inv(A) * x * (z - x.T * theta_hat))
    )
)

leave_one_out = (
    Derivation(
        "updates.leave_one_out",
        "A left-out residual is the fitted one, inflated by its leverage",
        [full_rank],
    )
    .start(1 - leverage)
    .equals(1 - x.T * gain, "the gain of the sample", recursive_least_squares)
    .equals(frac(1, 1 + x.T * inv(A) * x), "a common denominator")
    .start(z - x.T * theta_new)
    .equals(
        z - x.T * theta_hat - x.T * gain * (z - x.T * theta_hat),
        "the fit with the sample, from the fit without it",
        recursive_least_squares,
    )
    .equals((1 - leverage) * (z - x.T * theta_hat), "take out the common factor")
    .start(z - x.T * theta_hat)
    .equals(frac(z - x.T * theta_new, 1 - leverage), "divide the chain above by its factor")
    .pitfall(
        "Leaving a sample out makes its residual larger, not smaller.",
        equal(z - x.T * theta_hat, (1 - leverage) * (z - x.T * theta_new)),
    )
)
