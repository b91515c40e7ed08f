"""From macro-free LaTeX tokens to the terms and statements of `derive.language`.

A formula passes through four forms. `parsing` cleans its tokens into items, and parses those into syntax.
`drafting` gives each piece of syntax a shape, which makes it a draft, and builds the terms once all sizes
are solved. How a formula parses depends on what is declared, which `stating` enters in a `table.Table`.
Ambiguous notation is read once for each option, by `choices`. `Scope` is the front of it all.
"""

from derive.reader.formula.errors import FormulaError, ShapeClash, Unreadable
from derive.reader.formula.parsing.usage import usage_in
from derive.reader.formula.results import Link, Reading, Stated, StatementOrigin, Target, Usage
from derive.reader.formula.scope import Scope
from derive.reader.formula.strings import read_claim, read_readings, read_scope, read_term

__all__ = [
    "FormulaError",
    "Link",
    "Reading",
    "Scope",
    "ShapeClash",
    "Stated",
    "StatementOrigin",
    "Target",
    "Unreadable",
    "Usage",
    "read_claim",
    "read_readings",
    "read_scope",
    "read_term",
    "usage_in",
]
