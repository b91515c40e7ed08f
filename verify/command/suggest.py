"""verify suggest"""

from argparse import ArgumentParser, Namespace

from verify.command.options import add_reading_options, config_of, targets_of
from verify.errors import UsageError
from verify.reports.terminal import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Read the draft, then paste it into the document, or save it and pass it as --given."
    parser.add_argument("path", metavar="FILE", help="a document, or - for standard input")
    add_reading_options(parser)


def run(options: Namespace) -> int:
    from verify.checking.targets import DocumentTarget, MissingTarget

    match targets_of([options.path], options, config_of(options)):
        case [DocumentTarget() as document]:
            for line in document.draft().splitlines():
                print(printable(line))
            return 0
        case [MissingTarget()]:
            raise UsageError(f"{options.path}: there is no such file")
    raise UsageError(f"{options.path}: it is not a document")
