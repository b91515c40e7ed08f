"""Noncommutative polynomials over letters that are typed by dimension.

A monomial is a multiset of 1×1 letters, its *atoms*, times a *word* of larger letters. The empty word is the
identity. A stretch of a word that is 1×1, and the trace of a word, become atoms. Nothing here divides.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache, reduce
from operator import mul
from typing import TypeAlias

from derive.language import ONE, SCALAR, Shape, ShapeError, Size, TooLarge
from derive.language.terms import product_shape

MAX_TERMS = 40_000
MAX_LENGTH = 400

Rational: TypeAlias = int | Fraction
Word: TypeAlias = "tuple[Letter, ...]"
Monomial: TypeAlias = "tuple[Word, Word]"  # the atoms, sorted, and the word
Terms: TypeAlias = "dict[Monomial, Rational]"

_IDENTITY: Terms = {((), ()): 1}


class Letter(int):
    """A matrix that the polynomials treat as indivisible. Make one with `letter`.

    It is an integer so that words hash and sort at machine speed. The value depends on what the letter
    stands for and not on when it was made, and a letter sorts after those that it is built from.
    """

    kind: str
    label: Hashable
    arguments: tuple[Polynomial, ...]
    build: Callable[..., Polynomial] | None  # build(self, values) is its value after a substitution
    word: Word  # of a trace atom
    shape: Shape
    base: Letter  # itself, or the letter whose transpose it is
    T: Letter
    height: int  # how deep other letters are nested in it
    leaves: frozenset[Letter]  # the symbols and free indices that it depends on
    random: frozenset[Letter]  # the random symbols among them that its value varies with
    demands: frozenset[Size]  # the sizes that must be positive for it to exist
    meets: Callable[[Letter, Letter], Polynomial | None] | None  # for selectors: c, if aᵀb = cI

    @property
    def is_selector(self) -> bool:
        return self.meets is not None

    def __repr__(self) -> str:
        inside = " ".join(map(repr, self.word)) or ", ".join(map(repr, self.arguments))
        label = self.label
        while self.kind == "symbol" and isinstance(label, tuple):
            label = label[0]
        return (f"{self.kind}({inside})" if inside else f"{label}") + ("" if self.base is self else "ᵀ")


_letters: dict[Hashable, Letter] = {}
_values: set[int] = set()


def letter(
    kind: str,
    label: Hashable,
    shape: Shape,
    arguments: tuple[Polynomial, ...] = (),
    build: Callable[..., Polynomial] | None = None,
    *,
    word: Word = (),
    symmetric: bool = False,
    finish: Callable[[Letter], None] | None = None,
) -> Letter:
    """The one letter with this kind, label, shape and arguments. `finish` adjusts a new letter's fields."""
    key = (kind, label, shape, arguments, word)
    if key in _letters:
        return _letters[key]
    inside = [*word, *(part for argument in arguments for part in argument.letters())]
    height = max((part.height + 1 for part in inside), default=0)
    digest = hash((zlib.crc32(repr((kind, label, shape)).encode()), arguments, word))
    # An even number, so that the next one is free for the transpose.
    value = (height << 50) + 2 * (digest % (1 << 48))
    while value in _values:
        value += 2
    new = Letter(value)
    new.kind, new.label, new.arguments, new.build, new.word = kind, label, arguments, build, word
    new.shape, new.base, new.T, new.height, new.meets = shape, new, new, height, None
    new.leaves = frozenset().union(*(part.leaves for part in inside))
    new.random = frozenset().union(*(part.random for part in inside))
    new.demands = demands(*shape).union(*(p.demands for p in inside), *(a.demands() for a in arguments))
    if finish:
        finish(new)
    if not symmetric and not shape.is_scalar:
        new.T = Letter(value + 1)
        vars(new.T).update(vars(new), shape=shape.T, T=new)
    _values.add(value)
    _letters[key] = new
    return new


@lru_cache(maxsize=1 << 10)
def demands(*sizes: Size) -> frozenset[Size]:
    """The sizes, such as n − d, that are not positive by their form."""
    return frozenset(size for size in sizes if not size.is_positive)


