"""Finding the displays, statements and prose of Markdown: also Rmd, Quarto, MyST and notebook cells."""

import re
from contextlib import suppress

from derive.reader.formats.builder import ITEM, Builder
from derive.reader.formats.files import LATEX_SUFFIXES
from derive.reader.formats.latex import DISPLAY_ENVIRONMENTS, ROWS_IN_LINE, LatexReader, include
from derive.reader.formats.outline import Display, Inline
from derive.reader.formats.project import Project
from derive.reader.macros.definitions import DEFINERS
from derive.reader.macros.expander import Expander, ExpansionError, expand
from derive.reader.tokens import Source, Span, Token, scan

_DEFINER = "|".join(map(re.escape, (*DEFINERS, r"\input", r"\usepackage")))
_WITHIN_PARAGRAPH = r"(?:(?!\n[ \t]*\n).){0,5000}?"
# All that is not plain prose. The first alternative that matches wins, and its name says what starts here.
_MARK = re.compile(
    r"(?P<fence>^[ \t>]*(?:[-*+] +|\d+\. +)?(?P<bar>`{3,}|~{3,}|:{3,}(?=\{math\}))(?P<info>[^`\n]*)$)"
    r"|(?P<heading>^(?P<hashes>#{1,6}) (?P<title>[^\n]*))"
    r"|(?P<item>^ *(?:[-*+]|\d+[.)]) +)"
    r"|(?P<div>^:{3,}(?P<attributes>[^\n]*))"
    r"|(?P<reference>(?:\\@ref\(|\\(?:eq)?ref\{|\{eq(?:ref)?\}`|@(?=(?:eq|thm|lem)-))(?P<label>[\w:-]+)[)}`]?)"
    r"|(?P<indented>(?<=\n\n)(?: {4}|\t))"
    r"|(?P<comment><!--.*?(?:-->|(?P<open_comment>\Z))|^%[^\n]*)"
    r"|(?P<html><(?P<tag>pre|code|script|style)(?=[\s>]).*?(?:</(?P=tag)>|(?P<open_tag>\Z)))"
    rf"|(?P<code>(?<!`)(?P<ticks>`+)(?!`){_WITHIN_PARAGRAPH}(?<!`)(?P=ticks)(?!`))"
    r"|(?P<dollars>\$\$)"
    r"|(?P<inline>\$`?(?P<formula>(?:\\[^\[]|(?!\n[ \t]*\n)[^$\\`]){1,5000})`?(?:\$(?!\$)|(?<=\S)\$))"
    rf"|(?P<round>\\\((?P<formula_in_round>{_WITHIN_PARAGRAPH})\\\))"
    r"|(?P<square>(?P<slash>\\\\?)\["
    r"(?P<body>(?:(?!\n[ \t]*\n\s*[A-Z][a-z]+ |(?<!\\)\\\[).){0,20000}?)(?P=slash)\])"
    r"|(?P<open_square>\\\[(?=[ \t]*$|[^\]\n]{0,200}=))"
    rf"|(?P<environment>\\begin\{{(?P<name>{DISPLAY_ENVIRONMENTS}|aligned|gathered|split)\}})"
    rf"|(?P<definition>(?:{_DEFINER})(?![a-zA-Z])"
    r"(?:(?!\n[ \t]*\n|\n[ \t]*[A-Za-z]{2,} |\$\$|<!--|\n---).)*)"
    r"|(?P<include>\{\{< *include +(?P<file>[^\s>]+) *>\}\})"
    r"|</?[a-z][^<>$\n]{0,200}>|^ *(?:> ?)+|\\.",  # a tag, a quote mark or an escape: no part of the prose
    re.MULTILINE | re.DOTALL,
)
# A fence with a name in braces is a directive that holds more of the document, unless it names code.
_DIRECTIVE = re.compile(
    r"\{(?!(?:r|python|julia|bash|sh|sql|js|ojs|css|stan|rcpp|mermaid|dot|tikz|code|sourcecode|raw|eval|math)\b)"
    r"(?:[a-z]|=(?:la)?tex)",
    re.IGNORECASE,
)
_OPTIONS = re.compile(r"(?:\s*:[\w-]+:[^\n]*|\s*---\n.*?\n---)*", re.DOTALL)
_LABEL = re.compile(r"[ \t]*(?:\{ *#([^\s}]+)[^}\n]*\}|\(([^\s()]+)\)[ \t]*$)", re.MULTILINE)
_CONTAINER = re.compile(r"\s|[-*+] |\d+[.)] |!!!|\?\?\?|:::|<|\[\^|\$\$|```\{")
_SENTENCE = re.compile(r"(?<![\\\w])[A-Za-z]{2,} [a-z]{2,} [a-z]{2,} |^#+ |^```", re.MULTILINE)
_TEXT = re.compile(r"\\(?:\w*text\w*|mbox|mathrm|tag)\s*\{[^{}]*\}|%.*")
_ESCAPED = (r"\_", r"\^", r"\*")  # to keep Markdown from taking them as emphasis
_WORD = re.compile(r"[^\W\d_]{2,}|\$")
_HTML_TAG = re.compile(r"</?\w+[^<>]*>|&\w+;")


