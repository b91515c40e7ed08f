"""Under pytest, the settings of Hypothesis apply to the steps."""

from types import SimpleNamespace

import hypothesis
import pytest
from hypothesis import Phase
from hypothesis.database import InMemoryExampleDatabase

from verify.config import Config
from verify.numeric import Settings
from verify.pytest_plugin.profiles import judge_with_database, profiled_settings

PYTEST = ("-m", "pytest", "-p", "no:cacheprovider", "-q", "-s")
CONFTEST = """
from hypothesis import settings
from hypothesis.database import DirectoryBasedExampleDatabase

database = DirectoryBasedExampleDatabase("saved")
settings.register_profile("long", max_examples=60, derandomize=False, database=database)
settings.register_profile("short", settings.get_profile("long"), max_examples=1)
"""
COMMUTING = """
from derive import *

(n,) = dimensions("n")
A, B = matrix("A", n, n), matrix("B", n, n)
test_step = Claim(equal(A * B, B * A))

from verify.findings import Pending
create = Pending.__init__
def spy(self, place, judge):
    create(self, place, lambda used: print("judged with", used.seed, used.examples) or judge(used))
Pending.__init__ = spy
"""


@pytest.fixture
def load_profile():
    before = hypothesis.settings.get_current_profile_name()

    def load(**values):
        hypothesis.settings.register_profile("chosen", hypothesis.settings.get_profile("default"), **values)
        hypothesis.settings.load_profile("chosen")

    hypothesis.settings.load_profile("default")
    yield load
    hypothesis.settings.load_profile(before)


def settings_under(**options):
    pytest_config = SimpleNamespace(getoption=options.get)
    ours = {name: options.get(f"verify_{name}") for name in ("seed", "examples")}
    return profiled_settings(pytest_config, Config(seed=3, examples=30).overridden(ours))


def test_a_refuting_seed_is_saved_and_tried_first_in_the_next_run(python, write, folder):
    write("conftest.py", CONFTEST)
    write("test_notes.py", COMMUTING)
    first = python(*PYTEST, "--hypothesis-profile=long", "--hypothesis-seed=7")
    assert "judged with 7 60" in first.out
    assert any((folder / "saved").iterdir())
    second = python(*PYTEST, "--hypothesis-profile=short")
    assert "judged with 7 60" in second.out
    assert "judged with 0 1" not in second.out
    assert "refuted" in second.out


def test_our_options_come_before_those_of_hypothesis_and_those_before_the_project(load_profile):
    assert settings_under() == Settings(3, 30)
    load_profile(max_examples=100)
    assert settings_under(hypothesis_seed="7") == Settings(7, 100)
    assert settings_under(hypothesis_seed="7", verify_seed=0, verify_examples=9) == Settings(0, 9)


def test_any_seed_of_hypothesis_is_taken(load_profile):
    seeds = {settings_under(hypothesis_seed=text).seed for text in ("-1", "spring", "autumn", str(2**70 + 5))}
    assert len(seeds) == 4
    assert all(0 <= seed < 2**32 for seed in seeds)


def test_the_phases_of_the_profile_apply(load_profile):
    load_profile(phases=[Phase.generate, Phase.shrink])
    assert (settings_under().shrink, settings_under().target) == (True, False)
    load_profile(phases=[Phase.generate, Phase.target])
    assert (settings_under().shrink, settings_under().target) == (False, True)


def is_refuted(seed, *, by):
    pending = SimpleNamespace(judge=lambda settings: SimpleNamespace(counterexample=settings.seed == by))
    return judge_with_database(pending, Settings(seed), "step").counterexample


def test_a_saved_seed_is_dropped_once_the_step_is_corrected(load_profile):
    load_profile(database=InMemoryExampleDatabase())
    assert [is_refuted(seed, by=7) for seed in (0, 7, 0)] == [False, True, True]
    assert not is_refuted(0, by=None)
    assert not is_refuted(0, by=7)


@pytest.mark.parametrize("values", [{"database": None}, {"phases": [Phase.generate]}])
def test_a_profile_can_turn_the_database_off(load_profile, values):
    load_profile(**{"database": InMemoryExampleDatabase()} | values)
    assert [is_refuted(seed, by=7) for seed in (7, 0)] == [True, False]


@pytest.mark.parametrize("entry", [b"\xff", b"7", b"[7]", b"[7, 0]", b'["7", 25]'])
def test_a_damaged_entry_is_deleted(load_profile, entry):
    load_profile(database=(database := InMemoryExampleDatabase()))
    database.save(b"derive-verify step", entry)
    assert not is_refuted(0, by=7)
    assert not list(database.fetch(b"derive-verify step"))
