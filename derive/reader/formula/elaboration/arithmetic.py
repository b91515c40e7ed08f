"""Numbers, sums, products, quotients, roots, logarithms and exponentials."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Term
from derive.reader.doubts import AMBIGUITY, MISREADING, UNUSUAL
from derive.reader.formula import ambiguities
from derive.reader.formula.elaboration import entrywise, spectra
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.elaboration.solver import runs
from derive.reader.formula.errors import ShapeClash, Unmodelled, Unreadable
from derive.reader.formula.parsing.items import Item, ItemKind, join
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import FUNCTION_LETTERS
from derive.reader.formula.parsing.wholes import whole
from derive.reader.formula.results import Usage
from derive.reader.formula.typed import Typed, node
from derive.reader.tokens import Span

_SHORTHAND = re.compile(r"[^()\[\]|+]{1,24}")  # a scalar plain enough to stand for an array


@rule("number")
def _number(context: Context, syntax: Syntax) -> Typed:
    return node(lambda: L.number(syntax.whole_number or Fraction(syntax.text)), SCALAR, syntax.span)


@rule("bracket")
def _bracket(context: Context, syntax: Syntax) -> Typed:
    (inside,) = context.elaborate_parts(syntax)
    return inside.placed(syntax.span, inside.role)


@rule("sum")
def _sum(context: Context, syntax: Syntax) -> Typed:
    terms = context.elaborate_parts(syntax)
    if any(term.is_entrywise for term in terms):
        return replace(total(context, entrywise.spread(context, terms), syntax.span), is_entrywise=True)
    return total(context, terms, syntax.span)


def total(context: Context, terms: Sequence[Typed], span: Span) -> Typed:
    first, *_ = terms = broadcast(context, terms)
    for term in terms[1:]:
        require_alike(context, first, term, "cannot add {} and {}")
    return node(lambda *all: L.Sum(all), first.shape, span, *terms) if terms[1:] else first


def broadcast(context: Context, terms: Sequence[Typed]) -> Sequence[Typed]:
    """In shorthand, a scalar beside a square matrix is a multiple of I, and beside another array one of 𝟏."""
    if not context.state.is_lenient:
        return terms
    array = next((term for term in terms if context.solver.is_array(context.shape(term))), None)
    if array is None:
        return terms
    shape = context.solver.shape(array.shape)
    if ONE not in shape and context.solver.unknowns(shape.cols):
        context.require_square(array, "a sum with a scalar", array.span)

    def spread(scalar: Typed) -> Typed:
        def make(value: Term) -> Term:
            rows, cols = context.solver.shape(shape)
            return value * (
                L.identity(rows) if rows == cols else L.Ones(L.size_term(rows), L.size_term(cols))
            )

        text = f"the scalar {scalar.span.text} is read as a multiple of I or of 𝟏"
        context.state.doubt(UNUSUAL, text, scalar.span)
        return node(make, shape, scalar.span, scalar)

    return [spread(term) if context.shape(term).is_scalar else term for term in terms]


def require_alike(context: Context, left: Typed, right: Typed, message: str) -> None:
    """Of terms that are added or compared. A scalar beside an array is a common shorthand, but a clash."""

    def make_clash() -> ShapeClash:
        shapes = [context.solver.shape(side.shape) for side in (left, right)]
        text = message.format(*map(context.solver.describe, shapes))
        if SCALAR in shapes and not context.solver.unknowns(*shapes[0], *shapes[1]):
            scalar, shape = (left, shapes[1]) if shapes[0] == SCALAR else (right, shapes[0])
            text += _likely_meaning(scalar.span.text.removeprefix("-").lstrip(), shape)
        return ShapeClash(text, join(left.span, right.span))

    if left.shape != right.shape:
        context.solver.equate(left.shape, right.shape, make_clash)


def _likely_meaning(scalar: str, shape: Shape) -> str:
    if not _SHORTHAND.fullmatch(scalar) or not (shape.is_square or shape.is_column):
        return ""
    unit, name = ("I", "the identity") if shape.is_square else (r"\mathbf{1}", "a column of ones")
    if scalar == "1":
        return f"; if 1 stands for {name}, write {unit}"
    return f"; if {scalar} stands for that multiple of {name}, put {unit} after it"


@rule("product")
def _product(context: Context, syntax: Syntax) -> Typed:
    return product(context, _factors(context, syntax), syntax.span)


def _factors(context: Context, syntax: Syntax) -> list[Typed]:
    parts = syntax.parts if syntax.kind == "product" else (syntax,)
    factors = [context.elaborate(part) for part in parts]
    for (left, factor), (right, following) in pairwise(zip(parts, factors, strict=True)):
        if right.kind not in ("identity", "bracket"):
            continue
        name = left.parts[0].name if left.kind == "power" else left.name if left.kind == "symbol" else None
        is_small = name is not None and not (name.is_capital or name.is_bold or context.is_array(factor))
        if right.kind == "identity" and is_small and factor.undeclared:
            # Nobody multiplies a matrix by I for show, so the λ of λI is a scalar.
            context.require_scalar(factor, "a multiple of I", factor.span)
        if (
            left.kind == "symbol"
            and right.kind == "bracket"
            and _may_be_call(context, left.named, right, factor, following)
        ):
            place = join(left.span, right.span).text
            context.state.doubt(
                AMBIGUITY, f"{place} is read as a product, but may be a function's value", right.span
            )
    return factors


def _may_be_call(context: Context, name: Name, bracket: Syntax, factor: Typed, argument: Typed) -> bool:
    """Nobody needs the brackets of λ(A). And σ(a + b) is a sigmoid as often as a product."""
    are_arrays = context.is_array(factor), context.is_array(argument)
    if bracket.inner.kind == "symbol":
        return not all(are_arrays)
    return name.is_bare and name.letter in (*FUNCTION_LETTERS, r"\sigma") and not any(are_arrays)


def product(context: Context, factors: Sequence[Typed], span: Span) -> Typed:
    def multiplied(*terms: Term) -> Term:
        parts = (terms[start:end] for start, end in runs([term.shape for term in terms]))
        return L.Product(tuple(L.Product(part) if part[1:] else part[0] for part in parts))

    if len(factors) == 1:
        return factors[0]
    if any(factor.is_entrywise for factor in factors) and (found := _of_entries(context, factors, span)):
        return found
    return node(
        multiplied, context.solver.product([factor.shape for factor in factors], span), span, *factors
    )


def _of_entries(context: Context, factors: Sequence[Typed], span: Span) -> Typed | None:
    """Of columns, σ(z)(1 − σ(z)) and δ σ′(z) have no other meaning. A multiple of σ(z) stays entrywise."""
    arrays = [at for at, factor in enumerate(factors) if not context.shape(factor).is_scalar]
    if len(arrays) == 1:
        plain = [replace(factor, is_entrywise=False) for factor in factors]
        return replace(product(context, plain, span), is_entrywise=True)
    for before, after in pairwise(arrays):
        left, right = factors[before], factors[after]
        are_columns = context.shape(left).is_column and context.shape(right).is_column
        if (left.is_entrywise or right.is_entrywise) and (
            are_columns or entrywise.are_multiplied(context, left.shape, right.shape)
        ):
            left, right = product(context, factors[:after], span), product(context, factors[after:], span)
            if context.shape(left).is_scalar:  # as in vᵀσ(z) σ(z)
                return product(context, [left, right], span)
            return replace(context.apply(L.Hadamard, span, left, right), is_entrywise=True)
    return None


@rule("dots")
def _dots(context: Context, syntax: Syntax) -> Typed:
    """A dot is a product, except between two columns."""
    groups = [_factors(context, part) for part in syntax.parts]
    factors = list(groups[0])
    for left, right in zip(syntax.parts, groups[1:], strict=False):
        span = join(factors[0].span, right[-1].span)
        if context.state.is_lenient and (found := _entrywise(context, factors, right, span)):
            factors = [found]
            continue
        if is_vector(context, right) and is_vector(context, factors):
            if any(factor.is_entrywise for factor in (*factors, *right)):
                raise Unmodelled("this may be an inner product or a product of entries", span, r"write \odot")
            if r"\times" in syntax.text or "*" in syntax.text:
                raise Unreadable(
                    "this product of two columns is not read", span, r"write u^\top v or u \circ v"
                )
            sides = (product(context, side, span) for side in (factors, right))
            factors = [context.apply(L.Inner, span, *sides)]
            continue
        is_dot = r"\cdot" in syntax.text
        if is_dot and (left.parts[-1] if left.kind == "product" else left).kind in ("symbol", "bracket"):
            _beware_dot(context, factors[-1], right[0])
        factors += right
    return product(context, factors, syntax.span)


def _entrywise(context: Context, left: Sequence[Typed], right: Sequence[Typed], span: Span) -> Typed | None:
    """In shorthand, a dot between two arrays of one shape that is not square."""
    a, b = product(context, left, span), product(context, right, span)
    shape = context.shape(a)
    if (
        shape != context.shape(b)
        or shape.is_square
        or (shape.is_column and not context.choose(ambiguities.DOT))
    ):
        return None
    context.state.doubt(UNUSUAL, f"the dot in {span.text} is read as a product of entries", span)
    return node(L.Hadamard, shape, span, a, b)


def is_vector(context: Context, factors: Sequence[Typed]) -> bool:
    shapes = [context.solver.shape(factor.shape) for factor in factors]
    so_far = SCALAR
    for start, end in runs(shapes):
        if end == start + 1 and not shapes[start].is_scalar:
            so_far = shapes[start] if so_far.is_scalar else Shape(so_far.rows, shapes[start].cols)
    return (
        so_far.is_column
        and not so_far.is_scalar
        and (not context.state.conventions or context.solver.is_wide(so_far.rows))
    )


def _beware_dot(context: Context, left: Typed, right: Typed) -> None:
    def check() -> None:
        if not any(context.solver.shape(side.shape).is_scalar for side in (left, right)):
            context.state.doubt(
                MISREADING, f"the dot after {left.span.text} may be an inner product", left.span
            )

    if any(not meaning.name.is_capital for meaning in left.undeclared):
        context.state.checks.append(check)


@rule("slash")
def _slash(context: Context, syntax: Syntax) -> Typed:
    """In a/2b the scalars after the first may be below the slash too. A matrix never is."""
    names = [part.named for part in syntax.parts if part.kind == "symbol" and part.named.is_capital]
    if len(names) == len(syntax.parts) == 2 and Usage.ARRAY in context.table.first(names[1]).usage:
        slash = Item(ItemKind.SIGN, "/", syntax.span)
        return context.elaborate(
            whole((*names[0].items, slash, *names[1].items), "it may be a Schur complement")
        )
    top, *rest = context.elaborate_parts(syntax)
    shapes = [context.solver.shape(factor.shape) for factor in rest]
    if context.is_array(rest[0]):
        below = next((at + 1 for at, shape in enumerate(shapes) if shape.is_column), len(rest))
    else:
        scalars = next((at for at, shape in enumerate(shapes) if at and not shape.is_scalar), len(rest))
        is_ratio = syntax.parts[0].kind == syntax.parts[1].kind == "number" and not _is_pi(syntax.parts[2:3])
        ambiguity = ambiguities.NUMERIC_SLASH if is_ratio else ambiguities.SLASH
        below = scalars if scalars > 1 and bool(context.choose(ambiguity)) == is_ratio else 1
    fraction = entrywise.divided(context, top, product(context, rest[:below], syntax.span), syntax.span)
    return product(context, [fraction, *rest[below:]], syntax.span)


def _is_pi(parts: Sequence[Syntax]) -> bool:
    return any(part.kind == "pi" for part in parts)


@rule("root")
def _root(context: Context, syntax: Syntax) -> Typed:
    (of,) = context.elaborate_parts(syntax)
    if is_vector(context, [of]):
        raise Unmodelled("the root of each entry is not read", syntax.span)
    return context.apply(L.Root, syntax.span, of)


@rule("log", "exp")
def _transcendental(context: Context, syntax: Syntax) -> Typed:
    had_clash = context.solver.clash
    (of,) = context.elaborate_parts(syntax)
    if entrywise.has_entries(context, of) and ONE in context.shape(of):
        return entrywise.applied(context, L.Log if syntax.kind == "log" else L.Exp, syntax.span, of)
    if of_matrix := spectra.matrix_function(context, syntax, of):
        return of_matrix
    if context.solver.clash is had_clash:  # or the argument has no meaning, whatever is done with it
        context.prefer_scalar(of, "a logarithm" if syntax.kind == "log" else "an exponential", syntax.span)
    return node(L.Log if syntax.kind == "log" else L.Exp, SCALAR, syntax.span, of)
