"""The blocks of Markdown: CommonMark's from markdown-it, with rules for what Pandoc, MyST and MkDocs add.

As in markdown-it, a rule says whether its block starts at a line, and reads it unless it is `silent`.
"""

import re
from bisect import bisect_right
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token

from derive.reader import limits
from derive.reader.formats.markdown_marks import Mark, Scanner
from derive.reader.tokens import Source, Span

HTML_SCOPES = ("details", "div", "blockquote", "li", "center", "table")
_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=[\w\"'-]+ *:|#).*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE
)
_COLONS = re.compile(r"(:{3,})[ \t]*(.*)")
_UNDERLINE = re.compile(r"(=+|-+)[ \t]*")
# What holds the indented lines below it.
_HANGING = re.compile(
    r"(?:(?P<item>\((?:@[\w-]*|[a-zA-Z#]|[ivx]{1,5}|\d{1,3})\)|(?:[a-z#]|[ivx]{1,5})[.)]|[A-Z](?:\)|\. ))"
    r"|(?P<definition>[:~])|(?P<aside>\[\^[^\]\s]+\]:)"
    r"|(?:!!!|\?\?\?\+?) +(?P<admonition>[\w-]+)|(?P<tab>===)(?= +\"))(?:[ \t]+|$)"
)
_DIRECTIVE = re.compile(r"\{([\w:=-]+)")
_CODE_DIRECTIVE = re.compile(
    r"r|python|julia|bash|sh|sql|js|ojs|css|stan|rcpp|mermaid|dot|tikz|graphviz|markdown|md|latex|tex|raw|math"
    r"|(?:literal)?include|toctree|index|bibliography|doctest|plot|(?:source|test)?code.*|(?:eval|jupyter|ipython).*",
    re.IGNORECASE,
)
# The chunks of R Markdown and Quarto that hold text. All others hold code.
_TEXT_CHUNKS = (
    "theorem", "lemma", "corollary", "proposition", "conjecture", "definition", "example", "exercise",
    "hypothesis", "proof", "remark", "solution", "block", "block2", "asis",
)  # fmt: skip


def parse(source: Source, *, is_pandoc: bool) -> list[Token]:
    tokens: list[Token] = []
    environment = {"source": source, "scanner": Scanner(source), "is_pandoc": is_pandoc, "html_depth": 0}
    _parser().block.parse(source.text, _parser(), environment, tokens)
    return tokens


@cache
def _parser() -> MarkdownIt:
    # HTML stays in paragraphs, since its mathematics is typeset. Past `maxNesting`, text would be dropped.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING})
    parser.disable(["html_block", "reference", "lheading"])
    rules, interrupts = parser.block.ruler, ["paragraph", "blockquote", "list"]
    rules.before("code", "front_matter", _front_matter)
    rules.before("code", "plain", _plain)
    rules.at("fence", _fence, {"alt": interrupts})
    rules.after("fence", "colons", _colons, {"alt": interrupts})
    rules.after("list", "hanging", _hanging, {"alt": ["paragraph"]})
    rules.at("paragraph", _paragraph)
    return parser


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _text(state: StateBlock, line: int) -> str:
    return state.src[_start(state, line) : state.eMarks[line]]


def _push(state: StateBlock, kind: str, first: int, last: int, info: str = "") -> Token:
    """A token for the lines from `first` to before `last`, which knows where their own text starts."""
    token = state.push(kind, "", 0)
    token.info, token.map = info, [first, last]
    source = state.env["source"]
    token.meta["lines"] = [
        Span(source, _start(state, line), state.eMarks[line]) for line in range(first, last)
    ]
    return token


