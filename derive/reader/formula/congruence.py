"""Congruence: f(a) = f(b) follows from a = b, even if f is not interpreted."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from derive import language as L
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, Doubt
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import Item, ItemKind, Items, extent, group, numeral, written
from derive.reader.formula.parsing.wholes import OpaqueCall, application

# These can be equal for arguments that differ by a sign or a factor.
_LOSSY = ("arg", r"\arg", "cos", r"\cos", "|", r"\|", "sign", "sgn")


class Congruence(NamedTuple):
    """An equation of arguments that is enough for the step."""

    lhs: Items
    rhs: Items
    operators: list[OpaqueCall]

    def doubts(self, claim: L.Claim) -> Iterator[Doubt]:
        for each in self.operators:
            name, span = written(each.operator[:1]), extent(each.operator)
            kind = AMBIGUITY if each.key[0].startswith(_LOSSY) else GAP
            yield Doubt(
                kind, f"the arguments of {name} are compared, though unequal ones may give equal values", span
            )
            stated = {part.name for part in (*L.free_symbols(*claim.given), *claim.definitions)}
            for letter in stated.intersection(each.letters):
                yield Doubt(GUESS, f"what is said of {letter} is taken to hold under {name} too", span)


def congruences(claim: L.Claim, meanings: Iterable[SymbolInfo]) -> Iterator[Congruence]:
    """The equations of arguments that imply the claim. Those from the latest premises come first."""
    applied = {m.name.latex: found for m in meanings if m.name.is_opaque and (found := application(m.name))}
    statement = claim.statement
    if len(applied) < 2 or not isinstance(statement, L.Relation) or statement.sign != "=":
        return
    for left, right in product(
        *(reversed([*_equals(claim, side)]) for side in (statement.lhs, statement.rhs))
    ):
        ours, theirs = L.free_symbols(left), L.free_symbols(right)
        only = [s for s in ours if s not in theirs], [s for s in theirs if s not in ours]
        pairs = dict(zip(*only, strict=False))
        are_alike = all(_are_alike(applied, *pair) for pair in pairs.items())
        if pairs and are_alike and L.substitute(left, pairs) is right:
            yield from filter(
                None, [_equation([(applied[a.name], applied[b.name]) for a, b in pairs.items()])]
            )


def _equals(claim: L.Claim, side: L.Term) -> Iterator[L.Term]:
    """The side, and what a hypothesis or a premise sets it equal to."""
    yield (side := claim.unfold(side))
    for given in claim.given:
        if isinstance(given, L.Relation) and given.sign == "=":
            left, right = claim.unfold(given.lhs), claim.unfold(given.rhs)
            yield from [right] if left is side else [left] if right is side else []


def _are_alike(applied: dict[str, OpaqueCall], a: L.Symbol, b: L.Symbol) -> bool:
    is_applied = a.name in applied and b.name in applied
    return is_applied and a.shape == b.shape and applied[a.name].key == applied[b.name].key


def _equation(applications: list[tuple[OpaqueCall, OpaqueCall]]) -> Congruence | None:
    """Combine the pairs of arguments into one equation: Σ ‖a − b‖² = 0."""
    operators = [left for left, _ in applications]
    pairs = [
        (a, b)
        for left, right in applications
        for a, b in zip(left.arguments, right.arguments, strict=True)
        if written(a, plain=True) != written(b, plain=True)
    ]
    if not pairs or (operators[0].key[0][0] in "pqP" and all(len(a) == len(b) == 1 for a, b in pairs)):
        return None  # p(x) and p(z) are two functions
    if len(pairs) == 1:
        return Congruence(*pairs[0], operators)
    span = extent(pairs[0][0])
    scripts = (
        Item(ItemKind.SCRIPT, "_", span, (Item(ItemKind.WORD, "Fro", span),)),
        Item(ItemKind.SCRIPT, "^", span, numeral("2", span)),
    )
    total: list[Item] = []
    for a, b in pairs:
        difference = group(a, span, "("), Item(ItemKind.SIGN, "-", span), group(b, span, "(")
        total += Item(ItemKind.SIGN, "+", span), group(difference, span, r"\|"), *scripts
    return Congruence(tuple(total), numeral("0", span), operators)
