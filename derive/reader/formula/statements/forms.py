"""Statements written as formulas: shapes, definitions, laws and relations."""

import re
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from derive.reader.formula.elaboration import samples
from derive.reader.formula.elaboration.context import current_context
from derive.reader.formula.elaboration.facts import IN_HALF_LINE
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing import primaries
from derive.reader.formula.parsing.items import (
    Item,
    ItemKind,
    Items,
    cut_at_gaps,
    extent,
    is_squared,
    numeral,
    split,
    texts,
    unbraced,
    written,
)
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.named_laws import written_law
from derive.reader.formula.parsing.names import HEADS, Name, take_subscript
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import BRACKETS, SIGNS
from derive.reader.formula.results import StatementOrigin, Usage
from derive.reader.formula.standalone import first_reading
from derive.reader.formula.statements import (
    conditionals,
    counting,
    declarations,
    events,
    functions,
    named_laws,
)
from derive.reader.formula.statements.heads import head_of, is_part
from derive.reader.formula.statements.hypotheses import suppose
from derive.reader.formula.table import Table

_VERBS = (*SIGNS, ":=", r"\in", r"\sim", r"\perp")
_NORMAL = (r"\mathcal{N}", "N", r"\mathscr{N}", "Normal", "MVN")
_IID = re.compile(r"[{.]*i[. ]*i[. ]*d[.}]*", re.IGNORECASE)
_INTERVALS = {"(": "><", "[": "≥≤", "(]": ">≤", "[)": "≥<"}
_BINARY = (r"\{0,1\}", r"\{-1,1\}", r"\{1,-1\}", r"\{\pm1\}")  # of labels and signs
_ORDERS = {"": "", "+": "≥", r"\ge0": "≥", "++": ">", ">0": ">"}


def stated(table: Table, items: Items, origin: StatementOrigin) -> None:
    if events.stated(table, items, origin):
        return
    if ":" in texts(items) and len(typed := split(items, ":", r"\to")) == 3 and all(typed):
        functions.declare_type(table, typed[0], typed[1], typed[2], origin)
        return
    verbs = tuple(item.text for item in items if item.kind is ItemKind.SIGN and item.text in _VERBS)
    match verbs, split(items, *verbs):
        case (r"\perp", r"\perp"), [left, (), right] if left and r"\mid" in texts(right):
            conditionals.independent(table, left, right, origin)
        case (r"\perp",), [left, right] if left and r"\mid" in texts(right):
            conditionals.independent(table, left, right, origin)
        case (r"\sim",), [subject, law] if law and r"\mid" in texts(subject):
            conditionals.distributed(table, subject, law, origin)
        case (r"\perp", r"\perp"), [left, (), right] if left and right:
            suppose(table, "independent", (left, right), origin)
        case _, parts if not verbs or not all(parts):
            help = r"write, say, `X \in \mathbb{R}^{n \times d}` or `A is symmetric`"
            raise Unreadable("this is no statement", extent(items) if items else origin.span, help)
        case (":=",), [lhs, rhs]:
            defined(table, lhs, rhs, origin, is_explicit=True)
        case (":=", r"\in"), [lhs, rhs, space]:
            _membership(table, lhs, space, origin)
            table.now += 1
            defined(table, lhs, rhs, origin, is_explicit=True)
        case (r"\in",), [subjects, space]:
            _membership(table, subjects, space, origin)
        case (r"\sim",), [subject, law] if law and conditionals.is_density(subject):
            conditionals.note_law(table, subject, law, origin)
        case (r"\sim",), [subjects, law]:
            conditionals.note_law(table, subjects, law, origin)
            distributed(table, _listed(subjects), law, origin)
        case _, parts if all(verb in SIGNS for verb in verbs) and _is_chain(
            lists := list(map(_listed, parts))
        ):
            for verb, sides in zip(verbs, pairwise(lists), strict=True):
                for pair in product(*sides):
                    table.now += 1
                    suppose(table, SIGNS[verb], pair, origin)
        case _:
            raise Unreadable("this statement is not read", extent(items), "state one thing at a time")


def _is_chain(sides: list[list[Items]]) -> bool:
    r"""Whether at most one end is a list, as in `a, b > 0`. `a = b \quad c = d` is two statements."""
    if not all(len(side) == 1 and len(cut_at_gaps(side[0])) == 1 for side in sides[1:-1]):
        return False
    return len(sides[0]) == 1 or len(sides[-1]) == 1


def _listed(items: Items) -> list[Items]:
    if not all(parts := split(items, ",")):
        raise Unreadable("a symbol is missing in this list", extent(items))
    return parts


