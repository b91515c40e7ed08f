"""At which points to use what is stated "for all": where the claim applies the same functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from typing import NamedTuple

from derive import language as L
from derive.kernel import Reduction, lower, subgoals
from derive.language import Claim, ForAll, Term
from derive.prover.worked_numbers import Prover, reduced

_MOST_POINTS = 6  # for one variable
_MOST_TRIED = 150
_STAGES = (1, 4, 12)  # how many instances of each statement


class Instantiation(NamedTuple):
    general: ForAll
    values: tuple[Term, ...]

    @property
    def statements(self) -> tuple[L.Statement, ...]:
        """What it says, and then its conditions."""
        variables, body, where = self.general.opened
        values = dict(zip(variables, self.values, strict=True))
        return tuple(L.substitute(each, values) for each in (body, *where))


def stated(claim: Claim) -> list[ForAll]:
    return [each for each in claim.given if isinstance(each, ForAll)]


def by_instances(claim: Claim, prove: Prover) -> Reduction | None:
    """`prove` must not instantiate again. A few instances are tried first, as each one widens the search."""
    ranked, tried = [chosen(claim, [general], prove) for general in stated(claim)], set()
    for most in _STAGES:
        parts = tuple(part for own in ranked for each in own[:most] for part in (each.general, *each.values))
        if parts and parts not in tried and (found := reduced("instantiation", parts, claim, prove)):
            return found
        tried.add(parts)
    return None


def chosen(claim: Claim, generals: Sequence[ForAll], prove: Prover) -> list[Instantiation]:
    """The instances of each statement whose conditions can be shown, those most like the claim first."""
    about = [claim.statement, *(each for each in claim.given if isinstance(each, L.Relation))]
    own, known = _features(claim, claim.statement), {f for each in about for f in _features(claim, each)}

    def unlikeness(instance: Instantiation) -> tuple[int, int]:
        features = _features(claim, instance.statements[0])
        new = sum(kind == "application" for kind, _ in features - known)
        return (new, -len(features & own)) if features else (_MOST_TRIED, 0)

    def is_allowed(instance: Instantiation) -> bool:
        with suppress(L.LanguageError):
            return all(
                map(prove, subgoals(claim, "instantiation", (instance.general, *instance.values))[:-1])
            )
        return False

    found: list[Instantiation] = []
    for general in generals:
        points = (_points(claim, general, variable, about) for variable in general.opened[0])
        instances = (Instantiation(general, values) for values in islice(product(*points), _MOST_TRIED))
        found += filter(is_allowed, sorted(instances, key=unlikeness)[: _STAGES[-1]])
    return found


def _features(claim: Claim, statement: L.Statement) -> set[tuple[str, object]]:
    """The monomials of a relation, and the values of functions in them."""
    found: set[tuple[str, object]] = set()
    with suppress(L.LanguageError):
        if isinstance(relation := claim.unfold(statement), L.Relation):
            gap = lower(relation.lhs, claim.random) - lower(relation.rhs, claim.random)
            found |= {("monomial", monomial) for monomial in gap.terms}
            values = (part for part in _outer_parts(relation) if isinstance(part, L.Application) and gap)
            found |= {("application", lower(part, claim.random)) for part in values}
    return found


def _points(claim: Claim, general: ForAll, variable: Term, about: Sequence[L.Statement]) -> list[Term]:
    parts = [part for each in about for part in _outer_parts(claim.unfold(each))]
    places = {_place(part, k) for part in general.parts for k, at in _arguments(part) if at is variable}
    found = [at for part in parts for k, at in _arguments(part) if _place(part, k) in places]
    if not found:
        # A symbol of the claim, and then any part of it, may stand for the variable.
        if any(variable in at.parts for part in general.parts for _, at in _arguments(part)):
            parts = [inner for part in parts for _, at in _arguments(part) for inner in at.parts]
        terms = [part for part in parts if isinstance(part, Term) and part.shape == variable.shape]
        terms = [each for each in dict.fromkeys(terms) if each not in L.free_symbols(general)]
        plain = [each for each in terms if isinstance(each, L.Symbol)]
        pairs = combinations(plain[:2], 2) if not variable.shape.is_scalar else ()
        mixed = (each for a, b in pairs for each in (a - b, a + b))
        found = [*plain, *sorted(terms, key=lambda term: not isinstance(term, L.Sum | L.Product)), *mixed]
    symbols = L.free_symbols(*about)
    namesakes = [each for each in symbols if isinstance(variable, L.Symbol) and each.name == variable.name]
    fitting = (each for each in dict.fromkeys((*namesakes, *found)) if each.shape == variable.shape)
    return [*islice(fitting, _MOST_POINTS)]


def _arguments(part: L.Node) -> Iterator[tuple[int, Term]]:
    return enumerate(part.arguments if isinstance(part, L.Application) else ())


def _place(value: L.Node, position: int) -> tuple[L.Node, int]:
    """An argument of f is one of ∇f too."""
    return next(part for part in value.children[0].parts if isinstance(part, L.AbstractFunction)), position


def _outer_parts(node: L.Node) -> list[L.Node]:
    """The parts in which no symbol is bound."""
    free = {*L.free_symbols(node)}
    return [part for part in node.parts if free.issuperset(L.free_symbols(part))]
