"""A session owns everything that is remembered between steps: caches, and the kernel's table of letters.

Code declares its state with `owned` or `cached`, and each session gets a copy of its own at first use.
Outside any `with Session():`, a default session serves the whole process.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar, Token
from functools import lru_cache, wraps
from typing import Any, Self, TypeVar, cast

R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])


class Cancelled(BaseException):
    """The session was cancelled. Like KeyboardInterrupt it is no Exception, so it never becomes a verdict.

    >>> from verify import check
    >>> with Session() as session:
    ...     session.cancel()
    ...     check("a + a = 2a")
    Traceback (most recent call last):
    derive.session.Cancelled
    """


class _State(dict[Callable[[], Any], Any]):
    def __missing__(self, create: Callable[[], Any]) -> Any:
        self[create] = value = create()
        return value


class Session:
    """The owner of all caches. Checks inside `with session:` share them, and one thread uses them at a time.

    >>> from verify import Session, check
    >>> session = Session()
    >>> with session:
    ...     check("(a + b)^2 = a^2 + 2ab + b^2", given="a, b > 0").verdict
    <Verdict.PROVED: 'proved'>
    >>> session.clear()
    """

    def __init__(self) -> None:
        self._state = _State()
        self._entered: list[Token[Session]] = []
        self._is_cancelled = False

    def __enter__(self) -> Self:
        if not self._entered:
            self._is_cancelled = False
        self._entered.append(_current.set(self))
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._entered.pop())

    def cancel(self) -> None:
        """From any thread: the work in the open `with` block raises Cancelled. The next block runs anew."""
        self._is_cancelled = True

    def clear(self) -> None:
        """Free all that the session remembers. It can be used again."""
        if self._entered:
            raise RuntimeError("a session cannot be cleared inside its own `with` block")
        self._state = _State()


_current: ContextVar[Session] = ContextVar("session", default=Session())  # noqa: B039


def stop_if_cancelled() -> None:
    if _current.get()._is_cancelled:
        raise Cancelled


def owned(create: Callable[[], R]) -> Callable[[], R]:
    """State of which each session has its own: after `table = owned(dict)`, `table()` is that dictionary."""

    def key() -> R:  # two owners of `dict` must not share one
        return create()

    return lambda: _current.get()._state[key]


def cached(maxsize: int) -> Callable[[F], F]:
    """Like `lru_cache`, with one cache for each session."""

    def decorate(compute: F) -> F:
        def create() -> Any:
            return lru_cache(maxsize)(compute)

        @wraps(compute)
        def remembered(*arguments: Any, **named: Any) -> Any:
            return _current.get()._state[create](*arguments, **named)

        return cast(F, remembered)

    return decorate
