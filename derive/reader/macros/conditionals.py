"""Deciding TeX's tests. A test is true, false, or None where only a run of TeX could tell."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Protocol

from derive.reader.macros.definitions import DEFINERS, Macro, UndecidedBranch
from derive.reader.macros.stream import MacroError, Stream, is_blank, word
from derive.reader.macros.table import Macros
from derive.reader.tokens import Source, Token
from derive.session import cached

RELAX = r"\relax"
PRIMITIVE_TEST = re.compile(
    r"\\if(x|num|dim|odd|case|cat|true|false|defined|csname|[mvh]mode|inner|void|[vh]box|eof|)"
)
_NAME = re.compile(r"\\if(?!f$)[a-zA-Z@]*")
_ORDER: dict[str, Callable[[int, int], bool]] = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_DEFINITION = re.compile(
    rf"(?:{'|'.join(map(re.escape, DEFINERS))}|\\newtheorem)\*? *\{{?\\?(?:csname )?([a-zA-Z@]+)"
)
_OPERAND_TOKENS = 50


class ExpanderView(Protocol):
    """What a test needs of the expander."""

    stream: Stream
    macros: Macros
    in_math: bool
    constructed: Token | None
    met: UndecidedBranch | None

    def spend(self, work: int) -> None: ...

    def value(self, tokens: Sequence[Token]) -> str | None: ...

    def expanded_token(self) -> Token | None: ...


def is_conditional(name: str, stream: Stream, macros: Macros) -> bool:
    """Whether this command, just taken, is closed by `\\fi`. An unknown `\\ifsomething{...}` is not."""
    if macro := macros.get(name):
        return macro.is_alias and bool(PRIMITIVE_TEST.fullmatch(macro.body[0]))
    if not _NAME.fullmatch(name) or name in macros.no_conditionals:
        return False
    return bool(PRIMITIVE_TEST.fullmatch(name)) or not stream.is_next("{")


def skip_branch(stream: Stream, macros: Macros, *endings: str) -> str:
    """Skip to this conditional's `\\fi`, or to one of the `endings`, and say which it was."""
    depth, before = 0, ""
    for token in stream.search():
        text = token.text
        if depth == 0 and text in (r"\fi", *endings):
            return text
        if text == r"\fi":
            depth -= 1
        elif text[0] == "\\" and before != r"\newif":
            depth += is_conditional(text, stream, macros)
        before = before if is_blank(token) else text
    raise MacroError(r"its \fi is missing")


