"""Where equations come from: a file for each kind of letter, and the guesses and fallbacks."""
