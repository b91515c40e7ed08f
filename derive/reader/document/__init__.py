"""A document as typed values: a tree of regions, symbols as bindings, facts that are sure or guessed, steps.

`model` has the types. `building` makes them in one pass over the `text`, with `roles` to tell what each sign
is there for and `symbols` to keep the bindings. Afterwards `context` finds the facts that bear on a step,
`premises` ranks the lines that it may follow from, and `elaboration` reads it under a choice of those.
"""

from derive.reader.document.building import read
from derive.reader.document.context import Guesswork, StepContext
from derive.reader.document.model import DocumentFact, DocumentStep, Form, Role
from derive.reader.document.readings import StepReader
from derive.reader.document.symbols import ParsedDocument

__all__ = [
    "DocumentFact",
    "DocumentStep",
    "Form",
    "Guesswork",
    "ParsedDocument",
    "Role",
    "StepContext",
    "StepReader",
    "read",
]
