"""The moments and the moment generating function of each named law."""

from collections.abc import Iterable
from math import factorial

from derive import language as L
from derive.kernel.core.polynomials import Polynomial, constant, product, substituted
from derive.kernel.core.propositions import HasLaw, Proposition, equation, require
from derive.kernel.theories.expectations import expectation
from derive.kernel.theories.functions import exp
from derive.kernel.theories.lowering import letter_of, lower
from derive.language import Term

MAX_LAW_ORDER = 12
_T = L.Symbol("t", L.number(1), L.number(1), "argument of a generating function")


def moment_condition(law: L.Law, order: int) -> Polynomial:
    """The moment of this order exists if this is positive."""
    spare = law.parameters[-1] - order * (2 if law.family == "F" else 1)
    return _lowered(spare) if law.family in ("t", "F") else constant(1)


def law_moment(fact: HasLaw, order: int, exists: Proposition) -> Proposition:
    """A moment of a named law where it exists: factorial for a count, central for Laplace's, else raw."""
    require(0 < order <= MAX_LAW_ORDER, "there is no rule for a moment of this order")
    require(exists.positive == moment_condition(fact.law, order), "the moment is not shown to exist")
    x, law = fact.value, fact.law.general
    if law.support.is_discrete:
        power = product(*(x - constant(j) for j in range(order)))
    else:
        power = (x - _lowered(law.parameters[0]) if law.family == "Laplace" else x) ** order
    return equation(expectation(power), _lowered(_moment(law, order)))


def _moment(law: L.Law, k: int) -> Term:
    match law.family, law.parameters:
        case "binomial", (n, p):
            return _product((n - j) * p for j in range(k))
        case "Poisson", (mean,):
            return mean**k
        case "uniform", (a, b):
            return L.Sum(tuple(_product([a] * j + [b] * (k - j)) for j in range(k + 1))) / (k + 1)
        case "gamma", (shape, rate):
            return _product((shape + j) / rate for j in range(k))
        case "beta", (a, b):
            return _product((a + j) / (a + b + j) for j in range(k))
        case "Laplace", (_, scale):
            return L.number(0) if k % 2 else scale**k * factorial(k)
        case "t", (df,):
            return L.number(0) if k % 2 else _product(df * (j + 1) / (df - j - 2) for j in range(0, k, 2))
        case "F", (p, q):
            return _product(q * (p + 2 * j) / p / (q - 2 * j - 2) for j in range(k))
    raise L.Unsupported(f"the prover knows no moment of the {law.family} law")


def mgf_condition(law: L.Law, slope: Polynomial) -> Polynomial:
    """The generating function has its formula at this argument if this is positive."""
    return _at(_generating(law.general)[0], slope)


def law_mgf(fact: HasLaw, slope: Polynomial, exists: Proposition, form: int) -> Proposition:
    """E exp(tX) for a named law, where it is finite."""
    require(slope.shape.is_scalar and not slope.random(), "the argument is not a fixed scalar")
    require(exists.positive == mgf_condition(fact.law, slope), "the mean is not shown to exist")
    _, factor, *forms = _generating(fact.law.general)
    value = forms[form % len(forms)]
    return equation(_at(factor, slope) * expectation(exp(slope * fact.value)), _at(value, slope))


def _generating(law: L.Law) -> tuple[Term, ...]:
    """c, f and v such that c > 0 gives f · E exp(tX) = v. The usual ways to write v follow each other."""
    t, one = _T, L.number(1)
    match law.family, law.parameters:
        case "binomial", (n, p) if L.is_whole(n):
            return one, one, (one - p + p * L.Exp(t)) ** n
        case "Poisson", (mean,):
            return one, one, L.Exp(mean * (L.Exp(t) - 1))
        case "uniform", (a, b):
            return one, t * (b - a), L.Exp(t * b) - L.Exp(t * a)
        case "gamma", (shape, rate):
            return rate - t, one, (rate / (rate - t)) ** shape, (one - t / rate) ** -shape
        case "Laplace", (location, scale):
            return one - scale**2 * t**2, one, L.Exp(location * t) / (1 - scale**2 * t**2)
    raise L.Unsupported(f"the prover knows no generating function of the {law.family} law")


def _product(factors: Iterable[Term]) -> Term:
    return L.Product((L.number(1), *factors))


def _lowered(term: Term) -> Polynomial:
    return lower(L.unfold(term, ()), ())


def _at(term: Term, slope: Polynomial) -> Polynomial:
    return substituted(_lowered(term), {letter_of(_T, ()): slope})
