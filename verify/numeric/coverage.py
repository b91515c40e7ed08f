"""What the examples in which a claim held have left out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from derive import language as L
from verify.numeric import schedule
from verify.numeric.evidence import Settings
from verify.numeric.examples import MAX_EXAMPLE_WORK, Draw, Topic, world
from verify.numeric.scope import Scope
from verify.numeric.sizes import names_in
from verify.numeric.trials import Trial

FEW = 5
_SMALL = 3


def weakness_of(trial: Trial, examples: Sequence[Scope], settings: Settings, *, was_limited: bool) -> str:
    """Why the examples cannot vouch for the claim alone, if they cannot. The budget may have been a limit."""
    if len(examples) < min(FEW, settings.examples):
        return f"only {len(examples)} example{'s' * (len(examples) > 1)} could be checked"
    symbols = L.free_symbols(trial.statement)
    for symbol in symbols:
        if symbol in trial.claim.random:
            laws = (example.space.laws[symbol].marginal([symbol]) for example in examples)
            if not any(law.continuous or len(law.parts) > 1 for law in laws):
                return f"{symbol.name} was constant in every example"
        elif not any(any(example[symbol].entries()) for example in examples):
            return f"{symbol.name} was zero in every example"
    largest = {
        name: max(example.space.sizes[name] for example in examples) for name in names_in(trial.statement)
    }
    for name, size in largest.items():
        if size == 1:
            return f"{name} was 1 in every example"
    if was_limited and largest:
        reached, needed = max(largest.values()), schedule.size_to_reach(trial.statement)
        if reached < _SMALL or (needed > schedule.LARGEST and reached <= needed):
            return f"the budget allowed only sizes up to {reached}"
    spots = (part.blind_spot([s for s in symbols if s in part.random]) for part in trial.shared.parts)
    return next(filter(None, spots), "")


def tied(trial: Trial, examples: Sequence[Scope]) -> tuple[tuple[str, str], ...]:
    """Pairs of dimensions that the statements let differ, and that were equal wherever the provisos held."""
    names = dict.fromkeys(name for proviso in trial.provisos for name in names_in(proviso))
    sizes = [example.space.sizes for example in examples]
    equal = [(a, b) for a, b in combinations(names, 2) if all(at[a] == at[b] for at in sizes)]
    if not equal or len(sizes) < 2 * FEW:
        return ()
    stated = world(trial.claim.given, trial.claim.random).topic(trial.nodes)
    return tuple(pair for pair in equal if _can_differ(stated, *pair))


def _can_differ(topic: Topic, left: str, right: str) -> bool:
    for slot in map(schedule.general, range(Settings.examples)):
        sizes = topic.sizes(min(slot.bound, _SMALL), slot.name)
        if sizes is None or (at := dict(sizes))[left] == at[right] or topic.cost(at) > MAX_EXAMPLE_WORK:
            continue
        if isinstance(topic.example(sizes, Draw(slot.name, slot.style)), Scope) and topic.others_can_hold(at):
            return True
    return False
