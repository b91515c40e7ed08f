"""Replay a certificate, and compare what it shows with the claim. Nothing here searches."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from inspect import unwrap
from typing import Any, NamedTuple, cast, final
from weakref import WeakKeyDictionary

from derive.kernel.axioms import AXIOMS
from derive.kernel.core.polynomials import Letter, Polynomial, required_sizes
from derive.kernel.core.propositions import Fact, Proposition, Rejected, require
from derive.kernel.core.sealing import Sealed, memoized, parameter_test
from derive.kernel.reductions import reduced
from derive.kernel.theories.lowering import Random, lower_statement
from derive.language import (
    Claim,
    Convergent,
    Counter,
    Differentiable,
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
from derive.session import owned, stop_if_cancelled


class Premise(NamedTuple):
    """An unfolded statement, with what it takes to lower it."""

    statement: Statement
    random: Random
    pinned: tuple[Index | Counter, ...] = ()  # those that stand for the claim's position, not for every one


@dataclass(frozen=True, eq=False, slots=True, weakref_slot=True)
class Inference:
    """One use of an axiom. Where the axiom takes a proposition, the argument is the inference that shows it.

    The rule "premise" takes a Premise and says which of its propositions is meant.
    """

    rule: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Reduction:
    """One use of a rule in `reductions`, with a certificate for each claim that the rule leaves."""

    rule: str
    arguments: tuple[Any, ...]
    proofs: tuple[Certificate, ...]


Certificate = Inference | Reduction


@final
class Theorem(Sealed):
    """A fact: its conclusion follows from its premises. Only `replay` makes one."""

    __slots__ = ("conclusion", "premises", "required_sizes")
    conclusion: Fact
    premises: frozenset[Premise]
    required_sizes: frozenset[Size]  # the sizes, such as n − d, that were taken to be positive


_AXIOMS = {name: (axiom.conclusion, parameter_test(axiom.conclusion)) for name, axiom in AXIOMS.items()}
_is_premise = parameter_test(unwrap(lower_statement))
_theorems: Callable[[], WeakKeyDictionary[Inference, Theorem]] = owned(WeakKeyDictionary)


def check(claim: Claim, certificate: Certificate) -> tuple[Statement, ...]:
    """The given statements that the proof uses, or else Rejected. It may also use the claim's own provisos.

    >>> from derive import Claim, dimensions, equal, matrix, pinv
    >>> from derive.kernel import lower
    >>> A = matrix("A", *dimensions("n d"))
    >>> check(Claim(equal(A * pinv(A) * A, A)), Inference("penrose", (lower(A, ()), 0)))
    ()
    """
    if isinstance(certificate, Reduction):
        goals, citations = reduced(claim, certificate.rule, certificate.arguments)
        proofs = tuple(certificate.proofs)
        require(len(goals) == len(proofs), f"{certificate.rule} leaves {len(goals)} claims")
        cited = {statement for pair in zip(goals, proofs, strict=True) for statement in check(*pair)}
        cited |= {source for source, copy in citations if copy is None or copy in cited}
        return tuple(statement for statement in claim.given if statement in cited)
    theorem = replay(certificate)
    shown, used, sizes = theorem.conclusion, theorem.premises, theorem.required_sizes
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
    if not isinstance(claim.statement, Relation | Property | Convergent | Differentiable):
        raise Unsupported("only a relation or a property can be proved")
    facts = lower_statement(claim.unfold(claim.statement), claim.random, free_indices(claim.statement))
    if not facts:
        raise Unsupported(f"the prover has no rule to show that {claim.statement}")
    return cast(Proposition, facts[0])


def stated_premises(given: tuple[Statement, ...]) -> dict[Premise, Statement]:
    """Each given statement and its provisos, with the statement that they come from."""
    return _stated_premises(given).copy()


@memoized(256)
def _stated_premises(given: tuple[Statement, ...]) -> dict[Premise, Statement]:
    random = random_symbols(given)
    implied = {Premise(unfold(p, random), random): s for s in given for p in provisos_under(s, random)}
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


def replay(certificate: Inference) -> Theorem:
    """Apply each inference once, after those that it takes. A loop, as a certificate may be very deep."""
    require(type(certificate) is Inference, "a certificate is an inference")
    theorems, pending = _theorems(), [certificate]
    while pending:
        if (inference := pending[-1]) in theorems:
            pending.pop()
            continue
        stop_if_cancelled()
        rule, arguments = inference.rule, inference.arguments
        require(type(rule) is str and type(arguments) is tuple, "an inference is a name and a tuple")
        parts = _flat(arguments)
        if unseen := [part for part in parts if type(part) is Inference and part not in theorems]:
            pending += unseen
            continue
        try:
            fields = _cited(*arguments) if rule == "premise" else _inferred(rule, arguments, parts, theorems)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise Rejected(f"{rule} does not apply: {error}") from error
        theorem = theorems[inference] = object.__new__(Theorem)
        for name, value in zip(("conclusion", "premises", "required_sizes"), fields, strict=True):
            object.__setattr__(theorem, name, value)
    return theorems[certificate]


_Fields = tuple[Fact, frozenset[Premise], frozenset[Size]]


def _cited(premise: Premise, which: int) -> _Fields:
    is_well_formed = type(premise) is Premise and _is_premise(tuple(premise)) and type(which) is int
    require(is_well_formed, "an argument of premise is not well formed")
    return lower_statement(*premise)[which], frozenset([premise]), frozenset()


def _inferred(
    rule: str, arguments: tuple[Any, ...], parts: list[Any], theorems: Mapping[Inference, Theorem]
) -> _Fields:
    """`parts` are the arguments, taken out of their tuples."""
    require(rule in _AXIOMS, f"there is no axiom {rule}")
    conclusion, accepts = _AXIOMS[rule]
    require(not any(isinstance(part, Fact) for part in parts), "a proposition must be inferred")
    arguments = _resolved(arguments, theorems)
    require(accepts(arguments), f"an argument of {rule} is not well formed")
    earlier = [theorems[part] for part in parts if type(part) is Inference]
    sizes = required_sizes(*[part for part in parts if type(part) is Size]).union(
        *[part.required_sizes() for part in parts if type(part) is Polynomial],
        *[part.required_sizes for part in parts if type(part) is Letter],
        *[theorem.required_sizes for theorem in earlier],
    )
    return conclusion(*arguments), frozenset().union(*[theorem.premises for theorem in earlier]), sizes


def _flat(arguments: tuple[Any, ...]) -> list[Any]:
    return [part for each in arguments for part in (_flat(each) if type(each) is tuple else (each,))]


def _resolved(argument: Any, theorems: Mapping[Inference, Theorem]) -> Any:
    """With the conclusion of each inference in its place."""
    if type(argument) is tuple:
        return tuple([_resolved(part, theorems) for part in argument])
    return theorems[argument].conclusion if type(argument) is Inference else argument
