"""A report for a person: what is wrong, what is still open, and the totals."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from verify.findings import LOOKS_WRONG, Finding, Report
from verify.judge import Verdict
from verify.reports import diagnostics
from verify.reports.diagnostics import COLOURS, in_text, shapes_in_text, step_in_text
from verify.reports.terminal import Style, counted, padded, printable, width

# Beyond these, a short report says how many more there are.
SHOWN_GROUPS = 8
SHOWN_PLACES = 6
SHOWN_DERIVATIONS = 20

_VERDICT_WIDTH = max(map(len, Verdict))


def render(report: Report, style: Style, *, verbose: bool = False, strict: bool = False) -> str:
    paragraphs = [
        *(_every_step(report, style) if verbose else ()),
        *(diagnostics.problem_diagnostic(problem, style) for problem in report.problems),
        *_alarms(report, style),
        list(_answers([step for step in report.steps if step.answer], style)),
        list(_suspects([step for step in report.steps if step.cause == LOOKS_WRONG], style)),
        *_notes(report.steps, style, verbose),
        _table(report.steps, style, verbose),
        [total(report, style), *_closing(report, style, strict)],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def render_one(report: Report, style: Style, *, verbose: bool = False) -> str:
    """A report on a single claim needs no source, no groups and no totals."""
    (step,) = report.steps
    lines = [line for problem in report.problems for line in diagnostics.problem_diagnostic(problem, style)]
    lines.append(f"{style(step.verdict, COLOURS[step.verdict])}: {style(step_in_text(step))}")
    rows = {"note": [step.message], **(_support(step) if verbose else {"uses": _support(step)["uses"]})}
    return "\n".join([*lines, *diagnostics.labelled(rows, style), *diagnostics.details(step, style)])


def total(report: Report, style: Style) -> str:
    if not report.steps:
        return "No step was found."
    verdicts = report.counts
    unchecked = verdicts.pop(Verdict.UNCHECKED, 0)
    left = f"{counted(unchecked, 'sign')} not checked"
    parts = [_tally(verdicts, style), style(left, "yellow" if unchecked else "")]
    return f"{style(counted(len(report.steps), 'step'), 'bold')}: {'; '.join(filter(None, parts))}."


def _closing(report: Report, style: Style, strict: bool) -> Iterator[str]:
    if report.pitfalls:
        caught = len(report.pitfalls) - len(report.missed_pitfalls)
        yield f"{style(counted(len(report.pitfalls), 'pitfall'), 'bold')}: {caught} caught."
    if strict and (weak := sum(step.is_open(strict=True) and step.verdict.holds for step in report.steps)):
        yield style(f"Strict: {counted(weak, 'step')} only tested, or with an open proviso.", "yellow")


def _tally(verdicts: Counter[Verdict], style: Style) -> str:
    return ", ".join(style(f"{verdicts[kind]} {kind}", COLOURS[kind]) for kind in Verdict if verdicts[kind])


def _home(finding: Finding) -> str:
    return finding.derivation or (finding.place.file if finding.place else "")


def _grouped(
    findings: Iterable[Finding], keys: Callable[[Finding], Iterable[str]]
) -> dict[str, list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        for key in keys(finding):
            groups.setdefault(key, []).append(finding)
    return groups


def _table(steps: Sequence[Finding], style: Style, verbose: bool) -> list[str]:
    """A row for each file or derivation, if there are several; or for each topic, if there are many."""
    homes = _grouped(steps, lambda step: [printable(_home(step))])
    if len(homes) > SHOWN_DERIVATIONS and not verbose:
        homes = _grouped(
            steps, lambda step: [printable((step.derivation or "").split(".")[0] or _home(step))]
        )
    if len(homes) < 2:
        return []
    columns = max(map(width, homes))
    tallies = (_tally(Counter(step.verdict for step in found), style) for found in homes.values())
    return [f"{padded(home, columns)}  {tally}" for home, tally in zip(homes, tallies, strict=True)]


def _alarms(report: Report, style: Style) -> list[list[str]]:
    """A diagnostic for each mistake. A sign that it spoils, or a repeat of the step, is a note under it."""
    paragraphs: dict[object, list[str]] = {}
    latest: list[str] = []
    for number, step in enumerate(step for step in report.steps if step.verdict.is_alarm):
        mistake = (_home(step), step.claim, step.message) if step.claim and step.place else number
        if step.echo and latest:
            latest += diagnostics.labelled({"note": [f"the same mistake spoils {step.place}"]}, style)
        elif mistake in paragraphs:
            latest = paragraphs[mistake]
            latest += diagnostics.labelled({"note": [f"the same step is at {step.place}"]}, style)
        else:
            latest = paragraphs[mistake] = diagnostics.diagnostic(step, style)
    missed = (diagnostics.missed_pitfall(pitfall, style) for pitfall in report.missed_pitfalls)
    return [*paragraphs.values(), *missed]


def _answers(steps: Sequence[Finding], style: Style) -> Iterator[str]:
    if steps:
        yield style("Worked out:", "bold")
    yield from (f"  {style(str(step.place), 'dim')}  {style(step_in_text(step))}" for step in steps)


def _suspects(steps: Sequence[Finding], style: Style) -> Iterator[str]:
    """Each is named, since a real mistake may be among them."""
    if not steps:
        return
    yield style("Not checked, and looking wrong unless a hypothesis is added:", "bold")
    for advice, found in _grouped(steps, lambda step: [step.help]).items():
        for step in found:
            yield f"  {style(str(step.place), 'dim')}  {style(step_in_text(step))}"
        yield from _help(advice, style)


def _help(advice: str, style: Style) -> list[str]:
    return [f"      {style('help:', 'cyan')} {style(advice)}"] if advice else []


def _notes(steps: Sequence[Finding], style: Style, verbose: bool) -> Iterator[list[str]]:
    """What keeps steps from a plain proof, each thing once, and first what bears on the most steps."""
    passed = [step for step in steps if step.verdict.holds]
    unchecked = (step for step in steps if step.verdict is Verdict.UNCHECKED and step.cause != LOOKS_WRONG)
    tested = (step for step in passed if step.verdict is Verdict.TESTED)
    sections = {
        "Not checked": _grouped(unchecked, lambda step: [step.cause or step.message]),
        "Tested, not proved": _grouped(tested, lambda step: [step.message or "it held in every example"]),
        "Holding provided that": _merged(_grouped(passed, lambda step: in_text(step.provided, step))),
        "Holding with inferred shapes": _grouped(passed, lambda step: filter(None, [shapes_in_text(step)])),
        "Holding in this reading": _grouped(passed, lambda step: filter(None, [step.reading])),
    }
    for title, groups in sections.items():
        ranked = sorted(groups.items(), key=lambda group: (not _advice(group[1]), -len(group[1])))
        shown = ranked if verbose else ranked[:SHOWN_GROUPS]
        lines = [line for words, found in shown for line in _note(words, found, style, verbose)]
        if hidden := len(ranked) - len(shown):
            lines.append(style(f"  and {hidden} more; -v shows all", "dim"))
        yield [style(f"{title}:", "bold"), *lines] if lines else []


def _merged(groups: dict[str, list[Finding]]) -> dict[str, list[Finding]]:
    """Groups of the very same steps become one."""
    alike: dict[tuple[int, ...], list[str]] = {}
    for words, found in groups.items():
        alike.setdefault(tuple(map(id, found)), []).append(words)
    return {"; ".join(keys): groups[keys[0]] for keys in alike.values()}


def _advice(findings: Sequence[Finding]) -> str:
    return next((step.help for step in findings if step.help and step.verdict is Verdict.UNCHECKED), "")


def _note(words: str, findings: Sequence[Finding], style: Style, verbose: bool) -> Iterator[str]:
    places = list(dict.fromkeys(str(step.place or step.derivation or "") for step in findings))
    shown = places if verbose else places[:SHOWN_PLACES]
    # A file is named once for a run of places in it.
    files = ["", *(place.partition(":")[0] for place in shown)]
    brief = [place.removeprefix(f"{before}:") for place, before in zip(shown, files, strict=False)]
    more = f" and {len(places) - len(shown)} more" if len(shown) < len(places) else ""
    yield f"  {style(words)} {style('(' + counted(len(findings), 'step') + ')', 'dim')}"
    if any(brief):
        yield style(f"      at {', '.join(brief)}{more}", "dim")
    yield from _help(_advice(findings), style)


def _every_step(report: Report, style: Style) -> Iterator[list[str]]:
    pitfalls = _grouped(report.pitfalls, lambda pitfall: [f"Pitfalls of {_home(pitfall)}"])
    for home, findings in (_grouped(report.steps, lambda step: [_home(step)]) | pitfalls).items():
        yield [style(home, "bold"), *(line for finding in findings for line in step_lines(finding, style))]


def step_lines(step: Finding, style: Style) -> Iterator[str]:
    """A step with its verdict, its reason, what it used and how it fared in the examples."""
    place = step.place
    line = "" if place is None else f"{place.line}" if place.cell is None else f"{place.cell}:{place.line}"
    verdict = style(step.verdict.ljust(_VERDICT_WIDTH), COLOURS[step.verdict])
    yield f"{style(line.rjust(5), 'dim')} {verdict}  {style(step_in_text(step))}"
    rows = {"reason": [step.reason], "note": [step.message], "provided": in_text(step.provided, step)}
    yield from diagnostics.labelled(rows | _support(step), style, indent=" " * 16)


def _support(step: Finding) -> dict[str, list[str]]:
    residual = "" if step.residual is None else f", residual {step.residual:.1e}"
    return {
        "uses": ["; ".join(in_text(step.uses, step))],
        "held in": [counted(step.examples, "example") + residual] if step.verdict.holds else [],
    }
