"""Each rule gives what it says, it holds on explicit matrices, and no wrong argument gives a falsehood."""

import inspect
from contextlib import suppress
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
import pytest

import derive as D
from derive import Claim, E, det, equal as eq, exp, eye, kron, language as L, log, pinv, sqrt, tr
from derive.kernel import Inference, Rejected, check
from derive.kernel.axioms import AXIOMS, entrywise, integrals, spectra
from derive.kernel.checker import Premise
from derive.kernel.core import propositions
from derive.kernel.core.polynomials import Polynomial
from derive.kernel.core.propositions import Proposition
from derive.kernel.theories.differentials import Adjugate
from derive.kernel.theories.lowering import lower, lower_statement
from tests.kernel.complaints import complaints
from tests.kernel.interpreter import Interpreter, holds
from tests.soundness.naive import World
from tests.soundness.scenes import Scene, d, n, one, three, two
from tests.soundness.truths import filled

N, ONE = L.Size.of("n"), L.ONE
size = L.size_of


class Law(NamedTuple):
    """What a statement says of the law itself. Most say it last."""

    statement: L.Statement
    place: int = -1


class Position(NamedTuple):
    """A letter on its own, such as that of a unit vector."""

    vector: L.Term


def law(scene, symbol):
    return Law(
        [s for s in scene.given if isinstance(s, L.Random | L.Gaussian | L.GaussianRows) and s.of is symbol][
            -1
        ]
    )


def unit(length, position):
    return Position(D.column(eye(length), position))


def penrose(M, B):
    return [eq(M * B * M, M), eq(B * M * B, B), eq((M * B).T, M * B), eq((B * M).T, B * M)]


