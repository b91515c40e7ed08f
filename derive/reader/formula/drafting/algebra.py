"""The shapes and terms of arithmetic and of the operators of linear algebra."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Size, Term
from derive.reader.formula import choices
from derive.reader.formula.drafting import symbols
from derive.reader.formula.drafting.drafts import Context, Draft, node, rule, transposed
from derive.reader.formula.drafting.solver import bounded, runs
from derive.reader.formula.errors import ShapeClash, Unreadable
from derive.reader.formula.parsing.items import join
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import FUNCTION_LETTERS
from derive.reader.tokens import Span

_SHORTHAND = re.compile(r"[^()\[\]|+]{1,24}")  # a scalar plain enough to stand for an array


@rule("number")
def _number(context: Context, syntax: Syntax) -> Draft:
    return node(lambda: L.number(syntax.whole_number or Fraction(syntax.text)), SCALAR, syntax.span)


@rule("pi")
def _pi(context: Context, syntax: Syntax) -> Draft:
    return node(L.Pi, SCALAR, syntax.span)


@rule("bracket")
def _bracket(context: Context, syntax: Syntax) -> Draft:
    (inside,) = context.drafts(syntax)
    return inside.placed(syntax.span, inside.role)


@rule("identity", "zeros", "ones")
def _constant(context: Context, syntax: Syntax) -> Draft:
    solver, session = context.solver, context.session
    stated = [symbols.size(context, part) for part in syntax.parts]
    sizes = [size for size, _ in stated]
    rows = sizes[0] if sizes else solver.unknown()
    if len(sizes) == 2:
        cols = sizes[1]
    elif syntax.kind == "identity":
        cols = rows
    elif syntax.kind == "ones" and not context.choose(choices.ONES):
        cols = ONE
    else:
        cols = solver.unknown()  # 0_n is a column or a square matrix
    shape = Shape(rows, cols)
    if syntax.kind == "identity" and rows != cols:
        raise Unreadable("an identity that is not square is not read", syntax.span)
    if syntax.kind == "ones" and len(sizes) < 2 and cols != ONE:
        session.doubts.append(f"{syntax.span.text} is read as a matrix of ones, but may be the identity")
    session.free_sizes += shape
    if syntax.kind != "zeros":
        session.open_sizes.append((rows, syntax.span))

    def build() -> Term:
        if syntax.kind == "identity":
            return L.identity(solver.size(rows))
        if syntax.kind == "zeros":
            return L.zeros(solver.shape(shape))
        return L.number(1) if solver.shape(shape).is_scalar else L.Ones(*map(context.size_term, shape))

    return Draft(shape, build, syntax.span, tuple(use for _, uses in stated for use in uses))


@rule("sum")
def _sum(context: Context, syntax: Syntax) -> Draft:
    return total(context, context.drafts(syntax), syntax.span)


def total(context: Context, terms: Sequence[Draft], span: Span) -> Draft:
    first = terms[0]
    for term in terms[1:]:
        require_alike(context, first, term, "cannot add {} and {}")
    return node(lambda *all: L.Sum(all), first.shape, span, *terms) if terms[1:] else first


def require_alike(context: Context, left: Draft, right: Draft, message: str) -> None:
    """Of terms that are added or compared. A scalar beside an array is a common shorthand, but a clash."""

    def complaint() -> ShapeClash:
        shapes = [context.solver.shape(side.shape) for side in (left, right)]
        text = message.format(*map(context.solver.describe, shapes))
        if SCALAR in shapes and not context.solver.unknowns(*shapes[0], *shapes[1]):
            scalar, shape = (left, shapes[1]) if shapes[0] == SCALAR else (right, shapes[0])
            text += _likely_meaning(scalar.span.text.removeprefix("-").lstrip(), shape)
        return ShapeClash(text, join(left.span, right.span))

    if left.shape != right.shape:
        context.solver.equate(left.shape, right.shape, complaint)


def _likely_meaning(scalar: str, shape: Shape) -> str:
    if not _SHORTHAND.fullmatch(scalar) or not (shape.is_square or shape.is_column):
        return ""
    unit, name = ("I", "the identity") if shape.is_square else (r"\mathbf{1}", "a column of ones")
    if scalar == "1":
        return f"; if 1 stands for {name}, write {unit}"
    return f"; if {scalar} stands for that multiple of {name}, put {unit} after it"


@rule("negative")
def _negative(context: Context, syntax: Syntax) -> Draft:
    (of,) = context.drafts(syntax)
    return node(L.Negative, of.shape, syntax.span, of)


@rule("product")
def _product(context: Context, syntax: Syntax) -> Draft:
    return product(context, _factors(context, syntax), syntax.span)


def _factors(context: Context, syntax: Syntax) -> list[Draft]:
    parts = syntax.parts if syntax.kind == "product" else (syntax,)
    factors = [context.draft(part) for part in parts]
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
            context.session.doubts.append(f"{place} is read as a product, but may be a function's value")
    return factors


def _may_be_call(context: Context, name: Name, bracket: Syntax, factor: Draft, argument: Draft) -> bool:
    """Nobody needs the brackets of λ(A). And σ(a + b) is a sigmoid as often as a product."""
    are_arrays = context.is_array(factor), context.is_array(argument)
    if bracket.inner.kind == "symbol":
        return not all(are_arrays)
    return name.is_bare and name.letter in (*FUNCTION_LETTERS, r"\sigma") and not any(are_arrays)


def product(context: Context, factors: Sequence[Draft], span: Span) -> Draft:
    def multiplied(*terms: Term) -> Term:
        parts = (terms[start:end] for start, end in runs([term.shape for term in terms]))
        return L.Product(tuple(L.Product(part) if part[1:] else part[0] for part in parts))

    if len(factors) == 1:
        return factors[0]
    return node(
        multiplied, context.solver.product([factor.shape for factor in factors], span), span, *factors
    )


@rule("dots")
def _dots(context: Context, syntax: Syntax) -> Draft:
    """A dot is a product, except between two columns."""
    groups = [_factors(context, part) for part in syntax.parts]
    factors = list(groups[0])
    for left, right in zip(syntax.parts, groups[1:], strict=False):
        span = join(factors[0].span, right[-1].span)
        if _is_vector(context, right) and _is_vector(context, factors):
            if r"\times" in syntax.text or "*" in syntax.text:
                raise Unreadable(
                    "this product of two columns is not read", span, r"write u^\top v or u \circ v"
                )
            factors = [inner(context, product(context, factors, span), product(context, right, span), span)]
            continue
        if (left.parts[-1] if left.kind == "product" else left).kind in ("symbol", "bracket"):
            _beware_dot(context, factors[-1], right[0])
        factors += right
    return product(context, factors, syntax.span)


def _is_vector(context: Context, factors: Sequence[Draft]) -> bool:
    shapes = [context.solver.shape(factor.shape) for factor in factors]
    so_far = SCALAR
    for start, end in runs(shapes):
        if end == start + 1 and not shapes[start].is_scalar:
            so_far = shapes[start] if so_far.is_scalar else Shape(so_far.rows, shapes[start].cols)
    return so_far.is_column and not so_far.is_scalar


def _beware_dot(context: Context, left: Draft, right: Draft) -> None:
    def check() -> None:
        if not any(context.solver.shape(side.shape).is_scalar for side in (left, right)):
            context.session.caveats.append(f"the dot after {left.span.text} may be an inner product")

    if any(not meaning.name.is_capital for meaning in left.undeclared):
        context.session.checks.append(check)


@rule("quotient")
def _quotient(context: Context, syntax: Syntax) -> Draft:
    top, bottom = context.drafts(syntax)
    return quotient(context, top, bottom, syntax.span)


def quotient(context: Context, top: Draft, bottom: Draft, span: Span) -> Draft:
    complaint = context.solver.complain("cannot divide {} by {}", span, top.shape, bottom.shape)
    context.solver.equate(bottom.shape, SCALAR, complaint)
    return node(L.Quotient, top.shape, span, top, bottom)


@rule("slash")
def _slash(context: Context, syntax: Syntax) -> Draft:
    """In a/2b the scalars after the first may be below the slash too. A matrix never is."""
    top, *rest = context.drafts(syntax)
    shapes = [context.solver.shape(factor.shape) for factor in rest]
    if context.is_array(rest[0]):
        below = next((at + 1 for at, shape in enumerate(shapes) if shape.is_column), len(rest))
    else:
        scalars = next((at for at, shape in enumerate(shapes) if at and not shape.is_scalar), len(rest))
        below = scalars if scalars > 1 and context.choose(choices.SLASH) else 1
    fraction = quotient(context, top, product(context, rest[:below], syntax.span), syntax.span)
    return product(context, [fraction, *rest[below:]], syntax.span)


@rule("root")
def _root(context: Context, syntax: Syntax) -> Draft:
    (of,) = context.drafts(syntax)
    if _is_vector(context, [of]):
        raise Unreadable("the root of each entry is not read", syntax.span)
    context.require_square(of, "a square root", syntax.span)
    return node(L.Root, of.shape, syntax.span, of)


@rule("trace", "determinant", "rank")
def _invariant(context: Context, syntax: Syntax) -> Draft:
    (of,) = context.drafts(syntax)
    context.note_array(of)
    if syntax.kind != "rank":
        context.require_square(of, f"a {syntax.kind}", syntax.span)
    make = {"trace": L.Trace, "determinant": L.Determinant, "rank": L.Rank}[syntax.kind]
    return node(make, SCALAR, syntax.span, of)


@rule("log", "exp")
def _transcendental(context: Context, syntax: Syntax) -> Draft:
    had_clash = context.solver.clash
    (of,) = context.drafts(syntax)
    if context.solver.clash is had_clash:  # or the argument has no meaning, whatever is done with it
        context.prefer_scalar(of, "a logarithm" if syntax.kind == "log" else "an exponential", syntax.span)
    return node(L.Log if syntax.kind == "log" else L.Exp, SCALAR, syntax.span, of)


@rule("norm")
def _norm(context: Context, syntax: Syntax) -> Draft:
    of, *weight = context.drafts(syntax)
    if (
        weight
        and _is_vector(context, [of])
        and context.solver.shape(weight[0].shape).rows == context.shape(of).rows
    ):
        return _weighted(context, of, weight[0], syntax.span)

    def prefer() -> None:
        shape = context.solver.shape(of.shape)
        if ONE not in shape and not context.solver.unknowns(*shape):
            raise Unreadable(
                "this norm of a matrix is not checked", syntax.span, "write _F for the Frobenius norm"
            )
        if ONE not in shape:
            side = shape.cols if context.solver.unknowns(shape.cols) else shape.rows
            context.session.prefer([side], [ONE], "a norm", syntax.span)

    if of.role == "entry":
        context.note_array(of)
    if syntax.text != "F":
        context.session.preferences.append(prefer)
    return node(L.Norm, SCALAR, syntax.span, of)


@rule("bars")
def _bars(context: Context, syntax: Syntax) -> Draft:
    """A determinant or an absolute value. Beside a determinant, bars around a 1×1 term may be one too."""
    (of,) = context.drafts(syntax)
    session = context.session

    def prefer() -> None:
        if ONE in (shape := context.solver.shape(of.shape)):
            return
        if context.solver.unknowns(*shape) and not any(m.name.is_capital for m in of.undeclared):
            session.distrust(f"{syntax.span.text} may be an absolute value, a norm or a determinant")
        context.require_square(of, "a determinant", syntax.span)
        session.has_determinant_bars = True

    def build(term: Term) -> Term:
        is_like_the_others = (
            term.shape.is_scalar and session.has_determinant_bars and context.choose(choices.BARS)
        )
        return L.Determinant(term) if is_like_the_others or ONE not in term.shape else L.Norm(term)

    session.preferences.append(prefer)
    return node(build, SCALAR, syntax.span, of)


@rule("weighted norm")
def _weighted_norm(context: Context, syntax: Syntax) -> Draft:
    of, weight = context.drafts(syntax)
    if context.solver.shape(weight.shape).is_scalar and not context.solver.shape(of.shape).is_scalar:
        raise Unreadable("only the Euclidean, Frobenius and weighted norms are read", syntax.span)
    return _weighted(context, of, weight, syntax.span)


def _weighted(context: Context, of: Draft, weight: Draft, span: Span) -> Draft:
    if ONE not in context.solver.shape(of.shape) and not context.solver.unknowns(*of.shape):
        raise Unreadable("a weighted norm of a matrix is not checked", span)
    size = of.shape.rows
    complaint = context.solver.complain("cannot weigh the norm of {} by {}", span, of.shape, weight.shape)
    context.solver.equate([of.shape.cols, *weight.shape], [ONE, size, size], complaint)
    return node(L.WeightedNorm, SCALAR, span, of, weight)


@rule("inner")
def _angled(context: Context, syntax: Syntax) -> Draft:
    left, right, *weight = context.drafts(syntax)
    if weight and context.solver.shape(weight[0].shape).is_scalar:
        raise Unreadable("the subscript of this inner product is no matrix", syntax.span)
    return inner(context, left, product(context, [*weight, right], syntax.span), syntax.span)


def inner(context: Context, left: Draft, right: Draft, span: Span) -> Draft:
    context.require(left, right.shape, "cannot take the inner product of {} and {}", span)
    return node(L.Inner, SCALAR, span, left, right)


@rule("kronecker")
def _kronecker(context: Context, syntax: Syntax) -> Draft:
    left, right = context.drafts(syntax)
    if _is_vector(context, [left]) and _is_vector(context, [right]) and context.choose(choices.OUTER):
        return product(context, [left, transposed(right)], syntax.span)
    shape = Shape(*(a.times(b) for a, b in zip(left.shape, right.shape, strict=True)))
    return node(L.Kronecker, bounded(shape, syntax.span), syntax.span, left, right)


@rule("hadamard")
def _hadamard(context: Context, syntax: Syntax) -> Draft:
    left, right = context.drafts(syntax)
    for side in syntax.parts:
        is_name = side.kind == "symbol" and not context.lexicon.is_declared(side.named)
        if is_name and (side.named.letter in FUNCTION_LETTERS or context.lexicon.is_function(side.named)):
            raise Unreadable("a composition of functions is not read", syntax.span, "write f(g(x))")
    context.require(left, right.shape, "cannot multiply {} and {} entry by entry", syntax.span)
    return node(L.Hadamard, left.shape, syntax.span, left, right)


@rule("vec")
def _vec(context: Context, syntax: Syntax) -> Draft:
    (of,) = context.drafts(syntax)
    return node(L.Vec, bounded(Shape(of.shape.rows.times(of.shape.cols), ONE), syntax.span), syntax.span, of)


@rule("diag")
def _diag(context: Context, syntax: Syntax) -> Draft:
    had_clash, span = context.solver.clash, syntax.span
    of, *more = blocks = context.drafts(syntax)
    if context.solver.clash is not had_clash and syntax.parts[0].kind in ("power", "quotient", "slash"):
        raise Unreadable("an operation on each entry is not read", span, r"write \operatorname{diag}(v)^{-1}")
    if more:
        zero = Syntax("zeros", span)
        return block(context, [[b if b is c else context.draft(zero) for c in blocks] for b in blocks], span)
    shape = context.shape(of)
    if shape.rows == ONE and shape.cols != ONE:
        of = transposed(of)
    elif shape.cols != ONE and (shape.is_square or all(m.name.is_capital for m in of.undeclared)):
        context.require_square(of, "a diagonal", span)
        of = node(L.Diagonal, Shape(of.shape.rows, ONE), span, of)
        if not context.choose(choices.DIAGONAL):
            return of
    context.require_column(of, "a diagonal matrix", span)
    if of.role == "entry" or (shape.is_scalar and syntax.parts[0].inner.kind != "number"):
        raise Unreadable("diag of a single entry is not read", span, "write diag of the whole vector")
    return node(L.Diag, Shape(of.shape.rows, of.shape.rows), span, of)


@rule("block")
def _block(context: Context, syntax: Syntax) -> Draft:
    if syntax.text == "listed":
        context.session.doubts.append(
            f"{syntax.span.text} is read as a matrix, but may be a pair or a commutator"
        )
    return block(context, [context.drafts(row) for row in syntax.parts], syntax.span)


def block(context: Context, grid: Sequence[Sequence[Draft]], span: Span) -> Draft:
    heights, widths = [row[0].shape.rows for row in grid], [cell.shape.cols for cell in grid[0]]
    for height, row in zip(heights, grid, strict=True):
        for width, cell in zip(widths, row, strict=True):
            context.require(cell, Shape(height, width), "a block is {} where {} is needed", cell.span)
    shape = bounded(Shape(reduce(Size.plus, heights), reduce(Size.plus, widths)), span)
    cells = [cell for row in grid for cell in row]
    return node(
        lambda *_: L.Block(tuple(tuple(cell.term for cell in row) for row in grid)), shape, span, *cells
    )
