"""What the rules take for granted of letters, substitution and sums, also where no written term leads."""

from itertools import pairwise, permutations
from unittest.mock import patch

import pytest

import derive as D
from derive import language as L
from derive.kernel.core import polynomials
from derive.kernel.core.polynomials import (
    constant,
    eye,
    from_size,
    outer_letters,
    single,
    substituted,
    symbol,
    total,
)
from derive.kernel.theories import selectors, sums
from derive.kernel.theories.expectations import _expectation, expectation
from derive.kernel.theories.functions import content
from derive.kernel.theories.limits import limit
from derive.kernel.theories.lowering import lower
from derive.session import Session

n, d = D.dimensions("n d")
A, x, z, i = D.matrix("A", n, n), D.vector("x", n), D.vector("z", n), D.index("i", n)
s, t = D.scalar("s"), D.scalar("t")
N = L.Size.of("n")
OWN = selectors.index("#0", N)  # the first name that the kernel gives to an index of its own


def low(term):
    return lower(L.unfold(term, (z,)), (z,))


def letter(term):
    (only,) = low(term).letters()
    return only


def test_letters_differ_even_where_their_short_hashes_agree():
    with Session(), patch("zlib.crc32", return_value=0):
        made = [symbol(name, "", A.shape, False) for name in "ABC"]
    assert len(set(map(hash, made))) == 1
    assert len({*made, *(part.T for part in made)}) == 6


def test_a_letter_sorts_after_those_that_it_is_built_from():
    term = D.scalar("nested")
    for _ in range(12):
        assert letter(term) < letter(term := D.exp(term))


def test_a_scalar_is_its_own_transpose():
    assert (part := letter(t)).T is part


def test_a_polynomial_equals_only_polynomials():
    assert constant(1) != 1


def test_whole_coefficients_stay_integers():
    for value in (low(t / 2) + low(t / 2), low(t / 2) * low(2 * s)):
        assert [*map(type, value.terms.values())] == [int]


def test_what_factors_out_does_not_depend_on_the_order_of_the_terms():
    assert content(low(s + 2 * t)) == content(low(2 * t + s))


def test_a_product_is_refused_just_past_the_limit_of_terms():
    scalars = [low(D.scalar(name)) for name in "abce"]
    two, three, four = (total(L.SCALAR, scalars[:count]) for count in (2, 3, 4))
    with patch.object(polynomials, "MAX_TERMS", 6):
        assert two * three
        with pytest.raises(L.TooLarge):
            two * four


@pytest.mark.parametrize("base", [t, A], ids=str)
def test_a_power_is_refused_just_past_the_limit_of_length(base):
    assert len(list(low(base**400).letters())) == 400
    with pytest.raises(L.TooLarge):
        low(base**401)


def test_sums_of_literal_sizes_are_written_out_up_to_a_limit():
    def is_written_out(*sizes):
        indices = [selectors.index(name, L.Size.of(size)) for name, size in zip("abc", sizes, strict=False)]
        entries = (single(symbol("v", "", index.shape, False)).T * single(index) for index in indices)
        value = sums.summed(polynomials.product(*entries) ** 3, indices)
        return all(part.kind != "sum" for part in value.letters())

    assert is_written_out(12) and not is_written_out(13)
    assert is_written_out(10, 10, 3) and not is_written_out(7, 7, 7)


def test_a_value_must_have_the_shape_of_its_letter():
    with pytest.raises(L.ShapeError):
        substituted(low(A), {letter(A): low(t)})


def test_a_substitution_does_not_reach_the_index_of_a_sum():
    value = low(D.sum_over(i, abs(x[i] - t)))
    changed = substituted(value, {letter(t): low(s), OWN: selectors.unit(1, N)})
    assert changed == low(D.sum_over(i, abs(x[i] - s)))


def test_one_random_value_among_several_is_kept_out_of_an_expectation():
    value = low(D.E(abs(z[1] - s - t)))
    with pytest.raises(L.Unsupported, match="random argument"):
        substituted(value, {letter(s): constant(1), letter(t): low(z[1])})


def test_an_opened_sum_avoids_the_names_that_are_taken():
    value = low(D.sum_over(i, x[i] ** 3))
    assert sums.open_sums(value, outer_letters(value), [])[1] == (OWN,)
    assert OWN not in sums.open_sums(value, outer_letters(value), [OWN])[1]


def test_an_index_that_has_dropped_out_of_a_moment_is_still_summed_over():
    assert _expectation(low(A * z), (), (OWN,)) == from_size(N) * expectation(low(A * z))


def test_a_second_moment_is_one_matrix():
    assert letter(D.E(z * z.T)).kind == "E"


def test_a_sum_is_one_letter_whatever_its_indices_are_called():
    indices = [selectors.index(name, N) for name in "abcde"]

    def path(order):
        steps = (single(a).T * low(A) * single(b) for a, b in pairwise(order))
        return sums.summed(polynomials.product(*steps) ** 2, indices)

    assert len({path(order) for order in list(permutations(indices))[::17]}) == 1


def test_a_limit_refuses_a_letter_that_grows_in_size():
    with pytest.raises(L.Unsupported):
        limit(low(x.T * x), letter(n))


def test_stacked_units_meet_only_in_blocks_of_one_size():
    size, k = L.Size.of("d"), selectors.index("k", N)
    first, second = (selectors.stack(single(index), size) for index in (OWN, k))
    assert first.T * second == single(OWN).T * single(k) * eye(size)
    crossed = selectors.stack(single(selectors.index("j", size)), N)
    assert [part.kind for part in (first.T * crossed).letters()] == ["stack", "stack"]


def test_nothing_is_stacked_in_size_one():
    assert selectors.stack(constant(1), N) == eye(N)
    assert selectors.stack(single(OWN), L.ONE) == single(OWN)
