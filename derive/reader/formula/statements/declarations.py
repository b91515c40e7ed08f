"""Entering shapes and definitions in the symbol table."""

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.doubts import AMBIGUITY, GAP, Doubt
from derive.reader.formula.elaboration import functions, symbols
from derive.reader.formula.elaboration.context import Context, current_context
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.errors import FormulaError, ShapeClash, Unreadable
from derive.reader.formula.meanings import Definition, Slices, SymbolInfo
from derive.reader.formula.parsing.items import ItemKind, Items, texts
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.results import StatementOrigin, Usage
from derive.reader.formula.standalone import ValidReading, first_reading, valid_reading
from derive.reader.formula.statements.heads import Head, names_in
from derive.reader.formula.table import Caveat, StoredHypothesis, Table
from derive.reader.formula.typed import Typed


def _own(table: Table, name: Name) -> SymbolInfo | None:
    """The binding of the name in this very font: a bold x does not redeclare a plain x."""
    meaning = table.meaning(name, table.now)
    return meaning if meaning.name.font == name.font or not meaning.is_declared else None


def _doubt_on_hiding(old: SymbolInfo | None, name: Name) -> Doubt | None:
    return Doubt(AMBIGUITY, f"{name.latex} is also a dimension") if old and old.is_dimension else None


def declare(table: Table, name: Name, sizes: tuple[Syntax, ...], origin: StatementOrigin) -> None:
    """Give the name a shape. A second one re-binds it."""
    for size in sizes:
        declare_dimensions(table, size)
    old = _own(table, name)
    if old and (not old.is_declared or (old.is_implied and (old.definition or not sizes))):
        origins = (*old.origins, origin)
        new = table.amend(old, replace(old, name=name, sizes=sizes, is_implied=False, origins=origins))
    else:
        doubt = None if sizes else _doubt_on_hiding(old, name)
        new = table.bind(SymbolInfo(name, sizes=sizes, doubt=doubt, origins=(origin,)))
    context = current_context(table)
    if new.definition:
        symbols.declared_shape(context, new)  # refuses what is no size
    else:
        table.keep(new, context.state.standalone_result(symbols.value(context, new, name.head.span)))


def declare_dimensions(table: Table, size: Syntax) -> None:
    for part in size.walk():
        if part.kind == "symbol":
            declare_dimension(table, part.named)


def declare_dimension(table: Table, name: Name) -> None:
    """Make the name a dimension. If it was a scalar, that also applies to earlier statements."""
    old = table.dimension(name, table.now)
    if old.is_dimension and not old.is_natural:
        return
    new = replace(old, sizes=None, is_dimension=True, is_implied=False, is_natural=False)
    body = old.definition.body if old.definition else ()
    is_array = not first_reading(table, body).shape.is_scalar if body else bool(old.sizes)
    if is_array or (body and not name.is_bare):
        table.bind(SymbolInfo(name, is_dimension=True))
    elif not body:
        table.amend(old, new)
    elif _dimensions_in(table, body) is not None:
        table.amend(old, new)
        declare_dimensions(table, current_context(table).parse(body))
    else:  # as in r := rank(X)
        table.amend(old, replace(new, definition=None))
        table.add(StoredHypothesis("=", ((name.head,), body), table.now, old.origins[-1]))


def _dimensions_in(table: Table, items: Items) -> tuple[SymbolInfo, ...] | None:
    """The letters of a size. None if the formula is no size."""
    try:
        return symbols.size(current_context(table), current_context(table).parse(items))[1]
    except FormulaError:
        return None


def is_alias(table: Table, dimension: SymbolInfo, size: Items) -> bool:
    """Whether `dimension = size`, such as n = p + q, lets the size stand for the dimension."""
    letters = _dimensions_in(table, size) if dimension.is_dimension else None
    return letters is not None and dimension not in letters and all(m.is_dimension for m in letters)


def define(
    table: Table,
    head: Head,
    body: Items,
    origin: StatementOrigin,
    *,
    is_explicit: bool,
    is_implied: bool = False,
) -> None:
    """A first definition also applies to earlier statements. A second or circular one is a new binding."""
    name = head.name
    definition = Definition(body, table.now - 1, parameters=head.parameters, squared=head.squared)
    if head.parameters:
        _define_function(table, SymbolInfo(name, origins=(origin,)), definition)
        return
    old = _own(table, name) if is_explicit else table.meaning(name, table.now)

    def read(state: ElaborationState) -> Typed:
        context = symbols.inside(Context.at(state, table.now), definition, name)
        typed = context.read(body)
        if old and old.sizes is not None and not old.definition and old not in typed.uses:
            shape, _ = symbols.declared_shape(context, old)
            context.require(typed, shape, symbols.MISFIT, typed.span)
        return typed

    try:
        found = valid_reading(table, [body], read)
    except ShapeClash:
        if is_explicit:
            raise
        found = valid_reading(table, [body], read, is_lenient=True)._replace(is_settled=False)
    note_recursion(table, (name.items, body), origin)
    definition = replace(definition, pinned=found.pinned) if found.pinned else definition
    is_size = old is not None and is_alias(table, old, body)
    if old and not (old.definition or old in found.typed.uses or old.is_dimension != is_size):
        new = replace(old, definition=definition, origins=(*old.origins, origin), is_implied=is_implied)
        new = table.amend(old, new if old.is_declared else replace(new, name=name))
    else:
        if old and not old.is_declared:
            table.amend(old, old)  # it stays undeclared for the statements before
        doubt = None if is_size else _doubt_on_hiding(old, name)
        new = SymbolInfo(name, definition=definition, is_dimension=is_size, doubt=doubt, origins=(origin,))
        table.bind(new)
    if found.is_settled and not (is_size or found.state.has_derivative):
        context = Context.at(found.state, table.now)
        value = symbols.defined_as(context, new, found.typed, name.head.span, is_member=False)
        table.keep(new, found.state.standalone_result(value))
    with_stated_moments(table, found, origin, only_lone=True)
    for family, item in name.families():
        if item.text in found.state.free_indices or (
            item.text in ("i", "j") and _has_unknown_with(found, item.text)
        ):
            member = replace(definition, index=item.text)
            table.bind(SymbolInfo(family, definition=member, origins=(origin,)))


