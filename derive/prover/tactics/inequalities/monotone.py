"""The logarithm and the exponential increase. Both facts come from the tangent log x ≤ x − 1."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from derive.kernel import Polynomial, constant, from_terms, log
from derive.language import SCALAR
from derive.prover.engine.lemmas import Lemma, infer, trivial
from derive.prover.engine.search import Search
from derive.prover.tactics import signs

MAX_EXPONENTIALS = 4
MAX_LOGARITHMS = 4


def log_grows(smaller: Lemma, gap: Lemma) -> Lemma:
    """From b > 0 and a − b ≥ 0: log a − log b ≥ 0, by the tangent at b/a."""
    larger = infer("added", smaller, gap)
    inverse, unit = signs.of_inverse(larger), infer("invertible", larger)
    ratio = infer("scaled", smaller, inverse)
    same = infer("congruence", "log", ratio.value * larger.value, unit.times(smaller.value))
    logs = same - infer("log_product", ratio, larger) - unit
    return infer("added", infer("log_tangent", ratio), infer("scaled", inverse, gap), logs)


def exp_grows(smaller: Polynomial, gap: Lemma) -> Lemma:
    """From u − v ≥ 0: exp u − exp v ≥ 0."""
    tangent = infer(
        "added", infer("log_tangent", infer("exp_sign", gap.value)), infer("log_of_exp", gap.value), gap
    )
    return infer(
        "added", infer("scaled", infer("exp_sign", smaller), tangent), infer("exp_sum", smaller, gap.value)
    )


def of_exponentials(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    exponents = [part.arguments[0] for part in goal.letters() if part.kind == "exp"]
    exponents = [*dict.fromkeys(exponents), constant(0)]
    for larger, smaller in permutations(exponents, 2) if len(exponents) <= MAX_EXPONENTIALS else ():
        if gap := signs.nonnegative(search, larger - smaller, effort=1):
            yield exp_grows(smaller, gap)


def by_exponentiating(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """For c(Σ ±log aₖ + r) ≥ 0, compare the products of the aₖ, with exp r among them."""
    logs = {m: c for m, c in goal.terms.items() if [atom.kind for atom in m[0]] == ["log"]}
    if not (goal.shape.is_scalar and 0 < len(logs) <= MAX_LOGARITHMS and search.within(goal, "exp")):
        return None
    if len(sizes := {abs(c) for c in logs.values()}) > 1:
        return None
    scale = Fraction(sizes.pop())
    rest = (goal - from_terms(SCALAR, logs)).scaled(1 / scale)
    sides, equations = {1: signs.one(), -1: signs.one()}, trivial(SCALAR)
    factors = [(c, signs.positive(search, atom.arguments[0], 1)) for ((atom,), _), c in logs.items()]
    for monomial, c in rest.terms.items():
        exponent = from_terms(SCALAR, {monomial: abs(c)})
        factors.append((c, infer("exp_sign", exponent)))
        equations -= infer("log_of_exp", exponent).scaled(1 if c > 0 else -1)
    for c, sign in factors:
        if not sign:
            return None
        side = 1 if c > 0 else -1
        equations -= infer("log_product", sides[side], sign).scaled(side)
        sides[side] = infer("scaled", sides[side], sign)
    wanted = sides[1].value - sides[-1].value
    gap = signs.nonnegative(search, search.saturated(wanted), strictly=strictly, effort=effort)
    if not (gap := signs.restated(search, gap, wanted)):
        return None
    return infer(
        "scaled",
        infer("positive_number", scale, SCALAR.rows),
        infer("added", log_grows(sides[-1], gap), equations),
    )


def by_dividing(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """Clear the reciprocal of a logarithm of a number above 1, as in log₂."""
    for part in (part for part in goal.letters() if part.kind == "pinv" and part.shape.is_scalar):
        (below,) = part.arguments
        base = next(below.letters()).arguments[0] if [p.kind for p in below.letters()] == ["log"] else None
        if base and below == log(base) and (gap := signs.positive(search, base - constant(1))):
            sign = log_grows(signs.one(), gap)
            search.learn(infer("invertible", sign))
            cleared = signs.nonnegative(
                search, search.saturated(below * goal), strictly=strictly, effort=effort
            )
            return signs.restated(search, cleared and infer("scaled", signs.of_inverse(sign), cleared), goal)
    return None
