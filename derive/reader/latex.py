"""Finding the displays, statements and prose of a LaTeX file."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from derive.reader.expander import Expander, ExpansionError, Runaway
from derive.reader.files import DocumentError, Project, real
from derive.reader.outline import Display, Heading, Omission, Outline
from derive.reader.stream import MacroError, word
from derive.reader.tokens import PARAGRAPH, Source, Span, Token, span_of, spell, without_comments

DISPLAY_ENVIRONMENTS = (
    r"(?:equation|align|alignat|xalignat|flalign|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath"
    r"|empheq)\*?"
)
_DISPLAY = re.compile(DISPLAY_ENVIRONMENTS)
_VERBATIM = re.compile(r"(?:[BL]?[vV]erbatim|lstlisting|minted|comment|filecontents|alltt|pycode|Sinput)\*?")
_VERB = re.compile(r"\*?(?:\[[^\]\n]*\])?(?:\{[^}\n]*\}|(.)[^\n]*?\1)")
_PLAIN = re.compile(r"[^\\%$]+")
_HEADINGS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_ROOT = re.compile(
    r'^%+ ?! ?TEX root ?= ?(.+?) *$|^%+ TeX-master: "(.+)"|^\\documentclass\[(.+)\]\{subfiles\}',
    re.MULTILINE | re.IGNORECASE,
)


class _ReachedChapter(Exception):
    """The main file has been read up to the chapter that is being checked."""


def include(
    name: str, suffix: str, span: Span, outline: Outline, project: Project, read: Callable[[Source], None]
) -> None:
    """Read another file of the project in this place, or note why not."""
    try:
        outline.reach(span)
        path = project.find(name, suffix, Path(span.file))
        if path is None:
            if suffix in (".sty", ".cls") or Path(name).suffix in (".pgf", ".tikz", ".bbl", ".pdf_tex"):
                return  # an installed package, or a picture
            raise DocumentError(name, "there is no such file")
        if outline.is_muted and real(path) == project.open[0]:
            raise _ReachedChapter
        if suffix in (".sty", ".cls") and real(path) in project.open:
            return
        source = project.load(path)
    except DocumentError as error:
        outline.add(Omission(span, f"an included file was not read: {error}"))
        return
    was_muted = outline.is_muted
    outline.is_muted |= path.suffix in (".sty", ".cls")
    project.open.append(real(path))
    try:
        read(source)
    finally:
        project.open.pop()
        outline.is_muted = was_muted


def read_macros(source: Source, outline: Outline, project: Project) -> None:
    """Learn a file's macros, and nothing else of it."""
    outline.is_muted = True
    with suppress(_ReachedChapter):
        LatexReader(source.whole, outline, project).read()
    outline.is_muted = False


def read_latex(source: Source, outline: Outline, project: Project) -> None:
    if root := _ROOT.search(source.text):
        try:
            if path := project.adopt_root(root[root.lastindex or 0], Path(source.file)):
                read_macros(project.load(path), outline, project)
        except DocumentError as error:
            outline.add(Omission(Span(source, *root.span()), f"the main file was not read: {error}"))
    LatexReader(source.whole, outline, project).read()