# For each rule, its uses: the arguments, then the conclusion. A statement stands for the fact that it states.
USES = {
    "combination": [
        lambda S, K, M, p, q: (
            *(size(p), size(q), (K, eq(S, S.T), M), (two, eq(K, -K.T), M)),
            eq(K * (S - S.T) * M + 2 * (K + K.T) * M, 0),
        )
    ],
    "transposed": [lambda J: (eq(J * J, J), eq(J.T * J.T, J.T))],
    "traced": [
        lambda P: (P > 0, tr(P) > 0),
        lambda G: (G >= 0, tr(G) >= 0),
        lambda J: (eq(J * J, J), eq(tr(J * J), tr(J))),
    ],
    "instance": [
        lambda P, i, p: (P[i, i] > 0, unit(p, i), unit(p, p), P[p, p] > 0),
        lambda G, i, p: (G[i, i] >= 0, unit(p, i), unit(p, 1), G[1, 1] >= 0),
    ],
    "summed": [
        lambda P, i, p: (P[i, i] > 0, unit(p, i), tr(P) > 0),
        lambda M, i, j, p, q: (M[i, j] ** 2 >= 0, unit(p, i), unit(q, j), D.norm(M) ** 2 >= 0),
    ],
    "merged": [
        lambda θ, Y: (D.diag(θ) * Y * θ, eq(D.diag(θ) * Y * θ, D.hadamard(θ, Y * θ))),
        lambda A, F: (tr(kron(A, F) * kron(A, F)) + D.norm(D.diag(D.diagonal_of(A))) ** 2, None),
    ],
    "partition": [lambda: (N, L.Size.of("d"), ONE, None)],
    "congruence": [
        lambda A, S: ("pinv", A + S, eq(S, S.T), eq(pinv(A + S), pinv(A + S.T))),
        lambda G: ("root", G, eq(G, G.T), eq(sqrt(G), sqrt(G.T))),
        lambda A, S: ("det", A + S, eq(S, S.T), eq(det(A + S), det(A + S.T))),
        lambda K, c: ("log", c + tr(K), eq(tr(K), 0), eq(log(c + tr(K)), log(c))),
        lambda K, c: ("exp", c + tr(K), eq(tr(K), 0), eq(exp(c + tr(K)), exp(c))),
    ],
    "power_congruence": [
        lambda A, S: (A + S, eq(S, S.T), N, eq((A + S) ** (n - 1), (A + S.T) ** (n - 1))),
    ],
    "penrose": [partial(lambda k, M: (M, k, penrose(M, pinv(M))[k]), k) for k in range(4)],
    "unique_pseudo_inverse": [lambda U: (U, U.T, *penrose(U, U.T), eq(pinv(U), U.T))],
    "two_sided": [lambda Q, Ip: (Q.T, Q, eq(Q.T * Q, Ip), eq(Q * Q.T, Ip))],
    "positive_number": [lambda p, Ip: (L.number(0.5).value, size(p), Ip / 2 > 0), lambda: (1, ONE, one > 0)],
    "dimension": [lambda: ("n", n >= 1)],
    "whole": [lambda: (2 * n * d - 1 > 0, 2 * n * d >= 2)],
    "added": [
        lambda P, G, S: (G >= 0, P > 0, eq(S, S.T), G + P + S - S.T > 0),
        lambda G, S: (eq(S, S.T), G >= 0, G + S - S.T >= 0),
    ],
    "scaled": [
        lambda c, P: (c > 0, P > 0, c * P > 0),
        lambda c, G: (c > 0, G >= 0, c * G >= 0),
        lambda a, P: (a**2 >= 0, P > 0, a**2 * P >= 0),
        lambda a, G: (a**2 >= 0, G >= 0, a**2 * G >= 0),
    ],
    "sandwich": [lambda P, M: (P > 0, M, M.T * P * M >= 0)],
    "strict_sandwich": [
        lambda s, U: ((P := s.symbol(n, n, "definite")) > 0, U, U.T, eq(U.T * U, eye(d)), U.T * P * U > 0)
    ],
    "symmetric": [lambda G: (G >= 0, eq(G.T, G))],
    "invertible": [lambda P: (P > 0, D.invertible(P))],
    "definite": [lambda P: (P >= 0, D.invertible(P), P > 0)],
    "vanishing": [
        lambda S: ((S - S.T).T * (S - S.T) >= 0, D.norm(S - S.T) ** 2 <= 0, eq((S - S.T).T * (S - S.T), 0))
    ],
    "below_trace": [lambda G, Ip: (G >= 0, tr(G) * Ip >= G)],
    "det_product": [lambda A, B: (A, B, eq(det(A * B), det(A) * det(B)))],
    "det_scaled": [lambda a, A, p: (a, A, eq(det(a * A), a**p * det(A)))],
    "sylvester": [
        lambda M, N, Ip, Iq: (one, M, N.T, eq(det(Ip + M * N.T), det(Iq + N.T * M))),
        lambda t, M, N, p, q, Ip, Iq: (
            *(t, M, N.T),
            eq(t ** (q - 1) * det(t * Ip + M * N.T), t ** (p - 1) * det(t * Iq + N.T * M)),
        ),
    ],
    "det_kronecker": [lambda A, F, p, q: (A, F, eq(det(kron(A, F)), det(A) ** q * det(F) ** p))],
    "det_expanded": [
        lambda a, b, c, e: (A := D.block([[a, b], [c, e]]), eq(det(A), a * e - b * c)),
        lambda s: (s.term(three), None),
        lambda c: (c * eye(6), eq(det(c * eye(6)), c**6)),
    ],
    "det_singular": [lambda A, Ip: (A, eq(det(A) * A * pinv(A), det(A) * Ip))],
    "det_adjugate": [lambda A, Ip: (A, eq(A * Adjugate(A), det(A) * Ip))],
    "det_sign": [lambda P: (P > 0, det(P) > 0), lambda G: (G >= 0, det(G) >= 0)],
    "root_sign": [lambda A: (A, sqrt(A) >= 0)],
    "root_squared": [lambda G: (G >= 0, eq(sqrt(G) ** 2, G))],
    "root_of_square": [lambda G: (G >= 0, eq(sqrt(G**2), G))],
    "root_commutes": [
        lambda M: (M * M.T >= 0, M.T * M >= 0, M, eq(M, M), eq(sqrt(M * M.T) * M, M * sqrt(M.T * M))),
        lambda G: (G >= 0, G.T >= 0, G, eq(G * G, G * G.T), eq(sqrt(G) * G, G * sqrt(G.T))),
    ],
    "loewner_heinz": [
        lambda G, P: (G >= 0, P > 0, sqrt(G + P) > sqrt(G)),
        lambda G, P: (P > 0, G >= 0, sqrt(G + P) >= sqrt(P)),
    ],
    "root_bound": [lambda a: (a, abs(a) >= a)],
    "power_commutes": [lambda A: (A, N, eq(A * A ** (n - 1), A ** (n - 1) * A))],
    "power_product": [
        lambda a, c, A: (a + c, A, N, eq(((a + c) * A) ** (n - 1), (a + c) ** (n - 1) * A ** (n - 1)))
    ],
    "power_as_exp": [lambda c: (c > 0, N, eq(c ** (n - 1), exp((n - 1) * log(c))))],
    "product_as_exp": [
        lambda P, i, p: (
            *(P[i, i] > 0, unit(p, i)),
            eq(D.product_over(i, P[i, i]), exp(D.sum_over(i, log(P[i, i])))),
        )
    ],
    "exp_sum": [lambda t, c: (t, c, eq(exp(t + c), exp(t) * exp(c)))],
    "exp_sign": [lambda t: (t, exp(t) > 0)],
    "exp_of_log": [lambda c: (c > 0, eq(exp(log(c)), c))],
    "log_of_exp": [lambda t: (t, eq(log(exp(t)), t))],
    "log_product": [lambda c, P: (c > 0, tr(P) > 0, eq(log(c * tr(P)), log(c) + log(tr(P))))],
    "log_tangent": [lambda P, p: (P > 0, log(det(P)) <= tr(P) - p)],
    "pi_bound": [lambda: (D.pi > 3,)],
    "expected": [
        lambda w: (w * w.T >= 0, (), E(w * w.T) >= 0),
        lambda w, w2: (w.T * w + 1 > 0, (w2,), E(w.T * w, w2) + 1 > 0),
    ],
    "expected_trace": [lambda w, w2: (w * w.T, (w2,), eq(E(w.T * w, w2), tr(E(w * w.T, w2))))],
    "expected_sum": [
        lambda w, w2, i, p: (
            *(w[i] ** 3, (w2,), unit(p, i)),
            eq(E(D.sum_over(i, w[i] ** 3), w2), D.sum_over(i, E(w[i] ** 3, w2))),
        )
    ],
    "tower": [lambda w, w2: (w, (w2[1],), (w[1] ** 2,), eq(E(E(w, [w2[1], w[1] ** 2]), w2[1]), E(w, w2[1])))],
    "taken_out": [
        lambda w, w2: ((w + w2).T, w, (w + w2,), eq(E((w + w2).T * w, w + w2), (w + w2).T * E(w, w + w2))),
        lambda w, w2: (w + w2, w.T, (w + w2,), eq(E((w + w2) * w.T, w + w2), (w + w2) * E(w.T, w + w2))),
    ],
    "independence": [
        lambda w, w2, η: (Law(D.independent(w, w2, η)), w, (), (w2,), eq(E(w, w2), E(w))),
        lambda w, w2: (Law(D.independent(w, w2)), w, (w[1],), (w2,), eq(E(w, [w[1], w2]), E(w, w[1]))),
    ],
    "uncorrelated_normals": [
        lambda s, z, Y, p: (
            g := s.noise(one, "normal", 1),
            *((part, eq(D.Cov(part, g), 0)) for part in (z, Y * z + D.ones(p))),
            *(law(s, z), law(s, g), Law(D.independent(z, g))),
            eq(E(z * (Y * z + D.ones(p)).T, g), E(z * (Y * z + D.ones(p)).T)),
        )
    ],
    "normal_mgf": [lambda s, z: (law(s, z), u := z[1] / 30 + 1, eq(E(exp(u)), exp(E(u) + D.Var(u) / 2)))],
    "isserlis": [
        lambda s, z, μ, Ω: (law(s, z), z * z.T, eq(E(z * z.T), Ω.T + μ * μ.T)),
        lambda s, z, Y: (law(s, z), (z.T * Y * z) * (z * z.T), None),
        lambda s, Z, Y, Ωq: (law(s, Z), Z.T * Y * Z, eq(E(Z.T * Y * Z), tr(Y) * Ωq)),
        lambda s, Z: (law(s, Z), Z.T * Z * Z.T * Z, None),
    ],
    "iid_moment": [
        lambda s, u, p: (law(s, u), u[L.Index("#0", p)] * u * u.T, None),  # named like the rule's own index
        lambda s, u, Y: (law(s, u), (u.T * Y * u) * (u * u.T), None),
        lambda s, u: (law(s, u), u[1] ** 6, None),
        lambda s, p: (law(s, u := s.noise(p, "iid", cols=two)), u * u.T * u, None),
    ],
}


