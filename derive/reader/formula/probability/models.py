"""The densities that a model gives: θ ∼ Beta(a, b) and y | θ ∼ Bin(n, θ) give p(θ), p(y | θ) and p(θ | y)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from derive.reader.formula.parsing.items import Item, ItemKind, Items, extent, split, texts
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.named_laws import written_law
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.probability.notation import Variable, WrittenDensity, density_in, variables_in
from derive.reader.formula.results import StatementOrigin
from derive.reader.formula.table import Table

_OF_THE_MODEL = ("p", "f", r"\pi")  # the letters of the law that ∼ speaks of


class Factor(NamedTuple):
    """One stated law, or one defined density."""

    joint: str  # the key of its joint law; empty for one that ∼ states
    of: Variable
    given: frozenset[str]  # after the bar
    names: frozenset[str]  # all that it depends on
    density: Items
    law: Items
    when: int
    origin: StatementOrigin | None = None

    def is_of(self, density: WrittenDensity) -> bool:
        return self.joint == density.key or (not self.joint and density.law.letter in _OF_THE_MODEL)


class Factorisation(NamedTuple):
    """A density as the product of some factors, divided by the evidence."""

    factors: tuple[tuple[Factor, Variable], ...]  # each with the variable as the step writes it
    evidence: WrittenDensity | None
    is_sure: bool  # it needs no independence that the laws leave open


@dataclass
class Model:
    table: Table

    @cached_property
    def factors(self) -> list[Factor]:
        return [*self._stated(), *self._defined()]

    def _names(self, items: Items, when: int) -> frozenset[str]:
        return frozenset(Lexicon(self.table, when).sources(items))

    def _stated(self) -> Iterator[Factor]:
        for subject, law, when, origin in self.table.laws:
            left, *right = split(subject, r"\mid")
            given = variables_in(right[0]) if right else ()
            if given is None or not (named := written_law(law)) or law[-1].kind is not ItemKind.GROUP:
                continue
            for variable in variables_in(left) or ():
                point = variable.name.items if variable.count else variable.items
                inside = [item for part in named.parameters for item in (_sign(",", law), *part)][1:]
                bracket = replace(law[-1], text="(", items=(*point, _sign(r"\mid", law), *inside))
                names = self._names((*inside, *(item for each in given for item in each.items)), when)
                keys = frozenset(each.name.key for each in given)
                yield Factor("", variable, keys, names, (*law[:-1], bracket), law, when, origin)

    def _defined(self) -> Iterator[Factor]:
        for meaning in self.table.all():
            if (definition := meaning.definition) and (
                density := _head(meaning.name.items, definition.parameters)
            ):
                (of, *others), body = density.of, definition.body
                keys = frozenset(each.name.key for each in density.given)
                names = (self._names(body, definition.when) | keys) - {of.name.key}
                named = written_law(body)
                law = body if named and texts(named.point) == texts(of.items) else ()
                items = _applied(meaning.name.items, definition.parameters)
                if not others:
                    yield Factor(density.key, of, keys, names, items, law, self.table.now)

    def speaks_of(self, density: WrittenDensity) -> bool:
        letters = {variable.name.letter for variable in density.variables}
        return any(factor.is_of(density) and factor.of.name.letter in letters for factor in self.factors)

    def factorisation(self, density: WrittenDensity) -> Factorisation | None:
        """None if it would take a sum over a variable that the density does not name."""
        own = {f.of.name.key: f for f in self.factors if f.is_of(density)}
        found = {variable: _factor_of(variable, own) for variable in density.variables}
        if not all(found[variable] for variable in density.of):
            return None
        present = {factor.of.name.key for factor in found.values() if factor}
        subjects = {factor.of.name.key for v in density.of if (factor := found[v])}
        children = [v for v in density.given if (factor := found[v]) and factor.names & subjects]
        used = [(factor, v) for v in (*density.of, *children) if (factor := found[v])]
        parents = frozenset().union(*(factor.names for factor, _ in used))
        named = (
            present
            | {v.name.key for v in density.variables}
            | self._names(density.parameters, self.table.now)
        )
        others = [v for v in density.given if v not in children]
        if (parents & own.keys()) - present or any(v.name.key not in parents for v in others):
            return None
        if any(_descends(found[v], subjects, own) for v in others):
            return None
        conditions = frozenset().union(*(factor.given for factor, _ in used))
        named |= set(density.law.script_letters)
        if conditions - named and not (density.given or density.parameters):
            return None  # p(y) is no p(y | θ)
        keys = [factor.of.name.key for factor, _ in used] + [v.name.key for v in others if found[v]]
        are_linked = all(a in own[b].names or b in own[a].names for a in keys for b in keys if a < b)
        evidence = density._replace(of=tuple(children), given=tuple(others)) if children else None
        return Factorisation(tuple(used), evidence, are_linked and conditions <= named)


def _factor_of(variable: Variable, factors: dict[str, Factor]) -> Factor | None:
    """xᵢ ∼ … speaks of x₁, …, xₙ and of x too."""
    if (factor := factors.get(variable.name.key)) is None and not variable.name.below:
        members = (f for f in factors.values() if f.of.name.stem.key == variable.key)
        return next((f for f in members if texts(f.of.name.below) == ("i",)), None)
    is_same = factor and (variable.count or factor.of.count or factor.of.key == variable.key)
    return factor if is_same else None


def _descends(factor: Factor | None, ancestors: set[str], factors: dict[str, Factor]) -> bool:
    seen, waiting = set[str](), list(factor.names) if factor else []
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            waiting += factors[name].names if name in factors else ()
    return not seen.isdisjoint(ancestors)


def _head(name: Items, parameters: Sequence[Name]) -> WrittenDensity | None:
    density = density_in(_applied(name, parameters))
    return density if density and density.of else None


def _applied(name: Items, parameters: Sequence[Name]) -> Items:
    inside = [item for parameter in parameters for item in (_sign(",", name), *parameter.items)][1:]
    return (*name, Item(ItemKind.GROUP, "(", extent(name), tuple(inside))) if inside else name


def _sign(text: str, near: Items) -> Item:
    return Item(ItemKind.SIGN, text, extent(near))


def over_sample(factor: Factor, variable: Variable) -> Items:
    """The factor's density; or, for all of x₁, …, xₙ, the product of theirs."""
    if not (variable.count or variable.name.key != factor.of.name.key):
        return factor.density
    span, count = extent(factor.density), variable.count or factor.of.count
    index = (Item(ItemKind.LETTER, "i", span), _sign("=", factor.density), Item(ItemKind.NUMERAL, "1", span))
    scripts = [Item(ItemKind.SCRIPT, "_", span, index if count else index[:1])]
    scripts += [Item(ItemKind.SCRIPT, "^", span, count)] if count else []
    return (_sign(r"\prod", factor.density), *scripts, *factor.density)