class Polynomial:
    """Immutable by convention: `terms` maps each monomial to a coefficient that is not zero."""

    __slots__ = ("_hash", "shape", "terms")

    def __init__(self, shape: Shape, terms: Terms) -> None:
        self.shape, self.terms = shape, terms
        self._hash: int | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms and self.shape == other.shape

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __repr__(self) -> str:
        parts = (" ".join(map(str, [c, *map(repr, atoms + word)])) for (atoms, word), c in self.terms.items())
        return " + ".join(parts) or "0"

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial(self.shape, _added(self.terms.copy(), self.shape, other, 1))

    def __sub__(self, other: Polynomial) -> Polynomial:
        return Polynomial(self.shape, _added(self.terms.copy(), self.shape, other, -1))

    def __neg__(self) -> Polynomial:
        return Polynomial(self.shape, {m: -c for m, c in self.terms.items()})

    def scaled(self, factor: Rational) -> Polynomial:
        if factor == 1:
            return self
        return Polynomial(self.shape, {m: tidy(c * factor) for m, c in self.terms.items()} if factor else {})

    def __mul__(self, other: Polynomial) -> Polynomial:
        shape = product_shape(self.shape, other.shape)
        if self.terms == _IDENTITY:
            return Polynomial(shape, other.terms)
        if other.terms == _IDENTITY:
            return Polynomial(shape, self.terms)
        if len(self.terms) * len(other.terms) > MAX_TERMS:
            raise TooLarge(f"multiplying out takes more than {MAX_TERMS} terms")
        terms: Terms = {}
        for (a, u), c in self.terms.items():
            for (b, v), d in other.terms.items():
                for (extra, word), e in word_product(u, v):
                    atoms = a + b + extra
                    monomial = tuple(sorted(atoms)) if len(atoms) > 1 else atoms, word
                    if value := terms.get(monomial, 0) + c * d * e:
                        terms[monomial] = value if type(value) is int else tidy(value)
                    else:
                        del terms[monomial]
        return Polynomial(shape, terms)

    def __pow__(self, exponent: int) -> Polynomial:
        if not 0 <= exponent <= MAX_LENGTH:
            raise TooLarge(f"the prover multiplies out powers up to {MAX_LENGTH}")
        return product(eye(self.shape.rows), *[self] * exponent)

    @property
    def T(self) -> Polynomial:
        return Polynomial(
            self.shape.T, {(atoms, flipped(word)): c for (atoms, word), c in self.terms.items()}
        )

    def letters(self) -> Iterator[Letter]:
        for atoms, word in self.terms:
            yield from atoms
            yield from word

    def leaves(self) -> frozenset[Letter]:
        return frozenset().union(*[part.leaves for part in self.letters()])

    def random(self) -> frozenset[Letter]:
        return frozenset().union(*[part.random for part in self.letters()])

    def demands(self) -> frozenset[Size]:
        return demands(*self.shape).union(*[part.demands for part in self.letters()])

    def linear(self, shape: Shape, image: Callable[[Polynomial], Polynomial]) -> Polynomial:
        """The linear map that takes each monomial to its `image`."""
        terms: Terms = {}
        for monomial, c in self.terms.items():
            _added(terms, shape, image(Polynomial(self.shape, {monomial: 1})), c)
        return Polynomial(shape, terms)

    @property
    def monomial(self) -> Monomial:
        (only,) = self.terms
        return only

    def is_well_typed(self) -> bool:
        """Whether the terms are as this module makes them, and each has the shape."""
        return all(
            isinstance(c, int | Fraction) and c and _fits(monomial, self.shape)
            for monomial, c in self.terms.items()
        )


@lru_cache(maxsize=1 << 14)
def _fits(monomial: Monomial, shape: Shape) -> bool:
    atoms, word = monomial
    rows, cols = [part.shape.rows for part in word], [part.shape.cols for part in word]
    is_chained = [shape.rows, *cols] == [*rows, shape.cols]
    return is_chained and len(junctions(word)) < 2 and all(atom.shape.is_scalar for atom in atoms)


def tidy(number: Rational) -> Rational:
    """Whole coefficients stay `int`, which is many times faster."""
    return number.numerator if number.denominator == 1 else number


def flipped(word: Word) -> Word:
    """The transposed word."""
    return tuple([part.T for part in reversed(word)])


def _added(terms: Terms, shape: Shape, part: Polynomial, factor: Rational) -> Terms:
    """Add a multiple of `part`, in place, to terms of this shape."""
    if part.shape != shape:
        raise ShapeError(f"cannot add {shape} and {part.shape}")
    for monomial, c in part.terms.items():
        if value := terms.get(monomial, 0) + c * factor:
            terms[monomial] = value if type(value) is int else tidy(value)
        else:
            del terms[monomial]
    return terms


def total(shape: Shape, parts: Iterable[Polynomial]) -> Polynomial:
    terms: Terms = {}
    for part in parts:
        _added(terms, shape, part, 1)
    return Polynomial(shape, terms)


def product(*factors: Polynomial) -> Polynomial:
    return reduce(mul, factors) if factors else constant(1)


def from_terms(shape: Shape, terms: Mapping[Monomial, Rational]) -> Polynomial:
    return Polynomial(shape, dict(terms))


def eye(size: Size) -> Polynomial:
    return Polynomial(Shape(size, size), _IDENTITY)


def constant(value: Rational) -> Polynomial:
    return Polynomial(SCALAR, _IDENTITY).scaled(value)


def zero(shape: Shape) -> Polynomial:
    return Polynomial(shape, {})


@cache
def single(part: Letter) -> Polynomial:
    return Polynomial(part.shape, {((part,), ()) if part.shape.is_scalar else ((), (part,)): 1})


