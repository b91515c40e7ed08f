"""Classes of functions in both judges. Each claim has a factor k, and is false for the one listed."""

import pytest

import derive as D
from derive import E, inner, language as L, norm
from derive.kernel import Rejected, subgoals
from verify import check
from verify.judge import Verdict, judge
from verify.numeric import examine
from verify.numeric.evidence import Settings

d, n = D.dimensions("d n")
f = D.abstract_function("f", d)
slope = D.derivative(f)
x, y, z, g = (D.vector(name, d) for name in "xyzg")
mu, curvature, eta, most, t, sigma = map(D.scalar, ("mu", "L", "eta", "G", "t", "sigma"))
i = D.index("i", n)
point = L.Column("x", D.matrix("X", d, n), i)

CONVEX, STRONG, SMOOTH = D.convex(f), D.strongly_convex(f, mu), D.smooth(f, curvature)
LEAST, STEP = D.minimises(z, f), [SMOOTH, curvature > 0, eta > 0, eta <= 1 / curvature]
NOISY = [D.equal(E(g), slope(x)), E(norm(g - slope(x)) ** 2) <= sigma**2]
FEW = Settings(examples=8)


def squared(vector):
    return norm(vector) ** 2


CLAIMS = {
    "growth at a kink": (lambda k: f(x) - f(z) >= k * mu / 2 * squared(x - z), [STRONG, LEAST], 1.1),
    "gradient by the gap": (
        lambda k: k * squared(slope(x)) <= 2 * curvature * (f(x) - f(z)),
        [SMOOTH, curvature > 0, LEAST],
        1.1,
    ),
    "cocoercive": (
        lambda k: inner(slope(x) - slope(y), x - y) >= k / curvature * squared(slope(x) - slope(y)),
        [CONVEX, SMOOTH, curvature > 0],
        1.1,
    ),
    "chord": (
        lambda k: (
            f(t * x + (1 - t) * y) <= t * f(x) + (1 - t) * f(y) - k * mu / 2 * t * (1 - t) * squared(x - y)
        ),
        [STRONG, t >= 0, t <= 1],
        2,
    ),
    "concave mean": (lambda k: k * f(E(g)) >= k * E(f(g)), [D.concave(f), D.random(g)], -1),
    "average": (lambda k: k * f(D.sum_over(i, point) / n) <= k * D.sum_over(i, f(point)) / n, [CONVEX], -1),
    "Lipschitz gradient": (lambda k: k * norm(slope(x)) <= most, [D.lipschitz(f, most)], 2),
    "noisy contraction": (
        lambda k: E(squared(x - eta * g - z)) <= (1 - eta * mu) * squared(x - z) + eta**2 * sigma**2 / k,
        [STRONG, LEAST, *STEP, *NOISY],
        2,
    ),
    "triangle": (lambda k: k * norm(x - z) <= norm(x - y) + norm(y - z), [], 1.1),
    "triangle in a sum": (lambda k: k * norm(D.sum_over(i, point)) <= D.sum_over(i, norm(point)), [], 1.1),
    "norm of a mean": (lambda k: k * norm(E(g)) <= E(norm(g)), [D.random(g)], 1.1),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_tight_bound_is_proved_and_a_tighter_one_refuted(name):
    statement, given, wrong = CLAIMS[name]
    assert judge(D.Claim(statement(1), tuple(given)), FEW).verdict is Verdict.PROVED
    assert judge(D.Claim(statement(wrong), tuple(given))).verdict is Verdict.REFUTED


def test_smooth_with_a_minimiser_is_not_convex():
    result = check(f(x) - f(z) <= inner(slope(x), x - z), [SMOOTH, LEAST])
    assert result.verdict == "refuted"
    assert any("f is convex" in repair for repair in result.repairs)


def test_a_class_that_is_empty_refutes_nothing():
    given = (D.strongly_convex(f, 1), D.lipschitz(f, 1))
    assert judge(D.Claim(f(x) <= f(y), given)).verdict is Verdict.UNCHECKED


STATED = [CONVEX, D.concave(f), STRONG, L.InClass(f, "strongly concave", (mu,)), SMOOTH, D.lipschitz(f, most)]
STATED.append(L.InClass(f, "smooth from above", SMOOTH.constants))


@pytest.mark.parametrize("stated", [*STATED, LEAST, D.subgradient(g, f, z)], ids=str)
def test_each_trusted_law_holds_in_the_examples_of_its_class(stated):
    for name, law in stated.laws.items():
        _, body, where = law.opened
        # In the examples the one slope at a point is the gradient.
        body = L.replace(body, {L.convexity.least_slope(f): slope})
        is_vacuous = where and "concave" in str(stated)
        if not is_vacuous:
            assert examine(D.Claim(body, (stated, *where)), FEW).outcome == "held", name


@pytest.mark.parametrize(("stated", "other"), [(CONVEX, STRONG), (SMOOTH, CONVEX), (LEAST, CONVEX)], ids=str)
def test_a_law_of_another_class_is_refused_and_false(stated, other):
    law = other.laws["tangent"]
    with pytest.raises(Rejected):
        subgoals(D.Claim(f(x) <= f(y), (stated,)), "instantiation", (law, x, y))
    assert examine(D.Claim(law.opened[1], (stated, mu > 0))).outcome == "refuted"


@pytest.mark.parametrize(
    "build",
    [lambda: D.convex(x), lambda: D.smooth(f, x), lambda: D.minimises(t, f), lambda: D.subgradient(t, f, x)],
)
def test_bad_input_gets_a_language_error(build):
    with pytest.raises(D.LanguageError):
        build()
