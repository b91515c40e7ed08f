"""A rewriting system for equations, with Buchberger–Mora completion."""

from __future__ import annotations

from bisect import insort
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from typing import NamedTuple

from derive.kernel import (
    Letter,
    Monomial,
    Polynomial,
    Rational,
    Word,
    equation,
    from_terms,
    from_word,
    word_product,
)
from derive.language import Shape
from derive.prover.engine.budget import SearchBudget
from derive.prover.engine.forms import occurrences, without
from derive.prover.engine.lemmas import ONE, Lemma, infer, trivial
from derive.prover.engine.ordering import Order, weight, word_weight


@dataclass(frozen=True, eq=False, slots=True)
class Rule:
    """atoms · word → tail. A rule with no word is about scalars, and applies beside any word."""

    atoms: Word
    word: Word
    tail: tuple[tuple[Monomial, Rational], ...]
    lemma: Lemma


Match = tuple[
    Word, Word, Rule, Word
]  # a monomial as: other atoms, word before, a rule's left side, word after
Use = tuple[Rational, Match]  # with the monomial's coefficient


class Rewriting(NamedTuple):
    """How a polynomial was brought to normal form."""

    start: Polynomial
    rest: Polynomial
    uses: list[Use]

    @property
    def lemma(self) -> Lemma:
        """That start − rest is zero."""
        shape = self.start.shape
        if not self.uses:
            return trivial(shape)
        return Lemma("combination", lambda: (*shape, *self.multiples(1)), equation(self.start, self.rest))

    def applied_to(self, equal: Lemma) -> Lemma:
        """From the lemma that the start is zero, the lemma that the rest is."""
        if not self.uses:
            return equal
        shape = self.start.shape
        return Lemma(
            "combination", lambda: (*shape, (ONE, equal, ONE), *self.multiples(-1)), equation(self.rest)
        )

    def multiples(self, sign: int) -> Iterator[tuple[Polynomial, Lemma, Polynomial]]:
        rows, cols = self.start.shape
        for c, (atoms, left, rule, right) in self.uses:
            shape = Shape(rows, rule.lemma.value.shape.rows if rule.word else cols)
            yield from_terms(shape, {(atoms, left): sign * c}), rule.lemma, from_word(right)


class _CriticalPair(NamedTuple):
    """Two rules that apply to one monomial. The smallest pair is resolved first, and then the oldest."""

    size: int
    serial: int
    first: Rule
    second: Rule
    offset: int  # where the second rule's word starts in the first one's


