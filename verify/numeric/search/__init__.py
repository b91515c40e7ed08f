"""The search for a counterexample, and what has been shown when none is found."""
