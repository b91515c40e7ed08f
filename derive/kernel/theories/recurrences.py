"""Members of a recurrence. Each last update that surely takes place is written out, and the rest is a letter.

So xₙ₊₁ and its update in xₙ are one polynomial. The letter is an unknown function of all that it holds.
"""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import blake2b

from derive import language as L
from derive.kernel.core.polynomials import Letter, Polynomial, _letter, _LetterKind, single, substituted
from derive.kernel.theories import ranges
from derive.language import unrolling
from derive.language.node import per_node

MAX_UNROLLED = 12  # updates
_COUNTER = L.Dimension("@update")  # stands for the counter, so that its name and its end make no difference


def iterate(term: L.Iterate, low: ranges.Lower) -> Polynomial:
    over = term.variable
    count = over.stop - over.start + 1
    updates = ranges.size_at(count).literal
    if updates is not None and -len(term.update.starts) < updates <= 0:
        return low(term.update.starts[updates - 1])
    for power in (part for part in term.body.parts if isinstance(part, L.Power)):
        # Its value for a singular base depends on how it is written, and a member may have no provisos.
        if L.is_integer(power.exponent) and not L.is_at_least(power.exponent, 0):
            raise L.Unsupported(f"the prover cannot follow the sign of the exponent in {power}")
    if L.is_at_least(count, 1) and not L.is_at_least(count, MAX_UNROLLED + 1):
        ranges.require_plain_powers(term.body, {over: over.stop})
        return low(unrolling.unrolled(term, term.body.name, over.stop))
    if any(isinstance(part, L.Moment) for part in term.parts):  # it would depend on a law, and not on values
        raise L.Unsupported(f"the prover has no rule for the expectation in the recurrence of {term}")
    if _COUNTER in term.parts:
        raise L.Unsupported(f"the name {_COUNTER.name} is reserved")
    recurrence = L.substitute(term.body, {over: _COUNTER})
    inputs = (over.start, over.stop, *L.free_variables(recurrence), *L.dimensions_of(recurrence))
    arguments = tuple(low(each) for each in inputs if each is not _COUNTER)
    return single(_letter(_ITERATE, (term.name, _digest(recurrence)), term.shape, arguments, ()))


@per_node
def _digest(node: L.Node) -> str:
    """The same for equal trees, and different for any others."""

    def spelled(field: object) -> object:
        if isinstance(field, L.Node):
            return _digest(field)
        return list(map(spelled, field)) if isinstance(field, tuple) else repr(field)

    return blake2b(repr((type(node).__name__, spelled(node.fields))).encode(), digest_size=15).hexdigest()


def _rebuilt(old: Letter, values: Mapping[Letter, Polynomial]) -> Polynomial:
    arguments = tuple(substituted(argument, values) for argument in old.arguments)
    return single(_letter(_ITERATE, old.label, old.shape, arguments, ()))


_ITERATE = _LetterKind("iterate", _rebuilt)
