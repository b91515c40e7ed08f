"""Checking documents: each relation sign becomes a finding.

`outcomes` judges each reading of a relation. `examining` applies that to a step by its role, with
`consequences` for its premises and `excuses` for a failure. `chains` weighs the steps of a chain together.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from derive.reader.formats import files, project
from derive.reader.formats.document import load
from derive.reader.roles.passages import events
from derive.reader.roles.walk import Walk
from verify.checking.documents.chains import Checker
from verify.findings import Agenda, Pending, Place, Problem, Report
from verify.numeric.evidence import Settings


def find_documents(folder: str | Path) -> list[str]:
    """The documents in and below a folder. Python files are never among them."""
    return [str(path) for path in project.find_documents(Path(folder))]


def read_document(
    path: str, *, given: Sequence[str] = (), macros: Sequence[str] = (), text: str | None = None
) -> Agenda:
    """The steps of a file, or of a `text` that `path` only names. Bad input is reported, never raised."""
    try:
        document = load(path, given=given, macros=macros, text=text)
    except files.DocumentError as error:
        problem = Problem(error.file, error.cause)
        return Agenda(problems=(problem,), inputs=(path, *given, *macros))
    walk, checker = Walk(events(document.blocks, path, given)), Checker()
    steps = tuple(Pending(Place.of(step.span), partial(checker.finding, step)) for step in walk.steps)
    problems = tuple(
        Problem(
            note.span.file,
            f"this statement is not used: {error.message}",
            Place.of(error.span or note.span),
            error.help,
            is_error=False,
        )
        for note, error in walk.refused
    )
    return Agenda(steps, problems=problems, inputs=document.files)


def check_document(
    path: str,
    *,
    given: Sequence[str] = (),
    macros: Sequence[str] = (),
    settings: Settings | None = None,
    text: str | None = None,
) -> Report:
    return read_document(path, given=given, macros=macros, text=text).judged(settings or Settings())
