"""The unit step, which is 1 at a positive number and otherwise 0, and its mean under a normal law."""

from derive.kernel.core.polynomials import Letter, Polynomial, constant
from derive.kernel.core.propositions import HasLaw, IndependentSymbols, Normal, Proposition, equation, require
from derive.kernel.theories.expectations import expectation, is_affine
from derive.kernel.theories.functions import exp, pseudo_inverse, root
from derive.kernel.theories.indicators import unit_step
from derive.kernel.theories.lowering import lower
from derive.kernel.theories.special import normal_cdf
from derive.kernel.theories.sums import open_sum
from derive.language import constant_value, unfold


def step_idempotent(value: Polynomial) -> Proposition:
    """step(a)² = step(a)."""
    return equation(unit_step(value) ** 2, unit_step(value))


def step_one(fact: Proposition) -> Proposition:
    """From a > 0: step(a) = 1."""
    return equation(unit_step(fact.positive), constant(1))


def step_zero(fact: Proposition) -> Proposition:
    """From a ≥ 0: step(−a) = 0."""
    return equation(unit_step(-fact.nonnegative))


def count(fact: Proposition) -> Proposition:
    """A positive count, which is made of steps, dimensions and their sums, is at least 1."""
    require(fact.positive.shape.is_scalar and _is_whole(fact.value), "it is no count")
    return Proposition("≥", fact.value - constant(1))


def _is_whole(value: Polynomial) -> bool:
    def is_whole(part: Letter) -> bool:
        return part.kind in ("step", "dimension") or (part.kind == "sum" and _is_whole(open_sum(part, ())[0]))

    return all(c.denominator == 1 for c in value.terms.values()) and all(map(is_whole, value.letters()))


def normal_step(value: Polynomial, variance: Proposition, *laws: Normal | IndependentSymbols) -> Proposition:
    """P(u > 0) = Φ(E u / √Var u), if Var u > 0 and u is linear in independent normal symbols."""
    symbols = value.random()
    normal = {law.symbol for law in laws if isinstance(law, Normal)}
    groups = [law.symbols for law in laws if isinstance(law, IndependentSymbols)]
    are_independent = len(symbols) < 2 or any(symbols <= group for group in groups)
    require(symbols <= normal and are_independent and is_affine(value), "not linear in joint normals")
    mean = expectation(value)
    require(variance.positive == expectation((value - mean) ** 2), "the variance is not shown to be positive")
    return equation(expectation(unit_step(value)), normal_cdf(mean * pseudo_inverse(root(variance.value))))


def law_step(fact: HasLaw, point: Polynomial, side: int, *inside: Proposition) -> Proposition:
    """For a t in the range: P(X > t) = 1 − P(X < t) is exp(−λt), or (b − t)/(b − a) for a uniform law."""
    law = fact.law.general
    is_exponential = law.family == "gamma" and constant_value(law.parameters[0]) == 1
    require(is_exponential or law.family == "uniform", "the law is neither exponential nor uniform")
    require(side in (1, -1) and not point.random(), "the threshold is not fixed")
    first, last = (lower(unfold(each, ()), ()) for each in law.parameters)
    gaps = [point] if is_exponential else [point - first, last - point]
    require([each.nonnegative for each in inside] == gaps, "the threshold is not shown to be in the range")
    above = exp(-last * point) if is_exponential else (last - point) * pseudo_inverse(last - first)
    chance = expectation(unit_step((fact.value - point).scaled(side)))
    return equation(chance, above if side > 0 else constant(1) - above)
