"""The number systems in which a term can be evaluated: exact, float64, and duals over either."""
