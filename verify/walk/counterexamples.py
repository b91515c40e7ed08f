"""Counterexamples for the many false claims of one page. One is dear to shrink, and cheap to try again."""

from collections import defaultdict, deque
from collections.abc import Hashable

from derive.language import Claim
from verify.numeric import examine, reused
from verify.numeric.evidence import Counterexample, Settings

_REMEMBERED = 8  # on each shelf


class Stock:
    """Claims that are likely to fail for the same reason share a shelf."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._shelves: dict[Hashable, deque[Counterexample]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))

    def against(self, claim: Claim, shelf: Hashable) -> Counterexample | None:
        """One from the shelf that also refutes this claim, or else a new one."""
        known = self._shelves[shelf]
        for earlier in known:
            if example := reused(claim, earlier.values):
                return example
        if example := examine(claim, self._settings).counterexample:
            known.appendleft(example)
        return example
