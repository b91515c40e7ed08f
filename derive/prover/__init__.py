"""The search for certificates. A fault here can lose a proof, and never make one."""

from derive.prover.proving import QUICK_WORK, WORK, GaveUp, prove
from derive.prover.raising import closed_form

__all__ = ["QUICK_WORK", "WORK", "GaveUp", "closed_form", "prove"]
