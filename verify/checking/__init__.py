"""From the names on a command line to findings.

`targets` says what a name stands for. Reading a target gives an agenda of steps: `documents`
does that for LaTeX and Markdown, `modules` and `derivations` for Python. `runs` judges many
targets, and `watch` does so again when one changes.
"""
