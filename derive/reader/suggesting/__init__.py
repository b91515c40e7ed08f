"""Drafting the statements that a document seems to need, from its prose and its formulas."""
