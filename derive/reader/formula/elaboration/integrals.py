"""Definite integrals. One with no range is over the whole space, unless it may mean something else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Term
from derive.reader.doubts import AMBIGUITY, GAP, UNSTATED
from derive.reader.formula.choices import Ambiguity, Priority
from derive.reader.formula.elaboration import applications, functions, symbols
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.table import StoredHypothesis
from derive.reader.formula.typed import Typed, Varying, node
from derive.reader.tokens import Span

_ORDERS = ("<", ">", "≤", "≥")
_MEASURES = (r"\mu", r"\nu")  # and capitals, as in ∫ dP
_SUPPORT = Ambiguity(
    "∫ with no range", Priority.SECONDARY, ("over the whole line", "over the positive numbers")
)
_LINEAR = ("sum", "negative", "product", "dots", "bracket")


@rule("integral")
def _integral(context: Context, syntax: Syntax) -> Typed:
    try:
        return _definite(context, syntax)
    except Unmodelled:
        raise
    except Unreadable as error:  # the algebra around the integral can still be checked
        raise Unmodelled(error.message, error.span, error.help) from None


def _definite(context: Context, syntax: Syntax) -> Typed:
    (body_syntax, *ends), span = syntax.parts, syntax.span
    meaning = context.table.meaning(syntax.named, context.when)
    if syntax.named.key in context.indices or context.indices.keys() & set(syntax.named.script_letters):
        raise Unmodelled("an integral over one of many variables is not checked", span)
    if syntax.text == "unstated":
        _require_whole_space(context, syntax, meaning)
    varying = Varying(meaning, _shape(context, syntax, meaning), is_fresh=True, is_own=True)
    variable = symbols.variable(context.binding(varying), varying, span)
    context.require_column(variable, "an integral", span)
    body = integrand(context, varying, body_syntax)
    limits, is_reversed = ([None, None], False) if syntax.text else limits_of(context, ends, span)

    if syntax.text == "unstated" and _may_be_half_line(context, variable, body_syntax):
        context.state.doubt(UNSTATED, "only over the positive numbers, which was not found in the text", span)
        context.require_scalar(variable, "a half line", span)
        limits = [context.elaborate(Syntax("number", span, text="0")), None]

    def build(of: Term, symbol: L.Symbol, *_: Term) -> Term:
        integral = L.Integral.between(of, symbol, *(limit.term if limit else None for limit in limits))
        return L.Negative(integral) if is_reversed else integral

    typed = node(build, body.shape, span, body, variable, *filter(None, limits))
    return replace(typed, uses=tuple(use for use in typed.uses if use is not varying), role="")


def _may_be_half_line(context: Context, variable: Typed, body: Syntax) -> bool:
    """A density is often written without its support. This reading only prevents an alarm."""
    is_open = not context.is_array(variable) and not any(part.kind == "density" for part in body.walk())
    return is_open and not context.state.discoveries.functions and bool(context.choose(_SUPPORT))


def integrand(context: Context, varying: Varying, syntax: Syntax) -> Typed:
    applications.discover(context)
    try:
        body = context.binding(varying).elaborate(syntax)
    except Unmodelled as error:
        raise Unmodelled(error.message, error.span, error.help) from None  # all of the integral stays whole
    _check_dependence(context, varying, body)
    return body


def limits_of(context: Context, ends: Sequence[Syntax], span: Span) -> tuple[list[Typed | None], bool]:
    """None is infinite. They are swapped, with True, if the range starts at +∞ or ends at −∞."""
    signs = [end.text if end.kind == "infinity" else "" for end in ends]
    if signs[0] == signs[1] != "":
        raise Unmodelled("both limits are the same infinity", span)
    is_reversed = signs[0] == "+" or signs[1] == "-"
    limits = [None if end.kind == "infinity" else context.elaborate(end) for end in ends]
    for limit in filter(None, limits):
        context.prefer_scalar(limit, "a limit of an integral", limit.span)
    return limits[::-1] if is_reversed else limits, is_reversed


def _shape(context: Context, syntax: Syntax, meaning: SymbolInfo) -> Shape:
    if syntax.text == "space":
        return Shape(symbols.size(context, syntax.parts[1])[0], ONE)
    if syntax.text == "unstated":
        if meaning.definition or meaning.is_dimension:
            raise Unmodelled(f"the range of {meaning.name.latex} is not stated", syntax.span)
        shape, _ = symbols.declared_shape(context, meaning)
        if meaning.is_declared and not shape.is_column:
            raise Unmodelled("an integral over a matrix is not checked", syntax.span)
        return shape
    if not meaning.sizes and not syntax.named.is_bold:
        return SCALAR
    # ∫ from −∞ to ∞ is also written for all the entries of a vector.
    if [end.kind for end in syntax.parts[1:]] != ["infinity"] * 2 or len(meaning.sizes or ()) > 1:
        raise Unmodelled("an integral over a part of a space is not checked", syntax.span)
    return symbols.declared_shape(context, meaning)[0]


def _check_dependence(context: Context, varying: Varying, body: Typed) -> None:
    """A symbol in the body may stand for a function of the variable, as u does after `u = βx`."""
    name = varying.meaning.name.latex
    functions.check_dependence(context, varying, body, "the integral")
    if varying not in body.uses and (varying.meaning.name.is_capital or name in _MEASURES):
        raise Unmodelled(f"{name} may be a measure", body.span)
    if varying not in body.uses and body.undeclared:
        raise Unmodelled(f"nothing says how {body.span.text} depends on {name}", body.span)
    free = {meaning.name.key for meaning in body.meanings if not meaning.is_dimension}
    for fact in _hypotheses(context, varying.meaning):
        sides = (context.lexicon.lone_name(side) for side in fact.parts) if fact.form == "=" else ()
        if tied := next((each for each in sides if each and each.key in free), None):
            raise Unmodelled(f"{tied.latex} is tied to {name}, which the integral varies", body.span)
    for meaning in body.undeclared:
        context.state.doubt(GAP, f"{meaning.name.latex} is taken not to depend on {name}", body.span)


def _hypotheses(context: Context, meaning: SymbolInfo) -> Iterator[StoredHypothesis]:
    """Those in which the symbol is written."""
    cluster = context.table.clusters[meaning]
    for fact in cluster.facts if cluster else ():
        if any(meaning.name.key in context.lexicon.sources(part) for part in fact.parts):
            yield fact


def _require_whole_space(context: Context, syntax: Syntax, meaning: SymbolInfo) -> None:
    """With no range, it may also be an antiderivative, or run over the values that the variable can take."""
    name, span = meaning.name.latex, syntax.span
    if any(fact.form in _ORDERS for fact in _hypotheses(context, meaning)):
        raise Unmodelled(f"the integral may run over the stated range of {name}", span, "write its limits")
    sides = [context.parse(formula) for formula in context.state.formulas[:2]]
    terms = [term for side in sides for term in _linear_parts(side) if term.text == "unstated"]
    if any(term.span == span for term in terms):
        if any(is_free(context, meaning.name.key, side) for side in sides):
            raise Unmodelled("an indefinite integral is not checked", span, "write its limits")
        if len({term.named.key for term in terms}) > 1:
            context.state.doubt(
                AMBIGUITY, "the integrals may be indefinite, and tied by a substitution", span
            )
    if meaning.doubt:
        context.state.doubt(AMBIGUITY, f"{name} may not range over its whole space", span)


def _linear_parts(syntax: Syntax) -> Iterator[Syntax]:
    """The summands and their factors."""
    if syntax.kind in _LINEAR:
        for part in syntax.parts:
            yield from _linear_parts(part)
    else:
        yield syntax


def is_free(context: Context, key: str, syntax: Syntax) -> bool:
    if syntax.kind == "increment":
        return any(is_free(context, key, part) for part in syntax.parts[1:])
    if syntax.kind == "integral":
        return any(is_free(context, key, part) for part in syntax.parts[syntax.named.key == key :])
    if syntax.kind == "symbol" and key in context.lexicon.sources(syntax.named.applied or syntax.source):
        meaning = context.table.meaning(syntax.named, context.when)
        # The definition of a constant may itself be an integral over this letter.
        return not (meaning.definition and r"\int" in (item.text for item in meaning.definition.body))
    return any(is_free(context, key, part) for part in syntax.parts)
