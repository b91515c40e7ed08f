"""How signs are shown. Start at `signs`, which asks `cone` to combine what is known to be nonnegative.

`classical`, `gram`, `projections`, `ranks`, `tangents` and `written` supply such polynomials. `reductions`
and `squares` are the fallbacks, which turn a goal into an easier one.
"""
