"""Abstract densities such as p(x | y), and relations up to a constant: further readings of a step."""
