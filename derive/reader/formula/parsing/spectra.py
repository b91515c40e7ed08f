"""λ_max(A), σᵢ(A), κ(A) and ρ(A), and when these letters are operators and no symbols."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

from derive.reader.formula.parsing.items import Item, ItemKind, Items, leaves, texts, unbraced
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.vocabulary import SIGNS
from derive.reader.formula.results import Usage
from derive.reader.formula.table import Table


class Said(StrEnum):
    """What the words of a document say of its notation. These are keys of the table of usage."""

    EIGENVALUES = "it speaks of eigenvalues"
    SINGULAR_VALUES = "it speaks of singular values"
    CONDITION_NUMBER = "it speaks of a condition number"
    SPECTRAL_RADIUS = "it speaks of a spectral radius"
    DECREASING = "eigenvalues are listed from the largest"
    INCREASING = "eigenvalues are listed from the smallest"
    REORDERED = "the values are counted in an order that is not read"
    OWN_EXTREMES = "it gives the largest or the smallest one a meaning of its own"
    OTHER_NORM = "a matrix norm with the subscript 2 is not the spectral norm"
    NONZERO = "the smallest one may be the smallest that is not zero"
    MAGNITUDE = "the largest one may be the largest in magnitude"
    SPECTRAL_NORM = "it speaks of the spectral norm"
    BARE_NORM = "a norm with no subscript is the spectral norm"
    NUCLEAR_NORM = "it speaks of the nuclear norm"
    EXPONENTIAL = "it speaks of the matrix exponential"
    LOGARITHM = "it speaks of the matrix logarithm"

    def holds(self, usage: Mapping[str, Usage]) -> bool:
        return self.value in usage


EIGENVALUE, SINGULAR_VALUE, RADIUS = "eigenvalue", "singular value", "spectral radius"
LETTERS = {
    r"\lambda": EIGENVALUE,
    r"\Lambda": EIGENVALUE,
    r"\sigma": SINGULAR_VALUE,
    "s": SINGULAR_VALUE,
    r"\kappa": "condition number",
    r"\rho": RADIUS,
}
OPERATOR_NORMS = ("op", "Op", "OP", "spec", "sp", "spectral", r"2\to2", "2,2")
NUCLEAR_NORMS = ("*", r"\star", r"\ast", "nuc", "tr", "Tr")
_POSITIONS = frozenset("ijkdmnpr")
_CAPITALS = (r"\Sigma", r"\Lambda", r"\Gamma", r"\Phi", r"\Psi", r"\Omega", r"\Theta", r"\Delta", r"\nabla")


def label_of(script: Items) -> str:
    return "".join(texts(unbraced(script)))


def end_of(below: Items) -> str:
    """The subscript, if it is max or min."""
    label = label_of(below).lstrip("\\")
    return label if label in ("max", "min") else ""


def operator_at(table: Table, when: int, context: Sequence[Items], items: Items, start: int) -> str:
    """The operator that the letter here stands for, or "". Its scripts and its bracket follow."""
    head, (below, bracket) = items[start], _application(items, start)
    if bracket is None or head.font not in ("", r"\mathrm") or not _may_be_matrix(bracket.items):
        return ""
    kind, usage, name = LETTERS[head.text], table.usage, Name(head, below)
    is_lone = sum(item.kind is not ItemKind.SCRIPT for item in bracket.items) == 1
    is_declared = table.declared(name, when) is not None
    is_value = is_declared or any(
        head.text in _unapplied(formula, bool(end_of(below))) for formula in context
    )
    if table.function(name, when) or (is_value and not is_lone and (below or is_declared)):
        return ""
    if kind not in (EIGENVALUE, SINGULAR_VALUE):
        said = Said.SPECTRAL_RADIUS if kind == RADIUS else Said.CONDITION_NUMBER
        return kind * (said.holds(usage) and label_of(below) in ("", "2"))
    if end_of(below):
        return kind
    is_position = len(below) == 1 and (below[0].text in _POSITIONS or below[0].text.isdigit())
    is_said = (Said.EIGENVALUES if kind == EIGENVALUE else Said.SINGULAR_VALUES).holds(usage)
    is_usual = is_lone and head.text in (r"\lambda", r"\sigma") and bracket.items[0].text in "ABM"
    return kind * (is_position and head.text != r"\Lambda" and (is_said or is_usual))


def _application(items: Items, start: int) -> tuple[Items, Item | None]:
    """The subscript of the letter, and the bracket after its scripts."""
    end = next((at for at in range(start + 1, len(items)) if items[at].kind is not ItemKind.SCRIPT), None)
    scripts = items[start + 1 : end]
    below = next((unbraced(script.items) for script in scripts if script.text == "_"), ())
    powers = (item.text for script in scripts if script.text != "_" for item in script.items or (script,))
    is_plain = all(text.isdigit() or text in ("-", "/") for text in powers)
    return below, items[end] if end and is_plain and items[end].text in ("(", "[") else None


def _may_be_matrix(inside: Items) -> bool:
    if not {*SIGNS, ",", ";", r"\mid"}.isdisjoint(texts(inside)):
        return False
    return any(
        leaf.text in _CAPITALS or (leaf.text.isupper() and not leaf.text[1:]) for leaf in leaves(inside)
    )


def _unapplied(items: Items, is_extreme: bool) -> Iterator[str]:
    """The letters that have such a subscript and no bracket, and so are symbols."""
    for at, item in enumerate(items):
        if item.text in LETTERS:
            below, bracket = _application(items, at)
            if below and bracket is None and bool(end_of(below)) == is_extreme:
                yield item.text
        elif item.kind is not ItemKind.SCRIPT:
            yield from _unapplied(item.items, is_extreme)
