"""The commands that LaTeX and its usual packages define."""

import re
from collections.abc import Set

from derive.reader.tokens import commands

# Style files redefine these to change their look. The reader keeps their standard meaning.
RESERVED = re.compile(
    r"\\(begin|end|\[|\]|\(|\)|\\|left|right|label|tag|text|frac|input|include|par|quad|qquad|item|(eq)?ref"
    r"|(sub)*section|(sub)?paragraph|chapter|else|fi|relax|newtheorem|footnote|caption|[{}]"
    r"|(begin|end)\{(equation|align|gather|multline|eqnarray|displaymath|[pb]?matrix|document)\*?\})"
)
# A document may give these another meaning. A class or a package only gives them another look.
TEXT = commands("""
    part footnotetext marginpar thanks cite title author date maketitle tableofcontents
    appendix bibliography bibitem emph textbf textit textrm textsf texttt textsc textsl textup textnormal
    mbox fbox makebox parbox hbox vbox underline centering noindent newpage clearpage hspace vspace
    tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge bf it rm sf tt sc em
    bfseries itshape verb url newcommand renewcommand providecommand documentclass usepackage
""") | {
    rf"\{side}{{{name}}}"
    for side in ("begin", "end")
    for name in ("abstract", "figure", "table", "tabular", "itemize", "enumerate", "description", "verbatim")
}
_MATHEMATICS = commands("""
    arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log
    max min Pr sec sin sinh sup tan tanh sum prod int oint sqrt partial nabla infty ell Re Im top bot perp
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho
    varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon
    Phi Psi Omega hat widehat tilde widetilde bar overline vec dot ddot check breve acute grave underbrace
    overbrace mathbf mathrm mathit mathsf mathtt mathcal mathnormal boldmath le leq ge geq ne neq sim simeq
    approx equiv propto in notin subset subseteq succ succeq prec preceq to gets mapsto rightarrow leftarrow
    Rightarrow Leftarrow Leftrightarrow iff times cdot circ odot otimes oplus pm mp div ast star dagger prime
    cup cap wedge vee langle rangle lfloor rfloor lceil rceil vert Vert mid dots ldots cdots vdots ddots
    forall exists stackrel ensuremath
""")
_AMSMATH = {"amsmath", "mathtools", "amsart", "amsbook", "beamer"}
_PROVIDERS = {
    **dict.fromkeys(commands("mathbb mathfrak"), frozenset({"amssymb", "amsfonts", "amsart", "beamer"})),
    **dict.fromkeys(
        commands("boldsymbol operatorname DeclareMathOperator dfrac tfrac binom lVert rVert lvert rvert"),
        frozenset(_AMSMATH),
    ),
    r"\chapter": frozenset({"report", "book", "amsbook", "memoir", "scrbook", "scrreprt"}),
    r"\bm": frozenset({"bm"}),
    r"\coloneqq": frozenset({"mathtools"}),
}


def is_standard(name: str, packages: Set[str]) -> bool | None:
    """Whether a command exists before the document defines it. None if an unknown package may define it."""
    if name in _PROVIDERS:
        if name == r"\chapter" and packages & {"article", "amsart", "scrartcl"}:
            return False
        return True if packages & _PROVIDERS[name] else None
    if name in TEXT or name in _MATHEMATICS or RESERVED.fullmatch(name) or name[:1] != "\\":
        return True
    return False if re.fullmatch(r"\\@?(?:undefined|UnDeFiNeD)\w*", name) else None
