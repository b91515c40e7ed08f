"""Which links of a chain the text offers as conditions, and not as identities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from derive.reader.formula import Scope
from derive.reader.layout.signs import Arrow, Force
from derive.reader.roles.conditions import Run, stem
from derive.reader.roles.cues import Cue, Hint
from derive.reader.roles.passages import Passage
from derive.reader.roles.symbols import free_names, is_fixed, is_identity, is_scalar, mentions
from derive.reader.tokens import Token, spell

_EIGENPAIR = re.compile(r"(?P<value>\\lambda(?:_\w|_\{\w+\})?)(?P<vector>[^-+(]+)")
_LOOKAHEAD = 8  # chains

Links = list[int]  # by the index of their sign


def posed_links(passage: Passage, scope: Scope, run: Run) -> Links:
    if passage.directive:
        return []
    chain = _Candidate(passage, scope, run)
    for rule in (
        chain.marked_on_the_sign,
        chain.derivative_at_zero,
        chain.unknown_renamed,
        chain.derivative_above_at_zero,
        chain.right_of_an_arrow,
        chain.announced_by_the_text,
        chain.left_of_an_arrow,
        chain.eigenproblem,
        chain.solved_below,
    ):
        if (links := rule()) is not None:
            return links
    return []


@dataclass
class _Candidate:
    """A chain in its place. Each rule gives the links that are posed, or None if it has nothing to say."""

    passage: Passage
    scope: Scope
    run: Run

    def __post_init__(self) -> None:
        self._chain = self.passage.chain
        self._last = len(self._chain.signs) - 1
        self._starts_with_name = self.scope.target(self._chain.sides[0]) is not None
        self._is_in_run = self.run.is_solving and self.run.is_recent(self.passage.display)

    @cached_property
    def _at_zero(self) -> Links:
        """The link that sets an end of the chain to zero."""
        signs, sides = self._chain.signs, self._chain.sides
        ends = [(self._last, sides[-1])] + ([] if self.passage.continues else [(0, sides[0])])
        return [index for index, side in ends if signs[index].text == "=" and self.scope.is_zero(side)][:1]

    @property
    def _equation(self) -> Links:
        """The link that can be a condition while the others stay identities."""
        return self._at_zero or ([0] if self.passage.is_lone_relation else [])

    def marked_on_the_sign(self) -> Links | None:
        return [index for index, sign in enumerate(self._chain.signs) if sign.force is Force.DEMANDS] or None

    def derivative_at_zero(self) -> Links | None:
        return self._at_zero if self.passage.has_derivative and self._at_zero else None

    def unknown_renamed(self) -> Links | None:
        """It says of β̂ what the conditions say of β, and so poses them anew."""
        if not self._is_in_run or self._starts_with_name:
            return None
        names = mentions(self.scope, *self._chain.sides)
        renamed = (name for name in names if self.run.unknown_behind(name) not in (None, *names))
        return self._equation if any(not is_fixed(self.scope, name) for name in renamed) else None

    def derivative_above_at_zero(self) -> Links | None:
        """The derivative that has just been worked out is set to zero."""
        if self._is_in_run or not self.passage.derivative_above:
            return None
        is_plain = not (self._starts_with_name or self.passage.has_derivative)
        is_rearranged = self._chain.is_consequence and is_plain
        return self._equation if self._at_zero or is_rearranged else None

    def right_of_an_arrow(self) -> Links | None:
        if self._chain.arrow is Arrow.BACKWARD:
            return self._equation
        return [] if self._chain.is_consequence else None

    def announced_by_the_text(self) -> Links | None:
        passage, is_named = self.passage, self._starts_with_name
        # In "such that UᵀU = UUᵀ = I" no link is an identity.
        every = list(range(self._last + 1)) if is_identity(self._chain.sides[-1]) and not is_named else []
        match passage.cue:
            case Cue.SUPPOSE:
                return every or self._at_zero or [0]
            case Cue.SOLVE if not (self._is_in_run and (is_named or self.run.is_stationary)):
                return every or self._equation
            case _ if is_named or passage.has_derivative:
                return None
            case Cue.PERHAPS if self._last == 0 and not self._is_in_run:
                return self._equation if self._at_zero or self._trades_free_symbols() else None
            case Cue.ZERO | Cue.ZEROS:
                is_first = all(condition.display != passage.display for condition in self.run.conditions)
                is_another = self._at_zero and (passage.cue is Cue.ZEROS or self._chain.is_beside)
                return self._equation if is_first or is_another else None
        return None

    def _trades_free_symbols(self) -> bool:
        """A rewriting keeps its symbols, or trades them for defined ones."""
        left, right = (set(mentions(self.scope, side)) - {"I"} for side in self._chain.sides)
        return left != right and not any(is_fixed(self.scope, name) for name in left ^ right)

    def left_of_an_arrow(self) -> Links | None:
        passage, previous, following = self.passage, self.passage.previous, self.passage.following
        if not (following and following.chain.arrow is Arrow.IMPLIES):
            return None
        # Within a run, a row follows from the rows above it, and so does a rearranged derivative.
        is_inner_row = previous and previous.display == passage.display == following.display
        is_next_row = previous and is_inner_row and not previous.chain.is_consequence
        if self._is_in_run and (is_next_row or self._rearranges_derivative()):
            return None
        if self._at_zero or self._last < 2:
            return self._at_zero or sorted({0, self._last})
        # A long chain works something out, and can pose only that this equals a name or a constant.
        ends = ((0, self._chain.sides[0]), (self._last, self._chain.sides[-1]))
        return [index for index, side in ends if self._is_simple(side)]

    def _is_simple(self, side: Sequence[Token]) -> bool:
        return self.scope.target(side) is not None or len(set(self.scope.mentions(side))) < 2

    def _rearranges_derivative(self) -> bool:
        names = free_names(self.scope, *self._chain.sides)
        return self.run.is_stationary and not self._at_zero and self.run.covers(names)

    @property
    def _may_open_run(self) -> bool:
        return not self._starts_with_name and not self.run.is_recent(self.passage.display)

    def eigenproblem(self) -> Links | None:
        """`Av = λv` with a free λ, where the text speaks of eigenvectors or has taken a derivative."""
        is_expected = Hint.EIGEN in self.passage.hints or self.passage.derivative_above
        left, right = (spell(side).replace(" ", "") for side in self._chain.sides[:2])
        if not (is_expected and self._may_open_run and (pair := _EIGENPAIR.fullmatch(right))):
            return None
        is_free = pair["value"] not in left and not is_fixed(self.scope, pair["value"])
        return self._equation if is_free and left.endswith(pair["vector"]) else None

    def solved_below(self) -> Links | None:
        """The next equations rearrange it until one of its symbols stands alone."""
        solution = self._first_solution() if self._may_open_run and self._equation else None
        if solution is None or (unknown := self.scope.target(solution.chain.sides[0])) is None:
            return None
        value = solution.chain.sides[1]
        if is_scalar(self.scope, self._chain.sides[0]) and not is_scalar(self.scope, value):
            return None  # one number cannot determine a vector
        known, name = self._stems(value), stem(unknown.name)
        forms = [self._stems(*row.chain.sides) for row in self._forms()]
        return self._equation if name not in known and {*known, name} in forms else None

    def _stems(self, *sides: Sequence[Token]) -> set[str]:
        return {stem(name) for name in free_names(self.scope, *sides)}

    def _forms(self) -> Iterator[Passage]:
        """The chain, and the rows below it that work out its left side and keep it zero."""
        row = self.passage
        yield row
        for _ in range(_LOOKAHEAD):
            below = row.following
            if not (below and below.display == row.display and self._is_nil(row) and self._is_nil(below)):
                return
            yield (row := below)

    def _is_nil(self, row: Passage) -> bool:
        return row.is_lone_relation and self.scope.is_zero(row.chain.sides[1])

    def _first_solution(self) -> Passage | None:
        """The next chain with a name on its left, if it is near and gives a free symbol its value."""
        later, last_display = self.passage.following, self.passage.display + 2
        for _ in range(_LOOKAHEAD):
            if not later or later.display > last_display or later.cue in (Cue.DEFINE, Cue.SUPPOSE):
                return None
            if name := self.scope.target(later.chain.sides[0]):
                is_value = later.chain.signs[0].text == "=" and not later.chain.is_beside
                return later if is_value and not (name.fixed or name.is_function) else None
            if later.has_derivative or later.cue in (Cue.ZERO, Cue.ZEROS):  # the solution is that one's
                return None
            later = later.following
        return None
