"""What each name has meant, from the first statement on.

Definitions and hypotheses are kept as they were written, with the time at which they were stated, and are
read again when a step needs them. So a later shape, a first definition or `n = d` reaches the statements
before it, while a re-binding does not.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from derive.reader.formula.choices import Ambiguity
from derive.reader.formula.parsing.items import Items, Kind
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.results import Origin

if TYPE_CHECKING:
    from derive.reader.formula.drafting.drafts import Finished

Pinned = Mapping[Ambiguity, int]  # the options of a statement that has only one reading


class Slices(NamedTuple):
    """The name stands for the rows or the columns of a matrix."""

    are_rows: bool
    is_column: bool  # whether the name itself is a column, as x_i is when x_iᵀ are the rows


@dataclass(frozen=True, eq=False)
class Definition:
    body: Items
    when: int
    pinned: Pinned = field(default_factory=dict)
    parameters: tuple[Name, ...] = ()
    squared: tuple[int, ...] = ()  # the parameters that are written as squares, as in L(μ, σ²)
    index: str = ""  # the i of r_i := ...
    slices: Slices | None = None


@dataclass(frozen=True, eq=False)
class Meaning:
    """One binding of a name. With no shape, no definition and no dimension, the name is undeclared."""

    name: Name
    since: int = -1
    tag: str = ""
    sizes: tuple[Syntax, ...] | None = None  # none for a scalar, one for a column, two for a matrix
    definition: Definition | None = None
    is_dimension: bool = False
    is_implied: bool = False  # declared in passing, so that a stated shape is still its first
    randomised: Origin | None = None  # the statement that makes it random
    is_fixed: bool = False  # it is one side of a hypothesis
    doubt: str = ""  # something was said of it that was not read
    origins: tuple[Origin, ...] = ()

    @property
    def is_declared(self) -> bool:
        return self.sizes is not None or self.definition is not None or self.is_dimension

    @property
    def is_random(self) -> bool:
        return self.randomised is not None

    @property
    def is_function(self) -> bool:
        return bool(self.definition and self.definition.parameters)

    @property
    def is_scalar(self) -> bool:
        """Declared to be one. A definition may turn out to be one too."""
        return self.is_dimension or self.sizes == ()

    @property
    def slot(self) -> str:
        return self.name.key + "()" * self.is_function


@dataclass(frozen=True, eq=False)
class Fact:
    """A hypothesis. `form` is a relation sign, a property, or a kind of law."""

    form: str
    parts: tuple[Items, ...]
    when: int
    origin: Origin
    pinned: Pinned = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Table:
    meanings: Mapping[str, tuple[Meaning, ...]] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()
    now: int = 0
    words: frozenset[str] = frozenset()  # the names of several letters
    # Symbols, definitions and facts that read the same in every step. It only grows, and only saves time.
    finished: dict[Meaning | Fact, Finished] = field(default_factory=dict)
    _undeclared: dict[str, Meaning] = field(default_factory=dict)

    def declared(self, name: Name, when: int, *, suffix: str = "") -> Meaning | None:
        """The binding in force. A twin in another font serves, unless this font has its own."""
        earlier = [m for m in self.meanings.get(name.key + suffix, ()) if m.is_declared and m.since <= when]
        return _nearest(earlier[::-1], name)

    def function(self, name: Name, when: int) -> Meaning | None:
        return self.declared(name, when, suffix="()")

    def first(self, name: Name) -> Meaning:
        """What the name meant before any declaration: its first one, or nothing."""
        if bindings := self.meanings.get(name.key):
            return (
                bindings[0] if not bindings[0].is_declared else _nearest(list(bindings), name) or bindings[0]
            )
        return self._undeclared.setdefault(name.key, Meaning(name))

    def meaning(self, name: Name, when: int) -> Meaning:
        return self.declared(name, when) or self.first(name)

    def dimension(self, name: Name, when: int) -> Meaning:
        """What the name means in a size, where a vector of the same name does not hide a dimension."""
        meaning = self.meaning(name, when)
        earlier = [m for m in self.meanings.get(name.key, ()) if m.is_dimension and m.since <= when]
        return earlier[-1] if earlier else meaning

    @cached_property
    def all(self) -> tuple[Meaning, ...]:
        return tuple(meaning for bindings in self.meanings.values() for meaning in bindings)

    @cached_property
    def index_letters(self) -> frozenset[str]:
        return frozenset(m.definition.index for m in self.all if m.definition and m.definition.index)

    def bound(self, meaning: Meaning) -> Table:
        """With a new binding of the name. Earlier statements keep the old one."""
        bindings = self.meanings.get(meaning.slot, ())
        serial = 1 + sum(m.name.latex == meaning.name.latex or not m.is_declared for m in bindings)
        meaning = replace(meaning, since=self.now, tag=str(serial) if serial > 1 else "")
        table = self._with(meaning, (*bindings, meaning))
        table.finished.update(self.finished)
        return table

    def amended(self, old: Meaning, new: Meaning) -> Table:
        """With more known about a binding. Earlier statements learn it too."""
        if new.is_declared and not old.is_declared:
            if old not in self.meanings.get(old.slot, ()):
                return self.bound(new)
            new = replace(new, since=self.now)
        bindings = self.meanings.get(old.slot) or (old,)
        return self._with(new, tuple(new if meaning is old else meaning for meaning in bindings))

    def with_fact(self, fact: Fact) -> Table:
        return replace(self, facts=(*self.facts, fact), finished=dict(self.finished))

    def without_fact(self, fact: Fact) -> Table:
        return replace(self, facts=tuple(other for other in self.facts if other is not fact))

    def later(self) -> Table:
        return replace(self, now=self.now + 1)

    def _with(self, meaning: Meaning, bindings: tuple[Meaning, ...]) -> Table:
        head = meaning.name.head
        words = self.words | {head.text} if head.kind is Kind.WORD else self.words
        return replace(self, meanings={**self.meanings, meaning.slot: bindings}, words=words, finished={})


def _nearest(meanings: list[Meaning], name: Name) -> Meaning | None:
    def distance(meaning: Meaning) -> tuple[bool, bool]:
        return meaning.name.font != name.font, meaning.name.is_bold != name.is_bold

    return min(meanings, key=distance, default=None)
