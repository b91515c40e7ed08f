"""One grammar for what is said of symbols: in prose, in remarks, in theorem statements and in comments.

`lexicon` sorts the words, and `pieces` cuts text into words and formulas. `descriptions` reads phrases such
as "an n×d matrix X of full rank", and `sentences` tells whether each is supposed, cited or concluded.
`comments` demands that all of a `verify:` statement is read.

The grammar calls something sure only if it knows every word around it. So a word that the lexicon lacks
can cost a verdict, and cannot make a wrong one.
"""
