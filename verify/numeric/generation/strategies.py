"""The generators as a Hypothesis strategy."""

from __future__ import annotations

from hypothesis import reject, strategies as st

from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.scope import Scope
from verify.numeric.generation.choices import Choices, ValueStyle
from verify.numeric.generation.examples import MAX_EXAMPLE_WORK, Subsystem
from verify.numeric.generation.sizes import repaired
from verify.numeric.numbers.exact import precisely

STYLES = st.sampled_from([ValueStyle(), ValueStyle(), ValueStyle("special")])


class DrawnChoices(Choices):
    """Each choice is one draw in a running Hypothesis test."""

    def __init__(self, draw: st.DrawFn, style: ValueStyle) -> None:
        super().__init__(style)
        self._draw = draw

    def _choose(self, count: int, bound: int) -> list[int]:
        numbers = st.integers(0, bound - 1)
        return [self._draw(numbers) for _ in range(count)]


@st.composite
def solutions(
    draw: st.DrawFn, system: Subsystem, max_size: int, styles: st.SearchStrategy[ValueStyle] = STYLES
) -> Scope:
    """Sizes, values and laws that meet the statements. Each random symbol has one outcome of its law."""
    choices = DrawnChoices(draw, draw(styles))
    wanted = {name: 1 + choices.below(max_size) for name in system.names}
    with precisely():
        sizes = repaired(wanted, system.conditions, choices)
        if sizes is None or system.cost(sizes) > MAX_EXAMPLE_WORK:
            reject()
        try:
            scope = system.assemble(sizes, [part.build(sizes, choices) for part in system.parts])
        except NoAnswer:
            reject()
    laws = scope.space.laws_of(system.random)
    return scope.bind({symbol: value for law in laws for symbol, value in choices.pick(law.support).items()})
