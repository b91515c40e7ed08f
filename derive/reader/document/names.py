"""The names in a formula, and tests on its text. Both work even if the formula cannot be parsed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from derive.reader.formula import Link, StatementOrigin, SymbolScope, Usage, usage_in
from derive.reader.prose.pieces import is_dotted
from derive.reader.tokens import Span, Token, span_of, spell

_CONSTANT = re.compile(r"(I|\\mathbb\{[IRE1]\}|\\mathcal\{N\}|\\pi|[ijd])(_.*)?|e")
_SCRIPT = re.compile(r"_|\^\{?\(")
_FAMILY = re.compile(r".*(_\{?[ijkln,]{1,3}\}?|\^\{\([ijn]\)\})$")
# What marks a solution, as ŵ is for w: a hat, a star, or a word such as "ridge".
_DECORATION = re.compile(r"\\(hat|tilde)|[_^]\{?\*\}?|[_^]\{(\\\w+\{)?([A-Za-z]{3,}|[A-Z]{2})\}|[{} ]")

_DERIVATIVE = re.compile(
    r"\\nabla|\\partial|frac\{\\delta[^=]*\}\s*\{\\delta|frac\{(\\\w+\{)?d(?!_)[^=]*\}\s*\{(\\\w+\{)?d(?![_^])|^\w'\("
)
_MOMENT = re.compile(r"[EP][}(\[]|E_|\\Pr|\\mathbb ?\{?[EV]|[Vv]ar(?![a-z])|[Cc]ov|V[(\[]|\\langle")
_LOOKS = re.compile(
    r"\\(math(bf|rm|it|sf)|boldsymbol|bm|pmb|left|right|[bB]igg?[lr]?)(?![a-zA-Z])|\\[,;:!]|[{} ]"
)


def stem(name: str) -> str:
    """x of x_i."""
    return _SCRIPT.split(name)[0]


def callee(name: str) -> str:
    """p of p(x), and S of the name S²: what a formula seems to hold until the name is known."""
    return name.partition("(")[0].removesuffix("^2")


def is_family(name: str) -> bool:
    return bool(_FAMILY.match(name))


def undecorated(name: str) -> str:
    plain = _DECORATION.sub("", name)
    return stem(plain) if re.search(r"hat|\*", name) and re.search(r"_([A-Z]|\\lambda)$", plain) else plain


@dataclass(frozen=True)
class Names:
    """The names in a relation. For x_i, `sides` have only x_i, and `usage` also has x and i."""

    usage: Mapping[str, Usage] = field(default_factory=dict)
    sides: tuple[frozenset[str], ...] = ()

    @classmethod
    def of(cls, scope: SymbolScope, *sides: Sequence[Token]) -> "Names":
        usage: dict[str, Usage] = {}
        symbols = []
        for side in sides:
            mentioned = scope.mentions(side)
            for name, how in (dict.fromkeys(mentioned, Usage(0)) | usage_in(side)).items():
                usage[name] = usage.get(name, how) | how
            symbols.append(frozenset(name for name in mentioned if not _CONSTANT.fullmatch(name)))
        return cls(usage, tuple(symbols))

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset().union(*self.sides)

    @cached_property
    def own(self) -> frozenset[str]:
        """The names, without a stem such as x that occurs only in x_i."""
        stems = {stem(name) for name in self.usage if stem(name) != name}
        return self.symbols.union(name for name in self.usage if name not in stems and name != "I")


def written(side: Sequence[Token]) -> str:
    """A side's source text, or its tokens spelled out if the source has layout or unbalanced braces."""
    if not side:
        return ""
    text = span_of(side).text
    is_spread = re.search(r"&|\\\\|%|\\label|\$", text) and not any(t.text == r"\begin" for t in side)
    is_mixed = any(token.span.source is not side[0].span.source for token in side)
    return spell(side) if is_spread or is_mixed or text.count("{") != text.count("}") else text


def origin_of(link: Link, span: Span | None) -> StatementOrigin:
    return StatementOrigin(f"{written(link.lhs)} {link.sign} {written(link.rhs)}", span)


def is_zero(side: Sequence[Token]) -> bool:
    return SymbolScope().is_zero(side)


def is_unit(side: Sequence[Token]) -> bool:
    """0, 1 or I."""
    return bool(re.fullmatch(r"[01]|I(_.*)?", as_printed(side)))


def has_derivative(*sides: Sequence[Token]) -> bool:
    return any(_DERIVATIVE.search(spell(side)) for side in sides)


def has_range(link: Link) -> bool:
    tokens = (*link.lhs, *link.rhs)
    return any(token.text in (r"\sum", r"\prod") for token in tokens) or is_dotted(tokens)


def has_moment(formula: str) -> bool:
    return bool(_MOMENT.search(formula))


def as_printed(side: Sequence[Token]) -> str:
    """The side's text without fonts, bracket sizes and spaces, to compare spellings."""
    return _LOOKS.sub("", spell(side))


def printed(link: Link) -> str:
    return f"{as_printed(link.lhs)} {link.sign} {as_printed(link.rhs)}"