class MarkdownReader:
    """Adds what a file or a cell holds to the outline."""

    def __init__(self, source: Source, outline: Builder, project: Project) -> None:
        self._source, self._text = source, source.text
        self._outline, self._project = outline, project
        self._open_fences: list[str] = []

    def read(self) -> None:
        position = 0
        while mark := _MARK.search(self._text, position):
            self._words(position, mark.start())
            position = self._act_on(mark)
        self._words(position, len(self._text))
        self._outline.close_to(0)

    def _words(self, start: int, end: int) -> None:
        for piece in re.compile(r"(\n[ \t]*\n(?=\S))|(\n\s*\n)|[^\n]+|\n").finditer(self._text, start, end):
            span = Span(self._source, *piece.span())
            if piece.lastindex == 1:
                self._outline.close(ITEM)
            if piece.lastindex:
                self._outline.paragraph(span)
            else:
                self._outline.text(re.sub(r"\*|\b_+|_+\b|\]\([^)]*\)|\[", "", piece[0]), span)

    def _act_on(self, mark: re.Match[str]) -> int:
        """Handle what starts here, and say where it ends."""
        span = Span(self._source, *mark.span())
        match mark.lastgroup:
            case "fence":
                return self._fence(mark)
            case "indented":
                return self._indented(mark)
            case "dollars":
                return self._dollars(mark)
            case "environment":
                closing = rf"\end{{{mark['name']}}}"
                if (end := self._text.find(closing, mark.end())) < 0:
                    return self._unclosed(span)
                whole = span._replace(end=end + len(closing))
                self._display(whole, whole)
                return whole.end
            case "square":
                self._display(span, Span(self._source, *mark.span("body")))
            case "open_square":
                return self._unclosed(span)
            case "comment" | "html" if mark["open_comment"] is not None or mark["open_tag"] is not None:
                self._outline.omit(span, "this is never closed, and hides the rest of the text")
            case "heading":
                self._outline.close(ITEM)
                self._outline.start_heading(span)
                self._words(*mark.span("title"))
                self._outline.end_heading(len(mark["hashes"]))
            case "item":
                self._outline.item(span)
            case "div" if name := re.search("[a-z]+", mark["attributes"].replace("thm-", "theorem ")):
                self._outline.open("div", span, name[0])
            case "div":
                self._outline.close("div")
            case "reference":
                self._outline.references(mark["label"], span)
            case "comment":
                self._outline.comment(span)
            case "inline" if ROWS_IN_LINE.match(mark["formula"]):
                self._display(span, Span(self._source, *mark.span("formula")))
            case "inline":
                self._inline(Span(self._source, *mark.span("formula")))
            case "round":
                self._inline(Span(self._source, *mark.span("formula_in_round")))
            case "definition":
                LatexReader(span, self._outline, self._project).read()
            case "include":
                include(mark["file"], ".md", span, self._outline, self._project, self._read_included)
        return mark.end()

    def _read_included(self, source: Source) -> None:
        if source.file.endswith(LATEX_SUFFIXES):
            LatexReader(source.whole, self._outline, self._project).read()
        else:
            MarkdownReader(source, self._outline, self._project).read()

    def _fence(self, mark: re.Match[str]) -> int:
        bar, info = mark["bar"], mark["info"].strip()
        if not info and self._open_fences and self._open_fences[-1] == bar:
            self._outline.close(self._open_fences.pop())
            return mark.end()
        if _DIRECTIVE.match(info):
            self._open_fences.append(bar)
            kind = info[1:].partition("}")[0].removeprefix("prf:")
            self._outline.open(bar, Span(self._source, *mark.span()), kind)
            return mark.end()
        closing = re.compile(rf"^[ \t>]*{bar}{bar[0]}*[ \t]*$", re.MULTILINE).search(self._text, mark.end())
        if closing is None:
            self._outline.omit(Span(self._source, *mark.span()), "this fence is never closed")
            return len(self._text)
        if re.fullmatch(r"math|katex|\{math\}.*|\{?\.math\}?", info):
            options = _OPTIONS.match(self._text, mark.end(), closing.start()) or mark
            labels = re.findall(r"(?:label|name): *(\S+)", options.group())
            whole = Span(self._source, mark.start(), closing.end())
            self._display(whole, Span(self._source, options.end(), closing.start()), tuple(labels))
        return closing.end()

    def _indented(self, mark: re.Match[str]) -> int:
        """Indented lines are code, unless they go on with a list item or the like."""
        above = self._text[max(0, mark.start() - 2000) : mark.start()].rstrip().rpartition("\n\n")[2]
        if any(_CONTAINER.match(line) for line in above.split("\n")):
            return mark.end()
        code = re.compile(r"(?:(?: {4}|\t)[^\n]*|\n)*").match(self._text, mark.start())
        return (code or mark).end()

    def _dollars(self, mark: re.Match[str]) -> int:
        end = self._text.find("$$", mark.end())
        body = self._text[mark.end() : end]
        if end < 0 or (re.search(r"\n\s*\n", body) and _SENTENCE.search(_TEXT.sub("", body))):
            return self._unclosed(Span(self._source, *mark.span()))
        whole, inside = Span(self._source, mark.start(), end + 2), Span(self._source, mark.end(), end)
        label = _LABEL.match(self._text, whole.end)
        stop = label.end() if label else whole.end
        if not re.search(r"\n|\\begin|\\\\|\\tag|\\label", body) and self._is_in_sentence(whole.start, stop):
            self._inline(inside)
            return whole.end
        self._display(whole, inside, (label[1] or label[2],) if label else ())
        return stop

    def _is_in_sentence(self, start: int, end: int) -> bool:
        """Whether a formula between double dollars is inline. With words on one side, the style decides."""
        before = _HTML_TAG.sub("", self._text[max(0, start - 200) : start].rpartition("\n")[2]).strip(" *_")
        after = _HTML_TAG.sub("", self._text[end : end + 200].partition("\n")[0])
        words_before, words_after = bool(_WORD.search(before)), bool(_WORD.search(after))
        return words_before and words_after

    def _unclosed(self, opening: Span) -> int:
        self._outline.omit(opening, "this display is never closed")
        return opening.end

    def _inline(self, formula: Span) -> None:
        with suppress(ExpansionError):
            self._outline.inline(Inline(formula, tuple(expand(formula, self._outline.macros))))

    def _display(self, whole: Span, inside: Span, labels: tuple[str, ...] = ()) -> None:
        tokens = [Token(t.text[1], t.span) if t.text in _ESCAPED else t for t in scan(inside)]
        if self._source.line_text(whole.line)[:80].lstrip().startswith(">"):
            tokens = [token for token in tokens if not self._is_quote_mark(token)]
        problem = ""
        try:
            tokens = list(Expander(tokens, self._outline.macros, in_math=True))
        except ExpansionError as error:
            problem = str(error)
        self._outline.display(Display(whole, tuple(tokens), problem, labels))

    def _is_quote_mark(self, token: Token) -> bool:
        start = token.span.start
        return token.text == ">" and not self._text[max(0, start - 80) : start].rpartition("\n")[2].strip(
            "> "
        )
