"""Each slip of the catalogue at each place in a step, weighed by how likely it is. Most repair nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from derive import language as L
from derive.language import Relation, Term
from derive.language.printing import latex
from derive.language.written import NAMES, Site, flattened, inside, sites
from verify.mutations import EditKind, sources_for

SIGN, TRANSPOSE, FACTOR, ORDER, INVERSE, POWER, SCALAR, LETTER, SPARE, MISSING, SIDE, RELATION, *_ = EditKind
SLIPS = frozenset([SIGN, TRANSPOSE, FACTOR, ORDER, INVERSE, POWER, SCALAR, LETTER])
# The lower, the likelier. A slip on the right side is likelier than one on the left.
WEIGHTS = {
    **dict.fromkeys((SIGN, TRANSPOSE, FACTOR), 10),
    **dict.fromkeys((ORDER, INVERSE, POWER, LETTER), 12),
    **dict.fromkeys((SCALAR, SPARE, MISSING), 16),
    SIDE: 20,
    RELATION: 24,
}
ON_THE_LEFT = 4  # so that the mirror image of a repair on the right is not offered beside it
REPEATED = 2

_OPPOSITE = dict(zip("≤<≥>⪯≺⪰≻", "≥>≤<⪰≻⪯≺", strict=True))
_WEAKER = dict(zip("<>≺≻", "≤≥⪯⪰", strict=True))


class Edit(NamedTuple):
    """`statement` is the claim with `new` in the place of `old`."""

    statement: Relation
    old: Term | str
    new: Term | str
    kind: EditKind

    def flattened(self, step: Relation) -> Edit:
        """Without needless brackets in the changed side. It is done late, as most edits are screened out."""
        statement = self.statement.map(lambda side: side if side in step.children else flattened(side))
        return self._replace(statement=statement)


class Proposal(NamedTuple):
    """Most are never needed, so an edit is made on demand. That raises a LanguageError if shapes clash."""

    weight: int
    make: Callable[[], Edit]


def proposals(step: Relation, letters: Sequence[Term], *, only_slips: bool = False) -> Iterator[Proposal]:
    """Each change at each place. A letter or a sign that is repeated is also changed everywhere."""
    # Nobody writes one integral for another, or loses a factor f(x), by a slip of the pen.
    letters = [s for s in letters if not (only_slips and isinstance(s, L.Symbol) and s.name[-1] in ")]")]
    yield from () if only_slips else _relations(step)
    if step.sign == "≠":
        return  # almost any change would make the sides differ
    sources = sources_for(step, only_slips=only_slips)
    for side, extra in ((step.rhs, 0), (step.lhs, ON_THE_LEFT)):
        spots = places(step, side)
        subterms = [site.term for site in spots]
        for k, site in enumerate(spots):
            is_repeated = site.term in subterms[k + 1 :] and site.term not in subterms[:k]
            for kind, build, *rarity in (change for source in sources for change in source(site, letters)):
                is_negated_bound = kind is SIGN and step.is_order and site.term is side
                if is_negated_bound or (only_slips and kind not in SLIPS):
                    continue
                weight = WEIGHTS[kind] + extra + sum(rarity)
                yield Proposal(weight, partial(edit_at, step, side, site, build, kind))
                if is_repeated and (kind is SIGN or (isinstance(site.term, NAMES) and not only_slips)):
                    everywhere = Site(site.term, site.parent, partial(_renamed_one, side, site.term))
                    yield Proposal(weight + REPEATED, partial(edit_at, step, side, everywhere, build, kind))
        sizes = [d for d in letters if isinstance(d, L.Dimension) and d in subterms and not only_slips]
        for a, b in combinations(sizes, 2):
            exchanged = partial(_renamed, side, {a: b, b: a})
            yield Proposal(
                WEIGHTS[MISSING] + extra, partial(edit_at, step, side, spots[0], exchanged, LETTER)
            )


def with_factors(step: Relation, factors: Sequence[Term]) -> Iterator[Proposal]:
    """Each factor in the place of a name on the right, or as one more factor or divisor of it."""
    for site in (site for site in places(step, step.rhs) if isinstance(site.term, L.Defined)):
        for factor in factors:
            changed = [factor, site.term * factor, site.term / factor] if factor is not site.term else []
            for new in changed:
                kind = LETTER if new is factor else MISSING
                yield Proposal(
                    WEIGHTS[kind], partial(edit_at, step, step.rhs, site, partial(flattened, new), kind)
                )


def with_letters(step: Relation, wrong: Sequence[Term], letters: Sequence[Term]) -> Iterator[Proposal]:
    """In each place of a wrong letter, each other letter of its shape. A size takes only that of a size."""
    for side in (step.rhs, step.lhs):
        for site in (site for site in places(step, side) if site.term in wrong):
            is_size = isinstance(site.term, L.Dimension)
            for new in (each for each in letters if isinstance(each, L.Dimension) == is_size):
                if new is not site.term and new.shape == site.term.shape:
                    build = partial(flattened, new)
                    yield Proposal(WEIGHTS[LETTER], partial(edit_at, step, side, site, build, LETTER))


def places(step: Relation, side: Term) -> list[Site]:
    """The side itself, and each part of it."""
    return [Site(side, step, flattened), *sites(side)]


def edit_at(step: Relation, side: Term, site: Site, build: Callable[[], Term], kind: EditKind) -> Edit:
    changed = site.put(new := build())
    if not {*L.free_indices(step)}.issuperset(L.free_indices(changed)):
        raise L.Unsupported("a term cannot leave the sum that binds its index")
    lhs, rhs = (step.lhs, changed) if side is step.rhs else (changed, step.rhs)
    if kind is LETTER and isinstance(site.term, L.Series) and latex(lhs) == latex(rhs):
        raise L.Unsupported("the step is there to change the range, so undoing that is no repair")
    return Edit(Relation(lhs, step.sign, rhs), site.term, new, kind)


def _renamed(term: Term, letters: Mapping[Term, Term]) -> Term:
    return letters[term] if term in letters else inside(term, partial(_renamed, letters=letters))


def _renamed_one(term: Term, old: Term, new: Term) -> Term:
    return _renamed(term, {old: new})


def _relations(step: Relation) -> Iterator[Proposal]:
    if step.sign == "≠":
        weight, signs = WEIGHTS[SIGN], "="
    elif step.sign != "=":
        weight, signs = WEIGHTS[SIGN], _WEAKER.get(step.sign, "") + _OPPOSITE.get(step.sign, "")
    elif step.lhs.shape.is_square:
        weight, signs = WEIGHTS[RELATION], "≤≥" if step.lhs.shape.is_scalar else "⪯⪰"
    else:
        return
    for sign in signs:
        yield Proposal(weight, partial(Edit, Relation(step.lhs, sign, step.rhs), step.sign, sign, RELATION))
