"""Expectations, variances and covariances."""

from __future__ import annotations

from collections.abc import Sequence

from derive import language as L
from derive.language import Shape, Term
from derive.reader.doubts import AMBIGUITY, MISREADING
from derive.reader.formula import ambiguities
from derive.reader.formula.drafting.drafts import Draft, uses_of
from derive.reader.formula.drafting.session import Context, rule
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import GREEK

_NODES = {"expectation": L.Expectation, "variance": L.Variance, "covariance": L.Covariance}


@rule(*_NODES)
def _moment(context: Context, syntax: Syntax) -> Draft:
    *written, conditions, subscripts = syntax.parts
    session, span = context.session, syntax.span
    operands = [context.draft(part) for part in written]
    given, over = context.drafts(conditions), _averaged(context, subscripts)
    if over and any(part.kind in _NODES for operand in written for part in operand.walk()):
        # In E_y[E_x[x | y]] the outer one has no x left to condition on.
        is_tower = all(operand.inner.kind in _NODES for operand in written)
        over = [] if context.choose(ambiguities.TOWER if is_tower else ambiguities.NESTED) else over
    uses = uses_of([*operands, *given, *over])
    if syntax.text == "unmarked" and syntax.kind != "expectation":
        session.doubt(AMBIGUITY, f"{span.text} is read as a variance, but may be a function's value", span)
    session.moments += operands
    if not (session.is_stating or any(operand.may_be_random for operand in operands)):
        session.preferences.append(lambda: _check_constant(context, syntax, operands))
    shape = (
        operands[0].shape if syntax.kind == "expectation" else _covariance_shape(context, syntax, operands)
    )

    def build() -> Term:
        lists = (tuple(draft.term for draft in drafts) for drafts in (given, over))
        return _NODES[syntax.kind](*(operand.term for operand in operands), *lists)

    return Draft(shape, build, span, uses)


def _averaged(context: Context, subscripts: Syntax) -> list[Draft]:
    """The random symbols in a subscript. A Greek letter that is not random is a parameter of the law."""
    drafts = context.drafts(subscripts)
    random = [
        d for d in drafts if d.is_random or (d.role == "symbol" and d.may_be_random and _is_variable(d))
    ]
    context.session.averaged += [meaning for draft in random for meaning in draft.meanings]
    for draft, part in zip(drafts, subscripts.parts, strict=True):
        is_parameter = part.name is not None and part.name.letter in GREEK and not part.name.is_capital
        if draft not in random and not (is_parameter and not draft.undeclared):
            context.session.doubt(
                MISREADING,
                f"{draft.span.text} is averaged over, but is not stated to be random",
                draft.span,
                f"{draft.span.text} is random",
            )
    if subscripts.text:
        context.session.doubt(
            MISREADING, f"the law {subscripts.text} in a subscript is not read", subscripts.span
        )
    return random


def _is_variable(subscript: Draft) -> bool:
    """E_x averages over x, but the subscript of E_θ or E_q names a law."""
    letter = subscript.meanings[0].name.letter
    return not letter.startswith("\\") and letter not in "pqPQ"


def _covariance_shape(context: Context, syntax: Syntax, operands: Sequence[Draft]) -> Shape:
    for operand in operands:
        if not context.solver.unknowns(*(shape := context.shape(operand))) and not shape.is_column:
            raise Unreadable(f"the {syntax.kind} of a matrix or a row is not read", syntax.span)
        context.require_column(operand, f"a {syntax.kind}", syntax.span)
    return Shape(operands[0].shape.rows, operands[-1].shape.rows)


def _check_constant(context: Context, syntax: Syntax, operands: Sequence[Draft]) -> None:
    """Nothing in the step is random. A plain E may then be a matrix, and Var a sample variance."""
    names = [m.name for operand in operands for m in operand.meanings if not m.is_dimension]
    if context.session.has_random or not names:
        return
    message = f"nothing in {syntax.span.text} is random"
    if syntax.kind != "expectation":
        raise Unreadable(message, syntax.span, f"if it is, state: {names[0].latex} is random")
    if syntax.text == "unmarked":
        context.session.doubt(MISREADING, message, syntax.span)
    elif any(part.name and _is_indexed(context, part.name) for part in syntax.walk()):
        context.session.doubt(MISREADING, f"{message}, so it may be a mean over the sample", syntax.span)


def _is_indexed(context: Context, name: Name) -> bool:
    return any(letter in context.indices for letter in name.script_letters)
