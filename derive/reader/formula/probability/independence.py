"""Independence among the variables of an abstract law: what is stated, and what may go unsaid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from derive.reader.formula.parsing.items import unbracketed
from derive.reader.formula.parsing.vocabulary import GREEK
from derive.reader.formula.probability.notation import Variable, WrittenDensity, variables_in
from derive.reader.formula.results import StatementOrigin
from derive.reader.formula.table import Table

MAX_VARIABLES = 5  # of one statement of independence
MAX_WIDENINGS = 3


class Independence(NamedTuple):
    left: tuple[Variable, ...]
    right: tuple[Variable, ...]
    given: tuple[Variable, ...]
    origin: StatementOrigin


def stated(table: Table) -> Iterator[Independence]:
    for left, right, given, origin in table.independences:
        ours, theirs, known = (variables_in(unbracketed(part)) for part in (left, right, given))
        if ours and theirs and known:
            yield Independence(ours, theirs, known, origin)
    for fact in table.hypotheses():
        groups = [variables_in(part) or () for part in fact.parts] if fact.form == "independent" else []
        for at in range(1, len(groups)) if all(groups) else ():
            yield Independence(groups[at], sum(groups[:at], ()), (), fact.origin)


def consequences(
    left: Sequence[str], right: Sequence[str], given: Sequence[str]
) -> Iterator[tuple[list[str], ...]]:
    """By decomposition and weak union: each variable may be left out, or be moved into the condition."""
    variables = [*left, *right]
    for roles in product("kgo", repeat=len(variables)) if len(variables) <= MAX_VARIABLES else ():
        kept, moved = ([v for v, role in zip(variables, roles, strict=True) if role == r] for r in "kg")
        ours, theirs = [v for v in kept if v in left], [v for v in kept if v in right]
        if ours and theirs:
            yield ours, theirs, [*given, *moved]


def widenings(densities: Sequence[WrittenDensity]) -> list[tuple[WrittenDensity, Variable]]:
    """Each density with a variable that the author may have left out after its bar, as x in p(θ)."""
    found: dict[object, tuple[WrittenDensity, Variable]] = {}
    for density in densities:
        alike = [other for other in densities if other.key == density.key]
        subjects, conditions = density.signature
        children = {key for other in alike if subjects & other.signature[1] for key in other.signature[0]}
        for variable in (variable for other in alike for variable in other.variables):
            if variable.key not in {*subjects, *conditions, *children}:
                found.setdefault((density.key, density.signature, variable.key), (density, variable))
    return [*found.values()][-MAX_WIDENINGS:]


def parameters(densities: Sequence[WrittenDensity]) -> frozenset[str]:
    """The Greek letters that stand only after bars. Authors write one only where it matters."""
    subjects = {variable.name.letter for density in densities for variable in density.of}
    given = (variable for density in densities for variable in density.given)
    found = [v for v in given if v.name.letter in GREEK and v.name.letter not in subjects]
    are_apart = len({v.name.letter for v in found}) == len({v.key for v in found})  # unlike θ and θ′
    return frozenset(variable.key for variable in found if are_apart)
