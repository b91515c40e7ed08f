"""What the symbols stand for as a document goes on, and of which of them it says more than was read."""

import re
from collections.abc import Sequence

from derive.reader.formats.outline import Note
from derive.reader.formula import FormulaError, Origin, Scope, Target, Unreadable
from derive.reader.roles.steps import Role, Step, written
from derive.reader.tokens import Token, spell, tokenize

_SCRIPTED_SIGN = re.compile(r"[_^]\{?(\*|\\[a-z]+)")
_OPERAND = r"[^-+*(),]+"
_OPERATION = re.compile(
    rf"{_OPERAND}(\*|\\(?:ast|star|circ|odot|otimes|cdot|times)\b){_OPERAND}"
    rf"|(?:\\left)?(\\langle){_OPERAND},{_OPERAND}\\rangle"
)


class Bindings:
    def __init__(self) -> None:
        self.scope = Scope()
        self._doubts: dict[str, str] = {}  # by name: why a step with this symbol must raise no alarm
        self._displayed: dict[str, Step] = {}  # the names that a display defined, and not a statement
        self._recent: set[str] = set()  # those of them that this section defined
        self._notations: dict[str, Step] = {}  # by operator

    def note_operator(self, step: Step) -> None:
        """Remember a definition such as `A * B := ...`, which may give a known sign another meaning."""
        if match := _OPERATION.fullmatch(spell(step.link.lhs)):
            self._notations[match[1] or match[2]] = step

    def notations_in(self, *sides: Sequence[Token]) -> tuple[Step, ...]:
        """The definitions of the operators in these sides. A star in a script is none."""
        if not self._notations:
            return ()
        text = _SCRIPTED_SIGN.sub("", " ".join(map(spell, sides)))
        return tuple(
            step
            for sign, step in self._notations.items()
            if re.search(rf"{re.escape(sign)}(?!(?<=\w)[a-z])", text)
        )

    def end_section(self) -> None:
        self._recent.clear()

    def is_old(self, target: Target) -> bool:
        return target.name not in self._recent

    def is_displayed(self, target: Target) -> bool:
        return target.name in self._displayed

    def chains_behind(self, *sides: Sequence[Token]) -> tuple[Step, ...]:
        """The definitions of these symbols that start a longer chain."""
        starts = {name: step for name, step in self._displayed.items() if step.after}
        names = [name for side in sides for name in self.scope.mentions(side)] if starts else []
        return tuple(starts[name] for name in dict.fromkeys(names) if name in starts)

    def doubts_about(self, *sides: Sequence[Token]) -> list[str]:
        names = [name for side in sides for name in self.scope.mentions(side)] if self._doubts else []
        return [self._doubts[name] for name in names if name in self._doubts]

    def cast_doubt(self, name: str, why: str) -> None:
        """Until the symbol is defined or declared."""
        self._doubts[name] = why

    def state(self, note: Note) -> tuple[str, ...]:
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
        defines = bool(binder) and note.tokens[binder].text == ":"
        rebound = []
        for name in self.scope.mentions(note.tokens[:binder])[: 1 if defines else None] if binder else ():
            self._doubts.pop(name, None)
            self._displayed.pop(name, None)
            if (target := before.target(tokenize(name))) and (target.fixed if defines else target.declared):
                rebound.append(name)
        return tuple(rebound)

    def define(self, step: Step, target: Target, name: Sequence[Token], body: Sequence[Token]) -> None:
        """Carry out the definition that a step makes. Doubts about the step pass to the symbol."""
        try:
            self.scope = self.scope.define(
                name, body, Origin(f"{written(name)} := {written(body)}", step.span)
            )
        except FormulaError as error:
            step.refuse(error)
            self.cast_doubt(
                target.name, f"the definition of {target.name} on line {step.span.line} was not read"
            )
            return
        step.role, step.message = Role.ASSUMED, f"the definition of {written(name)}"
        self._displayed[target.name] = step
        self._recent.add(target.name)
        lifted = self._doubts.pop(target.name, None)
        if doubt := next((doubt for doubt in step.doubts if doubt != lifted), None):
            self.cast_doubt(target.name, doubt)

    def assume(self, step: Step) -> None:
        link = step.link
        tokens = [*link.lhs, Token(link.sign, step.span), *link.rhs]
        try:
            is_law = link.sign == r"\sim"
            self.scope = (
                self.scope.state(tokens, step.origin) if is_law else self.scope.assume(link, step.origin)
            )
        except FormulaError as error:
            step.refuse(error)
            self.scope = self.scope.doubt(tokens, step.origin)
        else:
            step.role, step.message = Role.ASSUMED, "a hypothesis, at the author's word"
