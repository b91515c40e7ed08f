"""What a proof is trusted for: the lowering of terms, the rules, and the checker that replays them.

`lowering` turns a term into a polynomial in *letters*. Each kind of letter is made in one place:

    polynomials   symbol, dimension, tr
    functions     pinv, root, det, adj, log, exp, pi, power
    selectors     index, pinned, unit, ones, block, stack
    sums          sum
    expectations  E
    rules         cumulant
"""

from derive.kernel.checker import Inference, check
from derive.kernel.facts import Rejected

__all__ = ["Inference", "Rejected", "check"]
