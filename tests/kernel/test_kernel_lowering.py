"""A term and its polynomial have one value, and a statement holds exactly where its fact does."""

from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np
import pytest

import derive as D
from derive import (
    E,
    det,
    diag,
    eye,
    gradient as grad,
    hadamard,
    inv,
    kron,
    language as L,
    norm,
    ones,
    pinv,
    sum_over as Σ,
    tr,
    vec,
)
from derive.kernel.checker import goal, stated_premises
from derive.kernel.core.polynomials import from_terms
from derive.kernel.core.propositions import IndependentSymbols, Normal, Proposition
from derive.kernel.theories import selectors
from derive.kernel.theories.lowering import lower, lower_statement
from tests.kernel.interpreter import Interpreter, holds
from tests.soundness.areas import templates
from tests.soundness.claims import case
from tests.soundness.naive import Undefined
from tests.soundness.scenes import Scene, d, n, one, three, two
from tests.soundness.truths import TRUTHS, filled

m = D.dimension("m")


def own(serial, size, prefix="#"):
    return L.Index(f"{prefix}{serial}", size)


# Beside the sides of the facts: terms that reach the corners of the normal form.
TERMS = [
    lambda A, a, Ip: pinv(3 * a * A) + pinv(pinv(A).T) + pinv(A - A) + pinv(2 * Ip) + pinv(pinv(A) + Ip),
    lambda M: pinv(M - M) + D.log(2) * M.T,
    lambda t, c: D.limit(c / m, m) + D.limit(t * m - m * t, m),
    lambda t: grad(D.log(1 + t**2) + D.exp(t**2 / 9) + D.sqrt(2 + t**4), t),
    lambda t, c, w: grad(E(w / (1 + t**2 + w.T * w) + w / abs(t + c) + t * w / abs(1 + w.T * w)), t),
    lambda a, c: Σ(i := D.index("i", 1), a[i, 1] * c[1, i]) + D.product_over(i, a[i, i]),
    lambda x, v, p, q: ones(p + q).T * D.block([[x], [v]]) + ones(p * q).T * kron(x, v),
    lambda x, p: norm(D.block([[ones(2 * p)], [x]])) ** 2,
    lambda M, N: vec(M).T * vec(N.T),
    lambda s: D.block([[s.variable(n)], [s.variable(4 - n)]]),
    lambda Y, θ, i, Ip: Σ(i, (F := pinv(Y + θ[i] * Ip)) * F.T + F.T * F),
    lambda Y, θ, i, k, Ip: Σ(i, θ[i] ** 2 * θ[i] * (F := kron(D.column(Ip, k), Ip)) * F.T),
    lambda θ, i, k, Ip: Σ(i, abs(θ[i]) * abs(θ[i] + 1) * (F := kron(D.column(Ip, k), Ip)) * F.T),
    lambda w, w2: E(E(w, w2[1]).T * w, [w2[1], w[1] ** 2]) + E(E(w, [w2[1], w[1]]).T * w, w2[1]),
    # The names that the kernel gives to its own indices must not capture these.
    lambda w, w2, Y, p: E(w[own(0, p)] * Y * w * w.T) + E(Y * w * w.T * Y, w2[own(0, p)]),
    lambda w, Y, i, k: E(Σ(i, Σ(k, Y[i, k] ** 2 * w[k] ** 2) * w[i] ** 2 * Y * w * w.T)),
    lambda w, Y, i, k, p: E(Σ(i, Σ(k, eye(p)[i, k] * w[k] ** 3 + w[k] ** 3) * Y[i, i] ** 2) * Y * w),
    lambda Y, θ, p: hadamard(Y * θ[own(0, p)] ** 2, Y) + diag(Y[own(0, p), 1] * θ) + Y[own(1, p), 1] * Y,
    lambda Y, θ, p: kron(Y * θ[own(0, p)], Y * θ[own(1, p)]) * vec(Y * θ[own(0, p)]),
    lambda Y, θ, i, p: Σ(i, (θ[i] + Y[own(0, p, "@"), i]) ** 3),
    lambda Y, t, c, i, p: D.at(Σ(i, abs(Y[i, i] - t) * Y[own(0, p), i] ** 3), t, c),
    lambda Y, θ, p: D.diagonal_of(θ[own(0, p)] * Y),
    lambda Y, θ, i, k, p: Σ(own(0, p), Σ(k, abs(θ[own(0, p)] + θ[k]) * Σ(i, abs(θ[i] + Y[k, own(0, p)])))),
    lambda A, Ip: det(Ip) + 2 * det(A - A) + tr(D.sqrt(Ip) + D.sqrt(A - A)) + D.log(1) + D.exp(tr(A - A)),
    lambda V, c: (2 * c * V) ** (n - 2 * d) + V ** (2 * n + 1) + (V - V) ** (n - 1) + (V + V.T) ** n,
    lambda G, c: c ** D.frac(2, 3) * G ** D.frac(3, 2) + c ** D.frac(-1, 3) * G,
    lambda A, p, i: ones(p).T * (ones(p) + D.column(eye(p), i)) + A[1, p] + eye(p)[1, p] + eye(p)[i, 1],
    lambda p: eye(p)[1, 2] + eye(p)[2, 2] + eye(p)[p, p] + eye(p)[2, p],
    lambda A, x, i, k, p: (
        Σ(i, Σ(k, eye(p)[i, k] * x[i, 1] ** 2 * A[k, i] ** 2)) + Σ(i, eye(p)[i, 1] * x[i, 1] ** 3)
    ),
    lambda A, x, i, k: Σ(i, x[i, 1] ** 2 * Σ(k, A[i, k] ** 3)) + Σ(i, Σ(k, 1 / (1 + A[i, k] ** 2))),
    lambda A, M, x, i, k: Σ(i, Σ(k, x[i, 1] ** 2 * A[k, k] * A * D.column(A, i) * D.row(M, k).T)),
    lambda A, x, i: (
        Σ(i, x[i, 1] * A * D.column(A, i) * D.column(A, i).T * A) + Σ(i, A) + Σ(i, A[i, i] ** 2 * A)
    ),
    lambda A, x, i, k: Σ(
        k, D.at(Σ(i, x[i, 1] ** 3 * abs(t := D.scalar("t")) ** 3 + abs(x[i, 1] - t)), t, A[k, k])
    ),
    lambda A, B, C: hadamard(A, B).T * hadamard(B.T, C) + hadamard(A, A.T),
    lambda s: Σ(i := s.index(L.number(13)), s.symbol(L.number(13), one)[i] ** 3) + ones(13).T * ones(13),
    lambda A, F, x, v: (
        kron(x, F).T * kron(A, F) * kron(x, v) + kron(v, x).T * kron(F, x) * vec(F.T)[1, 1] * v * v
    ),
    lambda A, F, x, v: kron(A, F) * kron(A, F) * vec(v * x.T),
    lambda A, F, x, p: tr(kron(A, eye(p)) * kron(eye(p), A)) + kron(x, x)[1, 1],
    lambda s, F: kron(s.term(two, three), F) * kron(s.term(three, two), F),
    lambda x, v, a: D.block([[x], [v], [a]]).T * D.block([[a], [v], [x]]) + D.block([[a]]),
    lambda s, a: D.block([[s.term(two), s.term(two, one)], [s.term(one, two), a]]) ** 2,
    lambda t, c: D.limit((t * m + 1) / (n * m + c) + c / m + t / (1 + 1 / m), m),
    lambda t, c, V: grad((t * V) ** 3 + V * t**0 + V * (1 + t**2) ** -1 + V * t**1 + V * c, t),
    lambda t, a: grad(det(D.block([[t, a], [a, t**2]])) + det(t) + (1 + t**2) ** t + norm(1 + t**2), t),
    lambda θ, x: D.hessian((x.T * θ) ** 3 + D.at(θ.T * x * θ[1, 1], θ, hadamard(θ, θ)), θ),
    lambda θ, t, x: grad(D.at(t**2 * (θ.T * θ), t, x.T * θ), θ) + grad(x.T * x, θ),
    lambda W, M, j: grad(Σ(j, norm(D.column(W, j)) ** 4) + tr(diag(D.diagonal_of(W * M.T))), W),
    lambda w, w2, A, B: E(w * w.T * A * w2 * w.T * B) + E(tr(A * w * w2.T) * w * w2.T, w2),
    lambda s, A, F, p, q: E((Z := s.noise(p, cols=q)).T * A * Z * tr(F * Z.T * Z) + Z.T * Z * Z.T * Z * F),
    lambda w, w2, A, i: E(diag(w) * A * diag(w2), w2[i]) + E(Σ(i, w[i] ** 2 * A[i, i]) * A),
    lambda w, w2, A, i: Σ(i, E(E(w, w2[i]) * abs(w[i]), [w2[1], A])),
    lambda w, t, c: D.at(E(abs(w[1] - t) * w, t * w[1]), t, c) + D.at(E(t * w), t, w[1]),
    lambda w, w2: (
        D.Cov(w, w + w2, w2[1]) + D.Var(w2, over=w2) + E(E(w * w.T)) + E(inv(eye(w.rows) + w * w.T))
    ),
]


