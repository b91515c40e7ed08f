"""Words which say that a symbol changes with an index, though its name does not show that index."""

import re
from collections.abc import Iterator

ANY_STEP = "each step"  # of a recurrence
ANY_SIZE = "the size of the sample"  # whose limit is taken

_NAME = r"(?:\\(?:hat|bar|tilde|mathbf|boldsymbol) ?)?(?:\{\\?[A-Za-z]+\}|\\?[A-Za-z]+)(?:_\{?\w\}?)?"
_SYMBOL = rf"\$(?P<name>{_NAME})(?: ?(?:\\sim|\\in|>|\\geq?)[^$]*)?\$"
_PLAIN = r"(?:(?!\b(?:not|no|never|nor|independent\w*|fixed|constant|same|and|as|while|but)\b|n't)[^$;])*?"
_INDEX = r"\$(?P<index>[A-Za-z])\$"
_GROWS = (
    r"\b(?:depend|grow|scal(?!ar)|increas|decreas|shrink|decay|var[yi](?!a)|chang|proportional|function of)"
)
_TIME = r"(?:step|iteration|time|round|epoch)"
_PATTERNS = (
    (rf"{_SYMBOL}{_PLAIN}{_GROWS}[^$,;]*{_INDEX}", ""),
    (
        rf"{_SYMBOL}{_PLAIN}\b(?:of|at|for|in) (?:observation|point|sample|example|item|unit|{_TIME}) {_INDEX}",
        "",
    ),
    (rf"{_SYMBOL}{_PLAIN}\bat \$[^$_^]+(?:_\{{?|\^\{{\()(?P<index>[a-z])(?![a-z])", ""),
    (rf"(?<![\w\\])(?P<name>{_NAME}) ?= ?(?P=name)(?:\(|_\{{?)(?P<index>[A-Za-z])[)}}]? ?\$", ""),
    (
        rf"\$(?P<name>{_NAME}) ?(?:= ?\\(?:Theta|Omega|omega)|= ?(?:\\mathcal\{{O\}}|[Oo])(?= ?\()|\\asymp|\\propto|\\gg|\\approx)[^$]*?(?<![A-Za-z\\])(?P<index>[nNmT])(?![A-Za-z])",
        "",
    ),
    (
        r"\$(?:\\frac\{)?(?P<name>\\?[a-zA-Z]+)(?: ?/ ?|\}\{)(?P<index>[nN])\}? ?\\(?:to|rightarrow)(?! ?0 ?\$)",
        "",
    ),
    (r"\$(?P<index>[A-Za-z]), ?(?P<name>[A-Za-z]) ?\\(?:to|rightarrow) ?\\infty", ""),
    (r"\$(?P<name>[A-Za-z]), ?(?P<index>[A-Za-z]) ?\\(?:to|rightarrow) ?\\infty", ""),
    (
        rf"{_SYMBOL}{_PLAIN}(?:\b(?:afresh|anew|fresh|drawn|sampled|chosen|picked|recomputed)|{_GROWS})[^$;]*(?:(?:each|every|over) {_TIME})",
        ANY_STEP,
    ),
    (rf"{_SYMBOL}{_PLAIN}\b(?:line search|current (?:iterate|point|state))", ANY_STEP),
    (
        rf"{_SYMBOL} (?:is|be|denotes?|counts?) (?:the|their) (?:(?:total )?number of (?:heads|tails|success|failure|error|mistake|time|hit|win|ones)|sum\b|total\b(?! number)|count\b|(?:sample|empirical) (?!size|space))",
        ANY_SIZE,
    ),
)
_COMPILED = [(re.compile(f"(?=(?:{pattern}))"), index) for pattern, index in _PATTERNS]


def variations(words: str) -> Iterator[tuple[str, str]]:
    """Each symbol with the index that it changes with. The formulas in `words` stand between dollars."""
    for pattern, index in _COMPILED:
        yield from ((found["name"], index or found["index"]) for found in pattern.finditer(words))
