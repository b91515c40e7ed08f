"""What is known of a unit step, and of its mean under a normal law."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from derive.kernel import (
    IndependentSymbols,
    Letter,
    Normal,
    Polynomial,
    Rejected,
    constant,
    expectation,
    is_affine,
    single,
)
from derive.prover.engine.forms import is_letter
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs

MAX_STEPS = 4  # of which every combination is formed


def of_step(search: Search, step: Letter) -> Iterator[Lemma | None]:
    (value,) = step.arguments
    if positive := signs.positive(search, value):
        yield infer("step_one", positive)
        if any(part.kind == "sum" for part in value.letters()):
            with suppress(Rejected):
                yield infer("count", positive)
    elif negative := signs.nonnegative(search, -value):
        yield infer("step_zero", negative)
    else:
        yield infer("step_idempotent", value)


def sign_of(step: Letter, *, is_complement: bool = False) -> Lemma:
    """The lemma that s ≥ 0, or that 1 − s ≥ 0, as each is its own square."""
    value = constant(1) - single(step) if is_complement else single(step)
    return infer("added", signs.square(value), -infer("step_idempotent", *step.arguments))


def of_cells(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Each cell into which the steps cut the outcomes has a nonnegative indicator, and so probability."""
    steps = search.within(goal, "step")
    conditions = dict.fromkeys(mean.arguments[1:] for mean in search.within(goal, "E"))
    groups = [steps] if 0 < len(steps) <= MAX_STEPS else []
    for group in (*groups, *([step] for step in steps if steps[1:])):
        for sides in product((False, True), repeat=len(group)):
            cell = signs.one()
            for step, side in zip(group, sides, strict=True):
                cell = infer("scaled", cell, sign_of(step, is_complement=side))
            yield from [infer("expected", cell, given) for given in conditions] or [cell]


def by_normal_law(search: Search, mean: Letter) -> Iterator[Lemma]:
    core, *given = mean.arguments
    laws = [lemma for lemma in search.laws if isinstance(lemma.fact, Normal | IndependentSymbols)]
    if given or not laws or not is_letter(core, "step"):
        return
    (value,) = next(core.letters()).arguments
    if is_affine(value) and (
        spread := signs.positive(search, expectation((value - expectation(value)) ** 2), 1)
    ):
        with suppress(Rejected):
            yield infer("normal_step", value, spread, *laws)