def agree(term, claim, world):
    """How many times the two values were compared."""
    polynomial, compared = lower(claim.unfold(term), claim.random), 0
    assert polynomial.shape == term.shape
    assert from_terms(polynomial.shape, polynomial.terms) == polynomial  # which refuses a bad monomial
    free = {leaf.label for leaf in polynomial.leaves() if leaf.kind == "index"}
    assert free <= {index.name for index in L.free_indices(term)}
    for last in (False, True) if L.free_indices(term) else (False,):
        at = {index: index.extent.at(world.sizes) if last else 1 for index in L.free_indices(term)}
        letters = (leaf for leaf in polynomial.leaves() if leaf.kind == "index")
        positions = {leaf: leaf.shape.rows.at(world.sizes) - 1 if last else 0 for leaf in letters}
        try:
            written, value = world.where(at)(term), Interpreter(world, positions)(polynomial)
        except Undefined:
            continue
        assert world.is_zero(written - value) is not False
        compared += 1
    return compared


@pytest.mark.parametrize("number", range(len(TERMS)))
def test_a_term_keeps_its_value(number):
    compared = 0
    for seed, sizes in enumerate([[n], [n, d], [two, three], [n, d]]):
        scene, rng = Scene(Random(seed)), np.random.default_rng(seed)
        scene.sizes, scene.depths = sizes, [0]
        term = filled(TERMS[number], scene)
        claim = L.Claim(D.equal(term, term), tuple(scene.given))
        compared += sum(agree(term, claim, w) for _ in range(2) if (w := scene.example(claim, rng)))
    assert compared >= 2


