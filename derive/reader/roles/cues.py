"""What the words around a display say about it."""

import re
from enum import Enum, auto


class Cue(Enum):
    NONE = auto()
    ZERO = auto()  # something is set to zero
    ZEROS = auto()  # several things are
    OPTIMISE = auto()  # something is differentiated or minimised, and a zero may go unsaid
    SOLVE = auto()  # an equation that an unknown must meet
    SUPPOSE = auto()  # taken as true from here on
    DEFINE = auto()


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)


_ZERO = _pattern(
    r"""\b(set|sets|setting|put|putting|equat(e|es|ing)|mak(e|ing)|let|letting|forc(e|ing))\b
        [^.]{0,160}? (\b(to|equal|equals|be)\ (the\ )?(zero|null|\$?(\\\w+\{)?0)|=\ ?(\\\w+\{)?0\}?\$)
      | \b(gradient|derivative|score|partial)s?\b [^.]{0,80}?
        (\bvanish|\b(is|are|be|equals?|to)\ (equal\ to\ )?(zero|\$?(\\\w+\{)?0))
      | \b(first.order|optimality|stationarity|KKT|necessary)\ (optimality\ )?conditions?
      | \$[^$]{0,80}(\\nabla|\\partial)[^$]{0,120}=\ ?(\\\w+\{)?0\}?\$
      | \b(stationary|critical)\ points? | \bFOCs?\b | \bat\ (the|a|an)\ (optimum|minimum|maximum|extremum)"""
)
_OPTIMISE = _pattern(
    r"""\b(differentiating|(mini|maxi|opti)mi[sz]ing|tak(e|ing)\ (the\ )?(\w+\ )?(gradient|derivative)s?)\b"""
)
_PREPARATION = _pattern(r"\b(first|expand|compute|rewrite|note|recall|start|begin)\b")
_PLURAL = _pattern(r"\b(derivatives|partials|gradients|conditions|both|each|them|these|all)\b")
_SOLVE = _pattern(
    r"""\b(normal|estimating|likelihood|score|Riccati|Lyapunov|Sylvester|characteristic|eigenvalue|fixed.point)
        \ (equations?|problem)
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
        |subject\ to|s\.t\.)(?![a-z])
      | \b(provided|if|whenever|when|let(?!\ us|'s|\ me)|given\ that|(?<!of\ the\ )model
        |(?<!,\ )such\ that)(\ (?!is\ \w|are\ \w|has\b|have\b)[\w-]+){0,5}[^\w,]*$"""
)
_DEFINE = _pattern(r"\b((re)?defin(e|ed|ing)|denot(e|ed|ing)|introduc(e|ing))\b | \b(where|with|writing)\W*$")
_NAMING = _pattern(
    r"\b(writ(e|ing|ten)|partition\w*|decompos\w+|factori[sz]\w+|split\w*|SVD|Cholesky|eigendecomposition)\b"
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
_DENIAL = _pattern(
    r"\b(not\ (true|correct|the\ case|always|generally)"
    r"|(does|do|need)\ not\ hold|wrong(ly)?|incorrect(ly)?|tempt\w+)\b"
)
_OMISSION = _pattern(
    r"""\b(drop(ping)?|ignor(e|ing)|omit(ting)?|neglect(ing)?|discard(ing)?)\ ([\w-]+\ ){0,3}
        (terms?|constants?|factors?)\b
      | \bup\ to\ ([\w-]+\ ){0,3}(terms?|constants?|factors?)\b"""
)
_RUNS_ON = re.compile(r"\W*((?i:where|here)|but|which|is|does|up|since|because|as|using|by|with)\b")
_GLOSS = _pattern(r"\W*(where|with|here)\b")
_LET = _pattern(r"\b(let(ting)?|defin(e|ing)|writ(e|ing)|set(ting)?|denot(e|ing))\b")
_LOCAL = _pattern(
    r"\b(if|when|whenever|assum(e|ing)|suppos(e|ing)|case|provided|for|with|at|let(ting)?|setting|taking|choosing)\b"
)
_SAME_CASE = _pattern(r"\b(this|that|such\ a)\ (special\ )?(case|situation|setting)\b | ^\W*then\b")
_MARKUP = re.compile(r"\]\([^)\s]*\)|[*`\[\]]|\\(?:emph|textit|textbf)\b|\\(?:label|cite\w*|\w*ref)\{[^}]*\}")
_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)(?<!s\.t)(?<!r\.t)(?<![Ee]q)(?<!i\.d)[.!?](?:\s+|$)")
_INLINE = re.compile(r"\$([^$]+)\$")


