"""The types of a document that has been read. Time counts its sentences and signs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from sys import maxsize
from typing import NamedTuple

from derive.reader.document.names import Names, has_moment, is_unit, is_zero, printed, written
from derive.reader.doubts import Doubt
from derive.reader.formula import FormulaError, Link, StatementOrigin, Usage
from derive.reader.prose.hypotheses import Hypothesis
from derive.reader.tokens import Span, Token, spell

NEVER = maxsize
NEAR = 3  # displays


@dataclass(eq=False)
class Region:
    """A section, environment, item or case. The parent of a proof is its theorem."""

    kind: str = ""
    parent: Region | None = field(default=None, repr=False)
    labels: tuple[str, ...] = ()
    level: int | None = None  # of a section
    has_end: bool = True  # "**Example.**" and "Case 1" have none, and last until the next of their kind

    @cached_property
    def lineage(self) -> tuple[Region, ...]:
        """Itself, and then the regions around it."""
        return (self, *self.parent.lineage) if self.parent else (self,)


class Form(Enum):
    SHAPE = auto()
    PROPERTY = auto()  # a quality, a bound, a moment or a law
    VALUE = auto()  # a name equals a formula
    RELATION = auto()


@dataclass(eq=False, repr=False)
class DocumentFact:
    """What the document offers. It is sure in its region from `start` to `end`, and else a guess."""

    form: Form
    origin: StatementOrigin
    content: Link | Hypothesis | Sequence[Token]  # the tokens are those of a comment
    names: Names
    subject: str = ""  # of a value
    time: int = 0  # at which it stands
    serial: int = 0  # of a comment, since those within one sentence have one time
    start: int = 0
    end: int = NEVER
    region: Region = field(default_factory=Region)
    display: int = 0  # how many displays have begun before it
    labels: tuple[str, ...] = ()
    bindings: tuple[Binding, ...] = ()
    step: DocumentStep | None = None  # the claim that it comes from
    is_posed: bool = False  # an equation that is being solved
    is_solution: bool = False  # a value for a new name such as ŵ, which is sure once its step is proved
    is_refused: bool = False  # a comment that could not be read
    withdrawn: int = NEVER  # from when the text has taken it back, so that it is not even a guess

    @property
    def is_comment(self) -> bool:
        return not isinstance(self.content, Link | Hypothesis)

    @property
    def statement(self) -> str:
        """As a `verify:` comment would say it."""
        if isinstance(link := self.content, Link):
            return f"{spell(link.lhs)} {':=' if self.form is Form.VALUE else link.sign} {spell(link.rhs)}"
        return self.content.text if isinstance(self.content, Hypothesis) else self.origin.text

    @cached_property
    def printed(self) -> str:
        """The same for a line that is repeated."""
        return printed(self.content) if isinstance(self.content, Link) else self.origin.text

    @cached_property
    def is_of_chance(self) -> bool:
        return has_moment(self.printed) or bool(
            re.search(r"\\sim|random|independent|correlated|i\.i\.d", self.printed)
        )

    def is_sure_at(self, step: DocumentStep) -> bool:
        return self.start <= step.time < self.end and self.region in step.region.lineage

    def is_waived_at(self, step: DocumentStep) -> bool:
        """ "For any A" does not mean the A of an earlier supposition."""
        is_supposed = self.form is not Form.SHAPE and (self.step is None or self.step.role is not Role.CLAIM)
        is_over = self.time < step.sentence_start and not self.is_sure_at(step)
        return self.withdrawn <= step.time or (
            is_supposed and is_over and self.names.symbols <= step.universal
        )

    def lapse(self, time: int) -> None:
        self.end = min(self.end, time)


class UnreadDescription(NamedTuple):
    """Words about a symbol that were not read."""

    doubt: Doubt
    time: int
    is_apposition: bool  # "the design X", which adds nothing to a comment's declaration


@dataclass(eq=False, repr=False)
class Binding:
    """A symbol, from one introduction to the next."""

    name: str
    usage: Usage = Usage(0)  # noqa: RUF009 - a flag never changes
    described: Usage = Usage(0)  # noqa: RUF009 - the same, from words such as "random vector"
    facts: list[DocumentFact] = field(default_factory=list)
    once_sure: list[DocumentFact] = field(
        default_factory=list
    )  # those of them that are more than guesses somewhere
    gaps: list[UnreadDescription] = field(default_factory=list)
    is_stated: bool = False  # a comment declares it
    is_dimension: bool = False
    region: Region | None = None  # where it last occurred


class Role(Enum):
    CLAIM = auto()
    DEFINITION = auto()
    CONDITION = auto()  # it is proved if it is an identity, and otherwise assumed
    QUESTION = auto()  # `... = ?` asks for a closed form
    SKIPPED = auto()
    UNREAD = auto()


@dataclass(eq=False, repr=False)
class DocumentStep:
    """One relation sign, or one direction of an equivalence."""

    span: Span  # of the sign
    link: Link
    names: Names = field(default_factory=Names)
    role: Role = Role.CLAIM
    message: str = ""  # why it is assumed
    error: FormulaError | None = None  # why it is unread
    time: int = 0
    sentence_start: int = 0
    display: int = 0
    region: Region = field(default_factory=Region)
    start: Span | None = None  # of its display
    labels: tuple[str, ...] = ()
    anchors: tuple[str, ...] = ()  # its labels without its tags
    reason: str = ""  # the author's justification
    subject: str = ""  # the name on its left, if that is one
    is_checked: bool = True  # an inline relation mostly only leaves a fact
    is_literal: bool = False  # under `claim`, nothing is guessed
    has_derivative: bool = False
    is_in_unread_words: bool = False
    local: list[DocumentFact] = field(default_factory=list)  # from its remarks and its own chain
    is_converse: bool = False  # of an equivalence, so it must not rest on the lines around it
    references: Sequence[str] = ()
    qualities: frozenset[str] = frozenset()  # those that the words around it name: "by symmetry"
    universal: frozenset[str] = frozenset()  # the names that its sentence says "for any" of
    doubts: list[Doubt] = field(default_factory=list)
    before: DocumentStep | None = None  # its neighbour in the chain
    stands_for: DocumentStep | None = None  # the step as it is written, if this is another form of it

    @property
    def lhs(self) -> str:
        return written(self.link.lhs)

    @property
    def relation(self) -> str:
        return self.link.sign

    @property
    def rhs(self) -> str:
        return written(self.link.rhs)

    @property
    def expanded(self) -> tuple[str, str]:
        return spell(self.link.lhs), spell(self.link.rhs)

    def attach(self, fact: DocumentFact, *, is_sure: bool) -> None:
        """Make it a fact of this step alone."""
        fact.time, fact.display, fact.region = self.time, self.display, self.region
        if not is_sure:
            fact.lapse(0)
        self.local.append(fact)

    @property
    def ends_in_unit(self) -> bool:
        return is_unit(self.link.rhs)

    @property
    def equals_zero(self) -> bool:
        """Whether its chain starts with 0."""
        return is_zero(self.first.link.lhs)

    @cached_property
    def first(self) -> DocumentStep:
        """Of its chain."""
        other = self.stands_for or self.before
        return other.first if other else self


class Refusal(NamedTuple):
    """A statement that is not used."""

    span: Span
    error: FormulaError
