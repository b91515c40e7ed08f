"""The value of a term, and the truth of a statement, in one example."""

from verify.numeric.evaluation import meanings  # noqa: F401  (it fills the evaluator's table)
