"""Eigenvalues and singular values, the norms that they give, and functions of a matrix."""

from __future__ import annotations

from derive import language as L
from derive.language import ONE, SCALAR, Size, Term
from derive.reader.doubts import AMBIGUITY, MISREADING
from derive.reader.formula.elaboration import entries, integers
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.items import ItemKind, Items
from derive.reader.formula.parsing.spectra import (
    EIGENVALUE,
    NUCLEAR_NORMS,
    RADIUS,
    SINGULAR_VALUE,
    Said,
    end_of,
)
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import COUNTING_LETTERS
from derive.reader.formula.typed import Typed, node, transposed
from derive.reader.tokens import Span

_EXTREMES: dict[tuple[str, str], type[Term]] = {
    (EIGENVALUE, "max"): L.LargestEigenvalue,
    (EIGENVALUE, "min"): L.SmallestEigenvalue,
    (SINGULAR_VALUE, "max"): L.LargestSingularValue,
    (SINGULAR_VALUE, "min"): L.SmallestSingularValue,
}


def _says(context: Context, said: Said) -> bool:
    return said.holds(context.table.usage)


def _matrix(context: Context, syntax: Syntax) -> Typed:
    """The operand. With any other shape, the letter is likelier a factor or another function."""
    (of,) = context.elaborate_parts(syntax)
    context.note_array(of)

    def check() -> None:
        if ONE in context.solver.shape(of.shape):
            raise Unmodelled(f"{of.span.text} is no matrix", syntax.span)

    if context.solver.unknowns(*of.shape):
        context.solver.widen(of.shape.rows)
    check()
    context.state.defer(check)
    return of


@rule(EIGENVALUE, SINGULAR_VALUE)
def _one_value(context: Context, syntax: Syntax) -> Typed:
    """The text of the node is "ordered" if its spelling says that the largest comes first."""
    of, span, doubt = _matrix(context, syntax), syntax.span, context.state.doubt
    if end := end_of(syntax.script):
        if _says(context, Said.OWN_EXTREMES):
            doubt(MISREADING, f"the text gives {span.text} a meaning of its own", span)
        if end == "min" and _says(context, Said.NONZERO):
            doubt(AMBIGUITY, f"{span.text} may be the smallest one that is not zero", span)
        if syntax.kind == EIGENVALUE and _says(context, Said.MAGNITUDE):
            doubt(MISREADING, f"{span.text} may be chosen by its magnitude", span)
        return context.apply(_EXTREMES[syntax.kind, end], span, of)
    index = context.indices.get(syntax.script[0].text)
    last = index and index.last and context.solver.size(index.last)
    is_summed = last in context.shape(of)
    if _says(context, Said.REORDERED) and not (syntax.text or is_summed):
        doubt(MISREADING, f"the order in which {span.text} is counted is not read", span)
    if syntax.kind == SINGULAR_VALUE:
        rows, cols = context.shape(of)
        of = transposed(of) if last == rows != cols else of
        if not (syntax.text or _says(context, Said.SINGULAR_VALUES)):
            doubt(AMBIGUITY, f"the text does not say that {span.text} is a singular value", span)
        column = context.apply(L.SingularValues, span, of)
        if index and last == Size.of("r") and last not in (rows, cols):  # the rank
            return node(_entry, SCALAR, span, column, integers.shifted(index, 0))
        return _at(context, column, syntax.script, span)
    is_rising, is_falling = (_says(context, said) for said in (Said.INCREASING, Said.DECREASING))
    is_reversed = is_rising and not (is_falling or syntax.text)
    column = context.apply(L.Eigenvalues, span, context.apply(L.Negative, span, of) if is_reversed else of)
    value = _at(context, column, syntax.script, span)
    is_summed_in_full = last and context.solver.size(last) == context.shape(column).rows
    if not syntax.text and is_rising == is_falling and not is_summed_in_full:
        doubt(AMBIGUITY, "the text does not say in which order the eigenvalues are counted", span)
    return context.apply(L.Negative, span, value) if is_reversed else value


