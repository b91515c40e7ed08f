"""A member of a recurrence, by making each update in turn."""

from __future__ import annotations

from derive import language as L
from verify.numeric.errors import OverBudget, Undefined
from verify.numeric.evaluation.scope import Scope
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import length

_MAX_BITS = 4_000  # a nonlinear update can double the digits each time


def iterate(scope: Scope, term: L.Iterate) -> Value:
    over, updates = term.variable, term.body.updates
    if (count := scope.whole(over.stop) - scope.whole(over.start) + 1) <= 0:
        if -count >= len(term.update.starts):
            raise Undefined(f"{term.body.name} starts later")
        return scope[term.update.starts[count - 1]]
    members = {each.name: [scope[start] for start in each.starts] for each in updates}
    for inner in scope.at_each([over]):
        inner.values.update({part: members[part.name][-int(part.lag.value)] for part in term.previous})
        for each in updates:
            members[each.name].append(value := inner[each.step])
            if length(value) > _MAX_BITS:
                raise OverBudget("the numbers in an example grow too long")
    return members[term.body.name][-1]
