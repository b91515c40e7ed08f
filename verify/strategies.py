"""Hypothesis strategies for your own tests: values that meet any statements by construction."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st
from numpy.typing import NDArray

from derive import language as L
from derive.language.conversion import as_statement
from verify.numeric.arrays import natural
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.scope import Scope
from verify.numeric.generation.choices import Choices, Style
from verify.numeric.generation.examples import MAX_EXAMPLE_WORK, Topic, world
from verify.numeric.generation.sizes import repaired
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import is_exact, precisely
from verify.numeric.numbers.floats import FLOATS
from verify.numeric.search.counterexamples import describe

__all__ = ["Example", "arrays", "examples"]


class Example:
    """Dimensions, values and laws. Each random symbol also has one outcome of its law."""

    def __init__(self, topic: Topic, outcome: Scope) -> None:
        self._topic, self._outcome = topic, outcome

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
        topic = self._topic
        known = (*topic.fixed, *topic.random, *map(L.Dimension, topic.names))
        for leaf in (*L.free_variables(term), *L.dimensions_of(term)):
            if leaf not in known:
                raise KeyError(f"{leaf} has no value here: name it in examples(...)")
        try:
            with precisely():
                return self._outcome[L.unfold(term, topic.random)]
        except NoAnswer as error:
            raise ValueError(f"{term} has no value in this example: {error}") from None

    def __repr__(self) -> str:
        return f"Example({describe(self._topic, self._outcome, self._topic.random)})"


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
    return _examples(world(claim.given, claim.random).topic([*claim.given, *claim.hints]), max_size)


def arrays(term: L.Operand, *given: L.Statement, max_size: int = 6) -> st.SearchStrategy[NDArray[np.float64]]:
    """Values of one term, such as `arrays(A, positive_definite(A))`."""
    return examples(term, *given, max_size=max_size).map(lambda example: example[term])


def _node(part: Any) -> L.Node:
    try:
        return L.as_term(part)
    except (L.LanguageError, TypeError):
        return as_statement(part)


class _Drawn(Choices):
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw
        self.style = Style("special" if self.one_in(3) else "generic")

    def several(self, count: int, bound: int) -> list[int]:
        numbers = st.integers(0, bound - 1)
        return [self._draw(numbers) for _ in range(count)]


@st.composite
def _examples(draw: st.DrawFn, topic: Topic, max_size: int) -> Example:
    choices = _Drawn(draw)
    wanted: Sequence[int] = [1 + k for k in choices.several(len(topic.names), max_size)]
    with precisely():
        sizes = repaired(dict(zip(topic.names, wanted, strict=True)), topic.conditions, choices)
        if sizes is None or topic.cost(sizes) > MAX_EXAMPLE_WORK:
            reject()
        try:
            scope = topic.assemble(sizes, [part.build(sizes, choices) for part in topic.parts])
        except NoAnswer:
            reject()
    laws = scope.space.laws_of(topic.random)
    outcome = {symbol: value for law in laws for symbol, value in choices.pick(law.support).items()}
    return Example(topic, scope.bind(outcome))