class RewriteSystem:
    def __init__(self, budget: SearchBudget, order: Order) -> None:
        self.budget, self._order = budget, order
        self.rules: dict[Rule, None] = {}
        self.history: list[Rule] = []  # also those that later rules have replaced
        self.word_rules = 0  # how many in the history have a word
        self._index: dict[Letter | None, tuple[Rule, ...]] = {}  # by the letter that a match starts at
        self._by_letter: dict[
            Letter, tuple[Rule, ...]
        ] = {}  # by each letter of the left side; with deleted rules
        self._reciprocals: dict[Letter, Letter] = {}
        self._waiting: list[Lemma] = []
        self._pairs: list[_CriticalPair] = []
        self._paired = 0
        self._pairs_made = 0
        self._normal_forms: dict[
            Polynomial, tuple[Rewriting, int]
        ] = {}  # under the current rules, with the work

    def fork(self, budget: SearchBudget) -> RewriteSystem:
        other = copy(self)
        vars(other).update({name: copy(value) for name, value in vars(self).items()}, budget=budget)
        return other

    def starting_with(self, part: Letter) -> tuple[Rule, ...]:
        return self._index.get(part, ())

    def rewritten(self, polynomial: Polynomial) -> Rewriting:
        """The normal form. One that is remembered counts the same work as it first did."""
        if known := self._normal_forms.get(polynomial):
            self.budget.spend(known[1])
            return known[0]
        before = self.budget.spent
        rewriting = self._rewrite(polynomial)
        self._normal_forms[polynomial] = rewriting, self.budget.spent - before
        return rewriting

    def _rewrite(self, polynomial: Polynomial) -> Rewriting:
        """Rewrite the largest monomial that a rule applies to, until there is none."""
        spend, order = self.budget.spend, self._order
        spend(2)
        todo = polynomial.terms.copy()
        queue = sorted(todo, key=order) if len(todo) > 1 else [*todo]
        done: dict[Monomial, Rational] = {}
        uses: list[Use] = []
        while queue:
            monomial = queue.pop()
            if not (c := todo.pop(monomial, 0)):
                continue
            if (found := self._match(monomial)) is None:
                spend(1)
                done[monomial] = done.get(monomial, 0) + c
                continue
            atoms, left, rule, right = found
            spend(1 + len(rule.tail))
            uses.append((c, found))
            for (own, word), d in rule.tail:
                for (first, start), e in word_product(left, word):
                    for (second, whole), f in word_product(start, right):
                        new = tuple(sorted(atoms + own + first + second)), whole
                        if new not in todo:
                            insort(queue, new, key=order)
                        todo[new] = todo.get(new, 0) + c * d * e * f
        rest = from_terms(polynomial.shape, done) if uses else polynomial
        return Rewriting(polynomial, rest, uses)

    def _match(self, monomial: Monomial) -> Match | None:
        """The first rule that applies."""
        atoms, word = monomial
        index = self._index
        for part in (None, *atoms):
            for rule in index.get(part, ()):
                if (others := without(atoms, rule.atoms)) is not None:
                    return others, word, rule, ()
        for start, part in enumerate(word):
            for rule in index.get(part, ()):
                end = start + len(rule.word)
                if word[start:end] == rule.word and (others := without(atoms, rule.atoms)) is not None:
                    return others, word[:start], rule, word[end:]
        return None

    def add(self, lemma: Lemma) -> None:
        """Make a rule of the equation and of its transpose. Rules that these simplify are added anew."""
        self._waiting.append(lemma)
        while self._waiting:
            lemma = self._reduced(self._waiting[-1])
            if lemma.value and (divided := self._without_units(lemma)) is not lemma:
                divided = self._reduced(divided)
                is_simpler = divided.value and self._order(self._lead(divided)) < self._order(
                    self._lead(lemma)
                )
                lemma = divided if is_simpler else lemma
            self._waiting.pop()
            if lemma.value:
                self._install(lemma)

    def _lead(self, lemma: Lemma) -> Monomial:
        return max(lemma.value.terms, key=self._order)

    def _reduced(self, lemma: Lemma) -> Lemma:
        return self._rewrite(lemma.value).applied_to(lemma)

    def _without_units(self, lemma: Lemma) -> Lemma:
        """Divide by the scalars of the leading monomial that are known to be nonzero."""
        atoms, word = self._lead(lemma)
        if not word and atoms:
            main = max(atoms, key=lambda atom: (atom not in self._reciprocals, weight(atom), atom))
            atoms = tuple(atom for atom in atoms if atom != main)
        reciprocals = tuple(self._reciprocals[atom] for atom in atoms if atom in self._reciprocals)
        return lemma.times(from_word(reciprocals)) if reciprocals else lemma

    def _install(self, lemma: Lemma) -> None:
        lead = atoms, word = self._lead(lemma)
        if not word and not lemma.value.shape.is_scalar:
            self._waiting.append(infer("traced", lemma))  # cI = 0 is a fact about the scalar c
            return
        self._normal_forms.clear()
        c = lemma.value.terms[lead]
        lemma = lemma.scaled(c if c in (1, -1) else 1 / Fraction(c))
        rule = Rule(atoms, word, tuple((m, -c) for m, c in lemma.value.terms.items() if m != lead), lemma)
        is_reciprocal = not word and len(set(atoms)) == len(atoms) == 2 and rule.tail == ((((), ()), 1),)
        if is_reciprocal:
            self._reciprocals |= {atoms[0]: atoms[1], atoms[1]: atoms[0]}
        for other in self._containing(atoms if is_reciprocal else (*word, *atoms)[:1]):
            if _divides(rule, other) or (is_reciprocal and other.word):
                del self.rules[other]
                self._index[_head(other)] = tuple(r for r in self._index[_head(other)] if r is not other)
                self._waiting.append(other.lemma)
        for part in dict.fromkeys(atoms + word):
            self._by_letter[part] = (*self._by_letter.get(part, ()), rule)
        self.rules[rule] = None
        self.history.append(rule)
        self._index[_head(rule)] = (*self._index.get(_head(rule), ()), rule)
        if word:
            self.word_rules += 1
            self._waiting.append(lemma.T)

    def _containing(self, letters: Word) -> list[Rule]:
        """The rules with one of the letters on their left side. With no letter, all."""
        found = (
            [rule for part in letters for rule in self._by_letter.get(part, ())] if letters else self.rules
        )
        self.budget.charge(len(found) // 8)
        return [rule for rule in dict.fromkeys(found) if rule in self.rules]

    def complete(self, most: int) -> bool:
        """Resolve up to `most` critical pairs, smallest first. Say whether any was left to resolve."""
        for done in range(most):
            while True:
                self._make_pairs()
                if not self._pairs:
                    return done > 0
                *_, first, second, offset = heappop(self._pairs)
                if (
                    first in self.rules
                    and second in self.rules
                    and self._passes_chain_criterion(first, second, offset)
                ):
                    break
            self.add(_s_polynomial(first, second, offset))
        return True

    def _passes_chain_criterion(self, first: Rule, second: Rule, offset: int) -> bool:
        """Buchberger's chain criterion: a pair is redundant if a third rule applies inside its overlap."""
        word = first.word + second.word[len(first.word) - offset :]
        return len(word) < 4 or self._match(((), word[1:-1])) is None

    def _make_pairs(self) -> None:
        while self._paired < len(self.history):
            rule = self.history[self._paired]
            self._paired += 1
            if rule not in self.rules:
                continue
            self.budget.charge(len(self.rules) // 8)
            for other in self.rules:
                for first, second in dict.fromkeys([(rule, other), (other, rule)]):
                    for offset in _overlaps(first, second):
                        word = first.word + second.word[len(first.word) - offset :]
                        size = len(word) + len(first.atoms) + len(second.atoms)
                        size = 8 * size + len(first.tail) + len(second.tail) + word_weight(word).bit_length()
                        self._pairs_made += 1
                        heappush(self._pairs, _CriticalPair(size, self._pairs_made, first, second, offset))
                if other is rule:
                    break


def _head(rule: Rule) -> Letter | None:
    return rule.word[0] if rule.word else rule.atoms[-1] if rule.atoms else None


def _divides(rule: Rule, other: Rule) -> bool:
    if rule.word and (
        rule.word[0] not in other.word or next(occurrences(rule.word, other.word), None) is None
    ):
        return False
    return without(other.atoms, rule.atoms) is not None


def _overlaps(first: Rule, second: Rule) -> Iterator[int]:
    """Each place in the first rule's word where the second can start. Scalar rules overlap in an atom."""
    if not second.word:
        is_listed_once = bool(first.word) or first.atoms < second.atoms
        if is_listed_once and any(atom in first.atoms for atom in second.atoms):
            yield 0
        return
    for offset, part in enumerate(first.word):
        shared = first.word[offset : offset + len(second.word)]
        is_trivial = first is second and not offset
        if part == second.word[0] and second.word[: len(shared)] == shared and not is_trivial:
            yield offset


def _s_polynomial(first: Rule, second: Rule, offset: int) -> Lemma:
    """The difference between the two ways to rewrite the monomial in which the rules overlap."""

    def missing(rule: Rule, other: Rule) -> Polynomial:
        return (
            from_word(tuple((Counter(other.atoms) - Counter(rule.atoms)).elements())) if other.atoms else ONE
        )

    beyond = second.word[len(first.word) - offset :]
    one = first.lemma.times(missing(first, second), from_word(beyond))
    before, after = first.word[:offset], first.word[offset + len(second.word) :]
    return one - second.lemma.times(missing(second, first) * from_word(before), from_word(after))