def premise(statement, claim):
    return Premise(claim.unfold(statement), claim.random)


def lowered(argument, claim, *, inferred=False):
    """An argument as the rule takes it, or as a certificate writes it."""
    match argument:
        case Law(statement) | (L.Statement() as statement):
            cited, place = premise(statement, claim), getattr(argument, "place", -1)
            return Inference("premise", (cited, place)) if inferred else lower_statement(*cited)[place]
        case Position(vector):
            return next(lowered(vector, claim).letters())
        case L.Term():
            return lower(claim.unfold(argument), claim.random)
        case tuple() if not isinstance(argument, L.Size):
            return tuple(lowered(part, claim, inferred=inferred) for part in argument)
    return argument


def statements(arguments):
    for argument in arguments:
        if isinstance(argument, L.Statement):
            yield argument
        elif type(argument) in (tuple, Law):
            yield from statements(argument)


def set_up(use, seed):
    scene = Scene(Random(seed))
    scene.sizes = [[n, d], [two, three], [n]][seed % 3]
    *arguments, conclusion = filled(use, scene)
    given = (*scene.given, *statements(arguments))
    return (
        scene,
        tuple(arguments),
        Claim(eq(n * d, 0) if conclusion is None else conclusion, given),
        conclusion,
    )


def worlds(scene, claim, seed, count):
    """Only the scene's statements are asked for: a rule's premises are tested on the polynomials."""
    laws = [s for s in claim.given if isinstance(s, L.Independent)]
    mentioned = [eq(symbol, symbol) for symbol in scene.kinds]
    plain, rng = Claim(eq(n * d, 0), (*scene.given, *laws, *mentioned)), np.random.default_rng(seed)
    return list(filter(None, (scene.example(plain, rng) for _ in range(count))))


