"""Reading documents: from files to steps, with the place of everything that was read.

Each package builds on those above it:

    macros      tokens → tokens with the author's macros expanded
    formats     a file → its outline of prose, statements and displays
    layout      a display → its chains of sides and relation signs
    formula     a side or a statement → terms of the language
    roles       an outline → steps, each a claim, a definition, a condition or a consequence
    suggesting  steps and prose → a draft of the statements
"""
