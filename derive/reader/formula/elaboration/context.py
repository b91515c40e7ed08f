"""One reading of some formulas: what it has gathered so far, and where in it a piece of syntax stands."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Size, Term
from derive.reader import meter
from derive.reader.doubts import GUESS, MISREADING, Doubt, DoubtKind
from derive.reader.formula.choices import Ambiguity, Chooser
from derive.reader.formula.elaboration.conventions import Conventions
from derive.reader.formula.elaboration.open_sizes import settle_unknowns
from derive.reader.formula.elaboration.passes import Discoveries
from derive.reader.formula.elaboration.solver import SizeSolver, SolverAt, bounded
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing.items import Items, extent, written
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.parser import Parser
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.wholes import whole
from derive.reader.formula.table import Meaning, Pinned, Standalone, Table
from derive.reader.formula.typed import Typed, Varying, node
from derive.reader.tokens import Span

if TYPE_CHECKING:
    from derive.reader.formula.elaboration.families import IndexedFamily

MAX_DEPTH = 100  # of the syntax tree, definitions included

MAX_NODES = 20_000


Rule: TypeAlias = "Callable[[Context, Syntax], Typed]"

Parses = dict[tuple[Items, int], list[tuple[Pinned, Syntax]]]  # of a formula at a time, under some options

_RULES: dict[str, Rule] = {}


def rule(*kinds: str) -> Callable[[Rule], Rule]:
    """Register the rule for these kinds of syntax. An operator with none is read just as it is declared."""

    def register(function: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, function))
        return function

    return register


def _as_declared(context: Context, syntax: Syntax) -> Typed:
    return context.apply(L.OPERATORS[syntax.kind], syntax.span, *context.elaborate_parts(syntax))


@dataclass
class ElaborationState:
    """One reading of formulas that share their undeclared symbols."""

    table: Table
    chooser: Chooser
    formulas: Sequence[Items] = ()
    depth: int = 0
    solver: SizeSolver = field(default_factory=SizeSolver)
    conventions: Conventions | None = None
    discoveries: Discoveries = field(default_factory=Discoveries)
    doubts: list[Doubt] = field(default_factory=list)
    wholes: list[Doubt] = field(default_factory=list)
    undeclared: dict[Meaning, Shape] = field(default_factory=dict)
    sizes: dict[Meaning, None] = field(default_factory=dict)  # the undeclared letters that are dimensions
    arrays: dict[Meaning, None] = field(default_factory=dict)  # those written as only a matrix would be
    open_sizes: list[tuple[Size, Span]] = field(default_factory=list)  # of I and 𝟏
    seen_sizes: list[Size] = field(default_factory=list)  # of the symbols
    free_sizes: list[Size] = field(default_factory=list)  # of 0, where any value serves
    ranges: list[tuple[str, Size]] = field(default_factory=list)  # of indices, with their letters
    families: dict[str, list[IndexedFamily]] = field(default_factory=dict)
    plain: set[Meaning] = field(default_factory=set)  # the symbols that were drafted as no member of a family
    preferences: list[tuple[Callable[[], None], Items]] = field(default_factory=list)  # see `defer`
    factor: Items = ()  # the innermost one that is being drafted
    checks: list[Callable[[], None]] = field(default_factory=list)  # once the sizes are solved
    memo: dict[object, Typed] = field(default_factory=dict)
    moments: list[Typed] = field(default_factory=list)  # what stands under an expectation or has a law
    averaged: list[Meaning] = field(default_factory=list)  # what stands in the subscript of one
    subscripts: list[dict[Meaning, bool]] = field(default_factory=list)  # of moments; false for a law's name
    laws: set[str] = field(default_factory=set)  # those that are not read, and "" for the stated one
    free_indices: dict[str, Typed] = field(default_factory=dict)
    lexicons: dict[int, Lexicon] = field(default_factory=dict)
    parses: Parses = field(default_factory=dict)  # the passes over one step share them
    nodes: int = 0
    is_stating: bool = False  # a statement may make its symbols random
    is_lenient: bool = False  # shorthand such as `A + λ` mends a clash
    is_rough: bool = False  # it is only asked what a formula is like, so a part can stay whole at once
    has_derivative: bool = False  # whose reading may change with later hypotheses
    is_collapsed: bool = False
    has_random: bool = False
    has_guess: bool = False
    has_determinant_bars: bool = False

    def __post_init__(self) -> None:
        if self.conventions:
            self.solver.decide = self.conventions.decide

    def context(self, when: int, pinned: Pinned | None = None) -> Context:
        return Context(self, when, pinned or {}, {}, (), {})

    def doubt(self, kind: DoubtKind, text: str, span: Span | None = None, remedy: str = "") -> None:
        self.doubts.append(Doubt(kind, text, span, remedy))

    def uninterpreted(self, kind: DoubtKind, text: str, span: Span) -> None:
        self.doubt(kind, text, span)
        self.wholes.append(self.doubts[-1])

    def defer(self, decide: Callable[[], None]) -> None:
        """Call it once all has been drafted. What it finds not modelled is the present factor."""
        self.preferences.append((decide, self.factor))

    def is_reindexed(self, cached: Standalone) -> bool:
        """Whether a statement must be read again, as its x_i has turned out to be one of a family."""
        indices = self.discoveries.indices | self.discoveries.variables
        return bool(indices) and any(m.name.script_letters for m in cached.uses if not m.is_dimension)

    def shape_of(self, meaning: Meaning) -> Shape:
        if meaning not in self.undeclared:
            guessed = self.conventions and self.conventions.shape(self.solver, meaning)
            self.undeclared[meaning] = guessed or self.solver.unknown_shape()
        return self.undeclared[meaning]

    def prefer(self, found: Sequence[Size], wanted: Sequence[Size], what: str, span: Span) -> None:
        """Fix sizes that the notation suggests. If that shrinks only capitals, it may have meant more."""
        solver = self.solver
        if list(map(solver.size, found)) == list(wanted):
            return
        before = [solver.shape(shape).count(ONE) for shape in self.undeclared.values()]
        solver.equate(found, wanted, solver.lazy_clash(f"{what} does not fit here", span))
        solver.settle()
        shrunk = [
            meaning.name
            for (meaning, shape), ones in zip(self.undeclared.items(), before, strict=True)
            if solver.shape(shape).count(ONE) > ones
        ]
        if shrunk and all(name.is_capital for name in shrunk):
            text = f"{shrunk[0].latex} is not declared, and {what} of a matrix means something else"
            self.doubt(GUESS, text, span)

    def solve(self, span: Span) -> None:
        """Give every size a value, after which the terms can be built."""
        solver = self.solver
        solver.settle()
        self._decide()
        solver.settle()
        if self.conventions:
            self.conventions.finish(solver)
        if solver.clash:
            raise solver.clash
        if solver.has_unknowns:
            settle_unknowns(self, span)
        for check in self.checks:
            check()

    def _decide(self) -> None:
        errors = []
        for preference, factor in self.preferences:
            try:
                preference()
            except Unmodelled as error:
                errors.append(_blamed(error, factor))
        for other in errors[1:]:
            errors[0].parts |= other.parts
        if errors:
            raise errors[0]

    @property
    def members(self) -> set[Meaning]:
        return {family.meaning for known in self.families.values() for family in known}

    @property
    def inferred(self) -> dict[str, str]:
        return {meaning.name.latex: self.solver.describe(shape) for meaning, shape in self.undeclared.items()}

    def is_settled(self, typed: Typed) -> bool:
        """Whether no step can have a say in the draft's shapes or options. To be asked before `solve`."""
        self.solver.settle()
        return not (
            self.undeclared
            or self.families
            or self.free_indices
            or self.chooser.is_open
            or self.solver.unknowns(*typed.shape)
        )

    def standalone_result(self, typed: Typed) -> Standalone:
        """A settled draft of this solved session, in a form that other sessions can use."""
        term, uses = typed.term, tuple(typed.meanings)
        if self.has_guess or self.chooser.is_open:
            return Standalone(None, uses)
        closed = Typed(self.solver.shape(typed.shape), lambda: term, typed.span, typed.uses)
        return Standalone(closed, uses, tuple(self.doubts))

    def descend(self, span: Span) -> None:
        """Go one level down, within the limits. The caller comes back up by lowering `depth`."""
        self.nodes += 1
        meter.count(1)
        if self.depth >= MAX_DEPTH or self.nodes > MAX_NODES:
            limit = f"{MAX_NODES:,} parts" if self.nodes > MAX_NODES else f"{MAX_DEPTH} levels"
            raise Unreadable(f"with its definitions, the formula has more than {limit}", span)
        self.depth += 1


