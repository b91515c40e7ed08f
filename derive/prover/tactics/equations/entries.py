"""Sums over indices, blocks, and matrices small enough to be written out entry by entry."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product
from math import prod
from typing import cast

from derive.kernel import (
    Letter,
    Polynomial,
    Word,
    block_sizes,
    eye,
    fresh_units,
    from_word,
    is_small,
    is_unit,
    open_sum,
    outer_letters,
    pseudo_inverse,
    single,
    units,
)
from derive.language import ONE, Size
from derive.prover.engine.forms import partition_of
from derive.prover.engine.lemmas import Lemma, combined, infer, trivial
from derive.prover.engine.rewriting import Rule
from derive.prover.engine.search import Search

MAX_ENTRIES = 64
MAX_TRACE_LENGTH = 5


def resolution_of_identity(search: Search, block: Letter) -> Iterator[Lemma]:
    yield infer("partition", *block_sizes(block))


def of_definite_blocks(lemma: Lemma) -> Iterator[Lemma]:
    """The diagonal blocks of a nonnegative block matrix keep its sign, and so do their Schur complements."""
    matrix = lemma.value
    selectors = partition_of(matrix) if lemma.sign != "=" else []
    factors = [(q, q) for q in selectors]
    for p, q in permutations(selectors, 2):
        factors.append((q, q - p * pseudo_inverse(p.T * matrix * p) * (p.T * matrix * q)))
    for q, factor in factors:
        if lemma.is_strict:
            yield infer("strict_sandwich", lemma, factor, q.T, trivial((q.T * q).shape))
        else:
            yield infer("sandwich", lemma, factor)


def blocks_of_rules(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Each block row of a rule about block matrices. Completion misses them: blocks cancel by no rule."""
    for rule in list(search.system.rules):
        if rule.word and rule.word[0].kind == "block" and search.first_time("blocks", rule):
            value = rule.lemma.value
            yield from (rule.lemma.times(selector.T) for selector in partition_of(value))


def rewritten_inside(search: Search, sum_letter: Letter) -> Iterator[Lemma]:
    body, indices = open_sum(sum_letter, ())
    if (step := search.rewritten(body)).uses:
        search.budget.spend(len(step.rest) * len(indices) ** 2)
        yield infer("summed", step.lemma, *indices)
    if any(part.kind == "sum" for part in outer_letters(body)):
        yield infer("summed", infer("merged", body), *indices)


def merged_atom(search: Search, atom: Letter) -> Iterator[Lemma]:
    if any(part.kind == "sum" for part in atom.word):
        yield infer("merged", single(atom))


