"""A step: one relation sign, with all that is needed to judge it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from derive.reader.formula import FormulaError, Link, Origin, Scope
from derive.reader.roles.conditions import Premise
from derive.reader.tokens import Span, Token, span_of, spell


class Role(Enum):
    IDENTITY = auto()  # it must hold, under its premises if it has any
    CONDITION = auto()  # to be solved
    SUPPOSITION = auto()  # taken as true from here on
    REDEFINITION = auto()  # it binds a symbol anew, perhaps to the same value
    QUESTION = auto()  # `... = ?` asks for a closed form
    ASSUMED = auto()
    UNREAD = auto()

    @property
    def is_tentative(self) -> bool:
        """Whether the step is proved if it is an identity, and otherwise assumed."""
        return self in (Role.CONDITION, Role.SUPPOSITION, Role.REDEFINITION)


@dataclass(eq=False)
class Step:
    span: Span  # of the sign
    link: Link
    scope: Scope
    role: Role = Role.IDENTITY
    message: str = ""  # why it is assumed
    error: FormulaError | None = None
    reason: str = ""
    doubts: tuple[str, ...] = ()  # why a failure must raise no alarm
    premises: tuple[Premise, ...] = ()
    grounds: tuple[Link, ...] = ()  # equations offered in passing: they excuse, but prove nothing
    notations: "tuple[Step, ...]" = field(default=(), repr=False)  # the steps that defined its operators
    unknown: Sequence[Token] = ()  # stands in for the left side: β, where the step names its solution β̂
    definitions: "tuple[Step, ...]" = field(default=(), repr=False)  # the steps that defined its symbols
    before: "Step | None" = field(default=None, repr=False)  # its neighbours in the chain
    after: "Step | None" = field(default=None, repr=False)

    @property
    def lhs(self) -> str:
        return written(self.link.lhs)

    @property
    def rhs(self) -> str:
        return written(self.link.rhs)

    @property
    def origin(self) -> Origin:
        return Origin(f"{self.lhs} {self.link.sign} {self.rhs}", self.span)

    def refuse(self, error: FormulaError) -> None:
        self.role, self.error = Role.UNREAD, error


def written(side: Sequence[Token]) -> str:
    """A side in the author's words, unless layout or a macro's brace lies within them."""
    if not side:
        return ""
    text = span_of(side).text
    is_spread = re.search(r"&|\\\\|%|\\label|\$", text) and not any(t.text == r"\begin" for t in side)
    return spell(side) if is_spread or text.count("{") != text.count("}") else text
