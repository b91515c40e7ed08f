"""What one reading of some formulas has gathered so far: sizes, doubts, families and deferred decisions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from derive.language import ONE, Shape, Size
from derive.reader import meter
from derive.reader.doubts import GUESS, Doubt, DoubtKind
from derive.reader.formula.choices import Chooser
from derive.reader.formula.elaboration.conventions import Conventions
from derive.reader.formula.elaboration.passes import Discoveries
from derive.reader.formula.elaboration.solver import SizeSolver
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.meanings import Pinned, SymbolInfo
from derive.reader.formula.parsing.items import Items, written
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.optima import is_optimum
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.table import Standalone, StoredHypothesis, Table
from derive.reader.formula.typed import Typed
from derive.reader.tokens import Span

MAX_DEPTH = 100  # of the syntax tree, definitions included
MAX_NODES = 20_000

Parses = dict[tuple[Items, int], list[tuple[Pinned, Syntax]]]  # of a formula at a time, under some options


@dataclass(eq=False)
class Axis:
    """The positions at which one index of a family is used."""

    name: str
    columns: Size
    positions: list[Typed] = field(default_factory=list)
    stated: list[Typed] = field(default_factory=list)  # those of hypotheses, outside any sum
    shift: int = 0  # from a position to its column
    has_own_start: bool = False  # x₀ is declared apart, so what is said of each xᵢ leaves it out
    is_uneven: bool = False  # whether some range is not all of them


@dataclass(eq=False)
class IndexedFamily:
    meaning: SymbolInfo  # of the member that was met first
    pattern: Name  # with a dot for each index
    extents: tuple[Size, ...]
    tag: str
    axes: tuple[Axis, ...] = ()  # if it takes more than one range 1, …, n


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
    undeclared: dict[SymbolInfo, Shape] = field(default_factory=dict)
    sizes: dict[SymbolInfo, None] = field(default_factory=dict)  # the letters that the step makes dimensions
    arrays: dict[SymbolInfo, None] = field(default_factory=dict)  # those written as only a matrix would be
    open_sizes: list[tuple[Size, Span]] = field(default_factory=list)  # of I and 𝟏
    seen_sizes: list[Size] = field(default_factory=list)  # of the symbols
    picked_sizes: list[Size] = field(default_factory=list)  # of what an index picks from
    starts: dict[Size, int] = field(
        default_factory=dict
    )  # of the free indices that are counters, by their ends
    stated_ends: set[Size] = field(default_factory=set)  # of the free indices of hypotheses
    linked: set[SymbolInfo] = field(default_factory=set)  # the declared names, such as x₀, that are members
    free_sizes: list[Size] = field(default_factory=list)  # of 0, where any value serves
    ranges: list[tuple[str, Size]] = field(default_factory=list)  # of indices, with their letters
    families: dict[str, list[IndexedFamily]] = field(default_factory=dict)
    plain: set[SymbolInfo] = field(default_factory=set)  # the symbols that were read outside any family
    preferences: list[tuple[Callable[[], None], Items]] = field(default_factory=list)  # see `defer`
    factor: Items = ()  # the innermost one that is being elaborated
    checks: list[Callable[[], None]] = field(default_factory=list)  # once the sizes are solved
    parameters: dict[tuple[str, int], Shape] = field(default_factory=dict)  # of functions of no stated type
    memo: dict[object, Typed] = field(default_factory=dict)
    moments: list[Typed] = field(default_factory=list)  # what stands under an expectation or has a law
    event_subjects: list[Typed] = field(default_factory=list)  # the random side of each event
    averaged: list[SymbolInfo] = field(default_factory=list)  # what stands in the subscript of one
    subscripts: list[dict[SymbolInfo, bool]] = field(
        default_factory=list
    )  # of moments; false for a law's name
    laws: set[str] = field(default_factory=set)  # those that are not read, and "" for the stated one
    free_indices: dict[str, Typed] = field(default_factory=dict)
    lexicons: dict[int, Lexicon] = field(default_factory=dict)
    parses: Parses = field(default_factory=dict)  # the passes over one step share them
    overlay: Callable[..., Typed] | None = (
        None  # is handed each node with its rule, and may read it otherwise
    )
    weakened: list[StoredHypothesis] = field(default_factory=list)  # independence, read as no correlation
    nodes: int = 0
    reads_optima: bool = False  # or else each stays whole
    is_stating: bool = False  # a statement may make its symbols random
    is_lenient: bool = False  # shorthand such as `A + λ` mends a clash
    is_rough: bool = False  # it is only asked what a formula is like, so a part can stay whole at once
    has_sequences: bool = False  # x_t is read by its recurrence or formula
    has_derivative: bool = False  # whose reading may change with later hypotheses
    is_collapsed: bool = False
    has_random: bool = False
    has_guess: bool = False
    has_determinant_bars: bool = False

    def __post_init__(self) -> None:
        if self.conventions:
            self.solver.decide = self.conventions.decide

    def doubt(self, kind: DoubtKind, text: str, span: Span | None = None, remedy: str = "") -> None:
        self.doubts.append(Doubt(kind, text, span, remedy))

    def uninterpreted(self, kind: DoubtKind, text: str, span: Span) -> None:
        self.doubt(kind, text, span)
        self.wholes.append(self.doubts[-1])

    def defer(self, decide: Callable[[], None]) -> None:
        """Call it once the whole formula is elaborated. If it raises Unmodelled, this factor is blamed."""
        self.preferences.append((decide, self.factor))

    def is_reindexed(self, cached: Standalone) -> bool:
        """Whether a statement must be read again, as its x_i has turned out to be one of a family."""
        if self.reads_optima and any(is_optimum(m.name.head.items) for m in cached.uses):
            return True
        if self.has_sequences and any(m.name.below or m.name.above for m in cached.uses):
            return True
        indices = self.discoveries.indices | self.discoveries.variables
        return bool(indices) and any(m.name.script_letters for m in cached.uses if not m.is_dimension)

    def shape_of(self, meaning: SymbolInfo) -> Shape:
        if meaning not in self.undeclared:
            guessed = self.conventions and self.conventions.shape(self.solver, meaning)
            self.undeclared[meaning] = guessed or self.solver.unknown_shape()
        return self.undeclared[meaning]

    def prefer(self, found: Sequence[Size], wanted: Sequence[Size], what: str, span: Span) -> None:
        """Fix sizes that the notation suggests. In `log A`, taking the capital for a scalar is a guess."""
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

    def run_deferred(self) -> None:
        """Raise the first error, with every part that has to stay uninterpreted."""
        errors = []
        for preference, factor in self.preferences:
            try:
                preference()
            except Unmodelled as error:
                errors.append(blamed(error, factor))
        for other in errors[1:]:
            errors[0].parts |= other.parts
        if errors:
            raise errors[0]

    @property
    def members(self) -> set[SymbolInfo]:
        return {family.meaning for known in self.families.values() for family in known}

    @property
    def inferred(self) -> dict[str, str]:
        return {meaning.name.latex: self.solver.describe(shape) for meaning, shape in self.undeclared.items()}

    def is_settled(self, typed: Typed) -> bool:
        """Whether its shapes and its reading are the same in every step. Ask before `solve`."""
        self.solver.settle()
        return not (
            self.undeclared
            or self.families
            or self.free_indices
            or self.chooser.is_open
            or self.solver.unknowns(*typed.shape)
        )

    def standalone_result(self, typed: Typed) -> Standalone:
        """A settled term, after `solve`, in a form that later steps can reuse."""
        term, uses = typed.term, tuple(typed.meanings)
        if self.has_guess or self.chooser.is_open:
            return Standalone(None, uses)
        closed = Typed(self.solver.shape(typed.shape), lambda: term, typed.span, typed.uses)
        closed.is_entrywise = typed.is_entrywise
        return Standalone(closed, uses, tuple(self.doubts))

    def descend(self, span: Span) -> None:
        """Go one level down, within the limits. The caller comes back up by lowering `depth`."""
        self.nodes += 1
        meter.count(1)
        if self.depth >= MAX_DEPTH or self.nodes > MAX_NODES:
            limit = f"{MAX_NODES:,} parts" if self.nodes > MAX_NODES else f"{MAX_DEPTH} levels"
            raise Unreadable(f"with its definitions, the formula has more than {limit}", span)
        self.depth += 1


def blamed(error: Unmodelled, factor: Items) -> Unmodelled:
    if factor and not error.parts:
        error.parts[written(factor, plain=True)] = error.message + (f" ({error.help})" if error.help else "")
    return error
