"""verify check"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from verify.command.options import (
    STANDARD_INPUT,
    add_judging_options,
    add_reading_options,
    config_of,
    targets_of,
)
from verify.errors import UsageError
from verify.reports.terminal import CLEAR_SCREEN, TerminalStyle

if TYPE_CHECKING:
    from verify.config import Config
    from verify.findings import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 1 if a step is refuted or ill-formed; else 2 for a wrong call or an unreadable file; "
        "else 3 if a step is suspect, unchecked, only tested or only follows, or none was found; else 0."
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a document, a folder of them, a .py module, - for standard input, or the name or prefix of "
        "built-in derivations (default: the `documents` of [tool.verify], or else all built-in derivations)",
    )
    parser.add_argument("--format", choices=("text", "json", "github"), default="text", help="default: text")
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="show each step, and why any is not proved"
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        default=None,
        help="also exit with 3 for a step that has an open proviso",
    )
    parser.add_argument(
        "--accept-tested",
        action="store_true",
        default=None,
        help="pass a step that has no proof and held in every example",
    )
    parser.add_argument(
        "--allow-unchecked", action="store_true", help="exit with 0 in place of 3, as a hook needs"
    )
    parser.add_argument("--watch", action="store_true", help="check again when a file changes, until Ctrl-C")
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="processes to use (default: one a core)")
    add_reading_options(parser)
    add_judging_options(parser)


def run(options: Namespace) -> int:
    config = config_of(options)
    if options.watch:
        return _watch(options, config)
    from verify.checking.runs import check_targets
    from verify.findings import Report

    report = Report.joined(check_targets(targets_of(options.paths, options, config), config))
    print(_rendered(report, options, config))
    return _status(report, options, config)


def _watch(options: Namespace, config: Config) -> int:
    """The status is that of the last check."""
    if not (options.paths or config.documents) or STANDARD_INPUT in options.paths:
        raise UsageError("--watch needs files or folders to watch")
    from verify.checking.watch import Watcher

    reports, report = Watcher(lambda: targets_of(options.paths, options, config), config), None
    try:
        for report in reports:
            clear = CLEAR_SCREEN if TerminalStyle.of(sys.stdout).coloured else ""
            print(clear + _rendered(report, options, config), flush=True)
            print("\nWatching for changes; Ctrl-C ends.", file=sys.stderr)
    except KeyboardInterrupt:
        if report is None:
            raise
    return _status(report, options, config) if report else 0


def _status(report: Report, options: Namespace, config: Config) -> int:
    status = report.under(config.criteria).status()
    return 0 if status == 3 and options.allow_unchecked else status


def _rendered(report: Report, options: Namespace, config: Config) -> str:
    from verify.reports import data, github, text

    report = report.under(config.criteria)
    if options.format == "text":
        return text.render(report, TerminalStyle.of(sys.stdout), verbose=options.verbose)
    return data.render(report) if options.format == "json" else github.render(report)
