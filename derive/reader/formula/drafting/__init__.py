"""From a syntax tree to a term: a rule for each kind of node gives its shape, and later builds it."""

from derive.reader.formula.drafting import (
    algebra,
    calculus,
    entries,
    functions,
    moments,
    references,
    series,
    superscripts,
)

# Importing these modules registers their rules.
__all__ = ["algebra", "calculus", "entries", "functions", "moments", "references", "series", "superscripts"]
