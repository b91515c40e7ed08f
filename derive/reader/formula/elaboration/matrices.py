"""I, 0 and 𝟏, the operators of linear algebra, and matrices made of blocks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from derive import language as L
from derive.language import ONE, Shape, Term
from derive.reader.doubts import AMBIGUITY
from derive.reader.formula import ambiguities
from derive.reader.formula.elaboration import symbols
from derive.reader.formula.elaboration.arithmetic import is_vector, product
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.elaboration.solver import SolverAt, bounded
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import FUNCTION_LETTERS
from derive.reader.formula.typed import Typed, node, transposed
from derive.reader.tokens import Span


@rule("identity", "zeros", "ones")
def _constant(context: Context, syntax: Syntax) -> Typed:
    solver, state = context.solver, context.state
    written = syntax.parts
    is_juxtaposed = len(written) == 1 and written[0].kind == "product" and len(written[0].parts) == 2
    if is_juxtaposed and context.choose(ambiguities.SIZE_PAIR):
        written = written[0].parts
    stated = [symbols.size(context, part) for part in written]
    sizes = [size for size, _ in stated]
    rows = sizes[0] if sizes else solver.unknown()
    if len(sizes) == 2:
        cols = sizes[1]
    elif syntax.kind == "identity":
        cols = rows
    elif syntax.kind == "ones" and not context.choose(ambiguities.ONES):
        cols = ONE
    else:
        cols = solver.unknown()  # 0_n is a column or a square matrix
    shape = Shape(rows, cols)
    if syntax.kind == "identity" and rows != cols:
        raise Unreadable("an identity that is not square is not read", syntax.span)
    if syntax.kind == "ones" and len(sizes) < 2 and cols != ONE:
        state.doubt(
            AMBIGUITY, f"{syntax.span.text} is read as a matrix of ones, but may be the identity", syntax.span
        )
    state.free_sizes += shape
    if syntax.kind != "zeros":
        state.open_sizes.append((rows, syntax.span))

    def build() -> Term:
        if syntax.kind == "identity":
            return L.identity(solver.size(rows))
        if syntax.kind == "zeros":
            return L.zeros(solver.shape(shape))
        return L.number(1) if solver.shape(shape).is_scalar else L.Ones(*map(context.size_term, shape))

    return Typed(shape, build, syntax.span, tuple(use for _, uses in stated for use in uses))


@rule("trace", "determinant", "rank")
def _invariant(context: Context, syntax: Syntax) -> Typed:
    (of,) = context.elaborate_parts(syntax)
    context.note_array(of)
    return context.apply(L.OPERATORS[syntax.kind], syntax.span, of)


@rule("kronecker")
def _kronecker(context: Context, syntax: Syntax) -> Typed:
    left, right = context.elaborate_parts(syntax)
    if is_vector(context, [left]) and is_vector(context, [right]) and context.choose(ambiguities.OUTER):
        return product(context, [left, transposed(right)], syntax.span)
    return context.apply(L.Kronecker, syntax.span, left, right)


@rule("hadamard")
def _hadamard(context: Context, syntax: Syntax) -> Typed:
    left, right = context.elaborate_parts(syntax)
    for side in syntax.parts:
        is_name = side.kind == "symbol" and not context.lexicon.is_declared(side.named)
        is_name = is_name and not (side.named.applied and context.is_array(left) and context.is_array(right))
        if is_name and (side.named.letter in FUNCTION_LETTERS or context.lexicon.is_function(side.named)):
            raise Unreadable("a composition of functions is not read", syntax.span, "write f(g(x))")
    typed = context.apply(L.Hadamard, syntax.span, left, right)
    typed.is_entrywise = left.is_entrywise or right.is_entrywise
    return typed


@rule("diag")
def _diag(context: Context, syntax: Syntax) -> Typed:
    had_clash, span = context.solver.clash, syntax.span
    of, *more = blocks = context.elaborate_parts(syntax)
    if context.solver.clash is not had_clash and syntax.parts[0].kind in ("power", "quotient", "slash"):
        raise Unmodelled("an operation on each entry is not read", span, r"write \operatorname{diag}(v)^{-1}")
    if more:
        zero = Syntax("zeros", span)
        return block(
            context, [[b if b is c else context.elaborate(zero) for c in blocks] for b in blocks], span
        )
    is_small = not any(m.name.is_capital or m.name.is_bold for m in of.undeclared)
    if syntax.text == "listed" and is_small and context.solver.unknowns(of.shape.rows):  # diag(s₁, …, sₙ)
        context.require(of, Shape(ONE, of.shape.cols), "a diagonal needs scalars, not {}", span)
    shape = context.shape(of)
    if shape.rows == ONE and shape.cols != ONE:
        of = transposed(of)
    elif shape.cols != ONE and (shape.is_square or all(m.name.is_capital for m in of.undeclared)):
        of = context.apply(L.Diagonal, span, of)
        if not context.choose(ambiguities.DIAGONAL):
            return of
    matrix = context.apply(L.Diag, span, of)
    if of.role == "entry" or (shape.is_scalar and syntax.parts[0].inner.kind != "number"):
        raise Unmodelled("diag of a single entry is not read", span, "write diag of the whole vector")
    return matrix


@rule("block")
def _written_block(context: Context, syntax: Syntax) -> Typed:
    if syntax.text == "listed" and any(part.name for part in syntax.walk()):
        context.state.doubt(
            AMBIGUITY,
            f"{syntax.span.text} is read as a matrix, but may be a pair or a commutator",
            syntax.span,
        )
    return block(context, [context.elaborate_parts(row) for row in syntax.parts], syntax.span)


def block(context: Context, grid: Sequence[Sequence[Typed]], span: Span) -> Typed:
    cells = [cell for row in grid for cell in row]
    shapes = [[Shape(*cell.shape) for cell in row] for row in grid]  # copies, since two cells may share one
    places = list(zip(chain(*shapes), (cell.span for cell in cells), strict=True))
    shape = bounded(L.Block.operator.signature(SolverAt(context.solver, span, places), shapes), span)
    return node(
        lambda *_: L.Block(tuple(tuple(cell.term for cell in row) for row in grid)), shape, span, *cells
    )
