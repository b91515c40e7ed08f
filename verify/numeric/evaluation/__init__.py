"""The value of a term, and the truth of a statement, in one example."""
