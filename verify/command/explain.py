"""verify explain"""

from __future__ import annotations

import json
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from verify.command.options import (
    STANDARD_INPUT,
    add_judging_options,
    add_reading_options,
    add_statements,
    config_of,
    targets_of,
)
from verify.errors import UsageError
from verify.reports.terminal import TerminalStyle

if TYPE_CHECKING:
    from verify.config import Config
    from verify.findings import Agenda

_FORMULA = re.compile(r"[=<>≤≥⪯⪰≺≻\\]")
_EXPRESSION = re.compile(r"[+^(]")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: as for `verify check`."
    parser.add_argument(
        "subject",
        metavar="CLAIM",
        help="a relation in LaTeX; or a document or module, for its steps; or the name or prefix of built-in "
        "derivations, for their results",
    )
    add_statements(parser)
    parser.add_argument("--line", type=int, metavar="N", help="of a file, only the signs on this line")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    add_reading_options(parser)
    add_judging_options(parser)


def run(options: Namespace) -> int:
    from verify.explain import Explanation
    from verify.findings import Agenda
    from verify.judge import Verdict
    from verify.reports import data, diagnostics

    config, style = config_of(options), TerminalStyle.of(sys.stdout)
    agenda, settings = _agenda(options, config), config.settings
    chosen = [s for s in agenda.steps if options.line is None or (s.place and s.place.line == options.line)]
    report = Agenda(tuple(chosen), problems=agenda.problems).judged(settings).under(config.criteria)
    if not report.steps and not report.problems:
        raise UsageError("no step was found" + ("" if options.line is None else f" on line {options.line}"))
    explained = [Explanation.of(step, settings) for step in report.steps]
    if options.format == "json":
        whole = data.as_object(report)
        whole["steps"] = [step | each.data() for step, each in zip(whole["steps"], explained, strict=True)]
        print(json.dumps(whole, indent=2))
        return report.status()
    paragraphs = ["\n".join(diagnostics.problem_diagnostic(problem, style)) for problem in report.problems]
    for each in explained:
        if len(explained) == 1:
            paragraphs.append(each.text(style))
        elif each.finding.verdict is not Verdict.ASSUMED:
            paragraphs.append(f"{style(diagnostics.where(each.finding), 'bold')}: {each.text(style)}")
    print("\n\n".join(paragraphs))
    return report.status()


def _agenda(options: Namespace, config: Config) -> Agenda:
    from verify.api import as_document
    from verify.checking.derivations import agenda_of_claim
    from verify.checking.targets import InMemory
    from verify.explain.api import result_of
    from verify.findings import Agenda

    subject = options.subject
    if subject != STANDARD_INPUT and not os.path.lexists(subject) and _FORMULA.search(subject):
        return as_document(subject, options.statements, config).read()
    if not os.path.lexists(subject) and (options.statements or _EXPRESSION.search(subject)):
        raise UsageError(f"{subject!r} is no file and no relation; `verify simplify` takes an expression")
    if options.statements:
        raise UsageError("statements follow a formula; those of a file go in another, passed as --given")
    return Agenda.joined(
        agenda_of_claim(result_of(target.derivation), target.name)
        if isinstance(target, InMemory)
        else target.read()
        for target in targets_of([subject], options, config)
    )
