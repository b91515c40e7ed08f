"""Rules that reduce a claim of a law or of independence to equations, and to simpler claims of that kind.

Each takes the unfolded statement, and gives the statements that together imply it. A rule may use that the
claimed law's parameters meet its conditions, as these are provisos.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, product
from types import MappingProxyType
from typing import get_type_hints

from derive import language as L
from derive.kernel.core.propositions import Rejected, require
from derive.kernel.goals import Citation, Goals
from derive.kernel.normality import Randomness
from derive.language import Claim, Distributed, Law, Statement, Term
from derive.language.laws import sample_of

Statements = Iterator[Statement | Citation]
LawStatement = L.Gaussian | Distributed | L.Independent
ADDITIVE = ("binomial", "Poisson", "gamma")  # the first parameters of independent variables add up


def normal_image(known: Randomness, claimed: L.Gaussian) -> Statements:
    """What is affine in jointly normal variables is normal."""
    require(known.are_normal(claimed.of), "not affine in jointly normal variables")
    yield from map(Citation, known.grounds(known.jointly_normal(claimed.of)))
    yield _equal(L.Expectation(claimed.of), claimed.mean)
    yield _equal(L.Variance(claimed.of), claimed.covariance)


def equal_terms(known: Randomness, claimed: LawStatement, *others: Term) -> Statements:
    """Terms that are equal almost surely have the same joint law."""
    yield from (
        _equal(old, new) for old, new in zip(subjects(claimed), others, strict=True) if old is not new
    )
    if isinstance(claimed, L.Independent):
        yield L.Independent(others)
    else:
        yield type(claimed)(*others, *claimed.fields[1:])


def quadratic_form(
    known: Randomness, claimed: Distributed, vector: Term, matrix: Term, spread: Term
) -> Statements:
    """For z ~ N(0, S) and a symmetric B with SBSBS = SBS, zᵀBz is χ² with tr BS degrees of freedom."""
    shape, rate = _parameters(claimed, "gamma")
    require(known.is_fixed(matrix), "the matrix is random")
    yield L.Gaussian(vector, L.zeros(vector.shape), spread)
    yield _equal(claimed.of, L.Inner(vector, L.Product((matrix, vector))))
    yield _equal(matrix.T, matrix)
    once = L.Product((spread, matrix, spread))
    yield _equal(rate * 2 * L.Product((once, matrix, spread)), once)  # 2·rate·B is the B above
    yield _equal(rate * L.Trace(L.Product((matrix, spread))), shape)


def student_ratio(
    known: Randomness, claimed: Distributed, above: Term, below: Term, unit: Term
) -> Statements:
    """Z/√(V/k) is t with k degrees of freedom, for independent Z ~ N(0, 1) and V ~ χ² with k."""
    (df,) = _parameters(claimed, "t")
    require(known.is_fixed(unit), "the unit is random")
    yield _equal(claimed.of, above / L.Root(below))
    yield L.Gaussian(above, L.number(0), unit / 2)
    yield Distributed(df * below, _scaled_square(df, unit))
    yield L.Independent((above, below))


def fisher_ratio(known: Randomness, claimed: Distributed, above: Term, below: Term, unit: Term) -> Statements:
    """(U/p)/(V/q) is F with p and q degrees of freedom, for independent U ~ χ² with p and V ~ χ² with q."""
    p, q = _parameters(claimed, "F")
    require(known.is_fixed(unit), "the unit is random")
    yield _equal(p * claimed.of, q * above / below)
    yield Distributed(above, _scaled_square(p, unit))
    yield Distributed(below, _scaled_square(q, unit))
    yield L.Independent((above, below))


def _scaled_square(df: Term, unit: Term) -> Law:
    """The law of unit · V/2, for V ~ χ² with df."""
    return Law("gamma", (df / 2, L.Inverse(unit)))


def ratio_image(known: Randomness, claimed: Distributed, source: Distributed) -> Statements:
    """The square of t with k is F with 1 and k, and the reciprocal of F swaps its degrees of freedom."""
    x, old, new = source.of, source.law.parameters, _parameters(claimed, "F")
    require(source.law.family in ("t", "F"), "the source is neither t nor F")
    image, expected = (x**2, (L.number(1), *old)) if source.law.family == "t" else (L.Inverse(x), old[::-1])
    yield source
    yield from map(_equal, (claimed.of, *new), (image, *expected))


def log_uniform(known: Randomness, claimed: Distributed, uniform: Term) -> Statements:
    """−log U is exponential with rate 1, for U uniform on (0, 1)."""
    shape, rate = _parameters(claimed, "gamma")
    yield Distributed(uniform, Law("uniform", (L.number(0), L.number(1))))
    yield _equal(shape, L.number(1))
    yield _equal(rate * claimed.of, -L.Log(uniform))


def affine_image(
    known: Randomness, claimed: Distributed, source: Distributed, a: Term, b: Term
) -> Statements:
    """The law of aX + b, where that is in the family of X."""
    law = source.law.general
    old, new = law.parameters, _parameters(claimed, law.family)
    require(known.is_fixed(a, b) and a.shape.is_scalar, "the coefficients are not fixed scalars")
    yield source
    yield _equal(claimed.of, a * source.of + b)
    zero, one = L.zeros(b.shape), L.number(1)
    match law.family:
        case "uniform":
            pairs = [(new[0] + new[1], a * (old[0] + old[1]) + 2 * b)]
            pairs += [((new[1] - new[0]) ** 2, (a * (old[1] - old[0])) ** 2)]
        case "Laplace":
            pairs = [(new[0], a * old[0] + b), (new[1] ** 2, (a * old[1]) ** 2)]
        case "gamma":
            pairs = [(b, zero), (new[0], old[0]), (new[1] * a, old[1])]
        case "t":
            pairs = [(b, zero), (a**2, one), (new[0], old[0])]
        case "binomial" if L.constant_value(a) == -1:
            pairs = [(b, old[0]), (new[0], old[0]), (new[1], one - old[1])]
        case "beta" if L.constant_value(a) == -1:
            pairs = [(b, one), *zip(new, old[::-1], strict=True)]
        case _:
            pairs = [(a, one), (b, zero), *zip(new, old, strict=True)]
    yield from (_equal(*pair) for pair in pairs)


def convolution(known: Randomness, claimed: Distributed, *parts: Distributed) -> Statements:
    """Independent binomial, Poisson or gamma variables add up in their first parameter, if the rest agree."""
    family = claimed.law.general.family
    require(family in ADDITIVE and all(type(part) is Distributed for part in parts), "no rule for this sum")
    (total, *shared), own = _parameters(claimed, family), [_parameters(part, family) for part in parts]
    yield _equal(claimed.of, L.Sum(tuple(part.of for part in parts)))
    yield _equal(L.Sum(tuple(first for first, *_ in own)), total)
    yield from (_equal(*pair) for _, *rest in own for pair in zip(rest, shared, strict=True))
    yield L.Independent(tuple(part.of for part in parts))
    yield from parts


def sample_sum(known: Randomness, claimed: Distributed, member: Distributed) -> Statements:
    """The same for the sum of all entries of a vector, if they are independent and have one law."""
    family, sample = claimed.law.general.family, sample_of(member.of)
    require(family in ADDITIVE and member in known.given, "the law of the entries is not stated")
    if sample is None or L.IID(sample) not in known.given or L.free_indices(member.law):
        raise Rejected("the entries are not stated to be i.i.d.")
    first, *rest = _parameters(member, family)
    (index,) = L.free_indices(member.of)
    yield from (Citation(known.given[each]) for each in (member, L.IID(sample)))
    yield _equal(claimed.of, L.IndexedSum(member.of, index))
    yield from map(_equal, _parameters(claimed, family), (index.stop * first, *rest))


def stated_law(known: Randomness, claimed: Distributed, position: Term) -> Statements:
    """A stated law holds, and one of each entry holds at any position."""
    stated = [each for each in known.given if isinstance(each, Distributed)]
    general = ((each, L.free_indices(each)) for each in stated if sample_of(each.of) is not None)
    sources = {
        L.substitute(each, {index: position}): each for each, (index, *others) in general if not others
    }
    sources |= {each: each for each in stated}
    require(claimed in sources, "this law is not stated")
    yield Citation(known.given[sources[claimed]])


def separate_sources(known: Randomness, claimed: L.Independent) -> Statements:
    """Functions of different members of a group of independent variables are independent."""

    def sources(node: L.Node, group: tuple[Term, ...]) -> set[L.Node]:
        if node in group or not known.symbols(node):
            return {node} & {*group}
        # A term that is independent at one value of a variable need not be so where the variable moves.
        bound = node.variable if isinstance(node, L.Binder | L.At | L.Derivative) else None
        inside = tuple(term for term in group if bound not in term.parts)
        found = (source for child in node.children for source in sources(child, inside))
        return {node} if isinstance(node, L.Symbol) else {*found}

    for group in ((), *known.independent_groups()):
        own = [sources(term, group) for term in claimed.terms]
        are_apart = all(a <= {*group} and b <= {*group} and a.isdisjoint(b) for a, b in combinations(own, 2))
        if are_apart or sum(map(bool, own)) < 2:
            return iter([Citation(known.given[L.Independent(group)])] if group else [])
    raise Rejected("the terms are no functions of independent variables")


def uncorrelated_sources(known: Randomness, claimed: L.Independent) -> Statements:
    """Functions of jointly normal variables are independent if those of different ones are uncorrelated."""
    atoms, taken = known.jointly_normal(*claimed.terms), list[L.Node]([claimed])

    def sources(node: L.Node, atoms: list[Term]) -> Iterator[Term]:
        """The largest affine parts. One under a sum stands for each value of an index of its own."""
        if (degree := known.degree(node, atoms)) <= 1 and isinstance(node, Term):
            yield from [node if node.shape.is_column else L.Vec(node)] if degree else ()
        elif isinstance(node, L.Series):
            taken.append(own := L.fresh(node.variable, *taken))
            body = L.substitute(node.body, {node.variable: own})
            yield from sources(body, [atom for atom in atoms if not L.free_indices(atom)])
        else:
            require(not isinstance(node, L.Symbol | L.Binder | L.Moment | L.At | L.Derivative), "not normal")
            yield from (source for child in node.children for source in sources(child, atoms))

    yield from map(Citation, known.grounds(atoms))
    own = [dict.fromkeys(sources(term, atoms)) for term in claimed.terms]
    for left, right in (pair for a, b in combinations(own, 2) for pair in product(a, b)):
        yield L.relation(L.Covariance(left, right), "=", 0)


RULES: Mapping[str, Callable[..., Statements]] = MappingProxyType({
    rule.__name__: rule
    for rule in (
        normal_image, equal_terms, quadratic_form, student_ratio, fisher_ratio, ratio_image, affine_image,
        log_uniform, convolution, sample_sum, stated_law, separate_sources, uncorrelated_sources,
    )
})  # fmt: skip


def by_law(rule: str, claim: Claim, *arguments: L.Node) -> Goals:
    """The claims that a rule leaves, each after those of its provisos that the claim does not have."""
    known, claimed = Randomness(claim), claim.unfold(claim.statement)
    kind = get_type_hints(RULES[rule])["claimed"]
    require(isinstance(claimed, kind), f"{rule} is no rule for this kind of claim")
    parameters = () if isinstance(claimed, L.Independent) else claimed.children[1:]
    require(known.is_fixed(*parameters), "the parameters of the law are random")
    granted = dict.fromkeys(map(claim.unfold, claim.provisos))
    # A proviso at the claim's own position is no statement about every position.
    pinned = {*L.free_indices(claimed)}
    given = (*claim.given, *(each for each in granted if pinned.isdisjoint(L.free_indices(each))))

    def shown(statement: Statement) -> Iterator[Claim]:
        own = Claim(statement, given)
        for proviso in own.provisos:
            if (proviso := own.unfold(proviso)) not in granted:
                granted[proviso] = None
                yield from shown(proviso)
        yield own

    for statement in RULES[rule](known, claimed, *map(claim.unfold, arguments)):
        yield from [statement] if isinstance(statement, Citation) else shown(statement)


def positive_mean(claim: Claim, term: Term, factor: Term, mean: Term) -> Iterator[Claim]:
    """What is positive almost surely has a positive mean. So σ > 0 need not be stated beside a t or F."""
    require(term.shape.is_scalar and factor.shape.is_scalar, "only a scalar that is not 0 is positive")
    is_fixed = Randomness(claim).is_fixed(*map(claim.unfold, (factor, mean))) and not L.free_indices(
        term, factor, mean
    )
    provisos = (claim.unfold(each) for each in claim.provisos if isinstance(each, L.Relation))
    # Only at the claim's own position is an indexed proviso sure to hold, and the term has no index.
    own = (each for each in provisos if {*L.free_indices(each)} <= {*L.free_indices(claim.statement)})
    divisors = (each.lhs for each in own if each.sign == "≠" and L.constant_value(each.rhs) == 0)
    require(is_fixed, "the mean is not fixed")
    given = (*claim.given, *(each for each in claim.provisos if not L.free_indices(each)))
    equation = _equal(L.Expectation(factor * term), mean)
    is_nonzero = any(term in _factors(divisor) for divisor in divisors)
    nonzero = [] if is_nonzero else [L.relation(term, "≠", 0)]
    for statement in (*L.provisos(equation), term >= 0, *nonzero, factor > 0, equation):
        yield Claim(statement, given)
    yield Claim(claim.statement, (*claim.given, mean > 0, L.relation(mean, "≠", 0)))


def _factors(divisor: Term) -> Iterator[Term]:
    """The parts that cannot be 0 if the scalar is not."""
    yield divisor
    if isinstance(divisor, L.Root | L.Product):
        parts = [part for part in divisor.children if isinstance(part, Term) and part.shape.is_scalar]
        yield from (factor for part in parts for factor in _factors(part))


def subjects(statement: Statement) -> tuple[Term, ...]:
    return statement.terms if isinstance(statement, L.Independent) else statement.fields[:1]


def _parameters(statement: Distributed, family: str) -> tuple[Term, ...]:
    require(statement.law.general.family == family, f"the law is not of the {family} family")
    return statement.law.general.parameters


def _equal(left: Term, right: Term) -> Statement:
    return L.relation(left, "=", right)
