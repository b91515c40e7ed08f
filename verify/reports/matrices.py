"""A counterexample laid out as matrices: in Unicode for the terminal, and in LaTeX."""

import re
from collections.abc import Iterable, Iterator, Sequence

from derive.language.printing import latex_prose, text_name
from verify.numeric.evidence import Counterexample, Shown
from verify.terminal import padded, printable, width

LINE_WIDTH = 86
SHOWN_SIZE = 12  # rows, columns or outcomes; the JSON has them all
_GAP = "   "

Box = list[str]
Row = list[tuple[str, Shown]]


def laid_out(example: Counterexample) -> list[str]:
    lines = []
    for lead, row in _rows(example):
        boxes = [_beside([[f"{printable(_name(name))} = "], _box(value)], "") for name, value in row]
        lines += _flowed([[printable(lead)], *boxes] if lead else boxes)
    return lines


def typeset(example: Counterexample) -> Iterator[str]:
    """A formula for each group of values."""
    for lead, row in _rows(example):
        words = [rf"\text{{{latex_prose(lead)}}}"] if lead else []
        yield r" \quad ".join([*words, *(f"{name} = {_latex(value)}" for name, value in row)])


_SIDES = (r"\text{left side}", r"\text{right side}")


def _name(name: str) -> str:
    return name[6:-1] if name in _SIDES else text_name(name)


def _rows(example: Counterexample) -> Iterator[tuple[str, Row]]:
    """The fixed values, then each law, then the two sides. A row may open with some words."""
    values = example.values
    yield "", [(name, value) for name, value in values.items() if not isinstance(value, dict)]
    for name, value in values.items():
        if isinstance(value, dict):
            yield f"{text_name(name)}:", list(value.items())
    yield "", list(zip(_SIDES, (example.lhs, example.rhs), strict=True))


def _grid(value: Shown) -> list[list[str]]:
    rows = value if isinstance(value, list) else [value]
    grid = [[str(entry) for entry in row] if isinstance(row, list) else [str(row)] for row in rows]
    grid = [[*row[:SHOWN_SIZE], "…"] if len(row) > SHOWN_SIZE + 1 else row for row in grid]
    return [*grid[:SHOWN_SIZE], ["⋮"] * len(grid[0])] if len(grid) > SHOWN_SIZE + 1 else grid


def _box(value: Shown) -> Box:
    grid = [[printable(entry) for entry in row] for row in _grid(value)]
    columns = [max(map(len, column)) for column in zip(*grid, strict=True)]
    rows = ["  ".join(entry.rjust(size) for entry, size in zip(row, columns, strict=True)) for row in grid]
    if len(rows) == 1:
        return rows if len(columns) == 1 else [f"[{rows[0]}]"]
    return [f"⎡{rows[0]}⎤", *(f"⎢{row}⎥" for row in rows[1:-1]), f"⎣{rows[-1]}⎦"]


def _latex(value: Shown) -> str:
    grid = [[re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", entry) for entry in row] for row in _grid(value)]
    body = r" \\ ".join(" & ".join(row) for row in grid)
    return body if len(grid) == len(grid[0]) == 1 else rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def _beside(boxes: Sequence[Box], gap: str) -> Box:
    """Side by side, each centred on the middle line."""
    height = max(map(len, boxes))
    columns = []
    for box in boxes:
        above, size = (height - 1) // 2 - (len(box) - 1) // 2, max(map(width, box))
        columns.append(
            [padded(line, size) for line in [""] * above + box + [""] * (height - above - len(box))]
        )
    return [gap.join(parts) for parts in zip(*columns, strict=True)]


def _flowed(boxes: Iterable[Box]) -> list[str]:
    """As many on a line as fit."""
    bands: list[Box] = []
    for box in boxes:
        if bands and width(bands[-1][0]) + len(_GAP) + width(box[0]) <= LINE_WIDTH:
            bands[-1] = _beside([bands[-1], box], _GAP)
        else:
            bands.append(box)
    return [line.rstrip() for band in bands for line in band]
