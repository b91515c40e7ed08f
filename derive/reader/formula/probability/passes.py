"""One reading of a step with its densities: its claim, and the doubts about that."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from derive import language as L
from derive.language.provisos import moments_in
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, Doubt
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.probability import independence, notation
from derive.reader.formula.probability.densities import Densities
from derive.reader.formula.results import Reading, Stated
from derive.reader.formula.table import SymbolInfo


@dataclass
class Pass:
    densities: Densities
    state: ElaborationState
    relation: L.Relation

    def completed(self, reading: Reading, claim: L.Claim) -> Reading:
        """With what the tables take for granted, and without the laws that the densities now stand for."""
        own = self.densities
        independent = [*self._independence()]
        new = set(
            L.free_symbols(*(each for each in own.given if not isinstance(each, L.Relation | L.Property)))
        )
        has_moment = any(new.isdisjoint(L.free_symbols(moment)) for moment in moments_in(claim.statement))
        given = claim.given if has_moment else tuple(filter(_is_of_values, claim.given))
        used = {factor.origin.span for factor in own.factors if factor.origin}
        used |= {each.origin.span for each in independent}
        kept = (
            doubt for doubt in reading.doubts if has_moment or not (doubt.span in used and doubt.kind is GAP)
        )
        origins = (factor.origin for factor in own.factors if factor.origin)
        return replace(
            reading,
            claim=L.Claim(claim.statement, (*given, *own.given, *(each.statement for each in independent))),
            doubts=(*kept, *self._doubts()),
            stated=(*(each for each in reading.stated if each.statement in given), *independent),
            declarations=tuple(dict.fromkeys((*reading.declarations, *origins))),
        )

    @cached_property
    def independences(self) -> list[independence.Independence]:
        return [*independence.stated(self.state.table)]

    def _independence(self) -> Iterator[Stated]:
        """Only the consequences about a set of variables that the step has a density of."""
        own = self.densities
        for key, variables in own.laws.items() if not own.variant.is_product else ():
            sets = {
                frozenset(part)
                for each in (*own.abstract, *own.defining)
                if own.variant.law_of(each) == key
                for part in (each.signature[0] | each.signature[1], each.signature[1], variables)
            }
            for *parts, origin in self.independences if not key.startswith("q") else ():
                left, right, given = ([own.survey.value_of(v).key for v in part] for part in parts)
                for ours, theirs, known in independence.consequences(left, right, given):
                    if frozenset((*ours, *theirs, *known)) in sets:
                        yield Stated(own.equation(key, ours, theirs, known), origin)

    @property
    def is_inequality(self) -> bool:
        return self.relation.sign != "="

    def _doubts(self) -> Iterator[Doubt]:
        """A counterexample is one joint law. Why might it be none that the author means?"""
        own, cues = self.densities, self.densities.survey.cues
        if not (own.abstract or own.defining):
            return
        name = (own.abstract or own.defining)[0].latex
        if self.relation.sign in "<>≠":
            yield Doubt(GUESS, "the densities are taken to be positive")
        if not all(map(self._is_abstract, (self.relation.lhs, self.relation.rhs))):
            yield Doubt(AMBIGUITY, f"no law or formula was found for {name}")
        defining = {(each.key, each.signature) for each in own.defining}
        for each in own.abstract if own.variant.by_model else ():
            if own.survey.model.speaks_of(each) and (each.key, each.signature) not in defining:
                yield Doubt(AMBIGUITY, f"{each.latex} was not worked out from the stated laws")
        variables = {
            v.key.rstrip("'"): v.name.letter.lower()
            for d in (*own.abstract, *own.defining)
            for v in d.variables
        }
        if len(set(variables.values())) < len(variables) or (own.has_samples and self.is_inequality):
            yield Doubt(AMBIGUITY, f"it is not known how {', '.join(variables)} are related")
        for meaning in self.state.undeclared:
            if meaning.name.is_opaque and any(
                map(notation.density_in, notation.applications(_spelled(meaning)))
            ):
                yield Doubt(AMBIGUITY, f"{meaning.name.latex} is kept as an unknown")
        scripted = [key[0] for key in own.laws if key[1:] and key[0] != "\\"]
        is_bound = self.is_inequality and own.is_summed and len(set(scripted)) == len(scripted)
        if not (cues.is_arbitrary or cues.is_literal or is_bound):
            yield Doubt(GAP, f"the text may say more of the law of {name}")

    def _is_abstract(self, side: L.Term) -> bool:
        """p(x) = ½ says what p is, and Σ p(x) = 1 claims something of every p."""
        own = self.densities
        if not set(L.free_symbols(side)).isdisjoint(L.free_symbols(*own.given)):
            return True
        value = L.constant_value(side)
        return bool(own.is_summed) and (
            value == 0 and self.is_inequality if own.has_measure else value in (0, 1)
        )

    @cached_property
    def _owners(self) -> dict[tuple[str, str], SymbolInfo]:
        state = self.state
        known = {(m.name.latex, m.tag): m for m in (*state.undeclared, *state.plain)}
        return known | {(f.pattern.latex, f.tag): f.meaning for each in state.families.values() for f in each}

    def moving(
        self, keys: frozenset[str] | None, claim: L.Claim
    ) -> tuple[list[L.Symbol | L.Index], list[Doubt]]:
        """The symbols that change with these variables. None stands for those of the right side."""
        lexicon = Context.at(self.state, self.state.table.now).lexicon
        found: list[L.Symbol | L.Index] = []
        doubts = []
        for part in L.free_variables(self.relation):
            if keys is None:
                is_moved = part in L.free_variables(self.relation.rhs) or "(" in part.name
            elif isinstance(part, L.Index):
                is_moved = part.name in keys and part.name in self.densities.is_summed
            elif not isinstance(part, L.Symbol):
                is_moved = False
            elif meaning := self._owners.get((part.name, part.tag)):
                name = meaning.name
                is_member = meaning in self.state.members and any(
                    key.split("_")[0] == name.stem.key for key in keys
                )
                is_moved = is_member or name.key in keys or not keys.isdisjoint(lexicon.hidden_in(name))
                if is_moved and not (is_member or name.key in keys or name.is_opaque):
                    doubts.append(Doubt(AMBIGUITY, f"{name.latex} may not change with {', '.join(keys)}"))
            else:
                is_moved = not keys.isdisjoint(self.densities.variables_of(part))
            found += [part] if is_moved and isinstance(part, L.Symbol | L.Index) else []
        return found, doubts


def _spelled(meaning: SymbolInfo) -> notation.Items:
    return meaning.name.head.items or meaning.name.items


def _is_of_values(statement: L.Statement) -> bool:
    """In p(x), x is any value of a variable and is not random."""
    return isinstance(statement, L.Relation | L.Property) and not moments_in(statement)
