"""Inequalities as sums of squares: completed one letter at a time, or sought among short differences."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations, islice

from derive.kernel import Letter, Polynomial, Word, from_word, outer_letters, pseudo_inverse, single, total
from derive.language import ONE, Shape
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.ordering import leading, rank
from derive.prover.engine.search import MAX_EFFORT, Search
from derive.prover.tactics import signs
from derive.prover.tactics.equations.traces import cyclic_forms
from derive.prover.tactics.inequalities import cone

MAX_PIVOTS = 4
MAX_DIFFERENCES = 300
HALF = Fraction(1, 2)


def by_completing_a_square(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """For a letter z with goal = zᵀQz + 2zᵀB + …, take out (z + Q⁺B)ᵀQ(z + Q⁺B) and go on with the rest."""
    for form, z, quadratic, linear in _pivots(search, goal)[:MAX_PIVOTS]:
        if not (sign := signs.nonnegative(search, quadratic, strictly=strictly, effort=effort)):
            continue
        square = infer("sandwich", sign, single(z) + pseudo_inverse(quadratic) * linear)
        square = infer("traced", square) if goal.shape.is_scalar else square
        rest = search.saturated(form - square.value, all_letters=True)
        search.learn(search.vanishes(rest, 1))
        rest = search.normal(rest)
        if not _quadratic(rest, z) and (
            others := signs.nonnegative(search, rest, strictly=strictly, effort=effort)
        ):
            return signs.restated(search, infer("added", square, others), goal)
    return None


def _pivots(search: Search, goal: Polynomial) -> list[tuple[Polynomial, Letter, Polynomial, Polynomial]]:
    """The letters to complete a square in. A symbol that no equation constrains comes first."""
    tied = frozenset().union(*(rule.lemma.value.leaves() for rule in search.system.rules if rule.word))
    found = []
    for form in dict.fromkeys([search.saturated(goal), goal]):
        parts = [*outer_letters(form), *(atom for atoms, _ in form.terms for atom in atoms)]
        for z in dict.fromkeys(side for part in parts for side in (part, part.T)):
            if coefficients := _quadratic(form, z):
                found.append((form, z, *coefficients))
    return sorted(found, key=lambda pivot: (pivot[1].height, pivot[1].base in tied, rank(leading(pivot[2]))))


def _quadratic(form: Polynomial, z: Letter) -> tuple[Polynomial, Polynomial] | None:
    """Q and B, if the form is zᵀQz + zᵀB + Bᵀz + …, or the trace of that."""
    rows, cols = z.shape
    if not form.shape.is_scalar and cols != form.shape.cols:
        return None
    squares, linears = [], []
    for (atoms, word), c in form.terms.items():
        if not form.shape.is_scalar:
            opens, closes = word[:1] == (z.T,), len(word) > 1 and word[-1] == z
            scale = from_word(atoms).scaled(c)
            if opens and closes:
                squares.append(scale * from_word(word[1:-1], rows))
            elif opens:
                linears.append(scale * from_word(word[1:], rows))
            continue
        uses = [(atom, w) for atom in atoms for w in _starting_with(atom, z)[:1]]
        scale = from_word(tuple(atom for atom in atoms if not _starting_with(atom, z))).scaled(c)
        times = sum(part.base == z.base for _, w in uses for part in (z, *w))
        rests = [from_word(w, rows) for _, w in uses]
        if times == 1:
            linears.append((scale * rests[0]).scaled(HALF))
        elif times == 2 and len(uses) == 2 and z.shape.is_column:
            squares.append(scale * rests[0] * rests[1].T)
        elif times == 2 and (closed := [w for w in _starting_with(uses[0][0], z) if w[-1:] == (z,)]):
            squares.append(scale * from_word(closed[0][:-1], rows))
        elif times:
            return None
    quadratic = total(Shape(rows, rows), squares)
    quadratic = (quadratic + quadratic.T).scaled(HALF)
    return (quadratic, total(z.shape, linears)) if quadratic else None


def _starting_with(atom: Letter, z: Letter) -> list[Word]:
    """Each w with atom = tr(zᵀw)."""
    words = [(atom,)] if atom == z or not atom.word else cyclic_forms(atom)
    return [word[1:] for word in words if word[0] == z.T]


def by_differences(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """The last resort: a linear program over the squares of all short differences."""
    if effort < MAX_EFFORT:
        return None
    rest = search.saturated(goal)
    for longest in (1, 2):
        extra = list(_differences(search, rest, longest))
        lemma = cone.solved(search, rest, extra, strictly) or cone.combination(
            search, rest, strictly, 1, extra
        )
        if signs.suffices(lemma, strictly):
            return signs.restated(search, lemma, goal)
    return None


def _differences(search: Search, goal: Polynomial, longest: int) -> Iterator[Lemma]:
    """(au + bv)ᵀW(au + bv) for short words u and v in the goal's letters, and each known W ≥ 0."""
    stated = (part for rule in search.system.rules for part in rule.word if part.kind == "symbol")
    letters = [*outer_letters(goal), *(stated if longest > 1 else ())]
    parts = list(dict.fromkeys(side for part in letters for side in (part, part.T)))
    words: list[Word] = [(), *((part,) for part in parts)]
    if longest > 1:
        words += [(a, b) for a in parts for b in parts if a.shape.cols == b.shape.rows != ONE]
    weights = [*map(signs.one, dict.fromkeys(part.shape.rows for part in parts)), *search.inequalities]
    weights += filter(None, (signs.nonnegative(search, single(p)) for p in parts if p.shape.is_square))
    multiples = ((1, -1), (1, 1), (1, -2), (2, -1)) if longest == 1 else ((1, -1),)

    def squares(weight: Lemma) -> Iterator[Lemma]:
        size = weight.value.shape.rows
        forms = dict.fromkeys(search.normal(from_word(word, size)) for word in words)
        factors = [form for form in forms if form and form.shape.rows == size]
        pairs = (pair for pair in combinations(factors, 2) if pair[0].shape == pair[1].shape)
        mixed = (u.scaled(a) + v.scaled(b) for u, v in pairs for a, b in multiples)
        plain = (
            signs.sandwiched(search, weight, w, strictly=True)
            for w in words
            if from_word(w, size).shape.rows == size
        )
        return chain(plain, (infer("sandwich", weight, factor) for factor in mixed))

    for lemma in islice(chain.from_iterable(map(squares, weights)), MAX_DIFFERENCES):
        lemma = infer("traced", lemma) if goal.shape.is_scalar else lemma
        if lemma.value.shape == goal.shape:
            search.saturated(lemma.value)
            yield lemma
