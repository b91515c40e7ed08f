"""Timing whole processes, and work that must start with empty caches."""

from __future__ import annotations

import gc
import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib.metadata import packages_distributions
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

REPEATS = 3
VERIFY = (sys.executable, "-m", "verify")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def process(*command: str | Path, statuses: Sequence[int] = (0,), repeats: int = REPEATS) -> Cost:
    """The least wall time and the greatest resident memory of some runs."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            raise subprocess.CalledProcessError(child.returncode, command)
        kilobyte = 1024 if sys.platform == "darwin" else 1
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / kilobyte / 1024))
    return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


@cache
def libraries() -> tuple[str, ...]:
    """The installed libraries that `verify check ols` loads, and an empty script does not."""
    loaded = _top_modules("-m", "verify", "check", "ols") - _top_modules("-c", "")
    return tuple(sorted(loaded.intersection(packages_distributions()) - {"derive", "verify"}))


def _top_modules(*arguments: str) -> set[str]:
    command = [sys.executable, "-X", "importtime", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return set(re.findall(r"^import time:.*\| +(\w+)$", log, re.MULTILINE))


@cache
def imports() -> float:
    """The unit of most ratios: the time to start Python and import those libraries."""
    return process(sys.executable, "-c", f"import {', '.join(libraries())}", repeats=5).seconds


def timed(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """The result, and the processor time of this process and its children."""
    start = _processor_time()
    return work(*arguments), _processor_time() - start


def afresh(work: Callable[..., T], *arguments: Any) -> T:
    """Do the work in a new interpreter, so that it gains nothing from what was measured before it."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def finish_imports() -> None:
    """Each library imports more on its first use."""
    import sympy

    from verify import check

    check("a + a = 2a", [r"a \in \mathbb{R}"])
    sympy.simplify(sympy.Symbol("a") + 1)
    gc.freeze()  # so that no contender pays for a collection that walks the imported modules


def _processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