def facts_in(arguments):
    for argument in arguments:
        if isinstance(argument, Proposition):
            yield argument
        elif type(argument) is tuple:
            yield from facts_in(argument)


def test_every_rule_is_tested():
    # Each of these is tested in the folder of its area.
    apart = ("entrywise", "indicators", "integrals", "laws", "special", "spectra")
    own = {name for name, axiom in AXIOMS.items() if not axiom.conclusion.__module__.endswith(apart)}
    assert {*USES, *SAMPLED} == own - {"conditional_independence"}


@pytest.mark.parametrize(("name", "use"), [(name, use) for name, uses in USES.items() for use in uses])
def test_a_rule_gives_what_it_says_and_that_is_true(name, use):
    truths = []
    for seed in range(3):
        scene, arguments, claim, conclusion = set_up(use, seed)
        fact = AXIOMS[name].conclusion(*lowered(arguments, claim))
        if conclusion is not None and seed % 3 != 1:  # literal sizes are written out, in more than one way
            assert fact == lower_statement(*premise(conclusion, claim))[0]
            check(claim, Inference(name, lowered(arguments, claim, inferred=True)))
        truths += [holds(fact, world) for world in worlds(scene, claim, seed, 4)]
    assert False not in truths
    assert True in truths


def variants(argument, others):
    """Of the same type, and mostly wrong for the rule."""
    if isinstance(argument, Polynomial):
        return [argument.T, -argument, *(other for other in others if isinstance(other, Polynomial))]
    if isinstance(argument, Proposition):
        value = argument.value
        weaker = [
            Proposition("≥", value),
            Proposition("≥", value.scaled(0)),
            Proposition("=", value.scaled(0)),
        ]
        return [*weaker, *(other for other in others if isinstance(other, Proposition))]
    return []


