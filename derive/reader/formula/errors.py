"""Why a formula gave no term."""

from derive.reader.tokens import Span


class FormulaError(ValueError):
    """A formula that was refused as a whole: the cause, its place, and what the author could add."""

    def __init__(self, message: str, span: Span | None = None, help: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        self.help = help


class Unreadable(FormulaError):
    """The notation is unknown, unsupported or past a limit. This says nothing about the mathematics."""


class ShapeClash(FormulaError):
    """The notation was understood, and its shapes do not fit."""


class Unmodelled(Unreadable):
    """The notation is valid, but the language cannot express it. It may be kept as an opaque symbol."""

    def __init__(self, message: str, span: Span | None = None, help: str = "") -> None:
        super().__init__(message, span, help)
        self.parts: dict[str, str] = {}  # the text of each part to keep opaque, and the cause
