"""From macro-free LaTeX tokens to the terms and statements of `derive.language`.

`parsing` lexes the tokens into items and parses those into a syntax tree. `elaboration` infers the shapes,
and builds the terms once all sizes are solved. Both consult the symbol `table`, which `statements` fills.
`choices` repeats all this for each way to read ambiguous notation. `SymbolScope` is the entry point.
"""

from derive.reader.formula.errors import FormulaError, ShapeClash, Unreadable
from derive.reader.formula.parsing.usage import usage_in
from derive.reader.formula.results import Link, Reading, Stated, StatementOrigin, Target, Usage
from derive.reader.formula.scope import SymbolScope
from derive.reader.formula.strings import read_claim, read_readings, read_scope, read_term

__all__ = [
    "FormulaError",
    "Link",
    "Reading",
    "ShapeClash",
    "Stated",
    "StatementOrigin",
    "SymbolScope",
    "Target",
    "Unreadable",
    "Usage",
    "read_claim",
    "read_readings",
    "read_scope",
    "read_term",
    "usage_in",
]
