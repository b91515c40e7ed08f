"""The search for certificates. A fault here can lose a proof, and never make one.

`proving` proves a claim with an `engine.search`, which starts from the `premises` and rewrites the goal.
The engine knows no mathematics: it gets its lemmas from the tactics that `tactics.schedule` lists.
"""

from derive.prover.engine.budget import QUICK_WORK, WORK
from derive.prover.proving import GaveUp, prove, solve_optimum
from derive.prover.reification import closed_form

__all__ = ["QUICK_WORK", "WORK", "GaveUp", "closed_form", "prove", "solve_optimum"]
