"""The letters that a sentence shows to be special functions. Γ, B and Φ are often matrices."""

import re
from collections.abc import Iterator

from derive.reader.document.text import Passage
from derive.reader.formula import usage_in
from derive.reader.formula.parsing.vocabulary import FUNCTION_WORDS, GREEK, INDEX_LETTERS
from derive.reader.prose.lexicon import Word
from derive.reader.prose.pieces import Formula
from derive.reader.tokens import spell, tokenize

_CDF = r"(cumulative|distribution function|\bc ?\.?d ?\.?f|probit)"
_NORMAL = r"(normal|gaussian|probit|N\W*0, ?1)"
_DEFINED = re.compile(
    r"(?:\\[a-z]+ ?\{)?(?P<word>[a-zA-Z]{3,})\}? ?(?:\\left)?\((?P<parameters>[^()=+-]*)\) ?(?:_\{?\w\}?)? ?"
    r"(?::?=|\\coloneqq)(?P<value>.+)"
)

# A letter, the words that name it, and the notation that only the function has.
_EVIDENCE = (
    (
        r"\Gamma",
        re.compile(r"\b(gamma|beta|dirichlet|chi|student|factorial|wishart|stirling)"),
        re.compile(r"!|\\int|\\pi\b|\\[dt]?frac\{\\Gamma|\}\{\\Gamma|\\(log|ln) ?\\Gamma"),
    ),
    ("B", re.compile(r"\bbeta\b"), re.compile(r"\\Gamma ?(\\left)?\(|\(1 ?- ?\\?\w+\) ?\^")),
    (r"\Phi", re.compile(f"{_CDF}.*{_NORMAL}|{_NORMAL}.*{_CDF}|probit"), None),
    ("e", re.compile(r"euler\W*s (number|constant)|base of (the )?natural log"), None),
)


def stated_special(statement: str) -> list[str]:
    r"""The letter of a `verify:` comment such as `\Phi is the standard normal distribution function`."""
    subject, _, words = statement.partition(" is the ")
    is_function = words.endswith(("function", "cdf"))
    return [
        name
        for name, named, _ in _EVIDENCE
        if subject == name and is_function and named.search(words.lower())
    ]


def _own_version(equation: str) -> str:
    """The word, if it gets a formula of the author's own: a sign by cases, a softmax with a temperature."""
    found = _DEFINED.fullmatch(equation.strip())
    if not found or found["word"] not in FUNCTION_WORDS or found["word"] in found["value"]:
        return ""
    usual = {*re.findall(r"\\?[a-zA-Z]+", found["parameters"]), *"edmnCKN"}
    names = {name.partition("_")[0] for name in usage_in(tokenize(found["value"]))}
    has_more = any(len(name) == 1 or name in GREEK for name in names - usual - INDEX_LETTERS)
    return found["word"] * (
        has_more or (found["word"].lower() in ("sign", "sgn") and "begin" in found["value"])
    )


def special_letters(passage: Passage) -> Iterator[str]:
    formulas = [piece for piece in passage.pieces if isinstance(piece, Formula)]
    sides = (
        side for display in passage.displays.values() for chain in display.chains for side in chain.sides
    )
    notation = " ".join(map(spell, (*(formula.tokens for formula in formulas), *sides)))
    words = " ".join(piece.text for piece in passage.pieces if isinstance(piece, Word))
    chains = (chain.sides for display in passage.displays.values() for chain in display.chains)
    equations = ["=".join(map(spell, each[:2])) for each in chains]
    yield from filter(None, map(_own_version, (*(spell(each.tokens) for each in formulas), *equations)))
    for letter, named, written in _EVIDENCE:
        is_shown = letter in notation
        is_named = named.search(f"{words} {notation}" if letter == r"\Phi" else words)
        if (is_named and (is_shown or written)) or (is_shown and written and written.search(notation)):
            yield letter
