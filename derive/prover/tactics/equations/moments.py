"""Equations between moments."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import comb, prod
from typing import cast

from derive.kernel import (
    MAX_ORDER,
    IndependentEntries,
    IndependentGroups,
    IndependentSymbols,
    Letter,
    Normal,
    Polynomial,
    Rejected,
    constant,
    expectation,
    eye,
    from_size,
    from_terms,
    from_word,
    is_affine,
    junctions,
    mapped,
    open_sum,
    outer_letters,
    pseudo_inverse,
    single,
    summed,
)
from derive.language import ONE
from derive.prover.engine.forms import is_letter, without
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.equations.traces import cyclic_forms

MAX_TOWER_HEIGHT = 4


def averaged(lemma: Lemma) -> Iterator[Lemma]:
    """From an almost sure fact p: its mean, and for a scalar equation E[px] = E[px²] = 0."""
    value = lemma.value
    if any(part.kind == "step" and part.random for part in outer_letters(value)):
        yield infer("expected", lemma, ())
    elif value.random() and not any(part.kind in ("E", "pinv") for part in outer_letters(value)):
        yield infer("expected", lemma, ())
        if lemma.sign == "=" and value.shape.is_scalar:
            atoms = [single(atom) for atom in dict.fromkeys(value.letters()) if atom.random]
            yield from (infer("expected", lemma.times(atom**k), ()) for atom in atoms for k in (1, 2))


def rewritten_inside(search: Search, moment: Letter) -> Iterator[Lemma]:
    core, *given = moment.arguments
    for side in dict.fromkeys((core, core.T)):  # only one of the two has a letter
        if (step := search.rewritten(side)).uses:
            yield infer("expected", step.lemma, tuple(given))


def by_law(search: Search, moment: Letter) -> Iterator[Lemma | None]:
    """A moment of one symbol that is normal or has i.i.d. entries."""
    core, *given = moment.arguments
    if given:
        return
    factors = {part for part in outer_letters(core) if part.random}
    for lemma in search.laws:
        match lemma.fact:
            case Normal(symbol) if factors == {symbol}:
                yield _by_pairings(search, lemma, core)
            case Normal(symbol) if core.random() == {symbol} and is_letter(core, "exp"):
                (exponent,) = core.monomial[0][0].arguments
                yield infer("normal_mgf", lemma, exponent) if is_affine(exponent) else None
            case Normal(symbol) if core.random() == {symbol} and all(p.kind == "exp" for p in core.letters()):
                first, second, *others = core.monomial[0]
                merged = infer("exp_sum", *first.arguments, *second.arguments).times(from_word(tuple(others)))
                yield infer("expected", merged, ())
            case IndependentEntries(symbol) if factors == {symbol}:
                yield infer("iid_moment", lemma, core)


def _by_pairings(search: Search, law: Lemma, term: Polynomial) -> Lemma:
    """Isserlis's theorem. The budget is charged first, as the number of pairings grows like a factorial."""
    normal, order = cast(Normal, law.fact), sum(bool(part.random) for part in outer_letters(term))
    if order <= MAX_ORDER:  # past it, the rule refuses at once
        # A factor that is left unpaired takes the mean.
        pairs = range(order // 2 + 1) if normal.mean else [order // 2]
        ways = sum(comb(order, 2 * k) * prod(range(1, 2 * k, 2)) for k in pairs)
        search.budget.spend(ways * (order if normal.symbol.shape.is_scalar else 6 * order))
    return infer("isserlis", law, term)


def of_quadratic_forms(search: Search, sum_letter: Letter) -> Iterator[Lemma]:
    """A high moment with its coefficients, such as E (xᵀAx)², is expanded whole and not entry by entry."""
    moments = [part for part in outer_letters(sum_letter.arguments[0]) if part.kind == "E"]
    if len(moments) != 1 or not (laws := [law for law in search.laws if isinstance(law.fact, Normal)]):
        return
    body, indices = open_sum(sum_letter, ())
    term = summed(mapped(body, lambda part: part.arguments[0] if part.kind == "E" else None), indices)
    factors = {part for part in outer_letters(term) if part.random}
    for law in laws:
        if factors == {cast(Normal, law.fact).symbol} and expectation(term) == single(sum_letter):
            yield _by_pairings(search, law, term)


def full_rank_designs(search: Search) -> Iterator[Lemma | None]:
    return (_with_enough_rows(search, "full_rank", *design, 0) for design in _designs(search))


def of_designs(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """The means of a normal design's inverse and of its projection."""
    for law, design, covariance in _designs(search) if search.within(goal, "E") else ():
        if any(design.base in part.random for part in search.within(goal, "pinv")):
            yield _with_enough_rows(search, "inverse_wishart", law, design, covariance, 2)
            yield infer("isotropy", law, design)


def _designs(search: Search) -> Iterator[tuple[Lemma, Letter, Polynomial]]:
    """Each matrix with independent centred normal rows, and their covariance."""
    for lemma in search.laws:
        if isinstance(law := lemma.fact, Normal) and not law.mean:
            for design, between, within in (
                (law.symbol, law.rows, law.cols),
                (law.symbol.T, law.cols, law.rows),
            ):
                if between == eye(design.shape.rows) and design.shape.rows != ONE:
                    yield lemma, design, within


def _with_enough_rows(
    search: Search, rule: str, law: Lemma, design: Letter, covariance: Polynomial, spare: int
) -> Lemma | None:
    rows, cols = design.shape
    enough = signs.nonnegative(search, from_size(rows) - from_size(cols) - constant(spare))
    definite = enough and signs.positive(search, covariance)
    return definite and infer(rule, law, design, definite, enough)


def by_independence(search: Search, moment: Letter) -> Iterator[Lemma]:
    """Drop conditions that do not matter, or condition on the other symbols to average one at a time."""
    core, *given = moment.arguments
    symbols = core.random()
    for lemma in search.laws:
        if not isinstance(law := lemma.fact, IndependentSymbols):
            continue
        irrelevant = tuple(part for part in given if part.random() <= law.symbols - symbols)
        kept = tuple(part for part in given if part not in irrelevant)
        used = symbols.union(*(part.random() for part in kept))
        if irrelevant and used <= law.symbols and not any(part.random() & used for part in irrelevant):
            yield infer("independence", lemma, core, kept, irrelevant)
        elif len(symbols) > 1 and symbols <= law.symbols and not given:
            alone = [
                s
                for s in sorted(symbols)
                if all(p.random == {s} for p in outer_letters(core) if s in p.random)
            ]
            for symbol in sorted(alone, key=lambda symbol: not symbol.shape.is_column)[:1]:
                yield infer("tower", core, (), tuple(single(other) for other in sorted(symbols - {symbol})))


def by_conditional_independence(search: Search, moment: Letter) -> Iterator[Lemma]:
    """Drop the conditions from the other side, or else condition on that side first."""
    core, *given = moment.arguments
    for lemma in search.laws:
        if not isinstance(law := lemma.fact, IndependentGroups):
            continue
        irrelevant = tuple(part for part in given if part.random() <= law.right - law.given)
        theirs = tuple(map(single, sorted(core.random() & law.right)))
        if irrelevant:
            with suppress(Rejected):
                kept = tuple(part for part in given if part not in irrelevant)
                yield infer("conditional_independence", lemma, core, kept, irrelevant)
        elif theirs and core.random() & law.left and moment.height <= MAX_TOWER_HEIGHT:
            yield infer("tower", core, tuple(given), (*map(single, sorted(law.given)), *theirs))


def by_conditioning(search: Search, moment: Letter) -> Iterator[Lemma]:
    """Condition on whatever another known moment is conditioned on."""
    core, *given = moment.arguments
    for more in search.conditions:
        if moment.height <= MAX_TOWER_HEIGHT and not set(more) <= set(given):
            yield infer("tower", core, tuple(given), more)


def through_traces(search: Search, moment: Letter) -> Iterator[Lemma]:
    """E tr A = tr E A, for a letter on either side."""
    core, *given = moment.arguments
    atoms, _ = core.monomial
    if any(leaf.kind == "index" for leaf in core.leaves()):
        return
    if not core.shape.is_scalar:
        if core.shape.is_square:
            yield infer("expected_trace", core, tuple(given))
        return
    for atom in dict.fromkeys(atom for atom in atoms if atom.word):
        others = from_word(without(atoms, (atom,)) or ())
        for word in cyclic_forms(atom):
            matrix = from_word(word[1:]) * single(word[0]) if junctions(word) else from_word(word)
            yield infer("expected_trace", others * matrix, tuple(given))


def through_sums(search: Search, sum_letter: Letter) -> Iterator[Lemma]:
    """A sum over an index that occurs in only one moment goes inside that moment."""
    body, indices = open_sum(sum_letter, ())
    for index in indices:
        holders = [part for part in outer_letters(body) if index in part.leaves]
        if [part.kind for part in holders] == ["E"] and holders[0] in body.monomial[0]:
            core, *given = holders[0].arguments
            atoms, word = body.monomial
            rest = from_terms(body.shape, {(without(atoms, tuple(holders)) or (), word): 1})
            if all(index not in part.leaves() for part in given):
                lemma = infer("expected_sum", core, tuple(given), index).times(rest)
                yield infer("summed", lemma, *(other for other in indices if other != index))


def by_regression(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Given a normal g, a normal vector is its regression Kg plus a residual that is independent of g."""
    laws = [lemma for lemma in search.laws if isinstance(lemma.fact, Normal | IndependentSymbols)]
    for moment in search.within(goal, "E") if laws else ():
        core, *given = moment.arguments
        atoms, word = core.monomial
        factors = [*map(single, atoms + word[:1]), *(single(part.T) for part in word[1:]), constant(1)][:3]
        if core.shape.rows == ONE:
            factors = [factor.T if factor.shape.rows == ONE else factor for factor in factors]
        s, t = factors[:2]
        if len(given) != 1 or not all(part.shape.is_column for part in (s, t, *given)):
            continue
        (known,) = given
        (gain, left), (other_gain, right) = (_regressed(search, part, known) for part in (s, t))
        if left and right:
            with suppress(Rejected):
                lemma = infer("uncorrelated_normals", known, left, right, *laws)
                lemma += infer("taken_out", known, t.T, (known,)).times(gain)
                yield lemma + infer("taken_out", known, left[0].T, (known,)).times(other_gain).T


def _regressed(
    search: Search, vector: Polynomial, known: Polynomial
) -> tuple[Polynomial, tuple[Polynomial, Lemma] | None]:
    def covariance(part: Polynomial) -> Polynomial:
        return expectation((part - expectation(part)) * known.T)

    cross, own = (search.saturated(covariance(part), all_letters=True) for part in (vector, known))
    gain = cross * pseudo_inverse(own)
    residual = vector - gain * known
    uncorrelated = search.vanishes(covariance(residual))
    return gain, (residual, uncorrelated) if uncorrelated else None


def by_taking_out(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Take out a condition that is not a plain symbol."""
    for moment in search.within(goal, "E"):
        core, *given = moment.arguments
        for known in given:
            if len(known) > 1 or known.monomial != single(next(known.letters())).monomial:
                yield infer("taken_out", known, constant(1), tuple(given))
                if known.shape.is_column and core.shape.is_column:
                    yield infer("taken_out", known, core.T, tuple(given))
