"""The environment of the elaboration rules: the statement, indices and bound symbols in force at a node."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Size, Term
from derive.reader.doubts import MISREADING
from derive.reader.formula.choices import Ambiguity, Chooser
from derive.reader.formula.elaboration.solver import SizeSolver, SolverAt, bounded
from derive.reader.formula.elaboration.state import ElaborationState, blamed
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.meanings import Pinned, SymbolInfo
from derive.reader.formula.parsing.items import Items, extent, written
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.parser import Parser
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.wholes import whole
from derive.reader.formula.table import Table
from derive.reader.formula.typed import Typed, Varying, node
from derive.reader.tokens import Span

Rule: TypeAlias = "Callable[[Context, Syntax], Typed]"

_RULES: dict[str, Rule] = {}


def rule(*kinds: str) -> Callable[[Rule], Rule]:
    """Register the rule for these kinds of syntax. An operator with none is read just as it is declared."""

    def register(function: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, function))
        return function

    return register


def _as_declared(context: Context, syntax: Syntax) -> Typed:
    return context.apply(L.OPERATORS[syntax.kind], syntax.span, *context.elaborate_parts(syntax))


def current_context(table: Table) -> Context:
    """The context after the last statement, with the first option taken at every ambiguity."""
    return Context.at(ElaborationState(table, Chooser(), is_stating=True, is_rough=True), table.now)


@dataclass(eq=False, slots=True)
class Context:
    """`when` is the number of the statement whose declarations are in force."""

    state: ElaborationState
    when: int
    pinned: Pinned
    indices: Mapping[str, Typed]
    varying: tuple[Varying, ...]
    free_indices: dict[str, Typed] | None  # None where there may be none
    named_indices: tuple[str, ...] = ()  # the i of r_i, in its definition
    solver: SizeSolver = field(init=False)
    table: Table = field(init=False)

    def __post_init__(self) -> None:
        self.solver, self.table = self.state.solver, self.state.table

    @classmethod
    def at(cls, state: ElaborationState, when: int, pinned: Pinned | None = None) -> Context:
        """At the top of a formula, under no binder."""
        return cls(state, when, pinned or {}, {}, (), {})

    def choose(self, ambiguity: Ambiguity) -> int:
        return self.pinned[ambiguity] if ambiguity in self.pinned else self.state.chooser.choose(ambiguity)

    @property
    def lexicon(self) -> Lexicon:
        known = self.state.lexicons
        if self.when not in known:
            known[self.when] = Lexicon(self.table, self.when, self.state.formulas)
        return known[self.when]

    def is_count(self, letter: str) -> bool:
        """Whether the letter ends a range of the step, and so is no free index in it."""
        return self.free_indices is self.state.free_indices and self.state.discoveries.is_count(letter)

    def parser(self) -> Parser:
        return Parser(self.lexicon, self.choose)

    def parse(self, items: Items) -> Syntax:
        formulas, known = self.state.formulas, self.state.parses.setdefault((items, self.when), [])
        for options, syntax in known:
            if all(self.choose(ambiguity) == option for ambiguity, option in options.items()):
                return syntax
        lexicon = self.lexicon if items in formulas else Lexicon(self.table, self.when, (items, *formulas))
        made: dict[Ambiguity, int] = {}
        syntax = Parser(lexicon, lambda a: made.setdefault(a, self.choose(a))).parse(items, extent(items))
        known.append((made, syntax))
        return syntax

    def read(self, items: Items) -> Typed:
        return self.elaborate(self.parse(items))

    def elaborate(self, syntax: Syntax) -> Typed:
        state, outer = self.state, self.state.factor
        kept = state.discoveries.kept
        if (
            kept
            and syntax.kind not in ("whole", "optimum")
            and (cause := kept.get(written(syntax.source, plain=True)))
        ):
            syntax = whole(syntax.source, cause)
        state.descend(syntax.span)
        state.factor = syntax.source or outer
        try:
            rule = _RULES.get(syntax.kind, _as_declared)
            return state.overlay(self, syntax, rule) if state.overlay else rule(self, syntax)
        except Unmodelled as error:
            if state.is_rough and syntax.source and syntax.kind != "whole":
                return self.elaborate(whole(syntax.source, error.message))
            blamed(error, () if syntax.kind == "whole" else syntax.source)
            raise
        finally:
            state.depth, state.factor = state.depth - 1, outer

    def elaborate_parts(self, syntax: Syntax) -> list[Typed]:
        return list(map(self.elaborate, syntax.parts))

    def apply(self, kind: type[Term], span: Span, *operands: Typed) -> Typed:
        """The operator on these operands. The equations of its signature go to the solver."""
        return node(kind, self.result(kind, span, *(operand.shape for operand in operands)), span, *operands)

    def result(self, kind: type[Term], span: Span, *shapes: object) -> Shape:
        return bounded(kind.operator.signature(SolverAt(self.solver, span), *shapes), span)

    def binding(self, *varying: Varying) -> Context:
        return replace(self, varying=(*self.varying, *varying))

    def innermost(self, meaning: SymbolInfo) -> Varying | None:
        return next((varying for varying in reversed(self.varying) if varying.meaning is meaning), None)

    def symbol(self, name: Name, shape: Shape, tag: str) -> L.Symbol:
        return L.Symbol(name.latex, self.size_term(shape.rows), self.size_term(shape.cols), tag)

    def shape(self, typed: Typed) -> Shape:
        """The shape as far as it can be known now."""
        if self.solver.unknowns(*typed.shape):
            self.solver.settle()
        return self.solver.shape(typed.shape)

    def is_array(self, typed: Typed) -> bool:
        """Whether it is known to be no scalar."""
        return self.solver.is_array(typed.shape)

    def size_term(self, size: Size) -> Term:
        return L.size_term(self.solver.size(size))

    def require(self, typed: Typed, shape: Shape, message: str, span: Span) -> None:
        """`message` has a {} for the shape that was found, and may have a second for the one wanted."""
        if typed.shape != shape:
            self.solver.equate(typed.shape, shape, self.solver.lazy_clash(message, span, typed.shape, shape))

    def require_square(self, typed: Typed, what: str, span: Span) -> None:
        make_clash = self.solver.lazy_clash(f"{what} needs a square matrix, not {{}}", span, typed.shape)
        self.solver.equate([typed.shape.rows], [typed.shape.cols], make_clash)

    def require_column(self, typed: Typed, what: str, span: Span) -> None:
        make_clash = self.solver.lazy_clash(f"{what} needs a scalar or a column, not {{}}", span, typed.shape)
        self.solver.equate([typed.shape.cols], [ONE], make_clash)

    def require_scalar(self, typed: Typed, what: str, span: Span) -> None:
        self.require(typed, SCALAR, f"{what} needs a scalar (1×1), not {{}}", span)

    def prefer_scalar(self, typed: Typed, what: str, span: Span, help: str = "") -> None:
        """Take it for a scalar if it can be one. `exp(A)` of a matrix is unchecked, not ill-formed."""

        def decide() -> None:
            if self.is_array(typed):
                raise Unmodelled(f"{what} is not checked for {self.solver.describe(typed.shape)}", span, help)
            self.state.prefer(typed.shape, SCALAR, what, span)

        self.state.defer(decide)

    def note_array(self, typed: Typed) -> None:
        """Record that it is probably no scalar, as in `x^T` or `tr A`."""
        if (
            self.state.conventions
            and typed.role in ("symbol", "member")
            and any(meaning.name.is_opaque for meaning in typed.meanings[:1])
        ):
            self.solver.widen(typed.shape.rows)
        if typed.role in ("symbol", "member"):
            self.state.arrays.update(dict.fromkeys(m for m in typed.meanings[:1] if not m.is_declared))
        elif typed.role == "entry":
            self.state.doubt(
                MISREADING, f"{typed.span.text} is read as an entry, but is written like a vector", typed.span
            )
