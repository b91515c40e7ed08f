"""The hunt for an example that breaks a claim, and what has been shown when none is found."""
