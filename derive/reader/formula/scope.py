"""What the symbols mean at one place in a document."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from derive.reader.formula.errors import Unreadable
from derive.reader.formula.results import Link, Reading, Origin, Stated, Target

if TYPE_CHECKING:
    from derive.reader.tokens import Token


@dataclass(frozen=True)
class Scope:
    """Declarations, definitions and statements in force. `Scope()` knows nothing."""

    statements: tuple[Stated, ...] = ()

    def state(self, tokens: Sequence[Token], origin: Origin) -> Scope:
        """Add a statement in any form of the contract. Raises `FormulaError`; then call `doubt`."""
        raise Unreadable("statements are not read yet", origin.span)

    def doubt(self, tokens: Sequence[Token], origin: Origin) -> Scope:
        """Note a statement that was refused, so that steps about its symbols raise no alarm."""
        return self

    def define(self, lhs: Sequence[Token], rhs: Sequence[Token], origin: Origin) -> Scope:
        """Add or replace the definition of a symbol or of `f(x)`. Raises `FormulaError`."""
        raise Unreadable("definitions are not read yet", origin.span)

    def assume(self, link: Link, origin: Origin) -> Scope:
        """Add a relation as a hypothesis. Raises `FormulaError`; then call `doubt`."""
        raise Unreadable("hypotheses are not read yet", origin.span)

    def read(self, link: Link, premises: Sequence[Link] = ()) -> tuple[Reading, ...]:
        """Every reading of a step, the likeliest first, with the premises as hypotheses. Raises `Unreadable`."""
        raise Unreadable("steps are not read yet")

    def target(self, side: Sequence[Token]) -> Target | None:
        """What the side names, if it is a lone symbol or `f(x)`."""
        return None

    def mentions(self, side: Sequence[Token]) -> tuple[str, ...]:
        """The names in a side as `Target.name` spells them, even if the side cannot be read."""
        return ()

    def derivative_variable(self, side: Sequence[Token]) -> str | None:
        """If the side is a gradient or derivative: the name of the unknown that setting it to zero solves for."""
        return None

    def is_zero(self, side: Sequence[Token]) -> bool:
        """Whether the side is a zero, in any font and of any size."""
        return False
