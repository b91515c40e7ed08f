"""What the words around a display say about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, Flag, auto
from itertools import filterfalse


class Cue(Enum):
    """What the sentence that leads to a display announces."""

    NONE = auto()
    ZERO = auto()  # something is set to zero
    ZEROS = auto()  # several things are
    PERHAPS = auto()  # "minimising gives" and "consider" lead to conditions and to identities alike
    SOLVE = auto()  # an equation that an unknown must meet
    SUPPOSE = auto()  # taken as true from here on
    DEFINE = auto()


class Hint(Flag):
    """What else the text speaks of. Each allows a reading that the formula alone would not."""

    NONE = 0
    PARTS = auto()  # a partition or a factorisation, which gives names to its parts
    OMISSION = auto()  # terms that are left out
    ARBITRARY = auto()  # an equation that holds for every vector
    UPDATES = auto()  # an algorithm, in which `w = w - g` is an assignment
    QUANTIFIED = auto()  # "if Ax = Bx for all x", which supposes more than its formula
    SOME_POSITIONS = auto()  # "for i ≠ j" or "for some i", where a free index would mean every position
    DENIAL = auto()  # "we do not assume"
    ONE_CASE = auto()  # "... if x > 0, and zero otherwise"
    PASSING = auto()  # "if" or "for example", where "assume" would be meant to last
    EIGEN = auto()  # eigenvectors, for which `Av = λv` is a condition


@dataclass(frozen=True)
class Wording:
    """What the prose says about one display. The formulas are inline ones, sorted as `asides.Use` does."""

    cue: Cue
    hints: Hint
    supposed: Sequence[str]
    naming: Sequence[str]
    offered: Sequence[str]
    renamed: Sequence[str]  # the symbols of "let $M$ be a ..." and "put $M = ...$", however far above


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)


# The cues, each as the ways in which an English sentence gives it. Inline formulas read as X, except here.
_ZERO = _pattern(
    r"""\b(set|sets|setting|put|putting|equat(e|es|ing)|mak(e|ing)|let|letting|forc(e|ing))\b
        [^.]{0,160}? (\b(to|equal|equals|be)\ (the\ )?(zero|null|\$?(\\\w+\{)?0)|=\}?\ ?(\\\w+\{)?0\}?\$)
      | \b(gradient|derivative|score|partial)s?\b [^.]{0,80}?
        (\bvanish|\b(is|are|be|equals?|to)\ (equal\ to\ )?(zero|\$?(\\\w+\{)?0))
      | \b(first.order|optimality|stationarity|KKT|necessary)\ (optimality\ )?conditions?
      | \$[^$]{0,80}(\\nabla|\\partial)[^$]{0,120}=\}?\ ?(\\\w+\{)?0\}?\$
      | \b(stationary|critical)\ points? | \bFOCs?\b | \bat\ (the|a|an)\ (optimum|minimum|maximum|extremum)"""
)
_PERHAPS = _pattern(
    r"""\b(differentiating|(mini|maxi|opti)mi[sz]ing|tak(e|ing)\ (the\ )?(\w+\ )?(gradient|derivative)s?)\b
      | \bconsider\W*$"""
)
_PREPARATION = _pattern(r"\b(first|expand|compute|rewrite|note|recall|start|begin)\b")
_PLURAL = _pattern(r"\b(derivatives|partials|gradients|conditions|both|each|them|these|all)\b")
_SOLVE = _pattern(
    r"""\b(normal|estimating|likelihood|score|Riccati|Lyapunov|Sylvester|characteristic|eigenvalue|fixed.point)
        \ (equations?|problem)
      | \bconsider(ing)?\ (the|an?)\ (\w+\ ){0,2}(equations?|system)\b
      | \bsystem(\ of\ (linear\ )?equations)?\W*$
      | \b(to|must|we|and|that|which|it)\ solves?\b(?!\ for|\ this|\ it) | \bsolves\b | \bsolving\W*$
      | \b(solutions?|roots?)\ (of|to)(\ the\ (following\ )?equations?)?\W*$
      | \b(must|should|to)\ (satisfy|have|hold|obey) | \bsatisf(y|ies|ying)\W*$ | \b(need|want|require)s?\W*$
      | \b(need|want|require|demand)s?\ that\b
      | \b(find|seek|choose|pick|look\ for|exists?|there\ (is|be))\b.*\b(such|so)\ that
      | \b(minimum|maximum|optimum)\b [^.]{0,40} \bwhere\W*$
      | \b(by|for)\ (the\ )?unbiasedness\b | \bto\ be\ unbiased\b
      | \bconditions?\W*$ | \b(iff|only\ if|for\ which)\W*$
      | \b(symmetric|idempotent|orthogonal|orthonormal|definite|commute|eigenvector)\b[^.]{0,30}
        \b(i\.e\.|that\ is|meaning(\ that)?|means(\ that)?)\W*$"""
)
_SUPPOSE = _pattern(
    r"""\b(?<!no\ )(assum(e|es|ed|ing|ptions?)|suppos(e|ing)|hypothes[ie]s|impos(e|ing)|constraints?
        |subject\ to|s\.t\.|defining\ (property|relation|equation))(?![a-z])
      | \b(provided|if|whenever|when|let(?!\ us|'s|\ me)|given\ that|(?<!of\ the\ )model
        |(?<!,\ )such\ that)(\ (?!is\ \w|are\ \w|has\b|have\b)[\w-]+){0,5}[^\w,]*$
      | ^\W*given\ (an?|the)\ [^,]{0,60}\b(matri(x|ces)|vectors?)\ X\W*$"""
)
# "Assuming that X is invertible:" and "Under these assumptions:" are complete, and the display is a result.
_COMPLETE_SUPPOSITION = _pattern(
    r"""(\bassuming\b.*\b(is|are|has|have|exists?|holds?|invertibility|independence|normality|rank)\b
      | \b(under|using|from|with|to|by\ (the|our))\ ([\w-]+\ ){0,3}(assumptions?|hypothes[ie]s))
      (?!.*\b(i\.e\.|that\ is|that|namely|meaning|and|with)\W*$)"""
)
_DEFINE = _pattern(r"\b((re)?defin(e|ed|ing)|denot(e|ed|ing)|introduc(e|ing))\b | \b(where|with|writing)\W*$")
_PARTS = _pattern(
    r"\b((re)?writ(e|ing|ten)|partition\w*|decompos\w+|factori[sz]\w+|split\w*|SVD|Cholesky|eigendecomposition)\b"
)
# After one of these, the display is what follows from a supposition and not the supposition itself.
_CONCLUSION = _pattern(
    r"""\b(then|thus|hence|therefore|so|gives?|yields?|implies|shows?|follows|becomes?|leads?|reduces?|simplifies
        |we\ (\w+\ )?(get|have|obtain|find|see|can|know|arrive|conclude|deduce|derive|compute|write)
        |one\ (gets|has|finds|obtains))\b | (?<!\A)\ (is|are|equals|reads)\W*$ | ,\W*$"""
)
_NAMED_AFTER = _pattern(
    r"""^\W*(which|this|these|that|the\ above)?\ ?(is|are)?\ ?(also\ )?(called|known\ as|the)\ [^.]{0,30}
        \b(normal|Riccati|Lyapunov|estimating)\ equation
      | ^\W*(for\ some|to\ be\ solved|and\ solv(e|ing)|must\ hold)"""
)
_OMISSION = _pattern(
    r"""\b(drop(ping)?|ignor(e|ing)|omit(ting)?|neglect(ing)?|discard(ing)?)\ ([\w-]+\ ){0,3}
        (terms?|constants?|factors?)\b
      | \bup\ to\ ([\w-]+\ ){0,3}(terms?|constants?|factors?)\b"""
)
_ARBITRARY = _pattern(r"\b(for\ (all|any|every|each)|arbitrary|whatever|unbiased\w*)\b | \\forall")
_SUBJECTS = {
    Hint.UPDATES: _pattern(r"\b(updat|iterat|repeat|descent|ascent|learning\ rate|step\ size|algorithm)"),
    Hint.EIGEN: _pattern("eigen"),
}
_RUNS_ON = re.compile(r"\W*((?i:where|here)|but|which|is|does|up|since|because|as|using|by|with)\b")
_GLOSS = _pattern(r"\W*(where|here|with(?!\ equality|\s\$[^$]*\$,?\s(this|it|we)\b))\b")
_END_OF_GLOSS = _pattern(r"\b(if|when|case|example|e\.g|say)\b | \$[^$]*\$\ or\ \$")
_RENAMED = _pattern(
    r"""\b(?:let|put|set|take|choose|(?:re)?define)\s\$([^$=:]{1,40})
        (?: :?= | \$\s(?:denote|be\s(?:an?|any|the))\b)"""
)
# The text leaves its suppositions behind: those of earlier displays, and those of its own sentence.
_TURN = _pattern(
    r"""(^\W*|\b(and|but|then|while|whereas)\ |[;,]\ )(in\ general|more\ generally|otherwise|conversely)\b
      | \bthe\ (converse|(general|other|remaining|opposite)\ (case|direction))\b | \bunder\ the\ alternative
      | \bfor\ (an?\ )?general\b
      | \bif\ (not\b|(\$[^$]*\$|this|it)\ (fails|(is|does)\ not)\b)
      | \b(suppose|assume)\ instead | \b(instead,?(\ we)?|no\ longer)\ (suppose|assume)
      | \b(drop|relax|remov|without)\w*\ (this|that|the|these)\ (assumption|hypothes|condition|restriction)"""
)
# The end of a clause that disposes of a case, as in "if b = 0 this is trivial, and ...".
_DISPOSED = _pattern(
    r"\b(is|are)\ (trivial|obvious|immediate|done|clear)\b(?!\ that|\ to|:) | ,\ (while|whereas)\b"
)
_PASSING = _pattern(r"(?<!and\ )\b(if|when|whenever|for\ (example|instance)|special\ case)\b")
_ONE_CASE = _pattern(r"^\W*(if|when|for)\b.*\b(otherwise|else(where)?)\b")
_LET = _pattern(r"\b(let(ting)?|defin(e|ing)|writ(e|ing)|set(ting)?|denot(e|ing))\b")
_LOCAL = _pattern(
    r"\b(if|when|whenever|assum(e|ing)|suppos(e|ing)|case|provided|given|for|with|at"
    r"|let(ting)?|setting|taking|choosing)\b"
)
_HEDGE = _pattern(
    r"""\b((can)?not|no|non|never|neither|nor|without|except|unless|fails?|false|violated|other(wise)?|else|even
        |instead|rather|anti|skew|or(?!,?\ (equivalently|in\ other\ words|simply)))\b(?!\ words|\ hand)
      | n['’]t\b | \bwhether\b | \be\.g\. | \b(show|prove|proof)\ that\ X
      | \b(only\ (if|when|for)|iff)\b(?!.*\.\ )  # after a full stop, "then" takes the condition up"""
)
_QUANTIFIED = _pattern(r"\$,?\ for\ (all|any|every|each)\b | \\forall")
_SOME_POSITIONS = _pattern(
    r"""\b[ijkl]\ ?(\\neq?|\\not\ ?=|<|>|\\[lg]eq?)\ ?[ijkl]\b | \bfor\ some\ \$[ijkl]\b
      | \boff.(the\ )?diagonal | \bdistinct\ \$[ijkl]\b"""
)
_DENIAL = _pattern(
    r"(\b(not|never|without|mistake|wrong|tempt\w+)|n['’]t)\ (\w+\ ){0,2}(assum|suppos|requir|impos)"
)
_SAME_CASE = _pattern(r"\b(this|that|such\ a)\ (special\ )?(case|situation|setting)\b | ^\W*then\b")
_MARKUP = re.compile(r"\]\([^)\s]*\)|[*`\[\]]|\\(?:emph|textit|textbf)\b|\\(?:label|cite\w*|\w*ref)\{[^}]*\}")
_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)(?<!s\.t)(?<!r\.t)(?<![Ee]q)(?<!i\.d)[.!?](?:\s+|$)")
INLINE = re.compile(r"\$([^$]+)\$")


