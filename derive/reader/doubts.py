"""Uncertainty about what the author means. It is made where it arises, and `verify.policy` weighs it."""

from enum import Enum, auto
from typing import NamedTuple

from derive.reader.tokens import Span


class DoubtKind(Enum):
    """Each comment says what is left of a proof, and then of a counterexample."""

    # More may be known of a symbol than was read, as of an undeclared one. Proved; at most suspect.
    GAP = auto()
    # An unproved line, or a shape from convention. Follows; at most suspect.
    GUESS = auto()
    # A less usual reading, such as `A + λ` for `A + λI`. Follows; refuted.
    UNUSUAL = auto()
    # The formula may say something else, which a proof would cover too. Proved; nothing.
    AMBIGUITY = auto()
    # The formula may say something else altogether. Nothing; nothing.
    MISREADING = auto()


GAP, GUESS, UNUSUAL, AMBIGUITY, MISREADING = DoubtKind


class Doubt(NamedTuple):
    kind: DoubtKind
    text: str  # a clause that names its symbol: "A is not declared"
    span: Span | None = None
    remedy: str = ""  # the `verify:` statement that would settle it
