"""Lets whoever asks for a reading count its work, and stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_meter: ContextVar[Callable[[int], None] | None] = ContextVar("meter", default=None)


@contextmanager
def metered(spend: Callable[[int], None]) -> Iterator[None]:
    """`spend` is told of the parts of formulas as they are read, and may raise."""
    token = _meter.set(spend)
    try:
        yield
    finally:
        _meter.reset(token)


def count(parts: int) -> None:
    if spend := _meter.get():
        spend(parts)
