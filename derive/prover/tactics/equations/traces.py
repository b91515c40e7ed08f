"""Equations between traces: a rule about matrices, used under a trace or an inner product."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from derive.kernel import Letter, Polynomial, Word, from_word, junctions, transposed_word
from derive.prover.engine.forms import occurrences
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.rewriting import Rule
from derive.prover.engine.search import Search
from derive.session import cached

MAX_SINGLE_STEPS = 60


@cached(1 << 12)
def cyclic_forms(atom: Letter) -> tuple[Word, ...]:
    """The words of which the atom is the trace."""
    turns = [0] if junctions(atom.word) else range(len(atom.word))
    return tuple(dict.fromkeys(w[k:] + w[:k] for w in (atom.word, transposed_word(atom.word)) for k in turns))


def rewritten(search: Search, atom: Letter) -> Iterator[Lemma]:
    """The rules that apply inside the atom, in any rotation or transposition of its word."""
    is_inner = bool(junctions(atom.word))
    for word in cyclic_forms(atom):
        # An inner product is rewritten as a column, and a trace from each place where a rule starts.
        head, rest = (word[:1], word[1:]) if is_inner else ((), word)
        rules = [
            (start, rule)
            for start in range(len(head), len(word) if is_inner else 1)
            for rule in search.system.starting_with(word[start])
            if word[start : start + len(rule.word)] == rule.word
        ]
        if any(not rule.atoms for _, rule in rules):
            yield infer("traced", search.rewritten(from_word(rest)).lemma.times(from_word(head)))
        yield from (
            _traced_rule(rule, word[:start], word[start + len(rule.word) :])
            for start, rule in rules
            if rule.atoms
        )


def by_single_steps(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Use rules one step at a time, backwards too, since a longer trace may rotate into another rule."""
    atoms = search.within(goal, "tr")
    for rule in search.system.rules:
        if not rule.word and any(atom in atoms for held, _ in rule.lemma.value.terms for atom in held):
            atoms += [atom for atom in rule.atoms if atom.word and atom not in atoms]
    search.budget.spend(len(atoms) * len(search.system.rules) // 2)
    found = [
        (rule, word[:start], word[start + len(part) :])
        for atom in atoms
        for word in cyclic_forms(atom)
        for rule in search.system.rules
        for _, part in (rule.lemma.value.terms if rule.word else ())
        for start in (occurrences(part, word if junctions(word) else word[: len(part)]) if part else ())
    ]
    found.sort(key=lambda use: len(use[0].word) + len(use[1]) + len(use[2]))
    yield from islice(
        (_traced_rule(*use) for use in found if search.first_time("widened", *use)), MAX_SINGLE_STEPS
    )


def of_outer_products(search: Search, rule: Rule) -> Iterator[Lemma]:
    """From a rule for uvᵀW, the rules for vᵀ(uvᵀW) and vᵀW(uvᵀW). Sherman–Morrison needs these."""
    if not rule.word or rule.word[0].is_selector:
        return
    for place in [place for place in junctions(rule.word) if 0 < place < len(rule.word)]:
        for end in range(place + 1, len(rule.word) + 1):
            row = from_word(rule.word[place:end])
            if row.shape.cols == rule.lemma.value.shape.rows:
                yield rule.lemma.times(row)


def _traced_rule(rule: Rule, left: Word, right: Word) -> Lemma:
    return infer("traced", rule.lemma.times(from_word(left), from_word(right)))
