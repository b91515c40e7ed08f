"""Beyond the verdict: repairs, needed hypotheses, closed forms, and the steps of a jump."""

from verify.explain.filling import fill
from verify.explain.hypotheses import Need, Needs, needs

__all__ = ["Need", "Needs", "fill", "needs"]