@pytest.mark.parametrize("number", range(len(TRUTHS)))
def test_a_statement_holds_where_its_fact_does(number):
    compared = 0
    for serial in range(number, 20 * len(TRUTHS), len(TRUTHS)):
        made = case(serial)
        claim, world = made.claim, made.scene.example(made.claim, np.random.default_rng(serial))
        if world is None or (truth := world.truth(claim.statement)) is None:
            continue
        try:
            is_held = holds(goal(claim), world)
        except L.Unsupported:
            assert not made.is_true
            continue
        assert is_held in (truth, None) or world.scale[0] > 1e6  # multiplying out can lose every digit
        for premise in stated_premises(claim.given):
            assert False not in [
                holds(fact, world) for fact in lower_statement(*premise) if isinstance(fact, Proposition)
            ]
        if isinstance(claim.statement, L.Relation):
            compared += all(agree(side, claim, world) for side in claim.statement.children)
        else:
            compared += agree(claim.statement.of, claim, world)
        if compared >= 2:
            break
    assert compared >= 2


def _leaves(kind):
    own = [sub for sub in kind.__subclasses__() if sub.__module__.startswith("derive.language")]
    return {leaf for sub in own for leaf in _leaves(sub)} or {kind}


def test_every_kind_of_term_and_statement_is_generated():
    claims = [case(serial).claim for serial in range(4 * len(TRUTHS))]
    samples = (template(Random(seed), True).claim for template in templates() for seed in range(6))
    claims += [claim for claim in samples if isinstance(claim, L.Claim)]
    nodes = [each for c in claims for node in (c.statement, *c.given) for each in (node, c.unfold(node))]
    parts = [part for node in nodes for part in node.parts]
    never_lowered = {"Integrable", "ForAll", "Family", "Reached"}
    # These have fixed claims with false twins, in the tests of their areas.
    not_generated = {
        *("AbstractFunction", "Application", "Convergent", "Differentiable", "Differentiated"),
        *("IndependentGiven", "IndexedIntersection", "IndexedUnion", "Measurable", "Observed"),
        *("BetaFunction", "Entropy"),
    }
    missing = {kind.__name__ for kind in _leaves(L.Node) - set(map(type, parts))}
    assert missing <= never_lowered | not_generated
    assert {part.quality for part in parts if isinstance(part, L.Property)} == set(L.terms.PROPERTIES)


