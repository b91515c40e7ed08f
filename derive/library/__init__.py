"""The built-in derivations. A topic is a module, built when it is first asked for."""

from __future__ import annotations

from difflib import get_close_matches
from importlib import import_module

from derive.language import Derivation, LanguageError

__all__ = ["TOPICS", "UnknownDerivation", "select"]

# In an order in which each topic cites only earlier ones.
TOPICS = (
    "ols",
    "likelihood",
    "residuals",
    "inference",
    "random_design",
    "gls",
    "inverse",
    "ridge",
    "optima",
    "eigenbasis",
    "components",
    "interpolation",
    "partial",
    "updates",
    "descent",
    "calculus",
    "convex",
    "logistic",
    "networks",
    "sample",
    "normal_integrals",
    "bayes",
    "conjugate",
    "em",
    "conditioning",
    "tails",
    "kalman",
)


class UnknownDerivation(LanguageError):
    """No built-in derivation has this name or prefix.

    >>> select("rigde")
    Traceback (most recent call last):
    derive.library.UnknownDerivation: no built-in derivation is named 'rigde'; did you mean ridge?
    """


def is_name(word: str) -> bool:
    """Whether the word starts with a topic, as `ols` and `ols.risk` do. No topic is imported."""
    return word.partition(".")[0] in TOPICS


def select(name: str = "") -> tuple[Derivation, ...]:
    """The derivation with this name, or those of this topic, or all of them, in reading order.

    >>> select("ols.excess_risk")[0].result
    E[R(θ̂)] − σ² = σ²d/n
    """
    if not name:
        return tuple(derivation for topic in TOPICS for derivation in _topic(topic))
    near = _topic(name.partition(".")[0]) if is_name(name) else select()
    found = tuple(each for each in near if name in (each.name, each.name.partition(".")[0]))
    if not found:
        names = [each.name for each in near]
        close = [each for each in names if each.endswith(f".{name}")]
        close = close or get_close_matches(name, [*TOPICS, *names])
        advice = f"did you mean {' or '.join(close)}?" if close else f"the topics are {', '.join(TOPICS)}"
        raise UnknownDerivation(f"no built-in derivation is named {name!r}; {advice}")
    return found


def _topic(topic: str) -> tuple[Derivation, ...]:
    values = vars(import_module(f"{__name__}.{topic}")).values()
    return tuple(
        each for each in values if isinstance(each, Derivation) and each.name.startswith(f"{topic}.")
    )
