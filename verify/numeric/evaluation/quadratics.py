"""Polynomials of degree two in normal variables, and their joint cumulants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, permutations
from operator import mul

from derive import language as L
from verify.budget import spend
from verify.numeric.evaluation.laws import SymbolLaw
from verify.numeric.evaluation.scope import Scope
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import EXACT, diagonal_matrix, from_entries, rational
from verify.numeric.numbers.marginals import Real

_PART_WORK = 1  # for each part of a term, at one point


@dataclass(frozen=True, eq=False)
class Quadratic:
    """c + bᵀz + zᵀAz for z ~ N(0, D)."""

    c: Real
    b: Value
    a: Value
    d: Value


class NormalSpace:
    """The quadratics in the variables of one normal law. They are evaluated at the same points."""

    def __init__(self, scope: Scope, law: SymbolLaw) -> None:
        self.scope, self.law = scope, law
        self._points: dict[tuple[int, ...], Scope] = {}
        self._forms: dict[L.Term, list[Quadratic]] = {}

    def forms(self, term: L.Term) -> list[Quadratic]:
        """Each entry of the term, from its values at a few points."""
        if term not in self._forms:
            self._forms[term] = _interpolated(self, term)
        return self._forms[term]

    def at(self, *steps: int) -> Scope:
        """One step along each of these axes, counted from 1. A negative one goes backwards."""
        if steps not in self._points:
            (part,) = self.law.parts
            moves = (part.directions[abs(k) - 1][1] * (k // abs(k)) for k in steps if part.directions)
            self._points[steps] = self.scope.bind(self.law.outcome(sum(moves, part.mean)))
        return self._points[steps]


def _interpolated(space: NormalSpace, term: L.Term) -> list[Quadratic]:
    inputs = space.scope.inputs
    degree = inputs.degree(term, inputs.random, space.scope.space.sizes)
    variances = [variance for variance, _ in space.law.parts[0].directions] or [rational(0)]
    size = len(variances)
    axes = range(size)
    spend(_PART_WORK * len(term.parts) * (size * (size + 3) // 2 if degree > 1 else size))

    def at(*steps: int) -> list[Real]:
        found: list[Real] = space.at(*steps)[term].entries()
        return found

    centre, ahead = at(), [at(i + 1) for i in axes]
    behind = [at(-i - 1) for i in axes] if degree > 1 else []
    across = {(i, j): at(i + 1, j + 1) for i, j in combinations(axes, 2) if degree > 1}

    def entry(k: int) -> Quadratic:
        c, a = centre[k], [[rational(0)] * size for _ in axes]
        for i, back in enumerate(behind):
            a[i][i] = (ahead[i][k] + back[k]) / 2 - c
        for (i, j), both in across.items():
            a[i][j] = a[j][i] = (both[k] - ahead[i][k] - ahead[j][k] + c) / 2
        slopes = [[ahead[i][k] - c - a[i][i]] for i in range(size)]
        return Quadratic(c, from_entries(slopes), from_entries(a), diagonal_matrix(variances, size, size))

    return [*map(entry, range(len(centre)))]


def cumulant(forms: Sequence[Quadratic]) -> Real:
    """Their joint cumulant: of one the mean, of two the covariance."""
    order, total = len(forms), forms[0].c if len(forms) == 1 else rational(0)
    for (first, *others), count in Counter(permutations(forms)).items():
        spend(order * first.d.nrows() ** 2 / 4)
        cycle = reduce(mul, (form.a * form.d for form in others), first.a * first.d)
        total += EXACT.trace(cycle)[0, 0] * rational(count * 2 ** (order - 1), order)
        if others:
            path = reduce(mul, (form.a * form.d for form in others[:-1]), first.b.transpose() * first.d)
            total += (path * others[-1].b)[0, 0] * rational(count * 2**order, 8)
    return total
