"""Textbook facts with holes. Whatever terms fill the holes, the fact holds wherever it is defined.

A parameter's name says what it takes: see `HOLES`. In one fact `p`, `q` and `r` are sizes, perhaps equal.
"""

from inspect import signature

import derive as D
from derive import (
    Cov,
    E,
    Var,
    det,
    equal as eq,
    eye,
    frac,
    gradient as grad,
    hadamard,
    inv,
    kron,
    log,
    norm,
    ones,
    pinv,
    sqrt,
    sum_over as Σ,
    tr,
    vec,
)
from derive.language import Relation
from tests.soundness.scenes import d, n, one, two


def _kind(kind, serial=None):
    return lambda s, p, q, r: s.symbol(p, p, kind, serial)


def _noise(kind, serial=0):
    return lambda s, p, q, r: s.noise(p, kind, serial)


HOLES = {
    "s": lambda s, p, q, r: s,
    "p": lambda s, p, q, r: p,
    "q": lambda s, p, q, r: q,
    "Ip": lambda s, p, q, r: eye(p),
    "Iq": lambda s, p, q, r: eye(q),
    "i": lambda s, p, q, r: s.index(p),
    "k": lambda s, p, q, r: s.index(p, "l"),
    "j": lambda s, p, q, r: s.index(q, "j"),
    **dict.fromkeys("ABC", lambda s, p, q, r: s.term(p, p)),
    **dict.fromkeys("MN", lambda s, p, q, r: s.term(p, q)),
    "F": lambda s, p, q, r: s.term(q, q),
    "R": lambda s, p, q, r: s.term(q, r),
    "T": lambda s, p, q, r: s.term(r, p),
    **dict.fromkeys("xy", lambda s, p, q, r: s.term(p, one)),
    "v": lambda s, p, q, r: s.term(q, one),
    **dict.fromkeys("ab", lambda s, p, q, r: s.term(one, one)),
    **dict.fromkeys("ce", lambda s, p, q, r: s.symbol(one, one, "definite")),
    "t": lambda s, p, q, r: s.variable(one),
    "θ": lambda s, p, q, r: s.variable(p),
    "W": lambda s, p, q, r: s.variable(p, q),
    "Y": lambda s, p, q, r: s.variable(p, p),
    "X": lambda s, p, q, r: s.symbol(n, d, "full"),
    "U": lambda s, p, q, r: s.symbol(n, d, "frame"),
    **{KIND[0]: _kind(KIND[1]) for KIND in [("S", "symmetric"), ("K", "skew"), ("P", "definite")]},
    **{KIND[0]: _kind(KIND[1]) for KIND in [("G", "semidefinite"), ("Q", "orthogonal"), ("H", "projector")]},
    **{KIND[0]: _kind(KIND[1]) for KIND in [("J", "idempotent"), ("V", "invertible"), ("Λ", "diagonal")]},
    "Big": _kind("large"),
    "w": _noise("wild"),
    "w2": _noise("wild", 1),
    "η": _noise("centred"),
    "ε": _noise("white"),
    "u": _noise("iid"),
    "z": _noise("normal"),
    "Z": lambda s, p, q, r: s.noise(p, "rows", cols=q),
    "μ": lambda s, p, q, r: s.moments(p)[0],
    "Ω": lambda s, p, q, r: s.moments(p)[1],
    "Ωq": lambda s, p, q, r: s.moments(q)[1],
    "σ2": lambda s, p, q, r: s.variance(),
}


def assuming(scene, *statements):
    *given, claim = statements
    scene.state(*given)
    return claim


def below(lhs, rhs):
    return Relation(lhs, "⪯", rhs)


def hat(X):
    return X * inv(X.T * X) * X.T


