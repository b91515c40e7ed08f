"""Laws and independence given other variables. Those that only densities use leave a doubt on all else."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derive.reader.doubts import GAP, Doubt
from derive.reader.formula.errors import FormulaError, Unreadable
from derive.reader.formula.parsing.items import ItemKind, Items, extent, split, written
from derive.reader.formula.parsing.lexer import salvaged
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.named_laws import written_law
from derive.reader.formula.probability.notation import USUAL_LETTERS, density_in
from derive.reader.formula.results import StatementOrigin
from derive.reader.formula.statements import declarations, named_laws
from derive.reader.formula.statements.heads import names_in
from derive.reader.formula.statements.hypotheses import suppose
from derive.reader.formula.table import Caveat, Table
from derive.reader.prose.hypotheses import IN_SIGNS, Hypothesis


def note_law(table: Table, subject: Items, law: Items, origin: StatementOrigin) -> None:
    """Keep `y | θ ∼ law` as it is written, for the density p(y | θ). A script on the sign says "i.i.d."."""
    others = (each for each in table.laws if (each[3], written(each[0])) != (origin, written(subject)))
    table.laws = (*others, (subject, law[law[0].kind is ItemKind.SCRIPT :] or law, table.now, origin))


def is_density(subject: Items) -> bool:
    """Whether it is the p(θ) of p(θ) ∼ law, which gives the law of θ and not that of a value of p."""
    density = density_in(subject)
    return bool(density and density.of and density.law.letter in USUAL_LETTERS)


def laws_in(hypothesis: Hypothesis) -> Iterator[tuple[Items, Items]]:
    """Each subject with its law."""
    if hypothesis.form == "i.i.d." and not hypothesis.which and (law := salvaged(hypothesis.other)):
        yield from ((salvaged(subject), law) for subject in hypothesis.subjects)
    elif hypothesis.form == IN_SIGNS and any(token.text == r"\sim" for token in hypothesis.subjects[0]):
        subject, *laws = split(salvaged(hypothesis.subjects[0]), r"\sim")
        yield from ((subject, law) for law in laws if subject and law and len(laws) == 1)


def distributed(table: Table, subject: Items, law: Items, origin: StatementOrigin) -> None:
    note_law(table, subject, law, origin)
    left, *given = split(subject, r"\mid")
    if not (left and len(given) == 1 and given[0] and written_law(table.laws[-1][1])):
        raise Unreadable("this conditional law is not read", extent(law))
    if named := named_laws.other_than_normal(table.laws[-1][1]):
        named_laws.declare_symbols(table, left, named, origin)
    _doubt_on(table, left, (*subject, *law), origin)


def independent(table: Table, left: Items, rest: Items, origin: StatementOrigin) -> None:
    right, *given = split(rest, r"\mid")
    if not (right and len(given) == 1 and given[0]):
        raise Unreadable("this independence is not read", extent(rest), r"write x \perp\perp y \mid z")
    table.independences += ((left, right, given[0], origin),)
    parts = (left, right, given[0])
    if all(Lexicon(table, table.now).lone_name(each) for part in parts for each in split(part, ",")):
        with suppress(FormulaError):
            suppose(table, "independent given", parts, origin)
            return
    _doubt_on(table, (*left, *rest), (*left, *rest), origin)


def _doubt_on(table: Table, random: Items, formula: Items, origin: StatementOrigin) -> None:
    for name in names_in(table, random):
        meaning = table.meaning(name.stem if table.declared(name.stem, table.now) else name, table.now)
        if not (meaning.is_dimension or meaning.definition):
            declarations.make_random(table, meaning, origin)
    letters = {n.letter for n in names_in(table, formula) if not table.meaning(n, table.now).is_dimension}
    doubt = Doubt(GAP, f"`{origin.text}` is used only for densities", origin.span)
    table.caveats += (Caveat(frozenset(letters), frozenset(), doubt),)
