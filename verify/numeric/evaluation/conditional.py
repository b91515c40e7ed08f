"""Whether two groups of terms are independent given a third, under a finite law."""

from __future__ import annotations

from collections import defaultdict
from math import prod

from derive import language as L
from verify.numeric.errors import Inexact
from verify.numeric.evaluation.expectations import distribution
from verify.numeric.evaluation.scope import Scope
from verify.numeric.numbers.exact import Rational


def are_independent_given(scope: Scope, statement: L.IndependentGiven) -> bool:
    """p(x, y, z) p(z) = p(x, z) p(y, z) at each outcome, which leaves no mass for any other."""
    ours, theirs, known = (
        {*scope.space.laws_of(scope.inputs.random_in(*group))} for group in statement.fields
    )
    if ours.isdisjoint(theirs | known) or theirs.isdisjoint(ours | known):
        return True
    joint = distribution(scope, [term for group in statement.fields for term in group])
    if any(part.covariance is not None for part in joint):
        raise Inexact("conditional independence is told only for finite laws")
    first, second = (sum(prod(scope.space.shape(term)) for term in side) for side in statement.fields[:2])
    masses: dict[tuple[object, ...], Rational] = defaultdict(int)
    cells = []
    for part in joint:
        entries = tuple(part.mean.entries())
        x, y, z = entries[:first], entries[first : first + second], entries[first + second :]
        cells.append((part.weight, keys := ((z,), (x, None, z), (None, y, z))))
        for key in keys:
            masses[key] += part.weight
    return all(weight * masses[z] == masses[xz] * masses[yz] for weight, (z, xz, yz) in cells)
