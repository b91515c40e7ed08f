"""Equations from the named laws."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from derive.kernel import (
    MAX_LAW_ORDER,
    HasLaw,
    Letter,
    Polynomial,
    constant,
    from_word,
    mgf_condition,
    moment_condition,
    outer_letters,
    single,
    substituted,
)
from derive.language import Unsupported
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs


def _laws_of(search: Search, symbols: frozenset[Letter]) -> Iterator[tuple[Lemma, HasLaw]]:
    for lemma in search.laws:
        if isinstance(lemma.fact, HasLaw) and lemma.fact.value.random() == symbols:
            yield lemma, lemma.fact


def _moments(search: Search, symbols: frozenset[Letter], highest: int) -> Iterator[Lemma]:
    """They are assumed, not just learnt, so that one about xᵢ is also known of x₁."""
    for lemma, fact in _laws_of(search, symbols):
        for order in range(1, min(highest, MAX_LAW_ORDER) + 1):
            if search.first_time("moment", lemma, order):
                exists = signs.positive(search, moment_condition(fact.law, order))
                if exists:
                    search.assume(found := infer("law_moment", lemma, order, exists))
                    yield found


def of_moment(search: Search, moment: Letter) -> Iterator[Lemma]:
    core, *given = moment.arguments
    factors = [part for part in outer_letters(core) if part.random]
    if given or not any(_laws_of(search, core.random())):
        return
    if all(part.kind == "symbol" for part in factors):
        yield from _moments(search, core.random(), len(factors))
    elif core.shape.is_scalar and all(part.kind == "exp" for part in core.letters()):
        with suppress(Unsupported):
            yield from _of_exponentials(search, core)


def of_cumulant(search: Search, cumulant: Letter) -> Iterator[Lemma]:
    symbol, order = cast(tuple[Letter, int], cumulant.label)
    return _moments(search, frozenset([symbol]), order)


def _of_exponentials(search: Search, core: Polynomial) -> Iterator[Lemma]:
    first, *others = core.monomial[0]
    if others:
        merged = infer("exp_sum", *first.arguments, *others[0].arguments).times(from_word(tuple(others[1:])))
        yield infer("expected", merged, ())
        return
    (exponent,), (symbol, *more) = first.arguments, core.random()
    for lemma, fact in _laws_of(search, core.random()) if not more and symbol.shape.is_scalar else ():
        offset = substituted(exponent, {symbol: constant(0)})
        slope = substituted(exponent, {symbol: constant(1)}) - offset
        if fact.value != single(symbol) or exponent != slope * fact.value + offset:
            continue
        if offset:
            yield infer("expected", infer("exp_sum", exponent - offset, offset), ())
        if exists := signs.positive(search, mgf_condition(fact.law, slope)):
            yield from (infer("law_mgf", lemma, slope, exists, form) for form in (0, 1))
