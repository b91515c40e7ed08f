"""The statements that prose makes in passing: "let $X$ be an $n \\times p$ matrix of full rank"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.reader.roles.cues import INLINE, sentences_of

_NAME = r"(?:\\[a-zA-Z]+\s*|[A-Za-z{}]|[_^]\{[^$=]{1,20}?\}|[_^][\w*])+"
_NAMES = rf"\$(?P<names>{_NAME}(?:(?:, ?|\$,? (?:and )?\$){_NAME})*)(?: ?\\in[^$]*)?\$"
_SIZE = re.compile(
    r"\$\(?([^$]{1,15}?) ?\\times ?([^$]{1,15}?)\)?\$|\$(\w)\$-by-\$(\w)\$"
    r"|\$([^$]{1,9})\$[- ](?:dim|element|by-1|vector)"
    r"|(?:length|dimension|size) \$(\w)\$"
)
_WORD = r"(?!(?:of|is|be|are|and the|the|an?|with|by|to|in)\b)[\w-]+"
_ADJECTIVES = rf"(?:(?:\$[^$]+\$(?:-by-\$\w\$|-\w+)?|{_WORD}),? ){{0,6}}?"
_NOUN = r"(?:matri(?:x|ces)|vectors?|scalars?|variables?)\b"
_QUALITIES = {
    r"(?<!skew-)(?<!anti)(?<!anti-)(?<!non-)\bsymmetric": "is symmetric",
    r"positive[- ]definite|\bSPD\b": "is positive definite",
    r"positive[- ]semi-? ?definite|\bPSD\b|covariance matri": "is positive semidefinite",
    r"(?<!non-)\binvertible|non-?singular": "is invertible",
    r"\bidempotent": "is idempotent",
    r"(?<!block )(?<!off-)\bdiagonal\b(?! (?:entr|elem))": "is diagonal",
    r"\brandom\b": "is random",
}
_PREDICATE = (
    r"(?:(?:also|a|an|real|square|strictly|both|thus|and|symmetric|positive|semi|definite|semidefinite|invertible"
    r"|non|singular|nonsingular|orthogonal|orthonormal|idempotent|diagonal|random|full|column|row|rank|of|columns"
    r"|\$[^$]+\$)[ ,-]*)+"
)
_TAIL = r"(?: (?:of|with|having|has) (?:full|rank|orthonormal|mean|zero mean)"
_TAIL += r"(?:(?! and let| and \$[^$]+\$ (?:is|be) )[^.;]){0,80})?"
_DESCRIPTIONS = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAMES},? (?:is|are|be|denotes?|-|–|:) (?:(?:an?|the|our|any|some) )?"
        rf"(?P<words>{_ADJECTIVES}{_NOUN}{_TAIL})",
        rf"\b(?:[Aa]n?|[Tt]he|any|some) (?P<words>{_ADJECTIVES}{_NOUN}),? {_NAMES}(?P<tail>{_TAIL})",
        rf"{_NAMES} (?:is|are|be|has|have) (?P<words>{_PREDICATE})",
    )
]
_THREE_FACTORS = re.compile(r"([A-Z])([A-Z]|\\Sigma|\\Lambda)([A-Z])\^(?:T|\\top|\\math\w\wT)")
_SHAPE = re.compile(r"([^=]+?)(?:=.*)? ?\\in ?(\\math(?:bb|bf) ?\{?R\}?(?:\^(?:\w|\{.*?\}+))?)[ ,.]*")
_BOUND = re.compile(r"[^=<>]+(?:>|\\geq?|\\neq?|\\succ|\\succeq) ?(?:0|\\mathbf\{0\}|[a-z])")
_MOMENT = re.compile(r"(?:\\\w+ ?\{)?(?:E|[Vv]ar|[Cc]ov|rank)\}? ?(?:\\left)?[(\[][^=]*=[^=<]*")
_IID_NORMAL = re.compile(r"(.+)_\{?i\}? ?\\sim ?(\\mathcal\{N\}|N) ?(?:\\left)?\( ?0 ?,(.+?)(?:\\right)?\)")
_INTRODUCTION = re.compile(
    r"\b(let|where|with|defin\w+|denot\w+|writ\w+|assum\w+|suppos\w+|decomposition|model|recall)\b",
    re.IGNORECASE,
)
_PASSING = re.compile(r"\b(if|when|case|example|unless|not|were|e\.g|show|prove)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Remark:
    """A statement, or a quality such as "orthogonal" whose statement depends on the subject's shape."""

    text: str
    subject: str = ""


