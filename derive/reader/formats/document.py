"""From a file to its outline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from derive.reader.formats import files
from derive.reader.formats.builder import Builder, note_in
from derive.reader.formats.latex import read_latex, read_macros
from derive.reader.formats.markdown import MarkdownReader
from derive.reader.formats.outline import Block, Note
from derive.reader.formats.project import Project
from derive.reader.tokens import Source, Span

_COMMENT = re.compile(r"<!--.*?-->|%[^\n]*", re.DOTALL)
_LOOKS_LIKE_MARKDOWN = re.compile(r"<!--|^```|^#{1,6} ", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    files: tuple[str, ...]  # all that it depends on
    is_markdown: bool
    reported: frozenset[str]  # the files whose steps were asked for; the others are their context


def load(
    path: str, *, given: Sequence[str] = (), macros: Sequence[str] = (), text: str | None = None
) -> Document:
    """Read a document, or a `text` that `path` only names. Raises `DocumentError`."""
    content = files.read_text(Path(path)) if text is None else text
    suffix = _format(path, content)
    outline, project = Builder(path), Project(Path(path))
    inputs = [path] if text is None else []
    for name in (*macros, *given):
        source, own_project = files.read_source(name), Project(Path(name))
        read_macros(source, outline, own_project)
        if name in given:
            outline.give(_notes(source), has_cells=suffix == files.NOTEBOOK_SUFFIX)
        inputs += [name, *map(str, own_project.files)]
    if suffix == files.NOTEBOOK_SUFFIX:
        for cell in files.markdown_cells(content, path):
            MarkdownReader(cell, outline, project).read()
            outline.paragraph(cell.whole._replace(start=len(cell.text)))
    elif suffix in files.MARKDOWN_SUFFIXES:
        MarkdownReader(files.text_source(content, path), outline, project).read()
    else:
        read_latex(files.text_source(content, path), outline, project)
    inputs += map(str, project.files)
    is_markdown = suffix not in files.LATEX_SUFFIXES
    return Document(outline.finish(), tuple(dict.fromkeys(inputs)), is_markdown, frozenset([path, *inputs]))


def _format(path: str, content: str) -> str:
    """The suffix that names the format. Standard input has none, so its text decides."""
    if (suffix := Path(path).suffix.lower()) in files.DOCUMENT_SUFFIXES:
        return suffix
    if re.match(r'\s*\{\s*"', content):
        return files.NOTEBOOK_SUFFIX
    return ".md" if _LOOKS_LIKE_MARKDOWN.search(content) else ".tex"


def _notes(source: Source) -> list[Note]:
    notes = (note_in(Span(source, *comment.span())) for comment in _COMMENT.finditer(source.text))
    return [note for note in notes if note]
