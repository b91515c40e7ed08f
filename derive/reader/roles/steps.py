"""A step: one relation sign, with all that is needed to judge it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from derive.reader.formula import FormulaError, Link, Origin, Scope
from derive.reader.roles.conditions import Premise
from derive.reader.roles.cues import Hint
from derive.reader.roles.quoting import origin_of, written
from derive.reader.tokens import Span, Token

CONDITION, DEFINITION = "a condition", "a definition"


class Role(Enum):
    IDENTITY = auto()  # it must hold, under its premises if it has any
    CONDITION = auto()  # to be solved
    SUPPOSITION = auto()  # taken as true from here on
    REDEFINITION = auto()  # it binds a symbol anew, perhaps to the same value
    QUESTION = auto()  # `... = ?` asks for a closed form
    ASSUMED = auto()
    UNREAD = auto()

    @property
    def is_condition(self) -> bool:
        """Whether the steps after it may rely on it."""
        return self in (Role.CONDITION, Role.SUPPOSITION)

    @property
    def is_tentative(self) -> bool:
        """Whether the step is proved if it is an identity, and otherwise assumed."""
        return self.is_condition or self is Role.REDEFINITION


@dataclass(eq=False)
class Step:
    span: Span  # of the sign
    link: Link
    scope: Scope
    role: Role = Role.IDENTITY
    message: str = ""  # why it is assumed
    error: FormulaError | None = None  # why it is unread
    reason: str = ""  # the author's justification
    premises: tuple[Premise, ...] = ()
    caveat: str = ""  # why it does not hold as it stands, so that nothing may rely on it
    unknown: Sequence[Token] = ()  # stands in for the left side: β, where the step names its solution β̂

    # What may keep a failure from raising an alarm.
    is_literal: bool = False  # a directive says what it is, so the words around it count for nothing
    doubts: tuple[str, ...] = ()  # how it may have been misread
    gaps: tuple[str, ...] = ()  # what may be known of its symbols' values; this mends no shapes
    unread_laws: tuple[str, ...] = ()  # gaps that only an expectation can feel
    hints: Hint = Hint.NONE
    grounds: tuple[Link, ...] = ()  # relations offered in passing
    notations: "tuple[Step, ...]" = field(default=(), repr=False)  # the steps that defined its operators
    definitions: "tuple[Step, ...]" = field(default=(), repr=False)  # the steps that defined its symbols
    interrupted: "tuple[Step, ...]" = field(default=(), repr=False)  # ends of chains that it may go on from

    # What may keep it from passing.
    past_cases: "tuple[Step, ...]" = field(
        default=(), repr=False
    )  # such as A = I, in an example that is over
    glosses: tuple[Link, ...] = ()  # what its own sentence says that its defined symbols are

    # Its neighbours in the chain.
    before: "Step | None" = field(default=None, repr=False)
    after: "Step | None" = field(default=None, repr=False)

    @property
    def lhs(self) -> str:
        return written(self.link.lhs)

    @property
    def rhs(self) -> str:
        return written(self.link.rhs)

    @property
    def origin(self) -> Origin:
        return origin_of(self.link, self.span)

    def cast(self, role: Role, message: str) -> None:
        self.role, self.message = role, message

    def refuse(self, error: FormulaError) -> None:
        self.role, self.error = Role.UNREAD, error
