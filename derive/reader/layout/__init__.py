"""From the tokens of one display to its chains of relations, with rows, columns and remarks set aside.

`flattening` gives a row of items, `parts` cuts that at its breaks, and `chaining` joins the parts.
"""
