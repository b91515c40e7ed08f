"""The statements that tell a reader what the printed symbols are."""

from __future__ import annotations

import re
from itertools import cycle, filterfalse
from typing import TypeAlias

from derive import language as L
from derive.language import Node, joint
from derive.language.ops.entrywise import is_unwritten
from derive.language.ops.recurrences import moved
from derive.language.printing.plain import TextPrinter
from derive.language.printing.printer import Printer
from derive.language.printing.renaming import Notation
from derive.language.printing.tex import LatexPrinter
from derive.language.unrolling import member

Named: TypeAlias = L.Symbol | L.Dimension | L.Defined | L.Function | L.Column | L.Iterate | L.AbstractFunction
_HOLE = re.compile(r"\\cdot(?:[-+]\d+)?")  # in the name of a family


def named_parts(*nodes: Node) -> tuple[Named, ...]:
    """What needs an introduction, each after all that it is made of. A dimension in a shape needs none."""
    members = {part: each for node in nodes for part in node.parts if (each := _general_member(part))}
    nodes = tuple(L.replace(node, members) for node in nodes) if members else nodes
    parts = dict.fromkeys(part for node in nodes for part in node.parts if not is_unwritten(part))
    symbols = [part for part in parts if isinstance(part, L.Symbol)]
    functions = [part for part in parts if isinstance(part, L.AbstractFunction)]
    sized = L.dimensions_of(*symbols, *functions)
    dimensions = [part for part in L.dimensions_of(*nodes) if part not in sized]
    built: dict[object, Named] = {}
    symbols = [part for part in symbols if not joint.is_mass(part)]
    for part in filterfalse(joint.is_mass, parts):
        if isinstance(part, L.Defined | L.Function | L.Column):
            built.setdefault((part.name, part.of) if isinstance(part, L.Column) else part, part)
        elif isinstance(part, L.Iterate):
            built.setdefault(frozenset(each.name for each in part.body.updates), part)
    return (*symbols, *dimensions, *functions, *built.values())


def shown_parts(*nodes: Node) -> tuple[Named, ...]:
    """The named parts for a person to read: a sample is introduced by a member, and not as a matrix."""
    named = named_parts(*nodes)
    samples = {part.of: part for part in named if isinstance(part, L.Column) and _is_family(part.of)}
    return tuple(
        L.Symbol(_HOLE.sub("i", part.name), *map(L.size_term, samples[part].shape))
        if part in samples
        else part
        for part in named
        if not (isinstance(part, L.Column) and part.of in samples)
    )


def _is_family(term: L.Term) -> bool:
    return isinstance(term, L.Symbol) and len(_HOLE.findall(term.name)) == 1


def _general_member(part: Node) -> L.Symbol | None:
    """xᵢ for a named member such as xₖ₊₁. That a family is held in one matrix is no concern of a reader."""
    if not isinstance(part, L.Defined) or joint.is_mass(part) or len(symbols := L.free_symbols(part)) != 1:
        return None
    start, *rest = _HOLE.split(symbols[0].name)
    if not rest or not part.name.startswith(start.rstrip("{")) or part.body.children[:1] != symbols:
        return None
    name = start + "".join(index + after for index, after in zip(cycle("ijkl"), rest))
    return L.Symbol(name, *map(L.size_term, part.shape))


def definition(part: Named, notation: Notation | None = None, *, unicode: bool = False) -> str:
    """The shape of a symbol, the body of a name, or whose rows a column stands for: typeset, or as text."""
    return _introduce(part, TextPrinter() if unicode else LatexPrinter(notation))


def declarations(*claims: L.Claim, notation: Notation | None = None) -> tuple[str, ...]:
    """The `% verify:` statements, in order, under which the printed claims read back as they are."""
    given = tuple(dict.fromkeys(statement for claim in claims for statement in claim.given))
    nodes = (*given, *(claim.written for claim in claims))
    printer = LatexPrinter(notation, comment=True)
    printer.notation.require_faithful(*nodes)
    named = named_parts(*nodes)
    meanings: dict[tuple[str, bool], Named] = {}
    for part in named:
        if meanings.setdefault((part.name, isinstance(part, L.Column)), part) is not part:
            raise L.Unsupported(f"two different things are both written {part}; rename one of them")
    shapes = [_introduce(part, printer) for part in named if isinstance(part, L.Symbol | L.Dimension)]
    built = (part for part in named if not isinstance(part, L.Symbol | L.Dimension))
    bodies = [line for part in built for line in _equations(part, printer) or [_introduce(part, printer)]]
    stated = filterfalse(joint.positive_mass, given)  # a reader takes masses and widths for positive
    return (*shapes, *bodies, *map(printer.node, stated))


def _equations(part: Named, printer: Printer) -> list[str]:
    """The starts and the updates of a recurrence."""
    if not isinstance(part, L.Iterate):
        return []
    over, found = part.variable, []
    for each in part.body.updates:
        lags = zip(range(-len(each.starts), 0), each.starts, strict=True)
        for at, value in (*((moved(over.start, lag), start) for lag, start in lags), (over, each.step)):
            sides = printer.term(member(part, each.name, at)), printer.term(value)
            is_free = len({side.replace("{", "").replace("}", "") for side in sides}) == 1  # x₀ starts as x₀
            found += [] if is_free else [" := ".join(sides)]
    return found


def _introduce(part: Named, printer: Printer) -> str:
    if isinstance(part, L.Iterate):
        return printer.words(", ").join(_equations(part, printer))
    if isinstance(part, L.AbstractFunction):
        *domain, target = (_space(shape, printer) for shape in (*part.type.parameters, part.type.result))
        factors = f" {printer.sign('×')} ".join(domain)
        return f"{printer.name(part.name)} : {factors} {printer.sign('→')} {target}"
    if isinstance(part, L.Defined | L.Function):
        return f"{printer.node(part)} := {printer.term(part.body)}"
    if isinstance(part, L.Column):
        at = part.col if isinstance(part.col, L.Index) else L.Index("i", L.size_term(part.of.shape.cols))
        column = L.Column(part.name, part.of, at)
        if isinstance(part.of, L.Transpose):
            return printer.term(column.T) + printer.words(" are the rows of ") + printer.term(part.of.of)
        return printer.term(column) + printer.words(" are the columns of ") + printer.term(part.of)
    if isinstance(part, L.Dimension) and (natural := L.Natural.before(part.name)):
        return f"{printer.term(natural)} {printer.sign('∈')} {printer.below(printer.sign('ℕ'), '0')}"
    space = printer.sign("ℕ") if isinstance(part, L.Dimension) else _space(part.shape, printer)
    return f"{printer.term(part)} {printer.sign('∈')} {space}"


def _space(shape: L.Shape, printer: Printer) -> str:
    return printer.sign("ℝ") if shape.is_scalar else printer.above(printer.sign("ℝ"), printer.size(shape))
