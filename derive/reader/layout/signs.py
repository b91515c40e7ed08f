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
    SILENT = auto()  # it ends a side and claims nothing, as in `x \mapsto Ax`


@dataclass(frozen=True)
class Sign:
    text: str  # in a standard spelling
    force: Force
    tokens: list[Token]
    mark: str = ""  # what stands over or under it, such as "(1)" or "n → ∞"
    labels: tuple[str, ...] = ()  # of its row
    reason: str = ""  # the author's justification

    @property
    def may_define(self) -> bool:
        return self.force in (Force.DEFINES, Force.DEFINES_RIGHT) or self.text == r"\equiv"


class Arrow(Enum):
    """How an arrow ties the chain after it to the one before."""

    IMPLIES = auto()  # the one before is a condition
    IFF = auto()  # each is a condition for the other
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
    r" \in \notin \ni \subset \subseteq \subsetneq \supset \supseteq \perp \xrightarrow"
)
_SILENT = r"\mapsto \leftarrow \gets \longleftarrow"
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

DOUBLED = "doubled"  # the mark of ⊥⊥
LIMIT_ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow")  # "implies" only between two relations
_ARROWS = {
    Arrow.IMPLIES: r"\Rightarrow \Longrightarrow \implies \leadsto \rightsquigarrow "
    + " ".join(LIMIT_ARROWS),
    Arrow.IFF: r"\Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow",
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
    if sign.text == r"\sim":
        return replace(sign, mark=bare.replace("\\", ""))
    if sign.force is not Force.CLAIMS:
        return sign
    if bare.lower() in ("!", "set", "want", "must", "assume", "let"):
        return replace(sign, force=Force.DEMANDS)
    if sign.text == "=" and bare.lower() in ("def", "df", "defn", r"\delta", r"\triangle", r"\vartriangle"):
        return replace(sign, text=":=", force=Force.DEFINES)
    if bare in ("d", "D", "law", "dist", "c", "+", "+c", "const", r"\cdot"):
        return replace(sign, text=rf"\overset{{{bare}}}{{{sign.text}}}", force=Force.UNSUPPORTED)
    return replace(sign, mark=mark.removeprefix("{").removesuffix("}"))
