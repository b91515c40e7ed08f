"""A hook through which the caller counts the work of reading, and can stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_meter: ContextVar[Callable[[int], None] | None] = ContextVar("meter", default=None)


@contextmanager
def metered(spend: Callable[[int], None]) -> Iterator[None]:
    """Call `spend` with the number of syntax nodes as they are read. It may raise to stop the reading."""
    token = _meter.set(spend)
    try:
        yield
    finally:
        _meter.reset(token)


def count(parts: int) -> None:
    if spend := _meter.get():
        spend(parts)
