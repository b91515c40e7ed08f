"""The tree of a formula, before its shapes are known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.reader.formula.parsing.items import Items, join
from derive.reader.formula.parsing.names import Name
from derive.reader.tokens import Span


@dataclass(slots=True, eq=False)
class Syntax:
    """`kind` names the rule that gives the node its shape and its term."""

    kind: str
    span: Span
    parts: tuple[Syntax, ...] = ()
    text: str = ""
    name: Name | None = None  # of a symbol or function; for a script on a symbol, the two read as one name
    script: Items = ()  # a subscript, whose meaning depends on the shapes
    source: Items = ()  # the items of a factor, in case it must be kept opaque

    def walk(self) -> Iterator[Syntax]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.parts)

    @property
    def named(self) -> Name:
        if self.name is None:
            raise ValueError(f"a {self.kind} has no name")
        return self.name

    @property
    def whole_number(self) -> int | None:
        if self.kind == "zeros" and not self.parts:
            return 0
        return int(self.text) if self.kind == "number" and self.text.isdigit() else None

    @property
    def inner(self) -> Syntax:
        """The node without the brackets around it."""
        return self.parts[0].inner if self.kind == "bracket" else self


def symbol(name: Name, span: Span | None = None) -> Syntax:
    return Syntax("symbol", span or name.head.span, name=name)


def combined(kind: str, parts: Sequence[Syntax], text: str = "") -> Syntax:
    """A sum or product of the parts, or the only part."""
    return (
        parts[0] if len(parts) == 1 else Syntax(kind, join(parts[0].span, parts[-1].span), tuple(parts), text)
    )
