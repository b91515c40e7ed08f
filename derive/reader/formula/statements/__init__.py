"""Entering statements in the symbol table."""
