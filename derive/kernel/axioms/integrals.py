"""Integrals. `Integrates` says that one exists, and what it is."""

from fractions import Fraction

from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    constant,
    single,
    substituted,
    total,
    trace,
)
from derive.kernel.core.propositions import Integrates, Proposition, equation, require
from derive.kernel.theories.applications import at_other_arguments
from derive.kernel.theories.expectations import expectation
from derive.kernel.theories.functions import determinant, exp, log, pi, pseudo_inverse, root, whole_power
from derive.kernel.theories.indicators import unit_step
from derive.kernel.theories.integrals import (
    HALF_LINE,
    SPACE,
    UNIT_INTERVAL,
    convergence,
    domain_of,
    integral,
    on_range,
    opened,
    position,
)
from derive.kernel.theories.slopes import slope
from derive.kernel.theories.special import reciprocal_gamma
from derive.language import Shape, Size

_ONE = constant(1)


def _integrates(body: Polynomial, point: Letter, value: Polynomial) -> Integrates:
    domain_of(point)
    require(point not in value.leaves() and body.shape == value.shape, "this is no value of an integral")
    return Integrates(body, point, value)


def _free_of(point: Letter, *constants: Polynomial) -> None:
    require(all(point not in each.leaves() for each in constants), "a constant holds the variable")


def _range_of(part: Letter, point: Letter) -> tuple[Polynomial, Polynomial, Polynomial]:
    """For a letter of an integral: its body on the range, its value, and whether it exists."""
    require(part.kind in ("integral", "convergence"), "an integral is needed")
    return on_range(*opened(part), point), integral(*opened(part)), convergence(*opened(part))


def point_bounds(point: Letter, is_upper: bool) -> Proposition:
    """A point of (0, ∞) or (0, 1) is positive, and one of (0, 1) is below 1."""
    require(domain_of(point) in (UNIT_INTERVAL, *[HALF_LINE] * (not is_upper)), "the point has no such bound")
    return Proposition(">", _ONE - single(point) if is_upper else single(point))


def convergent(part: Letter, point: Letter, fact: Proposition) -> Integrates:
    """An integral that exists has itself for its value."""
    body, value, exists = _range_of(part, point)
    require(fact.zero == exists - _ONE, "the integral is not shown to exist")
    return _integrates(body, point, value)


def integral_value(part: Letter, known: Integrates) -> Proposition:
    """If f has the integral v, then ∫ f exists and equals v."""
    body, value, exists = _range_of(part, known.point)
    require(known.body == body, "this is another integral")
    return equation(value, known.value) if part.kind == "integral" else equation(exists, _ONE)


def integral_congruence(known: Integrates, difference: Proposition) -> Integrates:
    """From r = 0 at every point: f + r has the integral of f."""
    return _integrates(known.body + difference.zero, known.point, known.value)


def integral_linearity(
    rows: Size, cols: Size, point: Letter, *multiples: tuple[Polynomial, Integrates, Polynomial]
) -> Integrates:
    """∫ Σ u·f·v = Σ u·(∫ f)·v, for constants u and v, if each ∫ f exists."""
    for left, known, right in multiples:
        require(known.point == point, "the integrals run over different points")
        _free_of(point, left, right)
    shape = Shape(rows, cols)
    body = total(shape, (left * known.body * right for left, known, right in multiples))
    return _integrates(
        body, point, total(shape, (left * known.value * right for left, known, right in multiples))
    )


def integral_trace(known: Integrates) -> Integrates:
    """∫ tr F = tr ∫ F."""
    return _integrates(trace(known.body), known.point, trace(known.value))


def integral_transposed(known: Integrates) -> Integrates:
    """∫ Fᵀ = (∫ F)ᵀ."""
    return _integrates(known.body.T, known.point, known.value.T)


def integral_sign(known: Integrates, fact: Proposition) -> Proposition:
    """From f ≥ 0 at every point: ∫ f ≥ 0."""
    require(fact.nonnegative == known.body, "this is the sign of another body")
    return Proposition("≥", known.value)


def integral_expected(known: Integrates, fact: Proposition) -> Integrates:
    """From f ≥ 0 at every point: ∫ E f = E ∫ f."""
    require(fact.nonnegative == known.body, "this is the sign of another body")
    return _integrates(expectation(known.body), known.point, expectation(known.value))


def integral_joined(
    part: Letter, point: Letter, middle: Polynomial, first: Integrates, second: Integrates
) -> Integrates:
    """The integral from a to c is that from a to b plus that from b to c, if these two exist."""
    whole, _, _ = _range_of(part, point)
    body, x, lower, upper = opened(part)
    require(first.body == on_range(body, x, lower, middle, first.point), "this is not the first part")
    require(second.body == on_range(body, x, middle, upper, second.point), "this is not the second part")
    return _integrates(whole, point, first.value + second.value)


def integral_truncated(
    body: Polynomial, point: Letter, end: Proposition, known: Integrates, is_closed: bool
) -> Integrates:
    """From a ≥ 0: over (0, ∞), f times the indicator of w < a or w ≤ a has the integral of f from 0 to a."""
    a, w = end.nonnegative, single(point)
    require(domain_of(point) == HALF_LINE, "only a half line is cut off")
    require(known.body == on_range(body, point, a - a, a, known.point), "this is another integral")
    _free_of(point, a)
    return _integrates(
        body * (_ONE - unit_step(w - a) if is_closed else unit_step(a - w)), point, known.value
    )


def integral_shifted(known: Integrates, shift: Polynomial) -> Integrates:
    """Over a whole space, ∫ f(x + m) dx = ∫ f(x) dx."""
    body, point, value = known
    require(domain_of(point) == SPACE, "only a whole space can be shifted")
    _free_of(point, shift)
    return _integrates(substituted(body, {point: single(point) + shift}), point, value)


