"""The value of an integral, derived from the few that define Γ, B and the normal law."""
