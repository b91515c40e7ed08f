"""Which result rests on which, laid out in columns from left to right."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

WIDTH, HEIGHT = 182, 58
_COLUMN_GAP, _ROW_GAP, _LANE = 56, 12, 4
_SWEEPS = 4


@dataclass(eq=False)
class Box:
    """A result, or with no name the lane in which an arrow crosses a column."""

    name: str | None
    column: int
    y: float = 0.0  # of its middle
    neighbours: list[Box] = field(default_factory=list)

    @property
    def x(self) -> int:
        return self.column * (WIDTH + _COLUMN_GAP)

    @property
    def height(self) -> int:
        return _LANE if self.name is None else HEIGHT


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    path: str


@dataclass(frozen=True)
class Graph:
    boxes: tuple[Box, ...]
    arrows: tuple[Edge, ...]
    width: int
    height: int


def laid_out(rests_on: Mapping[str, Sequence[str]]) -> Graph:
    """Lay out a graph whose keys are in topological order. An arrow implied by a path is left out."""
    boxes: dict[str, Box] = {}
    below: dict[str, set[str]] = {}
    routes: list[list[Box]] = []
    for name, sources in rests_on.items():
        implied = {each for source in sources for each in below[source]}
        below[name] = implied | set(sources)
        box = boxes[name] = Box(name, max((boxes[source].column + 1 for source in sources), default=0))
        for source in (boxes[source] for source in sources if source not in implied):
            routes.append([source, *(Box(None, k) for k in range(source.column + 1, box.column)), box])
    for left, right in (pair for route in routes for pair in pairwise(route)):
        left.neighbours.append(right)
        right.neighbours.append(left)
    everything = dict.fromkeys([*boxes.values(), *(box for route in routes for box in route)])
    columns = [
        [box for box in everything if box.column == k] for k in range(1 + max(b.column for b in everything))
    ]
    for column in columns:
        _stack(column, dict.fromkeys(column, 0.0))
    height = max(column[-1].y + column[-1].height / 2 for column in columns)
    for sweep in range(2 * _SWEEPS):
        for column in columns[1:] if sweep % 2 else columns[::-1]:
            wishes = {b: fmean(n.y for n in b.neighbours) if b.neighbours else height for b in column}
            column.sort(key=wishes.__getitem__)
            _stack(column, wishes, height)
    arrows = tuple(Edge(route[0].name or "", route[-1].name or "", _path(route)) for route in routes)
    return Graph(tuple(boxes.values()), arrows, columns[-1][0].x + WIDTH, round(height))


def _stack(column: Sequence[Box], wishes: Mapping[Box, float], bottom: float = float("inf")) -> None:
    """Place the boxes in this order, each as near to its wished height as it fits."""
    for lift in (0, 1):  # crowding only pushes down, so the second round starts as much higher
        top, sag = 0.0, lift and fmean(box.y - wishes[box] for box in column)
        for box in column:
            box.y = max(wishes[box] - sag, top + box.height / 2)
            top = box.y + box.height / 2 + _ROW_GAP
    for box in reversed(column):
        box.y = min(box.y, bottom - box.height / 2)
        bottom = box.y - box.height / 2 - _ROW_GAP


def _path(route: Sequence[Box]) -> str:
    path = f"M{route[0].x + WIDTH} {route[0].y:.0f}"
    for left, right in pairwise(route):
        middle = right.x - _COLUMN_GAP // 2
        path += f"C{middle} {left.y:.0f} {middle - 6} {right.y:.0f} {right.x - 7} {right.y:.0f}"
        path += "" if right.name else f"H{right.x + WIDTH}"
    return path
