"""The likeliest shapes of undeclared symbols: from their usage, and else from the custom of their letters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from derive.language import ONE, SCALAR, Shape
from derive.reader.formula.elaboration.solver import SizeSolver
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import Items
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.usage import usage_of
from derive.reader.formula.parsing.vocabulary import SCALAR_CAPITALS, SCALAR_LETTERS
from derive.reader.formula.results import Usage
from derive.reader.formula.table import Table, usage_for

_MOST_RETREATS = 12


class Guess(IntEnum):
    """In the order in which they are given up."""

    OPEN = auto()  # a scalar, unless the formula makes it something else
    NARROW = auto()  # a scalar, unless the formula makes it a column
    TALL = auto()  # a column or a matrix
    SCALAR = auto()
    COLUMN = auto()
    MATRIX = auto()


@dataclass
class Conventions:
    """The guesses of one attempt to read a step. The names in `dropped` keep their most general shapes."""

    usage: dict[str, Usage]
    dropped: frozenset[str] = frozenset()
    may_tie: bool = True  # whether x_i may be a part of x or of X
    has_tied: bool = False
    made: dict[SymbolInfo, tuple[Guess, Shape]] = field(default_factory=dict)

    def shape(self, solver: SizeSolver, meaning: SymbolInfo) -> Shape:
        name, usage = meaning.name, meaning.usage | usage_for(self.usage, meaning.name)
        if name.key in self.dropped or (name.is_macro and not usage & (Usage.ARRAY | Usage.SCALAR)):
            return solver.unknown_shape()
        guess = self._guess(name, usage)
        rows = ONE if guess is Guess.SCALAR else solver.unknown(is_wide=guess >= Guess.TALL)
        is_narrow = guess in (Guess.NARROW, Guess.SCALAR, Guess.COLUMN)
        shape = Shape(rows, ONE if is_narrow else solver.unknown(is_wide=guess is Guess.MATRIX))
        self.made[meaning] = guess, shape
        return shape

    def _guess(self, name: Name, usage: Usage) -> Guess:
        if Usage.SCALAR in usage and Usage.ARRAY in usage:  # the letter has two uses, and this step decides
            usage = usage_for(self.usage, name)
        if Usage.MATRIX in usage and Usage.COLUMN not in usage:
            return Guess.MATRIX
        if usage & (Usage.ARRAY | Usage.COLUMN) or name.is_bold:
            return Guess.TALL if name.is_capital and Usage.COLUMN not in usage else Guess.COLUMN
        if Usage.SCALAR in usage:
            return Guess.SCALAR
        if name.is_opaque:
            return Guess.OPEN
        if not name.is_capital:
            return Guess.NARROW
        return Guess.OPEN if name.letter in SCALAR_CAPITALS or self._is_about_scalars() else Guess.TALL

    def _is_about_scalars(self) -> bool:
        """Whether nothing is marked as an array, and some capital is a scalar or a random variable."""
        return not any(Usage.ARRAY in usage for usage in self.usage.values()) and any(
            usage & (Usage.SCALAR | Usage.RANDOM) and key[0].isupper() and key[0] not in SCALAR_CAPITALS
            for key, usage in self.usage.items()
        )

    def decide(self, solver: SizeSolver, factors: Sequence[Shape], result: Shape) -> None:
        """Say which open factors of a product are columns, as the θ of Xθ is, and which are scalars."""
        so_far = SCALAR
        for at, factor in enumerate(factors):
            if name := self._open(solver, factor):
                later = [solver.shape(shape) for shape in factors[at + 1 :]]
                following = next((shape for shape in later if solver.is_array(shape)), None)
                is_last = not any(self._open(solver, shape) for shape in later)
                if _is_array(solver, name, so_far, following, solver.shape(result), is_last=is_last):
                    solver.widen(factor.rows)
                else:
                    solver.narrow(factor)
            if not (factor := solver.shape(factor)).is_scalar:
                so_far = solver.shape(factor if so_far.is_scalar else Shape(so_far.rows, factor.cols))

    def _open(self, solver: SizeSolver, shape: Shape) -> Name | None:
        """A symbol that gives this shape, while that may still be a scalar or not."""
        shape = solver.shape(shape)
        if shape.is_scalar or solver.is_array(shape):
            return None
        return next(
            (m.name for m, (_, own) in self.made.items() if solver.size(own.rows) == shape.rows), None
        )

    def finish(self, solver: SizeSolver) -> None:
        """What nothing has made an array is a scalar."""
        for meaning, (guess, shape) in self.made.items():
            if guess <= Guess.NARROW and not solver.is_array(shape):
                solver.narrow(shape)
            elif guess is Guess.OPEN and not any(Name(item).is_capital for item in meaning.name.leaves):
                solver.narrow([shape.cols])

    def retreats(self) -> Iterator[Conventions]:
        """After a clash: the guesses without one name, the least sure first, then without 2, 4, 8… names."""
        keys = [meaning.name.key for meaning in sorted(self.made, key=lambda meaning: self.made[meaning][0])]
        for dropped in (
            *([key] for key in keys[:_MOST_RETREATS]),
            *(keys[: 2**k] for k in range(1, len(keys).bit_length() + 1)),
        ):
            yield Conventions(self.usage, frozenset(dropped))


def _is_array(
    solver: SizeSolver, name: Name, before: Shape, following: Shape | None, result: Shape, *, is_last: bool
) -> bool:
    is_usual_scalar = name.letter in SCALAR_LETTERS or name.is_capital or name.is_opaque
    if following and following.rows != ONE:
        return before.rows == ONE and before.cols != ONE and following.cols == ONE and not is_usual_scalar
    if before.cols != ONE:
        if following or not is_last:
            return not is_usual_scalar
        return not solver.is_wide(result.cols) and (result.cols == ONE or not is_usual_scalar)
    if not (before.is_scalar and is_last):
        return False
    return solver.is_wide(result.rows) or bool(following and result.rows != ONE and not is_usual_scalar)


def usage_around(table: Table, formulas: Iterable[Items]) -> dict[str, Usage]:
    """What a step shows of its symbols, together with the definitions and hypotheses in force."""
    bodies = [meaning.definition.body for meaning in table.all() if meaning.definition]
    found: dict[str, Usage] = {}
    for items in (*formulas, *bodies, *(part for fact in table.hypotheses() for part in fact.parts)):
        for key, usage in usage_of(items).items():
            found[key] = found.get(key, usage) | usage
    return found
