"""The values of the kernel: letters, polynomials and propositions."""