A, t, x, w, i = D.matrix("A", n, n), D.scalar("t"), D.vector("x", n), D.scalar("w"), D.index("i", n)


@pytest.mark.parametrize(
    "term",
    [
        i * x[i],
        grad(D.rank(A), A),
        grad(tr(pinv(A)), A),
        grad(tr(D.sqrt(A)), A),
        grad(tr(A**n), A),
        grad(t ** (n - 1), t),
        D.limit(tr(inv(A + eye(n) / m)), m),
        grad(E(w**2), w),
        grad(E(w, w**2 + t * w), t),
        grad(E((w - t) / abs(w - t)), t),
        grad(E((w - t) * ((w - t) ** 2) ** -0.25 * ((w - t) ** 2) ** -0.25), t),
        grad(E(D.at(t / abs(t), t, w - t)), t),
        D.hessian(E(abs(w - t)), t),
        D.at(E(abs(w - t)), t, w),
        D.limit(m, m),
        D.limit(m**2 / (m + 1), m),
        D.limit(m / (t * m + 1), m),
        D.limit(m / ((n - d) * m + 1), m),
        D.limit(D.exp(1 / m), m),
        D.limit(t**m, m),
        D.limit(D.product_over(D.index("i", m), t), m),
        (A + A.T + A**2) ** 30,
        A**401,
        A**400 * A,
    ],
    ids=str,
)
def test_what_has_no_exact_polynomial_is_refused(term):
    with pytest.raises(L.Unsupported):
        lower(L.unfold(term, (w,)), (w,))


def test_a_refused_derivative_names_its_obstacle():
    with pytest.raises(L.Unsupported, match=r"cannot differentiate rank\(A\)"):
        lower(grad(2 * D.rank(A), A), ())


B, y, k = D.matrix("B", n, n), D.vector("y", n), D.index("k", n)


@pytest.mark.parametrize(
    ("term", "same"),
    [
        (tr(A * B * B.T), tr(B.T * A.T * B)),
        (x.T * A * y, tr(A.T * x * y.T)),
        (pinv(2 * t * (A + B)).T, pinv(A.T + B.T) / t / 2),
        (pinv(A + A.T), pinv(A + A.T).T),
        (pinv(pinv(A.T)), A.T),
        (det(A * B), det(B.T * A.T)),
        ((2 * t * A) ** n, 2**n * t**n * A**n),
        (eye(n) ** n, eye(n)),
        (det(eye(n)) * D.sqrt(eye(n)) + det(A - A) * A, eye(n)),
        (D.sqrt(A).T, D.sqrt(A)),
        (ones(n).T * D.column(eye(n), i) + D.column(eye(n), k).T * ones(n), two),
        (D.vector("z", 2)[one + one], D.vector("z", 2)[2]),
        (Σ(i, Σ(k, A[i, k] ** 3 * x[i])), Σ(k, Σ(i, A[k, i] ** 3 * x[k]))),
        (Σ(i, Σ(k, x[i] ** 3 * y[k] ** 3)), Σ(i, x[i] ** 3) * Σ(i, y[i] ** 3)),
        (Σ(i, x[i]), ones(n).T * x),
        (Σ(i, i), Σ(c := D.counter("c", 0, n - 1), c + 1)),
        (Σ(i, x[i] * y[i]), x.T * y),
        (Σ(i, A[i, i]), tr(A)),
        (Σ(i, x[i] ** 3 * eye(n)[i, 1]), x[1] ** 3),
        (Σ(i, D.column(A, i) * D.column(B, i).T), A * B.T),
        (kron(eye(n), eye(d)), eye(n * d)),
        (diag(x), diag(x).T),
        (hadamard(A, B).T, hadamard(B.T, A.T)),
        (ones(2).T * D.vector("z", 2), D.vector("z", 2)[1] + D.vector("z", 2)[2]),
        (D.product_over(D.index("j", 2), t), t**2),
        (D.block([[A, B]]) * D.block([[x], [y]]), A * x + B * y),
        (E(t * w * A + w**2 * B, t), t * E(w) * A + E(w * w) * B),
        (E(w**3, w), w**3),
        (E(E(w, w**2) * w, w**2), E(w, w**2) ** 2),
        (pinv(t + 2 * w), pinv(2 * w + t)),
        (((A - A) ** n + (A - A) ** (n - 1)).T, (A - A) ** (n - 1)),
        ((t - t) ** D.frac(1, 3), t - t),
        (Σ(i, D.column(eye(n), i) * D.row(D.matrix("M", n, d), i).T), D.matrix("M", n, d)),
        (Σ(i, x[i] * D.column(eye(n), i) * D.row(A, i).T), diag(x) * A),
        (grad(E(abs(w - t)), t), E((t - w) / abs(w - t))),
    ],
    ids=str,
)
def test_spellings_of_one_thing_have_one_polynomial(term, same):
    assert lower(L.unfold(term, (w,)), (w,)) == lower(L.unfold(same, (w,)), (w,))


