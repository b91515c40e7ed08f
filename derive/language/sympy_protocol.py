"""How a node answers SymPy: it can be printed, searched and substituted in, and it refuses all algebra.

SymPy takes an object that it does not know for a constant, so without this `diff(term, x)` would be 0.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any, NoReturn

import sympy

from derive.language.errors import Unsupported

_ADVICE = (
    "SymPy cannot compute with a term of derive, which keeps its written form;"
    " call derive.to_sympy on the term and on its symbols first"
)
# SymPy's method, and our function for it.
_WORDS = {"trace": "tr", "diff": "gradient"} | {w: w for w in ("det", "limit", "norm", "pinv", "rank")}
# The modules of SymPy that only walk a tree.
_WALKERS = ("sympy.core.basic", "sympy.core.traversal", "sympy.core.sorting", "sympy.printing.")


class NeedsPlainSympy(Unsupported, AttributeError):
    """Only plain SymPy has this attribute. `hasattr` still answers False."""


class _Missing:
    def __init__(self, name: str) -> None:
        self.message = _ADVICE + (f", or write derive.{_WORDS[name]}(...)" if name in _WORDS else "")

    def __get__(self, node: object, owner: type) -> NoReturn:
        raise NeedsPlainSympy(self.message)


class SympyProtocol:
    """A base of Node, before `sympy.Basic`."""

    __slots__ = ()

    def inv(self: Any) -> Any:
        return self.I

    def transpose(self: Any) -> Any:
        return self.T

    inverse = inv
    _eval_transpose = transpose

    @property
    def args(self: Any) -> Any:
        _refuse_sympy(but=_WALKERS)
        return self._args

    @property
    def free_symbols(self: Any) -> set[Any]:
        """Refused to SymPy, which would not find its own x among ours, and take the term for a constant."""
        _refuse_sympy()
        return {part for part in self.parts if part.is_symbol}

    def has(self: Any, *patterns: Any) -> bool:
        _refuse_plain_symbols(patterns)
        return any(
            pattern in self.parts if isinstance(pattern, SympyProtocol) else sympy.Basic.has(self, pattern)
            for pattern in patterns
        )

    def _xreplace(self, rule: Mapping[Any, Any]) -> Any:
        _refuse_plain_symbols(rule)
        return sympy.Basic._xreplace(self, rule)

    def _refuse(self, *_: object) -> NoReturn:
        raise Unsupported(_ADVICE)

    # SymPy has a default for each of these, which is wrong for a node.
    _diff_wrt = property(_refuse)
    __float__ = _has_matcher = _sympyrepr = _mathml_content = _refuse
    _pythoncode = _numpycode = _scipycode = _mpmathcode = _lambdacode = _ccode = _refuse


def _refuse_sympy(but: tuple[str, ...] = ()) -> None:
    """Raise if it is SymPy that reads the property which calls this."""
    asker = sys._getframe(2).f_globals.get("__name__", "")
    if asker.startswith("sympy.") and not asker.startswith(but):
        raise Unsupported(_ADVICE)


def _refuse_plain_symbols(patterns: Any) -> None:
    if any(isinstance(pattern, sympy.Symbol | sympy.MatrixSymbol) for pattern in patterns):
        raise Unsupported(_ADVICE)


_ALGEBRA = {*dir(sympy.Expr), *dir(sympy.MatrixExpr), *_WORDS, "eigenvals", "cholesky"} - {
    *dir(sympy.Basic),
    *dir(SympyProtocol),
}
for _name in {*_ALGEBRA, "is_Matrix"}:
    if not _name.startswith("__"):
        setattr(SympyProtocol, _name, _Missing(_name))
