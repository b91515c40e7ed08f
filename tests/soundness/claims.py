"""Random claims, each made from its serial number: true by construction, or one slip away from that."""

from dataclasses import dataclass
from random import Random

import derive as D
from derive import language as L
from derive.language.written import sites
from tests.soundness.scenes import Scene, one
from tests.soundness.truths import TRUTHS, filled

_OTHER_SIGNS = {
    "=": "≠",
    "≠": "=",
    "≤": "<≥=",
    "≥": ">≤=",
    "<": "≥",
    ">": "≤",
    "⪯": "≺⪰=",
    "≻": "⪯",
    "⪰": "≻",
}
_CONFUSED = {
    L.Inverse: [L.PseudoInverse, L.Transpose],
    L.PseudoInverse: [L.Inverse, L.Transpose],
    L.Trace: [L.Determinant, L.Rank],
    L.Determinant: [L.Trace],
    L.Rank: [L.Trace],
    L.Log: [L.Exp],
    L.Root: [L.Norm],
}


@dataclass(frozen=True)
class Case:
    claim: L.Claim
    is_true: bool  # by construction; a near miss may be true as well
    scene: Scene


def case(serial):
    """Every fact takes its turn, and is true in every other round."""
    rng = Random(serial)
    scene = Scene(rng)
    rounds, which = divmod(serial, len(TRUTHS))
    statement = filled(TRUTHS[which], scene)
    if isinstance(statement, L.Relation) and statement.sign == "=" and rng.random() < 0.4:
        statement = _in_context(statement, scene)
    claim = L.Claim(statement, tuple(scene.given))
    if (rounds + which) % 2:
        return Case(near_miss(claim, scene), False, scene)
    return Case(claim, True, scene)


def _in_context(equation, scene):
    """The same function of both sides."""
    rows, cols = map(L.size_term, equation.lhs.shape)
    other = scene.term(rows, cols) if {rows, cols} <= {*scene.sizes, one} else D.ones(rows, cols)
    hole = D.matrix("h", rows, cols)
    bodies = [hole + other, hole.T * other, D.norm(hole - other) ** 2, D.hadamard(other, hole), D.vec(hole)]
    bodies += [D.tr(hole * other), D.det(hole), hole**2] if rows is cols else []
    bodies += [] if scene.is_smooth else [D.pinv(hole), D.rank(hole), D.block([[hole, other]])]
    body = scene.rng.choice(bodies)
    return D.equal(D.function("g", hole, body)(equation.lhs), L.substitute(body, {hole: equation.rhs}))


def near_miss(claim, scene):
    rng, statement, places = scene.rng, claim.statement, list(sites(claim.statement))
    while True:
        luck = rng.random()
        if luck < 0.2 and claim.given:
            dropped = rng.choice(claim.given)
            return L.Claim(statement, tuple(given for given in claim.given if given is not dropped))
        try:
            if luck < 0.3 and isinstance(statement, L.Relation):
                wrong = L.Relation(statement.lhs, rng.choice(_OTHER_SIGNS[statement.sign]), statement.rhs)
            elif luck < 0.4 and isinstance(statement, L.Property):
                wrong = L.Property(statement.of, rng.choice(L.terms.PROPERTIES))
            else:
                site = rng.choice(places)
                wrong = site.put(rng.choice(_slips(site.term, places)))
        except L.LanguageError:
            continue
        if wrong is not statement:
            return L.Claim(wrong, claim.given)


def _slips(term, places):
    def is_like(other):
        return other.shape == term.shape and isinstance(other, L.Index) == isinstance(term, L.Index)

    slips = [site.term for site in places if not site.term.children and is_like(site.term)][:2]
    slips += [site.term for site in places if isinstance(site.term, L.Symbol) and is_like(site.term)][:2]
    if isinstance(term, L.Index):
        return [*slips, one, *(site.term for site in places if isinstance(site.term, L.Index))]
    slips += [-term, 2 * term, term.T, *(child for child in term.children if isinstance(child, L.Term))]
    match term:
        case L.Product(factors):
            slips += [L.Product(factors[::-1])] * 3
        case L.Kronecker(left, right) | L.Covariance(left, right):
            slips += [type(term)(right, left)] * 3
        case L.Expectation(of):
            slips += [L.Expectation(of)]
        case _ if type(term) in _CONFUSED:
            slips += [node(term.of) for node in _CONFUSED[type(term)]]
    return slips


def disguised(claim, rng):
    """The same claim with other names, its statements and sums in another order, and its sides swapped."""

    def shuffled(items):
        return tuple(rng.sample(items, len(items)))

    nodes = (claim.statement, *claim.given)
    names = dict(zip(L.dimensions_of(*nodes), map(L.Dimension, shuffled("abcdefgh")), strict=False))
    symbols = shuffled(L.free_symbols(*nodes))

    def visit(node):
        if node in names:
            return names[node]
        new = node.map(visit)
        if node in symbols:
            return L.Symbol(f"y_{{{symbols.index(node)}}}", new.rows, new.cols)
        if isinstance(new, L.Relation):
            return L.Relation(new.rhs, new.sign.translate(str.maketrans("≤<≥>⪯≺⪰≻", "≥>≤<⪰≻⪯≺")), new.lhs)
        return L.Sum(shuffled(new.terms)) if isinstance(new, L.Sum) else new

    statement, *given = map(visit, nodes)
    return L.Claim(statement, shuffled(given))
