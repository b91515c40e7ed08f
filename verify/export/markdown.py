"""Results as Markdown with dollar mathematics. It is also a document that `verify check` can read."""

import re
from collections.abc import Iterator, Sequence

from derive.language.printing import latex_prose
from verify.export.results import ExportedResult
from verify.export.wording import METHOD, Author
from verify.reports.files import mark
from verify.reports.terminal import printable


def render(results: Sequence[ExportedResult], author: Author) -> str:
    blocks = [
        f"<!-- {mark('export')}. Do not edit it; export again. -->",
        *(block for result in results for block in _result(result, author)),
        "## What was verified, and how",
        METHOD,
        "\n".join(f"- `{result.name}`: {author.account(result)}" for result in results),
    ]
    return "\n\n".join(blocks) + "\n"


def _result(result: ExportedResult, author: Author) -> Iterator[str]:
    yield f"## {_prose(result.title or result.name)}"
    yield f"**Result** (`{result.name}`)**.** ${author.formula(result)}$"
    if result.named:
        yield f"**Symbols.** {author.definitions(result)}."
    yield f"**Rests on:** {author.hypotheses(result)}."

    def reason(words: str) -> str:
        text = author.reason(words, result, _in_formula)
        return text and rf"&& \text{{({text})}}"

    for part in result.parts:
        yield "\n".join(f"<!-- verify: {statement} -->" for statement in (*author.statements(part), "claim"))
        yield f"$$\n\\begin{{aligned}}\n{author.rows(part.chain, reason)}\n\\end{{aligned}}\n$$"
        if caveat := author.caveat(result.caveats(part)):
            yield caveat


def _in_formula(words: str) -> str:
    # A dollar or a backtick would end the formula for Markdown, even behind a backslash.
    safe = latex_prose(printable(words)).replace(r"\$", "＄").replace("`", "'")
    return safe.replace(r"\(<\)", r"\(\lt\)")


def _prose(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$#|~{}!]", lambda mark: f"&#{ord(mark[0])};", printable(words))
