"""`[F]_a^b` is F(b) − F(a). Where F has only a limit at an end, it is the integral of F′."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from derive import language as L
from derive.language import SCALAR, Term
from derive.language.exporting import to_sympy
from derive.reader.doubts import AMBIGUITY
from derive.reader.formula.elaboration import integrals, symbols
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.typed import Typed, Varying, node

_USUAL_LETTERS = frozenset("xtuyzsvw")


@rule("increment")
def _increment(context: Context, syntax: Syntax) -> Typed:
    (body_syntax, *ends), span = syntax.parts, syntax.span
    varying = Varying(_variable(context, syntax), SCALAR, is_fresh=True, is_own=True)
    body = integrals.integrand(context, varying, body_syntax)
    variable = symbols.variable(context.binding(varying), varying, span)
    limits, is_reversed = integrals.limits_of(context, ends, span)

    def build(of: Term, x: L.Symbol, *_: Term) -> Term:
        lower, upper = (limit.term if limit else None for limit in limits)
        if lower is not None and upper is not None and not _is_singular(of, x, lower, upper):
            return L.At(of, x, upper) - L.At(of, x, lower)
        if any(isinstance(part, L.Norm) or not isinstance(part, Term) for part in L.unfold(of, ()).parts):
            raise L.Unsupported("the limit of this function at an end is not checked")  # it may jump
        total = L.Integral.between(L.Gradient(of, x), x, lower, upper)
        return L.Negative(total) if is_reversed else total

    typed = node(build, body.shape, span, body, variable, *filter(None, limits))
    return replace(typed, uses=tuple(use for use in typed.uses if use is not varying), role="")


def _is_singular(body: Term, x: L.Symbol, *ends: Term) -> bool:
    """Whether a divisor, or what stands under a logarithm or a power, is plainly zero at an end."""
    sides = (p.children[0] for p in L.provisos(body) if x in L.free_symbols(p) and p.children)
    values = (L.substitute(side, {x: end}) for side in sides if isinstance(side, Term) for end in ends)
    return any(value.shape.is_scalar and to_sympy(value).expand() == 0 for value in values)


def _variable(context: Context, syntax: Syntax) -> SymbolInfo:
    """The one that a limit names, or else the letter of the body that is likeliest to be the variable."""
    if syntax.name:
        return context.table.meaning(syntax.name, context.when)
    sides = [context.parse(formula) for formula in context.state.formulas[:2]]
    integrated = {part.named.key for side in sides for part in side.walk() if part.kind == "integral"}
    names = [part.named for part in syntax.parts[0].walk() if part.kind == "symbol"]
    found = {
        meaning.name.key: meaning
        for name in names
        for meaning in context.lexicon.sources(name.applied or name.items).values()
        if meaning.name.is_bare and not (meaning.definition or meaning.is_dimension)
    }
    tests: list[Callable[[str], bool]] = [
        integrated.__contains__,
        lambda key: not any(integrals.is_free(context, key, side) for side in sides),
        _USUAL_LETTERS.__contains__,
        lambda key: not found[key].is_declared,
    ]
    keys = list(found)
    for test in tests:
        keys = list(filter(test, keys)) or keys
    if len(keys) != 1:
        raise Unmodelled("it is not clear what the limits are put in for", syntax.span, "write _{x = a}")
    if not (tests[0](keys[0]) or (tests[1](keys[0]) and tests[2](keys[0]))):
        context.state.doubt(AMBIGUITY, f"the limits are taken to be those of {keys[0]}", syntax.span)
    return found[keys[0]]
