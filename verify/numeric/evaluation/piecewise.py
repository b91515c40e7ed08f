"""The case that applies, and the largest entry."""

from __future__ import annotations

from derive import language as L
from verify.numeric.errors import Inexact, Undefined
from verify.numeric.evaluation.indicators import steps_in
from verify.numeric.evaluation.scope import Scope
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import from_entries, is_exact


def _plain(value: Value) -> tuple[Value, bool]:
    """A value without its slopes, and whether it has any."""
    moves = False
    while type(value) is tuple:
        value, moves = value[0], moves or value[1] is not None
    if isinstance(value, list):
        raise Inexact("the numeric judge cannot integrate this function")
    return value, moves


def _is_sampled(value: Value) -> bool:
    return getattr(value, "ndim", 2) > 2


def cases(scope: Scope, term: L.Cases) -> Value:
    """Only the case that applies is evaluated, as another may be undefined."""
    outcomes = {}
    for step in steps_in(term.condition):
        value, moves = _plain(scope[step.of])
        if _is_sampled(value):
            return scope[term.blended]
        x = value[0, 0]
        if not (x > 0 or x <= 0):
            raise Inexact("it cannot be told which case applies")
        if moves and not (x > 0 or x < 0):
            raise Undefined("a derivative is taken on the boundary of a case")
        outcomes[step] = L.number(int(x > 0))
    applies = L.constant_value(L.replace(term.condition, outcomes))
    if applies not in (0, 1):
        return scope[term.blended]
    if not (applies or term.otherwise):
        raise Undefined("no case applies")
    return scope[term.value if applies else term.otherwise[0]]


def largest_entry(scope: Scope, term: L.LargestEntry) -> Value:
    column = scope[term.of]
    value, moves = _plain(column)
    if _is_sampled(value):
        if value is not column:
            raise Inexact("the derivative of a largest entry is not sampled")
        return value.max(axis=-2, keepdims=True)
    entries = [value[k, 0] for k in range(scope.arithmetic.shape(column)[0])]
    best = max(range(len(entries)), key=entries.__getitem__)
    if all(entries[best] > other for k, other in enumerate(entries) if k != best):
        return scope.arithmetic.entry(column, best, 0)
    if moves:
        raise Undefined("a derivative is taken at a tie")
    if is_exact(value) or hasattr(value, "ndim"):
        return scope.arithmetic.entry(column, best, 0)
    if value is not column:
        raise Inexact("it cannot be told which entry is the largest")
    top = entries[0]
    for other in entries:  # balls that overlap have no order
        top = top.max(other)
    return from_entries([[top]])