@pytest.mark.parametrize("name", USES)
def test_no_other_argument_leads_from_truth_to_falsehood(name):
    scene, arguments, claim, _ = set_up(USES[name][0], 0)
    A, M, t = scene.variable(n, n), scene.variable(n, d), scene.variable(one)
    others = (A, M, M.T, t, A.T * A >= 0, M.T * M >= 0, t**2 >= 0, t**2 + 1 > 0, M * M.T + eye(n) > 0)
    others += (eq(M * pinv(M) * M, M), eq(A * pinv(A) * A, A))
    claim = Claim(claim.statement, (*claim.given, *statements(others)))
    right, others, examples = lowered(arguments, claim), lowered(others, claim), worlds(scene, claim, 1, 3)
    assert examples
    for place, argument in enumerate(right):
        for wrong in variants(argument, others):
            tried = (*right[:place], wrong, *right[place + 1 :])
            try:
                fact = AXIOMS[name].conclusion(*tried)
            except (Rejected, L.LanguageError):
                continue
            for world in examples:
                assert holds(fact, world) is not False or not all(holds(f, world) for f in facts_in(tried))


A, B, M, x = D.matrix("A", n, n), D.matrix("B", n, n), D.matrix("M", n, d), D.vector("x", n)
t, Σ, i, k = D.scalar("t"), D.matrix("Σ", d, d), D.index("i", n), D.index("k", n)
w, v, u, X = D.vector("w", n), D.vector("v", n), D.vector("u", n), D.matrix("X", n, d)
Z = D.matrix("Z", n, d)
_CONTEXT = Claim(eq(t, t), tuple(map(D.random, (w, v, u, X, Z))))
ROWS, APART = Law(D.gaussian_rows(X, 0, Σ)), Law(D.independent(w, v))
ONES, DESIGN, SHORT = Position(D.ones(n)), Position(X), D.vector("y", n - 1)
WHITE = Law(D.gaussian_rows(Z, 0, eye(d)))
# No finite law has these properties. Each use starts with the number of rows to sample.
SAMPLED = {
    "full_rank": [(3, ROWS, DESIGN, Σ > 0, n >= d, X.T * X > 0)],
    "inverse_wishart": [
        (11, ROWS, DESIGN, Σ > 0, n >= d + 2, eq((n - d - 1) * E(pinv(X.T * X)), pinv(Σ))),
    ],
    "isotropy": [
        (3, ROWS, DESIGN, eq(n * E(X * pinv(X)), tr(E(X * pinv(X))) * eye(n))),
        (1, WHITE, Position(Z.T), eq(d * E(Z.T * pinv(Z.T)), tr(E(Z.T * pinv(Z.T))) * eye(d))),
    ],
}
NORMALS = Law(D.gaussian(w, 0, A)), Law(D.gaussian(v, 0, B))
UNCORRELATED = v, eq(D.Cov(v, w), 0)
WAIT, STUDENT = (Law(D.distributed(w[1], D.law(name, 2)), 0) for name in ("exponential", "t"))
GIVEN_U = Law(D.independent_given([w], [v], [u]), 0)
REFUSALS = [
    ("it is no count", "count", t > 0),
    ("not linear in joint normals", "normal_step", w[1] + v[1], t > 0, *NORMALS),
    ("the variance is not shown to be positive", "normal_step", w[1], t > 0, NORMALS[0]),
    ("the law is neither exponential nor uniform", "law_step", STUDENT, t, 1, t >= 0),
    ("the threshold is not fixed", "law_step", WAIT, v[1], 1, v[1] >= 0),
    ("the threshold is not shown to be in the range", "law_step", WAIT, t, 1, t <= 0),
    ("there is no rule for a moment of this order", "law_moment", WAIT, 0, one > 0),
    ("the moment is not shown to exist", "law_moment", STUDENT, 2, one > 0),
    ("the argument is not a fixed scalar", "law_mgf", WAIT, v[1], v[1] < 2, 0),
    ("the mean is not shown to exist", "law_mgf", WAIT, t, t < 3, 0),
    ("the condition is not given", "conditional_independence", GIVEN_U, w, (), (v,)),
    ("more is given", "conditional_independence", GIVEN_U, w, (u, w + v), (v,)),
    ("not jointly normal", "uncorrelated_normals", w, UNCORRELATED, UNCORRELATED, *NORMALS),
    ("not jointly normal", "uncorrelated_normals", w, UNCORRELATED, UNCORRELATED, NORMALS[0], APART),
    (
        "not jointly normal",
        "uncorrelated_normals",
        w,
        *[UNCORRELATED] * 2,
        *NORMALS,
        Law(D.independent(w, u)),
    ),
    ("not linear in the random symbols", "uncorrelated_normals", w.T * w, *[(w, eq(t, t))] * 2, *NORMALS),
    ("not linear in the random symbols", "uncorrelated_normals", w.T, *[(w, eq(t, t))] * 2, *NORMALS),
    ("not shown to be uncorrelated", "uncorrelated_normals", w, UNCORRELATED, (w, eq(A, 0)), *NORMALS, APART),
    ("not shown to be uncorrelated", "uncorrelated_normals", w, (w, eq(A, 0)), UNCORRELATED, *NORMALS, APART),
    ("not linear in the normal symbol", "normal_mgf", NORMALS[0], w[1] + v[1]),
    ("not linear in the normal symbol", "normal_mgf", NORMALS[0], w[1] + abs(w[1])),
    ("not linear in the normal symbol", "normal_mgf", NORMALS[0], w.T * w),
    ("an equation is needed", "transposed", A >= 0),
    ("an order needs a square matrix", "added", eq(M, 0)),
    ("a strict inequality is needed", "invertible", A >= 0),
    ("only a free index has instances", "instance", eq(x[1], 0), unit(n, 1), unit(n, i)),
    ("only a free index has instances", "instance", eq(x[i], 0), Position(unit(n, i).vector.T), unit(n, 1)),
    ("an index stands for a unit vector", "instance", x[i] ** 2 <= 1, unit(n, i), ONES),
    ("a sum runs over free indices", "summed", eq(x[1], 0), unit(n, 1)),
    ("a sum runs over free indices", "summed", eq(x[i], 0), Position(unit(n, i).vector.T)),
    ("a sum runs over each index once", "summed", eq(x[i], 0), unit(n, i), unit(n, i)),
    ("is not a function", "congruence", "zeta", t, eq(t, 0)),
    ("a pseudo-inverse has the transposed shape", "unique_pseudo_inverse", x, t),
    ("a condition is not met", "unique_pseudo_inverse", A, B, *penrose(A, B)[:3]),
    ("only square inverses are two-sided", "two_sided", M.T, M, eq(M.T * M, eye(d))),
    ("only square inverses are two-sided", "two_sided", M, M, eq(M, 0)),
    ("the product is not the identity", "two_sided", A, B, eq(A * B, 0)),
    ("the number is not positive", "positive_number", 0, N),
    ("a coefficient is not whole", "whole", n / 2 > 0),
    ("only dimensions are whole", "whole", t > 0),
    ("only a scalar can scale an inequality", "scaled", A >= 0, B >= 0),
    ("a left inverse has the transposed shape", "strict_sandwich", A > 0, A, t, eq(t * A, eye(n))),
    ("the factor has no left inverse", "strict_sandwich", A > 0, M, M.T, eq(M.T * M, 0)),
    ("the matrix is not shown invertible", "definite", A >= 0, D.invertible(B)),
    ("the trace is not shown to be at most zero", "vanishing", A >= 0, tr(A) >= 0),
    ("the factors must have one shape", "det_product", t, A),
    ("the factor must be a scalar", "det_scaled", A, B),
    ("a scalar and transposed shapes are needed", "sylvester", t, A, t),
    ("a scalar and transposed shapes are needed", "sylvester", A, A, A),
    ("only a small matrix is expanded", "det_expanded", A),
    ("only a small matrix is expanded", "det_expanded", eye(7)),
    ("the matrices are not shown to commute", "root_commutes", A >= 0, A >= 0, B, eq(A * B, 0)),
    ("the matrix between does not fit", "root_commutes", A >= 0, A >= 0, t, eq(A, A)),
    ("a scalar is needed", "root_bound", A),
    ("a scalar is needed", "power_product", A, B, N),
    ("a sum runs over a free index", "expected_sum", w[1], (), unit(n, 1)),
    ("a sum runs over a free index", "expected_sum", w[i], (), Position(unit(n, i).vector.T)),
    ("the condition depends on the index", "expected_sum", w[i], (v[i],), unit(n, i)),
    ("the factor is not given", "taken_out", w.T, w, (v,)),
    ("the symbols are not stated independent", "independence", APART, w, (), (u,)),
    ("the symbols are not stated independent", "independence", APART, u, (), (v,)),
    ("the symbols are not stated independent", "independence", APART, w, (w + v,), (v,)),
    ("the symbols are not stated independent", "independence", APART, w + v, (), (v,)),
    ("not a monomial in the symbol", "isserlis", ROWS, X.T * w),
    ("not a monomial in the symbol", "isserlis", ROWS, X + X * X.T * X),
    ("not a monomial in the symbol", "isserlis", ROWS, pinv(X)),
    ("a sum runs over free indices", "summed", eq(x[i], 0), unit(n, i), unit(n, 1)),
    ("a coefficient is not whole", "whole", n - one / 2 > 0),
    ("only dimensions are whole", "whole", n + t > 0),
    ("an order needs a square matrix", "sandwich", eq(x, 0), t),
    ("an order needs a square matrix", "scaled", t > 0, eq(x, 0)),
    ("the condition depends on the index", "expected_sum", w[i], (u, v[i]), unit(n, i)),
    ("not shown definite", "full_rank", Law(D.gaussian(w, 0, A)), Position(w.T), one > 0, n <= 1),
    ("a size may be zero", "sylvester", t, SHORT.T, SHORT),
    ("a product runs over a free index", "product_as_exp", x[1] > 0, unit(n, 1)),
    ("a product runs over a free index", "product_as_exp", x[i] > 0, Position(unit(n, i).vector.T)),
    ("a strict inequality is needed", "product_as_exp", x[i] >= 0, unit(n, i)),
    ("the covariance is not shown definite", "full_rank", ROWS, DESIGN, eye(d) > 0, n >= d),
    ("a strict inequality is needed", "full_rank", ROWS, DESIGN, Σ >= 0, n >= d),
    ("the rows are not independent", "isotropy", Law(D.gaussian(w, 0, A)), Position(w)),
    ("the rows are not independent", "isotropy", ROWS, Position(X.T)),
    ("the rows are not independent", "isotropy", Law(D.gaussian_rows(X, 0, eye(d))), Position(M.T)),
    ("there are not shown to be enough rows", "full_rank", ROWS, DESIGN, Σ > 0, n >= d - 1),
    ("there are not shown to be enough rows", "inverse_wishart", ROWS, DESIGN, Σ > 0, n >= d + 1),
    ("the rows are not centred", "isotropy", Law(D.gaussian_rows(X, D.ones(d), Σ)), DESIGN),
]


