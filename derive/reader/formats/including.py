"""Reading another file of the project in the place that asks for it."""

import re
from collections.abc import Callable
from pathlib import Path

from derive.reader.formats.builder import OutlineBuilder
from derive.reader.formats.files import DocumentError
from derive.reader.formats.inputs import InputFiles, real
from derive.reader.formats.project import is_exported
from derive.reader.tokens import Source, Span

STYLES = (".sty", ".cls")
_PICTURES = (".pgf", ".tikz", ".bbl", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex", ".toc", ".aux", ".ind")
# A local copy of these is not read: it would replace commands that we know by TeX internals.
_KNOWN_PACKAGES = re.compile("ams(math|opn|bsy|symb|fonts)|bm|mathtools|etoolbox|ifthen")
# What a TeX installation holds. None of it has a display.
_INSTALLED = re.compile(
    r"(?:glyphtounicode[\w-]*|epsfx?|e?psfig|xy|xypic|amssym|mssymb|(?:pre|post)?pictex|random|insbox|binhex"
    r"|pdfcolor|colordvi|supp-pdf|cyracc|diagrams|ulem|rotate|tikz|pgf|pstricks|pst-\w+|listofitems|xkeyval)"
    r"(?:\.tex)?|[\w.-]+\.(?:sty|cls|clo|def|cfg|fd|ldf|code\.tex)"
)


class ChapterEnded(Exception):
    """The main file has been read to the end of the chapter that is being checked."""

    def __init__(self, files: list[str]) -> None:
        self.files = files  # the chapter, and what it inputs


def include(
    name: str,
    suffix: str,
    span: Span,
    builder: OutlineBuilder,
    inputs: InputFiles,
    read: Callable[[Source], None],
) -> None:
    """Read the file, or note why not. `suffix` is tried first, if the name does not have it."""
    if name.endswith(_PICTURES) or (suffix == ".sty" and _KNOWN_PACKAGES.fullmatch(name)):
        return
    builder.reach(span)
    start, macros = len(inputs.loaded), builder.macros
    try:
        if (path := inputs.find(name, suffix, Path(span.file))) is None:
            if suffix in STYLES or macros.in_style or _INSTALLED.fullmatch(name):
                return
            raise DocumentError(name, "there is no such file")
        if suffix in STYLES and (str(path) in inputs.loaded or path.suffix != suffix):
            return
        source = inputs.load(path)
    except DocumentError as error:
        builder.omit(span, f"an included file was not read: {error}")
        return
    before = builder.is_muted, macros.in_style
    macros.in_style |= path.suffix in STYLES
    builder.is_muted |= macros.in_style or is_exported(source)
    depth = len(macros.groups)
    inputs.open.append(real(path))
    try:
        read(source)
    finally:
        inputs.open.pop()
        if macros.in_style:
            macros.keep_definitions(depth)
        builder.is_muted, macros.in_style = before
    if inputs.is_chapter(path):
        raise ChapterEnded(inputs.loaded[start:])