def sentences_of(paragraph: str) -> list[str]:
    """The sentences, without markup. The last is empty if the paragraph ends in a full stop."""
    parts = INLINE.split(" ".join(paragraph.split()))
    plain = "".join(f"${part}$" if odd % 2 else _MARKUP.sub("", part) for odd, part in enumerate(parts))
    return _SENTENCE_END.split(plain)


def _last_sentences(prose: str) -> list[str]:
    return sentences_of(re.split(r"\n\s*\n", prose[-1200:].rstrip(" \t\n-*+"))[-1])


def cue_before(prose: str) -> Cue:
    sentences = _last_sentences(prose)
    # "Set the gradient to zero. We get" still poses a condition; "To do so, we first expand" does not.
    leads_on = len(sentences[-1].split()) <= 6 and not re.search(r"\b(is|are)\W*$", sentences[-1])
    zero = _ZERO.search(text := ". ".join(sentences[-2:] if leads_on else sentences[-1:]))
    if zero and not _PREPARATION.search(text, zero.end()):
        return Cue.ZEROS if _PLURAL.search(zero.group()) else Cue.ZERO
    announcement = next((sentence for sentence in sentences[-2:] if "following" in sentence), "")
    sentence = INLINE.sub("X", sentences[-1] or announcement).replace("}", "")
    for pattern, cue in ((_SOLVE, Cue.SOLVE), (_SUPPOSE, Cue.SUPPOSE), (_DEFINE, Cue.DEFINE)):
        found = list(pattern.finditer(sentence))
        rest = sentence[found[-1].end() :] if found else ""
        is_complete = cue is Cue.SUPPOSE and _COMPLETE_SUPPOSITION.search(sentence)
        if found and not is_complete and not _CONCLUSION.search(rest):
            return cue
    perhaps = _PERHAPS.search(sentence)
    return Cue.PERHAPS if perhaps and not _PREPARATION.search(sentence, perhaps.end()) else Cue.NONE


