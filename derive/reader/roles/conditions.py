"""The open conditions of a document: what the equations after them may rely on."""

import re
from dataclasses import dataclass, field, replace

from derive.language import LanguageError, Random, free_symbols
from derive.reader.formula import FormulaError, Link, Origin, Scope
from derive.reader.tokens import tokenize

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
    return _DECORATION.sub("", name)


def is_fixed(name: str, scope: Scope) -> bool:
    target = scope.target(tokenize(name))
    return target is None or target.fixed


@dataclass(frozen=True)
class Premise:
    link: Link
    origin: Origin
    display: int
    names: tuple[str, ...]  # its symbols, and those of the definitions in it
    is_lasting: bool = False  # a supposition, which no solution ends
    is_definition: bool = False  # it says what a symbol is, so nothing solves it
    is_stationary: bool = False  # it sets a derivative to zero
    variable: str | None = None  # of that derivative
    doubt: str = ""
    is_unread: bool = False
    is_clear: bool = False  # it was read, and all its symbols are declared
    is_recent: bool = True
    has_random: bool = False

    @classmethod
    def of(cls, link: Link, origin: Origin, display: int, scope: Scope, *, doubt: str = "") -> "Premise":
        names = [*scope.mentions(link.lhs), *scope.mentions(link.rhs)]
        has_random = False
        try:
            readings = scope.read(link)
            for claim in filter(None, (reading.claim for reading in readings)):
                symbols = free_symbols(claim.unfold(claim.statement))
                names += [name for symbol in symbols for name in scope.mentions(tokenize(symbol.name))]
                random = free_symbols(*(given for given in claim.given if isinstance(given, Random)))
                has_random |= any(symbol in random for symbol in symbols)
        except (FormulaError, LanguageError):
            return cls(link, origin, display, tuple(names), doubt=doubt, is_unread=True)
        is_clear = not doubt and not any(reading.doubts for reading in readings)
        return cls(
            link,
            origin,
            display,
            tuple(dict.fromkeys(names)),
            doubt=doubt,
            is_clear=is_clear,
            has_random=has_random,
        )


@dataclass
class Run:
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

    def open(self, condition: Premise) -> None:
        self.conditions = [*self.conditions[1 - _MOST_OPEN :], condition]
        self.latest = None

    def is_recent(self, display: int) -> bool:
        return any(display - premise.display <= _RECENT for premise in self.premises(display))

    def premises(self, display: int) -> tuple[Premise, ...]:
        """The conditions, then the latest equation."""
        found = (*self.conditions, self.latest) if self.latest else self.conditions
        return tuple(p if display - p.display <= _RECENT else replace(p, is_recent=False) for p in found)

    def is_foreign(self, names: tuple[str, ...]) -> bool:
        """Whether a value made of these symbols has nothing to do with the conditions, and so solves none."""
        own, premises = set(names) - {"I"}, self.premises(0)
        return len(own) > 1 and all(each.is_clear and own.isdisjoint(each.names) for each in premises)

    def unknown_behind(self, name: str) -> str | None:
        """The symbol of the conditions that a result with this name gives the value of."""
        names = [each for premise in self.premises(0) if not premise.is_definition for each in premise.names]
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
        self.conditions = [
            condition for condition in self.conditions if condition.is_lasting and condition.is_clear
        ]
        self.latest = None

    def forget(self, names: tuple[str, ...]) -> None:
        """Drop what speaks of symbols that have been bound anew."""
        self.conditions = [c for c in self.conditions if not any(name in c.names for name in names)]
        if not self.conditions or (self.latest and any(name in self.latest.names for name in names)):
            self.latest = None
