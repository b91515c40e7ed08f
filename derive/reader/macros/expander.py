"""Expanding macros and conditionals, within a budget."""

import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from functools import cache

from derive.reader import limits
from derive.reader.macros.definitions import DEFINERS, NO_VALUE, TRUE, Macro, texts
from derive.reader.macros.predefined import PREDEFINED
from derive.reader.macros.stream import MacroError, Stream, word
from derive.reader.tokens import Span, Token, scan, tokenize, without_comments

# Style files redefine these for their looks. The reader needs their standard meaning.
_RESERVED = re.compile(
    r"\\(begin|end|\[|\]|\(|\)|\\|left|right|label|tag|text|frac|input|include|par|quad|qquad|item|(eq)?ref"
    r"|(sub)*section|chapter|(begin|end)\{(equation|align|gather|multline|eqnarray|[pb]?matrix|document)\*?\})"
)
_CONDITIONAL = re.compile(
    r"\\if(?!f$|thenelse$|(str|def)?empty$|blank$|(n?str)equal$|toggle$|bool$)[a-zA-Z@]*"
)
_CHOICE = re.compile(r"\\If(Value|NoValue|Boolean|Blank)(TF|T|F)")
_MARGIN_NOTE = re.compile("margin(tag|note|par|comment)|sidenote|footnote|todo", re.IGNORECASE)
OPENED, CLOSED = r"\opened ", r"\closed "  # with its name, these mark an environment that was expanded
_BRACES = {r"\bgroup": "{", r"\egroup": "}"}
_PRIMITIVES = {*_BRACES, r"\begin", r"\end", r"\csname", r"\expandafter"}


class Macros:
    """The macros of one document, and the work that they have caused."""

    def __init__(self, predefined: dict[str, Macro] | None = None) -> None:
        self.own: dict[str, Macro] = {}
        self.table = ChainMap(self.own, _predefined() if predefined is None else predefined)
        self.theorems: dict[str, list[Token]] = {}  # the title that each environment prints
        self.runaways: set[str] = set()
        self.work = 0


class ExpansionError(MacroError):
    def __init__(self, name: Token, cause: str) -> None:
        super().__init__(f"{name.text} was not expanded: {cause}")
        self.span = name.span


class Runaway(ExpansionError):
    """A macro went past a limit."""