def wording(before: str, after: str) -> Wording:
    """From the prose on the two sides of a display."""
    sentences = _last_sentences(before)
    ending = sentences_of(after[:600])[0]  # of the display's own sentence, if that runs on
    sentence = f"{sentences[-1]} {ending if _RUNS_ON.match(after) else ''}"
    cue = cue_before(before)
    if cue is Cue.NONE and _NAMED_AFTER.search(ending):
        cue = Cue.SOLVE
    tail = ending if after.lstrip()[:1].islower() else ""
    hints = Hint.NONE
    for hint, pattern, text in (
        (Hint.PARTS, _PARTS, sentences[-1]),
        (Hint.OMISSION, _OMISSION, sentence),
        (Hint.QUANTIFIED, _QUANTIFIED, sentences[-1]),
        (Hint.SOME_POSITIONS, _SOME_POSITIONS, f"{sentences[-1]} {tail}"),
        (Hint.DENIAL, _DENIAL, sentences[-1]),
        (Hint.ONE_CASE, _ONE_CASE, tail),
        (Hint.PASSING, _PASSING, sentences[-1]),
        (Hint.ARBITRARY, _ARBITRARY, f"{before} {ending}"),
    ):
        hints |= hint if pattern.search(text) else Hint.NONE
    gloss = _END_OF_GLOSS.split(ending)[0] if is_gloss(after) else ""
    lets = filter(_LET.search, map(_since_turn, sentences[-3:]))
    naming = [*filterfalse(is_hedged, lets), gloss]
    offered = [*sentences[-2:-1], sentence]
    return Wording(
        cue,
        hints,
        _supposed(sentences),
        inline_formulas(*naming),
        inline_formulas(*offered),
        _RENAMED.findall(before),
    )


