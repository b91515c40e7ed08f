"""What the symbols stand for as a document goes on: the scope, and what the text says beyond it."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from typing import TypeVar

from derive.reader.formats.outline import Note
from derive.reader.formula import FormulaError, Link, Origin, Scope, Target, Unreadable
from derive.reader.roles.conditions import Premise
from derive.reader.roles.contexts import Context
from derive.reader.roles.quoting import origin_of, written
from derive.reader.roles.steps import Role, Step
from derive.reader.tokens import Token, spell, tokenize

Entry = TypeVar("Entry")
_MOST_ABBREVIATIONS = 8  # that one step is checked under
_SCRIPTED_SIGN = re.compile(r"[_^]\{?(\*|\\[a-z]+)")
_OPERAND = r"[^-+*(),]+"
_OPERATION = re.compile(
    rf"{_OPERAND}(\*|\\(?:ast|star|circ|odot|otimes|cdot|times)\b){_OPERAND}"
    rf"|(?:\\left)?(\\langle){_OPERAND},{_OPERAND}\\rangle"
)


class Bindings:
    def __init__(self) -> None:
        self.scope = Scope()
        # Each of these is by name, and holds until a statement or a display binds that name.
        self._gaps: dict[str, str] = {}  # what was said of its value and not read
        self._laws: dict[str, str] = {}  # the same, of its distribution
        self._possible: dict[str, Link] = {}  # an equation such as Σ⁻¹ = ..., which may be meant to define it
        self._abbreviations: dict[str, Link] = {}  # what the prose says that an undeclared name stands for
        self._displayed: dict[str, Step] = {}  # the step that defined it, where no statement did
        self._cases: dict[str, tuple[Step, Context]] = {}  # the same, if its value is only a special case
        self._bodies: set[tuple[str, str]] = set()  # each name that a display has defined, and as what
        self._recent: set[str] = set()  # the names that a display of this section defined
        self._notations: dict[str, Step] = {}  # by operator

    def note_operator(self, step: Step) -> None:
        """Remember a definition such as `A * B := ...`, which may give a known sign another meaning."""
        if match := _OPERATION.fullmatch(spell(step.link.lhs)):
            self._notations[match[1] or match[2]] = step

    def notations_in(self, link: Link) -> tuple[Step, ...]:
        """The definitions of the operators in a link. A star in a script is none."""
        if not self._notations:
            return ()
        text = _SCRIPTED_SIGN.sub("", f"{spell(link.lhs)} {spell(link.rhs)}")
        return tuple(
            step
            for sign, step in self._notations.items()
            if re.search(rf"{re.escape(sign)}(?!(?<=\w)[a-z])", text)
        )

    def end_section(self) -> None:
        self._recent.clear()

    def is_old(self, target: Target) -> bool:
        return target.name not in self._recent

    def was_defined_as(self, target: Target, body: Sequence[Token]) -> bool:
        return (target.name, spell(body)) in self._bodies

    def is_displayed(self, target: Target) -> bool:
        return target.name in self._displayed

    def chains_behind(self, names: Iterable[str]) -> tuple[Step, ...]:
        """The definitions of these symbols that start a longer chain."""
        return tuple(step for step in _about(names, self._displayed) if step.after)

    def note_case(self, name: str, step: Step, context: Context) -> None:
        self._cases[name] = step, context

    def past_cases(self, names: Iterable[str], contexts: Sequence[Context]) -> tuple[Step, ...]:
        return tuple(step for step, context in _about(names, self._cases) if context not in contexts)

    def note_gap(self, name: str, why: str) -> None:
        self._gaps[name] = why

    def gaps_about(self, names: Iterable[str]) -> tuple[str, ...]:
        return _about(names, self._gaps)

    def note_unread_law(self, name: str, why: str) -> None:
        self._laws[name] = why

    def unread_laws(self, names: Iterable[str]) -> tuple[str, ...]:
        return _about(names, self._laws)

    def note_possible_definition(self, name: str, step: Step) -> None:
        if Premise.of(step.link, step.scope).is_clear:
            self._possible[name] = step.link
        else:
            self.note_gap(name, f"line {step.span.line} may define {name}")

    def possible_definitions(self, names: Iterable[str]) -> tuple[Link, ...]:
        return _about(names, self._possible)

    def note_abbreviations(self, links: Iterable[Link]) -> None:
        for link in links:
            name = self.scope.target(link.lhs) if link.sign == "=" else None
            if name and not (name.declared or name.fixed):
                self._abbreviations[name.name] = link

    def drop_abbreviations(self, symbols: Iterable[Sequence[Token]]) -> None:
        for name in filter(None, map(self.scope.target, symbols)):
            self._abbreviations.pop(name.name, None)

    def abbreviations(self, names: Iterable[str]) -> list[Link]:
        """Those of these names, each after the abbreviations that it is made of."""
        waiting, found = deque(names), dict[str, Link]()
        while waiting and len(found) < _MOST_ABBREVIATIONS:
            if (name := waiting.popleft()) in self._abbreviations and name not in found:
                found[name] = self._abbreviations[name]
                waiting += self.scope.mentions(found[name].rhs)
        return list(reversed(found.values()))

    def _bind(self, name: str, *, is_anew: bool) -> None:
        """Forget what the text has said of a name, and what it has made from the name's old meaning."""
        for table in (
            self._gaps,
            self._laws,
            self._possible,
            self._abbreviations,
            self._displayed,
            self._cases,
        ):
            table.pop(name, None)
        for links in (self._possible, self._abbreviations) if is_anew else ():
            for stale in [key for key, link in links.items() if name in self.scope.mentions(link.rhs)]:
                del links[stale]

    def state(self, note: Note) -> list[str]:
        """Add a statement, and give the names that it binds anew. Raises `FormulaError`."""
        origin, before = Origin(note.span.text, note.span), self.scope
        try:
            if note.problem:
                raise Unreadable(note.problem, note.span)
            self.scope = before.state(note.tokens, origin)
        except FormulaError:
            self.scope = before.doubt(note.tokens, origin)
            raise
        binder = next((index for index, token in enumerate(note.tokens) if token.text in (":", r"\in")), 0)
        if not binder:
            return []
        names, defines = self.scope.mentions(note.tokens[:binder]), note.tokens[binder].text == ":"
        rebound = []
        for name in names[:1] if defines else names:  # the others in f(x) := ... are parameters
            target = before.target(tokenize(name))
            is_anew = bool(target and (target.fixed if defines else target.declared))
            self._bind(name, is_anew=is_anew)
            rebound += [name] if is_anew else []
        return rebound

    def define(self, step: Step, target: Target, name: Sequence[Token], body: Sequence[Token]) -> bool:
        """Carry out the definition that a step makes, if it can be read. Its doubts pass to the symbol."""
        try:
            _require_whole(step)
            self.scope = self.scope.define(name, body, origin_of(Link(name, ":=", body), step.span))
        except FormulaError as error:
            step.refuse(error)
            if not target.fixed:
                self.note_gap(
                    target.name, f"the definition of {target.name} on line {step.span.line} was not read"
                )
            return False
        step.cast(Role.ASSUMED, f"the definition of {written(name)}")
        lifted = self._gaps.get(target.name)
        self._bind(target.name, is_anew=target.fixed)
        self._displayed[target.name] = step
        self._recent.add(target.name)
        self._bodies.add((target.name, spell(body)))
        for law in step.unread_laws[:1]:
            self.note_unread_law(target.name, law)
        if doubt := next((each for each in (*step.doubts, *step.gaps) if each != lifted), None):
            self.note_gap(target.name, doubt)
        return True

    def assume(self, step: Step) -> None:
        link = step.link
        tokens = [*link.lhs, Token(link.sign, step.span), *link.rhs]
        try:
            _require_whole(step)
            is_law = link.sign == r"\sim"
            self.scope = (
                self.scope.state(tokens, step.origin) if is_law else self.scope.assume(link, step.origin)
            )
        except FormulaError as error:
            step.refuse(error)
            self.scope = self.scope.doubt(tokens, step.origin)
        else:
            step.cast(Role.ASSUMED, "a hypothesis, at the author's word")


def _require_whole(step: Step) -> None:
    if step.caveat:
        raise Unreadable(step.caveat, step.span)


def _about(names: Iterable[str], table: dict[str, Entry]) -> tuple[Entry, ...]:
    return tuple(table[name] for name in dict.fromkeys(names) if name in table)
