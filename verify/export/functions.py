"""A certified result as a function of NumPy arrays."""

import keyword
import re
from collections.abc import Callable
from typing import Any

from derive import language as L
from derive.language import Term
from derive.language.printing import text
from verify.export.results import ExportedResult
from verify.numeric.arrays import evaluate
from verify.numeric.evaluation.sampling import Array


def function_of(result: ExportedResult) -> Callable[..., Array]:
    """A function that computes the result's right side, which is its closed form."""
    part = result.parts[-1]
    if not isinstance(part.chain.result, L.Relation):
        raise ValueError(f"{result.name} states a law or an independence, which has no value")
    formula = part.chain.end
    random = L.random_symbols(part.setting)
    moments = (each for each in L.unfold(formula, random).parts if isinstance(each, L.Moment))
    if any(symbol in random for symbol in L.free_symbols(*moments)):
        raise ValueError(f"{result.name} ends in {formula}, which depends on a law, and not on values alone")
    kinds = L.Symbol | L.Dimension | L.Index | L.Defined
    known = (each for node in (part.chain.result, *part.setting) for each in node.parts)
    inputs = {_identifier(each.name): each for each in known if isinstance(each, kinds)}

    def function(**values: Any) -> Array:
        if unknown := [name for name in values if name not in inputs]:
            raise TypeError(f"{result.name} has no symbol {unknown[0]}; it has {', '.join(inputs)}")
        symbols = {inputs[name]: _as_symbol(inputs[name]) for name in values}
        arrays = {symbols[inputs[name]]: value for name, value in values.items()}
        return evaluate(L.replace(formula, symbols), arrays)

    conditions = "; ".join(map(text, (*part.chain.given, *part.provided))) or "none"
    function.__name__ = function.__qualname__ = _identifier(result.name)
    function.__doc__ = (
        f"The right side of {part.chain.result}.\n\nHypotheses: {conditions}.\nKeywords: {', '.join(inputs)}."
    )
    return function


def _identifier(name: str) -> str:
    r"""`\theta_\star` is theta_star, `\hat{\Sigma}` is Sigma_hat, and `\lambda` is lambda_."""
    plain = re.sub(r"\\(hat|tilde|bar)\s*\{?(\\?[A-Za-z]+)\}?", r"\2 \1 ", name.replace("'", " prime "))
    plain = re.sub(
        r"\\(math[a-z]+|text[a-z]*|boldsymbol|bm|operatorname)\b", "", plain.replace("*", " star ")
    )
    identifier = "_".join(re.findall(r"[A-Za-z0-9]+", plain))
    return f"{identifier}_" if keyword.iskeyword(identifier) else identifier


def _as_symbol(term: Term) -> Term:
    """A defined name that is given a value, as the labels y often are, is not worked out from its body."""
    if not isinstance(term, L.Defined):
        return term
    return L.Symbol(term.name, L.size_term(term.shape.rows), L.size_term(term.shape.cols))