def remarks(prose: str) -> Iterator[Remark]:
    bold = re.sub(r"\*\*([A-Za-z])\*\*", r"$\\mathbf{\1}$", prose)
    for paragraph in re.split(r"\n\s*\n|\n\s*[-*•] ", bold):
        for sentence in sentences_of(paragraph):
            if len(sentence) < 2000 and "$" in sentence:
                yield from _described(sentence)
                for formula in INLINE.finditer(sentence):
                    yield from formula_remarks(formula[1].strip(" ,."), sentence[: formula.start()])


def formula_remarks(formula: str, words_before: str = "") -> Iterator[Remark]:
    words_before = INLINE.sub("", words_before)
    if shape := _SHAPE.fullmatch(formula):
        yield from (Remark(rf"{name} \in {shape[2]}", name) for name in _split(shape[1]))
        formula = formula.rpartition(r"\in")[0].strip()
    if _PASSING.search(words_before):
        return
    is_introduced = formula.count("=") == 1 and _INTRODUCTION.search(words_before) and "dots" not in formula
    if normal := _IID_NORMAL.fullmatch(formula):
        yield Remark(rf"{normal[1].strip()} \sim \mathcal{{N}}(0, {normal[3].strip()} I)")
    elif moment := _MOMENT.match(formula):
        yield Remark(moment.group().strip())
    elif _BOUND.fullmatch(formula) or r"\sim" in formula or is_introduced:
        yield Remark(formula)


def _split(names: str) -> list[str]:
    return [name.strip() for name in re.split(r"\$,? (?:and )?\$|,(?![^{]*\})", names) if name.strip()]


def _described(sentence: str) -> Iterator[Remark]:
    for pattern in _DESCRIPTIONS:
        for match in pattern.finditer(sentence):
            words = match["words"] + (match.groupdict().get("tail") or "")
            is_passing = re.search(r"\b(not|case|example|unless)\b", sentence[: match.end()])
            for name in _split(match["names"]):
                yield from _shape(name, words)
                yield from () if is_passing else _qualities(name, words)


def _shape(name: str, words: str) -> Iterator[Remark]:
    if size := _SIZE.search(words):
        rows, *columns = (part.strip(" ()") for part in size.groups() if part)
        if columns or "vector" in words:
            shape = rf"{rows} \times {columns[0]}" if columns and columns != ["1"] else rows
            yield Remark(rf"{name} \in \mathbb{{R}}^{{{shape}}}", name)
    elif re.search(r"\bscalars?$", words):
        yield Remark(rf"{name} \in \mathbb{{R}}", name)


def _qualities(name: str, words: str) -> Iterator[Remark]:
    yield from (Remark(f"{name} {text}") for pattern, text in _QUALITIES.items() if re.search(pattern, words))
    if re.search(r"orthonormal|orthogonal(?! (?:to|proj|compl))", words):
        yield Remark("orthogonal", name)
    if full := re.search(r"full[- ](column[- ]|row[- ])?rank", words):
        yield Remark("full row rank" if "row" in full.group() else "full rank", name)
    elif rank := re.search(r"\brank \$(\w)\$", words):
        yield Remark(rf"\operatorname{{rank}}({name}) = {rank[1]}")
    if mean := re.search(r"\bmean(?: vector)? \$([^$=]+)\$|zero[- ]mean|mean zero", words):
        yield Remark(rf"\mathbb{{E}}[{name}] = {mean[1] or 0}")
    if variance := re.search(r"\b(?:co)?variance(?: matrix)? \$([^$=]+)\$", words):
        yield Remark(rf"\operatorname{{Var}}[{name}] = {variance[1]}")


def factor_remarks(prose: str, definitions: Sequence[str]) -> Iterator[Remark]:
    """What the name of a decomposition says of its factors, where the prose names one."""
    for definition in definitions:
        body = re.sub(r"\\(?:mathbf|boldsymbol|bm)\b|[{} ]", "", definition.partition(":=")[2])
        if not (match := _THREE_FACTORS.fullmatch(body)):
            continue
        left, middle, right = match.groups()
        if re.search(
            r"spectral|eigen\w* ?-?decomp" if left == right else r"singular\W+value\W+decomp|SVD", prose, re.I
        ):
            yield from (Remark("orthogonal", left), Remark("diagonal", middle), Remark("orthogonal", right))
            yield Remark("square", right)
            yield Remark("square", middle)
