"""The smallest changes that make a false step true.

`assumptions` proposes hypotheses and `edits` changes to the step. `workshop` screens them on examples, drops
the `hollow` ones and has the rest judged. `typos` serves a step whose shapes clash, and so has no term.
"""

from verify.explain.repairing.edits import Kind
from verify.explain.repairing.workshop import Repair, missing, repairs, slips

__all__ = ["Kind", "Repair", "missing", "repairs", "slips"]
