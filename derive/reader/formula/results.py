"""What goes into a scope, and what comes out of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derive.language import Claim, Statement
from derive.reader.formula.errors import ShapeClash
from derive.reader.tokens import Span, Token


class Link(NamedTuple):
    r"""One relation sign with its two sides. `sign` is its LaTeX, such as `=` or `\le`."""

    lhs: Sequence[Token]
    sign: str
    rhs: Sequence[Token]


@dataclass(frozen=True)
class Origin:
    """A statement as its author wrote it."""

    text: str
    span: Span | None


@dataclass(frozen=True)
class Stated:
    """A statement in force, and the words that it came from."""

    statement: Statement
    origin: Origin


@dataclass(frozen=True)
class Target:
    """A side that could be defined: a lone symbol, or `f(x)`."""

    name: str
    is_function: bool
    declared: bool
    fixed: bool  # by a definition, or as one side of a hypothesis


@dataclass(frozen=True)
class Reading:
    """One way to understand a step: a claim, or else the clash that leaves it without a meaning."""

    claim: Claim | None
    clash: ShapeClash | None
    choices: Mapping[str, str]  # an ambiguous notation, and the way it was taken
    inferred: Mapping[str, str]  # an undeclared symbol, and its most general shape, such as "n×d"
    declarations: tuple[Origin, ...]  # of the symbols in the step
    doubts: tuple[str, ...]  # why a failure of this reading must raise no alarm
    caveats: tuple[str, ...]  # why a proof of the claim would not be a proof of the step
    stated: tuple[Stated, ...] = ()  # where the claim's hypotheses come from

    @property
    def provable(self) -> bool:
        return not self.caveats

    @property
    def name(self) -> str:
        """The choices in words; empty if the step has only one reading."""
        return "; ".join(self.choices.values())
