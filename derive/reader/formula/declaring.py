"""What each kind of statement does to the table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from derive import language as L
from derive.language.statements import SCALAR_ORDERS
from derive.reader.formula import calculus, facts, symbols
from derive.reader.formula.choices import Chooser
from derive.reader.formula.drafts import Draft, Session
from derive.reader.formula.errors import FormulaError, Unreadable
from derive.reader.formula.items import Item, Items, Kind, extent, texts, unbraced
from derive.reader.formula.lexicon import Lexicon
from derive.reader.formula.names import HEADS, Name
from derive.reader.formula.readings import viable
from derive.reader.formula.results import Origin
from derive.reader.formula.syntax import Syntax
from derive.reader.formula.table import Definition, Fact, Meaning, Pinned, Table
from derive.reader.formula.vocabulary import ABBREVIATIONS, INDEX_LETTERS

Head = tuple[Name, tuple[Name, ...]]  # what can be defined: a name, and its parameters if it is a function


def head_of(table: Table, items: Items, *, is_explicit: bool = False) -> Head | None:
    """The side as a lone name or f(x). Before := or ∈, any run of letters and any script can be a name."""
    lexicon = Lexicon(table, table.now)
    items = unbraced(items)
    letters = next(
        (at for at, item in enumerate(items) if item.kind is not Kind.LETTER or item.text[1:]), len(items)
    )
    if letters > 1 and not all(lexicon.is_known(Name(item)) for item in items[:letters]):
        word = Item(Kind.WORD, "".join(texts(items[:letters])), extent(items[:letters]))
        is_applied = texts(items[letters:]) == ("(",) and not lexicon.is_known(Name(items[letters - 1]))
        if is_explicit or is_applied or word.text in ABBREVIATIONS:
            items = (word, *items[letters:])
    items = lexicon.resolved(items) if items and items[0].kind is not Kind.WORD or not is_explicit else items
    if not items or items[0].kind not in HEADS:
        return None
    name, scripts, end = lexicon.name_at(items, 0)
    if scripts and (not is_explicit or lexicon.is_declared(name) or "_" in texts(scripts)):
        return None
    for script in scripts:
        name = name.with_script(script)
    if end == len(items):
        is_constant = name.letter == "I" and name.head.kind is Kind.LETTER and not lexicon.is_known(name)
        return (name, ()) if is_explicit or not (is_constant or is_part(table, name)) else None
    parameters = lexicon.lone_names(items[end]) if texts(items[end:]) in (("(",), ("[",)) else []
    if not parameters or len({parameter.key for parameter in parameters}) < len(parameters):
        return None
    if is_explicit or lexicon.is_function(name) or not lexicon.has_value(name):
        return name, tuple(parameters)
    return (name, ()) if _parse(table, items).kind == "symbol" else None


def _parse(table: Table, items: Items) -> Syntax:
    return Session(table, Chooser()).context(table.now).parser(items).parse(items, extent(items))


def is_part(table: Table, name: Name) -> bool:
    """Whether the name is an entry, a row or a column of something declared."""
    if not (name.below or name.above) or table.declared(name, table.now):
        return False
    try:
        draft = (
            Session(table, Chooser()).context(table.now).draft(Syntax("symbol", name.head.span, name=name))
        )
    except FormulaError:
        return True
    return draft.role != "symbol"


def _own(table: Table, name: Name) -> Meaning:
    """The binding that a statement about this very spelling replaces or adds to."""
    declared = table.declared(name, table.now)
    if declared is None:
        return table.first(name)
    return declared if declared.name.font == name.font else Meaning(name)


def declare(
    table: Table, name: Name, sizes: tuple[Syntax, ...], origin: Origin, *, is_whole: bool = False
) -> Table:
    for part in (part for size in sizes for part in size.walk() if part.kind == "symbol"):
        table = _as_dimension(table, part.named, origin)
    for size in sizes:
        symbols.size(Session(table, Chooser()).context(table.now), size)
    if is_whole:
        return _as_dimension(table, name, origin)
    old = _own(table, name)
    if old.is_dimension and not sizes:
        return table
    is_first = not old.is_declared or (old.is_implied and (old.definition is not None or not sizes))
    if is_first and (old.is_declared or old is table.first(name)):
        new = replace(old, name=name, sizes=sizes, is_implied=False, origins=(*old.origins, origin))
        return table.amended(old, new)
    return table.bound(Meaning(name, sizes=sizes, origins=(origin,)))


def _as_dimension(table: Table, name: Name, origin: Origin) -> Table:
    old = table.dimension(name, table.now)
    if old.is_dimension:
        return table
    if old.sizes or (old.is_declared and old.since > table.now):
        return table.bound(Meaning(name, is_dimension=True))
    new = replace(old, sizes=None, is_dimension=True, is_implied=False)
    if old.definition and not _is_size(table, old.definition.body):
        # r := rank(X) becomes a dimension with a hypothesis.
        fact = Fact("=", ((name.head,), old.definition.body), old.definition.when, old.origins[-1])
        if name.is_bare and first_reading(table, old.definition.body).shape.is_scalar:
            return table.amended(old, replace(new, definition=None)).with_fact(fact)
        return table.bound(Meaning(name, is_dimension=True))
    if old.definition:
        for part in _parse(table, old.definition.body).walk():
            table = _as_dimension(table, part.named, origin) if part.kind == "symbol" else table
    return table.amended(old, new)


def first_reading(table: Table, items: Items) -> L.Term:
    term: L.Term = viable(table, [items], lambda session: session.context(table.now).read(items))[0][1].term
    return term


def _is_size(table: Table, items: Items, *, of_dimensions: bool = False) -> bool:
    try:
        _, uses = symbols.size(Session(table, Chooser()).context(table.now), _parse(table, items))
    except FormulaError:
        return False
    return not of_dimensions or all(isinstance(use, Meaning) and use.is_dimension for use in uses)


def _pinned(found: Sequence[tuple[Session, Draft]]) -> Pinned:
    """The options on which all readings of a statement agree."""
    first, *others = (session.chooser.made for session, _ in found)
    return {a: option for a, option in first.items() if all(made.get(a) == option for made in others)}


def define(
    table: Table,
    head: Head,
    body: Items,
    origin: Origin,
    *,
    old: Meaning | None = None,
    is_implied: bool = False,
) -> Table:
    """`old` is the binding that the name has, if its spelling does not settle that."""
    name, parameters = head
    definition = Definition(body, table.now - 1, parameters=parameters)
    if parameters:
        return _define_function(table, name, definition, origin)
    old = old or _own(table, name)

    def read(session: Session) -> Draft:
        context = symbols.inside(session.context(0), definition, {})
        if any(letter in INDEX_LETTERS for letter in name.script_letters):
            context = replace(context, free_indices=session.free_indices)
        draft = context.read(body)
        if old.sizes is not None and not old.definition and old not in draft.uses:
            shape, _ = symbols.declared_shape(context, old)
            context.require(draft, shape, "the definition is {}, but the symbol is declared {}", draft.span)
        return draft

    found = viable(table, [body], read)
    session, draft = found[0]
    definition = replace(definition, pinned=_pinned(found))
    is_circular = any(old in each.uses for _, each in found)
    is_dimension = old.is_dimension and not is_circular and _is_size(table, body, of_dimensions=True)
    is_first = not (old.definition or is_circular or (old.is_dimension and not is_dimension))
    table = _randomised(table, session, origin, only_lone=True)
    if is_first and (old.is_declared or old is table.first(name)):
        new = replace(old, definition=definition, origins=(*old.origins, origin), is_implied=is_implied)
        table = table.amended(old, new if old.is_declared else replace(new, name=name))
    else:
        if is_circular and not old.is_declared:
            table = table.amended(old, old)
        table = table.bound(
            Meaning(name, definition=definition, is_dimension=is_dimension, origins=(origin,))
        )
    for family, item in name.families():
        if item.text in session.free_indices:
            member = replace(definition, index=item.text)
            table = table.bound(Meaning(family, definition=member, origins=(origin,)))
    return table


def _define_function(table: Table, name: Name, definition: Definition, origin: Origin) -> Table:
    function = Meaning(name, definition=definition, origins=(origin,))

    def read(session: Session) -> Draft:
        context, span = session.context(definition.when), name.head.span
        meanings = [table.meaning(parameter, definition.when) for parameter in definition.parameters]
        arguments = [replace(symbols.value(context, meaning, span), role="symbol") for meaning in meanings]
        return calculus.call(context, function, definition, arguments, span, is_checked=False)

    found = viable(table, [definition.body], read)
    table = _randomised(table, found[0][0], origin, only_lone=True)
    return table.bound(replace(function, definition=replace(definition, pinned=_pinned(found))))


def slices(table: Table, subject: Items, orientation: str, matrix: Items, origin: Origin) -> Table:
    syntax = _parse(table, subject)
    is_transposed = syntax.kind == "transpose"
    syntax = syntax.parts[0].inner if is_transposed else syntax
    families = syntax.named.families() if syntax.kind == "symbol" else iter(())
    family, item = next(((f, item) for f, item in families if item.kind is Kind.LETTER), (None, None))
    if family is None or item is None:
        raise Unreadable(f"the {orientation} need a name with an index", syntax.span, r"write x_i^\top")
    found = viable(table, [matrix], lambda session: session.context(table.now).read(matrix))
    shaped = table.declared(syntax.named, table.now)
    is_column = is_transposed == (orientation == "rows") or bool(shaped and len(shaped.sizes or ()) == 1)
    kind = orientation + ("" if is_column else " transposed")
    definition = Definition(matrix, table.now - 1, _pinned(found), index=item.text, slices=kind)
    return table.bound(Meaning(family, definition=definition, origins=(origin,)))


def suppose(table: Table, form: str, parts: Sequence[Items], origin: Origin) -> Table:
    """Add a hypothesis. An equation that says what a symbol is becomes its definition."""
    if form == "=" and (defined := _as_definition(table, parts[0], parts[1], origin)):
        return defined
    table = _implied_scalars(table, form, parts, origin)
    fact = Fact(form, tuple(parts), table.now, origin)
    found = viable(table, parts, lambda session: facts.statement(session, fact))
    table = _randomised(table, found[0][0], origin)
    for side, other in (parts, parts[::-1]) if form == "=" else ():
        head = head_of(table, side)
        if head and not head[1] and head[0].key not in mentions(table, other):
            old = table.meaning(head[0], table.now)
            table = table.amended(old, replace(old, is_fixed=True))
    return table.with_fact(replace(fact, pinned=_pinned(found)))


def _as_definition(table: Table, lhs: Items, rhs: Items, origin: Origin) -> Table | None:
    for side, other in ((lhs, rhs), (rhs, lhs)):
        head = head_of(table, side)
        if head is None or head[0].key in mentions(table, other):
            continue
        name, parameters = head
        if parameters:
            if side is lhs and not table.function(name, table.now):
                return define(table, head, other, origin)
            continue
        old = table.meaning(name, table.now)
        if old.definition or old.is_fixed:
            continue
        if old.is_dimension:
            says_what = _is_size(table, other, of_dimensions=True) and old not in _draft(table, other).uses
        elif side is lhs and not (draft := _draft(table, other)).undeclared and texts(other) != ("0",):
            is_model = draft.is_random and not old.is_random and old not in draft.uses
            says_what = not old.is_declared or (is_model and not _has_moment(draft))
        else:
            says_what = False
        if says_what:
            return define(table, head, other, origin, old=old, is_implied=not old.is_declared)
    return None


def _draft(table: Table, items: Items) -> Draft:
    return Session(table, Chooser(), is_stating=True).context(table.now).read(items)


def _has_moment(draft: Draft) -> bool:
    try:
        return any(isinstance(part, L.Moment) for part in draft.term.parts)
    except FormulaError:
        return True


def _implied_scalars(table: Table, form: str, parts: Sequence[Items], origin: Origin) -> Table:
    """`λ > 0` and `rank(X) = r` declare a scalar."""
    is_rank = form == "=" and any(item.text in ("rank", "Rank", "rk") for item in _words(table, parts[0]))
    if form not in (*SCALAR_ORDERS, "≠") and not is_rank:
        return table
    arithmetic = (
        "symbol",
        "number",
        "zeros",
        "sum",
        "negative",
        "product",
        "dots",
        "quotient",
        "slash",
        "power",
        "bracket",
        "root",
        "pi",
        "bars",
    )
    sides = [list(_parse(table, part).walk()) for part in parts]
    names = [
        n.named
        for nodes in sides
        if all(n.kind in arithmetic for n in nodes)
        for n in nodes
        if n.kind == "symbol"
    ]
    if any(
        _draft(table, part).uses and Session(table, Chooser()).context(0).is_array(_draft(table, part))
        for part in parts
    ):
        return table
    for name in names:
        old = table.meaning(name, table.now)
        if not (old.is_declared or name.is_bold or name.is_opaque or is_part(table, name)):
            table = table.amended(old, replace(old, sizes=(), is_implied=True, origins=(origin,)))
    return table


def _words(table: Table, items: Items) -> Items:
    return Lexicon(table, table.now).resolved(items)


def make_random(table: Table, meanings: Iterable[Meaning], origin: Origin, doubt: str = "") -> Table:
    for old in meanings:
        if not old.randomised:
            table = table.amended(old, replace(old, randomised=origin, doubt=old.doubt or doubt))
    return table


def _randomised(table: Table, session: Session, origin: Origin, *, only_lone: bool = False) -> Table:
    """A symbol with a stated law or moment is random."""
    subjects = [
        [m for m in draft.meanings if not m.definition and not m.is_dimension]
        for draft in session.moments
        if not draft.is_random
    ]
    found: dict[Meaning, str] = {}
    for meanings in sorted(subjects, key=len):
        if not any(meaning in found for meaning in meanings) and not (only_lone and meanings[1:]):
            doubt = f"`{origin.text}` does not say which of its symbols are random" if meanings[1:] else ""
            found.update(dict.fromkeys(meanings, doubt))
    for meaning, doubt in found.items():
        table = make_random(table, [meaning], origin, doubt)
    return table


def declare_random(table: Table, subject: Items, origin: Origin) -> Table:
    draft = _draft(table, subject)
    if not draft.role:
        raise Unreadable("only a symbol can be declared random", draft.span)
    meaning = draft.meanings[0]
    if meaning.is_dimension:
        raise Unreadable("a dimension cannot be random", draft.span)
    return table if draft.is_random else make_random(table, [meaning], origin)


def cast_doubt(table: Table, names: Sequence[Name], doubt: str) -> Table:
    """On these symbols and on what they are made of; on dimensions only if nothing else is named."""
    for wants_dimensions in (False, True):
        before = table
        for name in names:
            for old in _behind(table, name):
                if old.is_dimension == wants_dimensions:
                    table = table.amended(old, replace(old, doubt=old.doubt or doubt))
        if table is not before:
            break
    return table


def _behind(table: Table, name: Name) -> list[Meaning]:
    if function := table.function(name, table.now):
        return [function]
    try:
        draft = (
            Session(table, Chooser()).context(table.now).draft(Syntax("symbol", name.head.span, name=name))
        )
    except FormulaError:
        return [table.meaning(name, table.now)]
    return [meaning for meaning in draft.meanings if not meaning.is_dimension] or draft.meanings


def names_in(table: Table, items: Items) -> list[Name]:
    return [name for name, _ in Lexicon(table, table.now).occurrences(items)]


def mentions(table: Table, items: Items) -> tuple[str, ...]:
    """An entry also mentions its vector, and a subscript the declared symbols in it."""
    lexicon = Lexicon(table, table.now)
    keys = []
    for name in names_in(table, items):
        keys.append(name.key)
        if name.below and not lexicon.is_known(name) and lexicon.has_value(name):
            keys.append(replace(name, below=()).key)
    return tuple(dict.fromkeys(keys))
