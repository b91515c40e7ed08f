"""A sentence and its display, checked as a document with no annotation."""

from tests.documents.verdicts import report


def finding(words, step):
    return report(f"{words}\n\\[ {step} . \\]\n", given="").steps[-1]


def verdict(words, step):
    return finding(words, step).verdict.value
