"""Work is counted in operations on terms, so that a search ends at the same point on every computer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from derive.language import TooLarge

WORK = 120_000  # for one claim
QUICK_WORK = 12_000  # for a question on the side


class Exhausted(Exception):
    """The search has done all the work that it was allowed."""


class Budget:
    def __init__(self, work: int) -> None:
        self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Exhausted

    def charge(self, work: int) -> None:
        """Count work that must not stop halfway. The next `spend` ends the search, if need be."""
        self.left -= work

    @contextmanager
    def side_trip(self, work: int) -> Iterator[None]:
        """Allow the block this much. If it needs more it is abandoned, and the search goes on."""
        kept = max(0, self.left - work)
        self.left -= kept
        try:
            yield
        except (Exhausted, TooLarge):
            if not kept and self.left < 0:
                raise
        finally:
            self.left = max(0, self.left) + kept