def _at(context: Context, column: Typed, script: Items, span: Span) -> Typed:
    size: Size = column.shape.rows
    if len(script) == 1 and (script[0].kind is ItemKind.NUMERAL or entries.is_index(context, script[0])):
        at = entries.position(context, script[0], size)
    else:
        at = integers.integer(context, context.parse(script))
    return node(_entry, SCALAR, span, column, at)


def _entry(column: Term, row: Term) -> Term:
    return L.Entry(column, row, L.number(1))


@rule("condition number")
def _condition_number(context: Context, syntax: Syntax) -> Typed:
    return context.apply(L.ConditionNumber, syntax.span, _matrix(context, syntax))


@rule(RADIUS)
def _spectral_radius(context: Context, syntax: Syntax) -> Typed:
    of = _matrix(context, syntax)
    context.require_square(of, "a spectral radius", syntax.span)
    return node(
        lambda a: L.Maximum(L.LargestEigenvalue(a), -L.SmallestEigenvalue(a)), SCALAR, syntax.span, of
    )


@rule("operator norm", "nuclear norm")
def _matrix_norm(context: Context, syntax: Syntax) -> Typed:
    """The text of the node is its subscript."""
    if syntax.text in NUCLEAR_NORMS[:3] and not _says(context, Said.NUCLEAR_NORM):
        context.state.doubt(AMBIGUITY, f"{syntax.span.text} may be a dual norm", syntax.span)
    return context.apply(L.OPERATORS[syntax.kind], syntax.span, _matrix(context, syntax))


def is_spectral_norm(context: Context, syntax: Syntax, of: Typed) -> bool:
    """Whether ‖A‖₂ or ‖A‖ is read so, for a matrix. Some authors mean the Frobenius norm by either."""
    if syntax.text and _says(context, Said.OTHER_NORM):
        return False
    is_said = _says(context, Said.SPECTRAL_NORM if syntax.text else Said.BARE_NORM)
    if not is_said and (not syntax.text or context.solver.unknowns(*context.solver.shape(of.shape))):
        return False
    kinds = {(p.kind, p.text) for formula in context.state.formulas for p in context.parse(formula).walk()}
    if not is_said and kinds.isdisjoint({("norm", "F"), (EIGENVALUE, ""), (SINGULAR_VALUE, "")}):
        context.state.doubt(AMBIGUITY, f"{syntax.span.text} may be the Frobenius norm", syntax.span)
    return True


def matrix_function(context: Context, syntax: Syntax, of: Typed) -> Typed | None:
    """exp A or log A of a square matrix, if the words or the spelling e^A show that it is not entrywise."""
    shape, is_exp = context.solver.shape(of.shape), syntax.kind == "exp"
    is_said = _says(context, Said.EXPONENTIAL if is_exp else Said.LOGARITHM)
    is_raised = is_exp and "exp" not in syntax.span.text.partition("^")[0]
    if not (context.is_array(of) and shape.is_square):
        return None
    if not (is_said or is_raised or _says(context, Said.EIGENVALUES)):
        return None
    if not is_said and not is_raised:
        context.state.doubt(AMBIGUITY, f"{syntax.span.text} may be taken entry by entry", syntax.span)
    return context.apply(L.MatrixExp if is_exp else L.MatrixLog, syntax.span, of)


def power(base: Term, exponent: Term, meanings: Typed) -> Term:
    """Aᵗ is exp(t log A), unless it is a whole power or a root, or t may be meant as a count."""
    value = L.constant_value(exponent)
    is_real = all(m.is_declared and m.name.key not in COUNTING_LETTERS for m in meanings.meanings)
    if base.shape.is_scalar or L.is_integer(exponent) or (value and value.denominator == 2) or not is_real:
        return L.power(base, exponent)
    return L.MatrixExp(exponent * L.MatrixLog(base))
