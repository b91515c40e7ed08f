"""Just enough plotting for the pictures. Colours are classes, so that they follow the page's theme."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from verify.numeric.evaluation.sampling import Array

WIDTH, HEIGHT = 480, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 14, 12, 48


@dataclass(frozen=True)
class Frame:
    """What is drawn at one position of the slider."""

    setting: str
    marks: Sequence[Markup]
    reading: str = ""  # the formula's figure beside the simulated one


@dataclass(frozen=True)
class Panel:
    description: str
    background: Sequence[Markup]
    slider: str
    frames: Sequence[Frame]
    shown: int


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    legend: Sequence[tuple[str, str]]  # a colour, and the LaTeX of what has it
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Plot:
    """The ranges that the two axes show. Points are given as a row of x and a row of y."""

    x: tuple[float, float]
    y: tuple[float, float]

    @classmethod
    def to_scale(cls, x: float, y: float, reach: float) -> Plot:
        """Around a point, with the same unit on both axes. `reach` is half the height."""
        across = reach * (WIDTH - _LEFT - _RIGHT) / (HEIGHT - _TOP - _BOTTOM)
        return cls((x - across, x + across), (y - reach, y + reach))

    def axes(
        self, x_name: str, x_ticks: dict[float, str], y_name: str, y_ticks: Sequence[float]
    ) -> list[Markup]:
        marks = []
        for y in y_ticks:
            marks += [self.line([self.x, (y, y)], "grid"), self.label((self.x[0], y), f"{y:g}", "end", -7, 5)]
        for x, words in x_ticks.items():
            marks += [self.line([(x, x), self.y], "grid"), self.label((x, self.y[0]), words, "", 0, 19)]
        upright = Markup('<text class="name" transform="translate(13 {}) rotate(-90)">{}</text>')
        return [
            *marks,
            self.label((sum(self.x) / 2, self.y[0]), x_name, "name", 0, 41),
            upright.format((_TOP + HEIGHT - _BOTTOM) // 2, y_name),
        ]

    def line(self, points: ArrayLike, kind: str) -> Markup:
        return _path("M" + "L".join(self._placed(points)), f"line {kind}")

    def area(self, points: ArrayLike, kind: str) -> Markup:
        return _path("M" + "L".join(self._placed(points)) + "Z", f"area {kind}")

    def dots(self, points: ArrayLike, kind: str) -> Markup:
        """A dot for each point inside the axes."""
        x, y = both = np.asarray(points, float).reshape(2, -1)
        inside = (self.x[0] <= x) & (x <= self.x[1]) & (self.y[0] <= y) & (y <= self.y[1])
        return _path("".join(f"M{point}h0" for point in self._placed(both[:, inside])), f"dots {kind}")

    def arrow(self, tail: Array, tip: Array, kind: str) -> Markup:
        """An arrow. Its head keeps its shape only if both axes have the same scale."""
        back = (tail - tip) / np.linalg.norm(tail - tip) * (self.y[1] - self.y[0]) / 24
        side = 0.38 * np.array([back[1], -back[0]])
        head = np.column_stack([tip, tip + back + side, tip + back - side])
        return self.line(np.column_stack([tail, tip + back]), kind) + self.area(head, f"solid {kind}")

    def label(self, point: ArrayLike, words: str, kind: str, dx: int = 0, dy: int = 0) -> Markup:
        text = Markup('<text class="{}" transform="translate({})" x="{}" y="{}">{}</text>')
        return text.format(kind, *self._placed(point), dx, dy, words)

    def _placed(self, points: ArrayLike) -> list[str]:
        x, y = np.asarray(points, float).reshape(2, -1)
        across = _LEFT + (x - self.x[0]) / (self.x[1] - self.x[0]) * (WIDTH - _LEFT - _RIGHT)
        down = HEIGHT - _BOTTOM - (y - self.y[0]) / (self.y[1] - self.y[0]) * (HEIGHT - _TOP - _BOTTOM)
        return [f"{x:.1f} {y:.1f}" for x, y in zip(across.tolist(), down.tolist(), strict=True)]


def _path(path: str, kind: str) -> Markup:
    return Markup('<path class="{}" d="{}"/>').format(kind, path)
