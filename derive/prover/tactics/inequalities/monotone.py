"""The logarithm and the exponential increase. Both facts come from the tangent log x ≤ x − 1."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from derive.kernel import Letter, Monomial, Polynomial, Rational, constant, from_terms, pseudo_inverse, single
from derive.language import SCALAR
from derive.prover.engine.forms import sole_letter, without
from derive.prover.engine.lemmas import Lemma, infer, trivial
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.inequalities.reductions import before_summing
from derive.prover.tactics.kinks import by_attaining

MAX_TERMS = 4  # of a goal whose exponentials are compared
MAX_FACTORS = 6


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
    for larger, smaller in permutations(exponents, 2) if len(goal) <= MAX_TERMS >= len(exponents) else ():
        if gap := signs.nonnegative(search, larger - smaller, effort=1):
            yield exp_grows(smaller, gap)


def by_exponentiating(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """For w(Σ ±log aₖ + r) ≥ 0 with exp in some aₖ: compare the products, with exp r among them."""
    logs = [part for part in goal.letters() if part.kind == "log" and search.within(single(part), "exp")]
    if not (goal.shape.is_scalar and logs):
        return None
    if any(c < 0 and atom.kind == "largest" for (atoms, _), c in goal.terms.items() for atom in atoms):
        return by_attaining(search, goal, strictly, effort, by_exponentiating)
    (atoms, _), number = next(term for term in goal.terms.items() if logs[0] in term[0][0])
    weight = infer("positive_number", abs(number), SCALAR.rows)
    for atom in without(atoms, (logs[0],)) or ():
        if not (sign := _positive(search, atom)):
            return None
        weight = infer("scaled", weight, sign)
    search.learn(infer("invertible", weight))
    lemma = _compared(search, search.normal(goal * pseudo_inverse(weight.value)), strictly, effort)
    return signs.restated(search, lemma and infer("scaled", weight, lemma), goal)


def _positive(search: Search, atom: Letter) -> Lemma | None:
    """Also the 1/log 2 of a logarithm to another base."""
    below = sole_letter(atom.arguments[0]) if atom.kind == "pinv" else None
    if below and below.kind == "log" and (gap := signs.positive(search, below.arguments[0] - constant(1))):
        return signs.of_inverse(log_grows(signs.one(), gap))
    return signs.positive(search, single(atom))


def _compared(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    if not (found := as_products(search, goal)):
        return None
    larger, smaller, equations = found
    wanted = larger.value - smaller.value
    rest = search.saturated(wanted)
    gap = before_summing(search, rest, strictly, 1) if search.within(rest, "largest") else None
    gap = signs.restated(
        search, gap or signs.nonnegative(search, rest, strictly=strictly, effort=effort), wanted
    )
    return gap and infer("added", log_grows(smaller, gap), equations)


def as_products(search: Search, goal: Polynomial) -> tuple[Lemma, Lemma, Lemma] | None:
    """Lemmas that a > 0, that b > 0, and that the goal is log a − log b."""
    sides, equations = {1: signs.one(), -1: signs.one()}, trivial(SCALAR)
    for monomial, c in goal.terms.items() if len(goal) <= MAX_FACTORS else ():
        side, atoms = 1 if c > 0 else -1, monomial[0]
        if [atom.kind for atom in atoms] == ["log"] and c.denominator == 1 and side * c <= MAX_FACTORS:
            factors = [signs.positive(search, atoms[0].arguments[0], 1)] * int(side * c)
        else:
            exponent = from_terms(SCALAR, {monomial: side * c})
            factors = [infer("exp_sign", exponent)]
            equations -= infer("log_of_exp", exponent).scaled(side)
        for sign in factors:
            if not sign:
                return None
            equations -= infer("log_product", sides[side], sign).scaled(side)
            sides[side] = infer("scaled", sides[side], sign)
    return (sides[1], sides[-1], equations) if len(goal) <= MAX_FACTORS else None


def by_equal_products(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """The same for an equation, such as log(1 + eᵃ) − log(1 + e⁻ᵃ) = a."""
    logs = (part for part in goal.letters() if part.kind == "log")
    if not goal.shape.is_scalar or not any(search.within(single(part), "exp") for part in logs):
        return None
    weights = (without(atoms, (part,)) for atoms, _ in goal.terms for part in atoms if part.kind == "log")
    for weight in dict.fromkeys(weights):
        own: dict[Monomial, Rational] = {
            (rest, ()): c
            for (atoms, _), c in goal.terms.items()
            if (rest := without(atoms, weight or ())) is not None
        }
        found = as_products(search, from_terms(SCALAR, own))
        if found and (same := search.equal(found[0].value, found[1].value, max(effort, 1))):
            search.learn(infer("congruence", "log", found[0].value, same) + found[2])
    return search.vanishes(goal)
