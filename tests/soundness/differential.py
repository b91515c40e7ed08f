"""One claim before the prover alone, the numeric layer alone and the naive evaluation."""

import json
from enum import StrEnum
from fractions import Fraction
from random import Random

import numpy as np

from derive import language as L
from tests.soundness.claims import disguised
from tests.soundness.naive import Undefined, normal_law, world_of
from verify.judge import FAULT, Verdict, certify, judge
from verify.numeric import Settings, confirms, examine

FEW_EXAMPLES = Settings(examples=4)
NAIVE_EXAMPLES = 3
WORK, WORK_WHEN_REFUTED = 6_000, 1_500


class Event(StrEnum):
    WRONG = "wrong verdicts"
    DISAGREEMENT = "disagreements"
    CRASH = "crashes"
    BUDGET = "budget stops"
    PROVED = "proved by the prover alone"
    REFUTED = "refuted by the numeric layer alone"
    EVALUATED = "decided by naive evaluation"
    READ_BACK = "counterexamples confirmed naively"
    JUDGED = "judged in full"


FAULTS = (Event.WRONG, Event.DISAGREEMENT, Event.CRASH)


def compare_judges(case, serial, *, in_full=False):
    """What happened, as a dict from events to details. `in_full` also judges it, plain and disguised."""
    try:
        with np.errstate(all="ignore"):
            return dict(_events(case, serial, in_full))
    except Exception as error:
        return {Event.CRASH: f"{type(error).__name__}: {error}"}


def _events(case, serial, in_full):
    claim, rng = case.claim, np.random.default_rng(serial)
    worlds = filter(None, (case.scene.example(claim, rng) for _ in range(NAIVE_EXAMPLES)))
    seen = [(world, truth) for world in worlds if (truth := world.truth(claim.statement)) is not None]
    is_false = not all(truth for _, truth in seen)
    evidence = examine(claim, FEW_EXAMPLES)
    is_refuted = evidence.outcome == "refuted"
    proof = certify(claim, WORK_WHEN_REFUTED if is_refuted else WORK)

    if seen:
        yield Event.EVALUATED, ""
    if is_false and case.is_true:
        yield Event.DISAGREEMENT, "true by construction, and false by naive evaluation"
    if FAULT in proof.failure:
        yield Event.CRASH, proof.failure
    if not is_refuted and "budget" in proof.failure + evidence.message:
        yield Event.BUDGET, proof.failure + evidence.message
    if proof.is_proved:
        yield Event.PROVED, ""
        if is_false:
            yield Event.WRONG, "proved, and false by naive evaluation"
        if is_refuted or (evidence.outcome == "suspect" and not evidence.sampled):
            yield Event.DISAGREEMENT, f"proved, and {evidence.outcome} by the numeric layer"
    if is_refuted:
        yield Event.REFUTED, ""
        yield from _refutation(case, evidence.counterexample)
    elif is_false or evidence.tied or evidence.outcome == "no example":
        in_full = True
    if in_full:
        yield Event.JUDGED, ""
        yield from _verdict(case, serial, seen, is_false or is_refuted)


def _refutation(case, counterexample):
    if case.is_true:
        yield Event.WRONG, f"true by construction, and refuted by {counterexample}"
    values = json.loads(json.dumps(dict(counterexample.values)))
    naively = breaks(case.claim, values)
    if naively is False or not confirms(case.claim, values):
        yield Event.WRONG, f"read back, this is no counterexample: {counterexample}"
    if naively:
        yield Event.READ_BACK, ""


def _verdict(case, serial, seen, is_false):
    plain, other = judge(case.claim), judge(disguised(case.claim, Random(serial)))
    for judgement in (plain, other):
        if FAULT in judgement.message:
            yield Event.CRASH, judgement.message
        if judgement.verdict.holds and is_false:
            yield Event.WRONG, f"{judgement.verdict}, and false"
        if judgement.verdict is Verdict.REFUTED and case.is_true:
            yield Event.WRONG, f"true by construction, and refuted by {judgement.counterexample}"
        is_tied = "only if" in judgement.message
        defined = [world for world, _ in seen if not is_tied or len(set(world.sizes.values())) > 1]
        if judgement.verdict is Verdict.ILL_FORMED and defined:
            yield Event.WRONG, f"it has a value, and is called ill-formed: {judgement.message}"
    verdicts = (plain.verdict, other.verdict)
    if any(verdict.holds for verdict in verdicts) and any(verdict.is_alarm for verdict in verdicts):
        yield Event.WRONG, f"{plain.verdict}, and {other.verdict} in disguise"


def breaks(claim, values):
    """Whether a counterexample in JSON meets the statements and breaks the claim, if floats can say."""
    try:
        world = _world(claim, values)
    except Undefined:
        return None
    known = [s for s in claim.given if all(symbol in world.values for symbol in L.free_symbols(s))]
    stated = [world.truth(s) for s in known if all(size.name in values for size in L.dimensions_of(s))]
    positions = {index: values[index.name] for index in L.free_indices(claim.statement)}
    truth = world.where(positions).truth(claim.statement)
    if False in stated or truth:
        return False
    return None if None in (*stated, truth) else True


def _world(claim, values):
    nodes = (claim.statement, *claim.given)
    sizes = {size.name: values[size.name] for size in L.dimensions_of(*nodes) if size.name in values}
    symbols = {symbol.name: symbol for symbol in L.free_symbols(*nodes)}
    fixed, laws = {}, []
    for key, shown in values.items():
        group = [symbols[name] for name in key.split(", ") if name in symbols]
        if group and group[0] in claim.random:
            laws.append(_law({symbol: [size.at(sizes) for size in symbol.shape] for symbol in group}, shown))
        elif group:
            fixed[group[0]] = _matrix(shown)
    return world_of(sizes, fixed, laws)


def _law(shapes, parts):
    weights, stacks = [], {symbol: [] for symbol in shapes}
    for part in parts:
        if "normal" in part:
            chances, columns = normal_law(*(_matrix(part["normal"][key]) for key in ("mean", "covariance")))
        else:
            stacked = np.concatenate([_matrix(part[symbol.name]).T.ravel() for symbol in shapes])
            chances, columns = np.ones(1), stacked[None, :, None]
        weights += list(chances * float(Fraction(part["probability"])))
        for symbol, (rows, cols) in shapes.items():
            own, columns = np.split(columns, [rows * cols], axis=1)
            stacks[symbol] += list(own.reshape(-1, cols, rows).swapaxes(1, 2))
    return weights, stacks


def _matrix(shown):
    return np.array([[float(Fraction(entry)) for entry in row] for row in np.atleast_2d(shown)])
