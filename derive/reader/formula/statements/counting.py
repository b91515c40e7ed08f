"""Whole numbers. An integer from 1 is a dimension, and one from 0 a natural number."""

from dataclasses import replace

from derive.language.terms import SCALAR_ORDERS
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import Items
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.vocabulary import COUNTING_LETTERS
from derive.reader.formula.results import StatementOrigin
from derive.reader.formula.statements import declarations
from derive.reader.formula.table import Table


def declare_integer(table: Table, name: Name, origin: StatementOrigin) -> None:
    if not (old := table.meaning(name, table.now)).is_dimension:
        if old.sizes != () and not old.definition:
            declarations.declare(table, name, (), origin)
        old = table.meaning(name, table.now)
        table.amend(old, replace(old, is_integer=True))
        apply_bounds(table)


def apply_bounds(table: Table) -> None:
    """After `k ≥ 0`, a k that ends a range may be 0, also where nothing says that it is an integer."""
    lexicon = Lexicon(table, table.now)
    orders = [fact for fact in table.hypotheses() if fact.form in SCALAR_ORDERS]
    bounds: dict[str, tuple[Name, list[tuple[Items, bool]]]] = {}
    for fact in orders:
        larger, smaller = fact.parts if fact.form in "≥>" else fact.parts[::-1]
        if (name := lexicon.lone_name(larger)) and _may_count(table.meaning(name, table.now), fact.when):
            bounds.setdefault(name.key, (name, []))[1].append((smaller, fact.form in "<>"))
    for name, below in [*bounds.values()] * min(len(bounds), 3):  # n ≥ d ≥ 1 reaches n through d
        old = table.meaning(name, table.now)
        floors = [
            least + is_strict for side, is_strict in below if (least := _least(lexicon, side)) is not None
        ]
        if not floors or (old.is_dimension and not old.is_natural):
            continue
        new = replace(old, is_natural=max(floors) == 0)
        if old.is_integer and not (old.is_random or old.definition):
            new = replace(new, sizes=None, is_dimension=True, is_implied=False)
        if (new.is_natural, new.is_dimension) != (old.is_natural, old.is_dimension):
            table.amend(old, new)


def _may_count(meaning: SymbolInfo, when: int) -> bool:
    is_usual = meaning.is_scalar and meaning.name.key in COUNTING_LETTERS
    return meaning.since <= when and (meaning.is_integer or is_usual)


def _least(lexicon: Lexicon, side: Items) -> int | None:
    """A lower bound on a sum of numerals and whole numbers."""
    total = 0
    for item in side:
        meaning = lexicon.table.meaning(Name(item), lexicon.when)
        if (item.text != "+" and not (item.text.isdigit() or meaning.is_dimension)) or meaning.definition:
            return None
        total += int(item.text) if item.text.isdigit() else meaning.is_dimension and not meaning.is_natural
    return total if all((at % 2 == 1) == (item.text == "+") for at, item in enumerate(side)) else None
