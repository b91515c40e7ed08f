"""A document's blocks as short texts, to compare."""

from derive.reader.formats.document import load
from derive.reader.formats.outline import Close, Display, Heading, Inline, Note, Omission, Open, Prose
from derive.reader.tokens import spell, without_comments


def _formula(block):
    return spell(without_comments(block.tokens)).replace(" ", "") + "?" * bool(block.doubt)


def _part(part):
    if isinstance(part, str):
        return part
    return f"${_formula(part)}$" if isinstance(part, Inline) else f"<{part.label}>"


def _describe(block):
    match block:
        case Prose(parts):
            return "".join(map(_part, parts)).strip()
        case Heading(level, title):
            return f"#{level} {title}"
        case Open(kind, _, labels):
            return " ".join([f"({kind}", *labels])
        case Close():
            return ")"
        case Note():
            return f"% {_formula(block)}"
        case Display():
            return " ".join([f"$${_formula(block)}", *block.labels])
    return f"! {block.message}"


def outline(text=None, path="notes.tex", **options):
    return [line for line in map(_describe, load(str(path), text=text, **options).blocks) if line]


def displays(text=None, path="notes.tex", **options):
    """Each reported display without spaces, with "?" if it is in doubt; or else why a part was not read."""
    document = load(str(path), text=text, **options)
    return [
        block.message if isinstance(block, Omission) else block.problem or _formula(block)
        for block in document.blocks
        if isinstance(block, Display | Omission) and block.span.file in document.reported
    ]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
