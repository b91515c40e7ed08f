"""The statement that a function is in a class, or has a minimiser or a subgradient."""

from __future__ import annotations

from collections.abc import Sequence

from derive import language as L
from derive.language import SCALAR
from derive.reader.formula.elaboration import applications
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.parsing.items import Items, extent
from derive.reader.formula.typed import Typed, node

POINTS = {"minimiser": L.Minimiser, "subgradient": L.Subgradient}
FORMS = (*L.FUNCTION_CLASSES, *POINTS)


def supposed(context: Context, form: str, parts: Sequence[Items]) -> Typed:
    """The first part names the function. The others are its constant, or else points of its domain."""
    name = context.lexicon.lone_name(parts[0])
    assert name is not None  # the statement has declared it
    of, others = applications.function(context, name, extent(parts[0])), [*map(context.read, parts[1:])]
    for each in others:
        shape = applications.parameter(context, name) if form in POINTS else SCALAR
        context.require(each, shape, "this is {} where {} is needed", each.span)
    if form in POINTS:
        return node(POINTS[form], SCALAR, of.span, of, *others)
    return node(lambda f, *constants: L.InClass(f, form, constants), SCALAR, of.span, of, *others)
