"""Which letters of a step are densities, and the ways in which they may be meant."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from derive.reader.formula.cues import Cues
from derive.reader.formula.parsing.items import Item, ItemKind, Items, split, texts, written
from derive.reader.formula.parsing.named_laws import count_densities, written_law
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.probability import notation
from derive.reader.formula.probability.models import Factor, Model, densities_in
from derive.reader.formula.probability.notation import Variable, WrittenDensity, WrittenMeasure, WrittenSum
from derive.reader.formula.table import Table

_INFORMATION = re.compile(r"I\([A-Z][^()]*;")
_IID = re.compile(r"i\W*i\W*d|ind")


class Variant(NamedTuple):
    """One way to read the densities of a step."""

    by_model: bool = True  # stated laws and definitions are written in
    has_masses: bool = False  # all variables are discrete
    is_product: bool = False  # all variables are independent
    merged: frozenset[str] = frozenset()  # the p, if p and p_θ are of one joint law
    in_bits: bool = False
    is_proportion: bool = False  # so a normalising constant need not be worked out
    parameters: frozenset[str] = frozenset()  # they stand after every bar, and may go unwritten
    widened: tuple[WrittenDensity, Variable] | None = None  # one density is also given this variable

    def law_of(self, density: WrittenDensity) -> str:
        return density.law.letter if density.law.letter in self.merged else density.key

    def reworded(self, density: WrittenDensity) -> WrittenDensity:
        if self.widened and (density.key, density.signature) == (
            self.widened[0].key,
            self.widened[0].signature,
        ):
            return density._replace(given=(*density.given, self.widened[1]))
        return density._replace(given=tuple(v for v in density.given if v.key not in self.parameters))


@dataclass
class Survey:
    table: Table
    formulas: Sequence[Items]
    cues: Cues
    equations: Sequence[tuple[Items, Items]] = ()  # the premises

    @cached_property
    def model(self) -> Model:
        return Model(self.table, self.formulas, self.equations)

    @cached_property
    def _pool(self) -> list[Items]:
        """The step, its premises, and the definitions that it may use."""
        return [*self.formulas, *(m.definition.body for m in self.table.all() if m.definition)]

    @cached_property
    def _applications(self) -> list[Items]:
        return [found for items in self._pool for found in notation.applications(_joined(items))]

    @cached_property
    def densities(self) -> list[WrittenDensity]:
        return [density for items in self._applications if (density := notation.density_in(items))]

    @cached_property
    def measures(self) -> list[WrittenMeasure]:
        return [measure for items in self._applications if (measure := self.measure_in(items))]

    def measure_in(self, items: Items) -> WrittenMeasure | None:
        """A lone H(X) is as often a Hessian, and D(a | b) any distance."""
        if not (measure := notation.measure_in(items)):
            return None
        is_named = measure.kind == "divergence" and "L" in written(items[:-1], plain=True).upper()
        has_laws = all(written_law(each) or notation.density_in(each) for each in measure.arguments)
        is_marked = bool(measure.given or _INFORMATION.search(self.spelling)) or measure.kind == "information"
        is_plain = items[0].text == "h" or measure.kind == "divergence"
        return (
            measure
            if is_named or self.cues.has_entropy or ((has_laws or is_marked) and not is_plain)
            else None
        )

    @cached_property
    def letters(self) -> frozenset[str]:
        """p(x) alone may be a polynomial. It is a density beside a conditional, a marginal or a mean."""
        candidates = [each for each in self.densities if self._may_be_density(each)]
        barred = {each.law.letter for each in candidates if each.given}
        found = barred | {each.law.letter for each in candidates if self.model.speaks_of(each)}
        usual = [
            each
            for each in candidates
            if each.law.letter.lower() in notation.USUAL_LETTERS or self.cues.has_density
        ]
        marginals = (a for a in usual for b in usual if a.key == b.key and a.signature[0] < b.signature[0])
        summed = (
            each
            for each in usual
            if each.law.letter.lower() in notation.USUAL_LETTERS
            for variable in each.of
            if self._is_summed(variable)
        )
        found.update(each.law.letter for each in (*marginals, *summed))
        is_averaged = re.search(r"E\}?_\{?(.{1,20}\\sim ?)?[pq]", self.spelling) if usual else None
        if found or self.measures or is_averaged:
            found.update(notation.USUAL_LETTERS)
        return frozenset(letter for letter in found if letter in barred or not self.cues.denies(letter))

    @cached_property
    def has_sum(self) -> bool:
        """Whether a variable is summed, integrated or averaged over."""
        variables = (variable for density in self.densities for variable in density.of)
        return any(map(self._is_summed, variables)) or bool(re.search(r"E\}?_", self.spelling))

    def _is_summed(self, variable: Variable) -> bool:
        key = re.escape(variable.key)
        return bool(
            re.search(rf"\\sum_({key}|\{{(\w+,)*{key}[}},\\' ])|\\int.*d ?{key}(?![=a-z])", self.spelling)
        )

    def _may_be_density(self, density: WrittenDensity) -> bool:
        """P(A | B) is of events, and f(x) is any function, unless the text shows otherwise."""
        if density.law.is_capital:
            keys = (v.key for each in self.densities if each.key == density.key for v in each.variables)
            values = (
                key
                for key in keys
                if key.lstrip("\\")[0].islower() or rf"\sum_{key}" in self.spelling.replace("{", "")
            )
            return any(values)
        is_marked = density.given or density.law.letter in notation.USUAL_LETTERS
        return bool(is_marked or self.cues.has_density)

    @cached_property
    def spelling(self) -> str:
        return " ".join(written(items, plain=True) for items in self._pool)

    @cached_property
    def has_named_law(self) -> bool:
        """Whether the step itself has a named density, or a mean under a named law."""
        return any(count_densities(items) or _has_law_below(items) for items in self.formulas)

    def is_confirmed(self, letter: str) -> bool:
        """Whether the words or the notation show that it is a density."""
        own = [each for each in self.densities if each.law.letter == letter]
        is_marked = any(each.given or self.model.speaks_of(each) for each in own)
        is_marked |= bool(self.cues.confirmed) and any(each.of[1:] for each in own)  # p(x, z) beside q(z)
        is_averaged = re.search(rf"E\}}?_\{{?(.{{1,20}}\\sim ?)?{re.escape(letter)}", self.spelling)
        return bool(letter in self.cues.confirmed or is_marked or self.measures or is_averaged)

    def has_formulas(self, total: WrittenSum) -> bool:
        """Whether the model gives each density under the sum or integral without a table."""
        found = (notation.density_in(items) for items in notation.applications(total.body))
        own = [each for each in found if each and each.law.letter in self.letters]
        products = [self.model.factorisation(each) for each in own]
        return bool(own) and all(
            product and all(f.law or not any(densities_in(f.formula)) for f, _ in product.factors)
            for product in products
        )

    @cached_property
    def variables(self) -> frozenset[str]:
        own = (each for each in self.densities if each.law.letter in self.letters)
        return frozenset(variable.key.rstrip("'") for each in own for variable in each.variables)

    def is_independent(self, factor: Factor) -> bool:
        return self.cues.is_independent or bool(factor.origin and _IID.search(factor.origin.text))

    def completed(self, density: WrittenDensity, variables: Sequence[Variable]) -> WrittenDensity | None:
        """A bare q stands for the one density of q that is written, or else for that of the variables."""
        keys = frozenset(variable.key for variable in variables)
        if density.of:
            return density if not keys or keys == density.signature[0] else None
        defined = (factor.density for factor in self.model.factors)
        known = [each for each in (*self.densities, *defined) if each and each.key == density.key]
        fitting = {each.signature: each for each in known if not keys or each.signature[0] == keys}
        if len(fitting) == 1:
            return next(iter(fitting.values()))
        return density._replace(of=tuple(variables)) if variables and not fitting else None

    def conditional(self, script: Items) -> WrittenDensity | None:
        """The one written density that the `z | x` below an E can stand for."""
        parts = [notation.variables_in(part) for part in split(script, r"\mid")]
        signature = tuple(frozenset(variable.key for variable in part or ()) for part in parts)
        fitting = {each.key: each for each in self.densities if each.given and each.signature == signature}
        return next(iter(fitting.values())) if len(fitting) == 1 else None

    def density_of(self, subject: Items, given: Items) -> WrittenDensity | None:
        """p(x | y) for the X | Y of an entropy."""
        of, conditions = notation.variables_in(subject), notation.variables_in(given) if given else ()
        if not of or conditions is None:
            return None
        law = Name(Item(ItemKind.LETTER, "p", subject[0].span))
        return WrittenDensity(law, tuple(map(self.value_of, of)), tuple(map(self.value_of, conditions)))

    def value_of(self, variable: Variable) -> Variable:
        """x for X, unless X itself has a density or a law."""
        name = variable.name
        is_own = variable.key in self.variables or any(f.of.key == variable.key for f in self.model.factors)
        if is_own or not (name.is_capital and name.is_bare and len(name.letter) == 1):
            return variable
        head = replace(name.head, text=name.letter.lower())
        return Variable(Name(head), (head, *variable.items[1:]))

    def terms_of(
        self, measure: WrittenMeasure
    ) -> tuple[WrittenDensity, list[WrittenDensity], list[WrittenDensity]] | None:
        """The measure is the mean, under the first, of the logarithm of the second over the third."""
        laws = [notation.density_in(argument) for argument in measure.arguments]
        if measure.kind == "cross-entropy":
            found = self._over_one_variable([law for law in laws if law]) if all(laws) else None
            return (found[0], [], found[1:]) if found else None
        if measure.kind == "divergence" or laws[0]:
            found = self._over_one_variable([law for law in laws if law]) if all(laws) else None
            return None if not found or measure.given else (found[0], found[:-1], found[-1:])
        parts = [self.density_of(argument, measure.given) for argument in measure.arguments]
        below = [part for part in parts if part]
        if len(below) < len(parts):
            return None
        joint = below[0]._replace(of=tuple(variable for part in below for variable in part.of))
        return joint._replace(of=joint.variables, given=()), [joint] * len(below[1:]), below

    def _over_one_variable(self, laws: list[WrittenDensity]) -> list[WrittenDensity] | None:
        named = next(filter(None, (self.completed(law, ()) for law in laws)), None)
        if named is None and any(each.key == law.key for each in self.densities for law in laws):
            return None
        head = Item(ItemKind.LETTER, "x", laws[0].law.head.span)
        variables = named.of if named else (Variable(Name(head), (head,)),)
        found = [self.completed(law, variables) for law in laws]
        # In KL(q ‖ p) beside p(x) and p(x, z), the bare p is mostly the posterior.
        is_open = any(
            not law.of and new and each.key == law.key and each.signature != new.signature
            for law, new in zip(laws, found, strict=True)
            for each in self.densities
        )
        return None if is_open or not all(found) else [each for each in found if each]


def _has_law_below(items: Items) -> bool:
    scripts = (split(item.items, r"\sim") for item in items if item.text == "_")
    is_here = any(written_law(parts[-1]) for parts in scripts if parts[1:])
    return is_here or any(_has_law_below(item.items) for item in items if item.items)


def _joined(items: Items) -> Items:
    """With the bare letters K and L as one word."""
    found: list[Item] = []
    for item in items:
        if item.text == "L" and texts(found[-1:]) == ("K",):
            found[-1] = replace(item, kind=ItemKind.WORD, text="KL")
        elif item.items and item.kind is not ItemKind.SCRIPT:
            found.append(replace(item, items=_joined(item.items)))
        else:
            found.append(item)
    return tuple(found)