@lru_cache(maxsize=1 << 14)
def from_word(word: Word, size: Size = ONE) -> Polynomial:
    """The product of the letters; with none, the identity of this size."""
    return product(*map(single, word)) if word else eye(size)


@lru_cache(maxsize=1 << 10)
def from_size(size: Size) -> Polynomial:
    """A size as a scalar."""
    monomials = ((tuple(sorted(letter("dimension", name, SCALAR) for name in names)), k) for names, k in size)
    return Polynomial(SCALAR, {(atoms, ()): k for atoms, k in monomials})


def symbol(label: Hashable, shape: Shape, is_random: bool = False) -> Letter:
    def finish(new: Letter) -> None:
        new.leaves = frozenset([new])
        new.random = new.leaves if is_random else frozenset()

    return letter("symbol", (label, is_random), shape, finish=finish)


def junctions(word: Word) -> list[int]:
    """The places in a word, its ends included, where the size is 1."""
    inner = [place for place, part in enumerate(word, 1) if part.shape.cols == ONE]
    return [0, *inner] if word and word[0].shape.rows == ONE else inner


def _contraction(left: Letter, right: Letter) -> Polynomial | None:
    """The scalar c, if the letters are a transposed selector and a selector whose product is cI."""
    if left.meets and right.meets and left.base is not left and right.base is right:
        return right.meets(left.base, right)
    return None


@lru_cache(maxsize=1 << 16)
def word_product(u: Word, v: Word) -> tuple[tuple[Monomial, Rational], ...]:
    """The product of two words, as terms."""
    word = u + v
    if len(word) > MAX_LENGTH:
        raise TooLarge(f"a product has more than {MAX_LENGTH} factors")
    if u and v and (value := _contraction(u[-1], v[0])) is not None:
        rest = word_product(u[:-1], v[1:])
        return tuple(((a + b, w), c * d) for (a, _), c in value.terms.items() for (b, w), d in rest)
    if len(places := junctions(word)) < 2:
        return ((((), word), 1),)
    start, end = places  # the stretch between them is 1×1
    closed = word[start:end]
    return ((((_trace_atom([closed, flipped(closed)]),), word[:start] + word[end:]), 1),)


def _trace_atom(spellings: Iterable[Word]) -> Letter:
    """One letter for words that have the same trace."""
    return letter("tr", "", SCALAR, word=min(spellings))


def trace(matrix: Polynomial) -> Polynomial:
    if not matrix.shape.is_square:
        raise ShapeError(f"a trace needs a square matrix, not {matrix.shape}")

    def of_monomial(term: Polynomial) -> Polynomial:
        atoms, word = term.monomial
        return from_word(atoms) * (_word_trace(word) if word else from_size(matrix.shape.rows))

    return matrix if matrix.shape.is_scalar else matrix.linear(SCALAR, of_monomial)


@lru_cache(maxsize=1 << 14)
def _word_trace(word: Word) -> Polynomial:
    if places := junctions(word):  # tr xyᵀ = yᵀx
        return from_word(word[places[0] :]) * from_word(word[: places[0]])
    if _contraction(word[-1], word[0]) is not None:
        return trace(single(word[-1]) * from_word(word[:-1]))
    return single(_trace_atom(w[k:] + w[:k] for w in (word, flipped(word)) for k in range(len(word))))


def mapped(polynomial: Polynomial, image: Callable[[Letter], Polynomial | None]) -> Polynomial:
    """Replace each letter, those in traces too, by its `image`, if it has one. Transposes follow suit."""

    def of_letter(part: Letter) -> Polynomial:
        if part.word:
            images = [of_letter(inner) for inner in part.word]
            return single(part) if images == [*map(single, part.word)] else trace(product(*images))
        value = image(part.base)
        if value is None:
            return single(part)
        if value.shape != part.base.shape:
            raise ShapeError(f"cannot put {value.shape} in the place of {part.base.shape}")
        return value if part.base is part else value.T

    def of_monomial(term: Polynomial) -> Polynomial:
        atoms, word = term.monomial
        return product(*map(of_letter, atoms), eye(term.shape.rows), *map(of_letter, word))

    return polynomial.linear(polynomial.shape, of_monomial)


def outer_letters(polynomial: Polynomial) -> list[Letter]:
    """The letters that `mapped` visits, in its order."""
    return [inner.base for part in polynomial.letters() for inner in part.word or (part,)]


def substituted(polynomial: Polynomial, values: Mapping[Letter, Polynomial]) -> Polynomial:
    """Put in the values of symbols or free indices, all at once and at any depth."""

    def image(part: Letter) -> Polynomial | None:
        if part in values:
            return values[part]
        if part.build is None or part.leaves.isdisjoint(values):
            return None
        return part.build(part, values)

    return polynomial if polynomial.leaves().isdisjoint(values) else mapped(polynomial, image)
