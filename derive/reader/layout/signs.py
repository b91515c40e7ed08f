"""Relation signs, and what each of them claims."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from derive.reader.tokens import Token


class Force(Enum):
    CLAIMS = auto()
    DEFINES = auto()
    DEFINES_RIGHT = auto()  # a =: b
    DEMANDS = auto()  # a condition to be solved
    UNSUPPORTED = auto()
    SILENT = auto()  # it ends a side and is no step, as in `a = b \in \mathbb{R}^n`


@dataclass(frozen=True)
class Sign:
    text: str  # in a standard spelling
    force: Force
    tokens: list[Token]
    doubt: str = ""  # why it may claim less than it seems to
    reason: str = ""  # the author's justification

    @property
    def may_define(self) -> bool:
        return self.force in (Force.DEFINES, Force.DEFINES_RIGHT) or self.text == r"\equiv"


class Arrow(Enum):
    """How an arrow ties the chain after it to the one before."""

    IMPLIES = auto()  # the one before is a condition
    THEREFORE = auto()  # the one before is asserted
    BACKWARD = auto()  # the one after is a condition


_SPELLINGS = {
    Force.CLAIMS: {
        "=": "= ==",
        r"\neq": r"\neq \ne \not=",
        "<": "<",
        ">": ">",
        r"\le": r"\le \leq \leqslant \leqq <=",
        r"\ge": r"\ge \geq \geqslant \geqq >=",
        r"\succ": r"\succ",
        r"\prec": r"\prec",
        r"\succeq": r"\succeq \succcurlyeq",
        r"\preceq": r"\preceq \preccurlyeq",
        r"\equiv": r"\equiv",
    },
    Force.DEFINES: {":=": r":= \triangleq \doteq \coloneqq \Coloneqq"},
    Force.DEFINES_RIGHT: {"=:": r"=: \eqqcolon"},
}
_UNSUPPORTED = (
    r"\approx \propto \sim \simeq \cong \asymp \ll \gg \lesssim \gtrsim \approxeq \thickapprox \varpropto"
    r" \lessapprox \gtrapprox \nsim \nleq \ngeq \nless \ngtr \nsucceq \lneq \gneq"
)
_SILENT = (
    r"\in \notin \subset \subseteq \supset \supseteq \mapsto \leftarrow \gets \longleftarrow \xrightarrow"
)
_SIGNS = (
    {
        spelling: (text, force)
        for force, signs in _SPELLINGS.items()
        for text, spellings in signs.items()
        for spelling in spellings.split()
    }
    | {text: (text, Force.UNSUPPORTED) for text in _UNSUPPORTED.split()}
    | {text: (text, Force.SILENT) for text in _SILENT.split()}
)

LIMIT_ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow")  # "implies" only between two relations
_ARROWS = {
    Arrow.IMPLIES: r"\Rightarrow \Longrightarrow \implies \leadsto \rightsquigarrow"
    r" \Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow "
    + " ".join(LIMIT_ARROWS),
    Arrow.THEREFORE: r"\therefore",
    Arrow.BACKWARD: r"\Leftarrow \Longleftarrow \impliedby",
}
ARROWS = {spelling: arrow for arrow, spellings in _ARROWS.items() for spelling in spellings.split()}


def is_sign(text: str) -> bool:
    return text in _SIGNS


def sign_of(text: str, tokens: list[Token]) -> Sign:
    standard, force = _SIGNS[text]
    return Sign(standard, force, tokens)


def marked(sign: Sign, tokens: list[Token], mark: str) -> Sign:
    """The sign with something written over or under it."""
    sign = replace(sign, tokens=tokens)
    bare = re.sub(r"\\(text\w*|math\w+|rm|tiny|scriptstyle|mbox|operatorname)|[{}. ]", "", mark)
    if sign.force is not Force.CLAIMS:
        return sign
    if bare.lower() in ("!", "set", "want", "must", "assume", "let"):
        return replace(sign, force=Force.DEMANDS)
    if sign.text == "=" and bare.lower() in ("def", "df", "defn", r"\delta", r"\triangle", r"\vartriangle"):
        return replace(sign, text=":=", force=Force.DEFINES)
    if bare in ("d", "D", "law", "dist", "c", "+", "+c", "const", r"\cdot"):
        return replace(sign, text=rf"\overset{{{bare}}}{{{sign.text}}}", force=Force.UNSUPPORTED)
    if re.search(r"=|\\to\b|arrow|^H_", re.sub(r"\\\w*ref\{[^}]*\}", "", mark).strip("{")):
        return replace(sign, doubt=f"the sign is marked with {mark.removeprefix('{').removesuffix('}')}")
    return sign
