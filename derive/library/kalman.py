"""The Kalman update: a state known up to the covariance P is corrected by one noisy measurement."""

from derive import (
    Cov,
    Derivation,
    Var,
    define,
    dimensions,
    equal,
    eye,
    inv,
    matrix,
    positive_definite,
    random,
    vector,
)
from derive.library import inverse

d, m = dimensions("d m")
x, v, mu = vector("x", d), vector("v", m), vector("mu", d)
H, L = matrix("H", m, d), matrix("L", d, m)
P, R = matrix("P", d, d), matrix("R", m, m)

DEFINITE = (positive_definite(P), positive_definite(R))
MODEL = (*DEFINITE, random(x), random(v), equal(Var(x), P), equal(Var(v), R), equal(Cov(x, v), 0))

z = define("z", H * x + v)
S = define("S", H * P * H.T + R)
K = define("K", P * H.T * inv(S))
error = x - (mu + L * (z - H * mu))  # with any gain L
best_error = x - (mu + K * (z - H * mu))

joseph_form = (
    Derivation("kalman.joseph_form", "The covariance of the error, for any gain", MODEL)
    .start(Var(error))
    .equals(Var((eye(d) - L * H) * (x - mu) - L * v), "the model for the measurement")
    .equals(Var((eye(d) - L * H) * x) + Var(L * v), "the noise is uncorrelated with the state")
    .equals((eye(d) - L * H) * P * (eye(d) - L * H).T + L * R * L.T, "a fixed matrix comes out on both sides")
    .pitfall("The short form holds only for the best gain.", equal(Var(error), (eye(d) - L * H) * P))
)

gain = (
    Derivation("kalman.gain", "No gain does better than Kalman's", MODEL)
    .start(Var(error))
    .equals(P - L * H * P - P * H.T * L.T + L * S * L.T, "multiply out Joseph's form", joseph_form)
    .equals(P - K * S * K.T + (L - K) * S * (L - K).T, "complete the square in the gain")
    .at_least(P - K * S * K.T, "the last term is a covariance, and vanishes at Kalman's gain")
)

update = (
    Derivation("kalman.update", "The covariance after the update", MODEL)
    .start(Cov(best_error, z))
    .equals(P * H.T - K * S, "the covariance is linear in each side")
    .equals(0, "so no linear function of the measurement has more to tell")
    .start(Var(best_error))
    .equals(P - K * S * K.T, "the least covariance over all gains", gain)
    .equals(P - K * H * P, "write out the last factor")
    .equals((eye(d) - K * H) * P, "take out the prior covariance")
    .pitfall("The prior covariance stands on the right.", equal(Var(best_error), P * (eye(d) - K * H)))
)

information_form = (
    Derivation("kalman.information_form", "The update adds precisions", DEFINITE)
    .start((eye(d) - K * H) * P)
    .equals(P - P * H.T * inv(H * P * H.T + R) * H * P, "write out the gain")
    .equals(inv(inv(P) + H.T * inv(R) * H), "Woodbury's identity", inverse.woodbury)
)
