"""From a file to its text, or to the cells of a notebook, within the limits of size."""

import json
import re
from pathlib import Path

from derive.reader import limits
from derive.reader.tokens import Source

LATEX_SUFFIXES = (".tex", ".ltx", ".latex")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".rmd", ".qmd", ".myst")
NOTEBOOK_SUFFIX = ".ipynb"
DOCUMENT_SUFFIXES = (*LATEX_SUFFIXES, *MARKDOWN_SUFFIXES, NOTEBOOK_SUFFIX)
_HOLDS_PROSE = {"markdown": True, "code": False, "raw": False}  # by the type of a cell


class DocumentError(ValueError):
    """A file cannot be read."""

    def __init__(self, file: str | Path, cause: str) -> None:
        super().__init__(f"{file}: {cause}")
        self.file, self.cause = str(file), cause


def read_text(path: Path) -> str:
    limit = limits.NOTEBOOK_BYTES if path.suffix.lower() == NOTEBOOK_SUFFIX else limits.FILE_BYTES
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise DocumentError(path, f"{error.strerror}") from error
    if len(text) > limit:
        raise _too_large(path, "it", limit)
    return text


def read_source(file: str) -> Source:
    return text_source(read_text(Path(file)), file)


def text_source(text: str, file: str, cell: int | None = None) -> Source:
    if "\0" in text:
        raise DocumentError(file, "it is not UTF-8 text")
    if len(text) > limits.FILE_BYTES:
        raise _too_large(file, "it", limits.FILE_BYTES)
    return Source(re.sub("\r\n?", "\n", text), file, cell)


def markdown_cells(text: str, file: str) -> list[Source]:
    """The cells of a notebook that hold prose. Code and its output are not read."""
    try:
        cells = [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(json.loads(text)["cells"], 1)
            if _HOLDS_PROSE[cell["cell_type"]]
        ]
    except (ValueError, RecursionError) as error:
        raise DocumentError(file, f"the notebook is not valid JSON: {error}") from error
    except (KeyError, TypeError) as error:
        raise DocumentError(file, "it is not a Jupyter notebook of format 4") from error
    if sum(len(source) for _, source in cells) > limits.FILE_BYTES:
        raise _too_large(file, "its prose", limits.FILE_BYTES)
    return [text_source(source, file, number) for number, source in cells]


def _too_large(file: str | Path, what: str, limit: int) -> DocumentError:
    return DocumentError(file, f"{what} is larger than the limit of {limit // 1_000_000} MB")
