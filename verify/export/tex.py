r"""Results as a file for a paper's preamble. It is also a document that `verify check` can read."""

import re
from collections.abc import Iterator, Sequence

from derive.language import Statement
from derive.language.printing import latex_prose
from derive.reader.unicode import CLUSTER, to_latex
from verify.export.results import Part, Result
from verify.export.wording import METHOD, Author
from verify.reports.files import mark
from verify.reports.terminal import printable

_LETTERS_PER_EM = 2.3  # of a reason, in its small type

_HEAD = rf"""% {mark("export")}. Do not edit it; export again.
% It needs amsmath and amssymb. \input it in the preamble, and then:
%   \result{{NAME}}       the formula            \hypotheses{{NAME}}   what it rests on
%   \derivation{{NAME}}   its steps and reasons  \definitions{{NAME}}  its symbols
%   \verifiedresults    a list of what was verified, and how
"""
# Another exported file may have defined these already. Any other clash of names is LaTeX's usual error.
_MACROS = r"""\ifdefined\verifieduse\else
  \DeclareRobustCommand\verifieduse[2]{\ifcsname verified/#1/\detokenize{#2}\endcsname
    \csname verified/#1/\detokenize{#2}\expandafter\endcsname
    \else\PackageError{derive-verify}{No result is named `\detokenize{#2}'}
      {Check the name, or run verify export again.}\fi}
  \newcommand\result[1]{\verifieduse{result}{#1}}
  \newcommand\derivation[1]{\begingroup\allowdisplaybreaks[1]\verifieduse{derivation}{#1}\endgroup\ignorespaces}
  \newcommand\hypotheses[1]{\verifieduse{hypotheses}{#1}}
  \newcommand\definitions[1]{\verifieduse{definitions}{#1}}
  \newtoks\verifieditems
  \newcommand\verifiedresults{%
    METHOD
    \begin{description}\raggedright\the\verifieditems\end{description}}
  \newcommand\verifieditem[1]{\verifieditems\expandafter{\the\verifieditems#1}}
  \newtoks\verifiedtext
  \newcommand\verifiedas[2]{\expandafter\edef\csname verified/#1/\detokenize{#2}\endcsname{\the\verifiedtext}}
\fi
""".replace("METHOD", METHOD.replace(". ", ".\n    ").replace(": ", ":\n    "))


def render(results: Sequence[Result], author: Author) -> str:
    blocks = ("\n".join(_result(result, author)) + "\n" for result in results)
    return "\n".join([_HEAD + _MACROS, *blocks, "% verify: reset\n"])


def _result(result: Result, author: Author) -> Iterator[str]:
    yield f"% {result.name}" + (f" ({printable(result.title)})" if result.title else "")
    for each in result.numbered or (result,):
        (part,) = each.parts
        yield from (f"% verify: {statement}" for statement in author.statements(part))
        yield _set("derivation", each, f"%\n{_display(part, author)}{_provided(author, part.provided)}")
    if result.numbered:
        calls = (rf"\derivation{{{each.name}}}{_further(each, result, author)}" for each in result.numbered)
        yield _set("derivation", result, "%\n" + "\nNext,\n".join(calls))
    for each in (*result.numbered, result):
        formula = author.formula(each).replace(r",\ ", r",\allowbreak\ ")
        yield _set("result", each, rf"\ensuremath{{{formula}}}")
        yield _set("hypotheses", each, author.hypotheses(each.parts[-1]))
        yield _set("definitions", each, author.definitions(each))
    title = f"{_prose(result.title)}: " if result.title else ""
    label = rf"\item[\normalfont\ttfamily\detokenize{{{result.name}}}]"
    yield rf"\verifieditem{{{label} {title}\result{{{result.name}}}. {author.account(result)}}}"


def _set(kind: str, result: Result, body: str) -> str:
    """Through a token register: `verify check` would pass over the body of a macro, and it reads this."""
    return rf"\verifiedtext{{{body}}}\verifiedas{{{kind}}}{{{result.name}}}"


def _display(part: Part, author: Author) -> str:
    def reason(words: str) -> str:
        """A tag, since amsmath moves that to a line of its own if the formula leaves it no room."""
        text = rf"\footnotesize({_prose(words)})"
        is_long = len(words) > _LETTERS_PER_EM * (author.width - 4)
        return (
            rf"\tag*{{\parbox[t]{{.8\linewidth}}{{\raggedleft{text}}}}}" if is_long else rf"\tag*{{{text}}}"
        )

    claims = "% verify: claim\n"
    return f"{claims}\\begin{{align*}}\n{author.rows(part.chain, reason)}\n\\end{{align*}}"


def _further(each: Result, whole: Result, author: Author) -> str:
    return _provided(author, whole.beyond_hypotheses(each.parts[0]))


def _provided(author: Author, statements: Sequence[Statement]) -> str:
    return f"\n{author.caveat(statements)}" if statements else ""


def _prose(words: str) -> str:
    """Mathematical characters become formulas, since pdflatex knows few of them as text."""

    def typeset(cluster: re.Match[str]) -> str:
        is_text = cluster[0].isalpha() and ord(cluster[0][0]) < 0x180 and len(cluster[0]) == 1
        formula = cluster[0] if is_text else to_latex(cluster[0])
        return formula if formula == cluster[0] else rf"\({{}}{formula}\)"

    return re.sub(CLUSTER, typeset, latex_prose(printable(words)))
