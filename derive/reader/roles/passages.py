"""The chains of a whole document, each with what the text and the author's directives say about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from derive.reader.formats.outline import TOPIC, Block, Display, Heading, Note, Omission, Prose
from derive.reader.formula import Link
from derive.reader.layout.chaining import chains_of, note_alternatives
from derive.reader.layout.chains import Chain, may_be_one
from derive.reader.layout.flattening import Flattened
from derive.reader.layout.items import OPERATORS, LayoutError
from derive.reader.layout.signs import Arrow
from derive.reader.roles import asides, cues
from derive.reader.roles.asides import Aside, Use, lone_relation
from derive.reader.roles.contexts import Context, Contexts
from derive.reader.roles.cues import Cue, Hint
from derive.reader.roles.directives import Directive, Directives
from derive.reader.tokens import Token, spell

_DERIVATIVE = re.compile(r"\\nabla|\\partial|frac\{(\\\w+\{)?d(?!_)[^=]*\}\s*\{(\\\w+\{)?d(?![_^])|^\w'\(")
_PROSE_KEPT = 2000  # characters before a display
_ROWS_BELOW = 6


@dataclass(eq=False, repr=False)
class Passage:
    """The part of a chain that stands in one display."""

    chain: Chain
    display: int  # counted through the document
    problem: str = ""  # why its tokens cannot be trusted
    directive: Directive | None = None
    cue: Cue = Cue.NONE
    hints: Hint = Hint.NONE
    asides: list[Aside] = field(default_factory=list)
    contexts: tuple[Context, ...] = ()  # those that it stands in, the innermost last
    renamed: Sequence[str] = ()  # the symbols that the prose before it introduces anew
    opens_topic: bool = False  # a slide, an example, a theorem or a problem of optimisation starts here
    continues: "Passage | None" = None  # the same chain, in the display before
    previous: "Passage | None" = None  # its neighbours among those with a sign
    following: "Passage | None" = None
    head: Sequence[Token] = ()  # the first side of the whole chain
    has_derivative: bool = False  # anywhere in the whole chain so far

    @property
    def is_lone_relation(self) -> bool:
        return len(self.chain.signs) == 1 and not self.continues

    @property
    def derivative_above(self) -> "Passage | None":
        """The chain just before it, if that works out a derivative."""
        above = self.previous
        return above if above and above.has_derivative and above.display >= self.display - 1 else None

    def relations_below(self) -> Iterator[Link]:
        """The lone relations of the next few rows, up to the end of the next display."""
        later = self.following
        for _ in range(_ROWS_BELOW):
            if later is None or later.display > self.display + 1:
                return
            yield from lone_relation(later.chain)
            later = later.following


Event = Passage | Note | Heading | Omission


def events(blocks: Sequence[Block], file: str, given: Sequence[str]) -> list[Event]:
    """The passages and statements in order. A directive that names no display comes last, as a problem."""
    directives = Directives(blocks, file, given)
    collector = _Collector(directives)
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        collector.add(block, after=following.text if isinstance(following, Prose) else "")
    return [*collector.events, *directives.unused()]


class _Collector:
    def __init__(self, directives: Directives) -> None:
        self.events: list[Event] = []
        self._directives = directives
        self._prose = ""  # since the last display
        self._subjects = Hint.NONE  # what the document has spoken of so far
        self._contexts = Contexts()
        self._count = 0  # of the displays
        self._last: Passage | None = None  # the latest with a sign
        self._main: Passage | None = None  # what a display that starts with a sign goes on from

    def add(self, block: Block, after: str) -> None:
        match block:
            case Prose(text=text):
                self._prose = (self._prose + text)[-_PROSE_KEPT:]
                self._subjects |= cues.subjects(text)
                self._contexts.read(text)
            case Display():
                self._count += 1
                self._display(block, after)
                self._prose = ""
            case Heading():
                self.events.append(block)
                self._prose, self._last = "", None
                self._contexts.end_section()
            case Note() if self._directives.passes(block):
                pass
            case Note() | Omission():
                self.events.append(block)

    def _display(self, display: Display, after: str) -> None:
        try:
            flattened = Flattened(display.tokens)
        except LayoutError as error:
            self._omit(Omission(display.span, str(error)))
            return
        chains = chains_of(flattened.items)
        labels = [*display.labels, *flattened.labels]
        directive = self._directives.take(display, labels) if chains or display.problem else None
        if directive is not Directive.SKIP:
            if display.problem and not any(chain.signs for chain in chains):
                self._omit(Omission(display.span, display.problem))
                return
            for sign in _lost_signs(flattened, chains):
                self._omit(Omission(sign.span, "an equation stands inside something that was not read"))
        wording = cues.wording(self._prose, after)
        in_prose, cue = asides.in_wording(wording), wording.cue
        glossed = self._glossed_by(self._prose)
        if cues.turns_away(self._prose):
            self._contexts.turn()
        if self._last and self._last.display == self._count - 1 and chains:
            note_alternatives(self._last.chain, chains[0], self._prose)
        for chain in chains:
            if chain.words.strip() not in ("", "and"):
                cue, glossed = cues.cue_before(chain.words), self._glossed_by(chain.words)
            if _is_objective(chains[0]) and not chain.arrow:
                cue = Cue.SUPPOSE  # its constraints, in whatever words
            passage = Passage(chain, self._count, display.problem, directive, cue)
            passage.hints = wording.hints | self._subjects | cues.subjects(after)
            passage.asides = [*in_prose, *asides.in_chain(chain)]
            passage.contexts = self._contexts.open
            passage.renamed = wording.renamed if chain is chains[0] else ()
            passage.opens_topic = chain is chains[0] and (TOPIC in self._prose or _is_objective(chain))
            if glossed:
                glossed.asides += (Aside(link, Use.NAMING) for link in lone_relation(chain))
            if chain.arrow is Arrow.BACKWARD and self._last:
                self._last.asides += (Aside(link, Use.SUPPOSED) for link in lone_relation(chain))
            self._connect(passage)
            self.events.append(passage)

    def _omit(self, omission: Omission) -> None:
        self.events.append(omission)
        self._last = self._main = None

    def _glossed_by(self, words: str) -> Passage | None:
        """The passage whose symbols the equations after a "where" explain."""
        is_near = self._last and self._last.display >= self._count - 1
        return self._last if is_near and cues.is_gloss(words) else None

    def _connect(self, passage: Passage) -> None:
        main, chain = self._main, passage.chain
        if main and main.chain.arrow and main.chain.is_empty:
            chain.arrow = main.chain.arrow  # the display before ended in the arrow
        elif main and main.display != passage.display and not chain.is_empty:
            _join(main, passage, is_adjacent=not self._prose.strip())
        if not chain.is_beside:
            self._main = passage
        if not chain.signs:
            return
        start = passage.continues
        passage.head = start.head if start else chain.sides[0]
        passage.has_derivative = bool(start and start.has_derivative) or any(
            _DERIVATIVE.search(spell(side)) for side in chain.sides
        )
        if self._last:
            passage.previous, self._last.following = self._last, passage
        self._last = passage


def _lost_signs(flattened: Flattened, chains: Sequence[Chain]) -> list[Token]:
    """The hidden signs of bare formulas. In a side of a step, one makes that step unreadable."""
    bare = {id(token) for chain in chains if not chain.signs for token in chain.sides[0]}
    return [sign for sign in flattened.hidden_signs if id(sign) in bare]


def _is_objective(chain: Chain) -> bool:
    return not chain.signs and any(token.text in (r"\min", r"\max") for token in chain.sides[0])


def _join(before: Passage, passage: Passage, *, is_adjacent: bool) -> None:
    """Let a display go on from the one before, if it starts with a sign or one of them breaks off a sum."""
    earlier, chain = before.chain, passage.chain
    first = chain.sides[0][0].text if chain.sides[0] else ""
    last = earlier.sides[-1][-1].text if earlier.sides[-1] else ""
    if first == "-" and is_adjacent and not earlier.is_unfinished and chain.signs:
        if last not in ("", "0"):  # `-b = c` may be a new equation, or the rest of a sum
            may_be_one(earlier, chain)
    elif not first or (is_adjacent and (earlier.is_unfinished or first in OPERATORS)):
        if not first and not last and earlier.signs:  # the sign is written at the end and again at the start
            del earlier.signs[-1], earlier.sides[-1]
        earlier.sides[-1] += chain.sides[0][1:] if first == last == "+" else chain.sides[0]
        chain.sides[0] = earlier.sides[-1]
        passage.continues = before if earlier.signs else before.continues
        passage.problem = passage.problem or before.problem
