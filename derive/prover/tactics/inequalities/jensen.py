"""Jensen's inequality for the logarithm, from its tangent. Gibbs's inequality and the ELBO are instances."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from derive.kernel import Letter, Polynomial, from_word, open_sum, single, substituted
from derive.language import Size
from derive.prover.engine.forms import terms_of
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs

MAX_LOGARITHMS = 8


class _Logarithm(NamedTuple):
    """The term Σ multiple · weight · log(argument), summed over the indices."""

    multiple: Fraction
    weight: Polynomial
    argument: Polynomial
    indices: tuple[Letter, ...]


def by_tangents(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """Write all the logarithms as −Σ w log r, and use Σ w (r − 1 − log r) ≥ 0."""
    found = [*_logarithms(search, goal)] if goal.shape.is_scalar and not strictly else []
    widest = max(found, key=lambda each: len(each.indices), default=None)
    if not (widest and widest.indices) or len(found) > MAX_LOGARITHMS:
        return None
    ratio, unit = signs.one(), abs(widest.multiple)
    for each in found:
        sign = signs.positive(search, each.argument, 1)
        if not sign or abs(each.multiple) != unit:
            return None
        ratio = infer("scaled", ratio, sign if each.multiple < 0 else signs.of_inverse(sign))
    if not (weight := signs.nonnegative(search, widest.weight.scaled(unit), effort=1)):
        return None
    bound = infer("summed", infer("scaled", weight, infer("log_tangent", ratio)), *widest.indices)
    gap = search.equal(goal, bound.value, 2)
    return gap and infer("added", bound, gap)


def _logarithms(search: Search, goal: Polynomial) -> Iterator[_Logarithm]:
    """Sums of one length share their index."""
    shared: dict[Size, Letter] = {}
    for term in terms_of(goal):
        indices: list[Letter] = []
        while sums := [a for a in term.monomial[0] if a.kind == "sum" and search.within(single(a), "log")]:
            body, own = open_sum(sums[0], [*goal.leaves(), *shared.values()])
            same = {index: shared.setdefault(index.shape.rows, index) for index in own}
            indices += same.values()
            if len(set(indices)) < len(indices):
                return
            body = substituted(body, {old: single(new) for old, new in same.items()})
            term = (_without(term, sums[0]) * body).scaled(term.terms[term.monomial])
            if len(term) != 1:
                return
        for atom in [atom for atom in term.monomial[0] if atom.kind == "log"][:1]:
            multiple = Fraction(term.terms[term.monomial])
            yield _Logarithm(multiple, _without(term, atom), atom.arguments[0], tuple(indices))


def _without(term: Polynomial, atom: Letter) -> Polynomial:
    atoms = list(term.monomial[0])
    atoms.remove(atom)
    return from_word(tuple(atoms))
