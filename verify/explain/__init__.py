"""Beyond the verdict: repairs, needed hypotheses, closed forms, and the steps of a jump.

Nothing here is trusted: all that is shown has been judged. The searches are in `verify.repair` and
`verify.simplification`.
"""

from verify.explain.api import Explanation, NoClosedForm, explain, simplify
from verify.explain.hypotheses import Need, Needs, needs
from verify.repair import Repair, repairs
from verify.simplification.filling import fill

__all__ = [
    "Explanation",
    "Need",
    "Needs",
    "NoClosedForm",
    "Repair",
    "explain",
    "fill",
    "needs",
    "repairs",
    "simplify",
]
