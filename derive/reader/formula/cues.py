"""What the words around a step say of its densities and constants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derive.reader.tokens import Token

PROPORTIONAL = (r"\propto", r"\varpropto")
UP_TO_CONSTANT = tuple(rf"\overset{{{mark}}}{{=}}" for mark in ("c", "+", "+c", "const"))


@dataclass(frozen=True)
class Cues:
    variables: tuple[Sequence[Token], ...] = ()  # "as a function of θ"
    head: Sequence[Token] = ()  # the first side of the chain
    has_constant: bool = False  # "where C is a constant"
    is_spent: bool = False  # those of the constant do not reach the next sentence
    is_arbitrary: bool = False  # "any joint law"
    is_independent: bool = False  # "independent observations"
    values: str = ""  # "discrete" or "continuous"
    has_entropy: bool = False  # so H(X) is one
    unit: str = ""  # "nats" or "bits"
    is_literal: bool = False  # the author has stated all that holds


NO_CUES = Cues()
