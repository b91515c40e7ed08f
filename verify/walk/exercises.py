"""Exercises from a proved derivation. Every wrong line is a mutant that the checker has refuted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from random import Random

from derive.language import Chain, Claim, Derivation, Step, Term
from derive.prover import QUICK_WORK
from verify.judge import certify
from verify.mutations import Slip, mutants
from verify.numeric.evidence import Counterexample, Settings
from verify.numeric.numbers.exact import Truth
from verify.screening import first_look
from verify.walk.counterexamples import Stock

_MOST_TRIES = 5  # mutants tried for one step, since some slips leave it true
_MOST_STEPS = 3  # tried for one exercise
_LINES = 4  # shown in a chain with an error
_SUBTLEST_FIRST = (Slip.TRANSPOSE, Slip.DIMENSION, Slip.SIGN, Slip.FACTOR)


@dataclass(frozen=True)
class ExerciseLine:
    """A right side. It is wrong exactly if it has a counterexample."""

    step: Step
    term: Term
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Prediction:
    """Which of the options comes next?"""

    step: Step
    options: tuple[ExerciseLine, ...]


@dataclass(frozen=True)
class SpotTheError:
    """Which of the lines is wrong?"""

    start: Term
    lines: tuple[ExerciseLine, ...]


def exercises(
    derivation: Derivation, settings: Settings, *, both: bool
) -> tuple[Prediction | None, SpotTheError | None]:
    """Unless both are wanted, a prediction is set only where the chain is too short to hide an error in."""
    setter = _Setter(Random(f"{settings.seed} {derivation.name}"), Stock(settings))
    hunt = setter.hunt(max(reversed(derivation.chains), key=lambda chain: len(chain.steps)))
    if hunt and not both:
        return None, hunt
    spoilt = [line.step for line in hunt.lines if line.counterexample] if hunt else []
    return setter.prediction([step for step in derivation.steps if step not in spoilt]), hunt


@dataclass(frozen=True)
class _Setter:
    chance: Random
    stock: Stock

    def prediction(self, steps: Sequence[Step]) -> Prediction | None:
        """Best is a line with enough in it to get wrong."""
        shuffled = self.chance.sample(steps, len(steps))
        for step in sorted(shuffled, key=lambda step: len(step.relation.rhs.parts) < 8)[:_MOST_STEPS]:
            if wrong := list(islice(self._wrong_lines(step), 2)):
                options = [ExerciseLine(step, step.relation.rhs), *wrong]
                return Prediction(step, tuple(self.chance.sample(options, len(options))))
        return None

    def hunt(self, chain: Chain) -> SpotTheError | None:
        """Among equalities, so that each other line is still equal to the first."""
        steps = chain.steps[-_LINES:]
        if len(steps) < _LINES or any(step.relation.sign != "=" for step in steps):
            return None
        for spoilt in self.chance.sample(steps, _MOST_STEPS):
            for wrong in self._wrong_lines(spoilt):
                lines = (wrong if step is spoilt else ExerciseLine(step, step.relation.rhs) for step in steps)
                return SpotTheError(steps[0].relation.lhs, tuple(lines))
        return None

    def _wrong_lines(self, step: Step) -> Iterator[ExerciseLine]:
        """One slip of each kind before a second of any."""
        by_slip: dict[Slip, list[Claim]] = {slip: [] for slip in _SUBTLEST_FIRST}
        for mutant in mutants(step.claim, dropping=()):
            if mutant.claim and mutant.claim.statement.fields[0] is step.relation.lhs:
                by_slip[mutant.slip].append(mutant.claim)
        shuffled = (self.chance.sample(claims, len(claims)) for claims in by_slip.values())
        in_turn = (claim for claims in zip_longest(*shuffled) for claim in claims if claim)
        for claim in islice(in_turn, _MOST_TRIES):
            if _may_be_refuted(claim) and (example := self.stock.against(claim, claim.given)):
                yield ExerciseLine(step, claim.statement.fields[-1], example)


def _may_be_refuted(claim: Claim) -> bool:
    """A few examples or a short proof tell sooner than the whole search for a counterexample."""
    look = first_look(claim)
    return look is Truth.FALSE or (look is Truth.TRUE and not certify(claim, QUICK_WORK).is_proved)
