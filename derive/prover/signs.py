"""Inequalities: write the goal as a nonnegative combination of things that are known to be nonnegative.

Effort 0 uses the statements and plain squares, 1 adds projections, 2 completes squares and brings in the
classical inequalities, and 3 tries the squares of all short differences.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce

from derive.kernel.functions import pseudo_inverse, root
from derive.kernel.polynomials import (
    Letter,
    Monomial,
    Polynomial,
    Rational,
    Word,
    eye,
    junctions,
    single,
    spelt,
    trace,
)
from derive.kernel.sums import opened
from derive.language import ONE, Size
from derive.prover.lemmas import Lemma, combined, infer
from derive.prover.search import Search
from derive.prover.simplex import cone_weights
from derive.prover.traces import spellings

MAX_CANDIDATES = 600


def nonnegative(search: Search, goal: Polynomial, *, strictly: bool = False, effort: int = 0) -> Lemma | None:
    """A lemma that the goal is nonnegative. `strictly` works harder for a strict one, but may not get it."""
    known = search.signs.get(goal)
    attempt = ("sign", goal, strictly, effort, len(search.system.history), len(search.orders))
    if (
        (known and (known.is_strict or not strictly))
        or goal in search.open_signs
        or not search.first_time(*attempt)
    ):
        return known
    search.open_signs.append(goal)
    try:
        lemma = _plain(search, goal)
        if not lemma or (strictly and not lemma.is_strict):
            lemma = combination(search, goal, strictly, effort) or lemma
        for detour in search.tactics.sign_detours if effort >= 2 else ():
            if not lemma or (strictly and not lemma.is_strict):
                with search.budget.side_trip(search.budget.left // 2):
                    lemma = detour(search, goal, strictly, effort) or lemma
        if lemma and strictly and not lemma.is_strict:
            regular = goal * pseudo_inverse(goal) - eye(goal.shape.rows)
            inverse = search.vanishes(regular, effort - 1) if effort >= 2 else search.reduces(regular)
            lemma = infer("definite", lemma, inverse) if inverse else lemma
    finally:
        search.open_signs.pop()
    if lemma:
        search.signs[goal] = lemma
    return lemma or known


def positive(search: Search, goal: Polynomial, effort: int = 0) -> Lemma | None:
    lemma = nonnegative(search, goal, strictly=True, effort=effort)
    return lemma if lemma and lemma.is_strict else None


def nonzero(search: Search, matrix: Polynomial, effort: int = 0) -> Lemma | None:
    """The lemma that AA⁺ = I, for a matrix or scalar that is definite one way or the other."""
    lemma = positive(search, matrix, effort) or positive(search, -matrix, effort)
    return lemma and infer("invertible", lemma)


def one(size: Size = ONE) -> Lemma:
    return infer("positive_number", 1, size)


def square(factor: Polynomial) -> Lemma:
    return infer("sandwich", one(factor.shape.rows), factor)


def restated(search: Search, lemma: Lemma | None, value: Polynomial, effort: int = 0) -> Lemma | None:
    """The same inequality about an equal polynomial."""
    if lemma is None or lemma.value == value:
        return lemma
    same = search.reduces(value - lemma.value) or search.equal(value, lemma.value, effort)
    return same and infer("added", lemma, same)


def sides(goal: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The terms with a plus sign, and those with a minus sign."""
    plus = Polynomial(goal.shape, {m: c for m, c in goal.terms.items() if c > 0})
    return plus, plus - goal


def root_sign(sign: Lemma) -> Lemma:
    return infer("root_monotone", infer("combination", *sign.value.shape), sign)


def _plain(search: Search, goal: Polynomial) -> Lemma | None:
    """The sign of something stated, or of one letter by what it is."""
    stated = [lemma for lemma in search.orders if lemma.value == goal]
    if stated:
        return max(stated, key=lambda lemma: lemma.is_strict)
    if not goal:
        return infer("added", infer("combination", *goal.shape))
    part = next(goal.letters(), None)
    if part is None or goal != single(part):
        return None
    if part.base is not part:
        return restated(search, nonnegative(search, goal.T), goal)
    match part.kind:
        case "dimension":
            return infer("added", infer("dimension", part.label), one())
        case "pi":
            return infer("added", infer("pi_bound"), infer("positive_number", 3, ONE))
        case "exp":
            return infer("exp_sign", *part.arguments)
        case "root":
            inner = positive(search, part.arguments[0])
            return root_sign(inner) if inner else infer("root_sign", *part.arguments)
        case "power" if part.shape.is_scalar and (inner := positive(search, part.arguments[0])):
            as_exp = infer("power_as_exp", inner, part.label)
            return infer("added", infer("exp_sign", *next((goal - as_exp.value).letters()).arguments), as_exp)
        case "sum":
            body, indices = opened(part, ())
            inner = nonnegative(search, body) if body.shape.is_square else None
            return restated(search, inner and infer("summed", inner, *indices), goal)
        case "det" | "E" | "pinv" if part.arguments[0].shape.is_square:
            inner = nonnegative(search, part.arguments[0], strictly=True, effort=1)
            return restated(search, inner and _through(search, part, inner), goal)
    return None


