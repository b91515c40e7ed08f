"""The user's Hypothesis profile, `--hypothesis-seed` and example database, applied to a step."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from zlib import crc32

import hypothesis
import pytest
from hypothesis import Phase

from verify.config import RANGES, Config
from verify.errors import UsageError
from verify.findings import Finding, Pending
from verify.numeric.evidence import Settings

_BUILT_IN_PROFILES, _BUILT_IN_EXAMPLES = ("default", "ci"), 100


def profiled_settings(options: pytest.Config, config: Config) -> Settings:
    """Our options come first, then the options and the profile of Hypothesis, then [tool.verify]."""
    profile, settings = hypothesis.settings(), config.settings
    seed = options.getoption("hypothesis_seed", None)  # absent if the plugin of Hypothesis is off
    if seed is not None and options.getoption("verify_seed") is None:
        settings = replace(settings, seed=_as_seed(seed))
    is_built_in = hypothesis.settings.get_current_profile_name() in _BUILT_IN_PROFILES
    is_chosen = not is_built_in or profile.max_examples != _BUILT_IN_EXAMPLES
    if is_chosen and options.getoption("verify_examples") is None:
        settings = replace(settings, examples=min(profile.max_examples, RANGES["examples"][1]))
    return replace(settings, shrink=Phase.shrink in profile.phases, target=Phase.target in profile.phases)


def _as_seed(text: str) -> int:
    """Hypothesis takes any text."""
    try:
        return int(text) % (RANGES["seed"][1] + 1)
    except ValueError:
        return crc32(text.encode(errors="surrogatepass"))


def judge_with_database(pending: Pending, settings: Settings, name: str) -> Finding:
    """A step that some seed has refuted is tried with that seed first, until it is corrected."""
    profile = hypothesis.settings()
    if (database := profile.database) is None:
        return pending.judge(settings)
    key = f"derive-verify {name}".encode(errors="surrogatepass")
    for entry in sorted(database.fetch(key)) if Phase.reuse in profile.phases else ():
        if (saved := _restored(entry, settings)) and (finding := pending.judge(saved)).counterexample:
            return finding
        database.delete(key, entry)
    if (finding := pending.judge(settings)).counterexample:
        database.save(key, json.dumps([settings.seed, settings.examples]).encode())
    return finding


def _restored(entry: bytes, settings: Settings) -> Settings | None:
    """None for a damaged entry."""
    with suppress(ValueError, TypeError, UsageError):
        seed, examples = json.loads(entry)
        checked = Config().overridden({"seed": seed, "examples": examples})
        return replace(settings, seed=checked.seed, examples=checked.examples)
    return None
