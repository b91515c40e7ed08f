"""The search for certificates. A fault here can lose a proof, and never make one.

`proving` takes a claim to a `search`, which starts from the `premises` and works by `rewriting`. The search
knows no mathematics: `tactics` lists what it asks for lemmas, in `equations` and `inequalities`.
"""

from derive.prover.engine.budget import QUICK_WORK, WORK
from derive.prover.proving import GaveUp, prove
from derive.prover.reification import closed_form

__all__ = ["QUICK_WORK", "WORK", "GaveUp", "closed_form", "prove"]
