"""The draft of a document's statements, as comments."""

from collections.abc import Sequence

from derive.reader.document import DocumentFact, read
from derive.reader.document.suggestions import draft
from derive.reader.formats.document import load
from verify.findings import Place


def suggest(
    path: str, *, given: Sequence[str] = (), macros: Sequence[str] = (), text: str | None = None
) -> str:
    """Comments to paste into the document or to pass as `--given`. Raises `DocumentError`."""
    document = load(path, given=given, macros=macros, text=text)
    sure, guessed = draft(read(document.blocks, path, given))
    lines = [f"verify: {fact.statement}" for fact in sure]
    if guessed:
        lines.append(
            "The rest may hold in places only. To state one, put it there, after the word verify and a colon."
        )
        lines += map(_offered, guessed)
    comment = "<!-- {} -->\n" if document.is_markdown else "% {}\n"
    return "".join(
        comment.format(line.replace("-->", "-- >")) for line in lines or ["There is nothing to add."]
    )


def _offered(fact: DocumentFact) -> str:
    return f"{Place.of(fact.origin.span).line_name}: {fact.statement}" if fact.origin.span else fact.statement
