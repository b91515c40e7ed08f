"""The state of a search, and its main loop: rewrite the goal, add lemmas about its letters, and repeat."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, product
from typing import TypeAlias

from derive.kernel import Letter, Polynomial, Proposition, is_unit, open_sum
from derive.prover.engine.budget import Meter, SearchBudget
from derive.prover.engine.lemmas import Lemma, combined, infer
from derive.prover.engine.ordering import Order
from derive.prover.engine.rewriting import RewriteSystem, Rewriting, Rule
from derive.session import cached

MAX_ROUNDS = 12
MAX_EFFORT = 3
PAIRS_BY_EFFORT = (0, 24, 120, 600)
PAIRS_AT_A_TIME = 8
_DONE = -1  # in the place of a version: the letter is being explored, or needs no more of it

LetterTactic: TypeAlias = "Callable[[Search, Letter], Iterable[Lemma | None]]"
GoalTactic: TypeAlias = "Callable[[Search, Polynomial], Iterable[Lemma | None]]"
SignTactic: TypeAlias = "Callable[[Search, Polynomial, bool, int], Lemma | None]"  # strictly, and effort


@dataclass(frozen=True)
class Tactics:
    """Where new lemmas come from. Lists are in the order of use, and lists of lists are by effort, from 1."""

    # Equations about a letter, by its kind. An evaluation eliminates the letter, so that its arguments need
    # not be explored. The others run when the letter is first seen, and whenever there are new rules.
    evaluations: Mapping[str, Sequence[LetterTactic]]
    on_first_visit: Mapping[str, Sequence[LetterTactic]]
    on_new_rules: Mapping[str, Sequence[LetterTactic]]
    # Consequences of a new rule that completion would not find.
    of_rules: Sequence[Callable[[Search, Rule], Iterable[Lemma]]]
    # Equations that might simplify the normal form of a goal, and other ways to show that it is zero.
    heuristics: Sequence[Sequence[GoalTactic]]
    fallbacks: Sequence[Callable[[Search, Polynomial, int], Lemma | None]]
    # Nonnegative polynomials that might add up to a goal, the solver for their weights, and other methods.
    inequalities: Sequence[Sequence[GoalTactic]]
    combination: SignTactic
    sign_fallbacks: Sequence[SignTactic]


class Search:
    def __init__(self, tactics: Tactics, budget: SearchBudget, order: Order) -> None:
        self.tactics, self.budget = tactics, budget
        self.system = RewriteSystem(budget, order)
        self.inequalities: list[Lemma] = []
        self.laws: list[Lemma] = []  # normality and independence, which are not polynomials
        self.conditions: list[tuple[Polynomial, ...]] = []  # what the claim's moments are conditioned on
        self.signs: dict[Polynomial, Lemma] = {}  # the inequalities proved so far, by their polynomial
        self.sign_goals: list[Polynomial] = []  # the stack of those being tried
        self._tried: set[object] = set()
        self.letters: dict[Letter, None] = {}  # an ordered set of all that lemmas have mentioned
        self._universal: list[tuple[Lemma, tuple[Letter, ...]]] = []  # facts with free indices
        self._positions: list[Letter] = []  # the unit vectors seen so far
        self._explored: dict[Letter, int] = {}  # with its `_version` when it was last explored
        self._rules_seen = 0

    def fork(self, work: int, meter: Meter | None = None) -> Search:
        """A copy that can learn without changing this search, so that verdicts do not depend on order."""
        other, budget = copy(self), SearchBudget(work, meter)
        budget.spent = self.budget.spent  # shared work is charged to each claim
        vars(other).update({name: copy(value) for name, value in vars(self).items() if name != "system"})
        other.budget, other.system = budget, self.system.fork(budget)
        return other

    def first_time(self, *key: object) -> bool:
        """True just once for each key, so that nothing is tried twice."""
        is_new = key not in self._tried
        self._tried.add(key)
        return is_new

    def assume(self, lemma: Lemma) -> None:
        """Learn a statement: also the conditions of its moments, and its instances at each position."""
        if not isinstance(lemma.fact, Proposition):
            self.laws.append(lemma)
            return
        self.note_conditions(lemma.value)
        self.learn(lemma)
        if indices := tuple(sorted(leaf for leaf in lemma.value.leaves() if leaf.kind == "index")):
            self._universal.append((lemma, indices))
            self._instantiate(lemma, indices, None)

    def note_conditions(self, polynomial: Polynomial) -> None:
        for given in (moment.arguments[1:] for moment in self.within(polynomial, "E")):
            if given and given not in self.conditions:
                self.conditions.append(given)

    def learn(self, lemma: Lemma | None) -> None:
        if lemma is None or (not lemma.value and not lemma.is_strict):
            return
        self.budget.spend(len(lemma.value))
        self.letters.update(dict.fromkeys(part.base for part in lemma.value.letters()))
        if lemma.sign == "=":
            self.system.add(lemma)
            return
        self.inequalities.append(lemma)
        self.system.add(infer("symmetric", lemma))

    def rewritten(self, polynomial: Polynomial) -> Rewriting:
        return self.system.rewritten(polynomial)

    def normal(self, polynomial: Polynomial) -> Polynomial:
        """The normal form under the rules known so far."""
        return self.system.rewritten(polynomial).rest

    def saturated(self, polynomial: Polynomial, *, all_letters: bool = False) -> Polynomial:
        """Like `normal`, after exploring the letters that remain, or with `all_letters` all known letters."""
        goal = _Goal(self, polynomial)
        goal.saturate(all_letters=all_letters)
        return goal.rest

    def explore(self, letters: Iterable[Letter]) -> bool:
        """Run the cheap tactics on the letters and on new rules, and say whether that added a rule."""
        before = len(self.system.history)
        for part in list(letters):
            self._explore(part.base)
        while self._rules_seen < len(self.system.history):
            rule = self.system.history[self._rules_seen]
            self._rules_seen += 1
            if rule in self.system.rules:
                for lemma in chain.from_iterable(source(self, rule) for source in self.tactics.of_rules):
                    self.system.add(lemma)
        return len(self.system.history) > before

    def _explore(self, part: Letter) -> None:
        """Run the letter's tactics, inner letters first, unless no rule was added since the last time."""
        last = self._explored.get(part)
        if last in (_DONE, self._version(part)):
            return
        self.letters[part] = None
        evaluations = self.tactics.evaluations.get(part.kind, ()) if last is None else ()
        value = (
            next((lemma for source in evaluations for lemma in source(self, part)), None)
            if evaluations
            else None
        )
        self._explored[part] = _DONE
        if value:
            self.learn(value)
            return
        try:
            for inner in inside(part) if part.height else ():
                self._explore(inner.base)
            sources = [*self.tactics.on_new_rules.get(part.kind, ())]
            if last is None:
                sources[:0] = self.tactics.on_first_visit.get(part.kind, ())
                if is_unit(part):
                    self._positions.append(part)
                    for lemma, indices in list(self._universal):
                        self._instantiate(lemma, indices, part)
            for source in sources:
                for found in source(self, part):
                    self.learn(found)
        finally:
            self._explored[part] = self._version(part)

    def _version(self, part: Letter) -> int:
        """The number of rules so far that could rewrite the letter's arguments."""
        return self.system.word_rules if part.word else len(self.system.history)

    def _instantiate(self, lemma: Lemma, indices: tuple[Letter, ...], new: Letter | None) -> None:
        """The fact at the known positions; with `new`, only where that one is among them."""
        choices = ([p for p in self._positions if p.shape == i.shape and p not in indices] for i in indices)
        for positions in product(*choices):
            if new is None or new in positions:
                instance = lemma
                for index, position in zip(indices, positions, strict=True):
                    instance = infer("instance", instance, index, position)
                self.learn(instance)

    def vanishes(self, goal: Polynomial, effort: int = 0) -> Lemma | None:
        """A lemma that the goal is zero. Effort 0 only rewrites and explores; 3 is everything."""
        return _Goal(self, goal).prove(effort)

    def equal(self, left: Polynomial, right: Polynomial, effort: int = 0) -> Lemma | None:
        return self.vanishes(left - right, effort)

    def reduces(self, goal: Polynomial) -> Lemma | None:
        """A lemma that the goal is zero, by rewriting alone."""
        step = self.rewritten(goal)
        return None if step.rest else step.lemma

    def within(self, polynomial: Polynomial, kind: str) -> list[Letter]:
        """The letters of one kind in the polynomial, at any depth, outer ones first."""
        found = [part.base for part in polynomial.letters()]
        seen: dict[Letter, None] = {}
        for part in found:  # which grows
            if part not in seen:
                seen[part] = None
                found += [inner.base for inner in inside(part)] if part.height else ()
        return [part for part in seen if part.kind == kind]

    def known(self, kind: str) -> list[Letter]:
        """The letters of one kind that the search has met."""
        return [part for part in self.letters if part.kind == kind]