class Expander:
    """Gives the tokens of a text with its macros expanded, and learns the definitions that it meets."""

    def __init__(self, text: Span | Sequence[Token], macros: Macros, *, in_math: bool = False) -> None:
        self.stream = Stream(text)
        self.macros = macros
        self.in_math = in_math
        self._decided: list[bool] = []  # for each open conditional, whether we know which branch holds
        self._origin: Token | None = None  # the call in the text that the pending tokens came from
        self._work_before = self._fresh_before = self._depth = 0

    def __iter__(self) -> Iterator[Token]:
        return iter(self.next, None)

    def next(self) -> Token | None:
        """The next token that is no macro. After an `ExpansionError`, reading can go on."""
        stream = self.stream
        while True:
            stream.taken.clear()
            from_text = not stream.pending
            token = stream.pop()
            if token is None or token.text[0] != "\\":
                return token
            if from_text or self._origin is None or token.span.start >= self._origin.span.end:
                self._origin = token
                self._work_before, self._fresh_before = self.macros.work, stream.fresh_count
            try:
                kept = self._step(token)
            except Runaway:
                origin = self._origin.span
                if self.macros.work > self._work_before:
                    stream.pending = [t for t in stream.pending if not _covers(t.span, origin)]
                raise
            except MacroError as error:
                self.macros.work += len(stream.taken)
                self._work_before += len(stream.taken)
                stream.rewind(1)
                raise ExpansionError(token, str(error)) from error
            if kept:
                return kept

    def _step(self, token: Token) -> Token | None:
        """Carry out one command, or else return it."""
        stream, table, name = self.stream, self.macros.table, token.text
        if name in (r"\begin", r"\end"):
            count = len(stream.taken)
            if (key := f"{name}{{{word(stream.argument())}}}") in table:
                name = key
            else:
                stream.rewind(count)
        if macro := table.get(name):
            if not macro.is_alias:
                self._spend(0)
                expansion = macro.call(token, stream)
                if name.startswith(r"\begin{") and not self.in_math:
                    expansion.insert(0, Token(OPENED + name[7:-1], token.span))
                elif name.startswith(r"\end{") and not self.in_math:
                    expansion.append(Token(CLOSED + name[5:-1], token.span))
                is_note = self.in_math and _MARGIN_NOTE.search(name)
                self._emit(_as_remark(token, stream.taken[1:]) if is_note else expansion)
                return None
            name = macro.body[0]
            token = Token(name, token.span)
        if name in DEFINERS:
            self._spend(0)
            self._define(name)
        elif name in _BRACES:
            return Token(_BRACES[name], token.span)
        elif name == r"\csname":
            self._emit([Token("\\" + (word(stream.until(r"\endcsname")) or "relax"), token.span)])
        elif name == r"\expandafter":
            self._expand_after()
        elif (branch := self._choose(name)) is not None:
            self._emit(branch)
        elif not self._branch(name):
            return token
        return None

    def _emit(self, tokens: Sequence[Token]) -> None:
        self._spend(len(tokens) + 1)
        self.stream.push(tokens)

    def _spend(self, work: int) -> None:
        macros, origin = self.macros, self._origin
        if origin is None:
            return
        macros.work += work
        allowed = limits.TOKENS_PER_CALL + 20 * (self.stream.fresh_count - self._fresh_before)
        if macros.work > limits.TOKENS_PER_DOCUMENT:
            raise Runaway(
                origin, f"the macros of this document made over {limits.TOKENS_PER_DOCUMENT:,} tokens"
            )
        if origin.text in macros.runaways or macros.work - self._work_before > allowed:
            if origin.text in macros.own:
                macros.runaways.add(origin.text)
            raise Runaway(
                origin, f"it calls itself without end, or makes over {limits.TOKENS_PER_CALL:,} tokens"
            )

    def _define(self, command: str) -> None:
        for name, macro in DEFINERS[command](self.stream, self.macros.table).items():
            is_kept = command.lower().startswith(r"\provide") and name in self.macros.own
            if not is_kept and not _RESERVED.fullmatch(name):
                self.macros.own[name] = macro
                self.macros.runaways.discard(name)

    def _expand_after(self) -> None:
        first, second = self.stream.token(), self.stream.token()
        if self._depth >= limits.NESTING:
            raise MacroError("it is nested too deeply")
        self._depth += 1
        try:
            kept = second if second.text in DEFINERS else self._step(second)
        finally:
            self._depth -= 1
        self._emit([first, kept] if kept else [first])

    def _choose(self, name: str) -> list[Token] | None:
        """The branch that a command such as `\\IfValueTF{test}{yes}{no}` selects."""
        stream = self.stream
        if choice := _CHOICE.fullmatch(name):
            test = word(stream.argument())
            outcomes = {"Value": test != NO_VALUE, "NoValue": test == NO_VALUE, "Boolean": test == TRUE}
            holds, letters = outcomes.get(choice[1], not test), choice[2]
        elif name in (r"\ifstrempty", r"\ifblank"):
            holds, letters = not word(stream.argument()), "TF"
        elif name == r"\ifthenelse":
            count = len(stream.taken)
            test = word(stream.argument())
            sides = re.fullmatch(r"\\equal\s*\{(.*)\}\s*\{([^{}]*)\}|\\isempty\s*\{(.*)\}", test)
            if sides is None:
                stream.rewind(count)
                return None
            holds, letters = (sides[1] or sides[3] or "") == (sides[2] or ""), "TF"
        else:
            return None
        branches = {letter: stream.argument() for letter in letters}
        return branches.get("T" if holds else "F", [])

    def _branch(self, name: str) -> bool:
        """Follow `\\if`, `\\else` and `\\fi`. After an unknown test they stay, with both branches."""
        if name in (r"\else", r"\fi"):
            if not self._decided or not self._decided[-1]:
                del self._decided[len(self._decided) - (name == r"\fi") :]
                return False
            if name == r"\else":
                self._skip_branch()
            self._decided.pop()
            return True
        if not _CONDITIONAL.fullmatch(name):
            return False
        holds = self._test(name)
        if holds is not False or self._skip_branch() == r"\else":
            self._decided.append(holds is not None)
        return holds is not None

    def _test(self, name: str) -> bool | None:
        stream, table = self.stream, self.macros.table
        if name == r"\ifx":
            first, second = stream.token().text, stream.token().text
            if {first, second} & {r"\undefined", r"\@undefined"}:
                return first not in self.macros.own and second not in self.macros.own
            return (table.get(first) or first) == (table.get(second) or second)
        if name == r"\ifdefined":
            return stream.token().text in self.macros.own
        if name == r"\if":
            count = len(stream.taken)
            pair = texts([stream.token(), stream.token()])
            if all(len(text) == 1 or text == r"\relax" for text in pair):
                return len(set(pair)) == 1
            stream.rewind(count)
            return False if pair[:1] == ("0",) else None
        return {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": self.in_math}.get(name)

    def _skip_branch(self) -> str:
        """Skip to this conditional's `\\else` or `\\fi`, and say which it was."""
        self._spend(0)
        depth = 0
        for token in self.stream.search():
            if depth == 0 and token.text in (r"\else", r"\fi"):
                return token.text
            depth += bool(_CONDITIONAL.fullmatch(token.text)) - (token.text == r"\fi")
        raise MacroError(r"its \fi is missing")


def _as_remark(call: Token, arguments: Sequence[Token]) -> list[Token]:
    """A note in the margin gives the reason for its row, however the macro places it on the page."""
    opening, closing = (
        [Token(t.text, call.span) for t in tokenize(text)] for text in (r"\quad\text{(", ")}")
    )
    return [*opening, *arguments, *closing]


def _covers(span: Span, call: Span) -> bool:
    return span.source is call.source and span.start <= call.start < span.end


@cache
def _predefined() -> dict[str, Macro]:
    macros = Macros({})
    list(Expander(tokenize(PREDEFINED), macros))
    return macros.own


def expand(text: Span | Sequence[Token], macros: Macros | None = None) -> list[Token]:
    """A formula with its macros expanded. Raises `ExpansionError`."""
    tokens = list(scan(text)) if isinstance(text, Span) else text
    table = macros.table if macros else _predefined()
    if any(name in table or _is_primitive(name) for name in {t.text for t in tokens if t.text[0] == "\\"}):
        return without_comments(Expander(text, macros or Macros(), in_math=True))
    return without_comments(tokens)


def _is_primitive(name: str) -> bool:
    """Whether the expander itself may act on this command."""
    return name in DEFINERS or name in _PRIMITIVES or name.startswith((r"\if", r"\If"))