def _through(search: Search, function: Letter, inner: Lemma) -> Lemma:
    if function.kind == "det":
        return infer("det_sign", inner)
    if function.kind == "E":
        return infer("expected", inner, function.arguments[1:])
    inverse = single(function)
    if inner.is_strict:
        return infer("strict_sandwich", inner, inverse, inner.value, infer("invertible", inner))
    return infer("sandwich", inner, inverse)


def combination(
    search: Search, goal: Polynomial, strictly: bool, effort: int, extra: Iterable[Lemma] = ()
) -> Lemma | None:
    """Gather nonnegative polynomials that share monomials with the goal, and solve for their weights."""
    rest = search.settled(goal)[0]
    known = [*search.orders, *extra]
    for source in (source for level in search.tactics.inequalities[:effort] for source in level):
        for lemma in filter(None, source(search, goal)):
            known.append(lemma)
            search.settled(lemma.value)
    cone = _Cone(search, known, strictly, effort)
    candidates = {lemma.value: lemma for lemma in extra if lemma.value.shape == goal.shape}
    monomials = dict.fromkeys([((), ()), *goal.terms, *rest.terms])
    monomials |= dict.fromkeys(m for value in candidates for m in search.normal(value)[0].terms)
    done, weak = 0, None
    for _ in range(2 if effort < 2 else 3):
        waiting, done = list(monomials)[done:], len(monomials)
        for lemma in (lemma for monomial in waiting for lemma in cone.holding(monomial, goal.shape.rows)):
            if len(candidates) < MAX_CANDIDATES and (lemma.value not in candidates or lemma.is_strict):
                candidates[lemma.value] = lemma
                monomials |= dict.fromkeys(search.settled(lemma.value)[0].terms)
        lemmas = list(candidates.values())
        if strictly and (found := solved(search, goal, lemmas, True)):
            return found
        if (weak := weak or solved(search, goal, lemmas, False)) and not strictly:
            break
    return weak


def solved(search: Search, goal: Polynomial, lemmas: Sequence[Lemma], strictly: bool) -> Lemma | None:
    (target, same), forms = search.normal(goal), [search.normal(lemma.value) for lemma in lemmas]
    columns: list[dict[Hashable, Rational]] = [dict(form.terms.items()) for form, _ in forms]
    wanted: dict[Hashable, Rational] = dict(target.terms.items())
    if strictly:
        # The strict candidates get a total weight of 1, and the goal whatever multiple then fits.
        for column, lemma in zip(columns, lemmas, strict=True):
            column |= {"strict": 1} if lemma.is_strict else {}
        columns.append({key: -value for key, value in wanted.items()})
        wanted = {"strict": 1}
    weights = cone_weights(columns, wanted, search.budget)
    multiple = weights.pop(len(lemmas), 0) if weights is not None and strictly and target else 1
    if weights is None or not multiple:
        return None
    shares = {k: Fraction(weight) / multiple for k, weight in weights.items()}
    parts = [infer("scaled", infer("positive_number", share, ONE), lemmas[k]) for k, share in shares.items()]
    gap = combined(goal.shape, [same, *(forms[k][1].scaled(-share) for k, share in shares.items())])
    return infer("added", gap, *parts)


