"""Two products of exponentials, such as two normal densities, compared by their exponents."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from derive.kernel import (
    Letter,
    Polynomial,
    Word,
    constant,
    exp,
    from_terms,
    log,
    opened,
    pseudo_inverse,
    single,
)
from derive.language import SCALAR
from derive.prover.engine.forms import sole_letter, terms_of
from derive.prover.engine.lemmas import Lemma, infer, trivial
from derive.prover.engine.search import MAX_EFFORT, Search
from derive.prover.tactics import signs
from derive.prover.tactics.integrals.pointwise import over
from derive.prover.tactics.integrals.solving import of_integral

MIN_TERMS = 4  # of the exponents; fewer are quickly split into factors


class _Scaled(NamedTuple):
    """coefficient · exp(exponent). `merging` is the lemma that the atoms multiply to that exponential."""

    coefficient: Polynomial
    exponent: Polynomial
    merging: Lemma


def by_exponents(search: Search, goal: Polynomial) -> Lemma | None:
    """For a·exp(u) − b·exp(v). It must come first: splitting a long exponent term by term is too costly."""
    if not (goal.shape.is_scalar and search.within(goal, "exp")):
        return None
    step = _evaluated(search, goal)
    groups: dict[Word, Polynomial] = defaultdict(lambda: constant(0))
    for (atoms, word), number in (goal - step.value).terms.items():
        others = tuple(atom for atom in atoms if not _exponential_in(atom))
        groups[tuple(filter(_exponential_in, atoms))] += from_terms(SCALAR, {(others, word): number})
    lengths = (
        len(part.arguments[0]) for atoms in groups for part in filter(None, map(_exponential_in, atoms))
    )
    if len(groups) != 2 or sum(lengths) < MIN_TERMS:
        return None
    (ours, first), (theirs, second) = groups.items()
    left, right = _merged(first, ours), _merged(-second, theirs)
    # A marginal in many dimensions needs both Woodbury's identity and the determinant lemma.
    share = 9 if search.within(goal, "integral") else 5
    with search.budget.at_most(search.budget.left * share // 10):
        if same := _part_by_part(search, left, right) or _by_logarithms(search, left, right):
            merged = left.merging.times(left.coefficient) - right.merging.times(right.coefficient)
            return step + merged + same
    return None


def _evaluated(search: Search, goal: Polynomial) -> Lemma:
    """That the goal less a form without integrals is zero. An integral over a space is only written in."""
    parts = [part for part in goal.letters() if part.kind == "integral"]
    if (
        len(parts) == 1
        and not opened(parts[0])[1].shape.is_scalar
        and (value := next(of_integral(search, parts[0]), None))
    ):
        own = next(term for term in terms_of(goal) if parts[0] in term.letters())
        if parts[0] in own.monomial[0]:
            return value.times(over(own, parts[0]))
    search.explore(parts)
    return search.rewritten(goal).lemma


def _exponential_in(atom: Letter) -> Letter | None:
    """The letter exp u, for that or its reciprocal."""
    inner = sole_letter(atom.arguments[0]) if atom.kind == "pinv" else atom
    return inner if inner and inner.kind == "exp" else None


def _merged(coefficient: Polynomial, atoms: Word) -> _Scaled:
    exponent, merging = constant(0), trivial(SCALAR)
    for atom in atoms:
        (u,) = (_exponential_in(atom) or atom).arguments
        own = trivial(SCALAR)  # that the atom is exp(u)
        if atom.kind == "pinv":
            unit = infer("invertible", infer("exp_sign", u))
            own, u = infer("exp_sum", u, -u).times(pseudo_inverse(exp(u))) + unit.times(exp(-u)), -u
        merging = merging.times(single(atom)) + own.times(exp(exponent)) - infer("exp_sum", exponent, u)
        exponent += u
    return _Scaled(coefficient, exponent, merging)


def _part_by_part(search: Search, left: _Scaled, right: _Scaled) -> Lemma | None:
    gap = left.exponent - right.exponent
    if search.within(gap, "log") or not (exponents := search.vanishes(gap, MAX_EFFORT)):
        return None
    if not (coefficients := search.equal(left.coefficient, right.coefficient, MAX_EFFORT)):
        return None
    same = infer("congruence", "exp", left.exponent, exponents)
    return same.times(left.coefficient) + coefficients.times(exp(right.exponent))


def _by_logarithms(search: Search, left: _Scaled, right: _Scaled) -> Lemma | None:
    if not signs.positive(search, left.coefficient, 1):
        negated = [each._replace(coefficient=-each.coefficient) for each in (left, right)]
        is_negative = signs.positive(search, negated[0].coefficient, 1)
        return is_negative and (lemma := _by_logarithms(search, *negated)) and -lemma
    totals, lemmas = [], []
    for coefficient, exponent, _ in (left, right):
        if not (sign := signs.positive(search, coefficient, 1)):
            return None
        totals.append(log(coefficient) + exponent)
        lemmas.append(
            infer("exp_sum", log(coefficient), exponent) + infer("exp_of_log", sign).times(exp(exponent))
        )
    same = search.equal(totals[0], totals[1], MAX_EFFORT)
    return same and infer("congruence", "exp", totals[0], same) - lemmas[0] + lemmas[1]
