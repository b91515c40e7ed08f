"""Sources of lemmas, a file a theory. `schedule` says when the search uses each."""
