"""Each rule about spectra holds on explicit matrices, and refuses a premise about anything else."""

import numpy as np
import pytest

import derive as D
from derive import language as L
from derive.kernel import AXIOMS, Proposition, Rejected, equation, index, lower, single
from tests.kernel.interpreter import holds
from tests.soundness.naive import World

n, d = D.dimensions("n d")
SYMBOLS = {name: D.matrix(name, n, n) for name in "SAB"} | {"X": D.matrix("X", n, d)}
S, A, B, X = (lower(symbol, ()) for symbol in SYMBOLS.values())
N, ONE = L.Size.of("n"), lower(D.eye(d), ())
e = single(index("i", N))
SYMMETRIC, TALL = equation(S.T, S), Proposition("≥", lower(n - d, ()))
LEFT, RIGHT, NONE = X * X.T, X.T * X, equation(X - X)
BIG = lower(D.eye(n), ())

USES = [
    ("orthonormal_basis", S, SYMMETRIC),
    ("eigenvector", S, SYMMETRIC, e),
    ("eigenvalue_order", S, SYMMETRIC, e, 0),
    ("eigenvalue_order", S, SYMMETRIC, e, 1),
    ("largest_of_gram_matrices", X),
    ("least_of_gram_matrices", X, TALL),
    ("inverse_commutes", LEFT, X, RIGHT, NONE, NONE),
    ("powers_commute", A * B, A, B * A, equation(A - A), N),
    ("expm_commutes", A * B, A, B * A, equation(A - A)),
    ("logm_commutes", Proposition(">", LEFT + BIG), X, Proposition(">", RIGHT + ONE), NONE),
    ("expm_sum", A, A * A, equation(A - A)),
    ("expm_determinant", A),
]


def worlds():
    generator = np.random.default_rng(0)
    for rows, cols in ((1, 1), (2, 2), (3, 1), (4, 2), (3, 3)):
        a, b, s = generator.normal(size=(3, rows, rows)) / 2
        values = {"S": s + s.T, "A": a, "B": b, "X": generator.normal(size=(rows, cols))}
        yield World({"n": rows, "d": cols}, {SYMBOLS[name]: value[None] for name, value in values.items()})


def test_every_rule_is_tested():
    own = {name for name, axiom in AXIOMS.items() if axiom.conclusion.__module__.endswith("spectra")}
    assert {name for name, *_ in USES} == own


@pytest.mark.parametrize("use", USES, ids=lambda use: use[0])
def test_a_rule_is_true_and_its_twin_is_not(use):
    fact = AXIOMS[use[0]].conclusion(*use[1:])
    truths = [holds(fact, world) for world in worlds()]
    assert True in truths
    assert False not in truths
    monomial = next(iter(fact.value.terms))
    one_term = fact.value.linear(fact.value.shape, lambda t: t.scaled(int(t.monomial == monomial)))
    twin = Proposition(fact.sign, fact.value + one_term if fact.sign == "=" else -fact.value)
    assert False in [holds(twin, world) for world in worlds()]


@pytest.mark.parametrize(
    "refusal",
    [
        ("not shown to be symmetric", "orthonormal_basis", A, SYMMETRIC),
        ("not shown to be symmetric", "eigenvector", A, SYMMETRIC, e),
        ("not shown to be symmetric", "eigenvalue_order", A, SYMMETRIC, e, 0),
        ("a position is a unit vector", "eigenvector", S, SYMMETRIC, e.scaled(2)),
        ("a position is a unit vector", "eigenvalue_order", S, SYMMETRIC, A * e, 0),
        ("not shown to be tall", "least_of_gram_matrices", X.T, TALL),
        ("does not fit", "expm_commutes", RIGHT, X, LEFT, NONE),
        ("not shown to commute", "expm_sum", A, B, equation(A - A)),
        ("not shown to commute", "powers_commute", A, B, A, equation(A - A), N),
        ("not shown to commute", "inverse_commutes", A * B, A, B * A, equation(A - A), equation(A - A)),
        ("strict inequality", "logm_commutes", Proposition("≥", LEFT), X, Proposition("≥", RIGHT), NONE),
    ],
    ids=lambda refusal: refusal[1],
)
def test_a_rule_refuses_what_it_does_not_apply_to(refusal):
    complaint, name, *arguments = refusal
    with pytest.raises(Rejected, match=complaint):
        AXIOMS[name].conclusion(*arguments)
