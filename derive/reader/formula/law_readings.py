"""The readings of a step with ∼ or ⊥. A law given a design is that law with the design held fixed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

from derive import language as L
from derive.language import Claim, Statement, Term
from derive.reader.doubts import AMBIGUITY, GAP, Doubt
from derive.reader.formula.claims import Sides
from derive.reader.formula.cues import Cues
from derive.reader.formula.elaboration import law_claims
from derive.reader.formula.elaboration.law_claims import ConditionalLaw
from derive.reader.formula.errors import FormulaError, Unreadable
from derive.reader.formula.parsing.items import Items, split, texts, unbraced, unbracketed, written
from derive.reader.formula.probability.notation import (
    bracketed,
    composed,
    density_in,
    variables_in,
)
from derive.reader.formula.results import Reading
from derive.reader.formula.statements import forms, invalidation
from derive.reader.formula.table import Table

Read: TypeAlias = Callable[[Table, Sides], list[Reading]]


def readings(
    table: Table, step: Sides, cues: Cues, plainly: Read, as_density: Callable[[Sides], list[Reading]]
) -> list[Reading]:
    table.roles = cues.roles

    def read(table: Table, step: Sides) -> list[Reading]:
        return [*map(_introduced_by_laws, plainly(table, step))]

    if step.sign == law_claims.PERPENDICULAR and r"\mid" in texts(step.rhs):
        return _of_conditional_independence(step, cues, as_density)
    if step.sign == law_claims.PERPENDICULAR:
        return _of_perpendicular(table, step, cues, read)
    if density_in(step.lhs):
        return as_density(step)
    if texts(step.lhs) == ("(",) and r"\mid" in texts(step.lhs[0].items):
        step = step._replace(lhs=step.lhs[0].items)
    if r"\mid" not in texts(step.lhs):
        return [_with_doubts(each) for each in read(table, step)]
    with suppress(FormulaError):
        inner, entered = _with_laws_given(table, split(step.lhs, r"\mid")[-1])
        if found := [*filter(None, (_restated(each, entered) for each in read(inner, step)))]:
            return found
    found = as_density(step)
    if any(each.claim and isinstance(each.claim.statement, ConditionalLaw) for each in found):
        raise Unreadable("a law under this condition is not checked")
    return found


def _of_perpendicular(table: Table, step: Sides, cues: Cues, read: Read) -> list[Reading]:
    """A single ⊥ may also say that vectors are orthogonal, or that variables are uncorrelated."""
    others = () if cues.says_independent else (law_claims.ORTHOGONAL, law_claims.UNCORRELATED)
    found: list[Reading] = []
    errors = []
    for sign in (law_claims.INDEPENDENT, *others):
        try:
            own = read(table, step._replace(sign=sign))
        except Unreadable as error:
            errors.append(error)
        else:
            found += (
                replace(r, choices={**r.choices, "⊥": f"⊥ as {sign}"} if others else r.choices) for r in own
            )
    if not any(each.claim for each in found) and errors:
        raise errors[0]
    return found


def _of_conditional_independence(
    step: Sides, cues: Cues, read: Callable[[Sides], list[Reading]]
) -> list[Reading]:
    """X ⊥ Y | Z says that p(x, y | z) = p(x | z) p(y | z)."""
    parts = [_in_small_letters(unbracketed(part)) for part in (step.lhs, *split(step.rhs, r"\mid"))]
    if len(parts) != 3 or not all(parts):
        raise Unreadable("conditional independence is checked only of plain variables")
    left, right, given = parts

    def density(*of: str | Items) -> Items:
        return composed(step.lhs, "p", bracketed(composed(step.lhs, *of, r"\mid", given)))

    found = read(Sides(density(left, ",", right), "=", (*density(left), *density(right))))
    doubts = [] if cues.is_arbitrary else [Doubt(AMBIGUITY, "it may rest on more of the model than was read")]
    return [replace(each, doubts=(*each.doubts, *doubts)) for each in found]


def _in_small_letters(variables: Items) -> Items:
    """x, y for X, Y. It is empty unless these are plain variables."""
    small = (replace(i, text=i.text.lower()) if len(i.text) == 1 else i for i in variables)
    return tuple(small) if variables_in(variables) and "=" not in texts(variables) else ()


def _introduced_by_laws(reading: Reading) -> Reading:
    """A stated law says what its subject and its parameters are."""
    given = reading.claim.given if reading.claim else ()
    laws = [each for each in given if isinstance(each, L.Gaussian | L.Distributed)]
    known = {f"{symbol.name} is not declared" for symbol in L.free_symbols(*laws)}
    return replace(reading, doubts=tuple(doubt for doubt in reading.doubts if doubt.text not in known))


def _with_doubts(reading: Reading) -> Reading:
    if (claim := reading.claim) is None:
        return reading
    of, *parameters = claim.statement.children
    doubts = []
    if not {*claim.random}.isdisjoint(_outside_means(*parameters)):
        doubts.append(Doubt(AMBIGUITY, "its parameters are random, so it may be meant given those"))
    if any(isinstance(each, L.Gaussian | L.Distributed) and each.of is of for each in claim.given):
        doubts.append(Doubt(AMBIGUITY, f"it may give {of} a new law"))
    others = {part for each in (of, *claim.given) for part in each.parts}
    for name in (*L.free_symbols(*parameters), *L.dimensions_of(*parameters)):
        if name not in others and (reading.inferred or isinstance(name, L.Dimension)):
            doubts.append(Doubt(AMBIGUITY, f"nothing that was read ties {name.name} to the left side"))
    return replace(reading, doubts=(*reading.doubts, *doubts))


def _outside_means(*nodes: L.Node) -> Iterator[L.Symbol]:
    for node in nodes:
        if isinstance(node, L.Symbol):
            yield node
        elif not isinstance(node, L.Moment):
            yield from _outside_means(*node.children)


def _listed(items: Items) -> set[str]:
    return {written(unbraced(part), plain=True) for part in split(items, ",")}


def _with_laws_given(table: Table, condition: Items) -> tuple[Table, set[object]]:
    """A table in which the laws that are stated under this condition are plain ones, and their origins."""
    inner, entered = table.copy(), set[object]()
    for subject, law, _, origin in table.laws:
        left, *given = split(subject, r"\mid")
        if len(given) == 1 and _listed(given[0]) == _listed(condition):
            inner.now += 1
            forms.distributed(inner, [left], law, origin)
            inner.caveats = tuple(each for each in inner.caveats if each.doubt.span != origin.span)
            entered.add(origin)
            if inner.stale:
                invalidation.update(inner)
    return inner.view(), entered


def _restated(reading: Reading, entered: set[object]) -> Reading | None:
    """Without its condition. None if that cannot be done."""
    claim = reading.claim
    if claim is None or not isinstance(step := claim.statement, ConditionalLaw):
        return None
    known, own = {*L.free_symbols(*step.given)}, {*L.free_symbols(step.claimed.children[0])}
    conditional = [each.statement for each in reading.stated if each.origin in entered]
    averaged = own.intersection(claim.random) - known
    is_plain = all(isinstance(each, L.Symbol) for each in step.given)
    if is_plain and known <= {*own, *L.free_symbols(*conditional)} and averaged:
        random = known.intersection(claim.random)
        groups = (each.terms for each in claim.given if isinstance(each, L.Independent))
        is_apart = any(averaged | random <= {*group} for group in groups)
        if not random or is_apart or averaged <= {*L.free_symbols(*(s.children[0] for s in conditional))}:
            given = [*_holding_fixed(claim.given, random, conditional)]
            doubts = [Doubt(GAP, "its condition is taken at any value")] if random else []
            if random.isdisjoint((fixed := Claim(step.claimed, tuple(given))).random):
                return _with_doubts(replace(reading, claim=fixed, doubts=(*reading.doubts, *doubts)))
    normal = L.free_symbols(*(each.of for each in claim.given if isinstance(each, L.Gaussian)))
    random = (own | known).intersection(claim.random)
    if isinstance(law := step.claimed, L.Gaussian) and not conditional and random <= {*normal}:
        is_linear = all(isinstance(each, L.Symbol) or _is_linear(each, claim) for each in step.given)
        if (
            is_linear
            and not known.isdisjoint(random)
            and {*_outside_means(law.covariance)}.isdisjoint(random)
        ):
            with suppress(L.LanguageError):
                return _as_regression(reading, law, step.given)
    return None


def _is_linear(term: Term, claim: Claim) -> bool:
    def degree(node: L.Node) -> int:
        if {*L.free_symbols(node)}.isdisjoint(claim.random) or isinstance(node, L.Symbol):
            return int(node in claim.random)
        degrees = [*map(degree, node.children)]
        return sum(degrees) if isinstance(node, L.Product) else max(degrees) if isinstance(node, L.Sum) else 2

    return degree(claim.unfold(term)) == 1


def _holding_fixed(
    given: tuple[Statement, ...], fixed: set[L.Symbol], conditional: list[Statement]
) -> Iterator[Statement]:
    for each in given:
        if each in conditional or fixed.isdisjoint(L.free_symbols(each)):
            yield each
        elif isinstance(each, L.Independent):
            terms = tuple(term for term in each.terms if fixed.isdisjoint(L.free_symbols(term)))
            yield from [L.Independent(terms)] if terms[1:] else ()
        elif isinstance(each, L.Relation | L.Property) and not any(
            isinstance(p, L.Moment) for p in each.parts
        ):
            yield each


def _as_regression(reading: Reading, law: L.Gaussian, given: tuple[Term, ...]) -> Reading | None:
    """For a normal g, x | g ∼ N(m(g), S) says that x − m(g) is N(0, S), and is independent of g."""
    claim = reading.claim
    known = given[0] if len(given) == 1 else L.Block(tuple((each,) for each in given))
    residual = law.of - law.mean
    values = [each for each in given if isinstance(each, L.Symbol | L.Defined)]
    hidden = L.replace(law.mean, {each: L.zeros(each.shape) for each in values})
    if claim is None or not {*claim.random}.isdisjoint(_outside_means(hidden)):
        return None
    corner = L.zeros(L.Shape(residual.shape.rows, known.shape.rows))
    stack = L.Block(((residual,), (known - L.Expectation(known),)))
    spread = L.Block(((law.covariance, corner), (corner.T, L.Variance(known))))
    return replace(reading, claim=Claim(L.Gaussian(stack, L.zeros(stack.shape), spread), claim.given))
