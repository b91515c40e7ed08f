"""Hypothesis strategies for your own tests: values that meet any statements by construction."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from derive import language as L
from derive.language.conversion import as_statement
from verify.numeric.arrays import natural
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.scope import Scope
from verify.numeric.generation.examples import Subsystem, constraint_system
from verify.numeric.generation.strategies import solutions
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import is_exact, precisely
from verify.numeric.numbers.floats import FLOATS
from verify.numeric.search.counterexamples import describe

__all__ = ["Example", "arrays", "examples"]


class Example:
    """Dimensions, values and laws. Each random symbol also has one outcome of its law."""

    def __init__(self, system: Subsystem, outcome: Scope) -> None:
        self._subsystem, self._outcome = system, outcome

    def __getitem__(self, term: L.Operand) -> Any:
        """An int for a dimension, a float for a scalar, a flat array for a column, or else a matrix."""
        term = L.as_term(term)
        if isinstance(term, L.Dimension):
            return int(self.exact(term))
        return natural(FLOATS.constant(self._value(term)), term)

    def exact(self, term: L.Operand) -> Any:
        """The same in Fractions, for a term whose value is rational."""
        term = L.as_term(term)
        if not is_exact(value := self._value(term)):
            raise ValueError(f"{term} is irrational in this example")
        return natural(
            np.array([[Fraction(int(x.p), int(x.q)) for x in row] for row in value.tolist()]), term
        )

    def _value(self, term: L.Term) -> Value:
        system = self._subsystem
        known = (*system.fixed, *system.random, *map(L.Dimension, system.names))
        for leaf in (*L.free_variables(term), *L.dimensions_of(term)):
            if leaf not in known:
                raise KeyError(f"{leaf} has no value here: name it in examples(...)")
        try:
            with precisely():
                return self._outcome[L.unfold(term, system.random)]
        except NoAnswer as error:
            raise ValueError(f"{term} has no value in this example: {error}") from None

    def __repr__(self) -> str:
        return f"Example({describe(self._subsystem, self._outcome, self._subsystem.random)})"


def examples(*parts: L.Statement | L.Operand, max_size: int = 6) -> st.SearchStrategy[Example]:
    """Examples in which each statement holds exactly, and each term has a value.

    Dimensions go up to `max_size`, or further where a statement needs it. Examples shrink towards small sizes
    and small whole numbers.
    """
    if max_size < 1:
        raise ValueError("max_size must be at least 1")
    nodes = [_node(part) for part in parts]
    terms = [node for node in nodes if isinstance(node, L.Term)]
    stated = [node for node in nodes if isinstance(node, L.Statement)]
    given = (*stated, *(proviso for term in terms for proviso in L.provisos(term)))
    # A claim makes one thing of a scalar and a dimension that share a name.
    claim = L.Claim(L.relation(0, "=", 0), given, tuple(L.relation(term, "=", term) for term in terms))
    system = constraint_system(claim.given, claim.random).subsystem([*claim.given, *claim.hints])
    return solutions(system, max_size).map(lambda scope: Example(system, scope))


def arrays(term: L.Operand, *given: L.Statement, max_size: int = 6) -> st.SearchStrategy[NDArray[np.float64]]:
    """Values of one term, such as `arrays(A, positive_definite(A))`."""
    return examples(term, *given, max_size=max_size).map(lambda example: example[term])


def _node(part: Any) -> L.Node:
    try:
        return L.as_term(part)
    except (L.LanguageError, TypeError):
        return as_statement(part)
