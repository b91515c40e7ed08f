"""The grammar of English statements about symbols, for prose, remarks and `verify:` comments.

`lexicon` tags the words, and `pieces` splits text into words and formulas. `descriptions` parses phrases such
as "an n×d matrix X of full rank". `sentences` finds whether each is supposed, cited or concluded. `comments`
parses a `verify:` statement, of which every word must be known.

A hypothesis is sure only if all the words around it are known. So a missing word can lose a verdict, but
cannot cause a wrong one.
"""
