"""Shapes that fit a whole document, from what each of its steps needs on its own."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

Size = str | tuple[int, str]  # one that the author named, or a fresh one of one step
Needs = Mapping[str, tuple[Size, Size]]  # the rows and columns of some symbols
_Slot = Size | tuple[str, int]  # or the rows (0) or columns (1) of a symbol

_LOWER_CASE = re.compile(r"(\\(hat|tilde|bar|vec|widehat|overline|mathbf|boldsymbol)\b|[{ ])*\\?[a-z]")


class Sizes:
    """Classes of sizes that must be equal. A named size is the root of its class."""

    def __init__(self, needs: Iterable[Needs]) -> None:
        self._parents: dict[_Slot, _Slot] = {}
        self.uses: Counter[str] = Counter()
        self.conflicts = [each for each in needs if not self._meet(each)]

    def _root(self, slot: _Slot) -> _Slot:
        while slot in self._parents:
            slot = self._parents[slot]
        return slot

    def _meet(self, needs: Needs) -> bool:
        """Take in all of the needs, or none if they would make two named sizes equal."""
        before = len(self._parents)
        for symbol, shape in needs.items():
            for axis, size in enumerate(shape):
                new, old = self._root(size), self._root((symbol, axis))
                if new != old and isinstance(new, str) and isinstance(old, str):
                    while len(self._parents) > before:
                        self._parents.popitem()
                    return False
                if new != old:
                    child, parent = (old, new) if isinstance(new, str) else (new, old)
                    self._parents[child] = parent
        self.uses.update(needs.keys())
        return True

    def shapes(self, taken: Sequence[str]) -> dict[str, tuple[str, str]]:
        """Each symbol's rows and columns. A lower-case symbol is a column if no capital stands against it."""
        roots = {symbol: (self._root((symbol, 0)), self._root((symbol, 1))) for symbol in self.uses}
        wide = {root for symbol, pair in roots.items() if not _is_lower_case(symbol) for root in pair}
        names: dict[_Slot, str] = {columns: "1" for _, columns in roots.values() if columns not in wide}
        letters = (name for name in chain("ndmpqkrs", (f"n_{{{k}}}" for k in count(1))) if name not in taken)

        def named(root: _Slot) -> str:
            if not isinstance(root, str) and root not in names:
                names[root] = next(letters)
            return root if isinstance(root, str) else names[root]

        return {symbol: (named(rows), named(columns)) for symbol, (rows, columns) in roots.items()}


def _is_lower_case(symbol: str) -> bool:
    return bool(_LOWER_CASE.match(symbol)) and not re.match(r"[^_^]*[A-Z]", symbol)
