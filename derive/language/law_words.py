"""The Python words for the named laws."""

from derive import language as L
from derive.language import Law, Operand, Statement, as_term
from derive.language.terms import beside


def law(family: str, *parameters: Operand) -> Law:
    """A named law. The normal one takes a variance, and the exponential and gamma ones take a rate.

    The families are normal, Bernoulli, binomial, categorical, Poisson, uniform, exponential, gamma, beta,
    Laplace, chi-squared, t and F.

    >>> from derive import scalar
    >>> law("gamma", scalar("a"), 2)
    Gamma(a, 2)
    """
    terms = tuple(map(as_term, parameters))
    if family == "normal" and len(terms) == 2:
        terms = (beside(L.zeros(L.Shape(terms[1].shape.rows, L.ONE)), terms[0]), terms[1])
    return Law(family, terms)


def distributed(of: Operand, named: Law) -> Statement:
    """The statement that a term has a law: a hypothesis, or a claim. For a sample, add `iid`.

    >>> from derive import scalar
    >>> distributed(scalar("N"), law("Poisson", 3))
    N ~ Poisson(3)
    """
    if not isinstance(named, Law):
        raise L.LanguageError('a law is needed here, such as law("Poisson", 3)')
    return L.has_law(as_term(of), named)
