"""What the readings of a step come to, whatever verdict a report then makes of it."""

from derive.reader.formula import Link, StatementOrigin, SymbolScope, usage_in
from derive.reader.tokens import tokenize
from verify.judge import Verdict, judge
from verify.numeric.evidence import Settings


def link(equation):
    """Its sign is the one with a space on both sides. Any other = is written without."""
    lhs, rhs = equation.split(" = ")
    return Link(tokenize(lhs), "=", tokenize(rhs))


def scope_of(*statements, usage=None):
    scope = SymbolScope().using(usage or {})
    for text in statements:
        scope = scope.state(tokenize(text), StatementOrigin(text, None))
    return scope


def usage_over(*formulas):
    found = {}
    for formula in formulas:
        for name, usage in usage_in(tokenize(formula)).items():
            found[name] = found.get(name, usage) | usage
    return found


def readings(step, given=(), premises=(), *, by_convention=False, usage=None):
    scope = scope_of(*given, usage=usage)
    return scope.read(link(step), list(map(link, premises)), by_convention=by_convention)


def holding(*arguments, **options):
    """The readings that are proved, and not known to be misread."""
    return [
        reading
        for reading in readings(*arguments, **options)
        if reading.claim
        and "MISREADING" not in kinds(reading)
        and judge(reading.claim, Settings()).verdict is Verdict.PROVED
    ]


def kinds(reading):
    return {doubt.kind.name for doubt in reading.doubts}
