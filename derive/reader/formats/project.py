"""Main files and their chapters, as a glance at their text shows them."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from derive.reader import limits
from derive.reader.formats.files import DOCUMENT_SUFFIXES, LATEX_SUFFIXES, DocumentError, read_source
from derive.reader.formats.inputs import marked_folder, normal, real
from derive.reader.tokens import Source, Span

_SKIPPED_FOLDERS = ("node_modules", "site-packages", "_build", "__pycache__", "__MACOSX")
_FOLDERS_UP = 2  # how far above a chapter its main file is sought, if nothing marks the project's folder
_INDIRECT_ROOTS = 3
_COMMENT = re.compile(r"(?<!\\)%.*")
_CLASS = re.compile(r"\\documentclass\s*(?:\[[^\]]{0,1000}\]\s*)?\{(?!subfiles|standalone)")
_INPUT = re.compile(
    r"\\(?:input|include|subfile|subfileinclude|InputIfFileExists|SweaveInput)\s*\{(?P<name>[^{}]{1,200})\}"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\{(?P<folder>[^{}]{0,200})\}\{(?P<file>[^{}]{1,200})\}"
    r"|\\input +(?P<bare>[^\s{}\\]{1,200})"
)
_NAMED_ROOT = re.compile(
    r'^%+ ?! ?(?:TEX|Rnw) root ?= ?(.*\S)|^%+ TeX-master: "(.+)"|^\\documentclass\[(.+)\]\{subfiles\}',
    re.MULTILINE | re.IGNORECASE,
)


class _Glance(NamedTuple):
    is_main: bool = False
    names: tuple[str, ...] = ()  # of the files that it inputs


def _is_main(text: str) -> bool:
    """The class may also stand in a preamble that the file inputs."""
    return bool(_CLASS.search(text)) if r"\documentclass" in text else r"\begin{document}" in text


@lru_cache(maxsize=4096)  # each chapter of a folder asks about the same files
def _glance_at_version(path: Path, version: tuple[int, int]) -> _Glance:
    text = _COMMENT.sub("", read_source(str(path)).text)
    names = (
        (match["name"] or match["bare"] or os.path.join(match["folder"], match["file"])).strip(' "')
        for match in _INPUT.finditer(text)
    )
    return _Glance(_is_main(text), tuple(dict.fromkeys(filter(str.isprintable, names))))


def _glance(path: Path) -> _Glance:
    try:
        status = path.stat()
        return _glance_at_version(path.absolute(), (status.st_mtime_ns, status.st_size))
    except (OSError, DocumentError):
        return _Glance()


def inputs_of(main: Path) -> set[Path]:
    """The files of its project that a LaTeX file inputs, directly or not."""
    folder = marked_folder(main.parent) or real(main.parent)
    found: set[Path] = set()
    waiting = [main]
    while waiting and len(found) < limits.INCLUDED_FILES:
        file = waiting.pop()
        for name in _glance(file).names:
            paths = (base / (name + end) for base in (main.parent, file.parent) for end in (".tex", ""))
            path = next((real(path) for path in paths if os.path.isfile(path)), None)
            if path and path not in found and path.is_relative_to(folder):
                found.add(path)
                waiting.append(path)
    return found


def named_root(chapter: Source) -> tuple[Path, Span] | None:
    """The main file that a chapter names in a comment or in its class, and where it does."""
    if not (match := _NAMED_ROOT.search(chapter.text)):
        return None
    name, file = match[match.lastindex or 0], Path(chapter.file)
    path = normal(file.parent / (name if name.lower().endswith(LATEX_SUFFIXES) else f"{name}.tex"))
    if not os.path.isfile(path) or real(path) == real(file):
        return None
    return path, Span(chapter, *match.span())


def may_read_root(root: Path, chapter: Path) -> bool:
    """A main file outside the chapter's project must input the chapter."""
    folder = marked_folder(chapter.parent) or real(chapter.parent)
    return real(root).is_relative_to(folder) or real(chapter) in inputs_of(root)


def possible_roots(chapter: Source) -> Iterator[Path]:
    """The main files that seem to input this one, the nearest first."""
    file = Path(chapter.file)
    if not os.path.isfile(file) or _is_main(_COMMENT.sub("", chapter.text)):
        return
    indirect = []  # these input through a macro, so only reading them can tell
    for path in islice(_neighbours(file), limits.INCLUDED_FILES):
        is_main, names = _glance(path)
        if is_main and real(file) in inputs_of(path):
            yield path
        elif is_main and any("#" in name or "\\" in name for name in names):
            indirect.append(path)
    yield from indirect[:_INDIRECT_ROOTS]


def _neighbours(file: Path) -> Iterator[Path]:
    """The LaTeX files in the folders above a file, and then in the other folders that those hold."""
    top = marked_folder(file.parent)
    height = len(real(file.parent).relative_to(top).parts) if top else _FOLDERS_UP
    above = list(dict.fromkeys(normal(file.parent.joinpath(*[os.pardir] * up)) for up in range(height + 1)))
    beside = (path for folder in above if top for path in _listed(folder) if os.path.isdir(path))
    for folders in (above, (folder for folder in beside if folder not in above)):
        for folder in folders:
            yield from (path for path in _listed(folder) if path.suffix.lower() in LATEX_SUFFIXES)


def _listed(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder), key=lambda name: (name != "main.tex", name))
    except OSError:
        return []
    return [folder / name for name in names if _is_searched(name) and not os.path.islink(folder / name)]


def _is_searched(name: str) -> bool:
    return not name.startswith(".") and name not in _SKIPPED_FOLDERS


def find_documents(folder: Path) -> list[Path]:
    """The documents in and below a folder, in order. A chapter is left to the file that inputs it."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(_is_searched, folders)
        documents = (name for name in names if name.lower().endswith(DOCUMENT_SUFFIXES))
        paths += [Path(parent, name) for name in documents if _is_searched(name)]
    project = marked_folder(folder) or real(folder)
    # Of a file and a link to it, the file is kept.
    targets = {real(path): path for path in sorted(paths, key=lambda path: (path.is_symlink(), path))[::-1]}
    paths = sorted(
        path for target, path in targets.items() if path.is_file() and target.is_relative_to(project)
    )
    inputs = {real(path): inputs_of(path) for path in paths if path.suffix.lower() in LATEX_SUFFIXES}
    # Files that input each other in a circle have no main file, so each of them stays.
    chapters = {chapter for main, found in inputs.items() if main not in found for chapter in found}
    return [path for path in paths if real(path) not in chapters]
