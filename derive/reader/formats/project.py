"""Which files make up a project: those that a document may include, and the documents in a folder."""

import os
import re
from pathlib import Path

from derive.reader import limits
from derive.reader.formats.files import (
    DOCUMENT_SUFFIXES,
    LATEX_SUFFIXES,
    MARKDOWN_SUFFIXES,
    DocumentError,
    read_source,
    read_text,
)
from derive.reader.tokens import Source

_INCLUDED_SUFFIXES = (*LATEX_SUFFIXES, *MARKDOWN_SUFFIXES, ".sty", ".cls", ".def")
_SKIPPED_FOLDERS = ("node_modules", "site-packages", "_build", "__pycache__")
_INPUT = re.compile(r"^[^%\n]*?\\(?:input|include|subfile)\s*\{([^{}]{1,200})\}", re.MULTILINE)


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Project:
    """The folder that a document may read files from, and the files that it has asked for."""

    def __init__(self, document: Path) -> None:
        folder = real(document).parent
        marked = (
            parent
            for parent in (folder, *folder.parents)
            if parent != Path.home() and any(os.path.exists(parent / m) for m in (".git", "pyproject.toml"))
        )
        self.folder = next(marked, folder)
        self.search = [document.parent]  # TeX looks beside the main file, not beside the one that asks
        self.files: dict[Path, None] = {}  # with those that are missing, since making one changes the result
        self.open = [real(document)]
        self._count = 0

    def find(self, name: str, suffix: str, beside: Path) -> Path | None:
        """The file that a name stands for. Raises `DocumentError` if it lies outside the project."""
        names = [name] if name.lower().endswith(_INCLUDED_SUFFIXES) else [name + suffix]
        paths = [Path(os.path.normpath(f / n)) for f in (*self.search, beside.parent) for n in names]
        inside = [path for path in paths if real(path).is_relative_to(self.folder)]
        if not inside:
            raise DocumentError(name, "it lies outside the project's folder")
        found = next((path for path in inside if os.path.isfile(path)), None)
        self.files[found or inside[0]] = None
        return found

    def load(self, path: Path) -> Source:
        """An included file, unless it is one too many."""
        self._count += 1
        if real(path) in self.open:
            raise DocumentError(path, "it includes itself")
        if len(self.open) > limits.INCLUDE_DEPTH or self._count > limits.INCLUDED_FILES:
            raise DocumentError(
                path, f"the limit is {limits.INCLUDED_FILES} included files, {limits.INCLUDE_DEPTH} deep"
            )
        return read_source(str(path))

    def adopt_root(self, name: str, chapter: Path) -> Path | None:
        """The main file that a chapter names. Its folder is the project's if it names the chapter in turn."""
        path = Path(os.path.normpath(chapter.parent / (name if name.endswith(".tex") else f"{name}.tex")))
        if not os.path.isfile(path) or real(path) == real(chapter):
            return None
        if not real(path).is_relative_to(self.folder):
            if not (self.folder.is_relative_to(real(path).parent) and real(chapter) in inputs_of(path)):
                raise DocumentError(
                    name, "it lies outside the project's folder, and does not input this file"
                )
            self.folder = real(path).parent
        self.search.insert(0, path.parent)
        self.files[path] = None
        return path


def inputs_of(main: Path) -> set[Path]:
    """The files in and below its folder that a LaTeX file inputs, directly or not, as a glance shows them."""
    found: set[Path] = set()
    waiting = [main]
    while waiting:
        try:
            names = _INPUT.findall(read_text(waiting.pop()))
        except DocumentError:
            continue
        for name in filter(str.isprintable, names):
            path = real(main.parent / (name.strip().removesuffix(".tex") + ".tex"))
            if path not in found and path.is_relative_to(real(main).parent) and os.path.isfile(path):
                found.add(path)
                waiting.append(path)
    return found


def find_documents(folder: Path) -> list[Path]:
    """The documents in and below a folder, in order. A chapter is left to the file that inputs it."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS]
        paths += [Path(parent, name) for name in names if name.lower().endswith(DOCUMENT_SUFFIXES)]
    paths = sorted(path for path in paths if path.is_file() and real(path).is_relative_to(real(folder)))
    inputs = {real(path): inputs_of(path) for path in paths if path.suffix.lower() in LATEX_SUFFIXES}
    # Files that input each other in a circle have no main file, so each of them stays.
    chapters = {chapter for main, found in inputs.items() if main not in found for chapter in found}
    return [path for path in paths if real(path) not in chapters]
