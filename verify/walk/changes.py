"""What changed from one line to the next."""

from collections.abc import Sequence
from difflib import SequenceMatcher

_MOSTLY = 0.85


def changes(before: Sequence[str], after: Sequence[str]) -> tuple[list[bool], list[bool]]:
    """Which items of the first line are removed, and which of the second are new."""
    goes, comes = [True] * len(before), [True] * len(after)
    for old, new, size in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
        goes[old : old + size] = comes[new : new + size] = [False] * size
    return _tidied(goes, before), _tidied(comes, after)


def _tidied(marks: list[bool], items: Sequence[str]) -> list[bool]:
    """Also mark a lone sign between two changes, and all of a line that mostly changed."""
    for position in range(1, len(marks) - 1):
        if marks[position - 1] and marks[position + 1] and not any(map(str.isalnum, items[position])):
            marks[position] = True
    return [True] * len(marks) if sum(marks) > _MOSTLY * len(marks) else marks
