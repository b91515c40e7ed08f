"""Ways to turn an inequality into an easier one."""

from __future__ import annotations

from fractions import Fraction

from derive.kernel.functions import pseudo_inverse
from derive.kernel.polynomials import (
    Letter,
    Polynomial,
    Word,
    counted,
    mapped,
    single,
    spelt,
    surface,
    total,
    trace,
)
from derive.kernel.sums import exposed
from derive.language import Shape
from derive.prover import cone, signs
from derive.prover.forms import sides
from derive.prover.inequalities import differences
from derive.prover.lemmas import Lemma, infer
from derive.prover.ordering import leading, rank, weight
from derive.prover.search import Search
from derive.prover.traces import spellings

MAX_PIVOTS = 4
HALF = Fraction(1, 2)


def by_completing_a_square(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """For a letter z with goal = zᵀQz + 2zᵀB + …, take out (z + Q⁺B)ᵀQ(z + Q⁺B) and go on with the rest."""
    for form, z, quadratic, linear in _pivots(search, goal)[:MAX_PIVOTS]:
        if not (sign := signs.nonnegative(search, quadratic, strictly=strictly, effort=effort)):
            continue
        square = infer("sandwich", sign, single(z) + pseudo_inverse(quadratic) * linear)
        square = infer("traced", square) if goal.shape.is_scalar else square
        rest = search.settled(form - square.value, widely=True)
        search.learn(search.vanishes(rest, 1))
        rest = search.normal(rest)
        if not _quadratic(rest, z) and (
            others := signs.nonnegative(search, rest, strictly=strictly, effort=effort)
        ):
            return signs.restated(search, infer("added", square, others), goal)
    return None


def _pivots(search: Search, goal: Polynomial) -> list[tuple[Polynomial, Letter, Polynomial, Polynomial]]:
    """The best is a symbol that no equation is about, since the goal must then hold for its every value."""
    tied = frozenset().union(*(rule.lemma.value.leaves() for rule in search.system.rules if rule.word))
    found = []
    for form in dict.fromkeys([search.settled(goal), goal]):
        parts = [*surface(form), *(atom for atoms, _ in form.terms for atom in atoms)]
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
            opens, closes = word[:1] == (z.T,), len(word) > 1 and word[-1] is z
            scale = spelt(atoms).scaled(c)
            if opens and closes:
                squares.append(scale * spelt(word[1:-1], rows))
            elif opens:
                linears.append(scale * spelt(word[1:], rows))
            continue
        uses = [(atom, w) for atom in atoms for w in _starting_with(atom, z)[:1]]
        scale = spelt(tuple(atom for atom in atoms if not _starting_with(atom, z))).scaled(c)
        times = sum(part.base is z.base for _, w in uses for part in (z, *w))
        rests = [spelt(w, rows) for _, w in uses]
        if times == 1:
            linears.append((scale * rests[0]).scaled(HALF))
        elif times == 2 and len(uses) == 2 and z.shape.is_column:
            squares.append(scale * rests[0] * rests[1].T)
        elif times == 2 and (closed := [w for w in _starting_with(uses[0][0], z) if w[-1:] == (z,)]):
            squares.append(scale * spelt(closed[0][:-1], rows))
        elif times:
            return None
    quadratic = total(Shape(rows, rows), squares)
    quadratic = (quadratic + quadratic.T).scaled(HALF)
    return (quadratic, total(z.shape, linears)) if quadratic else None


def _starting_with(atom: Letter, z: Letter) -> list[Word]:
    """Each w with atom = tr(zᵀw)."""
    words = [(atom,)] if atom is z or not atom.word else spellings(atom)
    return [word[1:] for word in words if word[0] is z.T]


def by_clearing(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """Multiply by a positive denominator."""
    reciprocals = [part for part in goal.letters() if part.kind == "pinv" and part.shape.is_scalar]
    for atom in sorted(reciprocals, key=weight, reverse=True):
        if sign := signs.positive(search, single(atom)):
            cleared = search.settled(atom.arguments[0] * goal)
            lemma = signs.nonnegative(search, cleared, strictly=strictly, effort=effort)
            return signs.restated(search, lemma and infer("scaled", sign, lemma), goal)
    return None


def by_squaring(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """From a ≥ 0 and a² ≥ b²: a = √(a²) ≥ √(b²) ≥ b."""
    if not goal.shape.is_scalar:
        return None
    roots = [part for part in goal.letters() if part.kind == "root"]
    rooted = Polynomial(goal.shape, {m: c for m, c in goal.terms.items() if c > 0 and set(m[0]) & set(roots)})
    for larger in dict.fromkeys([rooted, sides(goal)[0]]) if roots else ():
        smaller = larger - goal
        if not larger or not (sign := signs.nonnegative(search, larger, effort=1)):
            continue
        gap = larger**2 - smaller**2
        squares = signs.nonnegative(search, search.settled(gap), strictly=strictly, effort=effort)
        if squares := signs.restated(search, squares, gap):
            ordered = infer("root_monotone", signs.square(smaller), squares)
            return infer("added", ordered, infer("root_bound", smaller), -infer("root_of_square", sign))
    return None


def before_averaging(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """An inequality between expectations that holds outcome by outcome."""
    moments = [part for part in surface(goal) if part.kind == "E"]
    if len({part.arguments[1:] for part in moments}) != 1:
        return None
    inner = mapped(goal, lambda part: part.arguments[0] if part in moments else None)
    lemma = signs.nonnegative(search, inner, strictly=strictly, effort=effort)
    return signs.restated(search, lemma and infer("expected", lemma, moments[0].arguments[1:]), goal)


def before_summing(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    """An inequality between sums that holds term by term."""
    sums = [part for part in goal.letters() if part.kind == "sum" and part.shape.is_scalar]
    if not sums or not goal.shape.is_scalar:
        return None
    _, indices = exposed(single(sums[0]), sums, [])
    inner = goal.linear(goal.shape, lambda term: _summand(term, single(indices[0])))
    lemma = signs.nonnegative(search, search.settled(inner), strictly=strictly, effort=effort)
    return signs.restated(search, lemma and infer("summed", lemma, *indices), goal)


def _summand(term: Polynomial, position: Polynomial) -> Polynomial:
    """Something whose sum over the position is the monomial."""
    atoms, size = term.monomial[0], position.shape.rows
    if any(atom.kind == "sum" for atom in atoms):
        return exposed(term, atoms, [])[0]
    for place, atom in enumerate(atoms):
        for cut, part in enumerate(atom.word):
            if part.shape.rows == size:
                entry = spelt(atom.word[:cut]) * position * position.T * spelt(atom.word[cut:])
                return spelt(atoms[:place] + atoms[place + 1 :]) * trace(entry)
    return term * pseudo_inverse(counted(size))


def by_differences(search: Search, goal: Polynomial, strictly: bool, effort: int) -> Lemma | None:
    if effort < 3:
        return None
    rest = search.settled(goal)
    for longest in (1, 2):
        extra = list(differences(search, rest, longest))
        lemma = cone.solved(search, rest, extra, strictly) or cone.combination(
            search, rest, strictly, 1, extra
        )
        if lemma:
            return signs.restated(search, lemma, goal)
    return None
