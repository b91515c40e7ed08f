"""Checking many targets: in order, on several cores, with a progress bar."""

import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from derive.session import stop_if_cancelled
from verify.checking.targets import DocumentTarget, Target
from verify.config import Config
from verify.errors import UsageError
from verify.findings import Advance, Problem, Report
from verify.numeric.evidence import Settings

POLL_SECONDS = 0.2
PROGRESS_DELAY = 1.0  # seconds before the bar appears


def check_target(target: Target, settings: Settings, advance: Advance = lambda share: None) -> Report:
    try:
        return target.read().judged(settings, advance)
    except MemoryError:
        message = "there is not enough memory for this input; split it"
    except Exception as error:
        # Even a fault of ours in one file must not cost the verdicts on the others.
        message = f"the verifier failed on this input, which is a bug in it ({type(error).__name__}: {error})"
    return Report(problems=(Problem(target.name, message),), inputs=(target.name,))


def check_targets(targets: Sequence[Target], config: Config) -> list[Report]:
    """A report for each target. Documents are shared among processes; the reports do not depend on how."""
    settings = config.settings
    documents = [target for target in targets if isinstance(target, DocumentTarget)]
    workers = min(config.jobs or _cores(), len(documents))
    with _in_processes(documents, settings, workers) as finished, _progress(len(targets)) as advance:
        reports = []
        for target in targets:
            if workers > 1 and isinstance(target, DocumentTarget):
                reports.append(next(finished))
                advance(1)
            else:
                reports.append(check_target(target, settings, advance))
        return reports


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def _in_processes(
    documents: Sequence[Target], settings: Settings, workers: int
) -> Iterator[Iterator[Report]]:
    if workers < 2:
        yield iter(())
        return
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
    from multiprocessing import active_children

    import verify.checking.documents  # noqa: F401  (once, for the forked workers to inherit)

    def awaited(future: Future[Report]) -> Report:
        while wait([future], timeout=POLL_SECONDS).not_done:
            stop_if_cancelled()
        return future.result()

    others = active_children()
    with ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        try:
            yield map(awaited, [pool.submit(check_target, document, settings) for document in documents])
        except BrokenExecutor:
            raise UsageError("a worker process was killed; try --jobs 1") from None
        except BaseException:
            for worker in set(active_children()).difference(others):
                worker.terminate()
            raise


def _start_worker() -> None:
    """Ctrl-C is left to the parent, and however the parent ends, the worker does not outlive it."""
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _progress(total: int) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from tqdm import tqdm

    layout = "checking {percentage:3.0f}% |{bar:30}| {elapsed}"
    with tqdm(total=total, delay=PROGRESS_DELAY, leave=False, miniters=0, bar_format=layout) as bar:
        yield lambda share: bar.update(min(share, total - bar.n))