def decide(test: Token, context: ExpanderView) -> bool | None:
    """Take the operands of a test, and say whether it holds."""
    stream = context.stream
    match test.text:
        case r"\ifx":
            return _have_one_meaning(stream.token(), stream.token(), context)
        case r"\ifdefined":
            token = stream.token()
            return is_defined(token.text, token.span.source, context.macros)
        case r"\ifcsname":
            name = context.value(stream.until(r"\endcsname"))
            return None if name is None else is_defined(f"\\{name}", test.span.source, context.macros)
        case r"\if":
            pair = [each.text if (each := context.expanded_token()) else None for _ in range(2)]
            if None in pair or (RELAX not in pair and any(len(text or "") > 1 for text in pair)):
                return None
            return pair[0] == pair[1]
        case r"\ifnum" | r"\ifdim":
            left, sign = _before_sign(stream)
            first, second = _integer(context.value(left)), number(context)
            is_known = first is not None and second is not None and test.text == r"\ifnum"
            return _ORDER[sign](first or 0, second or 0) if is_known else None
        case r"\ifodd":
            return None if (value := number(context)) is None else value % 2 == 1
    return {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": context.in_math}.get(test.text)


def is_defined(name: str, source: Source, macros: Macros) -> bool | None:
    """Whether the name is defined. If the file tests it and also defines it, no package is taken to."""
    known = macros.is_defined(name)
    if known is None and name not in macros.own and name[1:] in _names_defined_in(source):
        return False
    return known


@cached(maxsize=16)
def _names_defined_in(source: Source) -> frozenset[str]:
    return frozenset(_DEFINITION.findall(source.text))


def _have_one_meaning(first: Token, second: Token, context: ExpanderView) -> bool | None:
    r"""Decide `\ifx`."""
    macros = context.macros
    if first.text == second.text:
        return True
    for asked, other in ((first, second), (second, first)):
        # `\csname` gives an undefined name the meaning of `\relax`.
        is_constructed = asked is context.constructed and other.text == RELAX
        if (is_constructed and macros.own.get(asked.text) != macros.get(RELAX)) or (
            other.text not in macros.own and macros.is_defined(other.text) is False
        ):
            known = is_defined(asked.text, asked.span.source, macros)
            return None if known is None else not known
    one, two = (macros.get(token.text) or Macro((token.text,), is_alias=True) for token in (first, second))
    if one.doubt or two.doubt or one.condition or two.condition:
        return None
    is_unknown = [m.is_alias and macros.is_defined(m.body[0]) is None for m in (one, two)]
    return None if all(is_unknown) and one != two else one == two


def _before_sign(stream: Stream) -> tuple[list[Token], str]:
    tokens: list[Token] = []
    while (token := stream.token()).text not in _ORDER:
        tokens.append(token)
        if len(tokens) > _OPERAND_TOKENS:
            raise MacroError("it compares no numbers")
    return tokens, token.text


def number(context: ExpanderView) -> int | None:
    """Take a number: digits, or a command that stands for them."""
    stream = context.stream
    tokens = [stream.token()]
    while tokens[-1].text in ("-", "+", r"\the", r"\number"):
        tokens.append(stream.token())
    if tokens[-1].text == r"\value":
        opening, closing = (Token(brace, tokens[-1].span) for brace in "{}")
        tokens += [opening, *stream.argument(), closing]
    while tokens[-1].text.isdigit() and (token := stream.pop()):
        if not token.text.isdigit():
            stream.rewind(len(stream.taken) - (token.text != " "))
            break
        tokens.append(token)
    return _integer(context.value(tokens))


def _integer(text: str | None) -> int | None:
    digits = re.sub(r"\\the\b|\\number\b| ", "", text or "")
    return int(digits) if re.fullmatch(r"[-+]?[0-9]{1,10}", digits) else None


def decide_ifthen(test: Sequence[Token], context: ExpanderView) -> bool | None:
    """The first argument of `\\ifthenelse`. Its `\\and` and `\\or` go from left to right."""
    stream = Stream(test)
    holds = _ifthen_term(stream, context)
    while token := stream.pop():
        if token.text.lower() in (r"\and", r"\or"):
            deciding, pair = token.text.lower() == r"\or", (holds, _ifthen_term(stream, context))
            holds = deciding if deciding in pair else None if None in pair else not deciding
        elif not is_blank(token):
            return None
    return holds


def _ifthen_term(stream: Stream, context: ExpanderView) -> bool | None:
    is_negated = False
    while (token := stream.token()).text.lower() == r"\not":
        is_negated = not is_negated
    holds: bool | None = None
    if token.text == r"\equal":
        sides = context.value(stream.argument()), context.value(stream.argument())
        is_open = None in sides or (all(sides) and sides[0] != sides[1] and "\\" in f"{sides[0]}{sides[1]}")
        holds = None if is_open else sides[0] == sides[1]
    elif token.text == r"\isempty":
        holds = not word(stream.argument())
    elif token.text == r"\isundefined":
        is_negated = not is_negated
        holds = is_defined(word(stream.argument()) or RELAX, token.span.source, context.macros)
    elif token.text == r"\boolean":
        name = rf"\if{word(stream.argument())}"
        switch = context.macros.own.get(name, Macro((name,)))
        is_plain = not switch.doubt and switch.body in ((r"\iftrue",), (r"\iffalse",))
        holds = switch.body == (r"\iftrue",) if is_plain else None
    else:
        tokens = [token]
        while stream.pending and stream.pending[-1].text.lower() not in (r"\and", r"\or"):
            tokens.append(stream.pending.pop())
        if comparison := re.fullmatch("(.+)([<=>])(.+)", context.value(tokens) or ""):
            first, second = _integer(comparison[1]), _integer(comparison[3])
            holds = None if first is None or second is None else _ORDER[comparison[2]](first, second)
    return None if holds is None else holds != is_negated