def merged_words(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """A product with a sum over an index in it, as one sum."""
    arguments = (part.arguments[0] for kind in ("pinv", "det", "root") for part in search.within(goal, kind))
    for polynomial in (goal, *arguments):
        for _, word in polynomial.terms:
            if len(word) > 1 and any(part.kind == "sum" for part in word):
                yield infer("merged", from_word(word))


def diagonal_sums(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The products of the known diagonal matrices with each other and with unit vectors."""
    diagonals = [single(part) for part in search.known("sum") if _is_diagonal(part)][:4]
    others = [*diagonals, *(single(part) for part in search.letters if is_unit(part))]
    for diagonal, other in product(diagonals, others):
        if diagonal.shape.cols == other.shape.rows and search.first_time("diagonal", diagonal, other):
            yield infer("merged", diagonal * other)


def _is_diagonal(sum_letter: Letter) -> bool:
    word = sum_letter.arguments[0].monomial[1]
    return len(word) == 2 and word[0] == word[1].T and is_unit(word[0])


def summed_over_indices(lemma: Lemma) -> Iterator[Lemma]:
    """A fact about every position, as facts about the whole vector or matrix and about the sum."""
    indices = sorted(leaf for leaf in lemma.value.leaves() if leaf.kind == "index")
    if not indices:
        return
    yield infer("summed", lemma, *indices)
    if lemma.sign == "=" and lemma.value.shape.cols == ONE:
        row = single(indices[0]) if len(indices) > 1 and lemma.value.shape.is_scalar else from_word(())
        yield infer("summed", lemma.times(row, single(indices[-1]).T), *indices)


def contracted(search: Search, rule: Rule) -> Iterator[Lemma]:
    """The scalar consequences of a rule about one sum, or about a constant vector."""
    value = rule.lemma.value
    if [part.kind for part in rule.word] == ["sum"] and value.shape.is_square:
        yield infer("traced", rule.lemma)
    if (
        rule.word
        and all(word == rule.word for _, word in value.terms)
        and all(p.is_selector for p in rule.word)
    ):
        yield infer("traced", rule.lemma.times(from_word(rule.word).T))


def by_merging(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """Merge the sums in each term of the goal, so that their indices can be eliminated."""
    if not any(part.kind == "sum" for part in outer_letters(goal)):
        return None
    lemma = infer("merged", goal)
    found = search.vanishes(goal - lemma.value, effort) if lemma.value else None
    return found and lemma + found


def by_entries(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """Show each entry of the goal to be zero: one by one in a small size, and at a free index otherwise."""
    if goal.shape.is_scalar:
        return None
    if all(map(is_small, goal.shape)):
        pairs, indices = list(product(*map(units, goal.shape))), cast(Word, ())
    elif any(part.kind == "sum" for part in search.letters) and search.first_time("entries", goal, effort):
        (row, col), indices = fresh_units(goal.shape, goal.leaves())
        pairs = [(row, col)]
    else:
        return None
    entries = []
    for row, col in pairs[: MAX_ENTRIES + 1]:
        if len(pairs) > MAX_ENTRIES or not (entry := search.vanishes(row.T * goal * col, max(effort, 1))):
            return None
        entries.append(entry.times(row, col.T))
    whole = infer("summed", combined(goal.shape, entries), *indices)
    if whole.value == goal:
        return whole
    if indices:
        rest = search.vanishes(goal - whole.value) or by_merging(search, goal - whole.value, 0)
        return rest and whole + rest
    left, right = (_resolution(size) for size in goal.shape)
    return whole - left.times(right=goal) - right.times(goal + left.value * goal)


def _resolution(size: Size) -> Lemma:
    """Σ eₖeₖᵀ = I, in a small size."""
    return infer("partition", *[ONE] * (size.literal or 0))


def written_out(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """In small sizes: the entries of each rule, and each atom in terms of the entries of its letters."""
    if not any(size != ONE and is_small(size) for part in search.letters for size in part.shape):
        return
    for rule in list(search.system.rules):
        shape = rule.lemma.value.shape
        if rule.word and all(map(is_small, shape)) and search.first_time("written out", rule):
            for row, col in list(product(*map(units, shape)))[:MAX_ENTRIES]:
                yield rule.lemma.times(row.T, col)
    short = [atom for atom in search.known("tr") if len(atom.word) <= MAX_TRACE_LENGTH]
    for atom in [*search.within(goal, "tr"), *short]:
        if search.first_time("written out", atom):
            search.budget.spend(4 * prod(part.shape.rows.literal or 1 for part in atom.word))
            yield _in_entries(atom)


def _in_entries(atom: Letter) -> Lemma:
    """Put Σ eₖeₖᵀ = I between each two letters where the size is small."""
    word, done, steps = atom.word, from_word(()), []
    for place, part in enumerate(word):
        size = part.shape.rows
        if is_small(size) and size != ONE and not is_unit(word[place - 1]) and not is_unit(part):
            resolution = _resolution(size)
            steps.append(infer("traced", resolution.times(done, from_word(word[place:]))))
            done *= resolution.value + eye(size)
        done *= single(part)
    return combined(atom.shape, steps)


def all_written_out(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """If every size is a small number, expand a scalar goal in entries."""
    if goal.shape.is_scalar and all(is_small(size) for part in search.letters for size in part.shape):
        yield from written_out(search, goal)
