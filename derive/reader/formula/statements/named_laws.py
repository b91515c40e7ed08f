"""Entering `X ∼ law` as a hypothesis, for the laws other than the normal one."""

from dataclasses import replace

from derive.reader.formula.elaboration.context import current_context
from derive.reader.formula.elaboration.law_statements import form_of
from derive.reader.formula.parsing.items import Items, texts
from derive.reader.formula.parsing.lexer import items_of
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.named_laws import WrittenLaw, written_law
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.vocabulary import INDEX_LETTERS
from derive.reader.formula.results import StatementOrigin
from derive.reader.formula.statements import declarations
from derive.reader.formula.statements.heads import is_part
from derive.reader.formula.statements.hypotheses import suppose
from derive.reader.formula.table import Table
from derive.reader.tokens import tokenize


def other_than_normal(law: Items) -> WrittenLaw | None:
    written = written_law(law)
    return written if written and written.family != "normal" and not written.point else None


def distributed(table: Table, subject: Items, law: WrittenLaw, origin: StatementOrigin) -> None:
    declare_symbols(table, subject, law, origin)
    suppose(table, form_of(law), (subject, *law.parameters), origin)


def declare_symbols(table: Table, subject: Items, law: WrittenLaw, origin: StatementOrigin) -> None:
    """The law says what its symbols are: its values and parameters are scalars, and trials are whole."""
    for at, part in enumerate((subject, *law.parameters) if law.family != "categorical" else ()):
        name = Lexicon(table, table.now).lone_name(part)
        if name is None or name.is_bold or name.below or is_part(table, name):
            continue
        old = table.meaning(name, table.now)
        if (law.family, at) == ("binomial", 1) and not (old.definition or old.is_random):
            declarations.declare_dimension(table, name)
        elif not old.is_declared and not current_context(table).lexicon.has_value(name):
            imply_scalar(table, name, origin)


def imply_scalar(table: Table, name: Name, origin: StatementOrigin) -> None:
    """A later `p ∈ (0, 1)` then speaks of the same symbol."""
    old = table.meaning(name, table.now)
    table.amend(old, replace(old, sizes=(), is_implied=True, origins=(origin,)))


def identically_distributed(
    table: Table, subject: Items, which: str, law: WrittenLaw, origin: StatementOrigin
) -> None:
    """The subject is one variable, a member xᵢ of a sample, or a vector with such "entries"."""
    member = (*subject, *items_of(tokenize("x_i"))[1:]) if which == "entries" else subject
    distributed(table, member, law, origin)
    if which == "entries" or (texts(member[1:]) == ("_",) and texts(member[1].items)[0] in INDEX_LETTERS):
        table.now += 1
        suppose(table, "i.i.d.", (subject,), origin)
