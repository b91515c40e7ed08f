"""From macro-free LaTeX tokens to the terms and statements of `derive.language`."""

from derive.reader.formula.errors import FormulaError, ShapeClash, Unreadable
from derive.reader.formula.results import Link, Origin, Reading, Stated, Target
from derive.reader.formula.scope import Scope
from derive.reader.formula.strings import read_claim, read_readings, read_scope, read_term

__all__ = [
    "FormulaError",
    "Link",
    "Origin",
    "Reading",
    "Scope",
    "ShapeClash",
    "Stated",
    "Target",
    "Unreadable",
    "read_claim",
    "read_readings",
    "read_scope",
    "read_term",
]
