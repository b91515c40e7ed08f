import pytest

from derive.reader.formula import Unreadable, read_claim
from derive.reader.formula.readings import MAX_HYPOTHESES


def test_a_step_is_refused_only_past_the_limit():
    given = [r"a \in \mathbb{R}", *(f"a > {k}" for k in range(MAX_HYPOTHESES))]
    assert len(read_claim("a > 0", given).given) == MAX_HYPOTHESES
    with pytest.raises(Unreadable, match="hypotheses are in force"):
        read_claim("a > 0", [*given, "a > -1"])
