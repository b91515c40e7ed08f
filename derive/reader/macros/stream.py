"""Taking tokens, groups and arguments from the front of a text, without expanding anything."""

import re
from collections.abc import Iterator, Sequence

from derive.reader import limits
from derive.reader.tokens import PARAGRAPH, Span, Token, scan, spell

_LEAST_REACH = 50


class MacroError(ValueError):
    """A macro could not be defined or expanded."""


def is_blank(token: Token) -> bool:
    return token.text == " " or token.text[0] == "%"


def word(tokens: Sequence[Token]) -> str:
    return spell(token for token in tokens if token.text[0] != "%").strip()


class Stream:
    """A text that is being read. Tokens can be put back, and are then read first."""

    def __init__(self, text: Span | Sequence[Token]) -> None:
        self._span = text if isinstance(text, Span) else None
        self._fresh: Iterator[Token] = scan(text) if isinstance(text, Span) else iter(text)
        self._position = text.start if isinstance(text, Span) else 0
        self.pending: list[Token] = []  # the next token is the last
        self.taken: list[Token] = []  # a record, so that a failed macro call can put back what it took
        self.fresh_count = 0
        self._reach = limits.FILE_BYTES

    def pop(self) -> Token | None:
        if self.pending:
            token = self.pending.pop()
        elif (fresh := next(self._fresh, None)) is None:
            return None
        else:
            token, self._position = fresh, fresh.span.end
            self.fresh_count += 1
        self.taken.append(token)
        return token

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def rewind(self, count: int) -> None:
        """Put back all but the first `count` of the tokens taken."""
        self.push(self.taken[count:])
        del self.taken[count:]

    def characters(self, pattern: re.Pattern[str]) -> Span | None:
        """Take the characters that match here, without making tokens of them."""
        if self.pending or self._span is None:
            return None
        match = pattern.match(self._span.source.text, self._position, self._span.end)
        if match is None:
            return None
        self._position = match.end()
        self._fresh = scan(self._span._replace(start=self._position))
        return Span(self._span.source, *match.span())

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

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until(closing, nests=opening) if self.accept(opening) else None

    def search(self) -> Iterator[Token]:
        """Take tokens in search of a closing one. A search in vain shortens the next, to bound the cost."""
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
