"""Hypotheses that authors use without stating them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from derive import language as L
from derive.language import Claim, Statement, Term
from derive.language.printing import latex, text
from derive.language.written import contains
from verify.simplification.normal_forms import tidy

_MOST_PAIRS = 10
_STEPS = (r"\eta", r"\gamma", r"\alpha")
_ORDINARY = 20  # the greatest weight
# Each quality, and the weaker ones that it implies.
IMPLIED = {
    "symmetric": (),
    "invertible": (),
    "idempotent": (),
    "positive semidefinite": ("symmetric",),
    "diagonal": ("symmetric",),
    "orthogonal": ("invertible",),
    "positive definite": ("symmetric", "invertible", "positive semidefinite"),
}
# On the scale of the edits, where a wrong sign is 10.
_WEIGHTS = {
    "symmetric": 9,
    "invertible": 9,
    "positive semidefinite": 14,
    "idempotent": 21,
    "positive definite": 20,
    "diagonal": 26,
    "orthogonal": 26,
}


@dataclass(frozen=True)
class Assumption:
    """It is not offered if one of the `weaker` ones will do. Lower weights are likelier."""

    weight: int
    statements: tuple[Statement, ...]
    latex: str
    words: str
    weaker: tuple[Statement, ...] = ()

    @classmethod
    def of(cls, weight: int, statement: Statement, *weaker: Statement) -> Assumption:
        return cls(weight, (statement,), latex(statement, comment=True), text(statement), weaker)

    @property
    def is_ordinary(self) -> bool:
        """Whether authors often leave it unsaid, as they do symmetry and do not orthogonality."""
        return self.weight <= _ORDINARY

    def added_to(self, claim: Claim) -> Claim:
        return replace(claim, given=(*claim.given, *self.statements))


class SameSize(Assumption):
    """That a matrix is square. Its two dimensions become one, as they do when a document states this."""

    def added_to(self, claim: Claim) -> Claim:
        one, _, other = self.statements[0].fields
        step, *given = (L.replace(node, {one: other}) for node in (claim.statement, *claim.given))
        return Claim(step, tuple(given))


def assumptions(claim: Claim, letters: Sequence[Term]) -> list[Assumption]:
    """Weaker ones come before those that imply them."""
    symbols = [letter for letter in letters if isinstance(letter, L.Symbol)]
    fixed = [symbol for symbol in symbols if symbol not in claim.random]
    found = [*_of_matrices(fixed, claim), *_of_scalars(fixed, claim)]
    found += _of_laws([symbol for symbol in symbols if symbol in claim.random], claim)
    found += (*_of_variances(symbols, claim), *_of_functions(claim))
    new = (
        each for each in found if not any(s in claim.given or s is claim.statement for s in each.statements)
    )
    return sorted(new, key=lambda each: each.weight)


def all_at_once(claim: Claim, letters: Sequence[Term]) -> Claim:
    """The claim under most of the ordinary hypotheses together. One failure here rules them all out."""
    added: list[Statement] = []
    for symbol in (letter for letter in letters if isinstance(letter, L.Symbol)):
        if symbol in claim.random:
            added += [L.relation(L.Expectation(symbol), "=", 0)] if symbol.shape.is_column else []
        elif symbol.shape.is_scalar:
            added.append(L.relation(symbol, ">", 0))
        elif symbol.shape.is_square:
            added += [L.Property(symbol, "diagonal"), L.Property(symbol, "positive definite")]
    random = tuple(symbol for symbol in letters if symbol in claim.random)
    return replace(claim, given=(*claim.given, *added, *([L.Independent(random)] if random[1:] else [])))


def _of_matrices(symbols: list[L.Symbol], claim: Claim) -> Iterator[Assumption]:
    matrices = [symbol for symbol in symbols if L.ONE not in symbol.shape]
    squares = [matrix for matrix in matrices if matrix.shape.is_square]
    groups = [[matrix] for matrix in squares] + [squares] * (len(squares) > 1)
    for quality, implied in IMPLIED.items():
        weight = _WEIGHTS[quality]
        for group in groups:
            stated = tuple(L.Property(matrix, quality) for matrix in group)
            weaker = tuple(L.Property(matrix, other) for matrix in group for other in implied)
            if len(group) == 1:
                yield Assumption.of(weight, *stated, *weaker)
            elif weight < 20:
                source, words = (f"{', '.join(map(show, group))} are {quality}" for show in (latex, text))
                yield Assumption(weight + 4, stated, source, words, (*stated, *weaker))
    for a, b in islice(((a, b) for a, b in combinations(squares, 2) if a.shape == b.shape), _MOST_PAIRS):
        yield Assumption.of(13, L.relation(a * b, "=", b * a))
    rectangles = [matrix for matrix in matrices if matrix not in squares]
    for matrix in rectangles:
        for size in matrix.shape:
            yield Assumption.of(11, L.relation(L.Rank(matrix), "=", L.size_term(size)))
    shapes = {matrix.shape for matrix in rectangles}
    for one, other in combinations(sorted(L.dimensions_of(*rectangles), key=lambda size: size.name), 2):
        shape = L.Shape(L.as_size(one), L.as_size(other))
        if shape in shapes or shape.T in shapes:
            square = L.relation(one, "=", other)
            yield SameSize(21, (square,), latex(square), text(square))


def _of_scalars(symbols: list[L.Symbol], claim: Claim) -> Iterator[Assumption]:
    determinants = (
        L.Determinant(s)
        for s in symbols
        if L.Determinant in map(type, claim.statement.parts) and s.shape.is_square and not s.shape.is_scalar
    )
    for scalar in (*(symbol for symbol in symbols if symbol.shape.is_scalar), *determinants):
        nonnegative, nonzero = L.relation(scalar, "≥", 0), L.relation(scalar, "≠", 0)
        yield from (Assumption.of(14, nonnegative), Assumption.of(14, nonzero))
        yield Assumption.of(15, L.relation(scalar, ">", 0), nonnegative, nonzero)


def _of_functions(claim: Claim) -> Iterator[Assumption]:
    """That a function is convex, where something else is said of it; and that a step is at most 1/L."""
    classes = [each for each in claim.given if isinstance(each, L.Shaping)]
    for function in dict.fromkeys(each.of for each in classes if each.of.type.result.is_scalar):
        if not any("tangent" in each.laws for each in classes if each.of is function):
            yield Assumption.of(22, L.InClass(function, "convex"))
    steps = (s for s in L.free_symbols(claim.statement) if s.name.startswith(_STEPS) and s.shape.is_scalar)
    smooth = [each for each in classes if isinstance(each, L.InClass) and each.quality == "smooth"]
    yield from (Assumption.of(22, step * each.constants[0] <= 1) for step in steps for each in smooth)


def _of_laws(symbols: list[L.Symbol], claim: Claim) -> Iterator[Assumption]:
    columns = [
        symbol for symbol in symbols if symbol.shape.is_column and L.IsEvent(symbol) not in claim.given
    ]
    for symbol in columns:
        mean, variance = L.Expectation(symbol), L.Variance(symbol)
        if isinstance(_stated(mean, claim), L.Application):  # a stochastic gradient is not tacitly centred
            continue
        centred, uncorrelated = L.relation(mean, "=", 0), L.Property(variance, "diagonal")
        yield Assumption.of(10, centred)
        if not symbol.shape.is_scalar:
            source, words = (f"entries of {show(symbol)} are uncorrelated" for show in (latex, text))
            yield Assumption(9, (uncorrelated,), source, words)
            yield Assumption.of(18, L.IID(symbol), uncorrelated)
        law = L.Gaussian(symbol, _stated(mean, claim), _stated(variance, claim))
        if not contains(law, L.Moment):
            yield Assumption.of(20, law, centred, uncorrelated, L.IID(symbol))
    for x, z in islice(combinations(symbols, 2), _MOST_PAIRS):
        weaker = [L.relation(L.Covariance(x, z), "=", 0)] if x in columns and z in columns else []
        yield from (Assumption.of(10, statement) for statement in weaker)
        yield Assumption.of(15, L.Independent((x, z)), *weaker)


def _of_variances(symbols: list[L.Symbol], claim: Claim) -> Iterator[Assumption]:
    """That the noise has variance σ²I, for each square of a scalar that the step holds."""
    parts = claim.statement.parts
    scales = [s**2 for s in symbols if s.shape.is_scalar and s not in claim.random and s**2 in parts]
    for symbol in (s for s in symbols if s in claim.random and s.shape.is_column):
        variance = L.Variance(symbol)
        for scale in scales if _stated(variance, claim) is variance else ():
            value = scale if symbol.shape.is_scalar else scale * L.identity(symbol.shape.rows)
            yield Assumption.of(16, L.relation(variance, "=", value), L.Property(variance, "diagonal"))


def _stated(moment: Term, claim: Claim) -> Term:
    """Its value in a statement, or else itself."""
    equations = (s for s in claim.given if isinstance(s, L.Relation) and s.sign == "=")
    return next((tidy(s.rhs) for s in equations if s.lhs is moment), moment)
