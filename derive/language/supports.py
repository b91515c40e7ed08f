"""The formula of a named density holds only on its support, so an integral of it must keep to that."""

from __future__ import annotations

from collections.abc import Iterator

from derive.language.binding import free_symbols
from derive.language.errors import Unsupported
from derive.language.laws import Law, Support
from derive.language.node import Node
from derive.language.ops.integrals import Integral
from derive.language.terms import Negative, Product, Quotient, Statement, Term, constant_value, relation


def on_support(integral: Integral) -> Integral:
    """Without the part of the range where a density that is a factor is plainly zero."""
    lower, upper = integral.lower, integral.upper
    for density, (lowest, highest, is_discrete) in _restricted(integral):
        is_plain = density.fields[0] is integral.variable and integral.variable.shape.is_scalar
        ends = [end for end in (lowest, highest) if end is not None]
        if is_discrete or not is_plain or integral.variable in free_symbols(*ends):
            raise Unsupported(f"{density} is not known to stay in its support under the integral")
        inside = (
            lowest if lower is None else _clipped(lower, lowest, highest),
            highest if upper is None else _clipped(upper, lowest, highest),
        )
        if inside != (lower, upper) and density not in _factors(integral.body):
            raise Unsupported(f"the integral goes beyond the support of {density}")
        lower, upper = inside
    return Integral.between(integral.body, integral.variable, lower, upper)


def limits_in_support(integral: Integral) -> Iterator[Statement]:
    """The provisos for what `on_support` cannot tell from the numbers."""
    for density, (lowest, highest, _) in _restricted(integral):
        for limit in (integral.lower, integral.upper):
            if limit is None or limit in (lowest, highest) or density.fields[0] is not integral.variable:
                continue
            for end, sign in ((lowest, "≥"), (highest, "≤")):
                if end is not None and None in (constant_value(limit), constant_value(end)):
                    yield relation(limit, sign, end)


def _restricted(integral: Integral) -> Iterator[tuple[Node, Support]]:
    """The densities that are zero somewhere, and whose point or support may move with the variable."""
    fixed = set(free_symbols(integral))
    inner = {part for each in integral.body.parts if isinstance(each, Integral) for part in _own(each)}
    for part in integral.body.parts:
        if (
            isinstance(law := getattr(part, "law", None), Law)
            and isinstance(part, Term)
            and part not in inner
        ):
            ends = [end for end in law.support[:2] if isinstance(end, Term)]
            if ends and not fixed.issuperset(free_symbols(part.fields[0], *ends)):
                yield part, law.support


def _own(integral: Integral) -> Iterator[Node]:
    """Those at the variable itself, which this integral takes care of."""
    return (density for density, _ in _restricted(integral) if density.fields[0] is integral.variable)


def _clipped(limit: Term, lowest: Term | None, highest: Term | None) -> Term:
    if (value := constant_value(limit)) is not None:
        for end, sign in ((lowest, -1), (highest, 1)):
            if end is not None and (bound := constant_value(end)) is not None and sign * (value - bound) > 0:
                return end
    return limit


def _factors(term: Term) -> Iterator[Term]:
    match term:
        case Product(factors):
            yield from (each for factor in factors for each in _factors(factor))
        case Negative(of) | Quotient(of, _):
            yield from _factors(of)
        case _:
            yield term
