"""Closed forms and finer steps, from the prover's normal forms. Every result is judged."""
