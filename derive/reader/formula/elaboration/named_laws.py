"""A named law with its parameters, and its density at a point."""

from __future__ import annotations

import re

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Term
from derive.reader.doubts import GUESS, UNSTATED
from derive.reader.formula.choices import Ambiguity, Priority
from derive.reader.formula.elaboration import symbols
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.items import Items, extent, texts
from derive.reader.formula.parsing.lexer import items_of
from derive.reader.formula.parsing.named_laws import WrittenLaw, written_law
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.typed import Typed, node
from derive.reader.tokens import Span, tokens_at

_DEVIATION = Ambiguity("N(μ, σ)", Priority.SECONDARY, ("σ as a variance", "σ as a standard deviation"))
_PRECISION = Ambiguity("N(x | μ, Λ)", Priority.SECONDARY, ("Λ as a variance", "Λ as a precision"))
DEVIATION = "standard deviation"
_SPREADS = ("variance", "covariance", DEVIATION, "precision")
_HALF_DIMENSION = re.compile(
    r"\\frac\{([A-Za-z])\}\{2\}\\(?:log|ln)[({]?2\\pi|2\\pi\)\}?\^\{-?(?:([A-Za-z])/2|\\frac\{([A-Za-z])\}\{2\})"
)
_PRECISIONS = (r"\Lambda", r"\lambda", r"\tau", r"\beta")


def law(context: Context, items: Items) -> Typed:
    """The term of the result is a `Law`, and its shape is that of the law's values.

    Raises `Unmodelled` if the items name no law of the table. A point, as in N(x | μ, Σ), is passed over.
    """
    if not (written := written_law(items)):
        raise Unmodelled("this law is not read", extent(items), f"known are: {', '.join(L.LAWS)}")
    return law_of(context, written, extent(items))


def law_of(context: Context, written: WrittenLaw, span: Span) -> Typed:
    family = written.family
    parameters = [context.read(parameter) for parameter in written.parameters]
    if family == "normal":
        return _normal(context, written, *parameters, span=span)
    if family == "categorical":
        context.require_column(parameters[0], "a categorical law", span)
        return node(lambda p: L.Law(family, (p,)), Shape(parameters[0].shape.rows, ONE), span, *parameters)
    for parameter in parameters:
        context.prefer_scalar(parameter, f"the {family} law", parameter.span)
    other = L.LAWS[family].other_convention
    convention = written.convention or _role(context, written.parameters[-1], ("rate", "scale"))
    is_other = other and (
        convention == "scale" if convention else context.choose(_convention(family, other[0]))
    )
    convert = other[1] if other and is_other else None
    if convert and not convention and texts(written.parameters[-1]) == (r"\lambda",):
        context.state.doubt(UNSTATED, "only if λ is a scale, and it is seldom one", span)
    return node(
        lambda *terms: L.Law(family, convert(*terms) if convert else terms), SCALAR, span, *parameters
    )


def _role(context: Context, parameter: Items, roles: tuple[str, ...]) -> str:
    """Which of these the text calls the parameter, if it is a lone name."""
    name = context.lexicon.lone_name(parameter)
    found = [role for role in roles if name and (role, name.key) in context.table.roles]
    return found[0] if len(found) == 1 else ""


def _convention(family: str, other: str) -> Ambiguity:
    ours = " and ".join(f"a {name}" for name in L.LAWS[family].parameters)
    options = (f"the {family} law with {ours}", f"the {family} law with {other}")
    return Ambiguity(L.LAWS[family].text, Priority.EQUAL, options)


def _normal(context: Context, written: WrittenLaw, mean: Typed, spread: Typed, *, span: Span) -> Typed:
    if context.is_array(mean) and context.shape(spread) == SCALAR:
        raise Unmodelled("the mean is a vector, and the variance a scalar", span, "multiply it by I")
    if context.is_array(spread) and context.shape(spread).is_column:
        raise Unmodelled("the variance is a vector", span, r"write \operatorname{diag} around it")
    size = mean.shape.rows
    context.require(mean, Shape(size, ONE), "the mean is {} where {} is needed", mean.span)
    context.require(spread, Shape(size, size), "the covariance is {} where {} is needed", spread.span)
    name = context.lexicon.lone_name(written.parameters[1])
    role = written.convention or _role(context, written.parameters[1], _SPREADS)
    is_precision = role == "precision"
    if name and not role:
        is_precision = bool(written.point and name.letter in _PRECISIONS and context.choose(_PRECISION))
    is_deviation = role == DEVIATION or (not role and means_deviation(context, written.parameters[1]))

    def build(centre: Term, scale: Term) -> L.Law:
        return L.Law("normal", (centre, scale**2 if is_deviation else scale.I if is_precision else scale))

    return node(build, Shape(size, ONE), span, mean, spread)


def means_deviation(context: Context, spread: Items) -> bool:
    """Whether this reading takes the second parameter of a normal law for its standard deviation."""
    name = context.lexicon.lone_name(spread)
    if role := _role(context, spread, _SPREADS):
        return role == DEVIATION
    return bool(name and name.letter == r"\sigma" and not name.is_bold and context.choose(_DEVIATION))


@rule("density")
def _density(context: Context, syntax: Syntax) -> Typed:
    written = written_law(syntax.script)
    return density_at(context, context.read(written.point if written else ()), syntax.script, syntax.span)


def density_at(context: Context, point: Typed, items: Items, span: Span) -> Typed:
    """The density or mass of the law that the items name."""
    named, written = law(context, items), written_law(items)
    family = written.family if written else ""
    is_array = context.is_array(point)
    if (is_array and context.shape(named) == SCALAR) or (family == "categorical" and not is_array):
        raise Unmodelled("the point does not have the shape of the law's values", span)
    if family in ("normal", "categorical"):
        context.require(point, named.shape, "the point is {} where {} is needed", point.span)
        if family == "normal" and context.state.conventions:
            _guess_dimension(context, point, span)
    else:
        context.prefer_scalar(point, f"the {family} law", point.span)

    def build(at: Term, of: L.Law) -> Term:
        return L.Density(at, of.family, of.parameters)

    return node(build, SCALAR, span, point, named)


def _guess_dimension(context: Context, point: Typed, span: Span) -> None:
    """The N of (N/2) log 2π or of (2π)^(N/2) is the length of the point, if nothing says what that is."""
    letters = {"".join(found) for found in _HALF_DIMENSION.findall(context.lexicon.spelling.replace(" ", ""))}
    if len(letters) != 1 or not context.solver.unknowns(context.shape(point).rows) or context.indices:
        return
    letter = items_of(tokens_at(letters.pop(), span))
    if not context.table.meaning(Name(letter[0]), context.when).is_declared:
        size, _ = symbols.size(context, context.parse(letter))
        context.require(point, Shape(size, ONE), "the point is {} where {} is needed", span)
        context.state.doubt(GUESS, f"{letter[0].text} is taken to be the length of {point.span.text}", span)
