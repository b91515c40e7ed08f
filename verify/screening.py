"""A quick look at a claim, to tell which of many is worth judging. It is no verdict."""

from __future__ import annotations

from contextlib import suppress

from derive.language import Claim, Unsupported
from verify.budget import OutOfBudget, budgeted_cache
from verify.numeric.numbers.exact import Truth
from verify.numeric.search.screen import Screen, seems_to_hold
from verify.relevance import without_idle
from verify.ties import ties

_SMALLEST_FIRST = (5, 1, 2, 3, 4, 11, 6, 7)  # slots of the numeric judge's schedule


def glance(claim: Claim) -> bool | None:
    """Whether the claim holds in a few small generic examples. None if that is not quick to tell."""
    with suppress(OutOfBudget, Unsupported, RecursionError):
        if not (found := ties(claim)).doubt:
            return found.decide(lambda reading: seems_to_hold(without_idle(found.read(claim, reading))))
    return None


@budgeted_cache(1024)
def first_look(claim: Claim) -> Truth:
    """A longer glance, at special examples too. UNKNOWN if they are all beyond exact arithmetic."""
    screen, truths = Screen(claim, slots=_SMALLEST_FIRST), set()
    for example in screen.examples():
        if screen.fails_in(example):
            return Truth.FALSE
        truths.add(screen.truth(claim.statement, example))
    return Truth.UNKNOWN if truths == {Truth.UNKNOWN} else Truth.TRUE
