"""From a statement to the table after it."""
