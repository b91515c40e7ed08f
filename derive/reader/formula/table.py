"""The symbol table: every binding of each name, and the hypotheses.

Definitions and hypotheses are stored unparsed, with the time at which they were stated, and are elaborated
again when more is declared about their symbols. So a later shape, a first definition or `n = d` also applies
to earlier statements, while a new binding of the name does not.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from derive import language as L
from derive.reader.doubts import Doubt
from derive.reader.formula.errors import FormulaError
from derive.reader.formula.layered import Layered
from derive.reader.formula.meanings import NO_USAGE, Pinned, SymbolInfo
from derive.reader.formula.parsing.items import ItemKind, Items, leaves
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.results import StatementOrigin, Usage
from derive.reader.formula.typed import Typed


@dataclass(frozen=True, eq=False)
class StoredHypothesis:
    """A hypothesis. `form` is a relation sign, a property, or a kind of law."""

    form: str
    parts: tuple[Items, ...]
    when: int
    origin: StatementOrigin
    pinned: Pinned = field(default_factory=dict)


Source = SymbolInfo | StoredHypothesis


class Caveat(NamedTuple):
    """A doubt on the names that a statement restricts in ways that were not read.

    The recurrence θ_{t+1} = Aθ_t is read for θ_t and θ_{t+1}, which are `covered`, but it also restricts θ_0.
    """

    letters: frozenset[str]
    covered: frozenset[str]  # the names that are exempt
    doubt: Doubt

    def bears_on(self, name: Name) -> bool:
        if name.letter not in self.letters or name.key in self.covered:
            return False
        is_starred = any(item.text in ("*", r"\star", r"\ast") for item in leaves((*name.above, *name.below)))
        return not (self.covered and is_starred and not name.script_letters)  # θ* is no member


class Standalone(NamedTuple):
    """A cached elaboration of a symbol or hypothesis. `typed` is None if it fails or needs a step."""

    typed: Typed | None
    uses: tuple[SymbolInfo, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    error: FormulaError | None = None


@dataclass(frozen=True, eq=False)
class Cluster:
    """Hypotheses that are linked by shared symbols. A dimension links only hypotheses about dimensions."""

    facts: dict[StoredHypothesis, Standalone]
    subjects: tuple[SymbolInfo | None, ...]  # None is the subject of a hypothesis without symbols

    @cached_property
    def uses(self) -> tuple[SymbolInfo, ...]:
        return tuple(dict.fromkeys(meaning for cached in self.facts.values() for meaning in cached.uses))

    @cached_property
    def dimensions(self) -> tuple[SymbolInfo, ...]:
        return tuple(meaning for meaning in self.uses if meaning.is_dimension)

    @cached_property
    def form(self) -> str:
        """A key that is equal for clusters that differ only in their symbols' names."""
        statements = (cached.typed.term for cached in self.facts.values() if cached.typed)
        parts = dict.fromkeys(part for statement in statements for part in statement.parts)
        numbers = {part: number for number, part in enumerate(parts)}

        def numbered(field: object) -> object:
            return list(map(numbered, field)) if isinstance(field, tuple) else numbers.get(field, field)

        def described(part: L.Node) -> object:
            is_named = isinstance(part, L.Symbol | L.Defined | L.Function | L.Column)
            fields = tuple(field for field in part.fields if not (is_named and isinstance(field, str)))
            return type(part).__name__, numbered(fields)

        return repr((list(map(described, parts)), [meaning.is_random for meaning in self.uses]))