def _front_matter(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if line > 0 or state.env["source"].cell or not (match := _FRONT_MATTER.match(state.src)):
        return False
    state.line = match[0].count("\n") + 1
    _push(state, "front_matter", line, state.line)
    return True


def _plain(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Within HTML, indentation makes no code. Past the limit of nesting, nothing makes a block."""
    is_plain = state.level >= limits.NESTING or (state.env["html_depth"] > 0 and state.is_code_block(line))
    return is_plain and _paragraph(state, line, end, silent)


def _holds_text(info: str, is_pandoc: bool) -> bool:
    if not (name := _DIRECTIVE.match(info)):
        return False
    if is_pandoc or name[1].startswith("="):
        return name[1] in _TEXT_CHUNKS
    return not _CODE_DIRECTIVE.fullmatch(name[1])


def _fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if not fence(state, line, end, silent):
        return False
    if silent:
        return True
    found, after = state.tokens.pop(), state.line
    is_closed = after - line - 1 > len(found.content.splitlines())
    info, last = found.info.strip(), after - is_closed
    if _holds_text(info, state.env["is_pandoc"]):
        _push(state, "directive_open", line, line + 1, info)
        _nest(state, _after_options(state, line + 1, last), last, state.sCount[line])
        _push(state, "directive_close", line, line)
    else:
        _push(state, "fence", line, last, info).meta["is_closed"] = is_closed
    state.line = after
    return True


def _after_options(state: StateBlock, line: int, end: int) -> int:
    """Give the token before it the lines such as `:label: a`, which may also be YAML between dashes."""
    first, is_yaml = line, line < end and _text(state, line).strip() == "---"
    while line < end and (is_yaml or re.match(r":[\w-]+:(?!`)", _text(state, line))):
        is_yaml = is_yaml and (line == first or _text(state, line).strip() != "---")
        line += 1
    state.tokens[-1].meta["options"] = "\n".join(_text(state, each) for each in range(first, line))
    return line


def _nest(state: StateBlock, line: int, end: int, indent: int) -> None:
    before = state.blkIndent, state.lineMax
    filled = (state.sCount[each] for each in range(line, end) if not state.isEmpty(each))
    state.blkIndent, state.lineMax = min(indent, min(filled, default=0)), end
    state.level += 2
    state.md.block.tokenize(state, line, end)
    state.level -= 2
    state.blkIndent, state.lineMax = before


def _colons(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A fenced div or a directive. One that holds text ends at the next line of bare colons."""
    if state.is_code_block(line) or not (match := _COLONS.fullmatch(_text(state, line))):
        return False
    if silent:
        return True
    info = match[2].rstrip(": \t")
    if _DIRECTIVE.match(info) and not _holds_text(info, is_pandoc=False):
        last = next((n for n in range(line + 1, end) if _text(state, n).rstrip().startswith(match[1])), end)
        _push(state, "fence", line, last, info).meta["is_closed"] = last < end
        state.line = min(last + 1, end)
    else:
        _push(state, "div_open" if info else "div_close", line, line + 1, info)
        state.line = _after_options(state, line + 1, end) if _DIRECTIVE.match(info) else line + 1
    return True


def _hanging(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """An item such as `(a)`, a definition, a footnote, or an admonition of MkDocs."""
    if state.is_code_block(line) or not (match := _HANGING.match(_text(state, line))):
        return False
    kind = match.lastgroup or ""
    if silent:  # a line of a paragraph may well start with "(a)"
        return kind != "item" or state.sCount[line] < state.blkIndent
    name = match[kind] if kind == "admonition" else kind
    _push(state, "hanging_open", line, line + 1, name).markup = match[0]
    before = state.tShift[line], state.sCount[line], state.blkIndent
    width = len(match[0].expandtabs(4))
    indent = width if kind in ("item", "definition") and 1 < width < 8 else 4
    state.tShift[line] += match.end()
    state.sCount[line] = state.blkIndent = before[1] + indent
    state.level += 2
    state.line = line + 1
    state.md.block.tokenize(state, line, end)
    state.level -= 2
    state.tShift[line], state.sCount[line], state.blkIndent = before
    _push(state, "hanging_close", line, line)
    return True


def _paragraph(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A paragraph, or a heading with a line under it. No block starts within a formula or a comment."""
    interruptions = state.md.block.ruler.getRules("paragraph")
    parent, state.parentType = state.parentType, "paragraph"
    marks: list[Mark] = []
    line, level = first, 0
    while True:
        marks += state.env["scanner"].line(_start(state, line), len(state.src))
        line = max(line, bisect_right(state.eMarks, marks[-1].whole.end - 1) if marks else line) + 1
        if line >= end or state.isEmpty(line):
            break
        if state.sCount[line] >= state.blkIndent and _UNDERLINE.fullmatch(_text(state, line)):
            level = 1 if _text(state, line)[0] == "=" else 2
            break
        is_lazy = state.sCount[line] < 0
        if not is_lazy and any(rule(state, line, end, True) for rule in interruptions):
            break
        newline = Span(state.env["source"], state.eMarks[line - 1], state.eMarks[line - 1] + 1)
        marks.append(Mark("words", newline, newline))
    state.parentType, line = parent, min(line, len(state.eMarks) - 1)
    _push(state, "text", first, line).meta.update(marks=marks, level=level)
    state.line = line + bool(level)
    for mark in marks:
        if mark.kind == "tag" and mark.inside.text in HTML_SCOPES:
            state.env["html_depth"] = max(0, state.env["html_depth"] + (-1 if "</" in mark.whole.text else 1))
    return True
