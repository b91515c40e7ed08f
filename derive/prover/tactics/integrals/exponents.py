"""A normal integral in many dimensions against its closed form: the exponents agree, and so does the rest."""

from __future__ import annotations

from derive.kernel import Letter, Polynomial, opened, single
from derive.prover.engine.forms import terms_of
from derive.prover.engine.lemmas import Lemma, combined, infer, trivial
from derive.prover.engine.search import MAX_EFFORT, Search
from derive.prover.tactics.integrals.pointwise import over
from derive.prover.tactics.integrals.solving import of_integral


def by_exponents(search: Search, goal: Polynomial) -> Lemma | None:
    """This comes before any rewriting, which would split each exponential into one for every monomial."""
    parts = [part for part in dict.fromkeys(goal.letters()) if part.kind == "integral"]
    if len(goal) != 2 or len(parts) != 1 or opened(parts[0])[1].shape.is_scalar or not goal.shape.is_scalar:
        return None
    own = [term for term in terms_of(goal) if parts[0] in term.monomial[0]]
    if len(own) != 1 or not any(map(_heights, terms_of(goal))):
        return None
    with search.budget.at_most(search.budget.left * 9 // 10):
        if not (value := next(of_integral(search, parts[0]), None)):
            return None
        lemma = value.times(over(own[0], parts[0]))
        lemma = combined(goal.shape, [lemma, *map(_merged, terms_of(goal - lemma.value))])
        terms = terms_of(goal - lemma.value)
        if len(terms) != 2 or not all(map(_heights, terms)):
            return None
        (first,), (second,) = map(_heights, terms)
        if not (same := search.equal(first.arguments[0], second.arguments[0], MAX_EFFORT)):
            return None
        lemma += infer("congruence", "exp", first.arguments[0], same).times(over(terms[0], first))
        rest = search.vanishes(over(terms[0], first) + over(terms[1], second), MAX_EFFORT)
        return rest and lemma + rest.times(single(second))
    return None


def _heights(term: Polynomial) -> list[Letter]:
    """The exponentials of quadratic forms."""
    exponentials = (atom for atom in term.monomial[0] if atom.kind == "exp")
    return [atom for atom in exponentials if any(part.word for part in atom.arguments[0].letters())]


def _merged(term: Polynomial) -> Lemma:
    if len(pair := _heights(term)[:2]) < 2:
        return trivial(term.shape)
    step = -infer("exp_sum", *(each.arguments[0] for each in pair)).times(over(term, *pair))
    return step + _merged(term - step.value)
