"""Testing a NumPy function against a formula, to a tolerance that follows each example's conditioning."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

import hypothesis
import numpy as np
from hypothesis.errors import NoSuchExample, Unsatisfiable

from derive import language as L
from derive.language.exporting import identifier
from derive.language.printing import text, text_name
from derive.reader.formula import FormulaError, read_term
from verify.api import StatementLike, as_list, check
from verify.numeric.errors import NoAnswer
from verify.numeric.ranges import Range
from verify.numeric.tolerance import IllConditioned
from verify.strategies import Example, declared_claim, examples

_SPELLINGS = {"lam": "lamda", "lambda": "lamda", "lmbda": "lamda", "epsilon": "varepsilon"}
_EFFORT = 3  # times the examples of the user's profile, as many of them are variations of the one before
_NO_EXAMPLE = "no example was found that meets the statements, and in which float64 can compute the formula"


def assert_implements(
    function: Callable[..., Any],
    formula: str | L.Operand | L.Statement | L.Claim | L.Derivation,
    given: StatementLike | Iterable[StatementLike] = (),
    *,
    arguments: Sequence[str | L.Operand] | None = None,
    rtol: float = 0.0,
    max_size: int = 6,
    scale: Range = (1e-8, 1e8),
    condition: Range = (1, 1e5),
    max_examples: int | None = None,
    seed: int | None = None,
) -> None:
    r"""Raise AssertionError, with the smallest failing example, unless the function computes the formula.

    The formula is a term, or an equation or derivation, which is first proved. Parameters are matched to
    symbols by name, unless `arguments` lists the terms to pass. `rtol` adds to the tolerance for rounding.

    >>> given = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"\lambda > 0"]
    >>> def ridge(X, y, lam):
    ...     return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    >>> assert_implements(ridge, r"(X^\top X + \lambda I)^{-1} X^\top y", given, max_examples=20)
    """
    __tracebackhide__ = True
    if not rtol >= 0:
        raise ValueError("rtol must not be negative")
    statements = as_list(given)
    sides, stated = _specification(formula, statements)
    latex = [each for each in statements if isinstance(each, str)]
    passed = [
        read_term(each, latex) if isinstance(each, str) else L.as_term(each) for each in arguments or ()
    ]
    named = _parameters(function, [*sides, *stated]) if arguments is None else {}
    drawn = examples(*stated, *sides, *passed, max_size=max_size, scale=scale, condition=condition)
    trial = _Comparison(function, sides, passed, named, rtol)
    phases = [phase for phase in hypothesis.settings().phases if phase is not hypothesis.Phase.explain]
    count = _EFFORT * hypothesis.settings().max_examples if max_examples is None else max_examples
    try:
        hypothesis.find(
            drawn,
            trial.fails,
            settings=hypothesis.settings(max_examples=count, deadline=None, phases=phases),
            random=None if seed is None else Random(seed),
            database_key=trial.title.encode(),
        )
    except NoSuchExample:
        return
    except Unsatisfiable:
        raise ValueError(_NO_EXAMPLE + trial.skipped) from None
    raise AssertionError(trial.report) from trial.error


def _specification(formula: Any, given: list[Any]) -> tuple[list[L.Term], Sequence[L.Statement]]:
    """Terms that are equal, the one to evaluate last, and the statements."""
    if not isinstance(formula, L.Derivation) and any(
        isinstance(each, str) != isinstance(formula, str) for each in given
    ):
        raise L.LanguageError("write a formula and its statements all in LaTeX, or all in Python")
    latex = [each for each in given if isinstance(each, str)]
    is_claimed = isinstance(formula, L.Derivation | L.Claim | L.Statement) or getattr(
        formula, "is_Relational", False
    )
    if isinstance(formula, L.Derivation):
        claim = L.Claim(formula.result, [chain for chain in formula.chains if chain.steps][-1].given)
    elif isinstance(formula, str):
        try:
            read_term(formula, latex)
        except FormulaError:
            if "=" not in formula:
                raise
            is_claimed = True
        claim = declared_claim(formula if is_claimed else f"{formula} = {formula}", latex)
    elif isinstance(formula, L.Claim):
        claim = L.Claim(formula.statement, (*formula.given, *given))
    else:
        claim = L.Claim(formula if is_claimed else L.relation(formula, "=", formula), tuple(given))
    equation = claim.statement
    if not isinstance(equation, L.Relation) or equation.sign != "=":
        raise L.LanguageError(f"a formula is a term or an equation, unlike {equation}")
    if is_claimed and not (result := check(formula, given)):
        raise AssertionError(f"the formula is not proved\n{result}")
    if indices := L.free_indices(equation.rhs):
        raise L.LanguageError(
            f"the formula has the free index {indices[0]}; write the whole vector or matrix"
        )
    return list(dict.fromkeys([equation.lhs, equation.rhs])), claim.given


def _parameters(function: Callable[..., Any], nodes: Sequence[L.Node]) -> dict[str, L.Term]:
    """The term for each parameter: `theta_hat` is θ̂. One with a default need not have any."""
    parts = (part for node in nodes for part in node.parts)
    terms = {
        identifier(part.name): part for part in parts if isinstance(part, L.Symbol | L.Dimension | L.Defined)
    }
    by_spelling = {_spelling(name): term for name, term in terms.items()}
    found: dict[str, L.Term] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        is_keyword = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        if is_keyword and _spelling(name) in by_spelling:
            found[name] = by_spelling[_spelling(name)]
        elif parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD:
            raise L.LanguageError(
                f"the parameter `{name}` cannot be passed as any of {', '.join(terms)};"
                " list the terms to pass in arguments=[...]"
            )
    return found


def _spelling(name: str) -> str:
    word = name.replace("_", "")
    return _SPELLINGS.get(word, word)


class _Comparison:
    """It keeps the report of the last failure, which after shrinking is the smallest."""

    def __init__(
        self,
        function: Callable[..., Any],
        sides: Sequence[L.Term],
        passed: Sequence[L.Term],
        named: Mapping[str, L.Term],
        rtol: float,
    ) -> None:
        self.function, self.sides, self.rtol, self.positional = function, sides, rtol, len(passed)
        self.names = [*map(text, passed), *named]
        self.arguments = [*passed, *named.values()]
        self.title = f"{getattr(function, '__name__', 'the function')} does not compute {text(sides[-1])}"
        self.report = self.skipped = ""
        self.error: Exception | None = None

    def fails(self, example: Example) -> bool:
        try:
            expected, values = example[self.sides[-1]], [example[term] for term in self.arguments]
            allowed = example.tolerance(self.sides[-1])
            for side in self.sides[:-1]:  # the function may compute either side
                with suppress(NoAnswer, ValueError):
                    allowed = max(allowed, example.tolerance(side))
        except (IllConditioned, NoAnswer, OverflowError, ValueError) as cause:
            self.skipped = f": {cause}"
            hypothesis.reject()
        allowed += self.rtol * np.abs(expected).max()
        copies, error = deepcopy(values), None
        keywords = dict(zip(self.names[self.positional :], copies[self.positional :], strict=True))
        try:
            returned = self.function(*copies[: self.positional], **keywords)
        except Exception as raised:
            error, faults = raised, {"raised": repr(raised)}
        else:
            faults = _differences(returned, expected, allowed)
        for name, value, copy in zip(self.names, values, copies, strict=True):
            if not np.array_equal(value, copy):
                faults["changed"] = f"its argument {name}, to {_shown(copy)}"
        if faults:
            self.report, self.error = self._described(example, values, faults), error
        return bool(faults)

    def _described(self, example: Example, values: Sequence[Any], faults: Mapping[str, str]) -> str:
        shown = dict(zip(self.names, values, strict=True))
        hidden = L.replace(
            self.sides[-1], {t: L.zeros(t.shape) for t in self.arguments if isinstance(t, L.Defined)}
        )
        for symbol in L.free_symbols(hidden):
            if symbol not in self.arguments:
                shown[f"{text_name(symbol.name)} (not passed)"] = example[symbol]
        inputs = f"\n{'':12}".join(f"{name} = {_shown(value)}" for name, value in shown.items())
        rows = {"fails when": inputs, **faults}
        return "\n".join([self.title, *(f"{label:>10}: {row}" for label, row in rows.items())])


def _differences(returned: Any, expected: Any, allowed: float) -> dict[str, str]:
    found = np.asarray(returned) if np.isscalar(returned) or hasattr(returned, "__array__") else None
    if found is None or found.dtype.kind not in "iufc":
        return {"returned": f"{returned!r}, which is no number or array"}
    shape = np.shape(expected)
    if found.shape not in (shape, (*shape, 1, 1)[:2]):  # a column may be flat or not
        return {"returned": f"an array of shape {found.shape}", "expected": f"shape {shape}"}
    error = np.abs(found.reshape(shape) - np.asarray(expected, np.float64)).max()
    if error <= allowed:
        return {}
    kind = "" if found.dtype == np.float64 else f", as {found.dtype}"
    return {
        "returned": _shown(found) + kind,
        "expected": _shown(expected),
        "error": f"{error:.2g}, where the tolerance is {allowed:.2g}",
    }


def _shown(value: Any) -> str:
    """In full precision, so that it can be pasted into a test."""
    return repr(np.asarray(value).tolist())
