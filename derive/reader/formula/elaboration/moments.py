"""Expectations, variances and covariances."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive import language as L
from derive.language import Term
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, MISREADING
from derive.reader.formula import ambiguities
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.elaboration.responses import at_new_input
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.histories import is_history
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import letters
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import GREEK, MOMENTS
from derive.reader.formula.typed import Typed, uses_of


@rule(*MOMENTS)
def _moment(context: Context, syntax: Syntax) -> Typed:
    syntax = at_new_input(context, syntax) or syntax
    *written, conditions, subscripts = syntax.parts
    state, span = context.state, syntax.span
    kind, before = "probability" if syntax.text == "probability" else syntax.kind, len(state.event_subjects)
    operands, given = [context.elaborate(part) for part in written], context.elaborate_parts(conditions)
    subjects = state.event_subjects[before:]
    is_outer = any(part.kind in MOMENTS for operand in written for part in operand.walk())
    if is_outer and _names_the_conditions(subscripts, written):
        subscripts = replace(subscripts, parts=())
    for part, typed in zip(conditions.parts, given, strict=True):
        if part.kind == "symbol" and is_history(part.named.latex) and typed.undeclared:
            context.require_scalar(typed, "a condition", part.span)
    over = _averaged(context, subscripts, operands, is_outer=is_outer)
    if over and is_outer:
        # In E_y[E_x[x | y]] the outer one has no x left to condition on.
        is_tower = all(operand.inner.kind in MOMENTS for operand in written)
        over = [] if context.choose(ambiguities.TOWER if is_tower else ambiguities.NESTED) else over
    if syntax.text == "unmarked" and syntax.kind != "expectation":
        state.doubt(AMBIGUITY, f"{span.text} is read as a variance, but may be a function's value", span)
    state.moments += subjects if kind == "probability" else (*operands, *subjects)
    if not (state.is_stating or any(operand.may_be_random for operand in operands)):
        state.defer(lambda: _check_constant(context, syntax, operands))
    if syntax.kind != "expectation":
        _require_columns(context, syntax, operands)
    shape = context.result(L.OPERATORS[syntax.kind], span, *(operand.shape for operand in operands))

    def build() -> Term:
        lists = (tuple(dict.fromkeys(typed.term for typed in symbols)) for symbols in (given, over))
        return L.OPERATORS[kind](*(operand.term for operand in operands), *lists)

    return Typed(shape, build, span, uses_of([*operands, *given, *over]))


def _names_the_conditions(subscripts: Syntax, operands: Sequence[Syntax]) -> bool:
    """As the X of E_X[E[Y | X]], which averages all that is left."""
    inner = [operand.inner for operand in operands]
    names = {part.named.key for part in subscripts.parts}
    if subscripts.text or not names or not all(each.kind in MOMENTS for each in inner):
        return False
    return all({part.name and part.name.key for part in each.parts[-2].parts} == names for each in inner)


def _averaged(
    context: Context, subscripts: Syntax, operands: Sequence[Typed], *, is_outer: bool
) -> list[Typed]:
    """The random symbols in a subscript. A Greek letter that is not random is a parameter of the law."""
    state = context.state
    named = [context.table.meaning(part.named, context.when) for part in subscripts.parts]
    inside = [meaning for operand in operands for meaning in operand.meanings]
    is_known = all(m.is_declared and not (m.name.is_opaque or m.may_be_random) for m in (*named, *inside))
    if subscripts.text or (named and not is_known and is_outer):
        state.averaged += [meaning for meaning in named if subscripts.text or not _is_parameter(meaning.name)]
        _under_unread_law(context, subscripts.text or subscripts.span.text, subscripts, inside)
        return []
    state.laws.add("")
    if not is_known and named:
        _over_everything(context, subscripts, named, inside)
        return []
    symbols = context.elaborate_parts(subscripts)
    for typed, meaning in zip(symbols, named, strict=True):
        if not typed.is_random and not _is_parameter(meaning.name):
            text = f"{typed.span.text} is averaged over, but is not stated to be random"
            state.doubt(MISREADING, text, typed.span, f"{typed.span.text} is random")
    return [typed for typed in symbols if typed.is_random]


def _is_parameter(name: Name) -> bool:
    return name.letter in GREEK and not name.is_capital


def _over_everything(
    context: Context, subscripts: Syntax, named: list[SymbolInfo], inside: list[SymbolInfo]
) -> None:
    """It is not known what else is random, so the subscript only shows that its own symbols are.

    That will not do for E_x[xy] beside E_y[xy], or for E_p beside E_q.
    """
    state, span = context.state, subscripts.span
    state.averaged += [meaning for meaning in named if meaning in inside and not _is_parameter(meaning.name)]
    state.subscripts.append(
        {m: m in inside or m.is_random or m.seems_random or bool(m.definition) for m in named}
    )
    state.doubt(GUESS, f"{span.text} is taken to average over all that is random", span)

    def check() -> None:
        is_variable = {meaning: flag for each in state.subscripts for meaning, flag in each.items()}
        for others in state.subscripts:
            differing = set(named).symmetric_difference(others)
            are_in_sight = differing.issubset(inside) and not any(meaning.definition for meaning in differing)
            if differing and (are_in_sight or not all(map(is_variable.get, differing))):
                raise Unmodelled("it is not known what this subscript averages over", span)

    state.defer(check)


def _under_unread_law(context: Context, law: str, subscripts: Syntax, inside: list[SymbolInfo]) -> None:
    """Any law gives an expectation, so one that is not read serves as long as the step has no other."""
    state, span = context.state, subscripts.span
    moving = {*context.indices, *(varying.meaning.name.letter for varying in context.varying)}
    if moving.intersection(letters(subscripts.script)):
        raise Unmodelled("its law or condition varies", span)
    state.laws.add(law)
    state.has_guess = True
    state.uninterpreted(GAP, f"the law or condition of {span.text} is not read", span)

    def check() -> None:
        has_variable = any(m.is_random or m.may_be_random or m in state.averaged for m in inside)
        if len(state.laws) > 1 or not has_variable:
            raise Unmodelled("this law or condition is not read", span, r"state it: x \sim \mathcal{N}(0, I)")

    state.defer(check)


def _require_columns(context: Context, syntax: Syntax, operands: Sequence[Typed]) -> None:
    for operand in operands:
        if not context.solver.unknowns(*(shape := context.shape(operand))) and not shape.is_column:
            raise Unmodelled(f"the {syntax.kind} of a matrix or a row is not read", syntax.span)


def _check_constant(context: Context, syntax: Syntax, operands: Sequence[Typed]) -> None:
    """Nothing in the step is random. A plain E may then be a matrix, and Var a sample variance."""
    names = [m.name for operand in operands for m in operand.meanings if not m.is_dimension]
    if context.state.has_random or context.state.averaged or not names:
        return
    message = f"nothing in {syntax.span.text} is random"
    remedy = f"{names[0].latex} is random"
    if syntax.text == "probability":
        raise Unmodelled(message, syntax.span, f"if it is, state: {remedy}")
    if syntax.kind != "expectation":
        raise Unreadable(message, syntax.span, f"if it is, state: {remedy}")
    if syntax.text == "unmarked":
        context.state.doubt(MISREADING, message, syntax.span, remedy)
    elif any(part.name and _is_indexed(context, part.name) for part in syntax.walk()):
        context.state.doubt(MISREADING, f"{message}, so it may be a mean over the sample", syntax.span)


def _is_indexed(context: Context, name: Name) -> bool:
    return any(letter in context.indices for letter in name.script_letters)
