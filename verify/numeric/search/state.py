"""Trying a claim on one example after another, and the record of what each one showed."""

from __future__ import annotations

from collections import Counter

from derive import language as L
from verify.budget import spend
from verify.numeric.errors import NeedsSampling, NoAnswer, NoSolution, OverBudget
from verify.numeric.evaluation.dependence import Sizes, Uniform
from verify.numeric.evaluation.scope import Scope
from verify.numeric.generation.draws import Draw, SizeList
from verify.numeric.generation.examples import MAX_EXAMPLE_WORK, Subsystem
from verify.numeric.numbers.exact import Truth, is_exact, slowdown
from verify.numeric.search.minimal import FailingExample
from verify.numeric.search.schedule import FEW, LARGEST
from verify.numeric.search.trials import Trial

USUAL_WORK = 5_000  # for one example, except that sizes up to LEAST_REACH may take MAX_EXAMPLE_WORK
LEAST_REACH = 3
TOO_LARGE = "an example would take more work than the budget allows"
_SEARCH_DISAGREES = "a search finds another optimum or several best points, which nothing exact confirms"
_REACHES = (LARGEST, 9, 7, 6, 5, 4)
_USUAL_BITS = 4


class Refuted(Exception):
    """This ends the search."""

    def __init__(self, failing: FailingExample) -> None:
        self.failing = failing


class SearchState:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.held: list[tuple[Subsystem, Scope]] = []
        self.obstacles: Counter[tuple[type[NoAnswer], str]] = Counter()  # why other examples gave no answer
        self.unbuilt = 0  # examples for which no values were found
        self.unsummed = 0  # examples with an expectation that only samples can give
        self.unmet: list[L.Statement] = []  # provisos
        self.suspicion = ""
        self.work = 0.0
        self._reaches: dict[Subsystem, int] = {}

    @property
    def needs_sampling(self) -> bool:
        return self.unsummed >= FEW and 2 * self.unsummed > len(self.held)

    @property
    def main_system(self) -> Subsystem:
        used = Counter(system for system, _ in self.held)
        return used.most_common(1)[0][0] if used else self.trial.own

    def cost(self, system: Subsystem, sizes: Sizes) -> float:
        return self.trial.cost(sizes) + system.cost(sizes)

    def reach(self, system: Subsystem) -> int:
        """The largest size that the usual work allows."""
        if system not in self._reaches:
            affordable = (size for size in _REACHES if self.cost(system, Uniform(size)) <= USUAL_WORK)
            self._reaches[system] = next(affordable, LEAST_REACH)
        return self._reaches[system]

    def note(self, obstacle: NoAnswer) -> None:
        self.obstacles[type(obstacle), str(obstacle)] += 1
        self.unsummed += isinstance(obstacle, NeedsSampling)

    def attempt(
        self, system: Subsystem, sizes: SizeList, draw: Draw, limit: float = MAX_EXAMPLE_WORK
    ) -> bool:
        """Whether the example exists and tests the claim. Raises Refuted, or NoAnswer."""
        work = self._estimate(system, sizes, limit)
        example = system.example(sizes, draw)
        if isinstance(example, NoAnswer):
            self.note(example if isinstance(example, OverBudget) else NoSolution())
            self.unbuilt += 1
            return False
        spend(work * slowdown(system.length(example)))
        result = self.trial.run(example)
        if result is None:
            self.note(NoSolution())
            unmet = list(self.trial.unmet(example, self.unmet))
            if unmet and system.others_can_hold(example.space.sizes):
                self.unmet += unmet
            return False
        if result.truth >= Truth.NEARLY_TRUE:
            self.held.append((system, example))
            return True
        # At an extreme scale, the sides of a true strict inequality can be too close to tell apart.
        if result.truth is Truth.UNKNOWN or (result.truth is Truth.NEARLY_FALSE and _is_extreme(example)):
            raise NoAnswer("the values are too large or too irrational to compare")
        if result.truth is Truth.FALSE and not system.others_can_hold(example.space.sizes):
            return False
        if where := self.trial.refuted_by(system, dict(sizes), [system.solution_in(example)]):
            raise Refuted(FailingExample(system, where, draw))
        self.suspicion = "it seems to fail in an example whose irrational values cannot be compared exactly"
        if L.outer_optima(self.trial.statement):
            self.suspicion = _SEARCH_DISAGREES
        return True

    def _estimate(self, system: Subsystem, sizes: SizeList, limit: float) -> float:
        """The work of evaluating the claim. The estimate is a bound, and most examples take far less."""
        reach = self.reach(system)
        if reach > LEAST_REACH and all(size <= reach for _, size in sizes):
            self.work += USUAL_WORK / 2  # on average; an estimate would take longer than the example
            return USUAL_WORK / 16
        if (cost := self.cost(system, dict(sizes))) > limit:
            raise OverBudget(TOO_LARGE)
        self.work += cost
        return self.trial.cost(dict(sizes)) / 2


def _is_extreme(example: Scope) -> bool:
    values = (value for term, value in example.values.items() if isinstance(term, L.Symbol))
    return any(x.height_bits() > _USUAL_BITS for value in filter(is_exact, values) for x in value.entries())
