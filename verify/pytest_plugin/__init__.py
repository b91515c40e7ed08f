"""The pytest plugin. It loads in every project, so it imports nothing heavy until it meets a derivation."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import pytest

from verify.config import Config, read_config
from verify.errors import UsageError

CONFIG = pytest.StashKey[Config]()
_DOCUMENTS = pytest.StashKey[frozenset[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify", "derivations (derive-verify)")
    group.addoption("--verify-seed", type=int, metavar="N", help="draw other examples")
    group.addoption("--verify-examples", type=int, metavar="N", help="how many examples to try on a step")
    group.addoption(
        "--verify-strict",
        action="store_true",
        default=None,
        help="fail a step that is unchecked, only tested, or has an open proviso",
    )


def pytest_configure(config: pytest.Config) -> None:
    options = {name: config.getoption(f"verify_{name}") for name in ("seed", "examples", "strict")}
    try:
        config.stash[CONFIG] = settings = read_config(config.rootpath).overridden(options)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None
    config.stash[_DOCUMENTS] = frozenset(documents := _documents(settings))
    if config.args_source is not pytest.Config.ArgsSource.ARGS and Path.cwd() == config.rootpath:
        # The search may pass them by: `testpaths` seldom holds the papers.
        config.args += [os.path.relpath(document) for document in documents]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path not in parent.config.stash[_DOCUMENTS]:
        return None
    from verify.pytest_plugin.items import DocumentFile

    return DocumentFile.from_parent(parent, path=file_path)


def pytest_pycollect_makeitem(
    collector: pytest.Module | pytest.Class, name: str, obj: object
) -> list[pytest.Item] | None:
    """Each public derivation is collected. A claim, a list or a built-in one needs the name of a test."""
    language = sys.modules.get("derive.language")
    if language is None or name.startswith("_"):
        return None
    is_named_test = collector.funcnamefilter(name)
    if not isinstance(
        obj, (language.Derivation, language.Claim, list, tuple) if is_named_test else language.Derivation
    ):
        return None
    from verify.pytest_plugin.items import items_in_module

    return items_in_module(collector, name, obj, built_in=is_named_test)


def _documents(settings: Config) -> list[Path]:
    if not settings.documents:
        return []
    from verify.checking.targets import find_targets

    targets = find_targets(settings.documents, settings)
    return [Path(os.path.abspath(target.name)) for target in targets]
