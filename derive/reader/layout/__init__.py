"""From the tokens of a display to its chains of relations, such as `a = b ≤ c`.

`flattening` gives a flat list of items, `segments` splits it at its breaks, and `chaining` joins those.
"""
