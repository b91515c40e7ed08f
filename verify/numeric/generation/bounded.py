"""Laws that keep between stated bounds. The two-point law on the bounds has the heaviest tails."""

from __future__ import annotations

from collections.abc import Mapping

from derive import language as L
from verify.numeric.evaluation.dependence import inputs_under
from verify.numeric.evaluation.laws import Part, SymbolLaw, independent, merged
from verify.numeric.evaluation.scope import Scope, Space
from verify.numeric.generation.choices import Choices
from verify.numeric.generation.roles import Roles
from verify.numeric.numbers.arithmetic import Matrix
from verify.numeric.numbers.exact import EXACT, Rational, require_exact, scalar


def keep_in_bounds(space: Space, roles: Roles, values: Mapping[L.Symbol, Matrix], choices: Choices) -> None:
    """Give each bounded scalar or sample that stands alone a law on two points, with the mean that it has."""
    scope = Scope(Space(space.sizes, inputs_under(())), EXACT, values)
    for symbol in roles.random:
        law, ends = space.laws[symbol], _bounds(scope, roles, symbol)
        is_alone = len(law.shapes) == 1 and not law.continuous and law.parts and symbol not in roles.named
        if not (ends and is_alone and (symbol in roles.iid or (symbol.shape.is_scalar and len(ends) > 1))):
            continue
        first = SymbolLaw({}, merged(part.select([0]) for part in law.parts))
        mean, variance = first.mean[0, 0], first.covariance[0, 0]
        is_inside = all(
            (part.mean[0, 0] - end) * side >= 0 for part in first.parts for side, end in ends.items()
        )
        if any((mean - end) * side <= 0 for side, end in ends.items()) or (is_inside and choices.one_in(2)):
            continue
        end = ends[choices.pick(list(ends))]
        if len(ends) > 1 and (variance > (most := (ends[-1] - mean) * (mean - ends[1])) or choices.one_in(2)):
            variance = most / choices.pick((1, 1, 2))
        if variance:
            weight = variance / (variance + (mean - end) ** 2)
            entry = [Part(weight, scalar(end)), Part(1 - weight, scalar(mean + variance / (mean - end)))]
            space.laws[symbol] = SymbolLaw(law.shapes, independent([entry] * law.mean.nrows()))


def _bounds(scope: Scope, roles: Roles, symbol: L.Symbol) -> dict[int, Rational]:
    """The lower one under 1, and the upper one under −1."""
    found = {}
    for each in roles.pointwise_statements:
        if isinstance(each, L.Relation) and each.sign in "≤≥":
            for side, (own, end) in ((1, each.descending), (-1, each.descending[::-1])):
                own, end = L.unfold(own, ()), L.unfold(end, ())
                is_own = own is symbol or (
                    isinstance(own, L.Entry | L.Column) and L.free_symbols(own) == (symbol,)
                )
                if is_own and all(variable in scope.values for variable in L.free_variables(end)):
                    found[side] = require_exact(scope[end])[0, 0]
    return found
