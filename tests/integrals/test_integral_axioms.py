"""Each axiom about integrals, against quadrature in NumPy that shares nothing with either judge."""

import math
from fractions import Fraction
from functools import reduce
from random import Random

import numpy as np
import pytest

import derive as D
from derive.kernel import (
    AXIOMS,
    HALF_LINE,
    SPACE,
    UNIT_INTERVAL,
    Integrates,
    Proposition,
    Rejected,
    constant,
    domain_of,
    exp,
    fresh_point,
    integral,
    log,
    lower,
    opened,
    pseudo_inverse,
    root,
    single,
    unit_step,
)
from derive.kernel.axioms import integrals as ax
from derive.kernel.theories.integrals import convergence
from derive.language import SCALAR
from tests.kernel.complaints import complaints

ZERO, ONE = constant(0), constant(1)
_Z, _d = D.scalar("Z"), D.dimension("d")
a, b, c, x, Z = (lower(each, (_Z,)) for each in (*map(D.scalar, "abcx"), _Z))
A, v = lower(D.matrix("A", _d, _d), ()), lower(D.vector("v", _d), ())
X = next(x.letters())
LINE, HALF, UNIT = (fresh_point(domain, SCALAR, ()) for domain in (SPACE, HALF_LINE, UNIT_INTERVAL))
PLANE = fresh_point(SPACE, v.shape, ())
u, w, t = map(single, (LINE, HALF, UNIT))
OUTCOMES = (0.5, 1.0, 2.5)  # of Z, equally likely
FUNCTIONS = {
    "exp": np.exp,
    "log": np.log,
    "root": np.sqrt,
    "pinv": np.linalg.inv,
    "step": lambda z: 1.0 * (z > 0),
    "det": lambda z: np.linalg.det(z)[..., None, None],
    "rgamma": np.vectorize(lambda z: 1 / math.gamma(z)),
    "power": lambda z: z,  # to d − 1, where d is 2
}


def value(polynomial, world):
    """An array of matrices, one for each node of the quadrature."""

    def of_letter(part):
        if part.base is not part:
            return np.swapaxes(of_letter(part.base), -1, -2)
        if part in world:
            return world[part]
        if part.word:
            return np.trace(reduce(np.matmul, map(of_letter, part.word)), axis1=-2, axis2=-1)[..., None, None]
        if part.kind == "E":
            return sum(value(part.arguments[0], world | scalars(Z=z)) for z in OUTCOMES) / len(OUTCOMES)
        if part.kind == "integral":
            body, variable, *ends = opened(part)
            start, stop = (value(end, world).item() for end in ends)
            nodes, weights = rule(UNIT_INTERVAL)
            values = value(body, world | {variable: start + (stop - start) * nodes})
            return (stop - start) * (values * weights).sum(0)
        if part.kind == "application":  # f is the sine
            return np.sin(value(part.arguments[0], world) + part.label[1] * np.pi / 2)
        if part.kind in ("pi", "convergence"):
            return np.full((1, 1), np.pi if part.kind == "pi" else 1.0)
        return FUNCTIONS[part.kind](value(part.arguments[0], world))

    total = np.zeros([1 if size.literal else 2 for size in polynomial.shape])
    for (atoms, word), number in polynomial.terms.items():
        matrix = reduce(np.matmul, map(of_letter, word)) if word else np.eye(len(total[..., 0, :].T))
        total = total + reduce(np.multiply, map(of_letter, atoms), float(number) * matrix)
    return total


def rule(domain, step=1e-3):
    """The trapezoid rule, after a substitution that flattens the ends."""
    s = np.arange(-18, 18, step)[:, None, None] + step / 2
    if domain == SPACE:
        return s, np.full_like(s, step)
    if domain == HALF_LINE:
        return np.exp(s), step * np.exp(s)
    return 1 / (1 + np.exp(-s)), step / (2 + 2 * np.cosh(s))


def holds(fact, world):
    if isinstance(fact, Proposition):
        found = value(fact.value, world)
        return bool((np.abs(found) < 1e-6 if fact.sign == "=" else found > 0).all())
    if fact.point == PLANE:
        line = rule(SPACE, 0.25)[0].ravel()
        nodes, weights = np.stack(np.meshgrid(line, line), -1).reshape(-1, 2, 1), 0.25**2
    else:
        nodes, weights = rule(domain_of(fact.point))
    found = (value(fact.body, world | {fact.point: nodes}) * weights).sum(0)
    return np.allclose(found, value(fact.value, world), rtol=2e-3, atol=1e-6)


def scalars(**numbers):
    return {next(globals()[name].letters()): np.full((1, 1), number) for name, number in numbers.items()}


