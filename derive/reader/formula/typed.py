"""Elaborated syntax: a shape that may have unknown sizes, and a term to build once they are solved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeAlias

from derive import language as L
from derive.language import Shape, Size
from derive.reader.formula.errors import FormulaError, ShapeClash, Unreadable
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.tokens import Span

_TERM = attrgetter("term")

Use: TypeAlias = "SymbolInfo | Varying"
Bounds: TypeAlias = tuple[Size, Size]


def refusal(error: L.LanguageError, span: Span) -> FormulaError:
    """The language's error as a `FormulaError` at this span."""
    return (ShapeClash if isinstance(error, L.ShapeError) else Unreadable)(str(error), span)


@dataclass(eq=False, slots=True)
class Typed:
    shape: Shape
    build: Callable[[], Any]
    span: Span
    uses: tuple[Use, ...] = ()  # all that the value depends on, definitions unfolded
    role: str = (
        ""  # "symbol", "entry" of a vector, "matrix entry", "member" of a family, or "variable" of a sum
    )
    letter: str = ""  # of an index
    last: Size | None = None  # of an index whose values are among 1, …, last
    bounds: Bounds | None = None  # of an integer: its least and its greatest value
    is_entrywise: bool = False  # an array such as σ(z), with which 1 − σ(z) and σ(z)² are entrywise too
    _built: Any = None

    @property
    def term(self) -> Any:
        if self._built is None:
            try:
                self._built = self.build()
            except L.LanguageError as error:
                raise refusal(error, self.span) from None
        return self._built

    def placed(self, span: Span, role: str) -> Typed:
        """A copy for another occurrence of the same value."""
        return Typed(
            self.shape,
            self.build,
            span,
            self.uses,
            role,
            self.letter,
            self.last,
            self.bounds,
            self.is_entrywise,
        )

    @property
    def meanings(self) -> list[SymbolInfo]:
        return [use for use in self.uses if isinstance(use, SymbolInfo)]

    @property
    def is_random(self) -> bool:
        for use in self.uses:  # asked of every symbol, and a generator costs twice as much
            if isinstance(use, SymbolInfo) and (use.randomised or (use.is_listed and use.seems_random)):
                return True
        return False

    @property
    def may_be_random(self) -> bool:
        return any(m.is_random or m.may_be_random or m.name.is_opaque for m in self.meanings)

    @property
    def undeclared(self) -> list[SymbolInfo]:
        return [meaning for meaning in self.meanings if not meaning.is_declared]


def uses_of(parts: Sequence[Typed]) -> tuple[Use, ...]:
    if len(parts) == 1:
        return parts[0].uses
    return tuple({use: None for typed in parts for use in typed.uses})


def node(make: Callable[..., Any], shape: Shape, span: Span, *parts: Typed) -> Typed:
    """`make` applied to the terms of the parts, once those can be built."""
    return Typed(shape, lambda: make(*map(_TERM, parts)), span, uses_of(parts))


def transposed(typed: Typed) -> Typed:
    return node(L.Transpose, typed.shape.T, typed.span, typed)


@dataclass(eq=False)
class Varying:
    """A symbol while a derivative or a function's body binds it."""

    meaning: SymbolInfo
    shape: Shape
    is_fresh: bool = False  # whether the bound symbol must differ from the free one
    holds: bool = False  # whether a definition that depends on it is held fixed
    is_optimised: bool = False  # data that a model ties to it stay as they are
    is_own: bool = False  # a parameter whose shape is its argument's, and needs no declaration
