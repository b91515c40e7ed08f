"""Replay a certificate, and compare what it shows with the claim. Nothing here searches."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from inspect import signature
from types import UnionType
from typing import Any, NamedTuple, cast, get_args, get_origin
from weakref import WeakKeyDictionary

from derive.kernel.axioms import AXIOMS
from derive.kernel.core.polynomials import Letter, Polynomial, demands
from derive.kernel.core.propositions import Knowledge, Proposition, Rejected, require
from derive.kernel.theories.lowering import Random, lower_statement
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
    provisos_under,
    random_symbols,
    unfold,
)


class Premise(NamedTuple):
    """An unfolded statement, with what it takes to lower it."""

    statement: Statement
    random: Random
    pinned: tuple[Index, ...] = ()  # indices that stand for the claim's position, and not for every one


@dataclass(frozen=True, eq=False)
class Inference:
    """One use of a rule. Where the rule takes a fact, the argument is the inference that shows it.

    The rule "premise" takes a Premise and says which of its facts is meant.
    """

    rule: str
    arguments: tuple[Any, ...]


class _Replayed(NamedTuple):
    knowledge: Knowledge
    premises: frozenset[Premise]  # at the leaves
    demands: frozenset[Size]  # the sizes, such as n − d, that were taken to be positive


_replayed: WeakKeyDictionary[Inference, _Replayed] = WeakKeyDictionary()


def check(claim: Claim, certificate: Inference) -> tuple[Statement, ...]:
    """The given statements that the proof uses. It may also use the claim's own provisos."""
    shown, used, sizes = _replay(certificate)
    wanted = goal(claim)
    if not isinstance(shown, Proposition) or shown.value != wanted.value:
        raise Rejected("the certificate proves something else")
    require(wanted.sign in (shown.sign, "≥"), f"the certificate shows {shown.sign} 0, not {wanted.sign} 0")
    stated, provided = stated_premises(claim.given), provided_premises(claim)
    require(used <= {*stated, *provided}, "the certificate cites something that nobody stated")
    require(sizes <= _positive_sizes([*stated, *provided]), "the certificate uses a size that may not exist")
    sources = {stated[premise] for premise in used if premise in stated}
    return tuple(statement for statement in claim.given if statement in sources)


def goal(claim: Claim) -> Proposition:
    """What a certificate must show."""
    if not isinstance(claim.statement, Relation | Property):
        raise Unsupported("only a relation or a property can be proved")
    (fact,) = lower_statement(claim.unfold(claim.statement), claim.random, free_indices(claim.statement))
    return cast(Proposition, fact)


@lru_cache(maxsize=256)
def stated_premises(given: tuple[Statement, ...]) -> dict[Premise, Statement]:
    """Each given statement and its provisos, with the statement that they come from."""
    random = random_symbols(given)
    implied = {
        Premise(unfold(p, random), random): statement
        for statement in given
        for p in provisos_under(statement, random)
    }
    return implied | {Premise(unfold(statement, random), random): statement for statement in given}


def provided_premises(claim: Claim) -> dict[Premise, Statement]:
    """The claim's provisos. They are known only at the positions that the claim is about."""
    pinned = free_indices(claim.statement)
    return {
        Premise(claim.unfold(p), claim.random, tuple(i for i in free_indices(p) if i in pinned)): p
        for p in claim.provisos
    }


def _positive_sizes(premises: Iterable[Premise]) -> set[Size]:
    """a − b + 1, for each premise a ≥ b between whole numbers."""
    sizes = set()
    for premise in premises:
        match premise.statement:
            case Relation(lhs, "≥", rhs) if is_whole(lhs) and is_whole(rhs):
                sizes.add(as_size(lhs - rhs + 1))
    return sizes


def _replay(certificate: Inference) -> _Replayed:
    """Apply each inference once, after those that it takes. A loop, as a certificate may be very deep."""
    require(isinstance(certificate, Inference), "a certificate is an inference")
    pending = [certificate]
    while pending:
        inference = pending[-1]
        require(type(inference.arguments) is tuple, "the arguments of an inference are a tuple")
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
    """`parts` are the arguments, taken out of their tuples."""
    if inference.rule == "premise":
        premise, which = inference.arguments
        return _Replayed(lower_statement(*premise)[which], frozenset([premise]), frozenset())
    require(inference.rule in AXIOMS, f"there is no rule {inference.rule}")
    require(not any(isinstance(part, Knowledge) for part in parts), "a fact must be inferred")
    rule, arguments = AXIOMS[inference.rule], _resolved(inference.arguments)
    require(_have_types(arguments, _parameters(rule)), f"an argument of {inference.rule} is not well formed")
    earlier = [_replayed[part] for part in parts if isinstance(part, Inference)]
    sizes = demands(*(part for part in parts if isinstance(part, Size))).union(
        *(part.demands() for part in parts if isinstance(part, Polynomial)),
        *(part.demands for part in (*parts, *earlier) if isinstance(part, Letter | _Replayed)),
    )
    return _Replayed(rule(*arguments), frozenset().union(*(part.premises for part in earlier)), sizes)


@cache
def _parameters(rule: Callable[..., Proposition]) -> tuple[Any, ...]:
    """The types that the rule is annotated to take, ending in `...` if the last one may repeat."""
    parameters = signature(rule, eval_str=True).parameters.values()
    repeats = [...] if any(p.kind is p.VAR_POSITIONAL for p in parameters) else []
    return (*(parameter.annotation for parameter in parameters), *repeats)


def _have_types(values: tuple[Any, ...], kinds: tuple[Any, ...]) -> bool:
    if kinds[-1:] == (...,):
        *first, repeated, _ = kinds
        kinds = (*first, *[repeated] * (len(values) - len(first)))
    return len(values) == len(kinds) and all(map(_has_type, values, kinds))


def _has_type(value: Any, kind: Any) -> bool:
    """Exactly, as a letter is an int and a size is a tuple."""
    if type(value) is tuple:
        return get_origin(kind) is tuple and _have_types(value, get_args(kind))
    if type(value) not in (get_args(kind) if isinstance(kind, UnionType) else (kind,)):
        return False
    if isinstance(value, Size):
        return all(type(multiple) is int for _, multiple in value)
    return not isinstance(value, Polynomial) or value.is_well_typed()


def _flat(arguments: tuple[Any, ...]) -> Iterator[Any]:
    for argument in arguments:
        yield from _flat(argument) if type(argument) is tuple else (argument,)


def _resolved(argument: Any) -> Any:
    """With what each inference shows in its place."""
    if type(argument) is tuple:
        return tuple(map(_resolved, argument))
    return _replayed[argument].knowledge if isinstance(argument, Inference) else argument
