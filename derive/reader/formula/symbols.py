"""What a name stands for: a symbol, a definition, a dimension, a row or an entry."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Size, Term
from derive.reader.formula import choices
from derive.reader.formula.drafts import Context, Draft, Session, Use, Varying, located, node, rule, uses_of
from derive.reader.formula.errors import ShapeClash, Unreadable
from derive.reader.formula.items import Item, Items, Kind, extent, split, texts
from derive.reader.formula.names import Name, positions_in
from derive.reader.formula.syntax import Syntax
from derive.reader.formula.table import Definition, Meaning
from derive.reader.formula.vocabulary import INDEX_LETTERS
from derive.reader.tokens import Span


@rule("symbol")
def _symbol(context: Context, syntax: Syntax) -> Draft:
    name, span, table = syntax.named, syntax.span, context.table
    if name.is_bare and name.letter in context.indices and not name.is_bold:
        return context.indices[name.letter]
    if not table.declared(name, context.when) and (function := table.function(name, context.when)):
        parameters = function.definition.parameters if function.definition else ()
        arguments = tuple(Syntax("symbol", span, name=parameter) for parameter in parameters)
        return context.draft(Syntax("call", span, arguments, name=name))
    for when in (context.when, table.now):  # a name may be declared after a statement that uses it
        if found := _declared(context, name, span, when):
            break
    else:
        found = _undeclared(context, name, span)
    context.session.has_random |= found.is_random
    return found


def _declared(context: Context, name: Name, span: Span, when: int) -> Draft | None:
    table = context.table
    whole = table.declared(name, when) and table.meaning(name, context.when)
    for family, item in name.families():
        member = table.declared(family, when)
        if not (member and member.definition):
            continue
        is_hidden = whole and (
            whole.definition or not member.definition.slices or item.text != member.definition.index
        )
        is_index = item.text in (*context.indices, *INDEX_LETTERS, member.definition.index)
        if not is_hidden and (is_index or (member.definition.slices and _is_position(context, (item,)))):
            return _member(context, member, member.definition, item, span)
    if whole:
        return _whole(context, name, whole, span)
    return _sibling(context, name, span, when) or _entry_of_name(context, name, span, when)


def _whole(context: Context, name: Name, meaning: Meaning, span: Span) -> Draft:
    bound = [letter for letter in name.script_letters if letter in context.indices]
    if not bound:
        return replace(value(context, meaning, span), span=span, role="symbol")
    if meaning.definition and not meaning.is_dimension:
        return _unfolded(context, meaning, {letter: context.indices[letter] for letter in bound}, span)
    return _from_family(context, name, meaning, span)


def _sibling(context: Context, name: Name, span: Span, when: int) -> Draft | None:
    """x_j under a sum, where x_i has a shape."""
    if len(name.below) == 1 and name.below[0].text in context.indices:
        for letter in "ijkn":
            sibling = context.table.declared(
                replace(name, below=(replace(name.below[0], text=letter),)), when
            )
            if sibling and sibling.sizes is not None and not sibling.definition:
                return _from_family(context, name, sibling, span)
    return None


def _from_family(context: Context, name: Name, meaning: Meaning, span: Span) -> Draft:
    """A declared x_i changes with the index of a sum. It is a column of a matrix of which nothing is known."""
    rows, cols = declared_shape(context, meaning)[0]
    family = next(((f, item) for f, item in name.families() if item.text in context.indices), None)
    is_single = sum(letter in context.indices for letter in name.script_letters) == 1
    if (
        family is None
        or not is_single
        or cols != ONE
        or meaning.is_random
        or context.varying
        and any(v.meaning is meaning for v in context.varying)
    ):
        raise Unreadable(f"{name.latex} changes with the index", span, r"state: x_i^\top are the rows of X")
    index = context.indices[family[1].text]
    context.session.doubts.append(f"nothing says how {name.latex} is related to the other symbols")
    stem = replace(name, below=()) if family[0].below is not name.below else replace(name, above=())

    def column(position: Term) -> Term:
        if not isinstance(position, L.Index):
            raise L.Unsupported(f"{name.latex} changes with the index")
        matrix = L.Symbol(
            stem.latex, context.size_term(rows), position.size, f"all of {family[0].key} {meaning.tag}"
        )
        return L.Column(stem.latex, matrix, position)

    found = node(column, Shape(rows, ONE), span, index)
    return replace(found, uses=(meaning, *found.uses))


def _undeclared(context: Context, name: Name, span: Span) -> Draft:
    if any(letter in context.indices for letter in name.script_letters):
        stem = replace(name, below=())
        is_plain = not (name.is_capital or name.is_bold or name.applied) and len(name.below) == 1
        if (
            is_plain
            and stem.key in context.parser().lexicon.values
            and not context.table.first(stem).is_declared
        ):
            vector = value(context, context.table.first(stem), span)
            context.require_column(vector, "one index", span)
            return _entry(context, vector, [name.below], span)
        raise Unreadable(
            f"{name.latex} changes with the index, and is not declared",
            span,
            rf"state the shape of {stem.latex}, or whose rows the {name.latex} are",
        )
    return replace(value(context, context.table.first(name), span), role="symbol")


def value(context: Context, meaning: Meaning, span: Span) -> Draft:
    if varying := next((v for v in reversed(context.varying) if v.meaning is meaning), None):
        return variable(context, varying, span)
    if meaning.is_dimension:
        found, uses = _dimension(context, meaning, span)
        return Draft(SCALAR, lambda: L.size_term(found), span, uses)
    if meaning.definition:
        return _defined(context, meaning, span)
    shape, uses = declared_shape(context, meaning)

    def build() -> Term:
        if meaning in context.session.sizes:
            return L.Dimension(meaning.name.latex)
        return L.Symbol(meaning.name.latex, *map(context.size_term, shape), meaning.tag)

    return Draft(shape, build, span, (meaning, *uses))


def variable(context: Context, varying: Varying, span: Span) -> Draft:
    def build() -> Term:
        tag = f"varying {context.varying.index(varying)}" if varying.is_fresh else varying.meaning.tag
        return L.Symbol(varying.meaning.name.latex, *map(context.size_term, varying.shape), tag)

    return Draft(varying.shape, build, span, (varying,) if varying.is_own else (varying.meaning, varying))


def declared_shape(context: Context, meaning: Meaning) -> tuple[Shape, tuple[Use, ...]]:
    if meaning.sizes is None:
        return context.session.shape_of(meaning), ()
    then = context.session.context(meaning.since)
    found = [size(then, part) for part in meaning.sizes]
    rows, cols, *_ = *(each for each, _ in found), ONE, ONE
    return Shape(rows, cols), tuple(use for _, uses in found for use in uses)


def size(context: Context, syntax: Syntax) -> tuple[Size, tuple[Use, ...]]:
    """Sizes are known at once: a letter in one is a dimension, declared or not."""
    uses: list[Use] = []

    def term(part: Syntax) -> Term:
        match part.kind:
            case "symbol":
                found, used = _dimension(
                    context, context.table.dimension(part.named, context.when), part.span
                )
                uses.extend(used)
                return L.size_term(found)
            case "number" | "zeros" if not part.parts and "." not in part.text:
                return L.number(int(part.text or 0))
            case "bracket":
                return term(part.parts[0])
            case "sum" | "product" | "dots" if len(part.parts) <= 6:
                return (L.Sum if part.kind == "sum" else L.Product)(tuple(map(term, part.parts)))
            case "negative":
                return L.Negative(term(part.parts[0]))
            case "power" if part.parts[0].kind == "symbol":
                return L.Power(*map(term, part.parts))
        raise Unreadable(
            f"{part.span.text} is not a size", part.span, "a size is made of letters and whole numbers"
        )

    try:
        with located(syntax.span):
            return L.size_of(term(syntax)), tuple(uses)
    except ShapeClash as clash:
        raise Unreadable(clash.message, clash.span) from None


def _dimension(context: Context, meaning: Meaning, span: Span) -> tuple[Size, tuple[Use, ...]]:
    session = context.session
    if meaning.definition:
        then = session.context(meaning.definition.when)
        body = meaning.definition.body
        found, uses = size(then, then.parser().parse(body, span))
        return found, (meaning, *uses)
    if meaning.sizes:
        raise Unreadable(f"{meaning.name.latex} is no dimension", span)
    if not meaning.is_declared:
        session.sizes[meaning] = None
        context.require_scalar(value(context, meaning, span), "a size", span)
    return Size.of(meaning.name.latex + "'" * (int(meaning.tag or 1) - 1) * meaning.is_dimension), (meaning,)


# Definitions


def _defined(context: Context, meaning: Meaning, span: Span) -> Draft:
    """Under a binder, a definition may follow the bound symbol or keep the value that it has outside."""
    outside = _outside(context.session, meaning, span)
    moved = [varying for varying in context.varying if varying.meaning in outside.uses]
    if not moved:
        return outside
    definition = meaning.definition
    *_, last = split(definition.body if definition else (), "+")
    is_model = outside.is_random or (
        len(last) < len(definition.body if definition else ()) and _is_name(context, last)
    )
    ambiguity, fixed = choices.held_fixed(meaning.name.latex, is_model=is_model)
    if context.session.chooser.choose(ambiguity) != fixed:
        return _unfolded(context, meaning, {}, span)
    for varying in moved:
        varying.is_fresh = varying.holds = True
    return outside


def _is_name(context: Context, items: Items) -> bool:
    return context.parser().lexicon.lone_name(items) is not None


def _outside(session: Session, meaning: Meaning, span: Span) -> Draft:
    if meaning in session.memo:
        return session.memo[meaning]
    if session.is_probing:
        known = session.table.finished.get(meaning)
    else:
        known = session.finished(meaning, lambda own: _unfolded(own.context(0), meaning, {}, span))
    if known and known.draft:
        session.doubts += known.doubts
        session.caveats += known.caveats
        return session.memo.setdefault(meaning, known.draft)
    return _unfolded(session.context(0), meaning, {}, span)


def inside(context: Context, definition: Definition, indices: dict[str, Draft]) -> Context:
    """Where the body of a definition is read."""
    return Context(context.session, definition.when, definition.pinned, indices, context.varying, None)


def _unfolded(context: Context, meaning: Meaning, indices: dict[str, Draft], span: Span) -> Draft:
    session, definition = context.session, meaning.definition
    key = (meaning, context.varying, *indices.items()) if context.varying or indices else meaning
    if definition is None or key in session.memo:
        return session.memo[key]
    within = inside(context, definition, indices)
    if not indices and any(letter in INDEX_LETTERS for letter in meaning.name.script_letters):
        within = replace(within, free_indices=session.free_indices)
    had_clash = context.solver.clash is not None
    body = within.read(definition.body)
    shape, uses = declared_shape(context, meaning) if meaning.sizes is not None else (body.shape, ())
    context.require(
        body, shape, f"the definition is {{}}, but {_escaped(meaning)} is declared {{}}", body.span
    )
    if context.solver.clash and not had_clash:
        session.doubts.append(f"the definition of {meaning.name.latex} does not fit the shapes")
    if meaning.is_random and not body.is_random:
        session.distrust(f"{meaning.name.latex} is random, but nothing in its definition is")

    def named(term: Term) -> Term:
        is_changed = indices or any(varying.is_fresh for varying in context.varying if varying in body.uses)
        return term if is_changed else L.Defined(meaning.name.latex, term)

    draft = node(named, shape, span, body)
    return session.memo.setdefault(
        key, replace(draft, uses=tuple(dict.fromkeys((meaning, *uses, *body.uses))))
    )


def _escaped(meaning: Meaning) -> str:
    return meaning.name.latex.replace("{", "{{").replace("}", "}}")


def _member(context: Context, family: Meaning, definition: Definition, item: Item, span: Span) -> Draft:
    """One of the rows or columns of a matrix, or of the terms that r_i := ... defines."""
    if not definition.slices:
        return _unfolded(context, family, {definition.index: _index(context, item)}, span)
    matrix = inside(context, definition, {}).read(definition.body)
    orientation, _, is_transposed = definition.slices.partition(" ")
    if orientation == "rows":
        matrix = node(L.Transpose, matrix.shape.T, span, matrix)
    position = _position(context, (item,), matrix.shape.cols)
    stem = (
        replace(family.name, below=())
        if texts(family.name.below) == ("?",)
        else replace(family.name, above=())
    )
    column = node(
        lambda of, at: L.Column(stem.latex, of, at), Shape(matrix.shape.rows, ONE), span, matrix, position
    )
    column = replace(column, uses=(family, *column.uses))
    return node(L.Transpose, column.shape.T, span, column) if is_transposed else column


# Entries


def _entry_of_name(context: Context, name: Name, span: Span, when: int) -> Draft | None:
    """v_i and A_{ij} of a declared v and A, and x_{ij} of X."""
    stem = replace(name, below=())
    if not name.below or name.applied:
        return None
    for positions in _splits(name.below):
        if len(positions) > 2 or not all(_is_position(context, position) for position in positions):
            continue
        is_bound = all(texts(position)[0] in context.indices for position in positions)
        if name.is_bold and not is_bound and len(positions) == 1 and not name.is_capital:
            continue  # a bold x_i is one of many vectors
        for candidate in _twins(context, stem, when) + (
            _twins(context, stem.capital(), when) if positions[1:] else []
        ):
            whole = value(context, candidate, span)
            shape = context.shape(whole)
            is_vector = ONE in shape or (
                bool(context.solver.unknowns(*shape))
                and not positions[1:]
                and is_bound
                and not name.is_capital
            )
            if shape.is_scalar or is_vector == bool(positions[1:]):
                continue
            is_sure = is_bound or all(texts(position)[0] in "ij" for position in positions)
            if not is_sure and context.choose(choices.SEPARATE):
                return None
            if name.is_bold and not name.is_capital:
                context.session.doubts.append(
                    f"{name.latex} is read as an entry, but is written like a vector"
                )
            return _entry(context, whole, positions, span)
    return None


def _twins(context: Context, name: Name, when: int) -> list[Meaning]:
    bold = replace(name, head=replace(name.head, font="bold"))
    found = (context.table.declared(twin, when) for twin in (name, bold))
    return list(dict.fromkeys(meaning for meaning in found if meaning))


def _splits(below: Items) -> list[list[Items]]:
    """The subscript as positions. 12 is one of a vector, or two of a matrix."""
    digits = [
        (replace(item, text=digit),) if item.kind is Kind.NUMERAL else (item,)
        for item in below
        for digit in (item.text if item.kind is Kind.NUMERAL else "_")
    ]
    return [positions_in(below), *([digits] if "," not in texts(below) else [])]


def _is_position(context: Context, items: Items) -> bool:
    if len(items) != 1:
        return False
    (item,) = items
    if item.kind is Kind.NUMERAL:
        return item.text.isdigit() and int(item.text) > 0
    is_free = item.text in INDEX_LETTERS and not context.table.declared(Name(item), context.when)
    return item.kind is Kind.LETTER and (item.text in context.indices or is_free)


def _index(context: Context, item: Item) -> Draft:
    if item.text in context.indices:
        return context.indices[item.text]
    if context.free_indices is None:
        raise Unreadable(f"the index {item.text} is free in a definition", item.span)
    if item.text not in context.free_indices:
        context.free_indices[item.text] = new_index(context, item.text, context.solver.unknown(), item.span)
    return context.free_indices[item.text]


def new_index(context: Context, letter: str, last: Size, span: Span) -> Draft:
    context.session.ranges.append((last, span))
    return Draft(SCALAR, lambda: L.Index(letter, context.size_term(last)), span, last=last)


def _position(context: Context, items: Items, last: Size) -> Draft:
    solver, (item, *_) = context.solver, items
    if item.kind is Kind.NUMERAL:
        return node(lambda: L.number(int(item.text)), SCALAR, item.span)
    index = _index(context, item)
    if index.last is not None:
        ranges = solver.size(index.last), solver.size(last)
        if ranges[0] != ranges[1] and not solver.unknowns(*ranges):
            message = f"{item.text} runs to {ranges[0]}, but there are {ranges[1]} positions here"
            raise Unreadable(message, item.span, "only whole ranges are checked")
        solver.equate([index.last], [last], solver.complain("the index does not fit", item.span))
    return index


def _entry(context: Context, whole: Draft, positions: Sequence[Items], span: Span) -> Draft:
    shape = context.solver.shape(whole.shape)
    one = node(lambda: L.number(1), SCALAR, span)
    if positions[1:]:
        at = [_position(context, position, last) for position, last in zip(positions, shape, strict=True)]
    elif shape.rows == ONE:
        at = [one, _position(context, positions[0], shape.cols)]
    else:
        context.require_column(whole, "one index", span)
        at = [_position(context, positions[0], shape.rows), one]
    draft = Draft(SCALAR, lambda: L.Entry(whole.term, at[0].term, at[1].term), span, uses_of([whole, *at]))
    return replace(draft, role="matrix entry" if positions[1:] else "entry")


@rule("entry")
def _entry_of_term(context: Context, syntax: Syntax) -> Draft:
    (whole,) = context.drafts(syntax)
    shape = context.shape(whole)
    for positions in _splits(syntax.script):
        fits = len(positions) == (1 if ONE in shape else 2) or (
            len(positions) == 1 and context.solver.unknowns(shape.cols)
        )
        if fits and not shape.is_scalar and all(_is_position(context, position) for position in positions):
            return replace(_entry(context, whole, positions, syntax.span), role="")
    place = extent(syntax.script) if syntax.script else syntax.span
    raise Unreadable(f"this subscript does not pick an entry of {context.solver.describe(shape)}", place)


def entry_of_operation(context: Context, syntax: Syntax) -> Draft | None:
    """A^T_{ij} and A^{-1}_{ij} may be entries of the transpose and of the inverse."""
    base = syntax.parts[0]
    is_inverse = syntax.kind == "power" and syntax.parts[1].kind == "negative"
    if base.kind != "symbol" or not base.named.below or not (is_inverse or syntax.kind == "transpose"):
        return None
    stem = replace(base.named, below=())
    if not context.table.declared(stem, context.when) or context.draft(base).role != "matrix entry":
        return None
    if (
        "," not in texts(base.named.below)
        and base.named.below[0].kind is Kind.NUMERAL
        and context.shape(value(context, context.table.meaning(stem, context.when), base.span)).rows.literal
        is None
    ):
        context.session.distrust(f"{base.span.text} is read as an entry, but may be a block")
    is_outer = (syntax.kind == "transpose" or base.text == "subscript last") != bool(
        context.choose(choices.ENTRY_FIRST)
    )
    if not is_outer:
        return None
    operation = replace(syntax, parts=(replace(base, name=stem), *syntax.parts[1:]), name=None)
    return context.draft(Syntax("entry", syntax.span, (operation,), script=base.named.below))
