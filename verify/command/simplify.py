"""verify simplify"""

import sys
from argparse import ArgumentParser, Namespace

from verify.command.options import add_judging_options, add_reading_options, add_statements, config_of
from verify.errors import UsageError
from verify.reports.terminal import TerminalStyle


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 with a closed form; else as for `verify check`."
    parser.add_argument(
        "expression", metavar="EXPRESSION", help="in LaTeX; put a space before a leading minus"
    )
    add_statements(parser)
    parser.add_argument("--format", choices=("text", "latex", "json"), default="text", help="default: text")
    add_reading_options(parser)
    add_judging_options(parser)


def run(options: Namespace) -> int:
    from verify.api import Result, as_document
    from verify.checking.runs import check_targets
    from verify.explain.api import NOT_AN_EXPRESSION, question
    from verify.export.wording import with_provisos
    from verify.judge import Verdict
    from verify.reports import data, text

    config, style = config_of(options), TerminalStyle.of(sys.stdout)
    document = as_document(question(options.expression), options.statements, config)
    result = Result.joined(check_targets([document], config))
    if len(result.steps) > 1:
        raise UsageError(NOT_AN_EXPRESSION)
    if options.format == "json":
        print(data.render(result))
    elif options.format == "latex" and result.gravest.answer and result.verdict is Verdict.PROVED:
        print(style(with_provisos(result.gravest.answer, result.provided)))
    else:
        render = text.render_one if result.steps else text.render
        print(render(result, style), file=sys.stderr if options.format == "latex" else sys.stdout)
    return result.status()
