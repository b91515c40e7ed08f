"""verify walk"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from verify.command.options import add_judging_options, add_reading_options, config_of, targets_of
from verify.reports import files
from verify.reports.terminal import TerminalStyle


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The exit status is 0 whatever the verdicts, or 2 for a wrong call or an unreadable file."
    parser.add_argument(
        "paths", nargs="+", metavar="NAME", help="built-in derivations, a .py module or a document"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="write a page, or with - print it (default: step through here)",
    )
    parser.add_argument("--title", metavar="WORDS", help="the heading of the page")
    parser.add_argument("--finer", action="store_true", help="split every step of the page finely; slower")
    parser.add_argument("--force", action="store_true", help="overwrite a file that walk did not write")
    add_reading_options(parser)
    add_judging_options(parser)


def run(options: Namespace) -> int:
    config, is_printed = config_of(options), options.output == Path("-")
    if options.output and not is_printed:
        files.require_writable(
            options.output, "walk", (*options.paths, *config.supporting), force=options.force
        )

    from verify.checking.sections import sections_of
    from verify.findings import Report
    from verify.reports.text import total
    from verify.walk import page_of

    sections, style = (
        sections_of(targets_of(options.paths, options, config), config),
        TerminalStyle.of(sys.stdout),
    )
    if not options.output:
        from verify.walk.terminal import step_through

        step_through(sections, config.settings, style, pauses=sys.stdin.isatty() and sys.stdout.isatty())
    elif is_printed:
        files.to_standard_output(page_of(sections, config, options.title, finer=options.finer))
    else:
        files.write(options.output, page_of(sections, config, options.title, finer=options.finer))
        steps = tuple(step for section in sections for step in section.steps)
        print(f"{style(str(options.output))}: {total(Report(steps), style)}")
    return 0
