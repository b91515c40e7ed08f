"""The numeric judge: it tries to break a claim on examples, and shares no algebra with the prover."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from verify.numeric.evidence import Counterexample, Evidence, Settings

if TYPE_CHECKING:
    from verify.numeric.arrays import Estimate, as_function, evaluate, monte_carlo
    from verify.numeric.search.counterexamples import confirms, reused
    from verify.numeric.search.examination import examine

__all__ = [
    "Counterexample",
    "Estimate",
    "Evidence",
    "Settings",
    "as_function",
    "confirms",
    "evaluate",
    "examine",
    "monte_carlo",
    "reused",
]

# Settings must be importable without SymPy, for `verify --help`.
_HOMES = {
    "examine": "search.examination",
    "confirms": "search.counterexamples",
    "reused": "search.counterexamples",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'arrays')}"), name)
