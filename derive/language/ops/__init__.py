"""The operators, a file a family. Those that Python's own syntax spells are in `terms`."""
