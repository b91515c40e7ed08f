"""From a syntax tree to a term: a rule for each kind of node gives its shape, and later builds it."""

from derive.reader.formula.elaboration import (
    arithmetic,
    calculus,
    differentials,
    entries,
    events,
    functions,
    increments,
    integrals,
    limits,
    matrices,
    moments,
    named_laws,
    norms,
    references,
    series,
    special,
    spreads,
    superscripts,
)

# Importing these modules registers their rules.
__all__ = [
    "arithmetic",
    "calculus",
    "differentials",
    "entries",
    "events",
    "functions",
    "increments",
    "integrals",
    "limits",
    "matrices",
    "moments",
    "named_laws",
    "norms",
    "references",
    "series",
    "special",
    "spreads",
    "superscripts",
]
