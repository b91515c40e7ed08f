"""Expectations, conditioning, independence and the laws that can be stated."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    constant,
    eye,
    from_size,
    mapped,
    outer_letters,
    single,
    total,
    trace,
)
from derive.kernel.core.propositions import (
    IndependentEntries,
    IndependentGroups,
    IndependentSymbols,
    Normal,
    Proposition,
    equation,
    require,
)
from derive.kernel.theories.expectations import Given, cumulant, expectation, is_affine
from derive.kernel.theories.functions import exp, pseudo_inverse
from derive.kernel.theories.selectors import fresh_units, is_free_index
from derive.kernel.theories.sums import summed
from derive.language import TooLarge

MAX_ORDER = 10
MAX_IID_ORDER = 6


def expected(fact: Proposition, given: Given) -> Proposition:
    """An expectation keeps the sign."""
    return Proposition(fact.sign, expectation(fact.value, given))


def expected_trace(matrix: Polynomial, given: Given) -> Proposition:
    """E tr A = tr E A."""
    return equation(expectation(trace(matrix), given), trace(expectation(matrix, given)))


def expected_sum(value: Polynomial, given: Given, index: Letter) -> Proposition:
    """E Σᵢ aᵢ = Σᵢ E aᵢ."""
    require(is_free_index(index), "a sum runs over a free index")
    require(all(index not in part.leaves() for part in given), "the condition depends on the index")
    return equation(expectation(summed(value, [index]), given), summed(expectation(value, given), [index]))


def tower(value: Polynomial, given: Given, more: Given) -> Proposition:
    """E[E[p | G, H] | G] = E[p | G]."""
    return equation(expectation(expectation(value, given + more), given), expectation(value, given))


def taken_out(factor: Polynomial, value: Polynomial, given: Given) -> Proposition:
    """E[g p | G] = g E[p | G], for g in G or its transpose."""
    require(factor in given or factor.T in given, "the factor is not given")
    return equation(expectation(factor * value, given), factor * expectation(value, given))


def independence(law: IndependentSymbols, value: Polynomial, given: Given, irrelevant: Given) -> Proposition:
    """E[p | G, H] = E[p | G], when p and G are independent of H."""
    used = value.random().union(*(part.random() for part in given))
    unused = frozenset().union(*(part.random() for part in irrelevant))
    require(used | unused <= law.symbols and not used & unused, "the symbols are not stated independent")
    return equation(expectation(value, given + irrelevant), expectation(value, given))


def conditional_independence(
    law: IndependentGroups, value: Polynomial, given: Given, irrelevant: Given
) -> Proposition:
    """With X ⫫ Y | Z and Z in G: E[p(X, Z) | G, H(Y, Z)] = E[p | G], if no member of G mixes X and Y."""
    ours, theirs = law.left | law.given, law.right | law.given
    require(all(single(symbol) in given for symbol in law.given), "the condition is not given")
    require(all(part.random() <= ours or part.random() <= theirs for part in given), "more is given")
    are_apart = value.random() <= ours and all(part.random() <= theirs for part in irrelevant)
    require(are_apart, "the symbols are not stated independent")
    return equation(expectation(value, given + irrelevant), expectation(value, given))


def uncorrelated_normals(
    known: Polynomial,
    left: tuple[Polynomial, Proposition],
    right: tuple[Polynomial, Proposition],
    *laws: Normal | IndependentSymbols,
) -> Proposition:
    """E[uvᵀ | g] = E uvᵀ, for u and v that are jointly normal with g and uncorrelated with it."""
    parts = (known, left[0], right[0])
    symbols = frozenset().union(*(part.random() for part in parts))
    normal = {law.symbol for law in laws if isinstance(law, Normal)}
    groups = [law.symbols for law in laws if isinstance(law, IndependentSymbols)]
    are_independent = len(symbols) < 2 or any(symbols <= group for group in groups)
    require(symbols <= normal and are_independent, "not jointly normal")
    require(all(p.shape.is_column and is_affine(p) for p in parts), "not linear in the random symbols")
    for part, fact in (left, right):
        covariance = expectation((part - expectation(part)) * known.T)
        require(fact.zero == covariance, "not shown to be uncorrelated")
    return equation(expectation(left[0] * right[0].T, [known]), expectation(left[0] * right[0].T))


def isserlis(law: Normal, term: Polynomial) -> Proposition:
    """A normal moment is a sum over the ways to pair off factors; the rest take the mean."""

    def block(size: int, direction: Polynomial) -> list[Polynomial]:
        return [direction, law.rows * direction * law.cols] if size == 2 else [law.mean]

    taken = law.mean.leaves() | law.rows.leaves() | law.cols.leaves()
    return _by_cumulants(law.symbol, term, block, range(1 if law.mean else 2, 3), MAX_ORDER, taken)


def normal_mgf(law: Normal, value: Polynomial) -> Proposition:
    """E exp u = exp(E u + Var u / 2), for a scalar u that is linear in a normal symbol."""
    require(value.random() == {law.symbol} and is_affine(value), "not linear in the normal symbol")
    mean = expectation(value)
    return equation(
        expectation(exp(value)), exp(mean + expectation((value - mean) ** 2).scaled(Fraction(1, 2)))
    )


def iid_moment(law: IndependentEntries, term: Polynomial) -> Proposition:
    """A moment is a sum over the ways to group factors at one entry, weighted by that entry's cumulants."""

    def block(size: int, direction: Polynomial) -> list[Polynomial]:
        return [cumulant(law.symbol, size) * direction, *[direction] * (size - 1)]

    return _by_cumulants(law.symbol, term, block, range(1, MAX_IID_ORDER + 1), MAX_IID_ORDER)


