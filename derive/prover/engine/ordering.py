"""The monomial order. Rewriting replaces a monomial by smaller ones, so it eliminates heavy letters."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import Any

from derive.kernel import Letter, Monomial, Polynomial, Word
from derive.session import owned

PLAIN = 4  # the weight of a symbol

Rank = tuple[int, Word, tuple[tuple[int, Letter], ...]]
Order = Callable[[Monomial], Any]


def rank(monomial: Monomial) -> Rank:
    """The sort key: the weight of the word, then the word, then the atoms from the heaviest down."""
    return _ranks()(monomial)


def _rank(monomial: Monomial) -> Rank:
    atoms, word = monomial
    weigh = _weights()
    return sum(map(weigh, word)), word, tuple(sorted(zip(map(weigh, atoms), atoms, strict=True))[::-1])


# The sorts of a search call these caches directly, which is several times faster than through `cached`.
_ranks = owned(lambda: lru_cache(1 << 15)(_rank))
_weights = owned(lambda: lru_cache(1 << 12)(_weight))


def eliminating(symbols: frozenset[Letter]) -> Order:
    """The order in which any monomial that depends on the symbols is above all that do not."""

    @lru_cache(maxsize=1 << 12)
    def order(monomial: Monomial) -> tuple[int, Rank]:
        return sum(not symbols.isdisjoint(part.leaves) for part in chain(*monomial)), rank(monomial)

    return order if symbols else _ranks()


def leading(polynomial: Polynomial) -> Monomial:
    return max(polynomial.terms, key=_ranks())


def word_weight(word: Word) -> int:
    return sum(map(_weights(), word))


def weight(part: Letter) -> int:
    """A function of a product outweighs the product of the functions: (AB)⁺ is heavier than B⁺A⁺."""
    return _weights()(part)


def _weight(part: Letter) -> int:
    if part.is_selector:
        return 1
    if part.word:
        # The entries of a matrix are lighter than its trace.
        return sum(-1 if inner.is_selector else 4 * weight(inner) for inner in part.word) + 2 * PLAIN
    if not part.arguments:
        return PLAIN
    monomials = part.arguments[0].terms
    words = [word_weight(word) for _, word in monomials]
    atoms = [word_weight(atoms) for atoms, _ in monomials]
    inside = max(PLAIN, *(atoms if part.arguments[0].shape.is_scalar else words), 0)
    match part.kind:
        case "pinv" if not part.shape.is_scalar:
            return 3 * inside - PLAIN + len(monomials) - 1
        case "E":
            return (max(words) + max(atoms)) ** 2 + len(part.arguments)
        case "sum":
            return 2 * (max(words) + max(atoms)) + PLAIN
        case "integral" | "convergence":
            return 100_000 * part.height + sum(atoms) + 100 * len(monomials)
        case "det":
            return 1_000 + 20 * sum(words) + sum(atoms) + 100 * len(monomials)
        case "log" | "exp" | "adj" | "power":
            return 3 * inside + sum(atoms) + sum(abs(c.numerator * c.denominator) for c in monomials.values())
    return inside + len(monomials)
