"""From a claim to a certificate. What is learnt from the statements alone is shared between claims."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import permutations

from derive.kernel import Inference, Rejected
from derive.kernel.checker import Premise, goal, provided_premises, stated_premises
from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Polynomial, constant
from derive.language import Claim, Relation, ShapeError, TooLarge, Unsupported, free_symbols
from derive.prover import cone, inequalities, ranks, signs
from derive.prover.budget import Budget, Exhausted
from derive.prover.entries import gathered, of_definite_blocks
from derive.prover.forms import sole_letter, terms_of
from derive.prover.inverses import shown_invertible
from derive.prover.lemmas import Lemma, infer, nothing, premised
from derive.prover.moments import averaged, regular_designs
from derive.prover.ordering import eliminating
from derive.prover.search import MOST_EFFORT, PAIRS_BY_EFFORT, Search
from derive.prover.tactics import TACTICS
from derive.prover.written import note_squares

WORK = 120_000
QUICK_WORK = 12_000
SHARED_WORK = 20_000


class GaveUp(Exception):
    """No proof was found. The message says why the search ended."""


def prove(claim: Claim, work: int = WORK) -> Inference:
    try:
        wanted = goal(claim)
        if wanted.sign == "=" and not wanted.value:
            return nothing(wanted.value.shape).certificate()
        search = search_for(claim, work)
        lemma = _shown(search, claim, wanted)
    except Exhausted:
        raise GaveUp("the search for a proof ran out of budget") from None
    except Unsupported as error:
        raise GaveUp(str(error)) from None
    except (Rejected, ShapeError) as error:
        raise GaveUp(f"the search misused a rule, which is a fault in the verifier ({error})") from error
    if lemma is None:
        raise GaveUp("no proof was found")
    return lemma.certificate()


def search_for(claim: Claim, work: int = WORK) -> Search:
    """A search that knows the statements that bear on the claim, and its provisos."""
    premises = [*stated_premises(claim.given), *provided_premises(claim)]
    search = _knowing(_bearing_on(claim, premises)).fork(work)
    value = goal(claim).value
    search.note_conditions(value)
    is_identity = isinstance(claim.statement, Relation) and claim.statement.sign == "="
    if not is_identity or search.within(value, "root"):
        with search.budget.side_trip(work // 8):
            note_squares(search, claim.unfold(claim.statement), claim.random)
    return search


def _shown(search: Search, claim: Claim, wanted: Fact) -> Lemma | None:
    if wanted.sign == "=":
        return _equation(search, claim, wanted.value)
    if wanted.value == constant(-1):
        return _absurdity(search)
    return _inequality(search, claim, wanted.value, strictly=wanted.sign == ">")


def _equation(search: Search, claim: Claim, value: Polynomial) -> Lemma | None:
    if lemma := search.vanishes(value) or shown_invertible(search, value):
        return lemma
    if claim.hints:
        with search.budget.side_trip(search.budget.left // 4):
            if lemma := search.vanishes(value, 2):
                return lemma
        _use_hints(search, claim)
    return search.vanishes(value, MOST_EFFORT)


def _inequality(search: Search, claim: Claim, value: Polynomial, *, strictly: bool) -> Lemma | None:
    for effort in range(MOST_EFFORT + 1):
        with search.budget.side_trip(search.budget.left // (1 if effort == MOST_EFFORT else 2)):
            if effort == 2:
                _use_hints(search, claim)
            if effort >= 2:
                # Squares are compared in normal form, which needs the equations completed.
                with search.budget.side_trip(search.budget.left // 4):
                    search.system.complete(PAIRS_BY_EFFORT[effort - 1])
                search.settled(value, widely=True)
            lemma = signs.nonnegative(search, value, strictly=strictly, effort=effort)
            if effort == 2 and not lemma and not strictly:
                with search.budget.side_trip(search.budget.left // 4):
                    lemma = search.vanishes(value, 1)
            if lemma and (lemma.is_strict or not strictly):
                return infer("added", lemma)
    return None


def _use_hints(search: Search, claim: Claim) -> None:
    for hint in claim.hints:
        cited = Claim(hint, claim.given)
        with suppress(Unsupported), search.budget.side_trip(search.budget.left // 4):
            # A hint's own provisos are not ours to assume, so it is proved in this search.
            search.learn(_shown(search, cited, goal(cited)))


def _absurdity(search: Search) -> Lemma | None:
    """A lemma that −1 ≥ 0."""
    minus_one = constant(-1)
    for effort in (1, 2):
        if lemma := search.vanishes(minus_one, effort):
            return infer("added", lemma)
        for rule in list(search.system.rules):
            search.learn(infer("traced", rule.lemma) if rule.lemma.value.shape.is_square else None)
        search.system.complete(PAIRS_BY_EFFORT[1])
        scalars = [rule.lemma for rule in search.system.rules if not rule.word]
        known = [
            *search.orders,
            *ranks.of_projections(search, minus_one),
            *inequalities.variances(search, minus_one),
        ]
        extra = [infer("traced", lemma) for lemma in known]
        leads = (Polynomial(minus_one.shape, {m: 1}) for lemma in scalars for m in lemma.value.terms)
        extra += filter(None, (signs.nonnegative(search, lead, strictly=True) for lead in leads))
        if lemma := cone.combination(search, minus_one, False, 1, extra):
            return lemma
        impossible = cone.combination(search, constant(0), True, 1, extra)
        if impossible and impossible.is_strict:
            return infer("added", infer("invertible", impossible))
    return None


def _bearing_on(claim: Claim, premises: list[Premise]) -> tuple[Premise, ...]:
    """Those linked to the claim by shared symbols. A claim about dimensions alone gets them all."""
    symbols = set(free_symbols(claim.statement))
    if not symbols:
        return tuple(premises)
    own = [(premise, set(free_symbols(premise.statement))) for premise in premises]
    while any(held & symbols and not held <= symbols for _, held in own):
        symbols = symbols.union(*(held for _, held in own if held & symbols))
    return tuple(dict.fromkeys(premise for premise, held in own if held <= symbols))


@lru_cache(maxsize=64)
def _knowing(premises: tuple[Premise, ...]) -> Search:
    lemmas = list(_lowered(premises))
    facts = [lemma for lemma in lemmas if isinstance(lemma.knowledge, Fact)]
    search = Search(TACTICS, Budget(SHARED_WORK), eliminating(frozenset(_factorised(facts))))
    with suppress(Exhausted, TooLarge):
        for lemma in lemmas:
            search.assume(lemma)
        for premise in premises if any(search.within(lemma.value, "root") for lemma in facts) else ():
            with suppress(Unsupported):
                note_squares(search, premise.statement, premise.random)
        for regular in regular_designs(search):
            search.learn(regular)
        for _ in range(3):
            search.explore(search.letters)
    return search


def _factorised(facts: Iterable[Lemma]) -> Iterator[Letter]:
    """The symbols of statements such as X = UDVᵀ, which the author means as a value for X."""
    for lemma in facts:
        if lemma.sign == "=" and len(terms := terms_of(lemma.value)) == 2:
            for left, right in permutations(terms):
                symbol = sole_letter(left) or sole_letter(-left)
                is_product = len(right.monomial[1]) > 1
                if symbol and symbol.kind == "symbol" and is_product and symbol.base not in right.leaves():
                    yield symbol.base


def _lowered(premises: Iterable[Premise]) -> Iterator[Lemma]:
    for premise in premises:
        # A statement that the kernel cannot use is only knowledge lost.
        with suppress(Unsupported):
            for lemma in premised(premise):
                yield lemma
                if isinstance(lemma.knowledge, Fact):
                    yield from gathered(lemma)
                    yield from of_definite_blocks(lemma)
                    yield from averaged(lemma)
                    with suppress(Rejected):
                        yield from [infer("whole", lemma)] if lemma.value.shape.is_scalar else []
