"""Following `\\if`, `\\else` and `\\fi`."""

from pathlib import PurePath
from typing import NamedTuple

from derive.reader.macros.conditionals import (
    PRIMITIVE_TEST,
    ExpanderView,
    decide,
    is_conditional,
    number,
    skip_branch,
)
from derive.reader.macros.definitions import UndecidedBranch
from derive.reader.macros.stream import MacroError
from derive.reader.tokens import Token


class _Branch(NamedTuple):
    doubt: UndecidedBranch | None  # its own, or that of one around it
    reads_all: bool  # whether the branches after this one are read too


def doubt_about(token: Token) -> UndecidedBranch:
    place = f"{PurePath(token.span.file).name}:{token.span.line}"
    return UndecidedBranch(f"it depends on {token.text} at {place}, which could not be decided")


class Branches:
    """The open conditionals. If one is undecided, prose keeps all its branches, and a formula the first."""

    def __init__(self, context: ExpanderView) -> None:
        self._context = context
        self.open: list[_Branch] = []

    @property
    def doubt(self) -> UndecidedBranch | None:
        return self.open[-1].doubt if self.open else None

    def follow(self, token: Token) -> bool:
        """Carry out this command if it is part of a conditional."""
        context, name = self._context, token.text
        if name in (r"\else", r"\or", r"\fi"):
            if not self.open:
                return name != r"\or"
            self._leave(name)
            return True
        if is_negated := name == r"\unless":
            token = context.stream.token()
            if (switch := context.macros.get(token.text)) and switch.is_alias and not switch.doubt:
                token = Token(switch.body[0], token.span)
        elif not is_conditional(name, context.stream, context.macros) or not self._has_end(name):
            return False
        context.spend(1)
        if token.text == r"\ifcase":
            self._enter_case(number(context), token)
        else:
            holds = decide(token, context)
            self.enter(None if holds is None else holds != is_negated, token)
        return True

    def _has_end(self, name: str) -> bool:
        r"""Whether a `\fi` closes this command. In an undecided branch, that is assumed."""
        stream, count = self._context.stream, len(self._context.stream.taken)
        if not PRIMITIVE_TEST.fullmatch(name) and not self.doubt:
            try:
                self._skip()
            except MacroError:
                self._context.macros.no_conditionals.add(name)
            self._context.spend((len(stream.taken) - count) // 2)
            stream.rewind(count)
        return name not in self._context.macros.no_conditionals

    def enter(self, holds: bool | None, test: Token) -> None:
        context, doubt = self._context, self.doubt
        if holds is None:
            context.met = doubt = doubt_about(test)
        if holds is not False or self._skip(r"\else") == r"\else":
            self.open.append(_Branch(doubt, reads_all=holds is None and not context.in_math))

    def _enter_case(self, case: int | None, test: Token) -> None:
        ending = r"\or"
        while case and ending == r"\or":
            ending, case = self._skip(r"\or", r"\else"), case - 1
        if ending != r"\fi":
            self.enter(None if case is None else True, test)

    def _leave(self, command: str) -> None:
        doubt, reads_all = self.open.pop()
        if command == r"\fi":
            return
        if doubt and reads_all and not self._context.in_math:
            self.open.append(_Branch(UndecidedBranch(doubt.reason), reads_all))
        else:
            self._skip()

    def _skip(self, *endings: str) -> str:
        return skip_branch(self._context.stream, self._context.macros, *endings)
