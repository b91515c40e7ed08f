"""The chains of a whole document, each with what the text and the author's directives say about it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from derive.reader.formats.outline import TOPIC, Block, Display, Heading, Note, Omission, Prose
from derive.reader.formula import Link
from derive.reader.layout.chains import BROKEN, Chain, chains_of
from derive.reader.layout.flattening import Pieces
from derive.reader.layout.items import OPERATORS, LayoutError, units
from derive.reader.roles import cues
from derive.reader.roles.cues import Cue
from derive.reader.tokens import Token, spell, tokenize

_DERIVATIVE = re.compile(r"\\nabla|\\partial|frac\{(\\\w+\{)?d(\b|[A-Z])[^=]*\}\s*\{(\\\w+\{)?d|^\w'\(")
_ROWS_BELOW = 6
_BRACES = (r"\underbrace", r"\overbrace")
_DIRECTIVE = re.compile(
    r"(claim|assume|skip)(?: line (?:(\d{1,9}):)?(\d{1,9})| \\(?:eq)?ref\{(.+)\}| [@#(]?([^\s=]+?)\)?)?"
)


@dataclass(eq=False, repr=False)
class Passage:
    """The part of a chain that stands in one display."""

    chain: Chain
    display: int  # counted through the document
    problem: str = ""
    directive: str = ""
    cue: Cue = Cue.NONE
    suppositions: Sequence[Link] = ()  # inline equations of the sentence that leads to it
    glosses: Sequence[Link] = ()  # equations just before or after it that may say what its symbols are
    # The equations that its sentences, remarks and braces offer, each with the first sign it bears on.
    grounds: Sequence[tuple[int, Link]] = ()
    disclaimer: str = ""
    opens_topic: bool = False  # a slide, an example or a problem of optimisation starts here
    names_parts: bool = False  # the text speaks of a partition or a decomposition
    continues: "Passage | None" = None
    previous: "Passage | None" = None  # its neighbours among those with a sign
    following: "Passage | None" = None
    head: Sequence[Token] = ()  # the first side of the whole chain
    has_derivative: bool = False

    def equations_below(self) -> Iterator[Link]:
        """The lone equations of the next few rows, up to the end of the next display."""
        later = self.following
        for _ in range(_ROWS_BELOW):
            if later is None or later.display > self.display + 1:
                return
            yield from _equation(later.chain)
            later = later.following


@dataclass(frozen=True)
class Directive:
    """`claim`, `assume` or `skip`, for the next display unless it names a label or a line."""

    note: Note
    action: str
    label: str | None
    cell: int | None
    line: int | None

    @classmethod
    def of(cls, note: Note) -> "Directive | None":
        if not (match := _DIRECTIVE.fullmatch(note.span.text)):
            return None
        cell = int(match[2]) if match[2] else note.span.cell
        return cls(note, match[1], match[4] or match[5], cell, int(match[3]) if match[3] else None)


Event = Passage | Note | Heading | Omission


class _Directives:
    def __init__(self, blocks: Sequence[Block], file: str, given: Sequence[str]) -> None:
        found = [d for block in blocks if isinstance(block, Note) and (d := Directive.of(block))]
        self.unused = {directive.note.span: directive for directive in found}
        self._labels = {directive.label: directive for directive in found if directive.label}
        self._lines = {
            (file if d.note.span.file in given else d.note.span.file, d.cell, d.line): d
            for d in found
            if d.line
        }
        self.waiting: Directive | None = None

    def take(self, display: Display, labels: Sequence[str]) -> str:
        span = display.span
        lines = range(span.line, span.end_line + 1) if self._lines else ()
        named = [self._labels.get(label) for label in labels]
        named += [self._lines.get((span.file, span.cell, line)) for line in lines]
        directives, self.waiting = [directive for directive in (self.waiting, *named) if directive], None
        for directive in directives:
            self.unused.pop(directive.note.span, None)
        return directives[-1].action if directives else ""


def events(blocks: Sequence[Block], file: str, given: Sequence[str]) -> list[Event]:
    """The passages and statements in order. A directive that names no display comes last, as a problem."""
    directives = _Directives(blocks, file, given)
    found: list[Event] = []
    prose = ""
    count = 0
    last: Passage | None = None
    main: Passage | None = None  # what a display that starts with a sign goes on from
    for number, block in enumerate(blocks):
        if isinstance(block, Prose):
            prose = (prose + block.text)[-2000:]
        elif isinstance(block, Note) and (directive := Directive.of(block)):
            directives.waiting = directives.waiting if directive.label or directive.line else directive
        elif not isinstance(block, Display):
            found.append(block)
            prose, last = ("", None) if isinstance(block, Heading) else (prose, last)
        else:
            after = next((b.text for b in blocks[number + 1 : number + 2] if isinstance(b, Prose)), "")
            count += 1
            glossed = last if last and cues.is_gloss(prose) and last.display == count - 1 else None
            for event in _display(block, count, directives, prose, after):
                if isinstance(event, Passage):
                    if main and main.chain.follows_arrow and main.chain.sides == [[]]:
                        event.chain.follows_arrow = True  # the display before ended in the arrow
                    elif main and main.display != event.display and event.chain.sides != [[]]:
                        _join(main, event, is_adjacent=not prose.strip())
                    main = main if event.chain.is_aside else event
                    if event.chain.words and event.chain.words.strip() != "and":
                        is_near = last and last.display >= count - 1
                        glossed = last if is_near and cues.is_gloss(event.chain.words) else None
                    if glossed:
                        glossed.glosses = [*glossed.glosses, *_equation(event.chain)]
                    if event.chain.signs:
                        _link(last, last := event)
                else:
                    last = main = None
                found.append(event)
            prose = ""
    return found + [replace(d.note, problem="it names no display") for d in directives.unused.values()]


def _display(
    display: Display, number: int, directives: _Directives, before: str, after: str
) -> Iterator[Passage | Omission]:
    try:
        pieces = Pieces(display.tokens)
    except LayoutError as error:
        yield Omission(display.span, str(error))
        return
    chains = chains_of(pieces.items)
    has_sign = any(chain.signs for chain in chains)
    directive = (
        directives.take(display, [*display.labels, *pieces.labels]) if chains or display.problem else ""
    )
    if not has_sign and (display.problem or pieces.hides_sign) and directive != "skip":
        yield Omission(
            display.span, display.problem or "an equation stands inside something that was not read"
        )
        return
    cue = cues.cue_before(before)
    cue = cues.cue_after(after) if cue is Cue.NONE else cue
    suppositions = _inline_equations(cues.local_suppositions(before))
    glosses = _inline_equations(cues.glosses(before, after))
    sentence = cues.sentence_around(before, after)
    for chain in chains:
        if chain.words:
            own = cues.cue_before(chain.words)
            cue = cue if own is Cue.NONE and chain.words.strip() == "and" else own
        remarks = [(0, cues.sentence_before(before)), (0, sentence), *chain.remarks, *_braced_claims(chain)]
        yield Passage(
            chain,
            number,
            display.problem,
            directive,
            cue,
            suppositions,
            glosses,
            grounds=[
                (at, link) for at, text in remarks for link in _inline_equations(cues.inline_formulas(text))
            ],
            disclaimer=cues.disclaimer(sentence),
            opens_topic=chain is chains[0] and (TOPIC in before or _is_objective(chain)),
            names_parts=cues.names_parts(before),
        )


def _is_objective(chain: Chain) -> bool:
    return not chain.signs and any(token.text in (r"\min", r"\max") for token in chain.sides[0])


def _braced_claims(chain: Chain) -> Iterator[tuple[int, str]]:
    """`\\underbrace{a}_{=0}` says that a = 0."""
    for index, side in enumerate(chain.sides):
        if any(token.text in _BRACES for token in side):
            parts = [spell(unit) for unit in units(side) if unit[0].text != " "]
            for brace, term, _, label in zip(parts, parts[1:], parts[2:], parts[3:], strict=False):
                if brace in _BRACES:
                    yield index, f"${term} = {label.replace('=', '', 1)}$"


def _equation(chain: Chain) -> list[Link]:
    is_one = [sign.text for sign in chain.signs] in (["="], [":="]) and all(chain.sides)
    return [Link(chain.sides[0], "=", chain.sides[1])] if is_one else []


def _inline_equations(formulas: Sequence[str]) -> list[Link]:
    links = []
    for formula in (formula for formula in formulas if "=" in formula):
        with suppress(LayoutError):
            chains = [] if "dots" in formula else chains_of(Pieces(tokenize(formula)).items)
            links += [link for chain in chains for link in _equation(chain)]
    return links


def _link(previous: Passage | None, passage: Passage) -> None:
    sides, start = passage.chain.sides, passage.continues
    passage.previous = previous
    if previous:
        previous.following = passage
    passage.head = start.head if start else sides[0]
    passage.has_derivative = bool(start and start.has_derivative) or any(
        _DERIVATIVE.search(spell(side)) for side in sides
    )


def _join(before: Passage, passage: Passage, *, is_adjacent: bool) -> None:
    """Let a display go on from the one before, if it starts with a sign or one of them breaks off a sum."""
    earlier, chain = before.chain, passage.chain
    first = chain.sides[0][0].text if chain.sides[0] else ""
    if first == "-" and is_adjacent and not earlier.is_unfinished and chain.signs:
        earlier.doubts += [BROKEN] if earlier.sides[-1] and earlier.sides[-1][-1].text != "0" else []
        chain.doubts += earlier.doubts[-1:]
    elif not first or (is_adjacent and (earlier.is_unfinished or first in OPERATORS)):
        if not first and earlier.signs and not earlier.sides[-1]:
            del earlier.signs[-1], earlier.sides[-1]
        repeats = bool(first and earlier.sides[-1]) and earlier.sides[-1][-1].text == first == "+"
        earlier.sides[-1] += chain.sides[0][repeats:]
        chain.sides[0] = earlier.sides[-1]
        passage.continues = before if earlier.signs else before.continues
        passage.problem = passage.problem or before.problem