class LatexReader:
    def __init__(self, span: Span, outline: Outline, project: Project) -> None:
        self._outline, self._project = outline, project
        self._expander = Expander(span, outline.macros)
        self._stream = self._expander.stream
        self._prose: list[str] = []
        self._prose_start = span
        self._has_refused = False

    def read(self) -> None:
        while True:
            self._prose.append(self._stream.characters(_PLAIN))
            try:
                token = self._expander.next()
                if token is None or token.text == r"\endinput" or not self._act_on(token):
                    break
            except Runaway as error:
                if not self._has_refused:
                    self._outline.add(Omission(error.span, str(error)))
                self._has_refused = True
            except MacroError:
                continue  # the tokens that it took are read again, so no display is lost
        self._end_prose(self._prose_start)

    def _act_on(self, token: Token) -> bool:
        """Handle one token of the prose. False at the end of the document."""
        text = token.text
        if text[0] == "%":
            self._outline.comment(token.span)
        elif text == "$" and self._stream.accept("$", after_blanks=False):
            self._display(token, "$$")
        elif text in ("$", r"\("):
            self._inline("$" if text == "$" else r"\)")
        elif text == r"\[":
            self._display(token, r"\]")
        elif text == r"\begin":
            self._begin(token, word(self._stream.argument()))
        elif text == r"\end":
            self._prose.append("\n\n")
            return word(self._stream.argument()) != "document" or len(self._project.open) > 1
        elif text in (r"\verb", r"\lstinline", r"\url", r"\href"):
            self._stream.characters(_VERB)
        elif text in _HEADINGS:
            self._end_prose(token.span)
            self._outline.add(Heading())
        elif text in _INPUTS or text in _PACKAGES:
            self._end_prose(token.span)
            self._input(token)
        else:
            self._prose.append("\n\n" if text in (PARAGRAPH, r"\item") else text)
        return True

    def _end_prose(self, here: Span) -> None:
        self._outline.prose("".join(self._prose), self._prose_start)
        self._prose, self._prose_start = [], here

    def _begin(self, token: Token, name: str) -> None:
        if _DISPLAY.fullmatch(name):
            self._display(token, name)
        elif _VERBATIM.fullmatch(name):
            self._stream.characters(re.compile(rf"(?s).*?\\end\{{{re.escape(name)}\}}"))
        elif name == "document":
            self._prose.clear()
        else:
            self._prose.append("\n\n")

    def _input(self, command: Token) -> None:
        stream = self._stream
        stream.optional()
        if not stream.accept("{"):
            names = [stream.token(), *stream.until(" ")]
        else:
            names = stream.until("}") + (stream.argument() if command.text.endswith("import") else [])
        if not names:
            return
        span = span_of([command, stream.taken[-1]])
        expanded = without_comments(Expander(names, self._outline.macros))
        written = span_of(names).text if expanded == names else word(expanded)
        for name in written.split(",") if command.text in _PACKAGES else [written]:
            include(
                name.strip(' "'),
                _PACKAGES.get(command.text, ".tex"),
                span,
                self._outline,
                self._project,
                lambda source: LatexReader(source.whole, self._outline, self._project).read(),
            )

    def _inline(self, closing: str) -> None:
        tokens: list[Token] = []
        depth = 0
        while token := self._next_in_math([]):
            text = token.text
            is_stray = text == "$" and bool(tokens) and tokens[-1].text == " " and self._is_next("$")
            if is_stray or text in (PARAGRAPH, r"\[") or self._opens_display(token):
                self._stream.push([token])
                break
            if text == closing and depth <= 0:
                break
            if text[0] == "%":
                self._outline.comment(token.span)
            depth += (text == "{") - (text == "}")
            tokens.append(token)
        self._prose.append(f"${spell(t for t in without_comments(tokens) if t.text != '$').strip()}$")

    def _next_in_math(self, problems: list[str]) -> Token | None:
        self._expander.in_math = True
        try:
            while True:
                try:
                    return self._expander.next()
                except ExpansionError as error:
                    problems.append(str(error))
        finally:
            self._expander.in_math = False

    def _is_next(self, text: str) -> bool:
        count = len(self._stream.taken)
        found = self._stream.accept(text, after_blanks=False)
        self._stream.rewind(count)
        return found

    def _environment_after(self) -> str:
        count = len(self._stream.taken)
        try:
            return word(self._stream.argument())
        except MacroError:
            return ""
        finally:
            self._stream.rewind(count)

    def _opens_display(self, token: Token) -> bool:
        return token.text == r"\begin" and bool(_DISPLAY.fullmatch(self._environment_after()))

    def _display(self, opening: Token, closing: str) -> None:
        """Read up to the closing sign or the end of the environment, or as far as a display can go."""
        self._end_prose(opening.span)
        is_environment = closing[0].isalpha()
        tokens = (
            [opening, *(Token(text, opening.span) for text in f"{{{closing}}}")] if is_environment else []
        )
        problems: list[str] = []
        last = opening
        while True:
            token = self._next_in_math(problems)
            name = self._environment_after() if token and token.text == r"\end" else ""
            if token is None or name == "document" or self._interrupts(token, closing):
                self._stream.push([token] if token else [])
                problems.append("this display is never closed")
                break
            last = token
            if name == closing:
                self._stream.argument()
                break
            if token.text == closing or (
                token.text * 2 == closing and self._stream.accept("$", after_blanks=False)
            ):
                break
            tokens.append(token)
        self._outline.display(
            Display(span_of([opening, last]), tuple(tokens), problems[0] if problems else "")
        )
        self._prose_start = Span(last.span.source, last.span.end, last.span.end)

    def _interrupts(self, token: Token, closing: str) -> bool:
        if token.text == PARAGRAPH:
            return closing == "$$"
        return (
            token.text == r"\["
            or token.text in _HEADINGS
            or (closing[0].isalpha() and self._opens_display(token))
        )