def world_of(seed):
    rng = Random(seed)
    found = scalars(**{name: rng.uniform(1, 2) for name in "abc"}, Z=rng.choice(OUTCOMES))
    skew = rng.uniform(-0.7, 0.7)
    found[next(A.letters())] = np.array([[rng.uniform(1, 2), skew], [skew, rng.uniform(1, 2)]])
    found[next(v.letters())] = np.array([[rng.uniform(-1, 1)], [rng.uniform(-1, 1)]])
    return found | {UNIT: np.full((1, 1), rng.random()), HALF: np.full((1, 1), rng.expovariate(1))}


def positive(of):
    return Proposition(">", of)


def nonnegative(of):
    return Proposition("≥", of)


def zero(of):
    return Proposition("=", of)


def letter(of):
    return next(of.letters())


def f(of, order=0):
    function = D.abstract_function("f")
    return lower((D.derivative(function) if order else function)(of), ())


def gamma():
    return ax.gamma_integral(HALF, positive(a))


def bell(order=0):
    return ax.normal_integral(LINE, positive(a), order)


def cubic(lower, upper, point=UNIT):
    return ax.fundamental_theorem((x**3).scaled(Fraction(1, 3)), X, lower, upper, point)


def logarithm(*signs):
    return ax.fundamental_theorem(x * log(x) + root(x), X, a, b, UNIT, *map(positive, signs))


def pole(lower, upper, *signs):
    return ax.fundamental_theorem(pseudo_inverse(x), X, lower, upper, UNIT, *map(positive, signs))


def tail(is_closed=False):
    return ax.integral_truncated(w * w, HALF, nonnegative(Z), cubic(ZERO, Z), is_closed)


