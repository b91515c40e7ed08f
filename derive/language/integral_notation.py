"""The word for an integral."""

from __future__ import annotations

from derive.language import Integral, Operand, Term, as_term
from derive.language.notation import _symbol


def integral(
    body: Operand, variable: Operand, lower: Operand | None = None, upper: Operand | None = None
) -> Term:
    """The definite integral. A limit that is left out is infinite, and a column ranges over its whole space.

    That the integral exists becomes a proviso.

    >>> from derive import exp, latex, scalar
    >>> x = scalar("x")
    >>> print(latex(integral(exp(-x), x, 0)))
    \\int_0^\\infty \\exp(-x) \\, \\mathrm{d}x
    """
    limits = (None if limit is None else as_term(limit) for limit in (lower, upper))
    return Integral.between(as_term(body), _symbol(variable), *limits)
