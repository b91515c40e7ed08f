"""Recognising a side that can be declared or defined: a name, or `f(x)`."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from derive.reader.formula.elaboration.context import current_context
from derive.reader.formula.errors import FormulaError
from derive.reader.formula.parsing.items import (
    Item,
    ItemKind,
    Items,
    extent,
    is_squared,
    leaves,
    split,
    texts,
    unbraced,
    written,
)
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.named_laws import density_length
from derive.reader.formula.parsing.names import HEADS, Name, is_transpose_mark
from derive.reader.formula.parsing.special import special_at
from derive.reader.formula.parsing.syntax import symbol
from derive.reader.formula.parsing.vocabulary import FUNCTION_WORDS
from derive.reader.formula.table import Table

_SQUARED_BY_NAME = (r"\sigma", "s")


class Head(NamedTuple):
    name: Name
    parameters: tuple[Name, ...] = ()
    squared: tuple[int, ...] = ()


def head_of(table: Table, side: Items, value: Items = (), *, is_explicit: bool = False) -> Head | None:
    """The side as a lone name or f(x). Before := or ∈, any run of letters and most scripts make a name."""
    lexicon = Lexicon(table, table.now)
    items = (
        side if _is_error_function(lexicon, side, value) else _with_word(lexicon, unbraced(side), is_explicit)
    )
    word = "".join(texts(unbraced(side)[:-1]))
    if items and items[0].kind is ItemKind.OPERATOR and _is_own_version(lexicon, items, word, value):
        items = (Item(ItemKind.WORD, word, items[0].span, font=unbraced(side)[0].font), items[1])
    if not items or items[0].kind not in HEADS:
        return None
    if not is_explicit and (density_length(items, 0) or special_at(lexicon, items, 0)):
        return None  # the formula for a named density or a special function is a claim
    name, scripts, end = lexicon.name_at(items, 0)
    if scripts and not _are_part_of_name(
        lexicon, name, scripts, is_explicit or _is_variance(name, scripts, value)
    ):
        return None
    for script in scripts:
        name = name.with_script(script)
    if end == len(items):
        is_identity = name.letter == "I" and name.head.kind is ItemKind.LETTER and not lexicon.is_known(name)
        return Head(name) if is_explicit or not (is_identity or is_part(table, name)) else None
    if texts(items[end:]) not in (("(",), ("[",)):
        return None
    if r"\mid" in texts(items[end].items):
        return _conditional(table, items)
    parameters, squared = _parameters(lexicon, items[end])
    if not parameters or len({parameter.key for parameter in parameters}) < len(parameters):
        return None
    if lexicon.is_declared(whole := replace(name, applied=items[end:])) and not is_explicit:
        return Head(whole)
    if name.letter in ("p", "q") and name.is_bare and not (is_explicit or lexicon.is_known(name)):
        return Head(whole)  # p(z) is another density, and not p(x) at z
    if is_explicit or lexicon.is_function(name) or not lexicon.has_value(name):
        return Head(name, parameters, squared)
    return Head(name) if current_context(table).parse(items).kind == "symbol" else None  # θ̂(X, y)


def _is_own_version(lexicon: Lexicon, side: Items, word: str, value: Items) -> bool:
    """Whether `sign(x) = …` defines. Authors differ on sign(0), and give a sigmoid a slope of their own."""
    if word not in FUNCTION_WORDS or texts(side[1:]) != ("(",) or not value:
        return False
    own = {name.key for name in lexicon.lone_names(side[1])} | {"e"}
    if side[0].text in texts(lexicon.resolved(tuple(leaves(value)))):
        return False
    names = (name for name in names_in(lexicon.table, value) if name.head.kind is ItemKind.LETTER)
    has_cases = r"\left\{" in texts(value)
    return (side[0].text == "sign" and has_cases) or any(name.stem.key not in own for name in names)


def _is_variance(name: Name, scripts: list[Item], value: Items) -> bool:
    """The S² of a sum of squares is one name."""
    return name.letter == "S" and is_squared(tuple(scripts)) and r"\sum" in texts(list(leaves(value)))


def _conditional(table: Table, items: Items) -> Head | None:
    """Take p(x | w) as one name and not as a call, since p(w | x) is a different function."""
    try:
        syntax = current_context(table).parse(items)
    except FormulaError:
        return None
    is_plain = all(
        Lexicon(table, table.now).lone_name(part) for part in split(items[-1].items, ",", ";", r"\mid")
    )
    return Head(syntax.named) if is_plain and syntax.kind == "symbol" else None


def _is_error_function(lexicon: Lexicon, side: Items, value: Items) -> bool:
    """Whether `E(w) = value` defines a function: w is a fixed array, and the value a scalar in w."""
    if not value or texts(side) != ("E", "(") or side[0].font or not (names := lexicon.lone_names(side[1])):
        return False
    argument = lexicon.table.meaning(names[0], lexicon.when)
    if not argument.sizes or argument.is_random or names[0].key not in mentions(lexicon.table, value):
        return False
    context = current_context(lexicon.table)
    try:
        return context.shape(context.read(value)).is_scalar
    except FormulaError:
        return False


def _parameters(lexicon: Lexicon, bracket: Item) -> tuple[tuple[Name, ...], tuple[int, ...]]:
    """The names in the bracket, and the positions of those written σ². Empty unless all are names."""
    names, squared = [], []
    for slot, part in enumerate(split(bracket.items, ",", ";")):
        name = lexicon.lone_name(part)
        if name is None and is_squared(part) and (name := lexicon.lone_name(part[:-1])):
            squared.append(slot)
        if name is None or (slot in squared and name.letter not in _SQUARED_BY_NAME):
            return (), ()
        names.append(name)
    return tuple(names), tuple(squared)


def _with_word(lexicon: Lexicon, items: Items, is_explicit: bool) -> Items:
    """Join the leading letters into one word, as in `RSS(β)`, unless they are a product."""
    run = tuple(takewhile(lambda item: item.kind is ItemKind.LETTER, items))
    is_applied = texts(items[len(run) :]) == ("(",) and all(len(item.text) == 1 for item in run)
    if len(run) > 1 and (is_explicit or is_applied):
        unknown = [item for item in run if not lexicon.is_known(Name(item))]
        if unknown and (is_explicit or run[-1] in unknown):
            items = (Item(ItemKind.WORD, written(run), extent(run)), *items[len(run) :])
    return items if is_explicit and items and items[0].kind in HEADS else lexicon.resolved(items)


def _are_part_of_name(lexicon: Lexicon, name: Name, scripts: list[Item], is_explicit: bool) -> bool:
    above = [texts(script.items) for script in scripts]
    if "_" in texts(scripts) or len(scripts) > 1:
        return False
    if above == [("2",)] and name.letter in _SQUARED_BY_NAME and not lexicon.has_value(name):
        return True
    is_transposed = any(map(is_transpose_mark, scripts[0].items[-1:]))
    is_label = above[0] in ((), ("+",), (r"\dagger",), ("t",))
    return is_explicit and (is_label or not (is_transposed or lexicon.has_value(name)))


def is_part(table: Table, name: Name) -> bool:
    """Whether the name is an entry, a row or a column of something declared."""
    if not (name.below or name.above) or table.declared(name, table.now):
        return False
    try:
        return current_context(table).elaborate(symbol(name)).role != "symbol"
    except FormulaError:
        return True


def names_in(table: Table, items: Items) -> list[Name]:
    return [name for name, _ in Lexicon(table, table.now).occurrences(items)]


def mentions(table: Table, items: Items) -> tuple[str, ...]:
    """The keys of the names in a formula. The entry x_i also mentions x."""
    lexicon = Lexicon(table, table.now)
    keys = []
    for name in names_in(table, items):
        keys.append(name.key)
        if name.below and not lexicon.is_known(name) and lexicon.has_value(name):
            keys.append(name.stem.key)
    return tuple(dict.fromkeys(keys))
