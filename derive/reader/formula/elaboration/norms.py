"""Norms, single bars and angle brackets."""

from __future__ import annotations

from derive import language as L
from derive.language import ONE, SCALAR, Term
from derive.language.ops.limits import INFINITY
from derive.reader.doubts import AMBIGUITY
from derive.reader.formula import ambiguities
from derive.reader.formula.elaboration import spectra
from derive.reader.formula.elaboration.arithmetic import is_vector, product
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.items import texts
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import FUNCTION_LETTERS
from derive.reader.formula.typed import Typed, node
from derive.reader.tokens import Span


@rule("norm")
def _norm(context: Context, syntax: Syntax) -> Typed:
    of, *weight = context.elaborate_parts(syntax)
    if (
        weight
        and is_vector(context, [of])
        and context.solver.shape(weight[0].shape).rows == context.shape(of).rows
    ):
        return _weighted(context, of, weight[0], syntax.span)

    def prefer() -> None:
        shape = context.solver.shape(of.shape)
        is_matrix = of.role == "symbol" and any(
            m.name.is_capital and m.name.letter not in "XYZ" for m in of.undeclared
        )
        if ONE not in shape and (is_matrix or not context.solver.unknowns(*shape)):
            if spectra.is_spectral_norm(context, syntax, of):
                return
            raise Unmodelled(
                "this norm of a matrix is not checked", syntax.span, "write _F for the Frobenius norm"
            )
        if ONE not in shape:
            side = shape.cols if context.solver.unknowns(shape.cols) else shape.rows
            context.state.prefer([side], [ONE], "a norm", syntax.span)

    if of.role == "entry":
        context.note_array(of)
    if syntax.text != "F":
        context.state.defer(prefer)

    def build(term: Term) -> Term:
        return L.Norm(term) if syntax.text == "F" or ONE in term.shape else L.OperatorNorm(term)

    return node(build, SCALAR, syntax.span, of)


@rule("p-norm")
def _p_norm(context: Context, syntax: Syntax) -> Typed:
    """Of a matrix it may be an operator norm, and of a function or a random scalar an Lᵖ norm."""
    of, span, state = context.elaborate(syntax.parts[0]), syntax.span, context.state
    is_largest = syntax.parts[1].kind == "infinity"
    order = node(lambda: INFINITY, SCALAR, span) if is_largest else context.elaborate(syntax.parts[1])
    context.require_scalar(order, "the order of a norm", span)
    for cluster in filter(None, (context.table.clusters[meaning] for meaning in order.meanings)):
        if any(fact.form == "<" and texts(fact.parts[-1]) == ("1",) for fact in cluster.facts):
            raise Unmodelled("an ℓₚ norm is checked only for p ≥ 1", span)
    names = [meaning.name for meaning in of.undeclared]

    def prefer() -> None:
        shape = context.solver.shape(of.shape)
        is_function = any(name.letter in FUNCTION_LETTERS or name.is_opaque for name in names)
        may_be_matrix = all(name.is_capital for name in names) or not context.solver.unknowns(*shape)
        is_vector = ONE in shape and context.solver.is_array(shape)
        if shape.is_scalar or (not is_vector and (is_function or may_be_matrix)):
            raise Unmodelled("an ℓₚ norm is checked only for a vector", span)
        if ONE not in shape:
            side = shape.cols if context.solver.unknowns(shape.cols) else shape.rows
            state.prefer([side], [ONE], "a norm", span)
        if of.is_random and not (is_largest or syntax.parts[1].whole_number == 1):
            state.doubt(AMBIGUITY, f"{span.text} may be a moment", span)

    if of.role == "entry":
        context.note_array(of)
    state.defer(prefer)
    return node(L.PNorm, SCALAR, span, of, order)


@rule("bars")
def _bars(context: Context, syntax: Syntax) -> Typed:
    """A determinant or an absolute value. Beside a determinant, bars around a 1×1 term may be one too."""
    (of,) = context.elaborate_parts(syntax)
    state = context.state

    def prefer() -> None:
        if ONE in (shape := context.solver.shape(of.shape)):
            return
        is_matrix = any(m.name.is_capital for m in of.undeclared) if of.undeclared else shape.is_square
        is_matrix |= context.solver.is_array(shape) or any(part.kind == "identity" for part in syntax.walk())
        if context.solver.unknowns(*shape) and not is_matrix:
            raise Unmodelled("it may be an absolute value, a norm or a determinant", syntax.span)
        context.require_square(of, "a determinant", syntax.span)
        state.has_determinant_bars = True

    def build(term: Term) -> Term:
        is_like_the_others = (
            term.shape.is_scalar and state.has_determinant_bars and context.choose(ambiguities.BARS)
        )
        return L.Determinant(term) if is_like_the_others or ONE not in term.shape else L.Norm(term)

    state.defer(prefer)
    return node(build, SCALAR, syntax.span, of)


@rule("weighted norm")
def _weighted_norm(context: Context, syntax: Syntax) -> Typed:
    of, weight = context.elaborate_parts(syntax)
    if context.solver.shape(weight.shape).is_scalar and not context.solver.shape(of.shape).is_scalar:
        raise Unmodelled("only the Euclidean, Frobenius and weighted norms are read", syntax.span)
    return _weighted(context, of, weight, syntax.span)


def _weighted(context: Context, of: Typed, weight: Typed, span: Span) -> Typed:
    if ONE not in context.solver.shape(of.shape) and not context.solver.unknowns(*of.shape):
        raise Unmodelled("a weighted norm of a matrix is not checked", span)
    return context.apply(L.WeightedNorm, span, of, weight)


@rule("inner")
def _angled(context: Context, syntax: Syntax) -> Typed:
    left, right, *weight = context.elaborate_parts(syntax)
    if weight and context.solver.shape(weight[0].shape).is_scalar:
        raise Unmodelled("the subscript of this inner product is no matrix", syntax.span)
    return context.apply(L.Inner, syntax.span, left, product(context, [*weight, right], syntax.span))