def _blamed(error: Unmodelled, factor: Items) -> Unmodelled:
    if factor and not error.parts:
        error.parts[written(factor, plain=True)] = error.message + (f" ({error.help})" if error.help else "")
    return error


def current_context(table: Table) -> Context:
    """The place after the last statement, in a session that takes the first option of every choice."""
    return ElaborationState(table, Chooser(), is_stating=True, is_rough=True).context(table.now)


@dataclass(eq=False, slots=True)
class Context:
    """Where in a session a piece of syntax stands: in which statement, and under which binders."""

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

    def choose(self, ambiguity: Ambiguity) -> int:
        return self.pinned[ambiguity] if ambiguity in self.pinned else self.state.chooser.choose(ambiguity)

    @property
    def lexicon(self) -> Lexicon:
        known = self.state.lexicons
        if self.when not in known:
            known[self.when] = Lexicon(self.table, self.when, self.state.formulas)
        return known[self.when]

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
        if kept and syntax.kind != "whole" and (cause := kept.get(written(syntax.source, plain=True))):
            syntax = whole(syntax.source, cause)
        state.descend(syntax.span)
        state.factor = syntax.source or outer
        try:
            return _RULES.get(syntax.kind, _as_declared)(self, syntax)
        except Unmodelled as error:
            if state.is_rough and syntax.source and syntax.kind != "whole":
                return self.elaborate(whole(syntax.source, error.message))
            _blamed(error, () if syntax.kind == "whole" else syntax.source)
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

    def innermost(self, meaning: Meaning) -> Varying | None:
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
        """Of a vector or a matrix it would have some meaning, but not one that is checked."""

        def decide() -> None:
            if self.is_array(typed):
                raise Unmodelled(f"{what} is not checked for {self.solver.describe(typed.shape)}", span, help)
            self.state.prefer(typed.shape, SCALAR, what, span)

        self.state.defer(decide)

    def note_array(self, typed: Typed) -> None:
        """The draft is transposed, traced or the like, which nobody does to a lone scalar."""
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