class _Goal:
    """A polynomial to be shown zero, and its normal form so far. A method returns True once that is zero."""

    def __init__(self, search: Search, value: Polynomial) -> None:
        self.search, self.rest = search, value
        self.steps: list[Rewriting] = []

    def prove(self, effort: int) -> Lemma | None:
        budget = self.search.budget
        if self.saturate():
            return self.lemma()
        for level in range(1, effort + 1):
            if not self.rest or (level == 1 and self.complete(PAIRS_AT_A_TIME)) or self.try_heuristics(level):
                return self.lemma()
            with budget.at_most(budget.left // (1 if level == MAX_EFFORT else 3)):
                if self.complete(PAIRS_BY_EFFORT[level]) or self.try_heuristics(level):
                    return self.lemma()
            for fallback in self.search.tactics.fallbacks:
                with budget.at_most(budget.left // 3):
                    if found := fallback(self.search, self.rest, level - 1):
                        return self.lemma() + found
        return None if self.rest else self.lemma()

    def lemma(self) -> Lemma:
        """The lemma that goal − rest = 0."""
        return combined(self.rest.shape, (step.lemma for step in self.steps if step.uses))

    def saturate(self, *, all_letters: bool = True) -> bool:
        search = self.search
        for _ in range(MAX_ROUNDS):
            self.steps.append(search.rewritten(self.rest))
            self.rest = self.steps[-1].rest
            if not self.rest:
                return True
            if not (search.explore(self.rest.letters()) or (all_letters and search.explore(search.letters))):
                break
        return False

    def complete(self, pairs: int) -> bool:
        for _ in range(0, pairs, PAIRS_AT_A_TIME):
            if not self.search.system.complete(PAIRS_AT_A_TIME):
                break
            if self.saturate():
                return True
        return False

    def try_heuristics(self, level: int) -> bool:
        search = self.search
        for source in chain.from_iterable(search.tactics.heuristics[:level]):
            before = len(search.system.history)
            with search.budget.at_most(search.budget.left // 3):
                for found in source(search, self.rest):
                    search.learn(found)
            if len(search.system.history) > before and self.saturate():
                return True
        return False


@cached(1 << 12)
def inside(part: Letter) -> tuple[Letter, ...]:
    """The letters that this one is made of."""
    arguments = open_sum(part.base, ())[:1] if part.kind == "sum" else part.arguments
    return (*part.word, *(inner for argument in arguments for inner in argument.letters()))
