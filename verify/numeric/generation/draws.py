"""The generators inside a Hypothesis test case. Every example behind a verdict is built here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeAlias, TypeVar

from hypothesis import strategies as st

from verify.numeric.generation.choices import Choices, ValueStyle
from verify.numeric.generation.runner import StopRun, run

T = TypeVar("T")
SizeList: TypeAlias = tuple[tuple[str, int], ...]
Job: TypeAlias = tuple[ValueStyle, Callable[[Choices], T]]

# A draw of 64 bytes takes as long as two of one integer, so choices are drawn in blocks.
_BLOCK_BYTES = 64
_BLOCKS = st.binary(min_size=_BLOCK_BYTES, max_size=_BLOCK_BYTES)
_MAX_BLOCKS = 100  # Hypothesis discards a test case of more than 8 KB
_MAX_ENTRIES = 256
_MAX_FOR_ONE_BYTE = 32  # with more options than this, a byte would favor some of them noticeably


class Draw(NamedTuple):
    """Names a run of Hypothesis. With the sizes, this fixes an example."""

    seed: int
    name: str
    style: ValueStyle = ValueStyle()
    batch: Batch | None = None

    def generate(self, purpose: str, build: Callable[[Choices], T]) -> T:
        return self.generate_all(purpose, [(self.style, build)])[0]

    def generate_all(self, purpose: str, jobs: Sequence[Job[T]]) -> list[T]:
        """One test case builds them all. Each purpose, such as one component's values, has its own seed."""
        with suppress(_ChoiceNeeded):
            return [build(_NoChoices(style)) for style, build in jobs]
        built: list[T] = []

        def test(draw: st.DrawFn) -> None:
            if any(first := draw(_BLOCKS)):  # Hypothesis starts with the case of all zeros
                source = ByteSource(draw, first)
                built.extend(build(PackedChoices(source, style)) for style, build in jobs)
                raise StopRun

        run(test, f"{self.seed} {self.name} {purpose}", max_examples=2)
        return built


@dataclass(frozen=True, eq=False)
class Batch:
    """Examples that are built in one test case, since starting Hypothesis takes longer than building one."""

    members: tuple[tuple[SizeList, Draw], ...]


class ByteSource:
    """The bytes of a running test case."""

    def __init__(self, draw: st.DrawFn, unread: bytes = b"") -> None:
        self._draw, self._unread, self._blocks = draw, unread, 0
        self._filler: Random | None = None

    def read(self, count: int) -> bytes:
        """What a test case cannot hold, such as a 200×20 design, is expanded from one block."""
        if count > _MAX_ENTRIES or self._blocks >= _MAX_BLOCKS:
            self._filler = self._filler or Random(self._draw(_BLOCKS))
            return self._filler.randbytes(count)
        while len(self._unread) < count:
            self._unread += self._draw(_BLOCKS)
            self._blocks += 1
        read, self._unread = self._unread[:count], self._unread[count:]
        return read


class PackedChoices(Choices):
    def __init__(self, source: ByteSource, style: ValueStyle) -> None:
        super().__init__(style)
        self._source = source

    def _choose(self, count: int, bound: int) -> list[int]:
        if bound <= _MAX_FOR_ONE_BYTE:
            return [byte * bound >> 8 for byte in self._source.read(count)]
        return [int.from_bytes(self._source.read(4)) * bound >> 32 for _ in range(count)]


class _ChoiceNeeded(BaseException):
    """It is no Exception, so that the abandoned work is not charged to the budget."""


class _NoChoices(Choices):
    """Much needs no run of Hypothesis, such as the law N(0, I), or sizes that already meet the conditions."""

    def _choose(self, count: int, bound: int) -> list[int]:
        raise _ChoiceNeeded
