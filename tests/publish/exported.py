import re


def entry(exported, kind, name):
    """What an exported file defines for a command such as \\result{name}."""
    pattern = (
        rf"\\verifiedtext\{{((?:(?!\\verifiedtext).)*)\}}\\verifiedas\{{{kind}\}}\{{{re.escape(name)}\}}"
    )
    body = re.search(pattern, exported, re.DOTALL)[1]
    return re.fullmatch(r"\\ensuremath\{(.*)\}", body)[1] if kind == "result" else body
