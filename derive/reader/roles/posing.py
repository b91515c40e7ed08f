"""Which links of a chain the text offers as conditions, and not as identities."""

import re

from derive.reader.formula import Scope
from derive.reader.layout.signs import Force
from derive.reader.roles.conditions import Run, is_fixed, stem
from derive.reader.roles.cues import Cue
from derive.reader.roles.passages import Passage
from derive.reader.tokens import spell

IDENTITY = re.compile(r"(\\(math\w+|bm|boldsymbol)\{I\}|I)(_\w|_\{[^{}]*\})?")
_EIGENPAIR = re.compile(r"(\\lambda(?:_\w|_\{\w+\})?)([^-+(]+)")
_LOOKAHEAD = 8  # chains


def posed_links(passage: Passage, scope: Scope, run: Run) -> list[int]:
    chain, previous, cue = passage.chain, passage.previous, passage.cue
    last = len(chain.signs) - 1
    if passage.directive:
        return []
    if demanded := [index for index, sign in enumerate(chain.signs) if sign.force is Force.DEMANDS]:
        return demanded
    ends = [(last, chain.sides[-1])] + ([] if passage.continues else [(0, chain.sides[0])])
    at_zero = [index for index, side in ends if chain.signs[index].text == "=" and scope.is_zero(side)][:1]
    if at_zero and passage.has_derivative:
        return at_zero
    is_continued = run.is_solving and run.is_recent(passage.display)
    is_lone = scope.target(chain.sides[0]) is not None
    whole = at_zero or ([0] if last == 0 and not passage.continues else [])
    if is_continued and not is_lone and _renames_unknown(passage, scope, run):
        return whole
    is_rearranged = chain.follows_arrow and not is_lone and not passage.has_derivative
    follows_derivative = previous and previous.has_derivative and previous.display >= passage.display - 1
    if follows_derivative and not is_continued and (at_zero or is_rearranged):
        return whole  # the derivative that has just been worked out is set to zero
    if chain.follows_arrow:
        return []
    is_answered = any(condition.display == passage.display for condition in run.conditions)
    is_normalised = IDENTITY.fullmatch(spell(chain.sides[-1])) and not is_lone
    if cue is Cue.SUPPOSE:
        return list(range(last + 1)) if is_normalised else at_zero or [0]
    if cue is Cue.SOLVE and not (is_continued and (is_lone or run.is_stationary)):
        return list(range(last + 1)) if is_normalised else whole
    if cue is Cue.OPTIMISE and last == 0 and not (is_lone or is_continued or passage.has_derivative):
        left, right = ({name for name in scope.mentions(side) if name != "I"} for side in chain.sides)
        if at_zero or (left != right and not any(is_fixed(name, scope) for name in left ^ right)):
            return whole  # a rewriting would keep its symbols, or trade them for defined ones
    if cue in (Cue.ZERO, Cue.ZEROS) and not is_lone and not passage.has_derivative:
        is_another = bool(at_zero) and (cue is Cue.ZEROS or chain.is_aside)
        if not is_answered or is_another:
            return whole
    if (following := passage.following) and following.chain.follows_arrow:
        starts_display = previous is None or previous.display != passage.display == following.display
        if starts_display or not is_continued or (previous and previous.chain.follows_arrow):
            return at_zero or sorted({0, last})
    is_first = not is_lone and not run.is_recent(passage.display)
    return (
        whole if is_first and (_is_eigenproblem(passage, scope) or _is_solved_below(passage, scope)) else []
    )


def _is_eigenproblem(passage: Passage, scope: Scope) -> bool:
    """Whether it is `Av = λv` with a free λ, which no author offers as an identity."""
    left, right = (spell(side).replace(" ", "") for side in passage.chain.sides[:2])
    match = _EIGENPAIR.fullmatch(right)
    return bool(match and left.endswith(match[2]) and match[1] not in left and not is_fixed(match[1], scope))


def _names(passage: Passage, scope: Scope) -> list[str]:
    return [name for side in passage.chain.sides for name in scope.mentions(side)]


def _renames_unknown(passage: Passage, scope: Scope, run: Run) -> bool:
    """Whether it says of β̂ what the conditions say of β. Then it poses them anew."""
    names = _names(passage, scope)
    return any(run.unknown_behind(name) not in (None, *names) and not is_fixed(name, scope) for name in names)


def _is_solved_below(passage: Passage, scope: Scope) -> bool:
    """Whether it is rearranged below, perhaps after rows that work out its left side and keep it zero."""
    current = passage
    for _ in range(_LOOKAHEAD):
        if _is_rearranged_below(current, scope):
            return True
        later = current.following
        if later is None or later.display != passage.display:
            break
        if not (_is_nil(current, scope) and _is_nil(later, scope)):
            break
        current = later
    return False


def _is_nil(passage: Passage, scope: Scope) -> bool:
    return len(passage.chain.signs) == 1 and scope.is_zero(passage.chain.sides[1])


def _is_rearranged_below(passage: Passage, scope: Scope) -> bool:
    """Whether the next equations rearrange this one until one of its symbols stands alone."""
    later = passage.following
    for _ in range(_LOOKAHEAD):
        if later is None or later.display > passage.display + 2 or later.cue in (Cue.DEFINE, Cue.SUPPOSE):
            return False
        if target := scope.target(later.chain.sides[0]):
            if target.fixed or target.is_function or later.chain.is_aside or later.chain.signs[0].text != "=":
                return False
            unknown, own = stem(target.name), {stem(name) for name in _names(passage, scope)}
            solution = {stem(name) for name in scope.mentions(later.chain.sides[1])}
            return unknown not in solution and own - {"I"} == (solution - {"I"}) | {unknown}
        later = later.following
    return False
