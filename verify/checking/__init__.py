"""From the names on a command line to findings.

`targets` resolves each name. Reading a target gives an agenda of steps to judge: `documents` does that for
LaTeX and Markdown, and `modules` and `derivations` for Python. `runs` judges many targets, and `watch` does
so again when a file changes.
"""
