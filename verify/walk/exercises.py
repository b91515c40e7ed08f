"""Exercises from a proved derivation. Every wrong line is a mutant that the checker has refuted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from derive.language import Chain, Derivation, Relation, Step, Term
from verify.judge import GLANCE, Verdict, certify, judge
from verify.mutations import Slip, mutants
from verify.numeric.evidence import Counterexample, Settings

_MOST_TRIES = 5  # mutants judged for one step, since some slips leave it true
_MOST_STEPS = 3  # tried for one exercise
_LINES = 4  # shown in a chain with an error
_SUBTLEST_FIRST = (Slip.TRANSPOSE, Slip.DIMENSION, Slip.SIGN, Slip.FACTOR)


@dataclass(frozen=True)
class Line:
    """A right side. It is wrong exactly if it has a counterexample."""

    step: Step
    term: Term
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Prediction:
    """Which of the options comes next?"""

    step: Step
    options: tuple[Line, ...]


@dataclass(frozen=True)
class Hunt:
    """Which of the lines is wrong?"""

    start: Term
    lines: tuple[Line, ...]


def exercises(
    derivation: Derivation, settings: Settings, *, both: bool
) -> tuple[Prediction | None, Hunt | None]:
    """Unless both are wanted, a prediction is set only where the chain is too short to hide an error in."""
    chance = Random(f"{settings.seed} {derivation.name}")
    chain = max(reversed(derivation.chains), key=lambda each: len(each.steps))
    hunt = _hunt(chain, chance, settings)
    if hunt and not both:
        return None, hunt
    spoilt = [line.step for line in hunt.lines if line.counterexample] if hunt else []
    return _prediction([s for s in derivation.steps if s not in spoilt], chance, settings), hunt


def _prediction(steps: Sequence[Step], chance: Random, settings: Settings) -> Prediction | None:
    """Best is a line with enough in it to get wrong."""
    shuffled = chance.sample(steps, len(steps))
    for step in sorted(shuffled, key=lambda step: len(step.relation.rhs.parts) < 8)[:_MOST_STEPS]:
        if wrong := list(islice(_wrong_lines(step, chance, settings), 2)):
            options = [Line(step, step.relation.rhs), *wrong]
            return Prediction(step, tuple(chance.sample(options, len(options))))
    return None


def _hunt(chain: Chain, chance: Random, settings: Settings) -> Hunt | None:
    """Among equalities, so that each other line is still equal to the first."""
    steps = chain.steps[-_LINES:]
    if len(steps) < _LINES or any(step.relation.sign != "=" for step in steps):
        return None
    for spoilt in chance.sample(steps, _MOST_STEPS):
        for wrong in _wrong_lines(spoilt, chance, settings):
            lines = (wrong if step is spoilt else Line(step, step.relation.rhs) for step in steps)
            return Hunt(steps[0].relation.lhs, tuple(lines))
    return None


def _wrong_lines(step: Step, chance: Random, settings: Settings) -> Iterator[Line]:
    """One slip of each kind before a second of any."""
    found = [
        (mutant.slip, mutant.claim, statement.rhs)
        for mutant in mutants(step.claim, dropping=())
        if mutant.claim
        and isinstance(statement := mutant.claim.statement, Relation)
        and statement.lhs is step.relation.lhs
    ]
    chance.shuffle(found)
    rank = [
        (sum(s is slip for s, *_ in found[:k]), _SUBTLEST_FIRST.index(slip))
        for k, (slip, *_) in enumerate(found)
    ]
    for position in sorted(range(len(found)), key=rank.__getitem__)[:_MOST_TRIES]:
        _, claim, term = found[position]
        if certify(claim, GLANCE).is_proved:
            continue  # sooner seen than by examples
        judgement = judge(claim, settings)
        if judgement.verdict is Verdict.REFUTED:
            yield Line(step, term, judgement.counterexample)
