"""Shapes that fit a whole document, from what each of its steps needs on its own."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count

from derive.reader.formula import FormulaError, Link, Origin, Reading, Scope
from derive.reader.tokens import tokenize

Shape = tuple[str, str]
Size = str | tuple[int, str]  # one that the author named, or a fresh one of one step
Needs = Mapping[str, tuple[Size, Size]]  # the rows and columns of some symbols
_Slot = Size | tuple[str, int]  # or the rows (0) or columns (1) of a symbol

_COMMANDS = re.compile(r"\\(hat|tilde|bar|vec|widehat|widetilde|overline|math[a-z]+|boldsymbol|bm)\b|[{ \\]")
_MOST_DOUBTED_SHAPES = 40


def name_of(symbol: str) -> str | None:
    """The name that all spellings of a lone symbol share."""
    target = Scope().target(tokenize(symbol))
    return target.name if target else None


def needs_of(links: Iterable[tuple[Scope, Link]], spellings: dict[str, str]) -> list[Needs]:
    """For each link, the most general shapes of its undeclared symbols. Notes how each name is spelled."""
    found: list[Needs] = []
    for number, (scope, link) in enumerate(links):
        with suppress(FormulaError):
            readings = [reading for reading in scope.read(link) if reading.claim]
            # An undeclared K in K(x + y) may be a function, but its shape shows only if it is a factor.
            for reading in sorted(readings, key=_generality)[:1]:
                stated = " ".join(origin.text for origin in reading.declarations if r"\in" in origin.text)
                named = {*reading.inferred, *re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", stated)}
                needs = {}
                for symbol, shape in reading.inferred.items():
                    sizes = [
                        size if size.isdigit() or size in named else (number, size)
                        for size in shape.split("×")
                    ]
                    if not _is_call(symbol) and len(sizes) == 2 and (name := name_of(symbol)):
                        spellings.setdefault(name, symbol)
                        is_factor = sizes[0] == sizes[1] and is_lower_case(name)
                        needs[name] = ("1", "1") if is_factor else (sizes[0], sizes[1])
                found.append(needs)
    return found


def fit(written: Mapping[str, Shape], needs: Sequence[Needs], taken: Iterable[str]) -> dict[str, Shape]:
    """Shapes for the whole document. One that the text gives yields if several steps contradict it."""
    kept = dict(written)
    sizes = _Sizes(kept, needs)
    for name in [*written][:_MOST_DOUBTED_SHAPES] if len(sizes.conflicts) > 1 else []:
        others = {other: shape for other, shape in kept.items() if other != name}
        if len((without := _Sizes(others, needs)).conflicts) < len(sizes.conflicts) - 1:
            kept, sizes = others, without
    shapes = sizes.shapes(set(taken))
    for conflict in sizes.conflicts:
        # A symbol is probably bound anew there. While one stays undeclared, that step raises no alarm.
        if all(name in shapes for name in conflict) and (guessed := [n for n in conflict if n not in kept]):
            del shapes[min(guessed, key=sizes.uses.__getitem__)]
    dimensions = {size for shape in shapes.values() for size in shape}
    return {name: shape for name, shape in shapes.items() if name not in dimensions}


class _Sizes:
    """Classes of sizes that must be equal. A named size is the root of its class."""

    def __init__(self, written: Mapping[str, Shape], needs: Sequence[Needs]) -> None:
        self._parents: dict[_Slot, _Slot] = {}
        self.uses: Counter[str] = Counter()
        self.conflicts: list[Needs] = []
        self._meet(written)
        for each in needs:
            if not self._meet({name: shape for name, shape in each.items() if not _is_numeric(shape)}):
                self.conflicts.append(each)
        # A scalar example or a 2×2 one must not shrink the matrices of the general argument.
        self._wide = {
            self._root((name, axis)) for name in self.uses if not is_lower_case(name) for axis in (0, 1)
        }
        for each in needs:
            for name, shape in each.items():
                is_wide = any(self._root((name, axis)) in self._wide - {shape[axis]} for axis in (0, 1))
                if _is_numeric(shape) and (is_wide or not self._meet({name: shape})):
                    self.conflicts.append(each)

    def _root(self, slot: _Slot) -> _Slot:
        while slot in self._parents:
            slot = self._parents[slot]
        return slot

    def _meet(self, needs: Needs) -> bool:
        """Take in all of the needs, or none if they would make two named sizes equal."""
        before = len(self._parents)
        for name, shape in needs.items():
            for axis, size in enumerate(shape):
                new, old = self._root(size), self._root((name, axis))
                if new != old and isinstance(new, str) and isinstance(old, str):
                    while len(self._parents) > before:
                        self._parents.popitem()
                    return False
                if new != old:
                    child, parent = (old, new) if isinstance(new, str) else (new, old)
                    self._parents[child] = parent
        self.uses.update(needs.keys())
        return True

    def shapes(self, taken: set[str]) -> dict[str, Shape]:
        """A lower-case symbol is a column, unless a capital has its width."""
        roots = {name: (self._root((name, 0)), self._root((name, 1))) for name in self.uses}
        taken = taken | {root for pair in roots.values() for root in pair if isinstance(root, str)}
        names: dict[_Slot, str] = {columns: "1" for _, columns in roots.values() if columns not in self._wide}
        letters = (name for name in chain("ndmpqrs", (f"n_{{{k}}}" for k in count(1))) if name not in taken)

        def named(root: _Slot) -> str:
            if not isinstance(root, str) and root not in names:
                names[root] = next(letters)
            return root if isinstance(root, str) else names[root]

        return {name: (named(rows), named(columns)) for name, (rows, columns) in roots.items()}


def with_columns(scope: Scope, inferred: Mapping[str, str]) -> tuple[Scope, list[str]]:
    """The scope in which the undeclared lower-case symbols are columns or scalars, and those declarations."""
    shapes = {symbol: shape.split("×") for symbol, shape in inferred.items() if not _is_call(symbol)}
    declarations = [
        declaration(symbol, ("1" if shape[0] == shape[-1] else shape[0], "1"))
        for symbol, shape in shapes.items()
        if is_lower_case(symbol) and shape[-1] != "1"
    ]
    try:
        for text in declarations:
            scope = scope.state(tokenize(text), Origin(text, None))
    except FormulaError:
        return scope, []
    return scope, declarations


def declaration(symbol: str, shape: Shape) -> str:
    rows, columns = shape
    exponent = rf"^{{{rows} \times {columns}}}" if columns != "1" else "" if rows == "1" else f"^{{{rows}}}"
    return rf"{symbol} \in \mathbb{{R}}{exponent}"


def _generality(reading: Reading) -> tuple[int, int]:
    return sum(map(_is_call, reading.inferred)), -len(reading.inferred)


def _is_numeric(shape: tuple[Size, Size]) -> bool:
    return all(isinstance(size, str) and size.isdigit() for size in shape)


def _is_call(symbol: str) -> bool:
    return bool(re.search(r"(?<![{^])[(\[]", symbol))


def is_lower_case(name: str) -> bool:
    return _COMMANDS.sub("", name)[:1].islower()
