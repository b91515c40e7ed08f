"""A report as Markdown with typeset mathematics, for Jupyter."""

from collections.abc import Iterator
from string import punctuation

from derive.language.printing import latex
from verify.findings import Finding, Report
from verify.reports import text
from verify.reports.diagnostics import guess_label, provisos_in_text, shapes_in_text, step_in_text
from verify.reports.matrices import typeset
from verify.reports.terminal import TerminalStyle, printable

_ENTITIES = str.maketrans({mark: f"&#{ord(mark)};" for mark in punctuation if mark not in ",;"})


def render(report: Report) -> str:
    blocks = [_prose(f"{problem.place or problem.file}: {problem.message}") for problem in report.problems]
    blocks += ["\n".join(_step(step)) for step in report.steps]
    blocks += [
        _prose(f"This pitfall is {missed.verdict}: {missed.reason}") for missed in report.missed_pitfalls
    ]
    if len(report.steps) != 1:
        blocks.append(_prose(text.total(report, TerminalStyle())))
    return "\n\n".join(blocks)


def _step(step: Finding) -> Iterator[str]:
    formula = f"$\\displaystyle {latex(step.claim.statement)}$" if step.claim else _prose(step_in_text(step))
    yield f"**{step.verdict}** &ensp; {formula}" + (f" &ensp; ({_prose(step.reason)})" if step.reason else "")
    grounds = [f"provided {each}" for each in provisos_in_text(step)]
    grounds += (f"{guess_label(step)}: {guess}" for guess in step.placed_guesses)
    grounds += (f"needs: {statement}" for statement in step.wanted)
    advice = (f"help: {words}" for words in (step.help, *step.advice) if words)
    for note in filter(None, (step.message, step.reading, shapes_in_text(step), *grounds, *advice)):
        yield f"- {_prose(note)}"
    if step.counterexample:
        yield from (f"- $\\displaystyle {line}$" for line in typeset(step.counterexample))


def _prose(words: str) -> str:
    """Users' words, with nothing left in them that Markdown, HTML or MathJax would act on."""
    return f'<span class="tex2jax_ignore mathjax_ignore">{printable(words).translate(_ENTITIES)}</span>'
