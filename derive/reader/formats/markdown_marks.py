"""Scanning a Markdown paragraph for formulas, code, comments, references and tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from derive.reader.formats.commands import NOT_TEX
from derive.reader.formats.latex import DISPLAY_ENVIRONMENTS, ROWS_IN_LINE
from derive.reader.macros.definitions import DEFINERS
from derive.reader.tokens import Source, Span
from derive.session import stop_if_cancelled

_DEFINER = "|".join(map(re.escape, (*DEFINERS, r"\input", r"\usepackage")))
_GOES_ON = r"(?!\n[ \t>]*(?:\n|```|#+ |[-*] [A-Za-z]{3,} ))"  # no new block starts here
_IN_PARAGRAPH = rf"(?:{_GOES_ON}.){{0,5000}}?"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,500}\}){0,500}\}){0,2000}\}"
_BARE_ENVIRONMENTS = r"aligned|alignedat|gathered|split|array|cases|[pbBvV]?matrix"
_CROSS_REFERENCE = "eq|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|fig|tbl|sec"
# The first alternative that matches wins. Its name says what starts here, and its last group is its inside.
_MARK = re.compile(
    r"(?P<newline>\n)"
    r"|(?P<percent>^%[^\n]*)"
    r"|(?P<comment><!--)"
    r"|(?P<hidden><(pre|code|script|style)(?=[\s>])|\{%-? *(comment|highlight)\b"
    rf"|\\begin\{{({NOT_TEX.pattern}|tikzpicture)\}})"
    r"|(?P<reference>\\@ref\(([^\s()]{1,200})\)"
    r"|(?:\{(?:eq|eqref|numref|ref|prf:ref)\}|:(?:eq|num)?ref:)"
    r"`([^`\n]{1,200})`"
    rf"|\[-?@((?:{_CROSS_REFERENCE})[-:][\w:-]{{1,200}})\]|(?<!\w)-?@((?:{_CROSS_REFERENCE})[-:][\w:-]{{0,200}}\w)"
    r"|\[\]\(#([^\s()]{1,200})\))"
    rf"|(?P<round>(?:\{{math\}}`({_IN_PARAGRAPH})`|\\?\\\(((?:{_GOES_ON}(?!\\\().){{0,5000}}?)\\?\\\)"
    rf"|\{{% m %\}}([^%]{{0,5000}})\{{% em %\}}))"
    r"|(?P<silent>(?:\{cite[\w:]{0,9}\}|:(?:cite\w?|label|begin_tab|width):)`[^`\n]{0,200}`|:end_tab:"
    r"|\[-?@[^\]\n$]{1,200}\]|\[\^[^\]\s]{1,50}\]|!\[[^\]\n$]{0,500}\]\([^()\n]{0,2000}\)|\{[\w:]{1,20}\}(?=`)"
    r"|\](?:\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?: \"[^\"\n]{0,200}\")?\))"
    r"|\[(?=[^\[\]\n]{0,300}\]\()"
    r"|\{(?:[#.][a-zA-Z]|:|-\})(?:[^{}\n$]{0,200}\})?"
    r"|^\+\+\+[^\n$]*|^\[[^\]\n]{1,200}\]: +[^\s$]+[^\n$]*|^\([\w:-]{1,200}\)= *$)"
    rf"|(?P<code>(?<!`)(?P<ticks>`{{1,9}})(?!`)({_IN_PARAGRAPH})(?<!`)(?P=ticks)(?!`))"
    r"|(?P<dollars>\$\$)"
    rf"|(?P<inline>\$`?((?:\\[^\[]|{_GOES_ON}[^$\\`]|(?<=\\\\)\[){{1,5000}})`?(?:\$(?![$\d])|(?<=[^\s(/-])\$))"
    r"|(?P<square>\\\\?\[)"
    r"|(?P<liquid>\{% *(math|katex display) *%\})"
    rf"|(?P<environment>\\begin\{{({DISPLAY_ENVIRONMENTS}|{_BARE_ENVIRONMENTS})\}})"
    rf"|(?P<definition>(?:{_DEFINER})(?![a-zA-Z])"
    r"(?:(?!\n[ \t]*\n|\n[ \t]*[A-Za-z]{2,} |\$\$|<!--|\n---|\n```).)*)"
    rf"|(?P<latex>\\[a-zA-Z]+\*?(?:{_BRACED}|\[[^\[\]\n]{{0,200}}\]){{0,9}})"
    r"|(?P<include>\{\{< *include +\"?([^\s>\"]+)\"? *>\}\}|\{% *include_relative +(\S+) *%\}"
    r"|\{\{ *#include +([^\s}:]+) *\}\}|^--8<-- +\"([^\"\n:]+)\")"
    r"|(?P<aside>\^\[((?:[^\[\]]|\[[^\[\]]{0,500}\]){0,2000})\]"
    r"|\{% *(?:include +)?(?:side|margin)note[^\n{]{0,100}?[ =][\"']"
    r"([^\n\"' ]{0,50} (?:(?!\{%)[^\n]){0,3000}?)[\"'] *%\})"
    r"|(?P<tag></?([a-z][a-z1-6]*)(?:[\s/][^<>$]{0,500})?>)"
    r"|(?P<template>\{%[^\n$]{0,500}?%\}|\{\{<[^\n$]{0,500}?>\}\})"
    r"|(?P<escape>\\(.))",
    re.MULTILINE | re.DOTALL,
)
_CLOSING_TAGS = {"<": "</{}>", "{": "end{}", "\\": r"\end{{{}}}"}
_LABEL = re.compile(
    r"[ \t]*\{ *#([^\s}]+)[^}\n]*\}|[ \t]*\(([^\s()]+)\)[ \t]*$|\s{0,9}:eqlabel:`([^`\n]+)`", re.MULTILINE
)
_SENTENCE = re.compile(r"(?<![\\\w])[A-Za-z]{2,} [a-z]{2,} [a-z]{2,} |^#+ |^```", re.MULTILINE)
_TEXT = re.compile(r"\\(?:\w*text\w*|mbox|mathrm|tag)\s*\{[^{}]*\}|%.*")
_SQUARE = re.compile(r"((?:(?!\n[ \t]*\n\s*[A-Z][a-z]+ |(?<!\\)\\\[).){0,20000}?)\\\]", re.DOTALL)
_LOOKS_LIKE_DISPLAY = re.compile(r"[ \t]*$|[^\]\n]{0,200}=", re.MULTILINE)
_BRACKETED_WORDS = re.compile(r"[\w ,.;:'-]*\w[\w ,.;:'-]*")


class Mark(NamedTuple):
    kind: str
    whole: Span
    inside: Span
    label: str = ""


class Scanner:
    """Finds the marks of one source. Mathematics is found first, so a row that starts with `-` is no list."""

    def __init__(self, source: Source) -> None:
        self._source, self._text = source, source.text
        self._found: dict[str, tuple[int, int]] = {}  # where each closing text was last sought, and found

    def line(self, position: int, end: int) -> Iterator[Mark]:
        """The marks up to the end of a line, with "words" between them. A mark may go on over more lines."""
        while position < end:
            stop_if_cancelled()
            match = _MARK.search(self._text, position, end)
            start = match.start() if match else end
            if start > position:
                words = Span(self._source, position, start)
                yield Mark("words", words, words)
            if match is None or match.lastgroup == "newline":
                return
            mark = self._mark(match)
            yield mark
            position = mark.whole.end

    def _find(self, closing: str, position: int) -> int:
        sought, found = self._found.get(closing, (len(self._text) + 1, -1))
        if position < sought or 0 <= found < position:
            found = self._text.find(closing, position)
            self._found[closing] = position, found
        return found

    def _mark(self, match: re.Match[str]) -> Mark:
        kind, whole = match.lastgroup or "", Span(self._source, *match.span())
        last = max(index for index, text in enumerate(match.groups(), 1) if text is not None)
        inside = Span(self._source, *match.span(last))
        match kind:
            case "comment":
                return self._up_to("-->", kind, whole)
            case "hidden":
                return self._up_to(_CLOSING_TAGS[match[0][0]].format(match[last]), kind, whole)
            case "dollars":
                return self._labelled(self._dollars(whole))
            case "square":
                return self._labelled(self._square(whole))
            case "liquid":
                return self._up_to(f"{{% end{match[last].split()[0]} %}}", "display", whole)
            case "environment":
                mark = self._up_to(rf"\end{{{match[last]}}}", "display", whole)
                return self._labelled(mark._replace(inside=mark.whole))
            case "inline" | "round":
                kind = "display" if ROWS_IN_LINE.match(match[last]) else "inline"
        return Mark(kind, whole, inside)

    def _up_to(self, closing: str, kind: str, opening: Span) -> Mark:
        if (end := self._find(closing, opening.end)) < 0:
            if kind in ("comment", "hidden"):
                return Mark("unclosed", opening._replace(end=len(self._text)), opening)
            return Mark("unclosed display", opening, opening)
        stop = end + len(closing)
        if closing.startswith("end"):
            stop = max(stop, self._text.find("}", stop, stop + 9) + 1)
        return Mark(kind, opening._replace(end=stop), Span(self._source, opening.end, end))

    def _dollars(self, opening: Span) -> Mark:
        mark = self._up_to("$$", "dollars", opening)
        body = self._text[mark.inside.start : mark.inside.end]
        if re.search(r"\n[ \t>]*\n", body) and _SENTENCE.search(_TEXT.sub("", body)):
            return Mark("unclosed display", opening, opening)
        return mark

    def _square(self, opening: Span) -> Mark:
        """`\\[` is also how Markdown escapes a bracket, as in `\\[1\\]`."""
        is_near = 0 <= self._find(r"\]", opening.end) <= opening.end + 20_000
        if is_near and (body := _SQUARE.match(self._text, opening.end)):
            inside = Span(
                self._source, body.start(), body.end(1) - (len(opening.text) == 3 and body[1][-1:] == "\\")
            )
            if not (len(inside.text) < 200 and _BRACKETED_WORDS.fullmatch(inside.text)):
                return Mark("display", opening._replace(end=body.end()), inside)
        elif _LOOKS_LIKE_DISPLAY.match(self._text, opening.end):
            return Mark("unclosed display", opening, opening)
        return Mark("escape", opening, opening._replace(start=opening.end - 1))

    def _labelled(self, mark: Mark) -> Mark:
        if mark.kind in ("dollars", "display") and (label := _LABEL.match(self._text, mark.whole.end)):
            return Mark(
                "display", mark.whole._replace(end=label.end()), mark.inside, label[label.lastindex or 0]
            )
        return mark
