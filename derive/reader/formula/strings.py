"""Formulas given as plain strings, for Python callers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from derive.reader.formula.errors import Unreadable
from derive.reader.formula.scope import Scope

if TYPE_CHECKING:
    from derive.language import Claim, Term


def read_scope(given: Iterable[str]) -> Scope:
    """The scope after these statements."""
    raise Unreadable("statements are not read yet")


def read_claim(latex: str, given: Iterable[str] = ()) -> Claim:
    """The likeliest reading of one relation. Raises `Unreadable` or `ShapeClash`."""
    raise Unreadable("steps are not read yet")


def read_term(latex: str, given: Iterable[str] = ()) -> Term:
    """The likeliest reading of one expression. Raises `Unreadable` or `ShapeClash`."""
    raise Unreadable("terms are not read yet")
