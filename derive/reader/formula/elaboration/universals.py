"""A relation that is stated for all values of some symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from derive import language as L
from derive.language import ONE, SCALAR, Shape
from derive.language.convexity import recognised
from derive.reader.formula.elaboration import functions, symbols
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing import primaries
from derive.reader.formula.parsing.items import Items, extent, split, texts, unbraced
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import SIGNS
from derive.reader.formula.typed import Typed, Varying, node

FOR_ALL = "for all "  # and then the sign
_REALS = (r"\mathbb{R}", "R", r"\Re")
_INTERVALS = {"(": "><", "[": "≥≤", "(]": ">≤", "[)": "≥<"}

Relate = Callable[[Context, Items, str, Items], Typed]


def sizes_of(context: Context, space: Items) -> tuple[Syntax, ...]:
    """The sizes of ℝ, ℝⁿ or ℝⁿˣᵈ."""
    if not space or space[0].text not in _REALS or texts(space[1:]) not in ((), ("^",)):
        raise Unreadable("only a whole real space is read here", extent(space) if space else None)
    above = unbraced(space[1].items) if space[1:] else ()
    if texts(above) == ("+",):
        raise Unreadable("only a whole real space is read here", extent(space))
    return primaries.sizes(context.parser(), above)


def shape_of(context: Context, sizes: Sequence[Syntax]) -> Shape:
    rows, cols, *_ = *(symbols.size(context, each)[0] for each in sizes), ONE, ONE
    return Shape(rows, cols)


def variables(context: Context, stated: Items) -> list[Name]:
    """None for the conditions after a colon."""
    if stated[0].text == ":":
        return []
    names = [context.lexicon.lone_name(each) for each in split(split(stated, r"\in", *SIGNS)[0], ",") if each]
    if not names or not all(name and not name.script_letters for name in names):
        raise Unreadable('"for all" is read of plain symbols', extent(stated))
    return [name for name in names if name]


def statement(context: Context, sign: str, parts: Sequence[Items], relate: Relate) -> Typed:
    lhs, rhs, *ranges = parts
    bound: list[Varying] = []
    limits: list[tuple[Items, str, Items]] = []
    for stated in ranges:
        limits += _conditions(stated[1:]) if stated[0].text == ":" else ()
        for name in variables(context, stated):
            shape, bounds = _domain(context, stated, name)
            bound.append(
                Varying(context.table.meaning(name, context.when), shape, is_fresh=True, is_own=True)
            )
            limits += ((name.items, order, end) for order, end in bounds)
    inner = context.binding(*bound)
    body, *where = (relate(inner, *each) for each in ((lhs, sign, rhs), *limits))
    for varying in bound:
        functions.check_dependence(context, varying, body, '"for all"')
    _require_no_hidden_dependence(inner, sign, (lhs, rhs), bound)
    used = [each for each in bound if any(each in typed.uses for typed in (body, *where))]
    if not used:
        raise Unreadable('the statement holds none of the symbols after "for all"', body.span)
    points = [symbols.variable(inner, each, body.span) for each in used]

    def build(said: L.Statement, *rest: L.Node) -> L.Statement:
        conditions = tuple(each for each in rest if isinstance(each, L.Statement))
        variables = [each for each in rest if isinstance(each, L.Symbol)]
        return recognised(L.ForAll.over(variables, said, conditions))

    typed = node(build, SCALAR, body.span, body, *where, *points)
    return replace(typed, uses=tuple(use for use in typed.uses if use not in bound))


def _conditions(listed: Items) -> Iterator[tuple[Items, str, Items]]:
    for condition in split(listed, ","):
        signs, sides = [SIGNS[text] for text in texts(condition) if text in SIGNS], split(condition, *SIGNS)
        if not (signs and all(sides)):
            raise Unreadable("this condition is not read", extent(listed) if listed else None)
        yield from zip(sides, signs, sides[1:], strict=False)


def _open_shape(context: Context, name: Name) -> Shape:
    """The shape that the letter is declared with, or else the one that the relation needs."""
    if (meaning := context.table.declared(name, context.when)) and meaning.sizes is not None:
        return symbols.declared_shape(context, meaning)[0]
    context.state.free_sizes += (shape := context.solver.unknown_shape())
    return shape


def _domain(context: Context, stated: Items, name: Name) -> tuple[Shape, list[tuple[str, Items]]]:
    """The shape of a variable, and each bound on it."""
    marks, (_, *rest) = (
        [text for text in texts(stated) if text in (r"\in", *SIGNS)],
        split(stated, r"\in", *SIGNS),
    )
    if not marks:
        return _open_shape(context, name), []
    if marks[1:] or not rest[0]:
        raise Unreadable("this range is not read", extent(stated))
    if marks[0] in SIGNS and SIGNS[marks[0]] == "≠":
        return _open_shape(context, name), [("≠", rest[0])]
    if marks[0] in SIGNS:
        return SCALAR, [(SIGNS[marks[0]], rest[0])]
    (first, *others) = rest[0]
    if first.text in _INTERVALS and not others and len(ends := split(first.items, ",")) == 2 and all(ends):
        bounds = zip(_INTERVALS[first.text], ends, strict=True)
        return SCALAR, [(order, end) for order, end in bounds if r"\infty" not in texts(end)]
    return shape_of(context, sizes_of(context, rest[0])), []


def _require_no_hidden_dependence(
    context: Context, sign: str, sides: Sequence[Items], bound: Sequence[Varying]
) -> None:
    """In "E[g] = ∇f(x) for all x" and in "y = Ax for all x", g and y change with x unseen."""
    for side in sides:
        typed = context.read(side)
        is_still = sign == "=" and typed.meanings and not any(each in typed.uses for each in bound)
        outside = (context.elaborate(part) for part in _outside_arguments(context.parse(side)))
        if is_still or any(each.is_random for each in outside):
            raise Unreadable(f'{typed.span.text} may change with the symbols after "for all"', typed.span)


def _outside_arguments(syntax: Syntax) -> Iterator[Syntax]:
    return (part for part in syntax.walk() if part.kind == "symbol" and not part.named.applied)
