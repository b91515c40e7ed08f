"""verify list"""

import sys
from argparse import ArgumentParser, Namespace

from verify.errors import UsageError
from verify.reports.terminal import TerminalStyle


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("prefix", nargs="?", default="", metavar="PREFIX", help="only these, such as ols")
    parser.add_argument("-v", "--verbose", action="store_true", help="also show what each one proves")


def run(options: Namespace) -> int:
    from derive import library
    from derive.language.printing import text

    try:
        derivations, style = library.select(options.prefix), TerminalStyle.of(sys.stdout)
    except library.UnknownDerivation as error:
        raise UsageError(str(error)) from None
    columns = max(len(derivation.name) for derivation in derivations)
    for derivation in derivations:
        print(f"{style(derivation.name.ljust(columns), 'bold')}  {derivation.title}")
        for result in derivation.results if options.verbose else ():
            print(f"    {text(result)}")
    return 0