X, z = D.matrix("X", n, d), D.vector("z", n)
RANDOM = (w, X, z)


def said(statement):
    return lower_statement(L.unfold(statement, RANDOM), RANDOM, ())


def test_a_property_is_its_relation():
    assert said(D.positive_definite(A)) == said(A > 0) != said(A >= 0) == said(D.positive_semidefinite(A))


def test_a_normal_law_may_be_degenerate():
    C = D.matrix("C", d, d)
    assert said(C >= 0)[0] in said(D.gaussian_rows(X, 0, C))
    assert said(A >= 0)[0] in said(D.gaussian(z, 0, A))


@pytest.mark.parametrize(
    "law", [D.gaussian(z, w * x, A), D.gaussian(z, x, w**2 * A), D.gaussian_rows(X, 0, w**2 * eye(d))]
)
def test_a_law_with_random_parameters_says_nothing(law):
    assert said(law) == ()


@pytest.mark.parametrize("of", [2 * X, X + ones(n, d), X - X, pinv(X)], ids=str)
def test_only_a_plain_symbol_has_normal_entries(of):
    law = D.gaussian_rows(of, 0, eye(L.size_term(of.shape.cols)))
    assert Normal not in map(type, said(law))
    assert Normal in map(type, said(D.gaussian_rows(X, 0, eye(d))))


def test_the_law_of_a_transpose_swaps_the_two_covariances():
    law = said(D.gaussian_rows(X.T, x, A))[-1]
    assert law[1:] == tuple(lower(each, ()) for each in (x * ones(d).T, A, eye(d)))


def test_functions_that_are_independent_do_not_make_their_symbols_so():
    (apart,) = said(D.independent(w**2, z, X))
    assert apart == IndependentSymbols(lower(X.T * z, RANDOM).random())


N, TWO = L.Size.of("n"), L.Size.of(2)


@pytest.mark.parametrize(
    "selector",
    [
        lambda: selectors.index("i", L.ONE),
        lambda: selectors.unit(0, N),
        lambda: selectors.unit(3, TWO),
        lambda: selectors.unit("first", TWO),
        lambda: selectors.units(N),
        lambda: selectors.stack(selectors.unit(1, N).scaled(2), N),
        lambda: selectors.stack(selectors.ones(N), N),
    ],
)
def test_a_selector_that_does_not_exist_cannot_be_made(selector):
    with pytest.raises(L.ShapeError):
        selector()


def test_an_operator_that_the_table_does_not_list_is_refused():
    class Unlisted(L.Transpose):
        operator = replace(L.Transpose.operator, name="unlisted", sympy=None)

    del L.OPERATORS["unlisted"]
    assert lower(L.Transpose(A), ()) == lower(A, ()).T
    for term in (Unlisted(A), 0 * Unlisted(A), Unlisted(A) - Unlisted(A), tr(pinv(Unlisted(A)))):
        with pytest.raises(L.Unsupported, match="no rule"):
            lower(term, ())


def test_a_relation_that_the_kernel_does_not_know_is_not_taken_for_an_order():
    with patch.object(L.Relation, "_check"):
        unknown = L.Relation(t, "≈", one)
    assert said(t >= 1) == (Proposition("≥", lower(t - 1, RANDOM)),)
    with pytest.raises(L.Unsupported, match="no rule for ≈"):
        said(unknown)
