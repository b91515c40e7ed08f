"""Sums and products over a counter. They start at 1, and each last term that surely exists is split off.

So Σₖ₌₁ⁿ⁺¹ f(k) and Σₖ₌₀ⁿ⁻¹ f(k + 1) + f(n + 1) are one polynomial. Inside, the counter is a bound dimension.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import cast

from derive import language as L
from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    _letter,
    _LetterKind,
    constant,
    from_size,
    from_word,
    mapped,
    outer_letters,
    product,
    single,
    substituted,
    total,
)
from derive.kernel.theories import functions
from derive.language import Size

MAX_SPLIT_OFF = 128  # terms of one sum or product
_BOUND = "@counter "  # and its level: 1 for an outermost one

Lower = Callable[[L.Term], Polynomial]


def size_at(integer: L.Term) -> Size:
    """An integer as a polynomial in dimensions and bound counters."""
    counters = L.free_indices(integer)
    if not all(isinstance(each, L.Counter) and each.name.startswith(_BOUND) for each in counters):
        raise L.Unsupported(f"the prover has no rule for {integer} at every position")
    return L.as_size(L.replace(integer, {each: L.Dimension(each.name) for each in counters}))


def over_range(series: L.Series, low: Lower) -> Polynomial:
    over, is_sum = series.variable, isinstance(series, L.IndexedSum)
    count = over.stop - over.start + 1
    length = size_at(count)
    if (length.literal or 0) < 0 or any(d.name.startswith(_BOUND) for d in L.dimensions_of(series)):
        raise L.Unsupported(f"the prover has no rule for the range of {series}")
    split = next((k for k in range(MAX_SPLIT_OFF + 1) if not L.is_at_least(count, k + 1)), 0)
    parts = [low(_term_at(series, over.stop - k)) for k in range(split)]
    if rest := length.plus(Size.of(-split)):
        outer = (each.name for each in L.free_indices(series) if each.name.startswith(_BOUND))
        name = f"{_BOUND}{1 + max((int(name.removeprefix(_BOUND)) for name in outer), default=0)}"
        body = low(_term_at(series, over.start - 1 + L.Counter(name, L.number(1), count - split)))
        parts.append((_summed if is_sum else _multiplied)(body, name, rest))
    return total(series.shape, parts) if is_sum else product(*parts)


def _term_at(series: L.Series, value: L.Term) -> L.Term:
    values: dict[L.Term, L.Term] = {series.variable: value}
    require_plain_powers(series.body, values)
    return L.substitute(series.body, values)


def require_plain_powers(body: L.Node, values: Mapping[L.Term, L.Term]) -> None:
    """A power that needs no inverse must still be seen to need none, since no proviso would give one."""
    for part in body.parts:
        is_plain = (
            isinstance(part, L.Power) and L.is_integer(part.exponent) and L.is_at_least(part.exponent, 0)
        )
        if is_plain and not L.is_at_least(L.substitute(part.exponent, values), 0):
            raise L.Unsupported(f"the prover cannot follow the sign of the exponent in {part}")


def counted_power(base: Polynomial, exponent: L.Term) -> Polynomial:
    """A power whose exponent holds a counter. Whole factors go in front, where they can leave a sum."""
    size = size_at(exponent)
    if not L.is_at_least(exponent, 0):
        return functions.whole_power(base, size)  # a proviso says that the base is invertible
    spare = next((k for k in range(MAX_SPLIT_OFF) if not L.is_at_least(exponent, k + 1)), 0)
    rest = size.plus(Size.of(-spare))
    return base**spare * functions.power_minus_one(base, rest.plus(L.ONE)) if rest else base**spare


def _summed(body: Polynomial, name: str, count: Size) -> Polynomial:
    """By linearity: what does not change with the counter comes out."""

    def letter(inside: Polynomial) -> Polynomial:
        return functions.up_to_transpose(
            inside, lambda m: single(_letter(_SUM, (name, count), m.shape, (m,), ()))
        )

    def of_monomial(term: Polynomial) -> Polynomial:
        holders = [part for part in outer_letters(term) if depends_on(part, name)]
        if not holders:
            return from_size(count) * term
        if not holders[1:]:
            return mapped(term, lambda part: letter(single(part)) if part in holders else None)
        atoms, word = term.monomial
        places = [place for place, part in enumerate(word) if depends_on(part, name)]
        start, end = (places[0], places[-1] + 1) if places else (0, 0)
        inside = from_word(tuple(atom for atom in atoms if depends_on(atom, name))) * from_word(
            word[start:end]
        )
        outside = from_word(tuple(atom for atom in atoms if not depends_on(atom, name)))
        before, after = from_word(word[:start], term.shape.rows), from_word(word[end:], term.shape.cols)
        return outside * before * letter(inside) * after

    return body.linear(body.shape, of_monomial)


def _multiplied(body: Polynomial, name: str, count: Size) -> Polynomial:
    return body if body == constant(1) else single(_letter(_PRODUCT, (name, count), body.shape, (body,), ()))


def depends_on(part: Letter, name: str) -> bool:
    """Whether the letter may change with a dimension that is no size of it: as a number, or in a label."""
    if part.kind in (_SUM.name, _PRODUCT.name) and _range(part)[0] == name:
        return False
    inside = (*part.word, *(inner for argument in part.arguments for inner in argument.letters()))
    return _mentions(part.label, name) or any(depends_on(inner, name) for inner in inside)


def _mentions(label: object, name: str) -> bool:
    if isinstance(label, Letter):
        return depends_on(label, name)
    if isinstance(label, tuple):
        return any(_mentions(part, name) for part in label)
    return label == name or not isinstance(label, str | int)


def _range(part: Letter) -> tuple[str, Size]:
    return cast(tuple[str, Size], part.label)


def _rebuilt(old: Letter, values: Mapping[Letter, Polynomial]) -> Polynomial:
    name, count = _range(old)
    incoming = (part for leaf, value in values.items() if leaf in old.leaves for part in value.letters())
    if any(depends_on(part, name) for part in incoming):
        raise L.Unsupported("a value that holds a counter cannot be put into a sum over another")
    return (_summed if old.kind == _SUM.name else _multiplied)(
        substituted(old.arguments[0], values), name, count
    )


_SUM = _LetterKind("range sum", _rebuilt, functions.has_symmetric_argument)
_PRODUCT = _LetterKind("range product", _rebuilt)
