"""One reading of a step with its densities: its claim, and the doubts about that."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from derive import language as L
from derive.language.ops.information import Divergence, Entropy
from derive.language.provisos import moments_in
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, UNSTATED, Doubt
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import Items, leaves, texts, written
from derive.reader.formula.probability import independence, notation
from derive.reader.formula.probability.densities import Densities
from derive.reader.formula.results import DensityNotes, Reading, Stated


@dataclass
class Pass:
    densities: Densities
    state: ElaborationState
    relation: L.Relation

    def completed(self, reading: Reading, claim: L.Claim) -> Reading:
        """With what the tables take for granted, and without the laws that the densities now stand for."""
        own, claim = self.densities, self._with_logarithms(claim)
        independent = [*self._independence()]
        has_moment = bool(moments_in(claim.statement))
        given = claim.given if has_moment else tuple(filter(_is_of_values, claim.given))
        given = tuple(each for each in given if not _is_written_in(each))
        given += tuple(_supports(claim.statement, is_stated=bool(own.factors)))
        given += tuple(_covariances(claim.statement)) if self.state.conventions else ()
        formulas = {written(factor.formula, plain=True) for factor in own.factors}
        alike = (
            f for f in own.survey.model.factors if formulas and written(f.formula, plain=True) in formulas
        )
        used = {factor.origin.span for factor in alike if factor.origin}
        used |= {fact.origin.span for fact in self.state.weakened}  # no moment is taken here
        used |= {each.origin.span for each in independent}
        introduced = {f"{meaning.name.latex} is not declared" for meaning in self._introduced()}
        kept = (
            doubt
            for doubt in reading.doubts
            if has_moment
            or doubt.kind not in (GAP, AMBIGUITY)
            or not (doubt.span in used or doubt.text in introduced)
        )
        origins = (factor.origin for factor in own.factors if factor.origin)
        return replace(
            reading,
            claim=L.Claim(claim.statement, (*given, *own.given, *(each.statement for each in independent))),
            doubts=(*kept, *self._doubts()),
            stated=(*(each for each in reading.stated if each.statement in given), *independent),
            declarations=tuple(dict.fromkeys((*reading.declarations, *origins))),
            densities=None if has_moment else DensityNotes(frozenset(used), own.others),
        )

    def _with_logarithms(self, claim: L.Claim) -> L.Claim:
        """After a line log p(x) = u, write u for log p(x). No quick example would meet that equation."""
        for each in claim.given:
            match each:
                case L.Relation(L.Defined() as density, "=", L.Exp(u)) if (
                    L.Log(density) in self.relation.parts
                ):
                    self.relation = L.replace(self.relation, {L.Log(density): u})
                    claim = L.Claim(self.relation, tuple(other for other in claim.given if other is not each))
        return claim

    def _introduced(self) -> Iterator[SymbolInfo]:
        """The variables and parameters of stated laws, and those of named ones that both sides have."""
        stated = {name for f in self.densities.factors if f.law for name in (*f.names, f.of.name.key)}
        named = (part for part in self.relation.parts if isinstance(part, L.Density | Entropy | Divergence))
        shared = {*L.free_symbols(*named)}.intersection(*map(L.free_symbols, self.relation.children))
        for meaning in self.state.undeclared:
            owners = (self._owners.get((symbol.name, symbol.tag)) for symbol in shared)
            is_count = meaning in self.state.sizes and bool(self.densities.factors or shared)
            if is_count or (not meaning.name.is_opaque and (meaning.name.key in stated or meaning in owners)):
                yield meaning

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
        if cues.is_altered and any(factor.law for factor in own.factors):
            yield Doubt(AMBIGUITY, "the text may speak of another law than the stated one")
        shown = [{symbol.name for symbol in L.free_symbols(side)} for side in self.relation.children[:2]]
        if own.evidence:
            for name in (f.of.name.latex for f in own.factors if f.law and not f.of.name.below):
                if name in shown[0] - shown[1]:
                    yield Doubt(GAP, f"the text may give {name} a value in words")
        if not (own.abstract or own.defining):
            return
        name = (own.abstract or own.defining)[0].latex
        yield from self._of_normalisation()
        if self.relation.sign in "<>≠":
            yield Doubt(GUESS, "the densities are taken to be positive")
        if not self.is_abstract:
            yield Doubt(AMBIGUITY, f"no law or formula was found for {name}")
        defining = {(each.key, each.signature) for each in own.defining}
        for each in own.abstract if own.variant.by_model else ():
            if own.survey.model.speaks_of(each) and (each.key, each.signature) not in defining:
                yield Doubt(AMBIGUITY, f"{each.latex} was not worked out from the stated laws")
        numbered = [v for d in (*own.abstract, *own.defining) for v in d.variables if _is_numbered(v)]
        variables = {
            v.key.rstrip("'"): v.key if _is_numbered(v) and not own.is_summed else v.name.letter.lower()
            for d in (*own.abstract, *own.defining)
            for v in d.variables
        }
        has_values = any("=" in key for key in variables)
        is_mixed = any(v.name.letter.lower() in variables.values() for v in numbered if not own.is_summed)
        if (
            len(set(variables.values())) < len(variables)
            or is_mixed
            or (own.has_samples and (self.is_inequality or has_values))
        ):
            yield Doubt(AMBIGUITY, f"it is not known how {', '.join(variables)} are related")
        for meaning in self.state.undeclared:
            if meaning.name.is_opaque and any(
                map(notation.density_in, notation.applications(_spelled(meaning)))
            ):
                yield Doubt(AMBIGUITY, f"{meaning.name.latex} is kept as an unknown")
        if any(leaf.text.isupper() for each in own.abstract for leaf in leaves(each.law.below)):
            yield Doubt(AMBIGUITY, "it is not known how the densities with a capital below are related")
        scripted = [key[0] for key in own.laws if key[1:] and key[0] != "\\"]
        is_bound = self.is_inequality and own.is_summed and len(set(scripted)) == len(scripted)
        if not (cues.is_arbitrary or cues.is_literal or is_bound):
            yield Doubt(GAP, f"the text may say more of the law of {name}")

    def _of_normalisation(self) -> Iterator[Doubt]:
        """The tables are of one law that sums to 1. The text must show that, and may deny it."""
        own, survey = self.densities, self.densities.survey
        tabled = (*own.abstract, *own.defining)
        for letter in dict.fromkeys(each.law.letter for each in tabled):
            if not survey.is_confirmed(letter):
                yield Doubt(GUESS, f"{letter} is taken to be a probability density")
        for each in tabled if own.is_summed or own.variant.has_masses else ():
            if survey.cues.denies(each.law.letter):
                yield Doubt(UNSTATED, f"only if {each.latex} is normalised, which the text seems to deny")
            elif not each.signature[0].isdisjoint(own.is_summed) and survey.model.has_explicit_formula(each):
                yield Doubt(
                    UNSTATED, f"only if the formula for {each.latex} is normalised, which was not checked"
                )

    @property
    def is_abstract(self) -> bool:
        return all(map(self._is_abstract, (self.relation.lhs, self.relation.rhs)))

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

    def with_data_fixed(self, claim: L.Claim) -> tuple[L.Claim, Pass]:
        """Under y = Xθ + ε, a function of θ keeps y at its value, and not ε."""

        def noise_in(term: L.Node) -> L.Node | None:
            last = term.terms[-1] if isinstance(term, L.Sum) else None
            symbols = L.free_symbols(last) if isinstance(last, L.Symbol | L.Entry | L.Column) else ()
            owners = filter(None, (self._owners.get((symbol.name, symbol.tag)) for symbol in symbols))
            return symbols[0] if any(m.is_random or "epsilon" in m.name.letter for m in owners) else None

        models = (p for p in claim.statement.parts if isinstance(p, L.Defined) and noise_in(p.body))
        data = {each: L.Symbol(each.name, *map(L.size_term, each.shape), "data") for each in models}
        relation = L.replace(self.relation, data)
        noises = {
            noise for node in (self.relation, *claim.given) for noise in map(noise_in, node.parts) if noise
        }
        if not noises.isdisjoint(L.free_symbols(relation)):
            return claim, self
        given = (L.replace(each, data) for each in claim.given)
        kept = tuple(each for each in given if noises.isdisjoint(L.free_symbols(each)))
        return L.Claim(relation, kept), replace(self, relation=relation)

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


def _is_numbered(variable: notation.Variable) -> bool:
    """y₁ and y₂ are two variables, where y₁ may be a part of y."""
    return "".join(texts(variable.name.below)).isdigit() and variable.key == variable.name.key


def _spelled(meaning: SymbolInfo) -> Items:
    return meaning.name.head.items or meaning.name.items


def _supports(statement: L.Statement, *, is_stated: bool) -> Iterator[L.Statement]:
    """That each xᵢ ≥ 0, or what a stated law needs of its symbols. A quick example seldom meets a proviso."""
    for part in (part for part in statement.parts if isinstance(part, L.Density)):
        is_member = isinstance(part.at, L.Entry | L.Column) and L.free_indices(part.at)
        is_free = set(L.free_symbols(part)) <= set(L.free_symbols(statement))
        if is_free and (
            is_member or (is_stated and isinstance(part.at, L.Symbol) and not part.law.support.is_discrete)
        ):
            yield from part.in_support
        for each in part.law.conditions if is_stated and is_free else ():
            yield from (
                [each]
                if all(isinstance(side, L.Symbol | L.Number | L.Zeros) for side in each.children)
                else []
            )


def _covariances(statement: L.Statement) -> Iterator[L.Statement]:
    """That the Σ of each N(x | μ, Σ) is positive definite, for the same reason."""
    laws = (part.law for part in statement.parts if isinstance(part, L.Density) and part.family == "normal")
    return (each for law in laws if isinstance(law.parameters[1], L.Symbol) for each in law.conditions)


def _is_written_in(statement: L.Statement) -> bool:
    """Whether it is a premise p(x) = formula, which was read with that formula on both sides."""
    sides = statement.children if isinstance(statement, L.Relation) and statement.sign == "=" else ()
    return bool(sides) and isinstance(sides[0], L.Defined) and sides[0].body is sides[1]


def _is_of_values(statement: L.Statement) -> bool:
    """In p(x), x is any value of a variable and is not random."""
    return isinstance(statement, L.Relation | L.Property) and not moments_in(statement)
