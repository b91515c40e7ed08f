"""A scalar function at each entry, and what is built from the entries: softmax, extremes and the ℓₚ norms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from derive.language.binder import Binder
from derive.language.binding import fresh
from derive.language.errors import LanguageError, ShapeError, Unsupported
from derive.language.node import Node
from derive.language.operator import (
    DISCONTINUOUS,
    SMOOTH,
    Operator,
    Precedence,
    binder,
    everywhere,
    irregular,
    prefix,
    smooth_where,
)
from derive.language.ops.elementary import Exp, Log
from derive.language.ops.functions import Defined, Function
from derive.language.ops.indexed import Column, Entry, Index, IndexedSum
from derive.language.ops.limits import INFINITY
from derive.language.shapes import ONE, SCALAR, Shape, Size
from derive.language.signatures import Unifier, always_scalar, scalar, signature
from derive.language.terms import (
    Identity,
    Product,
    Statement,
    Symbol,
    Term,
    constant_value,
    is_whole,
    number,
    relation,
    size_term,
)

# The parameters of a function that is made only to be applied entry by entry.
ENTRIES = tuple(Symbol(name, number(1), number(1), "entry") for name in "st")


def is_unwritten(part: Node) -> bool:
    """Whether it is such a function or parameter. No author wrote it, so it needs no introduction."""
    return part in ENTRIES or (isinstance(part, Function) and part.parameters[:1] == ENTRIES[:1])


def _positions(shape: Shape, *avoiding: Node) -> tuple[Term, Term]:
    """A new index for the row and for the column, or 1 where there is only one."""
    found: list[Term] = []
    for name, size in zip("ij", shape, strict=True):
        found.append(number(1) if size == ONE else fresh(Index(name, size_term(size)), *avoiding))
    return found[0], found[1]


def _summed(body: Term, positions: Sequence[Term]) -> Term:
    return reduce(IndexedSum, (each for each in positions if isinstance(each, Index)), body)


def _unit(position: Term, size: Size) -> Term:
    return number(1) if size == ONE else Column("e", Identity(size_term(size)), position)


def entry(of: Term, row: Term, col: Term) -> Term:
    """The entry, with the function taken out if it is applied entry by entry. A scalar stands for each."""
    match of:
        case _ if of.shape.is_scalar:
            return of
        case Defined(_, body):
            return entry(body, row, col)
        case Entrywise(function, arguments):
            return function(*(entry(argument, row, col) for argument in arguments))
        case Softmax(logits):
            return Exp(entry(logits, row, col)) / _total(logits, Exp)
    return Entry(of, row, col)


def _total(of: Term, function: Callable[[Term], Term], *avoiding: Node) -> Term:
    positions = _positions(of.shape, of, *avoiding)
    return _summed(function(entry(of, *positions)), positions)


def _by_entries(term: Term) -> Term:
    row, col = _positions(term.shape, term)
    place = (_unit(row, term.shape.rows), _unit(col, term.shape.cols).T)
    return _summed(Product((entry(term, row, col), *place)), (row, col))


def _common_shape(unifier: Unifier, function: object, arguments: Sequence[Shape]) -> Shape:
    first, *others = [shape for shape in arguments if not unifier.resolved(shape).is_scalar] or [SCALAR]
    for other in others:
        unifier.equate(first, other, "cannot combine {} and {} entry by entry", first, other)
    return first


class Entrywise(Term):
    """A function of scalars, at each entry of its arguments. One that is a scalar is the same at each.

    Its domain and its smoothness are those of the function, at every entry.
    """

    function: Function
    arguments: tuple[Term, ...]

    operator = Operator(
        name="entrywise",
        spelling=irregular(Precedence.FACTOR),
        signature=_common_shape,
        domain=everywhere,
        smoothness=SMOOTH,
        definition=_by_entries,
    )

    def _check(self) -> None:
        kind = self.function.type
        if not all(shape.is_scalar for shape in (*kind.parameters, kind.result)):
            raise ShapeError(f"only a function of scalars acts entry by entry, unlike {self.function.name}")
        if len(kind.parameters) != len(self.arguments) or self.shape.is_scalar:
            raise ShapeError(f"{self.function.name} needs all its arguments, and one that is no scalar")

    @property
    def written_out(self) -> Term:
        return _by_entries(self)


def at_each_entry(kind: type[Term], *arguments: Term) -> Term:
    """An operator of scalars, applied to any arguments."""
    if all(argument.shape.is_scalar for argument in arguments):
        return kind(*arguments)
    parameters = ENTRIES[: len(arguments)]
    name = kind.operator.spelling.latex or r"\operatorname{abs}"
    return Entrywise(Function(name, parameters, kind(*parameters)), arguments)


class Softmax(Term):
    of: Term

    operator = Operator(
        name="softmax",
        spelling=prefix("softmax", r"\operatorname{softmax}", "softmax Softmax SoftMax"),
        signature=signature("n×1 → n×1", "softmax needs a column, not {}"),
        domain=everywhere,
        smoothness=SMOOTH,
        definition=lambda term: number(1) if term.shape.is_scalar else _by_entries(term),
    )


class LogSumExp(Term):
    of: Term

    operator = Operator(
        name="log-sum-exp",
        spelling=prefix("logsumexp", r"\operatorname{logsumexp}", "logsumexp LogSumExp"),
        signature=signature("n×1 → 1×1", "log-sum-exp needs a column, not {}"),
        domain=everywhere,
        smoothness=SMOOTH,
        definition=lambda term: Log(_total(term.of, Exp)),
    )


class LargestEntry(Term):
    """Of a column. It is continuous, but is declared not to be, as its kinks have no proviso."""

    of: Term

    operator = Operator(
        name="largest entry",
        spelling=prefix("max", r"\max", read=""),
        signature=signature("n×1 → 1×1", "the largest entry needs a column, not {}"),
        domain=everywhere,
        smoothness=DISCONTINUOUS,
    )


def _largest(body: Term, index: Term) -> Term:
    if not isinstance(index, Index) or index.extent == ONE:
        return _summed(body, [index])
    return LargestEntry(IndexedSum(Product((body, _unit(index, index.extent))), index))


class IndexedExtreme(Term, Binder[Term, Index]):
    """The largest or smallest value of a scalar, as an index runs from 1 to its size."""

    def _check(self) -> None:
        if not isinstance(self.variable, Index):
            raise LanguageError(f"this maximum or minimum runs over an index, not over {self.variable}")


class IndexedMaximum(IndexedExtreme):
    operator = Operator(
        name="indexed maximum",
        spelling=binder("max", r"\max"),
        signature=scalar("a maximum over an index"),
        domain=everywhere,
        smoothness=DISCONTINUOUS,
        definition=lambda term: _largest(term.body, term.variable),
    )


class IndexedMinimum(IndexedExtreme):
    operator = Operator(
        name="indexed minimum",
        spelling=binder("min", r"\min"),
        signature=scalar("a minimum over an index"),
        domain=everywhere,
        smoothness=DISCONTINUOUS,
        definition=lambda term: -_largest(-term.body, term.variable),
    )


def _by_order(norm: PNorm) -> Term:
    if norm.order is INFINITY:
        row, col = _positions(norm.of.shape, norm)
        return _largest(abs(entry(norm.of, row, col)), row if isinstance(row, Index) else col)
    return norm.raised if constant_value(norm.order) == 1 else norm.raised ** (1 / norm.order)


def _has_order(norm: PNorm) -> Iterator[Statement]:
    if constant_value(norm.order) is None and not is_whole(norm.order):
        yield relation(norm.order, "≥", 1)


def _off_the_axes(norm: PNorm) -> Iterator[Statement]:
    yield relation(entry(norm.of, *_positions(norm.of.shape, norm)), "≠", 0)


class PNorm(Term):
    """The ℓₚ norm of a vector. `order` is a positive number, a scalar that is at least 1, or infinity."""

    of: Term
    order: Term

    operator = Operator(
        name="p-norm",
        spelling=irregular(),
        signature=always_scalar,
        domain=_has_order,
        smoothness=smooth_where(_off_the_axes),
        definition=_by_order,
    )

    def _check(self) -> None:
        if ONE not in self.of.shape:
            raise Unsupported(f"an ℓₚ norm needs a vector: of a {self.of.shape} matrix it has two meanings")
        if not self.order.shape.is_scalar or ((p := constant_value(self.order)) is not None and p <= 0):
            raise LanguageError(f"the order of a norm is a positive scalar, unlike {self.order}")

    @property
    def raised(self) -> Term:
        """To the power of its finite order."""
        order = self.order
        return _total(self.of, abs if constant_value(order) == 1 else lambda x: abs(x) ** order, self)