SQUARE = letter(integral(x * x, X, a, b))
EXISTS = zero(convergence(x * x, X, a, b) - ONE)
SMOOTH = D.language.Differentiable(D.abstract_function("f"))
IS_SMOOTH = D.kernel.lower_statement(SMOOTH, (), ())[0]
# For each axiom: uses that it must accept, and then uses that it must refuse.
USES = {
    "point_bounds": (
        [lambda: ax.point_bounds(HALF, False), lambda: ax.point_bounds(UNIT, True)],
        [lambda: ax.point_bounds(HALF, True), lambda: ax.point_bounds(LINE, False)],
    ),
    "convergent": (
        [lambda: ax.convergent(SQUARE, UNIT, EXISTS)],
        [lambda: ax.convergent(SQUARE, UNIT, zero(ZERO)), lambda: ax.convergent(SQUARE, HALF, EXISTS)],
    ),
    "integral_value": (
        [lambda: ax.integral_value(SQUARE, cubic(a, b))],
        [lambda: ax.integral_value(SQUARE, cubic(b, a)), lambda: ax.integral_value(X, cubic(a, b))],
    ),
    "integral_congruence": (
        [lambda: ax.integral_congruence(cubic(a, b), zero(exp(log(t)) - t))],
        [lambda: ax.integral_congruence(cubic(a, b), nonnegative(t))],
    ),
    "integral_linearity": (
        [lambda: ax.integral_linearity(*SCALAR, LINE, (b, bell(), ONE), (ONE, bell(2), c))],
        [
            lambda: ax.integral_linearity(*SCALAR, LINE, (u, bell(1), ONE)),
            lambda: ax.integral_linearity(*SCALAR, LINE, (ONE, gamma(), ONE)),
        ],
    ),
    "integral_trace": (
        [lambda: ax.integral_trace(ax.normal_integral(PLANE, positive(A), 2))],
        [lambda: ax.integral_trace(ax.normal_integral(PLANE, positive(A), 1))],
    ),
    "integral_transposed": (
        [lambda: ax.integral_transposed(ax.integral_shifted(ax.normal_integral(PLANE, positive(A), 1), v))],
        [lambda: ax.integral_transposed(Integrates(u, LINE, u))],
    ),
    "integral_sign": (
        [lambda: ax.integral_sign(gamma(), nonnegative(gamma().body))],
        [lambda: ax.integral_sign(cubic(b, a), nonnegative((b + t * (a - b)) ** 2))],
    ),
    "integral_expected": (
        [lambda: ax.integral_expected(tail(), nonnegative(tail().body))],
        [lambda: ax.integral_expected(tail(), nonnegative(unit_step(Z - w)))],
    ),
    "integral_joined": (
        [lambda: ax.integral_joined(SQUARE, UNIT, -c, cubic(a, -c), cubic(-c, b))],
        [
            lambda: ax.integral_joined(SQUARE, UNIT, c, cubic(a, c), cubic(b, c)),
            lambda: ax.integral_joined(SQUARE, UNIT, c, cubic(c, a), cubic(c, b)),
        ],
    ),
    "integral_truncated": (
        [tail, lambda: tail(is_closed=True)],
        [
            lambda: ax.integral_truncated(w * w, HALF, nonnegative(a), cubic(ZERO, b), False),
            lambda: ax.integral_truncated(u * u, LINE, nonnegative(a), cubic(ZERO, a), False),
        ],
    ),
    "integral_shifted": (
        [lambda: ax.integral_shifted(bell(2), b)],
        [lambda: ax.integral_shifted(gamma(), b), lambda: ax.integral_shifted(bell(), u)],
    ),
    "integral_scaled": (
        [
            lambda: ax.integral_scaled(bell(2), -b, positive(b)),
            lambda: ax.integral_scaled(gamma(), b, positive(b)),
        ],
        [
            lambda: ax.integral_scaled(gamma(), -b, positive(b)),
            lambda: ax.integral_scaled(cubic(a, b), c, positive(c)),
            lambda: ax.integral_scaled(gamma(), w, positive(w)),
            lambda: ax.integral_scaled(bell(), b, nonnegative(b)),
        ],
    ),
    "integral_in_logarithm": (
        [lambda: ax.integral_in_logarithm(bell(2), HALF), lambda: ax.integral_in_logarithm(gamma(), UNIT)],
        [lambda: ax.integral_in_logarithm(bell(), UNIT)],
    ),
    "integral_stretched": (
        [lambda k=k: ax.integral_stretched(gamma(), b, k, positive(c)) for k in (c, -c)],
        [
            lambda: ax.integral_stretched(gamma(), b, a, positive(c)),
            lambda: ax.integral_stretched(gamma(), w, c, positive(c)),
            lambda: ax.integral_stretched(bell(), b, c, positive(c)),
        ],
    ),
    "fundamental_theorem": (
        [
            lambda: logarithm(a, b, a + t * (b - a)),
            lambda: pole(-a, -b, a, b, a + t * (b - a)),
            lambda: ax.fundamental_theorem(x * f(D.scalar("x") ** 2), X, -a, b, UNIT, IS_SMOOTH),
        ],
        [
            lambda: logarithm(a, b),
            lambda: pole(-a, b, a, b),
            lambda: pole(ZERO, b, t * b, b),
            lambda: ax.fundamental_theorem(f(D.scalar("x")), X, a, b, UNIT),
            lambda: ax.fundamental_theorem(unit_step(x), X, -a, b, UNIT),
            lambda: ax.fundamental_theorem(x * t, X, a, b, UNIT),
            lambda: pole(a, Z, a, Z, a + t * (Z - a)),
            lambda: ax.fundamental_theorem(
                log(x + Z), X, ZERO, ONE, UNIT, *map(positive, (Z, t + Z, ONE + Z))
            ),
        ],
    ),
    "application_congruence": (
        [lambda: ax.application_congruence(letter(f(D.scalar("a"))), zero(a - exp(log(a))))],
        [lambda: ax.application_congruence(letter(exp(a)), zero(ZERO))],
    ),
    "gamma_integral": (
        [gamma],
        [
            lambda: ax.gamma_integral(HALF, nonnegative(a)),
            lambda: ax.gamma_integral(HALF, positive(w)),
            lambda: ax.gamma_integral(UNIT, positive(a)),
        ],
    ),
    "beta_integral": (
        [lambda point=point: ax.beta_integral(point, positive(a), positive(b)) for point in (UNIT, HALF)],
        [
            lambda: ax.beta_integral(LINE, positive(a), positive(b)),
            lambda: ax.beta_integral(UNIT, positive(a), positive(t)),
        ],
    ),
    "normal_integral": (
        [lambda k=k: ax.normal_integral(PLANE, positive(A), k) for k in range(3)],
        [
            lambda: ax.normal_integral(PLANE, nonnegative(A), 0),
            lambda: ax.normal_integral(HALF, positive(a), 0),
            lambda: bell(3),
            lambda: ax.normal_integral(LINE, positive(u * u + ONE), 0),
        ],
    ),
}


def test_every_axiom_about_integrals_has_uses():
    assert set(USES) == {name for name, axiom in AXIOMS.items() if axiom.conclusion.__module__ == ax.__name__}


@pytest.mark.parametrize("name", USES)
def test_what_an_axiom_concludes_is_true_and_a_changed_value_is_not(name):
    for fact in (use() for use in USES[name][0]):
        shift = constant(-10) * (fact.value if isinstance(fact, Proposition) and fact.sign != "=" else ONE)
        worlds = [world_of(seed) for seed in range(3)]
        assert all(holds(fact, world) for world in worlds)
        if fact.value.shape.is_scalar:
            assert not holds(fact._replace(value=fact.value + shift), worlds[0])


def refusal(use):
    with pytest.raises((Rejected, D.ShapeError)) as caught:
        use()
    return str(caught.value)


def test_each_axiom_refuses_what_its_conditions_exclude_and_each_condition_is_needed():
    assert complaints(ax) <= {refusal(use) for _, refused in USES.values() for use in refused}
