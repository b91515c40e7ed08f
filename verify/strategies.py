"""Hypothesis strategies for your own tests: values that meet any statements by construction."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
import sympy
from hypothesis import strategies as st
from numpy.typing import NDArray

from derive import language as L
from derive.language.assumptions import split_assumptions
from derive.language.conversion import as_hypotheses
from derive.reader.doubts import AMBIGUITY
from derive.reader.formula import FormulaError, read_claim, read_readings, read_scope, read_term
from verify.numeric.arrays import natural
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.scope import Scope
from verify.numeric.generation.examples import Subsystem, constraint_system
from verify.numeric.generation.strategies import STYLES, solutions
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import is_exact, precisely
from verify.numeric.numbers.floats import FLOATS
from verify.numeric.ranges import Range, Ranges
from verify.numeric.search.counterexamples import describe
from verify.numeric.tolerance import tolerance

__all__ = ["Example", "arrays", "examples"]

Written: TypeAlias = "str | L.Statement | L.Operand"

SCALE, CONDITION = (1e-3, 1e3), (1, 1e3)


class Example:
    r"""Dimensions, values and laws, indexed by any term. Each random symbol has one outcome of its law.

    >>> from hypothesis import find
    >>> example = find(examples(r"x \in \mathbb{R}^2", "x_1 = 3", "x_2 = 4"), lambda example: True)
    >>> example["x"], example.exact(r"x_1 / \|x\|")
    (array([3., 4.]), Fraction(3, 5))
    """

    def __init__(self, system: Subsystem, scope: Scope, latex: Sequence[str] = ()) -> None:
        self._subsystem, self._scope, self._latex = system, scope, latex

    def __getitem__(self, written: str | L.Operand) -> Any:
        """An int for a dimension, a float for a scalar, a flat array for a column, or else a matrix."""
        term = self._term(written)
        if isinstance(term, L.Dimension):
            return int(self.exact(term))
        return natural(FLOATS.constant(self._value(term)), term)

    def exact(self, term: str | L.Operand) -> Any:
        """The same in Fractions, for a term whose value is rational."""
        read = self._term(term)
        if not is_exact(value := self._value(read)):
            raise ValueError(f"{read} is irrational in this example")
        return natural(
            np.array([[Fraction(int(x.p), int(x.q)) for x in row] for row in value.tolist()]), read
        )

    def tolerance(self, term: str | L.Operand) -> float:
        """How far a stable method may be off in any entry. Raises ArithmeticError if float64 cannot cope."""
        self._value(read := self._term(term))
        with precisely():
            return tolerance(L.unfold(read, self._subsystem.random), self._scope)

    def _term(self, written: str | L.Operand) -> L.Term:
        if isinstance(written, str) and self._latex:
            return read_term(written, self._latex)
        term = L.as_term(written)
        plain, _ = split_assumptions([term])
        return L.replace(term, plain)

    def _value(self, term: L.Term) -> Value:
        system = self._subsystem
        known = (*system.fixed, *system.random, *map(L.Dimension, system.names))
        for leaf in (*L.free_variables(term), *L.dimensions_of(term)):
            if leaf not in known:
                raise KeyError(f"{leaf} has no value here: name it in examples(...)")
        try:
            with precisely():
                return self._scope[L.unfold(term, system.random)]
        except NoAnswer as error:
            raise ValueError(f"{term} has no value in this example: {error}") from None

    def __repr__(self) -> str:
        return f"Example({describe(self._subsystem, self._scope, self._subsystem.random)})"


def examples(
    *parts: Written, max_size: int = 6, scale: Range = SCALE, condition: Range = CONDITION
) -> st.SearchStrategy[Example]:
    r"""Examples in which each statement holds exactly, and each term has a value. All are LaTeX, or none.

    Dimensions go up to `max_size`. The largest entry of a value lies within `scale`, and the condition number
    of a matrix within `condition`; None leaves small whole numbers. All three give way to the statements.
    Examples shrink towards small sizes and small whole numbers.

    >>> from hypothesis import given
    >>> @given(examples(r"A \in \mathbb{R}^{n \times n}", r"A \succ 0", condition=(1e4, 1e8)))
    ... def test_cholesky(example):
    ...     factor = np.linalg.cholesky(example["A"])
    ...     assert np.allclose(factor @ factor.T, example["A"])
    >>> test_cholesky()
    """
    if not isinstance(max_size, int) or max_size < 1:
        raise ValueError("max_size must be a whole number, at least 1")
    adjust = Ranges(scale, condition).adjust
    latex = [part for part in parts if isinstance(part, str)]
    if latex and len(latex) < len(parts):
        raise L.LanguageError("write the statements and terms all in LaTeX, or all in Python")
    latex, stated, terms = _read(latex) if latex else ([], *_sorted(parts))
    given = (*stated, *(proviso for term in terms for proviso in L.provisos(term)))
    # A claim makes one thing of a scalar and a dimension that share a name.
    claim = L.Claim(L.relation(0, "=", 0), given, tuple(L.relation(term, "=", term) for term in terms))
    system = constraint_system(claim.given, claim.random).subsystem([*claim.given, *claim.hints])
    styles = STYLES.map(lambda style: style._replace(adjust=adjust))
    return solutions(system, max_size, styles).map(lambda scope: Example(system, scope, latex))


def arrays(
    term: str | L.Operand,
    *given: str | L.Statement,
    max_size: int = 6,
    scale: Range = SCALE,
    condition: Range = CONDITION,
) -> st.SearchStrategy[NDArray[np.float64]]:
    """Values of one term, with the options of `examples`.

    >>> from derive import dimension, matrix, orthogonal
    >>> from hypothesis import find
    >>> Q = matrix("Q", dimension("n"), dimension("n"))
    >>> find(arrays(Q, orthogonal(Q)), lambda q: np.linalg.det(q) < 0)
    array([[-1.]])
    """
    drawn = examples(term, *given, max_size=max_size, scale=scale, condition=condition)
    return drawn.map(lambda example: example[term])


def _sorted(parts: Sequence[Any]) -> tuple[Iterable[L.Statement], list[L.Term]]:
    """The statements and the terms."""
    kinds = (L.Statement, bool, sympy.Rel, sympy.AppliedPredicate, sympy.And, sympy.logic.boolalg.BooleanAtom)
    terms = [L.as_term(part) for part in parts if not isinstance(part, kinds)]
    return as_hypotheses([part for part in parts if isinstance(part, kinds)], None), terms


def _read(parts: Sequence[str]) -> tuple[list[str], Iterable[L.Statement], list[L.Term]]:
    """The parts that are statements, what they state, and the terms: the other parts, and all symbols."""
    latex: list[str] = []
    refused: dict[str, FormulaError] = {}
    for part in parts:
        try:
            read_scope([*latex, part])
            latex.append(part)
        except FormulaError as error:
            refused[part] = error
    table = read_scope(latex).table
    for fact, read in table.hypotheses().items():
        for meaning in (meaning for meaning in read.uses if not meaning.is_declared):
            raise L.LanguageError(
                f"`{fact.origin.text}` needs a statement of the shape of {meaning.name.latex}"
            )
    names = [meaning.name.latex for meaning in table.all() if not meaning.definition]
    claims = [declared_claim(f"{name} = {name}", latex) for name in dict.fromkeys(names)]
    for part, refusal in refused.items():
        try:
            read_term(part, latex)
            claims.append(declared_claim(f"{part} = {part}", latex))
        except FormulaError as error:
            causes = " or ".join(dict.fromkeys([refusal.message, error.message]))
            raise L.LanguageError(f"`{part}` is neither a statement nor a term: {causes}") from None
    terms = [side for claim in claims for side in claim.statement.children if isinstance(side, L.Term)]
    return latex, [statement for claim in claims for statement in claim.given], terms


def declared_claim(relation: str, statements: Sequence[str]) -> L.Claim:
    """A relation in LaTeX, for which nothing is guessed. Raises `FormulaError`."""
    for doubt in read_readings(relation, statements)[0].doubts:
        if doubt.kind is not AMBIGUITY:
            raise FormulaError(doubt.text)
    return read_claim(relation, statements)
