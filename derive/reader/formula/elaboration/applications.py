"""An undefined f(x) under an integral over x. It makes f an abstract function throughout the step."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive import language as L
from derive.language import SCALAR, Term
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, MISREADING
from derive.reader.formula.elaboration import symbols
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.passes import Restart
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.items import ItemKind, split, texts, written
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.typed import Typed, node

_DENSITIES = ("p", "q", "P", r"\pi", r"\mathbb{P}")  # p(x) and p(y) are two functions
# Under any other operator, such as E or lim, f might be random or might move.
_ALGEBRA = frozenset({
    "bars", "bracket", "call", "dots", "exp", "increment", "infinity", "inner", "integral", "log", "negative",
    "norm", "number", "pi", "power", "product", "quotient", "root", "slash", "sum", "symbol", "transpose",
    "zeros",
})  # fmt: skip


def discover(context: Context) -> None:
    """Note the functions that an integrand applies to its variable, and read the step again."""
    known, step = context.state.discoveries.functions, _step(context)
    new = {
        _key(name): replace(name, primes=0, applied=name.applied[-1:])
        for integral in step
        if integral.kind == "integral"
        for name in _applied(integral)
        if _key(name) not in known
        and _is_plain(context, name)
        and integral.named.key in context.lexicon.sources(name.applied)
    }
    if new and all(part.kind in _ALGEBRA or _is_gradient(part) for part in step):
        known |= new
        raise Restart


def application(context: Context, syntax: Syntax) -> Typed | None:
    """f(a), f′(a) or ∇f(a), for a function that was discovered."""
    if is_gradient := _is_gradient(syntax):
        discover(context)  # it may stand before the integral
    if not context.state.discoveries.functions or not (syntax.kind == "symbol" or is_gradient):
        return None
    name, span = (syntax.parts[0] if is_gradient else syntax).named, syntax.span
    first = context.state.discoveries.functions.get(_key(name)) if _is_plain(context, name) else None
    if first is None:
        return None
    _note_doubts(context, name)
    arguments = [context.read(part) for part in split(name.applied[-1].items, ",")]
    memo = context.state.memo  # the first arguments give the function its type
    parameters = [memo.setdefault((_key(name), k), each).shape for k, each in enumerate(arguments)]
    for argument, shape in zip(arguments, parameters, strict=True):
        context.require(argument, shape, "the argument is {} where {} is needed", argument.span)
    gradients = (_key(part.parts[0].named) for part in _step(context) if _is_gradient(part))
    meaning = context.table.meaning(first, context.when)
    shape = result = SCALAR if _key(name) in gradients else symbols.declared_shape(context, meaning)[0]
    order = name.primes + len(name.applied) - 1 + is_gradient
    if order and (arguments[1:] or (is_gradient and order > 1)):
        raise Unmodelled("this derivative of a function that is not defined is not checked", span)
    if is_gradient:
        context.require_column(arguments[0], "a gradient", span)
        shape = arguments[0].shape
    elif order:
        context.prefer_scalar(arguments[0], "a prime", span)

    def build(*values: Term) -> Term:
        *sizes, value = (tuple(map(context.size_term, each)) for each in (*parameters, result))
        function: L.AbstractFunction | L.Differentiated = L.AbstractFunction(
            _function(name).latex, tuple(sizes), value
        )
        for _ in range(order):
            function = L.Differentiated(function)
        return L.Application(function, values)

    return node(build, shape, span, *arguments)


def _applied(syntax: Syntax) -> Iterator[Name]:
    return (part.named for part in syntax.walk() if part.kind == "symbol" and part.named.applied)


def _function(name: Name) -> Name:
    return Name(name.head, name.below, name.above)


def _key(name: Name) -> str:
    return f"{_function(name).key} of {len(split(name.applied[-1].items, ','))}"


def _is_plain(context: Context, name: Name) -> bool:
    """A letter with no definition, then perhaps primes, then its arguments."""
    *primes, bracket = texts(name.applied) or ("",)
    if bracket != "(" or set(primes) - {"'"} or name.core.kind is not ItemKind.LETTER:
        return False
    may_transpose = (primes or name.primes) and (
        name.is_bold or (name.is_capital and name.letter not in "FGH")
    )
    inside = name.applied[-1].items
    is_list = {";", r"\mid", "=", "<", ">", r"\le", r"\ge", r"\in", r"\dots", r"\cdot"}.isdisjoint(
        texts(inside)
    )
    if (
        may_transpose
        or name.letter in _DENSITIES
        or name.is_macro
        or not (is_list and all(split(inside, ",")))
    ):
        return False
    return not (
        context.lexicon.has_value(_function(name)) or context.table.meaning(name, context.when).definition
    )


def _is_gradient(syntax: Syntax) -> bool:
    is_bare = syntax.kind == "derivative" and syntax.text == "∇" and len(syntax.parts) == 1
    return is_bare and syntax.parts[0].kind == "symbol" and bool(syntax.parts[0].named.applied)


def _step(context: Context) -> list[Syntax]:
    return [part for formula in context.state.formulas for part in context.parse(formula).walk()]


def _note_doubts(context: Context, name: Name) -> None:
    state, function, span = context.state, _function(name), name.head.span
    bound = {varying.meaning.name.key for varying in context.varying}
    if not bound.union(context.indices).isdisjoint(function.script_letters):
        raise Unmodelled(f"{function.latex} is another function at each value of its subscript", span)
    for key in sorted(bound - context.lexicon.differentiated - context.lexicon.sources(name.applied).keys()):
        state.doubt(GUESS, f"{function.latex} is taken not to depend on {key}", span)
    # That f is even, periodic or a density is said in words. It shows in other ranges or other arguments.
    integrals = [part for part in _step(context) if part.kind == "integral"]
    ranges = {tuple(end.span.text for end in each.parts[1:]) for each in integrals}
    places = {written(name.applied[-1:]) for each in integrals for name in _applied(each)}
    kind = AMBIGUITY if len(ranges) > 1 or len(places) > 1 else GAP
    state.doubt(kind, f"the text may say more of the function {function.latex}")

    def check() -> None:
        if state.moments or state.laws:
            state.doubt(MISREADING, f"{function.latex} may be a random function", span)

    state.checks.append(check)
