"""What each name has meant, from the first statement on.

Definitions and hypotheses are kept as they were written, with the time at which they were stated, and are
read again when more becomes known of their symbols. So a later shape, a first definition or `n = d` reaches
the statements before it, while a re-binding does not.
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
from derive.reader.formula.meanings import (
    NO_USAGE,
    Definition as Definition,
    Meaning as Meaning,
    Pinned as Pinned,
)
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


Source = Meaning | StoredHypothesis


class Caveat(NamedTuple):
    """A statement says more of some symbols than its claim does."""

    letters: frozenset[str]
    covered: frozenset[str]  # the names with those letters of which it says no more
    doubt: Doubt

    def bears_on(self, name: Name) -> bool:
        return name.letter in self.letters and name.key not in self.covered


class Standalone(NamedTuple):
    """A symbol, definition or fact, read on its own. It has no draft if it depends on the step, or fails."""

    typed: Typed | None
    uses: tuple[Meaning, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    error: FormulaError | None = None


@dataclass(frozen=True, eq=False)
class Cluster:
    """Dimensions tie nothing together, unless a hypothesis is about them alone."""

    facts: dict[StoredHypothesis, Standalone]
    subjects: tuple[Meaning | None, ...]  # None is the subject of a hypothesis without symbols

    @cached_property
    def uses(self) -> tuple[Meaning, ...]:
        return tuple(dict.fromkeys(meaning for cached in self.facts.values() for meaning in cached.uses))

    @cached_property
    def dimensions(self) -> tuple[Meaning, ...]:
        return tuple(meaning for meaning in self.uses if meaning.is_dimension)

    @cached_property
    def form(self) -> str:
        """The same for clusters that differ only in their symbols' names. Those allow the same dimensions."""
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
    """A statement changes a `copy` of the table before it. Whatever only reads works on a `view`."""

    now: int = 0
    meanings: Layered[str, tuple[Meaning, ...]] = field(default_factory=lambda: Layered(()))
    # How each symbol, definition and hypothesis reads on its own. None stands for an entry that has gone.
    values: Layered[Meaning, Standalone | None] = field(default_factory=lambda: Layered(None))
    facts: Layered[StoredHypothesis, Standalone | None] = field(default_factory=lambda: Layered(None))
    clusters: Layered[Meaning | StoredHypothesis | None, Cluster | None] = field(
        default_factory=lambda: Layered(None)
    )
    # What to read again when a binding is amended; and, by letter, when a name is declared.
    readers: Layered[Meaning | str, tuple[Source, ...]] = field(default_factory=lambda: Layered(()))
    undeclared: dict[str, Meaning] = field(default_factory=dict)
    words: frozenset[str] = frozenset()  # the names of several letters
    initials: frozenset[str] = frozenset()  # of those words
    index_letters: frozenset[str] = frozenset()  # the i of r_i := ...
    restrictions: tuple[
        tuple[frozenset[str], StatementOrigin], ...
    ] = ()  # such as i ≠ j, with their index letters
    caveats: tuple[Caveat, ...] = ()
    usage: Mapping[str, Usage] = field(default_factory=dict)
    stale: dict[Source, None] = field(default_factory=dict)  # to read again as the statement ends

    def copy(self) -> Table:
        twin = self.view()
        twin.meanings, twin.values, twin.facts = self.meanings.copy(), self.values.copy(), self.facts.copy()
        twin.clusters, twin.readers = self.clusters.copy(), self.readers.copy()
        return twin

    def view(self) -> Table:
        """The same table, except that it keeps to itself the undeclared names that it is asked about."""
        return replace(self, undeclared=dict(self.undeclared), stale={})

    def declared(self, name: Name, when: int, *, suffix: str = "") -> Meaning | None:
        """The binding in force. A twin in another font serves, unless this font has its own."""
        twins = []
        for meaning in reversed(self.meanings[name.key + suffix]):
            if meaning.since <= when and meaning.is_declared:
                if meaning.name.font == name.font:
                    return meaning
                twins.append(meaning)
        return _nearest(twins, name) if twins else None

    def function(self, name: Name, when: int) -> Meaning | None:
        return self.declared(name, when, suffix="()")

    def first(self, name: Name) -> Meaning:
        """What the name meant before any declaration: its first one, or nothing."""
        if bindings := self.meanings[name.key]:
            return _nearest(bindings, name) if bindings[0].is_declared else bindings[0]
        if name.key not in self.undeclared:
            self.undeclared[name.key] = self._with_usage(Meaning(name))
        return self.undeclared[name.key]

    def meaning(self, name: Name, when: int) -> Meaning:
        return self.declared(name, when) or self.first(name)

    def dimension(self, name: Name, when: int) -> Meaning:
        """What the name means in a size, where a vector of the same name does not hide a dimension."""
        for meaning in reversed(self.meanings[name.key]):
            if meaning.is_dimension and meaning.since <= when:
                return meaning
        return self.meaning(name, when)

    def rank(self, meaning: Meaning) -> int:
        """How many bindings of the name, in any font, came before this one."""
        bindings = self.meanings[meaning.slot]
        return bindings.index(meaning) if meaning in bindings else 0

    def all(self) -> list[Meaning]:
        return [meaning for bindings in self.meanings.whole().values() for meaning in bindings]

    def hypotheses(self) -> dict[StoredHypothesis, Standalone]:
        return {fact: cached for fact, cached in self.facts.whole().items() if cached}

    def bind(self, meaning: Meaning) -> Meaning:
        """Add a new binding of the name. Earlier statements keep the old one."""
        bindings = self.meanings[meaning.slot]
        namesakes = (m for m in reversed(bindings) if m.name.latex == meaning.name.latex or not m.is_declared)
        last = next(namesakes, None)
        meaning.since, meaning.tag = self.now, str(int(last.tag or 1) + 1) if last else ""
        return self._enter(meaning, (*bindings, meaning))

    def amend(self, old: Meaning, new: Meaning) -> Meaning:
        """Put a binding of which more is known in the place of the old. Earlier statements learn it too."""
        sources: Sequence[Source] = (
            [*self.values.whole(), *self.facts.whole()] if old.is_dimension else self.readers[old]
        )
        for source in sources:
            cached = self.facts[source] if isinstance(source, StoredHypothesis) else self.values[source]
            if cached and old in cached.uses:
                self.stale[source] = None
                if isinstance(source, Meaning):
                    self.values[source] = None
        self.stale.pop(old, None)
        bindings = self.meanings[old.slot]
        if new.is_declared and not old.is_declared:
            if old not in bindings:
                return self.bind(new)
            new.since = self.now
        return self._enter(new, tuple(new if meaning is old else meaning for meaning in bindings or (old,)))

    def add(self, fact: StoredHypothesis) -> None:
        """Add a hypothesis that is still to be read."""
        self.facts[fact], self.stale[fact] = Standalone(None), None

    def keep(self, source: Source, cached: Standalone) -> None:
        """Remember how a symbol, a definition or a hypothesis reads on its own."""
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

    def _with_usage(self, meaning: Meaning) -> Meaning:
        if self.usage:
            meaning.usage |= usage_for(self.usage, meaning.name)
            meaning.is_listed = meaning.name.unapplied.key in self.usage
        return meaning

    def _enter(self, meaning: Meaning, bindings: tuple[Meaning, ...]) -> Meaning:
        self.meanings[meaning.slot] = bindings
        self._with_usage(meaning)
        head, definition = meaning.name.head, meaning.definition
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
    """A declaration of X can give a meaning to X_1, x_{ij} or X(t); one of X_2 to X_{2i}, but not to X_1."""
    below = "".join(item.text for item in name.below)
    return name.letter.lower() + (below if below.isdigit() else "")


def _awaited(name: Name) -> list[str]:
    """What `_announced` gives for each declaration that may give this name a meaning."""
    digits = "".join(takewhile(str.isdigit, "".join(item.text for item in leaves(name.below))))
    return [name.letter.lower() + digits[:length] for length in range(len(digits) + 1)]


def _nearest(meanings: Sequence[Meaning], name: Name) -> Meaning:
    def distance(meaning: Meaning) -> tuple[bool, bool]:
        return meaning.name.font != name.font, meaning.name.is_bold != name.is_bold

    return min(meanings, key=distance)
