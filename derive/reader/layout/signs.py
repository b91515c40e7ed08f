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
    doubt: str = ""
    reason: str = ""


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

BACKWARD_ARROWS = (r"\Leftarrow", r"\Longleftarrow", r"\impliedby")
ARROWS = (
    *(r"\Rightarrow", r"\Longrightarrow", r"\implies", r"\therefore", r"\leadsto", r"\rightsquigarrow"),
    *(r"\Leftrightarrow", r"\Longleftrightarrow", r"\iff", r"\leftrightarrow", r"\longleftrightarrow"),
    *BACKWARD_ARROWS,
)
LIMIT_ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow")  # "implies" only between two relations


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
    if bare == "?" or re.search(r"=|\\to\b|arrow|^H_", re.sub(r"\\\w*ref\{[^}]*\}", "", mark).strip("{")):
        return replace(sign, doubt=f"the sign is marked with {mark.removeprefix('{').removesuffix('}')}")
    return sign
