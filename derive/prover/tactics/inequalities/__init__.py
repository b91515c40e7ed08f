"""Tactics for `signs`. `cone` combines nonnegative polynomials by a linear program, which `simplex` solves.

`reductions` and `squares` turn a goal into an easier one. The other modules supply nonnegative polynomials.
"""
