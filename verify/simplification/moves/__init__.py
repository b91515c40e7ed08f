"""Moves: small rewrites of a written term, each with the reason that a lecturer would give.

`rules` says what one is. `algebra`, `averaging` and `differentiating` hold them, and `working` takes them in
turn. The kernel gets the same results in one leap, with no line or reason on the way; it checks these.
"""
