"""What is known of a unit step, and of its mean under a normal law."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, product

from derive.kernel import (
    HasLaw,
    IndependentSymbols,
    Letter,
    Normal,
    Polynomial,
    Rejected,
    constant,
    expectation,
    is_affine,
    lower,
    single,
    total,
)
from derive.language import SCALAR, unfold
from derive.prover.engine.forms import is_letter
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs

MAX_FACTORS = 5
MAX_STEPS = 4  # of which every combination is formed


def of_step(search: Search, step: Letter) -> Iterator[Lemma | None]:
    (value,) = step.arguments
    if positive := signs.positive(search, value):
        yield infer("step_one", positive)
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
    for stated in list(search.inequalities) if steps else ():
        with suppress(Rejected):
            yield infer("count", stated)
    conditions = dict.fromkeys(mean.arguments[1:] for mean in search.within(goal, "E"))
    groups = [steps] if 0 < len(steps) <= MAX_STEPS else []
    for group in (*groups, *([step] for step in steps if steps[1:])):
        for sides in product((False, True), repeat=len(group)):
            cell = signs.one()
            for step, side in zip(group, sides, strict=True):
                cell = infer("scaled", cell, sign_of(step, is_complement=side))
            yield from [infer("expected", cell, given) for given in conditions] or [cell]


def of_monotone_maps(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """What takes u − m ≥ t to its square or its exponential: products of two stated signs, and eᵃ ≥ 1 + a."""
    stated = [each for each in search.inequalities if each.value.shape.is_scalar and each.value.leaves()]
    if not goal.shape.is_scalar or not any(len(each.value) > 1 for each in stated):
        return
    wanted = set(goal.terms)
    for atoms, _ in goal.terms:
        if len(exponents := [atom.arguments[0] for atom in atoms if atom.kind == "exp"]) > 0:
            exponent = total(SCALAR, exponents)
            wanted.update(exponent.terms)
            yield infer(
                "added", infer("log_tangent", infer("exp_sign", exponent)), infer("log_of_exp", exponent)
            )
    for pair in combinations_with_replacement(stated[-MAX_FACTORS:], 2):
        if not wanted.isdisjoint(m for m in (pair[0].value * pair[1].value).terms if len(m[0]) > 1):
            yield infer("scaled", *pair)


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


def by_named_law(search: Search, mean: Letter) -> Iterator[Lemma]:
    core, *given = mean.arguments
    for lemma in search.laws if is_letter(core, "step") and not given else ():
        if not isinstance(fact := lemma.fact, HasLaw) or len(fact.value) != 1:
            continue
        (value,) = next(core.letters()).arguments
        if not (slope := value.terms.get(fact.value.monomial)):
            continue
        point = fact.value - value.scaled(1 / Fraction(slope))
        lowest, highest = (end if end is None else lower(unfold(end, ()), ()) for end in fact.law.support[:2])
        gaps = [
            *([] if lowest is None else [point - lowest]),
            *([] if highest is None else [highest - point]),
        ]
        if all(inside := [signs.nonnegative(search, gap) for gap in gaps]):
            with suppress(Rejected):
                yield infer("law_step", lemma, point, 1 if slope > 0 else -1, *inside)
