"""Examples in which a threshold sits at an outcome, where a tail bound is tightest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from derive import language as L
from verify.budget import spend
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.expectations import outcomes
from verify.numeric.evaluation.scope import Scope
from verify.numeric.generation.components import Solution
from verify.numeric.generation.examples import Subsystem
from verify.numeric.numbers.arithmetic import Matrix
from verify.numeric.numbers.exact import is_exact, rational, scalar
from verify.numeric.search.minimal import FailingExample
from verify.numeric.search.trials import Trial

_WORK = 3_000  # for each example that is asked for
_MAX_OUTCOMES = 16
_NUDGES = (0, rational(-1, 64), rational(1, 64))


def at_boundaries(
    trial: Trial, held: Sequence[tuple[Subsystem, Scope]], examples: int
) -> FailingExample | None:
    """Each example that held, with one fixed scalar moved to where an event begins."""
    steps = [part for part in trial.statement.parts if isinstance(part, L.UnitStep)]
    left: float = _WORK * examples
    for system, example in held if steps else ():
        sizes, solution = example.space.sizes, system.solution_in(example)
        equations = (each for each in system.statements if isinstance(each, L.Relation) and each.sign == "=")
        tied = L.free_symbols(*equations)
        for symbol in (each for each in system.fixed if each.shape.is_scalar and each not in tied):
            for value in _boundaries(system.private(example), steps, symbol):
                spend(cost := trial.cost(sizes) / 2)
                if (left := left - cost) < 0:
                    return None
                moved = Solution({**solution.values, symbol: value}, solution.laws)
                if where := trial.refuted_by(system, sizes, [moved]):
                    return FailingExample(system, where)
    return None


def _boundaries(example: Scope, steps: Sequence[L.UnitStep], symbol: L.Symbol) -> Iterator[Matrix]:
    roots = set()
    for step in steps:
        if example.inputs.degree(step.of, [symbol], example.space.sizes) != 1:
            continue
        with suppress(NoAnswer):
            for position in islice(example.at_each(L.free_indices(step)), 1):
                for outcome in islice(outcomes(position, step), _MAX_OUTCOMES):
                    low, high = (outcome.bind({symbol: scalar(k)})[step.of] for k in (0, 1))
                    if is_exact(low) and is_exact(high) and low != high:
                        roots.add(low[0, 0] / (low - high)[0, 0])
    extremes = sorted(roots)
    for root in dict.fromkeys([*extremes[::-1][:2], *extremes[:1]]):
        yield from (scalar(root * (1 + nudge)) for nudge in _NUDGES)
