"""What a proof is trusted for: the lowering of terms, the rules, and the checker that replays them."""

from derive.kernel.checker import Inference, check
from derive.kernel.facts import Rejected

__all__ = ["Inference", "Rejected", "check"]