def sentences_of(paragraph: str) -> list[str]:
    """Without markup. The last is empty if the paragraph ends in a full stop."""
    parts = _INLINE.split(" ".join(paragraph.split()))
    plain = "".join(f"${part}$" if odd % 2 else _MARKUP.sub("", part) for odd, part in enumerate(parts))
    return _SENTENCE_END.split(plain)


def _last_sentences(prose: str) -> list[str]:
    return sentences_of(re.split(r"\n\s*\n", prose[-1200:].rstrip())[-1])


def cue_before(prose: str) -> Cue:
    sentences = _last_sentences(prose)
    # "Set the gradient to zero. We get" still poses a condition; "To do so, we first expand" does not.
    leads_on = len(sentences[-1].split()) <= 6 and not re.search(r"\b(is|are)\W*$", sentences[-1])
    zero = _ZERO.search(text := ". ".join(sentences[-2:] if leads_on else sentences[-1:]))
    if zero and not _PREPARATION.search(text, zero.end()):
        return Cue.ZEROS if _PLURAL.search(zero.group()) else Cue.ZERO
    announcement = next((sentence for sentence in sentences[-2:] if "following" in sentence), "")
    sentence = _INLINE.sub("X", sentences[-1] or announcement).replace("}", "")
    for pattern, cue in ((_SOLVE, Cue.SOLVE), (_SUPPOSE, Cue.SUPPOSE), (_DEFINE, Cue.DEFINE)):
        found = list(pattern.finditer(sentence))
        rest = sentence[found[-1].end() :] if found else ""
        if found and not _CONCLUSION.search(rest):
            return cue
    optimised = _OPTIMISE.search(sentence)
    return Cue.OPTIMISE if optimised and not _PREPARATION.search(sentence, optimised.end()) else Cue.NONE


def cue_after(prose: str) -> Cue:
    return Cue.SOLVE if _NAMED_AFTER.search(" ".join(_MARKUP.sub("", prose[:200]).split())) else Cue.NONE


def local_suppositions(prose: str) -> list[str]:
    """The inline equations in a sentence such as "if $X^T X = I$, then", which runs into the display."""
    sentences = _last_sentences(prose)
    sentence = ". ".join(sentences[-2:] if _SAME_CASE.search(sentences[-1]) else sentences[-1:])
    start = _LOCAL.search(_INLINE.sub(lambda formula: "X" * len(formula.group()), sentence))
    return [formula for formula in _INLINE.findall(sentence, start.end()) if "=" in formula] if start else []


def glosses(before: str, after: str) -> list[str]:
    """The inline equations of "Let $C = AB$." just before the display, and "where $C = AB$" after it."""
    sentences = [sentence for sentence in _last_sentences(before)[-3:] if _LET.search(sentence)]
    sentences += sentences_of(after[:600])[:1] if is_gloss(after) else []
    return [formula for sentence in sentences for formula in _INLINE.findall(sentence) if "=" in formula]


def names_parts(prose: str) -> bool:
    """Whether the sentence may give names to the blocks or the factors of something."""
    return bool(_NAMING.search(_last_sentences(prose)[-1]))


def is_gloss(words: str) -> bool:
    return bool(_GLOSS.match(words))


def inline_formulas(words: str) -> list[str]:
    return _INLINE.findall(words)


def sentence_around(before: str, after: str) -> str:
    """The sentence that holds the display."""
    rest = sentences_of(after[:300])[0] if _RUNS_ON.match(after) else ""
    return f"{_last_sentences(before)[-1]} {rest}"


def sentence_before(prose: str) -> str:
    """The last whole sentence of the paragraph that leads to the display."""
    return "".join(_last_sentences(prose)[-2:-1])


def disclaimer(sentence: str) -> str:
    """Why the display in this sentence may not be meant as an exact truth."""
    if _DENIAL.search(sentence):
        return "the text seems to say that it is false"
    return "the text seems to say that terms are left out" if _OMISSION.search(sentence) else ""
