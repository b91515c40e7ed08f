"""The trusted rules, a file a family. A rule is a function from facts and polynomials to a new fact."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from derive.kernel.axioms import analysis, determinants, inverses, linear, order, probability
from derive.kernel.core.propositions import Proposition

AXIOMS: Mapping[str, Callable[..., Proposition]] = MappingProxyType(
    {
        name: rule
        for family in (linear, inverses, order, determinants, analysis, probability)
        for name, rule in vars(family).items()
        if getattr(rule, "__module__", None) == family.__name__ and not name.startswith("_")
    }
)
