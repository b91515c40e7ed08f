"""Replay a certificate, and compare what it shows with the claim. Nothing here searches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from derive.kernel.facts import Fact, Knowledge, Rejected, require
from derive.kernel.lowering import Random, meaning
from derive.kernel.polynomials import Letter, Polynomial, demands
from derive.kernel.rules import RULES
from derive.language import (
    Claim,
    Index,
    Property,
    Relation,
    Size,
    Statement,
    Unsupported,
    as_size,
    free_indices,
    is_whole,
    provisos,
    random_symbols,
    unfold,
)


class Premise(NamedTuple):
    """An unfolded statement, with what it takes to lower it."""

    statement: Statement
    random: Random
    pinned: tuple[Index, ...] = ()


@dataclass(frozen=True, eq=False)
class Inference:
    """One use of a rule. Where the rule takes a fact, the argument is the inference that shows it.

    The rule "premise" takes a Premise and says which of its facts is meant.
    """

    rule: str
    arguments: tuple[Any, ...]


class _Replayed(NamedTuple):
    knowledge: Knowledge
    premises: frozenset[Premise]
    demands: frozenset[Size]


_replayed: WeakKeyDictionary[Inference, _Replayed] = WeakKeyDictionary()


def check(claim: Claim, certificate: Inference) -> tuple[Statement, ...]:
    """The given statements that the proof uses. It may also use the claim's own provisos."""
    shown, used, sizes = _replay(certificate)
    wanted = goal(claim)
    if not isinstance(shown, Fact) or shown.value != wanted.value:
        raise Rejected("the certificate proves something else")
    require(wanted.sign in (shown.sign, "≥"), f"the certificate shows {shown.sign} 0, not {wanted.sign} 0")
    stated, provided = stated_premises(claim.given), provided_premises(claim)
    require(used <= {*stated, *provided}, "the certificate cites something that nobody stated")
    require(
        not sizes or sizes <= set(_positive_sizes(claim)), "the certificate uses a size that may not exist"
    )
    sources = {stated[premise] for premise in used if premise in stated}
    return tuple(statement for statement in claim.given if statement in sources)


def goal(claim: Claim) -> Fact:
    if not isinstance(claim.statement, Relation | Property):
        raise Unsupported("only a relation or a property can be proved")
    (fact,) = meaning(claim.unfold(claim.statement), claim.random, free_indices(claim.statement))
    return fact  # type: ignore[return-value]


@lru_cache(maxsize=256)
def stated_premises(given: tuple[Statement, ...]) -> dict[Premise, Statement]:
    """Each given statement and its provisos, with the statement that they come from."""
    random = random_symbols(given)
    implied = {
        Premise(unfold(p, random), random): statement for statement in given for p in provisos(statement)
    }
    return implied | {Premise(unfold(statement, random), random): statement for statement in given}


def provided_premises(claim: Claim) -> dict[Premise, Statement]:
    """The claim's provisos. They are known only at the positions that the claim is about."""
    pinned = free_indices(claim.statement)
    return {
        Premise(claim.unfold(p), claim.random, tuple(i for i in free_indices(p) if i in pinned)): p
        for p in claim.provisos
    }


def _positive_sizes(claim: Claim) -> Iterator[Size]:
    for premise in (*stated_premises(claim.given), *provided_premises(claim)):
        match premise.statement:
            case Relation(lhs, "≥", rhs) if is_whole(lhs) and is_whole(rhs):
                yield as_size(lhs - rhs + 1)


def _replay(certificate: Inference) -> _Replayed:
    pending = [certificate]
    while pending:
        inference = pending[-1]
        parts = list(_flat(inference.arguments))
        if unseen := [part for part in parts if isinstance(part, Inference) and part not in _replayed]:
            pending += unseen
        elif pending.pop() not in _replayed:
            try:
                _replayed[inference] = _apply(inference, parts)
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                raise Rejected(f"{inference.rule} does not apply: {error}") from error
    return _replayed[certificate]


def _apply(inference: Inference, parts: list[Any]) -> _Replayed:
    if inference.rule == "premise":
        premise, which = inference.arguments
        return _Replayed(meaning(*premise)[which], frozenset([premise]), frozenset())
    require(inference.rule in RULES, f"there is no rule {inference.rule}")
    premises: frozenset[Premise] = frozenset()
    sizes: frozenset[Size] = frozenset()
    for part in parts:
        match part:
            case Inference():
                premises |= _replayed[part].premises
                sizes |= _replayed[part].demands
            case Polynomial() if part.is_well_typed():
                sizes |= part.demands()
            case Letter():
                sizes |= part.demands
            case Size():
                sizes |= demands(part)
            case _:
                require(isinstance(part, str | int | Fraction), "an argument is not well formed")
    return _Replayed(RULES[inference.rule](*_resolved(inference.arguments)), premises, sizes)


def _flat(arguments: tuple[Any, ...]) -> Iterator[Any]:
    for argument in arguments:
        yield from _flat(argument) if type(argument) is tuple else (argument,)


def _resolved(argument: Any) -> Any:
    if type(argument) is tuple:
        return tuple(map(_resolved, argument))
    return _replayed[argument].knowledge if isinstance(argument, Inference) else argument
