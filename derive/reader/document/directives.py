"""The comments `verify: claim`, `assume` and `skip`, and the display that each applies to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from derive.reader.formats.outline import Block, Display, Note
from derive.reader.tokens import Span

_DIRECTIVE = re.compile(
    r"(?P<action>claim|assume|skip)"
    r"(?: line (?:(?P<cell>\d{1,9}):)?(?P<line>\d{1,9})"
    r"| \\(?:eq)?ref\{(?P<reference>.+)\}"
    r"| [@#(]?(?P<label>[^\s=]+?)\)?)?"
)


class Directive(StrEnum):
    CLAIM = "claim"
    ASSUME = "assume"
    SKIP = "skip"


class Directives:
    """A document's directives. All are collected first, since one may name any label or line."""

    def __init__(self, blocks: Sequence[Block], file: str, given: Sequence[str]) -> None:
        self._actions: dict[Span, Directive] = {}
        self._unused: dict[Span, Note] = {}
        self._by_label: dict[str, Span] = {}
        self._by_line: dict[tuple[str, int | None, int], Span] = {}
        self._for_next: set[Span] = set()
        self._waiting: Span | None = None
        for note in (block for block in blocks if isinstance(block, Note)):
            span = note.span
            if not (match := _DIRECTIVE.fullmatch(span.text)):
                continue
            self._actions[span], self._unused[span] = Directive(match["action"]), note
            if label := match["reference"] or match["label"]:
                self._by_label[label] = span
            elif match["line"]:
                cell = int(match["cell"]) if match["cell"] else span.cell
                self._by_line[file if span.file in given else span.file, cell, int(match["line"])] = span
            else:
                self._for_next.add(span)

    def passes(self, note: Note) -> bool:
        """Note that the pass has reached this comment. Returns whether it is a directive."""
        if note.span in self._for_next:
            self._waiting = note.span
        return note.span in self._actions

    def take(self, display: Display, labels: Sequence[str]) -> Directive | None:
        """The directive for this display. One that names it outranks one that only comes before it."""
        span = display.span
        lines = range(span.line, span.end_line + 1) if self._by_line else ()
        candidates = (
            self._waiting,
            *map(self._by_label.get, labels),
            *(self._by_line.get((span.file, span.cell, line)) for line in lines),
        )
        found, self._waiting = [each for each in candidates if each], None
        for each in found:
            self._unused.pop(each, None)
        return self._actions[found[-1]] if found else None

    def unused(self) -> list[Note]:
        return [replace(note, problem="it names no display") for note in self._unused.values()]
