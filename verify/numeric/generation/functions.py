"""In examples, an abstract function is a quadratic whose coefficients f₀, f₁, … are drawn like any symbol.

If some integral has an infinite range, it has the further factor exp(−‖x‖²). So few functions can refute a
claim, and are too few to test one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import combinations_with_replacement, count
from typing import Any, cast

from derive import language as L
from derive.language import SCALAR, Term
from verify.numeric.generation.function_classes import Member, members

TOO_FEW = "only quadratics were tried for its functions"


def has_functions(claim: L.Claim) -> bool:
    return any(
        isinstance(part, L.Application | L.Shaping) for node in (claim.statement, *claim.given) for part in node.parts
    )


def with_quadratics(claim: L.Claim) -> tuple[L.Claim, Callable[[Any], Any]]:
    """The claim with those in the place of its functions, and what does the same to another node."""
    if not has_functions(claim):
        return claim, lambda node: node
    parts = (part for node in (claim.statement, *claim.given) for part in node.parts)
    decays = any(isinstance(part, L.Integral) and len(part.where) < 2 for part in parts)
    classed = members(claim)

    @cache
    def visit(node: L.Node) -> L.Node:
        if isinstance(node, L.Application):
            function = _function(node.function, decays, classed)
            return function(*(cast(Term, visit(each)) for each in node.arguments))
        return node.map(visit)

    given = [each for each in claim.given if not isinstance(each, L.Differentiable | L.Shaping)]
    given += (condition for member in classed.values() for condition in member.conditions)
    statement, *statements = (cast(L.Statement, visit(node)) for node in (claim.statement, *given))
    return L.Claim(statement, tuple(statements)), visit


def _function(
    function: L.AbstractFunction | L.Differentiated, decays: bool, classed: Mapping[Any, Member]
) -> L.Function:
    if function in classed:
        return classed[function].value
    if isinstance(function, L.Differentiated) and function.of in classed:
        return classed[function.of].gradient
    if isinstance(function, L.Differentiated):
        of = _function(function.of, decays, classed)
        is_jacobian = not (of.body.shape.is_scalar or of.parameters[0].shape.is_scalar)
        body = (L.Jacobian if is_jacobian else L.Gradient)(of.body, of.parameters[0])
        return L.Function(function.name, of.parameters, body)
    serials, result = count(), function.type.result

    def coefficient(shape: L.Shape) -> L.Symbol:
        rows, cols = map(L.size_term, shape)
        return L.Symbol(f"{{{function.name}}}_{{{next(serials)}}}", rows, cols, f"of {function.type}")

    def terms() -> Iterator[Term]:
        yield coefficient(result)
        for degree in (1, 2):
            for factors in combinations_with_replacement(points, degree):
                forms = [x if x.shape == SCALAR else L.Inner(coefficient(x.shape), x) for x in factors]
                yield L.Product((*forms, coefficient(result)))

    points = tuple(L.Symbol("x", *sizes, f"parameter {k}") for k, sizes in enumerate(function.parameters))
    body = L.Sum(tuple(terms()))
    for x in points if decays else ():
        body = L.Exp(-L.Inner(x, x)) * body
    return L.Function(function.name, points, body)
