"""The term that a name stands for: a symbol, a dimension, or the body of a definition."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Size, Term
from derive.language.provisos import moments_in
from derive.reader.doubts import AMBIGUITY, MISREADING
from derive.reader.formula import ambiguities
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.solver import bounded
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.meanings import Definition, SymbolInfo
from derive.reader.formula.parsing.items import split
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import INDEX_LETTERS
from derive.reader.formula.typed import Typed, Varying
from derive.reader.tokens import Span

MISFIT = "the definition is {}, but the symbol is declared {}"
_MOST_PARTS_OF_A_SIZE = 24


def value(context: Context, meaning: SymbolInfo, span: Span) -> Typed:
    if varying := context.innermost(meaning):
        return variable(context, varying, span)
    if meaning.is_dimension:
        found, uses = _dimension(context, meaning, span)
        return Typed(SCALAR, lambda: whole_term(found), span, uses)
    if meaning.definition:
        return _defined(context, meaning, meaning.definition, span)
    square = None if meaning.is_declared else context.table.declared(meaning.name, context.when, suffix="^2")
    if square and square.definition:  # the S of a sample variance S²
        return context.apply(L.Root, span, value(context, square, span))
    context.state.plain.add(meaning)
    is_array = bool(meaning.sizes)
    if (known := context.table.values[meaning]) and known.typed and is_array:
        return known.typed.placed(span, "")
    shape, uses = declared_shape(context, meaning)

    def build() -> Term:
        if meaning in context.state.sizes:
            return (
                L.Natural.named(meaning.name.latex) if meaning.is_natural else L.Dimension(meaning.name.latex)
            )
        return context.symbol(meaning.name, shape, meaning.tag)

    return Typed(shape, build, span, (meaning, *uses))


def whole_term(size: Size) -> Term:
    """As it would be written: with k, and not the dimension k + 1, for a whole number from 0."""
    naturals = [natural for name in size.names if (natural := L.Natural.before(name))]
    if not naturals:
        return L.size_term(size)
    plain = {natural: L.Dimension(natural.name) for natural in naturals}
    size = L.as_size(L.replace(L.size_term(size), {k.successor: plain[k] + 1 for k in naturals}))
    return L.replace(L.size_term(size), {dimension: natural for natural, dimension in plain.items()})


def variable(context: Context, varying: Varying, span: Span) -> Typed:
    """The bound symbol. It is the free one itself, unless the two must be told apart."""

    def build() -> Term:
        tag = f"varying {context.varying.index(varying)}" if varying.is_fresh else varying.meaning.tag
        return context.symbol(varying.meaning.name, varying.shape, tag)

    return Typed(varying.shape, build, span, (varying,) if varying.is_own else (varying.meaning, varying))


def declared_shape(context: Context, meaning: SymbolInfo) -> tuple[Shape, tuple[SymbolInfo, ...]]:
    """The shape, and the dimensions in it."""
    if meaning.sizes is None:
        return context.state.shape_of(meaning), ()
    found = [size(Context.at(context.state, meaning.since), part) for part in meaning.sizes]
    rows, cols, *_ = *(each for each, _ in found), ONE, ONE
    return Shape(rows, cols), tuple(use for _, uses in found for use in uses)


def size(context: Context, syntax: Syntax) -> tuple[Size, tuple[SymbolInfo, ...]]:
    """Sizes are known at once: a letter in one is a dimension, declared or not."""
    uses: list[SymbolInfo] = []

    def term(part: Syntax) -> Term:
        match part.kind:
            case "symbol" if part.named.letter not in context.indices and not part.named.is_opaque:
                found, used = _dimension(
                    context, context.table.dimension(part.named, context.when), part.span
                )
                uses.extend(used)
                return L.size_term(found)
            case "number" | "zeros" if part.whole_number is not None:
                return L.number(part.whole_number)
            case "bracket":
                return term(part.inner)
            case "sum" | "product" | "dots":
                return (L.Sum if part.kind == "sum" else L.Product)(tuple(map(term, part.parts)))
            case "negative":
                return L.Negative(term(part.parts[0]))
            case "power" if part.parts[0].kind == "symbol":
                return L.Power(*map(term, part.parts))
        help = "a size is made of dimensions and whole numbers"
        raise Unreadable(f"{part.span.text} is not a size", part.span, help)

    if syntax.parts and sum(1 for _ in syntax.walk()) > _MOST_PARTS_OF_A_SIZE:
        raise Unreadable("this size is too involved", syntax.span)
    context.state.descend(syntax.span)
    try:
        return L.size_of(term(syntax)), tuple(dict.fromkeys(uses))
    except L.LanguageError as error:
        raise Unreadable(str(error), syntax.span) from None
    finally:
        context.state.depth -= 1


def _dimension(context: Context, meaning: SymbolInfo, span: Span) -> tuple[Size, tuple[SymbolInfo, ...]]:
    state = context.state
    if meaning.definition:
        then = Context.at(state, meaning.definition.when)
        found, uses = size(then, then.parse(meaning.definition.body))
        return bounded(Shape(found, ONE), span).rows, (meaning, *uses)
    if meaning.sizes or meaning.is_random or (meaning.tag and not meaning.is_dimension):
        raise Unreadable(f"{meaning.name.latex} is no dimension", span)
    if not meaning.is_dimension:
        state.sizes[meaning] = None
        context.require_scalar(value(context, meaning, span), "a size", span)
    earlier = context.table.meanings[meaning.slot]
    rebindings = sum(other.since < meaning.since and not other.sizes for other in earlier)
    name = meaning.name.latex + "'" * rebindings
    return L.as_size(L.Natural.named(name)) if meaning.is_natural else Size.of(name), (meaning,)


def _defined(context: Context, meaning: SymbolInfo, definition: Definition, span: Span) -> Typed:
    """Under a binder, a definition may follow the bound symbol or keep the value that it has outside."""
    shown = context.lexicon.sources(meaning.name.applied).values() if context.varying else ()
    if any(varying.is_own and varying.meaning in shown for varying in context.varying):
        return unfolded(context, meaning, definition, {}, span)  # p(x), under an integral over x
    outside = _outside(context.state, meaning, definition, span)
    moved = [varying for varying in context.varying if varying.meaning in outside.uses]
    if not moved:
        return outside
    *signal, noise = split(definition.body, "+")
    if (
        signal
        and outside.is_random
        and context.lexicon.lone_name(noise)
        and all(v.is_optimised for v in moved)
    ):
        return outside
    is_model = outside.is_random or bool(signal and context.lexicon.lone_name(noise))
    ambiguity, fixed = ambiguities.held_fixed(meaning.name.latex, is_model=is_model)
    if context.state.chooser.choose(ambiguity) != fixed:
        return unfolded(context, meaning, definition, {}, span)
    for varying in moved:
        varying.is_fresh = varying.holds = True
    return outside


def _outside(state: ElaborationState, meaning: SymbolInfo, definition: Definition, span: Span) -> Typed:
    known = state.table.values[meaning]
    if known is None or known.typed is None or state.is_reindexed(known):
        return unfolded(Context.at(state, definition.when), meaning, definition, {}, span)
    state.doubts += known.doubts
    state.plain.update(meaning for meaning in known.uses if not (meaning.definition or meaning.is_dimension))
    if moments_in(known.typed.term):
        state.laws.add("")
    return known.typed


def inside(context: Context, definition: Definition, name: Name | None = None) -> Context:
    """Where the body of a definition is read. It may have a free index only if its name has one."""
    named = name.script_letters if name else ()
    is_indexed = not (INDEX_LETTERS | context.state.discoveries.indices).isdisjoint(named)
    free = context.state.free_indices if is_indexed else None
    return Context(context.state, definition.when, definition.pinned, {}, context.varying, free, named)


def unfolded(
    context: Context, meaning: SymbolInfo, definition: Definition, indices: Mapping[str, Typed], span: Span
) -> Typed:
    state = context.state
    key = (meaning, context.varying, *indices.items())
    if key in state.memo:
        return state.memo[key]
    had_clash = context.solver.clash
    body = replace(inside(context, definition, meaning.name), indices=indices).read(definition.body)
    state.memo[key] = defined_as(context, meaning, body, span, is_member=bool(indices))
    if context.solver.clash is not had_clash:
        state.doubt(AMBIGUITY, f"the definition of {meaning.name.latex} does not fit the shapes", span)
    return state.memo[key]


def defined_as(context: Context, meaning: SymbolInfo, body: Typed, span: Span, *, is_member: bool) -> Typed:
    """The body, printed by its name unless an index or a bound symbol makes it differ from the definition."""
    name = meaning.name.latex
    shape, dimensions = declared_shape(context, meaning) if meaning.sizes is not None else (body.shape, ())
    context.require(body, shape, MISFIT, body.span)
    if meaning.is_random and not body.is_random:
        context.state.doubt(MISREADING, f"{name} is random, but nothing in its definition is", span)

    def build() -> Term:
        is_changed = is_member or any(varying.is_fresh for varying in context.varying if varying in body.uses)
        term: Term = body.term if is_changed else L.Defined(name, body.term)
        return term

    uses = tuple(dict.fromkeys((meaning, *dimensions, *body.uses)))
    return Typed(shape, build, span, uses, is_entrywise=body.is_entrywise)