@pytest.mark.parametrize("refusal", REFUSALS, ids=lambda refusal: refusal[1])
def test_a_rule_refuses_what_it_does_not_apply_to(refusal):
    complaint, name, *arguments = refusal
    with pytest.raises(Rejected, match=complaint):
        AXIOMS[name].conclusion(*lowered(tuple(arguments), _CONTEXT))


@pytest.mark.parametrize("place", ["mean", "rows", "cols"])
def test_a_normal_moment_does_not_sum_over_an_index_of_its_law(place):
    entry = x[L.Index("#0", n)]  # named like the rule's own index
    given, moment, value = {
        "mean": (D.gaussian(w, entry * x, A), w, entry * x),
        "rows": (D.gaussian(w, 0, entry * A), w * w.T, entry * A.T),
        "cols": (D.gaussian_rows(X, 0, entry * Σ), X * X.T, entry * tr(Σ) * eye(n)),
    }[place]
    fact = AXIOMS["isserlis"].conclusion(*lowered((Law(given), moment), _CONTEXT))
    assert fact == lowered(eq(E(moment), value), _CONTEXT)


def weakened(arguments):
    """With one fact in turn replaced by one that says less of the same value, where the rule needs more."""
    for place, argument in enumerate(arguments):
        if type(argument) is tuple:
            yield from ((*arguments[:place], less, *arguments[place + 1 :]) for less in weakened(argument))
        elif isinstance(argument, Proposition) and argument.sign != "≥":
            yield (*arguments[:place], Proposition("≥", argument.value), *arguments[place + 1 :])


