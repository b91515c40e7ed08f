"""Beyond the verdict: repairs, needed hypotheses, closed forms, and the steps of a jump.

Nothing here is trusted. It proposes, and what it shows has been judged.

`repairing`, `hypotheses`, `closed_forms` and `filling` answer the four questions, `api` offers them to
Python, and `advice` puts the answers into findings. They work on written `terms`, by `moves` and
`shortening`, with the prover as `advisor`.
"""

from verify.explain.api import Explanation, NoClosedForm, explain, simplify
from verify.explain.filling import fill
from verify.explain.hypotheses import Need, Needs, needs
from verify.explain.repairing import Repair, repairs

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