@dataclass(eq=False, slots=True)
class Table:
    """A statement changes a `copy` of the previous table. Reading a step uses a `view`."""

    now: int = 0
    meanings: Layered[str, tuple[SymbolInfo, ...]] = field(default_factory=lambda: Layered(()))
    # The cached elaboration of each symbol, definition and hypothesis. None marks a deleted entry.
    values: Layered[SymbolInfo, Standalone | None] = field(default_factory=lambda: Layered(None))
    facts: Layered[StoredHypothesis, Standalone | None] = field(default_factory=lambda: Layered(None))
    clusters: Layered[SymbolInfo | StoredHypothesis | None, Cluster | None] = field(
        default_factory=lambda: Layered(None)
    )
    # Dependents: what to elaborate again when a binding is amended, or a name is declared.
    readers: Layered[SymbolInfo | str, tuple[Source, ...]] = field(default_factory=lambda: Layered(()))
    undeclared: dict[str, SymbolInfo] = field(default_factory=dict)
    words: frozenset[str] = frozenset()  # the names of several letters
    initials: frozenset[str] = frozenset()  # of those words
    index_letters: frozenset[str] = frozenset()  # the i of r_i := ...
    abstracts: bool = False  # whether any abstract function is stated
    # Relations such as i ≠ j, with their index letters.
    restrictions: tuple[tuple[frozenset[str], StatementOrigin], ...] = ()
    caveats: tuple[Caveat, ...] = ()
    laws: tuple[tuple[Items, Items, int, StatementOrigin], ...] = ()  # y | θ, its law, and the time
    independences: tuple[tuple[Items, Items, Items, StatementOrigin], ...] = ()  # x and y, given z
    roles: frozenset[tuple[str, str]] = frozenset()  # what the text calls parameters: ("rate", "b")
    usage: Mapping[str, Usage] = field(default_factory=dict)
    stale: dict[Source, None] = field(default_factory=dict)  # to elaborate again after this statement

    def copy(self) -> Table:
        twin = self.view()
        twin.meanings, twin.values, twin.facts = self.meanings.copy(), self.values.copy(), self.facts.copy()
        twin.clusters, twin.readers = self.clusters.copy(), self.readers.copy()
        return twin

    def view(self) -> Table:
        """A cheap copy for reading. It shares everything but the undeclared names."""
        return replace(self, undeclared=dict(self.undeclared), stale={})

    def declared(self, name: Name, when: int, *, suffix: str = "") -> SymbolInfo | None:
        """The binding in force. One in another font counts, unless this font has its own."""
        twins = []
        for meaning in reversed(self.meanings[name.key + suffix]):
            if meaning.since <= when and meaning.is_declared:
                if meaning.name.font == name.font:
                    return meaning
                twins.append(meaning)
        return _nearest(twins, name) if twins else None

    def function(self, name: Name, when: int) -> SymbolInfo | None:
        return self.declared(name, when, suffix="()")

    def abstract(self, name: Name, when: int) -> SymbolInfo | None:
        """An abstract function is known to the statements before its first declaration too."""
        if not self.abstracts or self.function(name, when):
            return None
        return self.declared(name, when, suffix="→") or self.declared(name, self.now, suffix="→")

    def first(self, name: Name) -> SymbolInfo:
        """The name's first binding, or an undeclared one if it has none."""
        if bindings := self.meanings[name.key]:
            return _nearest(bindings, name) if bindings[0].is_declared else bindings[0]
        if name.key not in self.undeclared:
            self.undeclared[name.key] = self._with_usage(SymbolInfo(name))
        return self.undeclared[name.key]

    def meaning(self, name: Name, when: int) -> SymbolInfo:
        return self.declared(name, when) or self.first(name)

    def dimension(self, name: Name, when: int) -> SymbolInfo:
        """The binding of the name inside a size, where a vector n does not hide the dimension n."""
        for meaning in reversed(self.meanings[name.key]):
            if meaning.is_dimension and meaning.since <= when:
                return meaning
        return self.meaning(name, when)

    def rank(self, meaning: SymbolInfo) -> int:
        """How many bindings of the name, in any font, came before this one."""
        bindings = self.meanings[meaning.slot]
        return bindings.index(meaning) if meaning in bindings else 0

    def all(self) -> list[SymbolInfo]:
        return [meaning for bindings in self.meanings.whole().values() for meaning in bindings]

    def hypotheses(self) -> dict[StoredHypothesis, Standalone]:
        return {fact: cached for fact, cached in self.facts.whole().items() if cached}

    def bind(self, meaning: SymbolInfo) -> SymbolInfo:
        """Add a new binding of the name. Earlier statements keep the old one."""
        bindings = self.meanings[meaning.slot]
        namesakes = (m for m in reversed(bindings) if m.name.latex == meaning.name.latex or not m.is_declared)
        last = next(namesakes, None)
        meaning.since, meaning.tag = self.now, str(int(last.tag or 1) + 1) if last else ""
        return self._enter(meaning, (*bindings, meaning))

    def amend(self, old: SymbolInfo, new: SymbolInfo) -> SymbolInfo:
        """Replace a binding by one with more information, and mark what depends on it as stale."""
        sources: Sequence[Source] = (
            [*self.values.whole(), *self.facts.whole()] if old.is_dimension else self.readers[old]
        )
        for source in sources:
            cached = self.facts[source] if isinstance(source, StoredHypothesis) else self.values[source]
            if cached and old in cached.uses:
                self.stale[source] = None
                if isinstance(source, SymbolInfo):
                    self.values[source] = None
        self.stale.pop(old, None)
        bindings = self.meanings[old.slot]
        if new.is_declared and not old.is_declared:
            if old not in bindings:
                return self.bind(new)
            new.since = self.now
        return self._enter(new, tuple(new if meaning is old else meaning for meaning in bindings or (old,)))

    def add(self, fact: StoredHypothesis) -> None:
        """Add a hypothesis that is still to be elaborated."""
        self.facts[fact], self.stale[fact] = Standalone(None), None

    def keep(self, source: Source, cached: Standalone) -> None:
        """Cache an elaboration, and record what it depends on."""
        self.stale.pop(source, None)
        if isinstance(source, StoredHypothesis):
            self.facts[source] = cached
        else:
            self.values[source] = cached
        for meaning in cached.uses:
            if not meaning.is_dimension:  # nearly all use a dimension, so `amend` searches for those
                self.readers[meaning] += (source,)
            if not meaning.is_declared:
                for key in _awaited(meaning.name):
                    self.readers[key] += (source,)

    def _with_usage(self, meaning: SymbolInfo) -> SymbolInfo:
        if self.usage:
            meaning.usage |= usage_for(self.usage, meaning.name)
            meaning.is_listed = meaning.name.unapplied.key in self.usage
        return meaning

    def _enter(self, meaning: SymbolInfo, bindings: tuple[SymbolInfo, ...]) -> SymbolInfo:
        self.meanings[meaning.slot] = bindings
        self._with_usage(meaning)
        head, definition = meaning.name.head, meaning.definition
        self.abstracts |= meaning.is_abstract
        if head.kind is ItemKind.WORD:
            self.words, self.initials = self.words | {head.text}, self.initials | {head.text[0]}
        if definition and definition.index:
            self.index_letters |= {definition.index}
        if meaning.is_declared:
            if not meaning.is_dimension:
                self.stale[meaning] = None
            if waiting := self.readers[key := _announced(meaning.name)]:
                self.stale |= dict.fromkeys(waiting)
                self.readers[key] = ()
        return meaning


def usage_for(usage: Mapping[str, Usage], name: Name) -> Usage:
    """f(x) has the usage of f. x_i is complex if x is."""
    own = usage.get(name.unapplied.key, NO_USAGE)
    return own | usage.get(name.stem.key, NO_USAGE) & Usage.COMPLEX if name.below else own


def _announced(name: Name) -> str:
    """The key under which a declaration notifies dependents: X affects X_1 and x_{ij}, X_2 affects X_{2i}."""
    below = "".join(item.text for item in name.below)
    return name.letter.lower() + (below if below.isdigit() else "")


def _awaited(name: Name) -> list[str]:
    """The keys of all declarations that may give this name a meaning."""
    digits = "".join(takewhile(str.isdigit, "".join(item.text for item in leaves(name.below))))
    return [name.letter.lower() + digits[:length] for length in range(len(digits) + 1)]


def _nearest(meanings: Sequence[SymbolInfo], name: Name) -> SymbolInfo:
    def distance(meaning: SymbolInfo) -> tuple[bool, bool]:
        return meaning.name.font != name.font, meaning.name.is_bold != name.is_bold

    return min(meanings, key=distance)
