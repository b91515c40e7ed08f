"""The draft of a document's statements, as comments."""

from collections.abc import Sequence

from derive.reader.formats.document import load
from derive.reader.roles.passages import events
from derive.reader.suggesting.draft import Draft


def suggest(
    path: str, *, given: Sequence[str] = (), macros: Sequence[str] = (), text: str | None = None
) -> str:
    """Comments to paste into the document or to pass as `--given`. Raises `DocumentError`."""
    document = load(path, given=given, macros=macros, text=text)
    lines = []
    draft = Draft(document.blocks, events(document.blocks, path, given))
    for title, statements in draft.sections.items():
        lines += [title, *(f"verify: {statement}" for statement in statements)]
    if draft.undefined:
        lines.append(
            f"No definition was found for {', '.join(draft.undefined)}. Add each with :=, or give its shape."
        )
    comment = "<!-- {} -->\n" if document.is_markdown else "% {}\n"
    return "".join(map(comment.format, lines or ["There is nothing to add."]))
