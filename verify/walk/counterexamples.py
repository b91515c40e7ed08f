"""Counterexamples for the false claims of one page. Trying a known one is cheaper than finding one."""

from collections import defaultdict, deque
from collections.abc import Hashable

from derive.language import Claim
from verify.numeric import examine, reused
from verify.numeric.evidence import Counterexample, Settings

_REMEMBERED = 8  # for each key


class CounterexampleCache:
    """Recent counterexamples, under a key shared by claims that are likely to fail alike."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._by_key: dict[Hashable, deque[Counterexample]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))

    def against(self, claim: Claim, key: Hashable) -> Counterexample | None:
        """A cached counterexample that also refutes this claim, or else a new one."""
        known = self._by_key[key]
        for earlier in known:
            if example := reused(claim, earlier.values):
                return example
        if example := examine(claim, self._settings).counterexample:
            known.appendleft(example)
        return example
