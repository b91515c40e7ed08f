"""The words for integrals and their abstract integrands."""

from __future__ import annotations

from derive.language import AbstractFunction, Differentiated, Integral, LanguageError, Operand, Term, as_term
from derive.language.conversion import as_size_term
from derive.language.names import as_name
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


def abstract_function(name: str, size: Operand = 1) -> AbstractFunction:
    """A real function of a scalar or a column, of which nothing else is known.

    >>> from derive import scalar
    >>> f, x = abstract_function("f"), scalar("x")
    >>> integral(f(2 * x), x, 0, 1)
    ∫₀¹ f(2x) dx
    """
    one = as_size_term(1)
    return AbstractFunction(as_name(name), ((as_size_term(size), one),), (one, one))


def derivative(of: AbstractFunction | Differentiated) -> Differentiated:
    """f′, or ∇f for a function of a column. That it exists and is continuous becomes a proviso.

    >>> from derive import scalar
    >>> derivative(abstract_function("f"))(scalar("x"))
    f′(x)
    """
    if not isinstance(of, AbstractFunction | Differentiated):
        raise LanguageError(f"an abstract function is needed, not {of}; for a term, use gradient")
    return Differentiated(of)
