"""An inequality as a nonnegative combination of statements and squares that share monomials with it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction

from derive.kernel import (
    Letter,
    Monomial,
    Polynomial,
    Rational,
    Word,
    from_word,
    junctions,
    pseudo_inverse,
    single,
)
from derive.language import ONE, Size
from derive.prover.engine.lemmas import Lemma, combined, infer, infer_cached
from derive.prover.engine.search import Search
from derive.prover.tactics.equations.traces import cyclic_forms
from derive.prover.tactics.inequalities.simplex import cone_weights
from derive.prover.tactics.signs import (
    are_transposes,
    by_form,
    nonnegative,
    of_product,
    one,
    sandwiched,
    trace_of_product,
)

MAX_CANDIDATES = 600
MIN_CHAIN = 5


def combination(
    search: Search, goal: Polynomial, strictly: bool, effort: int, extra: Iterable[Lemma] = ()
) -> Lemma | None:
    """Gather nonnegative polynomials that share monomials with the goal, and solve for their weights."""
    rest = search.saturated(goal)
    known = [*search.inequalities, *extra]
    for source in (source for level in search.tactics.inequalities[:effort] for source in level):
        for lemma in filter(None, source(search, goal)):
            known.append(lemma)
            search.saturated(lemma.value)
    cone = _Cone(search, known, strictly, effort)
    candidates = {lemma.value: lemma for lemma in extra if lemma.value.shape == goal.shape}
    monomials = dict.fromkeys([((), ()), *goal.terms, *rest.terms])
    monomials |= dict.fromkeys(m for value in candidates for m in search.normal(value).terms)
    done, weak = 0, None
    for _ in range(2 if effort < 2 else 3):
        waiting, done = list(monomials)[done:], len(monomials)
        for lemma in (lemma for monomial in waiting for lemma in cone.containing(monomial, goal.shape.rows)):
            if len(candidates) < MAX_CANDIDATES and (lemma.value not in candidates or lemma.is_strict):
                candidates[lemma.value] = lemma
                monomials |= dict.fromkeys(search.saturated(lemma.value).terms)
        lemmas = list(candidates.values())
        if strictly and (found := solved(search, goal, lemmas, True)):
            return found
        if (weak := weak or solved(search, goal, lemmas, False)) and not strictly:
            break
    if weak or len(search.inequalities) < MIN_CHAIN:
        return weak
    # The rounds above go only so far along a chain a ≥ b ≥ c ≥ … of statements.
    stated = [lemma for lemma in search.inequalities if lemma.value.shape == goal.shape]
    return (solved(search, goal, stated, True) if strictly else None) or solved(search, goal, stated, False)


def solved(search: Search, goal: Polynomial, lemmas: Sequence[Lemma], strictly: bool) -> Lemma | None:
    """The goal as a nonnegative combination of just these lemmas, compared in normal form."""
    target, forms = search.rewritten(goal), [search.rewritten(lemma.value) for lemma in lemmas]
    columns: list[dict[Hashable, Rational]] = [dict(form.rest.terms.items()) for form in forms]
    wanted: dict[Hashable, Rational] = dict(target.rest.terms.items())
    if strictly:
        # The strict candidates get a total weight of 1, and the goal whatever multiple then fits.
        for column, lemma in zip(columns, lemmas, strict=True):
            column |= {"strict": 1} if lemma.is_strict else {}
        columns.append({key: -value for key, value in wanted.items()})
        wanted = {"strict": 1}
    weights = cone_weights(columns, wanted, search.budget)
    multiple = weights.pop(len(lemmas), 0) if weights is not None and strictly and target.rest else 1
    if weights is None or not multiple:
        return None
    shares = {k: Fraction(weight) / multiple for k, weight in weights.items()}
    parts = [infer("scaled", infer("positive_number", share, ONE), lemmas[k]) for k, share in shares.items()]
    gap = combined(
        goal.shape, [target.lemma, *(forms[k].lemma.scaled(-share) for k, share in shares.items())]
    )
    return infer("added", gap, *parts)


class _Cone:
    """Makes nonnegative polynomials that contain a given monomial, from the `known` ones and from squares."""

    def __init__(self, search: Search, known: Sequence[Lemma], strictly: bool, effort: int) -> None:
        self.search, self.strictly, self.effort = search, strictly, effort
        self.known = [(lemma, self._monomials(lemma)) for lemma in known]

    def _monomials(self, lemma: Lemma) -> list[Monomial]:
        return list(dict.fromkeys([*lemma.value.terms, *self.search.normal(lemma.value).terms]))

    def containing(self, monomial: Monomial, size: Size) -> Iterator[Lemma]:
        atoms, word = monomial
        self.search.budget.spend(4 + len(self.known))
        if size == ONE:
            yield from self._scalars(atoms)
            return
        for lemma, own in self._sandwiches(word, size):
            if (quotient := self._quotient(atoms, own)) is not None:
                yield from (infer_cached("scaled", scalar, lemma) for scalar in self._scalars(quotient))

    def _scalars(self, atoms: Word) -> Iterator[Lemma]:
        """Nonnegative scalars with this product of atoms as a term."""
        if whole := self._product(atoms):
            yield whole
        sources = [
            (lemma, own) for lemma, held in self.known if lemma.value.shape.is_scalar for own, _ in held
        ]
        for atom in dict.fromkeys(atoms):
            if atom.kind == "dimension":
                sources.append((infer_cached("dimension", atom.label), (atom,)))
            sources += [(lemma, (atom, *own)) for lemma, own in self._traces(atom)]
        for lemma, own in sources:
            if any(atom in atoms for atom in own) and (factor := self._product(self._quotient(atoms, own))):
                yield infer_cached("scaled", factor, lemma)

    def _quotient(self, atoms: Word, divisor: Word) -> Word | None:
        """atoms / divisor, or None unless each atom left in the denominator is positive by its form."""
        quotient = list(atoms)
        denominator: list[Letter] = []
        for atom in divisor:
            (quotient.remove if atom in quotient else denominator.append)(atom)
        for atom in denominator:
            sign = self.search.signs.get(single(atom)) or by_form(self.search, single(atom))
            if (
                not sign
                or not sign.is_strict
                or len(reciprocal := list(pseudo_inverse(single(atom)).letters())) > 1
            ):
                return None
            quotient += reciprocal
        return tuple(sorted(quotient))

    def _product(self, atoms: Word | None) -> Lemma | None:
        return None if atoms is None else of_product(self.search, atoms, strictly=self.strictly)

    def _traces(self, atom: Letter) -> Iterator[tuple[Lemma, Word]]:
        for word in cyclic_forms(atom) if atom.word else ():
            size = word[0].shape.rows
            yield from ((infer_cached("traced", lemma), own) for lemma, own in self._sandwiches(word, size))
            if self.effort >= 2 and not junctions(word) and word[0].shape.is_square:
                rests = list(self._sandwiches(word[1:], size))
                if rests and (first := nonnegative(self.search, single(word[0]))):
                    yield from ((trace_of_product(first, lemma), own) for lemma, own in rests)

    def _sandwiches(self, word: Word, size: Size) -> Iterator[tuple[Lemma, Word]]:
        """Each way to read the word as uᵀ·w·u, with w a term of a nonnegative matrix, and w's atoms."""
        for depth in range(len(word) // 2 + 1):
            middle, outer = word[depth : len(word) - depth], word[len(word) - depth :]
            if depth and not are_transposes(self.search, word[depth - 1], outer[0]):
                return
            inner = outer[0].shape.rows if depth else size
            weights = [
                (lemma, own)
                for lemma, held in self.known
                if lemma.value.shape.rows == inner != ONE
                for own, part in held
                if part == middle
            ]
            if not middle:
                weights.append((one(inner), ()))
            elif len(middle) == 1 and (
                sign := nonnegative(self.search, from_word(middle), strictly=self.strictly)
            ):
                weights.append((sign, ()))
            for lemma, own in weights:
                yield sandwiched(self.search, lemma, outer, strictly=self.strictly, effort=self.effort), own
