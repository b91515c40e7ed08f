"""The open conditions of a document: what the equations after them may rely on."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace

from derive.language import LanguageError, free_indices, free_symbols
from derive.reader.formula import FormulaError, Link, Origin, Scope
from derive.reader.roles.contexts import Context
from derive.reader.roles.quoting import origin_of
from derive.reader.roles.symbols import mentions, unfolded_names
from derive.reader.tokens import Span

_MOST_OPEN = 12
_RECENT = 2  # displays
# What turns the name of an unknown into the name of its solution: a hat, a star, or a word such as "ridge".
_DECORATION = re.compile(
    r"\\(wide)?(hat|tilde)|[_^]\{?(\*|\\star|\\ast)|[_^]\{(\\\w+\{)?[A-Za-z]{2,}\}"
    r"|\\(boldsymbol|mathbf|bm)|[{} ]"
)
_ITERATE = re.compile(r"(\\[a-z]+|[a-z])(_[kt])")
_QUALIFIER = re.compile(r"_([A-Zn]|\\lambda)$")  # as in β̂_R; without the hat it would make a name of its own


def stem(name: str) -> str:
    """What an unknown and its solution have in common."""
    return _DECORATION.sub("", name)


@dataclass(frozen=True)
class Premise:
    """A relation that a step is checked under, though no statement holds it."""

    link: Link
    origin: Origin
    names: tuple[str, ...] = ()  # its symbols, and those of the definitions in it
    doubt: str = ""  # how it may have been misread
    is_unread: bool = False
    is_clear: bool = False  # it was read beyond doubt, and all its symbols are declared
    has_random: bool = False
    has_index: bool = False

    # Its place in a run.
    display: int = 0
    is_recent: bool = False  # one of the last few displays holds it
    is_lasting: bool = False  # a supposition, which no solution ends
    is_passing: bool = False  # a supposition after a mere "if"
    context: Context | None = None  # the theorem, example or case that it was made in
    has_lapsed: bool = False  # the text seems to have left it behind, so it proves nothing
    is_definition: bool = False  # it says what a symbol is, so nothing solves it
    is_stationary: bool = False  # it sets a derivative to zero
    variable: str | None = None  # of that derivative

    @classmethod
    def of(cls, link: Link, scope: Scope, span: Span | None = None, *, doubt: str = "") -> "Premise":
        names = mentions(scope, link.lhs, link.rhs)
        premise = cls(link, origin_of(link, span), tuple(names), doubt)
        try:
            readings = scope.read(link)
            claims = [reading.claim for reading in readings if reading.claim]
            names += [name for claim in claims for name in unfolded_names(scope, claim)]
            has_random = any(each in c.random for c in claims for each in free_symbols(c.unfold(c.statement)))
        except (FormulaError, LanguageError):
            return replace(premise, is_unread=True)
        is_clear = not doubt and not any(reading.doubts for reading in readings)
        has_index = any(free_indices(claim.statement) for claim in claims)
        names = list(dict.fromkeys(names))
        return replace(
            premise, names=tuple(names), is_clear=is_clear, has_random=has_random, has_index=has_index
        )


@dataclass
class Run:
    """Equations that are supposed or being solved, from the first until its unknown stands alone."""

    conditions: list[Premise] = field(default_factory=list)
    latest: Premise | None = None  # the last equation that followed from them

    @property
    def is_solving(self) -> bool:
        return any(not condition.is_lasting for condition in self.conditions)

    @property
    def is_stationary(self) -> bool:
        return any(condition.is_stationary for condition in self.conditions)

    @property
    def has_unread(self) -> bool:
        return any(condition.is_unread and not condition.is_lasting for condition in self.conditions)

    @property
    def _all(self) -> list[Premise]:
        return [*self.conditions, self.latest] if self.latest else self.conditions

    def open(self, condition: Premise) -> None:
        if condition.is_passing and all(each.display < condition.display for each in self.conditions):
            self.end_passing()
        self.conditions = [*self.conditions[1 - _MOST_OPEN :], condition]
        self.latest = None

    def is_recent(self, display: int) -> bool:
        return any(display - premise.display <= _RECENT for premise in self._all)

    def premises(self, display: int) -> tuple[Premise, ...]:
        """The conditions, then the latest equation."""
        return tuple(p if display - p.display <= _RECENT else replace(p, is_recent=False) for p in self._all)

    def is_foreign(self, names: Set[str]) -> bool:
        """Whether a value made of these symbols has nothing to do with the conditions, and so solves none."""
        return bool(names) and all(each.is_clear and names.isdisjoint(each.names) for each in self._all)

    def covers(self, names: Set[str]) -> bool:
        """Whether an equation in these symbols could be one more step towards the solution."""
        return self.is_solving and all(map(self.unknown_behind, names))

    def unknown_behind(self, name: str) -> str | None:
        """The symbol of the conditions that a result with this name gives the value of."""
        names = [each for premise in self._all if not premise.is_definition for each in premise.names]
        if name in names:
            return name
        # The best step α from x_k along p_k is called α_k.
        iterate, variables = _ITERATE.fullmatch(name), [condition.variable for condition in self.conditions]
        if iterate and iterate[1] in variables and any(each.endswith(iterate[2]) for each in names):
            return iterate[1]
        plain = stem(name)
        stems = (plain, _QUALIFIER.sub("", plain)) if re.search(r"hat|\*|star|ast", name) else (plain,)
        return next(
            (each for known in stems for each in names if self.is_solving and stem(each) == known), None
        )

    def solve(self, name: str, scope: Scope) -> None:
        """End the condition that this unknown answers. The others of a system stay open."""
        open_ones = [condition for condition in self.conditions if not condition.is_lasting]
        variables = [
            scope.derivative_variable(c.link.lhs) or scope.derivative_variable(c.link.rhs) for c in open_ones
        ]
        if name in variables:
            ended = [c for c, variable in zip(open_ones, variables, strict=True) if variable in (name, None)]
        else:
            answered = [condition for condition in open_ones if name in condition.names] or open_ones
            ended = [c for c in open_ones if c is answered[0] or c.display != answered[0].display]
        self.conditions = [c for c in self.conditions if not any(c is other for other in ended)]
        self.latest = None

    def end_section(self) -> None:
        """Only what the text supposes, and was read beyond doubt, goes on into the next section."""
        self.conditions = [
            condition for condition in self.conditions if condition.is_lasting and condition.is_clear
        ]
        self.latest = None
        self.end_passing()

    def end_passing(self) -> None:
        """An "if" lasts until the next one, or to the end of its section or slide."""
        self.conditions = [replace(c, context=None) if c.is_passing else c for c in self.conditions]

    def move_to(self, contexts: Sequence[Context]) -> None:
        """What was made in another context lapses. A proof brings its theorem's hypotheses back."""
        self.conditions = [replace(c, has_lapsed=c.context not in contexts) for c in self.conditions]
        if self.latest and self.latest.context not in contexts:
            self.latest = replace(self.latest, has_lapsed=True)

    def forget(self, names: Sequence[str]) -> None:
        """Drop what speaks of symbols that have been bound anew."""
        self.conditions = [c for c in self.conditions if not any(name in c.names for name in names)]
        if not self.conditions or (self.latest and any(name in self.latest.names for name in names)):
            self.latest = None