def defined(table: Table, lhs: Items, rhs: Items, origin: StatementOrigin, *, is_explicit: bool) -> None:
    """Enter a definition. With a left side that is no name, such as `A^{-1}` or `y_i`, it is a hypothesis."""
    head = head_of(table, lhs, rhs, is_explicit=is_explicit)
    is_indexed = head and not head.parameters and texts(head.name.below[:1]) in (("i",), ("j",))
    if head is None or (is_indexed and is_part(table, head.name)):
        suppose(table, "=", (lhs, rhs), origin)
    elif is_indexed and _is_bold_entry(table, head.name, rhs):
        suppose(table, "=", ((replace(lhs[0], font=""), *lhs[1:]), rhs), origin)
    else:
        declarations.define(table, head, rhs, origin, is_explicit=is_explicit)


def _is_bold_entry(table: Table, name: Name, value: Items) -> bool:
    """A bold x_i is a vector of its own, unless it is made a scalar."""
    has_whole = name.is_bold and table.declared(name.stem, table.now) is not None
    return has_whole and first_reading(table, value).shape.is_scalar


def distributed(table: Table, subjects: list[Items], law: Items, origin: StatementOrigin) -> None:
    if law[0].kind is ItemKind.SCRIPT and _IID.fullmatch(written(law[0].items, plain=True)):
        identically_distributed(table, subjects, "each", law[1:] or law, origin)
        return
    for subject in subjects:
        if named := named_laws.other_than_normal(law):
            named_laws.distributed(table, subject, named, origin)
        else:
            _declare_size(table, subject, law, origin)
            _declare_stacked(table, subject, origin)
            suppose(table, "normal", (subject, *_normal_moments(law)), origin)


def identically_distributed(
    table: Table, subjects: list[Items], which: str, law: Items, origin: StatementOrigin
) -> None:
    """`which` is "rows", "columns" or "entries" of each subject, or "each" for the subjects themselves."""
    is_joint = which == "each" and len(subjects) > 1
    if not law and (is_joint or which in ("rows", "columns")):
        raise Unreadable("only the entries of a symbol can be i.i.d. without a normal law", origin.span)
    named = named_laws.other_than_normal(law) if law and which in ("each", "entries") else None
    for subject in subjects:
        if named:
            named_laws.identically_distributed(table, subject, which, named, origin)
            continue
        name = Lexicon(table, table.now).lone_name(subject)
        if not law and which == "each" and name and name.script_letters and not is_part(table, name):
            suppose(table, samples.IID, (subject,), origin)
            continue
        form, moments = (which, _normal_moments(law)) if law else ("i.i.d.", ())
        suppose(table, form, (subject, *moments), origin)
    if is_joint:
        suppose(table, "independent", subjects, origin)


def _declare_size(table: Table, subject: Items, law: Items, origin: StatementOrigin) -> None:
    """The d of N_d(μ, Σ) or N(μ, σ²I_d) is the length of the subject, and the σ of σ² is a scalar."""
    if not (named := written_law(law)):
        return
    below = next((unbraced(item.items) for item in law if item.text == "_"), ())
    if (
        not below
        and texts(named.parameters[-1][-2:]) == ("I", "_")
        and "+" not in texts(named.parameters[-1])
    ):
        is_bare = (lone := current_context(table).lexicon.lone_name(subject)) is not None and not lone.below
        below = unbraced(named.parameters[-1][-1].items) if is_bare and len(named.parameters[-1]) < 5 else ()
    sizes = [(subject, primaries.sizes(current_context(table).parser(), below))] if below else []
    variance = named.parameters[-1]
    ends = (end for end in (2, 3) if is_squared(variance[:end]) and variance[0].text in (r"\sigma", r"\tau"))
    end = next(ends, 0)
    is_number = end == len(variance) or (len(variance) == 1 and variance[0].kind is ItemKind.NUMERAL)
    sizes += [(variance[: end - 1], ())] if end else []
    if is_number and not below and (lone := current_context(table).lexicon.lone_name(subject)):
        is_array = lone.is_bold or table.meaning(lone, table.now).usage & Usage.ARRAY
        is_scalar = lone.is_capital and not (is_array or lone.below)
        sizes += [(subject, ()), (named.parameters[0], ())] if is_scalar else []
    for items, size in sizes:
        head = head_of(table, items)
        is_plain = head and not (
            head.parameters or is_part(table, head.name) or "i" in texts(head.name.below)
        )
        if head and is_plain and not table.meaning(head.name, table.now).is_declared:
            if size:
                declarations.declare(table, head.name, size, origin)
            else:
                named_laws.imply_scalar(table, head.name, origin)


def _declare_stacked(table: Table, subject: Items, origin: StatementOrigin) -> None:
    """A law of a stack of symbols makes each of them random."""
    if subject[0].kind in HEADS:
        return
    parts = [*current_context(table).parse(subject).walk()]
    if all(part.kind in ("symbol", "bracket", "block", "row", "transpose") for part in parts):
        for name in (part.named for part in parts if part.kind == "symbol"):
            if not ((meaning := table.meaning(name, table.now)).definition or is_part(table, name)):
                declarations.make_random(table, meaning, origin)


