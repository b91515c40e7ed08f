"""What it takes to read the optima of a step with their meaning."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from derive import language as L
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Items, extent, split, texts, unbraced, written
from derive.reader.formula.parsing.lexer import salvaged
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.optima import IN_SET, written_optimum
from derive.reader.formula.results import StatementOrigin
from derive.reader.formula.statements import forms
from derive.reader.formula.table import Table
from derive.reader.tokens import tokens_at


def with_variables(table: Table, optima: Iterable[Items]) -> Table:
    """With each new variable declared, so that the p_k and θ^k of an objective are its entries and powers."""
    inner = table
    for items in optima:
        found = written_optimum(items)
        for variable, space in (each for part in (found.below if found else ()) for each in _spaces(part)):
            name = Lexicon(inner, inner.now, (items,)).lone_name(variable)
            if name and not inner.declared(name, inner.now):
                inner, span = inner.copy(), extent(variable)
                inner.now += 1
                with suppress(Unreadable):
                    membership = (*variable, *salvaged(tokens_at(rf"\in {space}", span)))
                    forms.stated(inner, membership, StatementOrigin(written(membership), span))
    return inner


def _spaces(part: Items) -> Iterator[tuple[Items, str]]:
    """The variable that a subscript brings in, and its space."""
    subject, *spaces = split(part, r"\in")
    sides = split(part, "<", r"\le", ">", r"\ge")
    if len(sides) == 3 or (len(sides) == 2 and texts(part[-2:]) == (">", "0")):
        yield sides[-2], r"\mathbb{R}"
    for head, *scripts in filter(None, map(unbraced, spaces[:1])):
        sizes = {each.text: written(unbraced(each.items), plain=True) for each in scripts}
        if head.text == r"\Delta" and len(sizes) == 1:
            yield subject, rf"\mathbb{{R}}^{{{min(sizes.values()).removesuffix('-1')}}}"
        elif head.text == r"\mathbb{R}" and sizes.get("^", "+").strip("+"):
            yield subject, rf"\mathbb{{R}}^{{{sizes['^']}}}"
        elif head.text in (r"\mathbb{R}", "(", "[", "(]", "[)") and not sizes.get("^", "").strip("+"):
            yield subject, r"\mathbb{R}"


def can_be_judged(claim: L.Claim) -> bool:
    """Not in a hypothesis or under a binder. Inside a side, a best point has a value only for a quadratic."""
    with suppress(L.LanguageError):
        step = claim.unfold(claim.statement)
        if not _is_free_of_sets(claim, step):
            return False
        binders = (
            p for p in step.parts if isinstance(p, L.Moment | L.Derivative | L.Series | L.Integral | L.Limit)
        )
        inner = [
            each
            for each in L.outer_optima(step)
            if isinstance(each, L.Optimiser) and each not in step.children
        ]
        moving = (p for each in inner for p in each.parts if each.variable in L.free_symbols(p))
        is_plain = not any(isinstance(part, L.Application | L.Log | L.Exp | L.Norm) for part in moving)
        return (
            is_plain and bool(L.outer_optima(step)) and not any(map(L.outer_optima, (*claim.given, *binders)))
        )
    return False


def _is_free_of_sets(claim: L.Claim, step: L.Statement) -> bool:
    """What holds of all functions on a whole space holds of all on any set, if only their values are used."""
    variables = {part.variable for part in step.parts if isinstance(part, L.Optimum)}
    if not (spaces := {x.tag.partition(IN_SET)[2] for x in variables}) - {""}:
        return True
    values = {part for part in step.parts if isinstance(part, L.Application)}
    holders = {part for part in step.parts if not variables.isdisjoint(part.children)}
    holders = {part for part in holders if not isinstance(part, L.Optimum) or part.body in variables}
    are_plain = all(isinstance(each.function, L.AbstractFunction) for each in values)
    is_restricted = any(isinstance(part, L.AbstractFunction) for each in claim.given for part in each.parts)
    return len(spaces) == 1 and holders == values and are_plain and not is_restricted
