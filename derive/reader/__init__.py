"""Reading documents: from files to steps, with the source position of everything.

`macros` expands the author's macros, and `formats` turns a file into an outline of prose, statements and
displays. `layout` splits a display into chains of relations, and `prose` parses a sentence. `formula` turns a
side or a statement into the terms of the language. `document` puts these together as steps and facts.
"""
