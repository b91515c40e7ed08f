"""The entries of the symbol table: what is declared of one name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from derive.reader.doubts import Doubt
from derive.reader.formula.choices import Ambiguity
from derive.reader.formula.parsing.items import Items
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.results import StatementOrigin, Usage

NO_USAGE = Usage(0)

Pinned = Mapping[Ambiguity, int]  # the choices on which all valid readings of a statement agree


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


@dataclass(eq=False, slots=True)
class SymbolInfo:
    """One binding of a name. With no shape, no definition and no dimension, the name is undeclared.

    Once it is in a table it never changes: `Table.amend` replaces it.
    """

    name: Name
    since: int = -1
    tag: str = ""
    sizes: tuple[Syntax, ...] | None = None  # () for a scalar, one for a column, two for a matrix
    definition: Definition | None = None
    is_abstract: bool = False  # a function with no definition; `sizes` are those of its values
    domain: tuple[tuple[Syntax, ...], ...] | None = None  # the sizes of its arguments, if they are stated
    is_dimension: bool = False
    is_integer: bool = False
    is_natural: bool = False  # as a whole number it starts at 0
    is_implied: bool = False  # declared by `λ > 0` or the like; a later shape amends it
    randomised: StatementOrigin | None = None  # the statement that makes it random
    is_fixed: bool = False  # it is one side of a hypothesis
    doubt: Doubt | None = None  # for example, that a statement about it was not read
    origins: tuple[StatementOrigin, ...] = ()
    usage: Usage = NO_USAGE
    is_listed: bool = False  # it is known from prose, which may not say that it is random

    @property
    def is_declared(self) -> bool:
        return self.sizes is not None or self.definition is not None or self.is_dimension or self.is_abstract

    @property
    def is_random(self) -> bool:
        return self.randomised is not None

    @property
    def may_be_random(self) -> bool:
        """Whether nothing says if it is random or fixed."""
        is_open = self.is_listed or self.doubt is not None or not self.is_declared
        is_settled = self.is_random or self.definition or self.is_dimension or Usage.FIXED in self.usage
        return is_open and not is_settled

    @property
    def seems_random(self) -> bool:
        return Usage.RANDOM in self.usage and self.may_be_random

    @property
    def is_function(self) -> bool:
        return bool(self.definition and self.definition.parameters)

    @property
    def is_scalar(self) -> bool:
        """Whether it is declared as a scalar. A definition's shape is not looked at."""
        return self.is_dimension or self.sizes == ()

    @property
    def slot(self) -> str:
        return self.name.key + "()" * self.is_function + "→" * self.is_abstract