def _has_unknown_with(found: ValidReading, index: str) -> bool:
    return any(index in meaning.name.script_letters for meaning in found.typed.meanings)


def note_recursion(table: Table, sides: Sequence[Items], origin: StatementOrigin) -> None:
    """Add a caveat for an equation in θ_{t+1} and θ_t, since it also restricts θ_0 and θ_{t-1}."""
    names = [name for side in sides for name in names_in(table, side) if name.below]
    for shifted in names:
        index, *shift = texts(shifted.below)
        is_step = len(shift) == 2 and shift[0] in "+-" and shift[1].isdigit()
        if is_step and any(n.stem.key == shifted.stem.key and texts(n.below) == (index,) for n in names):
            doubt = Doubt(
                GAP, f"`{origin.text}` is used only for this {index}, and not by induction", origin.span
            )
            alike = frozenset({shifted.letter})
            table.caveats += (
                Caveat(alike, frozenset({shifted.letter, *(name.key for name in names)}), doubt),
            )
            return


def _define_function(table: Table, function: SymbolInfo, definition: Definition) -> None:
    def read(state: ElaborationState) -> Typed:
        context, span = Context.at(state, definition.when), function.name.head.span
        meanings = (table.meaning(parameter, definition.when) for parameter in definition.parameters)
        arguments = [replace(symbols.value(context, meaning, span), role="symbol") for meaning in meanings]
        return functions.call(context, function, definition, arguments, span)

    found = valid_reading(table, [definition.body], read)
    with_stated_moments(table, found, function.origins[0], only_lone=True)
    table.bind(replace(function, definition=replace(definition, pinned=found.pinned)))


def name_slices(
    table: Table, subject: Items, matrix: Items, origin: StatementOrigin, *, are_rows: bool
) -> None:
    r"""Enter `x_i^\top are the rows of X`. With no transpose or shape, x_i may be a row or a column."""
    syntax = current_context(table).parse(subject)
    is_transposed = syntax.kind == "transpose"
    syntax = syntax.parts[0].inner if is_transposed else syntax
    for family, item in syntax.named.families() if syntax.kind == "symbol" else ():
        if item.kind is ItemKind.LETTER:
            found = valid_reading(table, [matrix], lambda state: Context.at(state, table.now).read(matrix))
            is_column = (
                is_transposed == are_rows or len(table.meaning(syntax.named, table.now).sizes or ()) == 1
            )
            slices = Slices(are_rows, is_column)
            definition = Definition(matrix, table.now - 1, found.pinned, index=item.text, slices=slices)
            table.bind(SymbolInfo(family, definition=definition, origins=(origin,)))
            return
    raise Unreadable("rows and columns need a name with an index", syntax.span, r"write x_i^\top")


def make_random(table: Table, old: SymbolInfo, origin: StatementOrigin, doubt: Doubt | None = None) -> None:
    if not old.is_random:
        table.amend(old, replace(old, randomised=origin, doubt=old.doubt or doubt))


def with_stated_moments(
    table: Table, found: ValidReading, origin: StatementOrigin, *, only_lone: bool = False
) -> None:
    """Mark as random each symbol whose law or moment is stated."""
    subjects = [
        _candidates(typed) for typed in found.state.moments if not any(m.is_random for m in typed.meanings)
    ]
    random: dict[SymbolInfo, Doubt | None] = {}
    for meanings in sorted(subjects, key=len):
        if not any(meaning in random for meaning in meanings) and not (only_lone and meanings[1:]):
            doubt = Doubt(GAP, f"`{origin.text}` does not say which of its symbols are random", origin.span)
            if not meanings[1:] or not any(meaning.may_be_random for meaning in meanings):
                random.update(dict.fromkeys(meanings, doubt if meanings[1:] else None))
    for meaning, guess in random.items():
        make_random(table, meaning, origin, guess)


def _candidates(subject: Typed) -> list[SymbolInfo]:
    """The symbols that could be the random ones in this subject of a moment."""
    meanings = [
        meaning for meaning in subject.meanings if not meaning.definition and not meaning.is_dimension
    ]
    return [meaning for meaning in meanings if Usage.FIXED not in meaning.usage] or meanings
