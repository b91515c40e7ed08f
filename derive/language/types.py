"""The types of nodes. A term's type is its shape; the others are functions, indexed families and events."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from derive.language.shapes import Shape, Size


@dataclass(frozen=True)
class FunctionType:
    """f: ℝᵈ → ℝ has the parameters (d×1,) and the result 1×1."""

    parameters: tuple[Shape, ...]
    result: Shape

    def __str__(self) -> str:
        return f"a function from {', '.join(map(str, self.parameters))} to {self.result}"


@dataclass(frozen=True)
class FamilyType:
    """x₁, …, xₙ in ℝᵈ has the extents (n,) and the member d×1."""

    extents: tuple[Size, ...]
    member: Shape

    def __str__(self) -> str:
        return f"a family of {self.member}, indexed up to {', '.join(map(str, self.extents))}"


@dataclass(frozen=True)
class EventType:
    """Of a statement, which holds for some values and outcomes and fails for others."""

    def __str__(self) -> str:
        return "an event"


Type: TypeAlias = Shape | FunctionType | FamilyType | EventType
