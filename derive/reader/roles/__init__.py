"""From an outline to steps: whether each sign claims, defines, poses a condition or draws a consequence.

`passages` pairs each chain with the `cues`, `asides` and `directives` around it. `walk` goes through them and
keeps the `bindings` and the open `conditions`, while `posing` and `assigning` decide on each sign.
"""
