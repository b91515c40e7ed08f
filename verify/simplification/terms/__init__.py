"""Algebra on terms as they are written.

The kernel's polynomials would not do here: they unfold every name and multiply out every bracket, and an
explanation has to keep both until it has a reason to open them.
"""
