"""The value of a rounded number: the number that it stands for, if it is near enough."""

from derive import language as L
from verify.numeric.errors import Inexact
from verify.numeric.evaluation.scope import Scope
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import EXACT, as_rational, from_entries


def rounded(scope: Scope, term: L.Rounded) -> Value:
    if scope.arithmetic is not EXACT:
        raise Inexact("digits are compared only in exact arithmetic")
    if not term.digits:
        return scope[term.of]
    like, bounds = scope[term.like], iter(term.bounds)
    numerals = (as_rational(L.Number(numeral).value) for numeral in term.numerals)

    def entry(x: Value) -> Value:
        (low, high), shown = map(as_rational, next(bounds)), next(numerals)
        if x < low or x > high:
            return shown
        if x >= low and x <= high:
            return x
        raise Inexact("a value is not known well enough to be rounded")

    return from_entries([list(map(entry, row)) for row in like.tolist()])
