"""Tactics that give equations, with a module for each kind of letter."""
