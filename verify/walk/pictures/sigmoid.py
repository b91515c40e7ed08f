"""The sigmoid with a tangent whose slope is the proved formula."""

import numpy as np
from numpy.random import Generator

from derive.language import Term
from verify.numeric.arrays import evaluate
from verify.numeric.evaluation.sampling import Array
from verify.walk.pictures.drawing import Frame, Panel, Picture, Plot

_STEP = 1e-4


def sigmoid_and_slope(generator: Generator) -> Picture:
    from derive.library import logistic

    def at(term: Term, points: Array) -> Array:
        return np.array([evaluate(term, {logistic.t: point}) for point in points])

    def measured(points: Array) -> Array:
        above, below = (1 / (1 + np.exp(-points - step)) for step in (_STEP, -_STEP))
        slopes: Array = (above - below) / (2 * _STEP)
        return slopes

    plot, scores = Plot((-6, 6), (-0.1, 1.1)), np.linspace(-6, 6, 49)
    heights, slopes = at(logistic.height, scores), at(logistic.slope, scores)
    background = [
        *plot.axes("score 𝑡", {t: str(t) for t in range(-6, 7, 2)}, "value", (0, 0.25, 0.5, 0.75, 1)),
        plot.line([scores, heights], "first"),
        plot.line([scores, slopes], "second"),
        plot.dots([scores[::4], measured(scores[::4])], "second"),
    ]

    def frame(k: int) -> Frame:
        run = np.array([-1.5, 1.5])
        tangent = plot.line([scores[k] + run, heights[k] + slopes[k] * run], "third")
        reading = f"Slope: {slopes[k]:.3f} by the formula, {measured(scores)[k]:.3f} by differences."
        return Frame(f"{scores[k]:g}", [tangent, plot.dots([scores[k], heights[k]], "third")], reading)

    return Picture(
        "The sigmoid 𝜎 and its slope",
        "The lower line is the proved formula, and its dots are difference quotients. Far from 0 the slope "
        "vanishes, so a unit that is sure of itself learns slowly.",
        [("first", r"\sigma(t)"), ("second", r"\sigma(t) (1 - \sigma(t))"), ("third", r"\text{tangent}")],
        [Panel("The slope is greatest at 0", background, "score 𝑡", list(map(frame, range(8, 41, 4))), 5)],
    )