class _Cone:
    """Makes nonnegative polynomials that hold a given monomial, from the `known` ones and from squares."""

    def __init__(self, search: Search, known: Sequence[Lemma], strictly: bool, effort: int) -> None:
        self.search, self.strictly, self.effort = search, strictly, effort
        self.known = [(lemma, self._monomials(lemma)) for lemma in known]

    def _monomials(self, lemma: Lemma) -> list[Monomial]:
        return list(dict.fromkeys([*lemma.value.terms, *self.search.normal(lemma.value)[0].terms]))

    def holding(self, monomial: Monomial, size: Size) -> Iterator[Lemma]:
        atoms, word = monomial
        self.search.budget.spend(4 + len(self.known))
        if size == ONE:
            yield from self._scalars(atoms)
            return
        for lemma, own in self._sandwiches(word, size):
            if (quotient := self._quotient(atoms, own)) is not None:
                yield from (infer("scaled", scalar, lemma) for scalar in self._scalars(quotient))

    def _scalars(self, atoms: Word) -> Iterator[Lemma]:
        if plain := self._product(atoms):
            yield plain
        sources = [
            (lemma, own) for lemma, held in self.known if lemma.value.shape.is_scalar for own, _ in held
        ]
        for atom in dict.fromkeys(atoms):
            if atom.kind == "dimension":
                sources.append((infer("dimension", atom.label), (atom,)))
            sources += [(lemma, (atom, *own)) for lemma, own in self._traces(atom)]
        for lemma, own in sources:
            if any(atom in atoms for atom in own) and (factor := self._product(self._quotient(atoms, own))):
                yield infer("scaled", factor, lemma)

    def _quotient(self, atoms: Word, divisor: Word) -> Word | None:
        """None unless what stays in the denominator is plainly positive."""
        above, below = Counter(atoms), Counter(divisor)
        quotient = list((above - below).elements())
        for atom in (below - above).elements():
            sign = self.search.signs.get(single(atom)) or _plain(self.search, single(atom))
            if (
                not sign
                or not sign.is_strict
                or len(reciprocal := list(pseudo_inverse(single(atom)).letters())) > 1
            ):
                return None
            quotient += reciprocal
        return tuple(sorted(quotient))

    def _product(self, atoms: Word | None) -> Lemma | None:
        if atoms is None:
            return None
        factors = []
        for atom, times in Counter(atoms).items():
            sign = nonnegative(self.search, single(atom), strictly=self.strictly)
            if times % 2 and not sign:
                return None
            factors += [sign] * times if sign else [self._sandwich(one(), (atom,))] * (times // 2)
        return reduce(lambda a, b: infer("scaled", a, b), factors, one())

    def _traces(self, atom: Letter) -> Iterator[tuple[Lemma, Word]]:
        for word in spellings(atom) if atom.word else ():
            size = word[0].shape.rows
            yield from ((infer("traced", lemma), own) for lemma, own in self._sandwiches(word, size))
            if self.effort >= 2 and not junctions(word) and word[0].shape.is_square and len(word) > 1:
                # tr AB = tr √A B √A.
                halves = list(self._sandwiches(word[1:], size))
                if halves and nonnegative(self.search, single(word[0])):
                    half = root(single(word[0]))
                    yield from (
                        (infer("traced", infer("sandwich", lemma, half)), own) for lemma, own in halves
                    )

    def _sandwiches(self, word: Word, size: Size) -> Iterator[tuple[Lemma, Word]]:
        """Each way to read the word as uᵀ·w·u, with w in something nonnegative, and the atoms beside w."""
        for depth in range(len(word) // 2 + 1):
            middle, outer = word[depth : len(word) - depth], word[len(word) - depth :]
            if depth and not self._mirrors(word[depth - 1], outer[0]):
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
                sign := nonnegative(self.search, spelt(middle), strictly=self.strictly)
            ):
                weights.append((sign, ()))
            yield from ((self._sandwich(lemma, outer), own) for lemma, own in weights)

    def _mirrors(self, left: Letter, right: Letter) -> bool:
        if left.T is right or left.shape != right.shape.T:
            return left.T is right
        return self.search.reduces(single(left.T) - single(right)) is not None

    def _sandwich(self, lemma: Lemma, outer: Word) -> Lemma:
        for factor in map(single, outer):
            strict = None
            for inverse in (pseudo_inverse(factor), factor.T) if self.strictly and lemma.is_strict else ():
                gap = inverse * factor - eye(factor.shape.cols)
                is_worth_a_search = self.effort >= 2 and inverse != factor.T
                if unit := (self.search.vanishes(gap, 1) if is_worth_a_search else self.search.reduces(gap)):
                    strict = infer("strict_sandwich", lemma, factor, inverse, unit)
                    break
            lemma = strict or infer("sandwich", lemma, factor)
        return lemma


# Equations that follow from signs.


def projections(matrix: Polynomial) -> list[Polynomial]:
    onto = [matrix * pseudo_inverse(matrix), pseudo_inverse(matrix) * matrix]
    return [*(eye(p.shape.rows) - p for p in onto), *onto]


def projection_sign(search: Search, projection: Polynomial) -> Lemma | None:
    return restated(search, square(projection), projection, 1)


def zero_by_trace(search: Search, sign: Lemma | None, traced: Lemma | None = None) -> Lemma | None:
    traced = traced or (sign and search.vanishes(trace(sign.value)))
    return sign and traced and infer("vanishing", sign, -traced)


def zero_by_square(side: Polynomial, traced: Lemma) -> Lemma:
    """From tr NᵀN = 0: N = 0, since N = N⁺ᵀ NᵀN."""
    gram = infer("vanishing", square(side), -traced)
    return (
        gram.times(pseudo_inverse(side).T)
        - infer("penrose", side, 2).times(right=side)
        - infer("penrose", side, 0)
    )


def null_space(search: Search, part: Lemma, others: Lemma, null: Polynomial) -> Lemma | None:
    """From P, Q ≥ 0 and (P + Q)N = 0: PN = 0."""
    own, rest = (infer("sandwich", lemma, null) for lemma in (part, others))
    if not (whole := search.vanishes(own.value + rest.value)):
        return None
    vanished = infer("vanishing", own, infer("traced", infer("added", rest, -whole)))
    squared, half = infer("root_squared", part), root(part.value)
    side = zero_by_square(half * null, infer("traced", vanished + squared.times(null.T, null)))
    return side.times(half) - squared.times(right=null)
