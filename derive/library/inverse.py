"""Identities for inverses, which the other topics cite."""

from derive import (
    Derivation,
    counter,
    dimensions,
    equal,
    eye,
    frac,
    infinity,
    inv,
    invertible,
    limit,
    matrix,
    norm,
    sum_over,
    unequal,
    vector,
)

m, k = dimensions("m k")
A, C = matrix("A", m, m), matrix("C", k, k)
U, V = matrix("U", m, k), matrix("V", k, m)
u, v = vector("u", m), vector("v", m)

push_through = (
    Derivation(
        "inverse.push_through",
        "A factor pushes through an inverse, and changes its size",
        [invertible(eye(m) + U * V), invertible(eye(k) + V * U)],
    )
    .start(inv(eye(m) + U * V) * U)
    .equals(
        inv(eye(m) + U * V) * U * (eye(k) + V * U) * inv(eye(k) + V * U),
        "multiply by a matrix and its inverse",
    )
    .equals(
        inv(eye(m) + U * V) * (eye(m) + U * V) * U * inv(eye(k) + V * U),
        "take the factor out on the other side",
    )
    .equals(U * inv(eye(k) + V * U), "the first two factors cancel")
    .pitfall(
        "The product inside the inverse turns round.",
        lambda: equal(inv(eye(m) + U * V) * U, U * inv(eye(m) + U * V)),
    )
)

small = inv(C) + V * inv(A) * U
woodbury = (
    Derivation(
        "inverse.woodbury",
        "Woodbury's identity: the inverse after a change of low rank",
        [invertible(A), invertible(C), invertible(small), invertible(A + U * C * V)],
    )
    .start(inv(A + U * C * V) * U * C)
    .equals(inv(A + U * C * V) * U * C * small * inv(small), "multiply by a matrix and its inverse")
    .equals(inv(A + U * C * V) * (A + U * C * V) * inv(A) * U * inv(small), "regroup the middle factors")
    .equals(inv(A) * U * inv(small), "the first two factors cancel")
    .start(inv(A + U * C * V))
    .equals(inv(A) - inv(A + U * C * V) * U * C * V * inv(A), "the difference of two inverses")
    .equals(inv(A) - inv(A) * U * inv(small) * V * inv(A), "the chain above")
    .pitfall(
        "The small matrix holds the inverse of the middle factor.",
        equal(inv(A + U * C * V), inv(A) - inv(A) * U * inv(C + V * inv(A) * U) * V * inv(A)),
    )
)

j = counter("j", 0, infinity)
(N,) = dimensions("N")
neumann = (
    Derivation(
        "inverse.neumann",
        "Neumann's series: the geometric series of a small matrix",
        [norm(A) < 1, invertible(eye(m) - A)],
    )
    .start(limit(A**N, N))
    .equals(0, "the norm of a power is at most the power of the norm")
    .start(sum_over(j, A**j))
    .equals(limit(inv(eye(m) - A) * (eye(m) - A**N), N), "the partial sums telescope")
    .equals(inv(eye(m) - A), "the powers tend to zero")
    .pitfall("For the inverse of a sum, the signs alternate.", equal(sum_over(j, A**j), inv(eye(m) + A)))
)

sherman_morrison = (
    Derivation(
        "inverse.sherman_morrison",
        "Sherman and Morrison's identity: the inverse after a change of rank one",
        [invertible(A), invertible(A + u * v.T), unequal(1 + v.T * inv(A) * u, 0)],
    )
    .start(inv(A + u * v.T))
    .equals(
        inv(A) - inv(A) * u * inv(1 + v.T * inv(A) * u) * v.T * inv(A),
        "Woodbury's identity, with one column and one row",
        woodbury,
    )
    .equals(inv(A) - frac(inv(A) * u * v.T * inv(A), 1 + v.T * inv(A) * u), "the middle factor is a number")
    .pitfall(
        "The correction is subtracted.",
        equal(inv(A + u * v.T), inv(A) + frac(inv(A) * u * v.T * inv(A), 1 + v.T * inv(A) * u)),
    )
)