def turns_away(prose: str) -> bool:
    """Whether the last sentences leave the case at hand, as "conversely" and "in general" do."""
    return any(map(_TURN.search, _last_sentences(prose)[-2:]))


def _since_turn(words: str) -> str:
    ends = [turn.end() for pattern in (_TURN, _DISPOSED) for turn in pattern.finditer(words)]
    return words[max(ends, default=0) :]


def subjects(prose: str) -> Hint:
    """The hints that hold for the rest of a document, once it has spoken of them."""
    return Hint(sum(hint.value for hint, pattern in _SUBJECTS.items() if pattern.search(prose)))


def _supposed(sentences: Sequence[str]) -> list[str]:
    """The formulas in a sentence such as "if $X^T X = I$, then", which runs into the display."""
    sentence = _since_turn(". ".join(sentences[-2:] if _SAME_CASE.search(sentences[-1]) else sentences[-1:]))
    start = _LOCAL.search(INLINE.sub(lambda formula: "X" * len(formula.group()), sentence))
    return INLINE.findall(sentence, start.end()) if start and not is_hedged(sentence) else []


def is_hedged(words: str) -> bool:
    """Whether the words may deny their formulas, or offer a choice of them. Then none may be supposed."""
    return bool(_HEDGE.search(INLINE.sub("X", words)))


def is_gloss(words: str) -> bool:
    """Whether the words go on to say what the symbols before them are."""
    return bool(_GLOSS.match(words))


def inline_formulas(*texts: str) -> list[str]:
    return [formula for text in texts for formula in INLINE.findall(text)]