@pytest.mark.parametrize("name", sorted(USES.keys() - {"added", "scaled", "sandwich", "loewner_heinz"}))
def test_a_weaker_premise_gives_less_or_nothing(name):
    _, arguments, claim, _ = set_up(USES[name][0], 0)
    right = lowered(arguments, claim)
    for less in weakened(right):
        with suppress(Rejected):
            assert AXIOMS[name].conclusion(*less).sign == "≥" != AXIOMS[name].conclusion(*right).sign


def test_every_requirement_of_a_rule_has_a_refusal():
    modules = {propositions, *(inspect.getmodule(axiom.conclusion) for axiom in AXIOMS.values())}
    required = complaints(*modules - {entrywise, integrals, spectra})  # their own folders test those
    assert [c for c in required if not any(refusal[0] in c for refusal in REFUSALS)] == []


@pytest.mark.parametrize(
    ("name", "given", "order"), [("isserlis", ROWS, 11), ("iid_moment", Law(D.iid(X)), 7)]
)
def test_a_moment_of_too_high_an_order_is_not_expanded(name, given, order):
    with pytest.raises(L.TooLarge):
        AXIOMS[name].conclusion(*lowered((given, X[1, 1] ** order), _CONTEXT))


@pytest.mark.parametrize(
    ("name", "use", "rows"), [(name, use, rows) for name, uses in SAMPLED.items() for rows, *use in uses]
)
def test_the_rules_of_a_normal_design_agree_with_samples(name, use, rows):
    *arguments, conclusion = use
    fact = AXIOMS[name].conclusion(*lowered(tuple(arguments), _CONTEXT))
    assert fact == lower_statement(*premise(conclusion, _CONTEXT))[0]
    factor, count = np.array([[2.0, 1], [0, 1]]), 4_000
    white = np.random.default_rng(0).normal(size=(count, rows, 2))
    values = {Σ: (factor.T @ factor)[None], X: white @ factor, Z: white}
    value = Interpreter(World({"n": rows, "d": 2}, values, np.full(count, 1 / count)))(fact.value)
    assert np.linalg.eigvalsh(value).min() > 0 if fact.sign == ">" else abs(value).max() < 0.06
