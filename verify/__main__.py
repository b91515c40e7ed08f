"""The process that runs the command."""

import gc
import io
import os
import sys


def launch() -> int:
    try:
        return _launch()
    except KeyboardInterrupt:  # before the command was loaded, or while it was ending
        return 130


def _launch() -> int:
    from verify.command import main

    # Threads only slow matrices this small, and the cores are wanted for --jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects here are imported or cached, and live to the end. Searching them for garbage is waste.
    gc.set_threshold(50_000)
    # A stream that was closed before the start is None.
    streams = (sys.stdin, sys.stdout, sys.stderr)
    sys.stdin, sys.stdout, sys.stderr = (stream or io.StringIO() for stream in streams)
    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(launch())
