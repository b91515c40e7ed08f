"""Terms as plain SymPy, to compute with."""

from __future__ import annotations

import keyword
import re
from functools import reduce
from typing import Any

import sympy
from sympy.matrices import expressions as matrices

from derive import language as L
from derive.language import Term, Unsupported
from derive.language.conversion import ALIKE, SIGNS


def to_sympy(term: L.Operand | L.Relation) -> sympy.Basic:
    """Plain SymPy, with definitions unfolded, for `lambdify`. A vector is a matrix of one column.

    Names become identifiers: θ⋆ is `theta_star`, and λ is `lamda`.
    """
    node = term if isinstance(term, L.Relation) else L.as_term(term)
    owners: dict[str, L.Node] = {}
    for part in (*L.free_variables(node), *L.dimensions_of(node)):
        if (other := owners.setdefault(_identifier(part.name), part)) is not part:
            raise Unsupported(f"{other} and {part} would be one symbol in plain SymPy; rename one")
    sympy.core.cache.clear_cache()  # it could hand back an equal expression of SymPy's own classes
    node = L.unfold(node, ())
    if not isinstance(node, L.Relation):
        return _plain(node)
    operator = next((theirs for theirs, ours in SIGNS.items() if ours == node.sign), None)
    if operator is None:
        raise Unsupported(f"plain SymPy has no order {node.sign}; convert each side")
    return sympy.Rel(_plain(node.lhs), _plain(node.rhs), operator, evaluate=False)


class _ThroughNumpy:
    """SymPy's own class of this name has no code for `lambdify`. In all else the two are equal."""

    args: tuple[sympy.Basic, ...]
    function: str

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self).__bases__[-1]) and self.args == getattr(other, "args", None)

    def __hash__(self) -> int:
        return super().__hash__()

    def _numpycode(self, printer: Any) -> str:
        return f"{printer._module_format(self.function)}({self._argument(printer)})"

    def _argument(self, printer: Any) -> str:
        return str(printer._print(self.args[0]))


class Trace(_ThroughNumpy, sympy.Trace):  # type: ignore[misc]
    function = "numpy.trace"


class Determinant(_ThroughNumpy, sympy.Determinant):  # type: ignore[misc]
    function = "numpy.linalg.det"


class Identity(_ThroughNumpy, sympy.Identity):  # type: ignore[misc]
    function = "numpy.eye"


class Product(_ThroughNumpy, sympy.Product):  # type: ignore[misc]
    function = "numpy.prod"

    def _argument(self, printer: Any) -> str:
        ranges = (map(printer._print, limit) for limit in reversed(self.args[1:]))
        loops = "".join(f" for {index} in range({first}, {last} + 1)" for index, first, last in ranges)
        return f"[{printer._print(self.args[0])}{loops}]"


_THEIRS: dict[Any, Any] = {**ALIKE, L.Trace: Trace, L.Determinant: Determinant, L.Identity: Identity}


def _identifier(name: str) -> str:
    name = re.sub(r"\\(?:math[a-z]+|text[a-z]*|boldsymbol|operatorname)", "", name).replace("*", "star")
    name = re.sub(r"\\(hat|bar|tilde|dot)\s*\{?(\\?[A-Za-z]+)\}?", r"\2\1", name).replace("'", "prime")
    name = re.sub(r"\W", "_", re.sub(r"[\\{}\s]", "", name)).replace("lambda", "lamda")
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"_{name}"


def _plain(term: Term) -> sympy.Basic:
    """A scalar is always a SymPy scalar, never a 1×1 matrix."""
    match term:
        case L.Number(value):
            return sympy.Rational(value)
        case L.Pi():
            return sympy.pi
        case L.Dimension(name) | L.Index(name):
            return sympy.Symbol(_identifier(name), integer=True, positive=True)
        case L.Symbol(name) if term.shape.is_scalar:
            return sympy.Symbol(_identifier(name), real=True)
        case L.Symbol(name, rows, cols):
            return sympy.MatrixSymbol(_identifier(name), _plain(rows), _plain(cols))
        case L.Sum(terms):
            return (sympy.Add if term.shape.is_scalar else sympy.MatAdd)(*map(_plain, terms))
        case L.Negative(of):
            return _times(sympy.S.NegativeOne, _plain(of))
        case L.Product(factors):
            return reduce(_times, map(_plain, factors))
        case L.Power(base, exponent):
            return (sympy.Pow if term.shape.is_scalar else sympy.MatPow)(_plain(base), _plain(exponent))
        case L.Root(of) if term.shape.is_scalar:
            return sympy.sqrt(_plain(of))
        case L.Inverse(of) if term.shape.is_scalar:
            return 1 / _plain(of)
        case L.Norm(of):
            return abs(_plain(of)) if of.shape.is_scalar else sympy.sqrt(_plain(L.Inner(of, of)))
        case L.Inner(left, right):
            return _plain(L.Trace(L.Product((left.T, right))))
        case L.Block(grid):
            blocks = sympy.BlockMatrix([[_as_matrix(block) for block in row] for row in grid])
            is_explicit = all(block.shape.is_scalar for row in grid for block in row)
            return _scalar_if_one(blocks.as_explicit() if is_explicit else blocks)
        case L.Entry(of, row, col):
            return matrices.matexpr.MatrixElement(_as_matrix(of), _plain(row) - 1, _plain(col) - 1)
        case L.At(body, variable, value) if not any(isinstance(part, L.Moment) for part in body.parts):
            return _plain(L.substitute(body, {variable: value}))
        case L.IndexedSum(body, index) | L.IndexedProduct(body, index) if term.shape.is_scalar:
            over = sympy.Sum if isinstance(term, L.IndexedSum) else Product
            return over(_plain(body), (_plain(index), 1, _plain(index.size)))
        case L.Limit(body, dimension):
            return sympy.Limit(_plain(body), _plain(dimension), sympy.oo)
        case L.Log() | L.Exp() | L.Identity() | L.Zeros() | L.Ones():
            return _scalar_if_one(_THEIRS[type(term)](*map(_plain, term.fields)))
        case _ if type(term) in _THEIRS:
            if all(of.shape.is_scalar for of in term.fields):
                return sympy.Mul(*map(_plain, term.fields))
            return _THEIRS[type(term)](*map(_as_matrix, term.fields))
    raise Unsupported(f"plain SymPy has nothing that computes {term}")


def _times(left: sympy.Basic, right: sympy.Basic) -> sympy.Basic:
    if not left.is_Matrix and not right.is_Matrix:
        return left * right
    return _scalar_if_one(sympy.MatMul(left, right))


def _as_matrix(term: Term) -> sympy.Basic:
    return sympy.ImmutableMatrix([[_plain(term)]]) if term.shape.is_scalar else _plain(term)


def _scalar_if_one(value: sympy.Basic) -> sympy.Basic:
    return Trace(value) if value.is_Matrix and value.shape == (1, 1) else value
