"""Taking tokens, groups and arguments from the front of a text, without expanding anything."""

import re
from collections.abc import Iterator, Sequence

from derive.reader import limits
from derive.reader.tokens import PARAGRAPH, Source, Span, Token, scan, spell

_LEAST_REACH = 50
_BRACKETS = {"o": "[]", "<": "<>"}
_NOTHING = Source("").whole


class MacroError(ValueError):
    """A macro could not be defined or expanded."""


def is_blank(token: Token) -> bool:
    return token.text == " " or token.text[0] == "%"


def word(tokens: Sequence[Token]) -> str:
    return spell(token for token in tokens if token.text[0] != "%").strip()


class Stream:
    """A text that is being read. Tokens can be put in front of it, and are then read first."""

    def __init__(self, text: Span | Sequence[Token]) -> None:
        self._span = text if isinstance(text, Span) else _NOTHING
        self.pending = [] if isinstance(text, Span) else list(reversed(text))  # the next token is the last
        self.taken: list[Token] = []  # a record, so that a failed macro call can put back what it took
        self._reach = limits.FILE_BYTES
        self._seek(self._span.start)
        self.mark()

    def _seek(self, position: int) -> None:
        self._position = position
        self._fresh = scan(Span(self._span.source, position, self._span.end))
        self._scanned = 0  # how many of the latest tokens came straight from the text

    def pop(self) -> Token | None:
        if self.pending:
            token, self._scanned = self.pending.pop(), 0
            if len(self.pending) < self._floor:
                self._floor -= 1
                self._since_mark.append(token)
        elif (fresh := next(self._fresh, None)) is None:
            return None
        else:
            token, self._position = fresh, fresh.span.end
            self._scanned += 1
        self.taken.append(token)
        return token

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def rewind(self, count: int) -> None:
        """Put back all but the first `count` of the tokens taken. Text goes back as text."""
        taken, first = self.taken, max(count, len(self.taken) - self._scanned)
        # One character such as ² gives several tokens, which only go back together.
        if 0 < first < len(taken) and not self.pending and taken[first - 1].span is not taken[first].span:
            self._seek(taken[first].span.start)
            del taken[first:]
        self.push(taken[count:])
        del taken[count:]

    def mark(self) -> None:
        """Remember what is still to be read, for `restore`."""
        self._marked, self._floor = self._position, len(self.pending)
        self._since_mark: list[Token] = []

    @property
    def read_since_mark(self) -> int:
        return self._position - self._marked + len(self._since_mark)

    def restore(self) -> None:
        """Go back to the mark, and forget the tokens that were put in since."""
        self.pending[self._floor :] = reversed(self._since_mark)
        self.taken.clear()
        self._seek(self._marked)
        self.mark()

    def ahead(self, pattern: re.Pattern[str]) -> Span | None:
        """The characters that match here, unless tokens stand before them."""
        source = self._span.source
        match = None if self.pending else pattern.match(source.text, self._position, self._span.end)
        return Span(source, *match.span()) if match else None

    def characters(self, pattern: re.Pattern[str]) -> Span | None:
        """Take the characters that match here, without making tokens of them."""
        if span := self.ahead(pattern):
            self._seek(span.end)
        return span

    def skip_to_end(self, environment: str) -> bool:
        """Go to the `\\end` of an environment whose text is not TeX, if it has one."""
        while self.pending:
            count = len(self.taken)
            if self._ends(self.pop(), environment):
                self.rewind(count)
                return True
        ending = re.compile(rf"\\end *\{{{re.escape(environment)}\}}")
        match = ending.search(self._span.source.text, self._position, self._span.end)
        self._seek(match.start() if match else self._span.end)
        return bool(match)

    def body(self, environment: str) -> list[Token]:
        """The tokens before the `\\end` of an environment."""
        start = len(self.taken)
        for token in self.search():
            count = len(self.taken) - 1
            if self._ends(token, environment):
                self.rewind(count)
                return self.taken[start:]
        raise MacroError(f"the environment {environment} is never closed")

    def _ends(self, token: Token | None, environment: str) -> bool:
        return token is not None and token.text == r"\end" and self.peek_argument() == environment

    def accept(self, text: str, *, after_blanks: bool = True) -> bool:
        """Take this token if it comes next."""
        count = len(self.taken)
        token = self.pop()
        while after_blanks and token and is_blank(token):
            token = self.pop()
        if token and token.text == text:
            return True
        self.rewind(count)
        return False

    def is_next(self, text: str, *, after_blanks: bool = True) -> bool:
        count = len(self.taken)
        found = self.accept(text, after_blanks=after_blanks)
        self.rewind(count)
        return found

    def token(self) -> Token:
        """The next token that is not blank."""
        while token := self.pop():
            if not is_blank(token):
                return token
        raise MacroError("an argument is missing")

    def argument(self) -> list[Token]:
        """One token, or the inside of a group in braces."""
        token = self.token()
        if token.text in ("}", PARAGRAPH):
            raise MacroError("an argument is missing")
        return self.until("}") if token.text == "{" else [token]

    def peek_argument(self) -> str:
        count = len(self.taken)
        try:
            return word(self.argument())
        except MacroError:
            return ""
        finally:
            self.rewind(count)

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until(closing, nests=opening) if self.accept(opening) else None

    def arguments(self, signature: str) -> list[Token]:
        """Take several, and return the last: `s` is a star, `<` an overlay, `o` optional, `m` mandatory."""
        last: list[Token] = []
        for letter in signature:
            if letter == "s":
                self.accept("*")
            else:
                last = self.argument() if letter == "m" else self.optional(*_BRACKETS[letter]) or []
        return last

    def search(self) -> Iterator[Token]:
        """Yield tokens in search of a closing one. To bound the cost, a failure halves the next limit."""
        count = 0
        while count < self._reach and (token := self.pop()):
            count += 1
            yield token
        self._reach = max(_LEAST_REACH, count // 2)

    def until(self, *ending: str, nests: str = "{") -> list[Token]:
        """The tokens before the first `ending` outside braces, which is taken too."""
        tokens: list[Token] = []
        depth = inner = 0
        for token in self.search():
            tokens.append(token)
            text = token.text
            if depth == 0 and text == ending[-1]:
                if inner == 0 and tuple(t.text for t in tokens[-len(ending) :]) == ending:
                    return tokens[: -len(ending)]
                inner = max(0, inner - 1)
            elif text in "{}":
                depth += 1 if text == "{" else -1
                if depth < 0:
                    break
            elif depth == 0 and text == nests:
                inner += 1
        raise MacroError(f"an argument is never closed by {''.join(ending)}")