def integral_scaled(known: Integrates, factor: Polynomial, size: Proposition) -> Integrates:
    """The substitution u = cx: over the line for c ≠ 0, and over (0, ∞) for c > 0."""
    body, point, value = known
    factors = {SPACE: (size.positive, -size.positive), HALF_LINE: (size.positive,)}.get(domain_of(point), ())
    require(factor in factors and factor.shape == point.shape == _ONE.shape, "this factor changes the domain")
    _free_of(point, factor)
    return _integrates(size.positive * substituted(body, {point: factor * single(point)}), point, value)


def integral_in_logarithm(known: Integrates, point: Letter) -> Integrates:
    """The substitution u = log w from the line to (0, ∞), and u = −log t from (0, ∞) to (0, 1)."""
    body, old, value = known
    sign = {(SPACE, HALF_LINE): 1, (HALF_LINE, UNIT_INTERVAL): -1}.get((domain_of(old), domain_of(point)), 0)
    require(sign, "a logarithm does not map these domains")
    _free_of(point, body)
    logarithm = log(single(point))
    return _integrates(exp(-logarithm) * substituted(body, {old: logarithm.scaled(sign)}), point, value)


def integral_stretched(known: Integrates, offset: Polynomial, k: Polynomial, size: Proposition) -> Integrates:
    """Over (0, ∞), the substitution u = eᵇwᵏ for k ≠ 0."""
    body, point, value = known
    require(domain_of(point) == HALF_LINE and k.shape == point.shape, "only a half line can be stretched")
    require(size.positive in (k, -k), "this is not the size of the power")
    _free_of(point, offset, k)
    logarithm = log(single(point))
    jacobian = size.positive * exp(offset + (k - _ONE) * logarithm)
    return _integrates(jacobian * substituted(body, {point: exp(offset + k * logarithm)}), point, value)


def fundamental_theorem(
    antiderivative: Polynomial,
    x: Letter,
    lower: Polynomial,
    upper: Polynomial,
    point: Letter,
    *signs: Proposition,
) -> Integrates:
    """∫ F′ from a to b is F(b) − F(a), if each radicand, logarithm's argument and divisor keeps its sign."""
    derivative, singular = slope(antiderivative, x)
    body = on_range(derivative, x, lower, upper, point)
    on_range(antiderivative, x, lower, upper, point)  # the point is fresh for this too
    positive = {fact.positive for fact in signs}
    for part, may_be_negative in singular:
        # What holds almost surely at each point may fail at some point in every outcome.
        values = [substituted(part, {x: at}) for at in (lower, position(point, lower, upper), upper)]
        require(x not in part.leaves() or not values[1].random(), "a random antiderivative may be singular")
        is_negative = may_be_negative and positive.issuperset(-value for value in values)
        require(is_negative or positive.issuperset(values), "the antiderivative may be singular")
    ends = substituted(antiderivative, {x: upper}) - substituted(antiderivative, {x: lower})
    return _integrates(body, point, ends)


def application_congruence(part: Letter, *differences: Proposition) -> Proposition:
    """From each r = 0: f(a) = f(a − r), for an abstract function f."""
    arguments = [each - gap.zero for each, gap in zip(part.arguments, differences, strict=True)]
    return equation(single(part), at_other_arguments(part, arguments))


def gamma_integral(point: Letter, shape: Proposition) -> Integrates:
    """From s > 0: the integral of wˢ⁻¹e⁻ʷ over (0, ∞) is Γ(s)."""
    require(domain_of(point) == HALF_LINE, "the gamma integral runs over a half line")
    s, w = shape.positive, single(point)
    return _integrates(exp((s - _ONE) * log(w) - w), point, _gamma(point, s))


def beta_integral(point: Letter, left: Proposition, right: Proposition) -> Integrates:
    """From a, b > 0: tᵃ⁻¹(1 − t)ᵇ⁻¹ over (0, 1), and tᵃ⁻¹(1 + t)⁻ᵃ⁻ᵇ over (0, ∞), give Γ(a)Γ(b)/Γ(a + b)."""
    require(domain_of(point) != SPACE, "the beta integral runs over positive numbers")
    a, b, t = left.positive, right.positive, single(point)
    rest = -(a + b) * log(_ONE + t) if domain_of(point) == HALF_LINE else (b - _ONE) * log(_ONE - t)
    value = _gamma(point, a) * _gamma(point, b) * reciprocal_gamma(a + b)
    return _integrates(exp((a - _ONE) * log(t) + rest), point, value)


def _gamma(point: Letter, value: Polynomial) -> Polynomial:
    _free_of(point, value)
    return pseudo_inverse(reciprocal_gamma(value))


def normal_integral(point: Letter, precision: Proposition, order: int) -> Integrates:
    """From A > 0: exp(−xᵀAx/2) has the mass √((2π)ᵈ/det A), the mean 0 and the second moment A⁻¹."""
    matrix, x = precision.positive, single(point)
    require(domain_of(point) == SPACE and matrix.shape.rows == x.shape.rows, "the precision does not fit")
    require(order in (0, 1, 2), "only the first two moments are stated")
    _free_of(point, matrix)
    kernel = exp((x.T * matrix * x).scaled(Fraction(-1, 2)))
    mass = root(whole_power(pi().scaled(2), x.shape.rows)) * pseudo_inverse(root(determinant(matrix)))
    body, moment = ((_ONE, _ONE), (x, x - x), (x * x.T, pseudo_inverse(matrix)))[order]
    return _integrates(kernel * body, point, mass * moment)
