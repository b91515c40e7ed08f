"""The kinds of letters, a file a theory, and the lowering of terms to polynomials in them."""
