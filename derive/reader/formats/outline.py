"""What a document holds, whatever its format: prose, headings, statements and displays."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from derive.reader import limits
from derive.reader.formats.files import DocumentError
from derive.reader.macros.expander import ExpansionError, Macros, expand
from derive.reader.tokens import Span, Token

Place = tuple[int, int]  # the cell, or 0, and the line
_NOTE = re.compile(r"(?:%+|<!--+)\s*verify\s*:\s*", re.IGNORECASE)
_FROM = re.compile(r"from (?:line (?:(\d{1,9}):)?(\d{1,9})|cell (\d{1,9}))")


def place_of(span: Span) -> Place:
    return span.cell or 0, span.line


TOPIC = r"\newtopic"  # in prose: a slide, an example or a theorem starts here
# The environments with suppositions of their own. Their `\begin` and `\end` stay in the prose.
CLAIMS = (
    "theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim|fact|example|ex|exercise|problem|question"
)
PROOFS = "proof|solution|answer"
ASIDES = "counterexample|remark|rem|definition|defn"


@dataclass(frozen=True)
class Prose:
    """Running text, with its inline mathematics expanded and between dollar signs."""

    text: str
    place: Place


@dataclass(frozen=True)
class Heading:
    pass


@dataclass(frozen=True)
class Note:
    """The text of a `verify:` comment. With a `start`, it holds only from that line of the next display."""

    span: Span
    tokens: tuple[Token, ...] = ()
    start: Place | None = None
    problem: str = ""


@dataclass(frozen=True)
class Display:
    """Displayed mathematics, free of macros. With a `problem`, the tokens cannot be trusted."""

    span: Span
    tokens: tuple[Token, ...]
    problem: str = ""
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Omission:
    """A part of the document that was not read."""

    span: Span
    message: str


Block = Prose | Heading | Note | Display | Omission


def note_in(comment: Span) -> Note | None:
    source = comment.source
    if not (match := _NOTE.match(source.text, comment.start, comment.end)):
        return None
    text = source.text[match.end() : comment.end]
    text = text[:-1].rstrip("-") if text.endswith("-->") else text
    return Note(Span(source, match.end(), match.end() + len(text.rstrip())))


class Outline:
    """Collects the blocks of one document, in order.

    A statement is expanded when the next display comes, so that it can use the macros defined in between.
    """

    def __init__(self, file: str) -> None:
        self.file = file
        self.macros = Macros()
        self.blocks: list[Block] = []
        self.is_muted = False  # while a file is read only for its macros
        self._place: Place = (0, 0)  # how far the main file has been read
        self._notes: list[Note] = []
        self._given: list[Note] = []  # the next one to start is the last
        self._counts: Counter[str] = Counter()

    def give(self, notes: list[Note], *, has_cells: bool) -> None:
        """Take the statements of a given file. Each starts where the last `from line N` before it says."""
        start: Place = (0, 0)
        timed = []
        for note in notes:
            if not (match := _FROM.fullmatch(note.span.text)):
                timed.append(replace(note, start=start))
            elif has_cells != bool(match[1] or match[3]):
                wanted = "`from line CELL:LINE` in a notebook" if has_cells else "`from line N` here"
                timed.append(replace(note, start=start, problem=f"write {wanted}"))
            else:
                start = int(match[1] or match[3] or 0), int(match[2] or 0)
        self._given = sorted([*reversed(self._given), *timed], key=lambda note: note.start or start)[::-1]

    def reach(self, span: Span) -> None:
        """Note that the reading has come this far."""
        if span.file == self.file and not self.is_muted:
            self._place = place_of(span)
            while self._given and (self._given[-1].start or (0, 0)) <= self._place:
                self._notes.append(replace(self._given.pop(), start=None))

    def add(self, block: Heading | Omission) -> None:
        if isinstance(block, Omission):
            self._count("displays", limits.DISPLAYS)
        if not self.is_muted or isinstance(block, Omission):
            self.blocks.append(block)

    def prose(self, text: str, span: Span) -> None:
        if text.strip() and not self.is_muted:
            self.reach(span)
            self.blocks.append(Prose(text, self._place))

    def comment(self, span: Span) -> None:
        if not self.is_muted and (note := note_in(span)):
            self.reach(span)
            self._notes.append(note)

    def display(self, display: Display) -> None:
        if self.is_muted:
            return
        self._count("displays", limits.DISPLAYS)
        self._count("displayed tokens", limits.DISPLAYED_TOKENS, len(display.tokens))
        span = display.span
        self.reach(span)
        inside = [note_in(token.span) for token in display.tokens if token.text[0] == "%"]
        self._notes += [replace(note, start=(span.cell or 0, note.span.line + 1)) for note in inside if note]
        last = (span.cell or 0, span.end_line)
        while span.file == self.file and self._given and (self._given[-1].start or (0, 0)) <= last:
            self._notes.append(self._given.pop())
        self.flush()
        self.blocks.append(display)

    def flush(self) -> None:
        for note in self._notes:
            self._count("statements", limits.STATEMENTS)
            try:
                self.blocks.append(replace(note, tokens=tuple(expand(note.span, self.macros))))
            except ExpansionError as error:
                self.blocks.append(replace(note, problem=str(error)))
        self._notes.clear()

    def _count(self, kind: str, limit: int, more: int = 1) -> None:
        self._counts[kind] += more
        if self._counts[kind] > limit:
            raise DocumentError(self.file, f"it has more than the limit of {limit:,} {kind}")
