"""A report as GitHub Actions annotations."""

from collections.abc import Iterator

from verify.findings import Place, Report
from verify.reports import diagnostics, text
from verify.reports.terminal import Style, printable


def render(report: Report, *, strict: bool = False) -> str:
    return "\n".join([*_annotations(report, strict), text.total(report, Style())])


def _annotations(report: Report, strict: bool) -> Iterator[str]:
    for problem in report.problems:
        level = "error" if problem.is_error else "warning"
        lines = [problem.message, *([f"help: {problem.help}"] if problem.help else [])]
        yield _annotation(level, "verify", problem.file, problem.place, lines)
    for step in report.steps:
        if not step.echo and (step.verdict.is_alarm or step.is_open(strict=strict)):
            level = "error" if step.verdict.is_alarm else "warning"
            lines = [step.message or step.verdict, *diagnostics.explanation(step, Style())]
            yield _annotation(level, step.verdict, step.place.file if step.place else "", step.place, lines)
    for pitfall in report.missed_pitfalls:
        file = pitfall.place.file if pitfall.place else ""
        yield _annotation(
            "error", "pitfall", file, pitfall.place, diagnostics.missed_pitfall(pitfall, Style())
        )


def _annotation(level: str, title: str, file: str, place: Place | None, lines: list[str]) -> str:
    properties: dict[str, object] = {"file": file} if file else {}
    if place and place.cell is not None:
        # GitHub counts the lines of a notebook's JSON, which are not those of a cell.
        title = f"{title} in {place.line_name}"
    elif place:
        properties |= {"line": place.line, "col": place.column, "endColumn": place.end_column}
    listed = ",".join(
        f"{key}={_property(str(value))}" for key, value in (properties | {"title": title}).items()
    )
    return f"::{level} {listed}::{'%0A'.join(map(_data, lines))}"


def _data(line: str) -> str:
    return printable(line).replace("%", "%25")


def _property(value: str) -> str:
    return _data(value).replace(":", "%3A").replace(",", "%2C")
