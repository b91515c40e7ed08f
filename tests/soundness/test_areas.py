"""Each template of the campaign, once true and once as a near miss."""

from pathlib import Path

import pytest

from tests.soundness.areas import Sample, compare, sample, templates
from tests.soundness.differential import FAULTS, Event

AREAS = sorted(path.stem for path in Path(__file__).with_name("templates").glob("[a-z]*.py"))


@pytest.mark.parametrize("area", AREAS)
def test_each_template_and_a_near_miss_of_it_get_no_wrong_verdict(area):
    found = [compare(*sample(serial, area)) for serial in range(2 * len(templates(area)))]
    assert [(at, each[fault]) for at, each in enumerate(found) for fault in FAULTS if fault in each] == []
    assert sum(Event.PROVED in each or Event.REFUTED in each for each in found) >= len(found) / 2


def test_a_verdict_against_the_naive_evaluation_or_the_construction_is_noticed():
    assert Event.WRONG not in compare(Sample("1 + 1 = 2", lambda: True), True)
    assert Event.WRONG in compare(Sample("1 + 1 = 2", lambda: False), False)
    assert Event.WRONG in compare(Sample("1 + 1 = 3", lambda: None), True)
    assert Event.DISAGREEMENT in compare(Sample("1 + 1 = 2", lambda: False), True)
