"""Lemmas, rewriting, completion and the search loop. The engine knows no identity by name."""