def _normal_moments(law: Items) -> list[Items]:
    """The mean and the covariance. A subscript may give the size, but in N_+ it truncates the law."""
    *name, bracket = (law[0], *(item for item in law[1:] if item.text != "_" or not _is_size(item.items)))
    moments = split(bracket.items, ",", ";") if bracket.text in BRACKETS else []
    if "".join(texts(name)) not in _NORMAL or len(moments) != 2 or not all(moments):
        raise Unreadable("this law is not read", extent(law), "state the moments that the steps need")
    return moments


def _is_size(subscript: Items) -> bool:
    return subscript[0].kind in (ItemKind.LETTER, ItemKind.NUMERAL)


class _DeclaredSet(NamedTuple):
    sizes: tuple[Syntax, ...] | None  # None for the whole numbers
    facts: tuple[tuple[str, tuple[Items, ...]], ...] = ()  # each a form, and its parts after the subject
    is_complex: bool = False
    is_integer: bool = False  # and not surely positive


def _membership(table: Table, subjects: Items, written_space: Items, origin: StatementOrigin) -> None:
    values = written(written_space).replace("+", "")
    is_member = all(texts(each[1:]) == ("_",) for each in _listed(subjects))
    is_sign = "0" not in values and written(subjects).islower()  # a lone y ∈ {0, 1} is the support of a law
    is_binary = values in _BINARY and (is_member or is_sign)
    space = _DeclaredSet(()) if is_binary else _space(table, written_space)
    for subject in _listed(subjects):
        head = head_of(
            table, subject[:-1] if is_squared(subject) and not space.sizes else subject, is_explicit=True
        )
        if head is None:
            raise Unreadable("only a symbol can be given a shape", extent(subject))
        name = replace(head.name, applied=subject[-1:]) if head.parameters else head.name
        if space.sizes is None and space.is_integer:
            counting.declare_integer(table, name, origin)
        elif space.sizes is None:
            declarations.declare_dimension(table, name)
        else:
            declarations.declare(table, name, space.sizes, origin)
        if space.is_complex:
            old = table.meaning(name, table.now)
            table.amend(old, replace(old, usage=old.usage | Usage.COMPLEX))
        for form, parts in space.facts:
            suppose(table, form, (subject, *parts), origin)
        if is_binary:
            span = extent(subject)
            square = (*subject, Item(ItemKind.SCRIPT, "^", span, numeral("2", span)))
            suppose(table, "=", (square, subject if "0" in values else numeral("1", span)), origin)


def _space(table: Table, written_space: Items) -> _DeclaredSet:
    first, *marks = written_space
    is_interval = first.kind is ItemKind.GROUP and first.text in _INTERVALS and not marks
    if is_interval and len(ends := _listed(first.items or written_space)) == 2:
        bounds = zip(_INTERVALS[first.text], ends, strict=True)
        return _DeclaredSet((), tuple((sign, (end,)) for sign, end in bounds if r"\infty" not in texts(end)))
    letter = first.text.removeprefix(r"\mathbb{").removesuffix("}").replace(r"\Re", "R")
    below = "".join(texts(take_subscript(marks)))
    above = unbraced(marks[0].items) if marks else ()
    if letter == "N" and below == "0":
        below = r"\ge0"
    if texts(above) == ("+",):
        if letter == "R" and not below:
            return _DeclaredSet((), ((IN_HALF_LINE, (numeral("0", first.span),)),))
        below, above = "+", ()
    if texts(marks) in ((), ("^",)) and below in _ORDERS:
        sizes = primaries.sizes(current_context(table).parser(), above)
        order, zero = _ORDERS[below], (numeral("0", first.span),)
        if letter == "R" and not (order and sizes):
            return _DeclaredSet(sizes, ((order, zero),) if order else ())
        if first.text == r"\mathbb{C}" and not order:
            return _DeclaredSet(sizes, is_complex=True)
        if letter == "S" and len(sizes) == 1 and (order or texts(above[-2:]) != ("-", "1")):  # or a sphere
            return _DeclaredSet(
                sizes * 2, (({"≥": "⪰", ">": "≻"}[order], zero) if order else ("symmetric", ()),)
            )
        if not sizes and letter in ("N", "Z") and (below == r"\ge0" or (letter, below) == ("Z", "")):
            return _DeclaredSet(None, (("≥", zero),) if below else (), is_integer=True)
        if not sizes and letter in ("N", "Z"):
            return _DeclaredSet(None)
    help = r"write \mathbb{R}, \mathbb{R}^n or \mathbb{R}^{n \times d}"
    raise Unreadable("this set is not read", extent(written_space), help)