def _by_cumulants(
    symbol: Letter,
    term: Polynomial,
    block: Callable[[int, Polynomial], list[Polynomial]],
    sizes: range,
    most: int,
    taken: Iterable[Letter] = (),
) -> Proposition:
    """The moment of a monomial, as a sum over the ways to split its random factors into groups of `sizes`.

    `block(size, eᵢeⱼᵀ)` gives what stands in for each factor of a group, to be summed over i and j.
    `taken` are the letters that it brings in, whose indices must stay free.
    """
    factors = [part for part in outer_letters(term) if part.random]
    require(len(term) == 1 and all(part == symbol for part in factors), "not a monomial in the symbol")
    if len(factors) > most:
        raise TooLarge(f"the prover expands moments up to order {most}")

    def contribution(groups: list[list[int]]) -> Polynomial:
        values: dict[int, Polynomial] = {}
        indices: list[Letter] = []
        for group in groups:
            (row, col), new = fresh_units(symbol.shape, [*term.leaves(), *taken, *indices])
            parts = block(len(group), row * col.T)
            indices += [i for i in new if i in parts[0].leaves()]
            values.update(zip(group, parts, strict=True))
        in_order = iter(values[place] for place in range(len(factors)))
        return summed(mapped(term, lambda part: next(in_order) if part == symbol else None), indices)

    groupings = (
        groups for groups in _groupings(len(factors), sizes[-1]) if all(len(g) in sizes for g in groups)
    )
    return equation(expectation(term), total(term.shape, map(contribution, groupings)))


def _groupings(count: int, largest: int) -> Iterator[list[list[int]]]:
    """The partitions of range(count) into groups of at most `largest`."""
    if not count:
        yield []
        return
    for groups in _groupings(count - 1, largest):
        yield [*groups, [count - 1]]
        for place, group in enumerate(groups):
            if len(group) < largest:
                yield [*groups[:place], [*group, count - 1], *groups[place + 1 :]]


def _row_covariance(law: Normal, design: Letter) -> Polynomial:
    """Of the symbol, or of its transpose, whose rows must be independent and centred."""
    between, within = (law.rows, law.cols) if design == law.symbol else (law.cols, law.rows)
    require(design.base == law.symbol and between == eye(design.shape.rows), "the rows are not independent")
    require(not law.mean, "the rows are not centred")
    return within


def _spare_rows(
    law: Normal, design: Letter, covariance: Proposition, spare: Proposition, at_least: int
) -> Polynomial:
    """n − d, once it is shown to be `at_least` this and the rows to have a definite covariance."""
    excess = from_size(design.shape.rows) - from_size(design.shape.cols)
    require(_row_covariance(law, design) == covariance.positive, "the covariance is not shown definite")
    require(spare.nonnegative == excess - constant(at_least), "there are not shown to be enough rows")
    return excess


def full_rank(law: Normal, design: Letter, covariance: Proposition, spare: Proposition) -> Proposition:
    """With n ≥ d centred normal rows of a positive definite covariance, XᵀX > 0."""
    _spare_rows(law, design, covariance, spare, 0)
    return Proposition(">", single(design.T) * single(design))


def inverse_wishart(law: Normal, design: Letter, covariance: Proposition, spare: Proposition) -> Proposition:
    """With n ≥ d + 2 such rows, (n − d − 1) E (XᵀX)⁻¹ = Σ⁻¹."""
    excess = _spare_rows(law, design, covariance, spare, 2)
    mean = expectation(pseudo_inverse(single(design.T) * single(design)))
    return equation((excess - constant(1)) * mean, pseudo_inverse(covariance.value))


def isotropy(law: Normal, design: Letter) -> Proposition:
    """With independent centred normal rows no direction is special, so E XX⁺ is a multiple of I."""
    _row_covariance(law, design)
    mean = expectation(single(design) * pseudo_inverse(single(design)))
    return equation(from_size(design.shape.rows) * mean, trace(mean) * eye(design.shape.rows))
