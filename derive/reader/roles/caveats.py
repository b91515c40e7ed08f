"""Equations that say less than their formula does, and so can be no premise and no definition."""

import re

from derive.reader.formula import Link, Scope
from derive.reader.layout.chains import ONE_OF_TWO
from derive.reader.roles.conditions import Premise
from derive.reader.roles.cues import Cue, Hint
from derive.reader.roles.passages import Passage

SOME_POSITIONS = "it is said of some positions only"
_CASE = re.compile(r"\W*(if|when|whenever|otherwise|unless)\b", re.IGNORECASE)


def caveat_of(link: Link, passage: Passage, index: int, scope: Scope) -> str:
    """For the sign with this index in the passage's chain."""
    if ONE_OF_TWO in passage.chain.doubts:
        return ONE_OF_TWO
    if passage.cue is Cue.SUPPOSE and Hint.DENIAL in passage.hints and not passage.directive:
        return "the text may deny it"
    remarks = [remark.text for remark in passage.chain.remarks if remark.restricts and remark.start <= index]
    if (remarks or Hint.SOME_POSITIONS in passage.hints) and _has_index(link, scope):
        return SOME_POSITIONS
    # A name may be given in a special case. A function or an equation would be taken beyond it.
    is_case = Hint.ONE_CASE in passage.hints or any(map(_CASE.match, remarks))
    if passage.chain.is_piece or (
        is_case and ((target := scope.target(link.lhs)) is None or target.is_function)
    ):
        return "it is said of one case only"
    return ""


def _has_index(link: Link, scope: Scope) -> bool:
    """A side is enough, as the other may be a name that is being defined."""
    return any(Premise.of(Link(side, "=", side), scope).has_index for side in (link.lhs, link.rhs))