ALGEBRA = [
    lambda M, R: eq((M * R).T, R.T * M.T),
    lambda M, N, R: eq((M + N) * R, M * R + N * R),
    lambda M, R, T: eq(tr(M * R * T), tr(T * (M * R))),
    lambda A, B: eq((A + B) ** 2, A**2 + A * B + B * A + B**2),
    lambda M, N: eq(norm(M - N) ** 2, norm(M) ** 2 - 2 * D.inner(M, N) + tr(N * N.T)),
    lambda x, y, A: eq(x.T * A * y, tr(A * y * x.T)),
    lambda x, A: eq(norm(x, A) ** 2, x.T * (A + A.T) * x / 2),
    lambda A, a, Ip, p: eq(tr(A + a * Ip), tr(A.T) + p * a),
    lambda A, p: eq(A ** (p + 1), A * A**p),
    lambda x, K: eq(x.T * K * x, 0),
    lambda S, K: eq(tr(S * K), 0),
    lambda S, M: D.symmetric(M.T * S * M),
    lambda Q, x: eq(norm(Q * x), norm(x)),
    lambda Q, A: eq(tr(Q * A * Q.T), tr(A)),
    lambda Q, H, Ip: D.orthogonal(Q * (Ip - 2 * H)),
    lambda J, Ip: D.idempotent(Ip - J),
    lambda J: eq(D.rank(J), tr(J)),
    lambda H, x, Ip: eq(norm(x) ** 2, norm(H * x) ** 2 + norm((Ip - H) * x) ** 2),
    lambda U: eq(tr(U * U.T), d),
    lambda U: eq(pinv(U), U.T),
    lambda s, S, Λ: assuming(s, eq(S * Λ, Λ * S), D.symmetric(S * Λ**2)),
    lambda s, M: assuming(s, eq(M.T * M, 0), eq(M, 0)),
    lambda s, Y, V, Ip: assuming(s, eq(Y * V, Ip), eq(V * Y, Ip)),
]
INVERSES = [
    lambda A, B: eq(inv(A * B), inv(B) * inv(A)),
    lambda A, B: eq(inv(A) - inv(B), inv(A) * (B - A) * inv(B)),
    lambda A, a: eq(inv(a * A.T), inv(A).T / a),
    lambda M, N, Ip, Iq: eq(inv(Ip + M * N.T) * M, M * inv(Iq + N.T * M)),
    lambda V, x, y: eq(inv(V + x * y.T), V.I - V.I * x * y.T * V.I / (1 + y.T * V.I * x)),
    lambda V: eq(V**-2 * V**3, V),
    lambda V, P: D.invertible(V * P),
    lambda X: eq(tr(hat(X)), d),
    lambda X: D.idempotent(eye(n) - hat(X)),
    lambda X: eq(pinv(X), inv(X.T * X) * X.T),
    lambda M: eq(M * pinv(M) * M, M),
    lambda M: eq(pinv(M), pinv(M.T * M) * M.T),
    lambda M: eq(D.rank(M.T * M), D.rank(M)),
    lambda M, Q: eq(pinv(Q * M), pinv(M) * Q.T),
    lambda M, a: eq(pinv(a * M), pinv(a) * pinv(M)),
    lambda H: eq(pinv(H), H),
    lambda G: eq(sqrt(G) * sqrt(G), G),
    lambda G: eq(sqrt(G**2), G),
    lambda P, Ip: eq(P ** frac(-1, 2) * P * P ** frac(-1, 2), Ip),
    lambda G, Q: eq(sqrt(Q * G * Q.T), Q * sqrt(G) * Q.T),
]
DETERMINANTS = [
    lambda A, B: eq(det(A * B.T), det(A) * det(B)),
    lambda A, a, p: eq(det(a * A), a**p * det(A)),
    lambda A: eq(det(inv(A)), 1 / det(A)),
    lambda M, N, Ip, Iq: eq(det(Ip + M * N.T), det(Iq + N.T * M)),
    lambda V, x, y: eq(det(V + x * y.T), det(V) * (1 + y.T * V.I * x)),
    lambda Q: eq(det(Q) ** 2, 1),
    lambda V: D.unequal(det(V), 0),
    lambda P, c, p: eq(log(det(c * P)), p * log(c) + log(det(P))),
    lambda A, M, F, p, q: eq(det(D.block([[A, M], [D.zeros(q, p), F]])), det(A) * det(F)),
    lambda a, b, c, e: eq(det(D.block([[a, b], [c, e]])), a * e - b * c),
    lambda A, F, p, q: eq(det(kron(A, F)), det(A) ** q * det(F) ** p),
]
STRUCTURE = [
    lambda M, R: eq(kron(M, R).T, kron(M.T, R.T)),
    lambda A, F: eq(tr(kron(A, F)), tr(A) * tr(F)),
    lambda A, M, F, v: eq(kron(A, F) * kron(M, v), kron(A * M, F * v)),
    lambda A, M, R: eq(vec(A * M * R), kron(R.T, A) * vec(M)),
    lambda M, N: eq(vec(M).T * vec(N), tr(M.T * N)),
    lambda x, v: eq(vec(x * v.T), kron(v, x)),
    lambda x, v, a, M: eq(kron(kron(x, M), a * v), a * kron(x, kron(M, v))),
    lambda x, y: eq(D.diag(x) * y, hadamard(y, x)),
    lambda x, v, M: eq(D.diag(x) * M * D.diag(v), hadamard(M, x * v.T)),
    lambda A, p: eq(ones(p).T * D.diagonal_of(A), tr(A)),
    lambda Λ, x: D.diagonal(Λ * D.diag(x)),
    lambda Λ: eq(D.diag(D.diagonal_of(Λ)), Λ),
    lambda A, M, x, v: eq(D.block([[A, M]]) * D.block([[x], [v]]), A * x + M * v),
    lambda A, M, N, F: eq(tr(D.block([[A, M], [N.T, F]])), tr(A) + tr(F)),
    lambda x, M: eq(
        D.block([[x, M]]).T * D.block([[x, M]]), D.block([[x.T * x, x.T * M], [M.T * x, M.T * M]])
    ),
    lambda M, N, i: eq(Σ(i, D.row(M, i) * D.row(N, i).T), M.T * N),
    lambda M, v, i, j: eq((M * v)[i, 1], Σ(j, M[i, j] * v[j, 1])),
    lambda M, i, j: eq(Σ(i, Σ(j, M[i, j] ** 2)), norm(M) ** 2),
    lambda A, i, k: eq(Σ(i, Σ(k, A[i, k] * A[k, i])), tr(A * A)),
    lambda x, y, i, k: eq(Σ(i, x[i, 1] ** 3) * Σ(i, y[i, 1]), Σ(i, Σ(k, x[k, 1] ** 3 * y[i, 1]))),
    lambda x, i, p: eq(Σ(i, x[i, 1] - Σ(i, x[i, 1]) / p), 0),
    lambda x, i: eq(D.product_over(i, x[i, 1]), det(D.diag(x))),
    lambda x, y, i: eq(x[i, 1] / y[i, 1] * y[i, 1], x[i, 1]),
    lambda S, i, k: eq(S[i, k], S[k, i]),
    lambda A, x, p: eq((A * x)[p, 1] + x[2, 1], D.row(A, p).T * x + x.T[1, 2]),
]
SCALARS = [
    lambda a, b: eq((a**2 - b**2) / (a - b), a + b),
    lambda a, b: eq(1 / a + 1 / b, (a + b) / (a * b)),
    lambda a, b: eq(abs(a * b), abs(a) * sqrt(b**2)),
    lambda c, e: eq(log(c**2 / e), 2 * log(c) - log(e)),
    lambda c, e, t: eq(D.exp(t + log(c)) * sqrt(c * e), c ** frac(3, 2) * sqrt(e) * D.exp(t)),
    lambda c, t: eq(c**t * c ** frac(1, 3), c ** (t + frac(1, 3))),
    lambda c, t: eq(D.limit((c * (m := D.dimension("m")) + t) / (2 * m + 1), m), c / 2),
    lambda s, t, c: assuming(s, n > d, eq((n - d) * t, (n - d) * c), eq(t, c)),
    lambda s, t: assuming(s, n >= d + 2, d / (n - d - 1) + t**2 > 0),
]
ORDER = [
    lambda x, y: (x.T * y) ** 2 <= norm(x) ** 2 * norm(y) ** 2,
    lambda M, N: 2 * D.inner(M, N) <= norm(M) ** 2 + norm(N) ** 2,
    lambda x, y: norm(x + y) <= norm(x) + norm(y),
    lambda a, b: a * b <= (a**2 + b**2) / 2,
    lambda c: log(c) <= c - 1,
    lambda t: D.exp(t) >= 1 + t,
    lambda G, M: D.positive_semidefinite(M.T * G * M),
    lambda M, c, Iq: D.positive_definite(M.T * M + c * Iq),
    lambda P, G: below(inv(P + G), inv(P)),
    lambda P, G: tr(P * G) >= 0,
    lambda P, V: V.T * P * V > 0,
    lambda P, i: P[i, i] > 0,
    lambda P, p: log(det(P)) <= tr(P) - p,
    lambda G, Ip: below(G, tr(G) * Ip),
    lambda Big, x: norm(x, inv(Big)) ** 2 <= x.T * x,
    lambda H, x: norm(H * x) ** 2 <= norm(x) ** 2,
    lambda S, p: tr(S) ** 2 <= p * tr(S**2),
    lambda M, q: D.rank(M) <= q,
    lambda X: below(hat(X), eye(n)),
    lambda s, P, G: assuming(s, P >= G, tr(P) >= tr(G)),
]
CALCULUS = [
    lambda θ, A, x: eq(grad(θ.T * A * θ + x.T * θ, θ), (A + A.T) * θ + x),
    lambda θ, S: eq(D.hessian(θ.T * S * θ, θ), 2 * S),
    lambda θ, M, v: eq(grad(norm(M.T * θ - v) ** 2, θ), 2 * M * (M.T * θ - v)),
    lambda θ: eq(grad(norm(θ), θ), θ / norm(θ)),
    lambda θ, M, v, x: eq(D.jacobian(M.T * θ + (x.T * θ) * v, θ), M.T + v * x.T),
    lambda θ, x: eq(D.jacobian(hadamard(θ, θ) + D.diag(θ) * x, θ), D.diag(2 * θ + x)),
    lambda θ, i: eq(grad(Σ(i, θ[i, 1] ** 3), θ), 3 * hadamard(θ, θ)),
    lambda θ, A, x: eq(D.at(grad(θ.T * A * θ, θ), θ, x + θ), (A + A.T) * (x + θ)),
    lambda θ, A: eq(grad(D.function("f", θ, norm(θ) ** 2)(A * θ), θ), 2 * A.T * A * θ),
    lambda θ, A: eq(grad(D.at(θ.T * θ, θ, A * θ), θ), 2 * A.T * A * θ),
    lambda W, A, F: eq(grad(tr(W.T * A * W * F), W), A * W * F + A.T * W * F.T),
    lambda W, M: eq(grad(vec(M).T * vec(W) + D.inner(W, W), W), M + 2 * W),
    lambda Y: eq(grad(log(det(Y)), Y), inv(Y).T),
    lambda Y: eq(grad(det(Y), Y), det(Y) * inv(Y).T),
    lambda Y, A: eq(grad(tr(A * inv(Y)), Y), -(inv(Y) * A * inv(Y)).T),
    lambda Y, A: eq(grad(tr(kron(Y, A)) + tr(Y**3), Y), tr(A) * eye(Y.rows) + 3 * (Y**2).T),
    lambda t, P, B: eq(grad(inv(P + t * B), t), -inv(P + t * B) * B * inv(P + t * B)),
    lambda t, c: eq(grad(sqrt(t) + D.exp(c * t) + log(t), t), 1 / (2 * sqrt(t)) + c * D.exp(c * t) + 1 / t),
    lambda t, c, p: eq(grad(t**p + t**c + c**t, t), p * t ** (p - 1) + c * t ** (c - 1) + c**t * log(c)),
    lambda t, x: eq(grad(D.block([[t * x], [t**2]]), t), D.block([[x], [2 * t]])),
    lambda θ, w: eq(grad(E(norm(w - θ) ** 2), θ), 2 * (θ - E(w))),
]
MOMENTS = [
    lambda w, w2, A, x: eq(E(A * w + w2 + x), A * E(w) + E(w2) + x),
    lambda w: eq(Var(w), E(w * w.T) - E(w) * E(w).T),
    lambda w, M, v: eq(Var(M.T * w + v), M.T * Var(w) * M),
    lambda w, w2: eq(Var(w + w2), Var(w) + Var(w2) + Cov(w, w2) + Cov(w2, w)),
    lambda w, A: eq(E(w.T * A * w), tr(A * Var(w)) + E(w).T * A * E(w)),
    lambda w: D.positive_semidefinite(Var(w)),
    lambda w: norm(E(w)) ** 2 <= E(norm(w) ** 2),
    lambda w, i: eq(E(Σ(i, w[i, 1] ** 3)), Σ(i, E(w[i, 1] ** 3))),
    lambda w, w2: eq(E(E(w, w2)), E(w)),
    lambda w, w2: eq(E(w2.T * w, w2), w2.T * E(w, w2)),
    lambda w, w2: eq(E(w2.T * w, over=w), w2.T * E(w, w2)),
    lambda w, w2: eq(Var(w), E(Var(w, w2)) + Var(E(w, w2))),
    lambda s, w, w2, A: assuming(s, D.independent(w, w2), eq(E(w.T * A * w2), E(w).T * A * E(w2))),
    lambda s, w, η: assuming(s, D.independent(w, η), eq(E(w + η, w), w)),
    lambda η, x: eq(E(norm(x + η) ** 2), norm(x) ** 2 + tr(Var(η))),
    lambda ε, σ2, M: eq(E(norm(M.T * ε) ** 2), σ2 * norm(M) ** 2),
    lambda ε, σ2, i: eq(E(ε[i, 1] ** 2), σ2),
    lambda ε, σ2, θ, p: eq(D.function("R", θ, E(norm(ε - θ) ** 2))(ε), p * σ2 + norm(ε) ** 2),
    lambda ε, θ, A: eq(D.function("m", θ, E(A * θ))(ε), 0),
    lambda u, Ip: eq(Var(u), Var(u[1, 1]) * Ip),
    lambda u, p: eq(Var(ones(p).T * u / p), Var(u[1, 1]) / p),
    lambda u, i, p: eq(E(Σ(i, u[i, 1] ** 3)), p * E(u[p, 1] ** 3)),
    lambda z, μ, Ω, A: eq(E(z.T * A * z), tr(A * Ω) + μ.T * A * μ),
    lambda z, μ, x: eq(E((x.T * (z - μ)) ** 3), 0),
    lambda z, μ, Ω, S: eq(Var((z - μ).T * S * (z - μ)), 2 * tr(S * Ω * S * Ω)),
    lambda Z, Ωq, A: eq(E(Z.T * A * Z), tr(A) * Ωq),
    lambda Z, Ωq, F, Ip: eq(E(Z * F * Z.T), tr(F * Ωq) * Ip),
]
TRUTHS = ALGEBRA + INVERSES + DETERMINANTS + STRUCTURE + SCALARS + ORDER + CALCULUS + MOMENTS


def filled(truth, scene):
    """The fact, with a random term in each hole."""
    scene.is_smooth = truth in CALCULUS
    sizes = [scene.size() for _ in "pqr"]
    if sizes[0] is one and truth in STRUCTURE:
        sizes[0] = two  # one of them names a second entry
    return truth(*(HOLES[name](scene, *sizes) for name in signature(truth).parameters))
