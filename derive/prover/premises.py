"""The initial state of a search. It depends only on the premises, so claims with the same ones share it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import permutations

from derive.kernel import Letter, Premise, Proposition, Rejected, goal, provided_premises, stated_premises
from derive.language import Claim, Relation, TooLarge, Unsupported, free_symbols
from derive.prover.engine.budget import WORK, Exhausted, Meter, SearchBudget
from derive.prover.engine.forms import sole_letter, terms_of
from derive.prover.engine.lemmas import Lemma, infer, lemmas_of
from derive.prover.engine.ordering import eliminating
from derive.prover.engine.search import Search
from derive.prover.tactics.equations.entries import of_definite_blocks, summed_over_indices
from derive.prover.tactics.equations.moments import averaged, full_rank_designs
from derive.prover.tactics.inequalities.written_squares import record_squares
from derive.prover.tactics.schedule import TACTICS
from derive.session import cached

SHARED_WORK = 20_000
SHARED_ROUNDS = 3


def search_for(claim: Claim, work: int = WORK, meter: Meter | None = None) -> Search:
    """A search that knows the relevant statements, and the claim's provisos."""
    premises = [*stated_premises(claim.given), *provided_premises(claim)]
    search = _initial_search(_relevant_premises(claim, premises)).fork(work, meter)
    value = goal(claim).value
    search.note_conditions(value)
    is_identity = isinstance(claim.statement, Relation) and claim.statement.sign == "="
    if not is_identity or search.within(value, "root"):
        with suppress(Unsupported), search.budget.at_most(work // 8):  # a term under a counter has no value
            record_squares(search, claim.unfold(claim.statement), claim.random)
    return search


def _relevant_premises(claim: Claim, premises: list[Premise]) -> tuple[Premise, ...]:
    """Those linked to the claim by shared symbols. A claim about dimensions alone gets them all."""
    symbols = set(free_symbols(claim.statement))
    if not symbols:
        return tuple(premises)
    own = [(premise, set(free_symbols(premise.statement))) for premise in premises]
    while any(held & symbols and not held <= symbols for _, held in own):
        symbols = symbols.union(*(held for _, held in own if held & symbols))
    return tuple(dict.fromkeys(premise for premise, held in own if held <= symbols))


@cached(64)
def _initial_search(premises: tuple[Premise, ...]) -> Search:
    lemmas = list(_lowered(premises))
    facts = [lemma for lemma in lemmas if isinstance(lemma.fact, Proposition)]
    search = Search(TACTICS, SearchBudget(SHARED_WORK), eliminating(frozenset(_factorised(facts))))
    with suppress(Exhausted, TooLarge):
        for lemma in lemmas:
            search.assume(lemma)
        if any(search.within(lemma.value, "root") for lemma in facts):  # √P needs P ≥ 0
            for premise in premises:
                with suppress(Unsupported):
                    record_squares(search, premise.statement, premise.random)
        for regular in full_rank_designs(search):
            search.learn(regular)
        for _ in range(SHARED_ROUNDS):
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
        # A statement that the kernel cannot use is skipped, which can only lose a proof.
        with suppress(Unsupported):
            for lemma in lemmas_of(premise):
                yield lemma
                if isinstance(lemma.fact, Proposition):
                    yield from _consequences(lemma)


def _consequences(lemma: Lemma) -> Iterator[Lemma]:
    yield from summed_over_indices(lemma)
    yield from of_definite_blocks(lemma)
    yield from averaged(lemma)
    if lemma.is_strict and lemma.value.shape.is_scalar:
        with suppress(Rejected):  # n > d gives n ≥ d + 1; the axiom refuses other scalars
            yield infer("whole", lemma)
