"""From the tokens of one display to its chains of relations, with rows, columns and remarks set aside."""
