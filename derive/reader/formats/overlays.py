"""The versions of a formula on the slides of a beamer frame."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from derive.reader import limits
from derive.reader.macros.stream import MacroError, Stream, word
from derive.reader.tokens import Token

_BRANCHES = {r"\only": 1, r"\alt": 2, r"\temporal": 3}
_STYLES = (r"\color", r"\textcolor", r"\textbf", r"\textit", r"\emph", r"\label")
_RANGE = re.compile(r"(\d{0,4})(-?)(\d{0,4})")


class _Overlay(NamedTuple):
    slides: frozenset[int]
    branches: list[list["Token | _Overlay"]]


def versions(tokens: Sequence[Token]) -> list[list[Token]]:
    """What the slides show. A slide that shows only part of what another does is left out."""
    if not any(token.text in _BRANCHES or token.text in _STYLES for token in tokens):
        return [list(tokens)]
    parser = _OverlayParser()
    pieces = parser.pieces(tokens, 0)
    slides = [_shown(pieces, slide) for slide in range(1, parser.last + 2)]
    shown = {frozenset(map(id, slide)): slide for slide in slides}
    return [slide for these, slide in shown.items() if not any(these < others for others in shown)]


class _OverlayParser:
    def __init__(self) -> None:
        self.last = 0  # the highest slide that is named
        self._pauses = 1  # what `+` stands for

    def pieces(self, tokens: Sequence[Token], depth: int) -> list[Token | _Overlay]:
        if depth > limits.EXPANSION_DEPTH:
            raise MacroError("its overlays are nested too deeply")
        stream = Stream(tokens)
        pieces: list[Token | _Overlay] = []
        while token := stream.pop():
            if token.text in _BRANCHES and (stream.is_next("<") or token.text == r"\only"):
                before = stream.arguments("<")
                branches = [self.pieces(stream.argument(), depth + 1) for _ in range(_BRANCHES[token.text])]
                pieces.append(_Overlay(self._slides(word(before or stream.arguments("<"))), branches))
            else:
                stream.arguments("<" if token.text in _STYLES else "")
                pieces.append(token)
        return pieces

    def _slides(self, specification: str) -> frozenset[int]:
        """`2-4,6`, or `+-` for "from the next slide on". Other modes, as in `2|handout:0`, are ignored."""
        parts = (part.removeprefix("beamer:") for part in specification.replace(" ", "").split("|"))
        ranges = next((part for part in parts if not re.search("[a-z]", part)), "-") or "-"
        numbered = re.sub(r"([+.])(?:\((-?\d{1,4})\))?", self._number, ranges)
        self._pauses += "+" in ranges
        slides: set[int] = set()
        for part in numbered.split(","):
            if not (match := _RANGE.fullmatch(part)):
                raise MacroError(f"the overlay <{specification}> is not understood")
            first = int(match[1] or 1)
            self.last = max(self.last, first, int(match[3] or 0))
            if self.last >= limits.SLIDES:
                raise MacroError(f"it has more than {limits.SLIDES} slides")
            slides.update(range(first, int(match[3] or (limits.SLIDES if match[2] else first)) + 1))
        return frozenset(slides)

    def _number(self, match: re.Match[str]) -> str:
        return str(max(0, self._pauses - (match[1] == ".") + int(match[2] or 0)))


def _shown(pieces: Sequence[Token | _Overlay], slide: int) -> list[Token]:
    tokens: list[Token] = []
    for piece in pieces:
        if isinstance(piece, Token):
            tokens.append(piece)
            continue
        index = int(slide not in piece.slides)
        if len(piece.branches) == 3:  # before, on and after its slides
            index = 1 if slide in piece.slides else 2 * (slide > max(piece.slides, default=0))
        tokens += _shown(piece.branches[index], slide) if index < len(piece.branches) else []
    return tokens
