"""Sequences that a recurrence or a formula in their index defines, read at any position."""
