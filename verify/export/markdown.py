"""Results as Markdown with dollar mathematics. It is also a document that `verify check` can read."""

import re
from collections.abc import Iterator, Sequence

from derive.language.printing import latex_prose
from verify.export.results import ExportedResult
from verify.export.wording import METHOD, Typesetter
from verify.reports.files import mark
from verify.reports.terminal import printable


def render(results: Sequence[ExportedResult], typesetter: Typesetter) -> str:
    blocks = [
        f"<!-- {mark('export')}. Do not edit it; export again. -->",
        *(block for result in results for block in _result(result, typesetter)),
        "## What was verified, and how",
        METHOD,
        "\n".join(f"- `{result.name}`: {typesetter.account(result)}" for result in results),
    ]
    return "\n\n".join(blocks) + "\n"


def _result(result: ExportedResult, typesetter: Typesetter) -> Iterator[str]:
    yield f"## {_prose(result.title or result.name)}"
    yield f"**Result** (`{result.name}`)**.** ${typesetter.formula(result)}$"
    if symbols := typesetter.definitions(result):
        yield f"**Symbols.** {symbols}."
    yield f"**Rests on:** {typesetter.hypotheses(result)}."

    def reason(words: str) -> str:
        text = typesetter.reason(words, result, _in_formula)
        return text and rf"&& \text{{({text})}}"

    for part in result.parts:
        yield "\n".join(
            f"<!-- verify: {statement} -->" for statement in (*typesetter.statements(part), "claim")
        )
        yield f"$$\n\\begin{{aligned}}\n{typesetter.rows(part.chain, reason)}\n\\end{{aligned}}\n$$"
        if caveat := typesetter.caveat(result.caveats(part)):
            yield caveat


def _in_formula(words: str) -> str:
    # A dollar or a backtick would end the formula for Markdown, even behind a backslash.
    safe = latex_prose(printable(words)).replace(r"\$", "＄").replace("`", "'")
    return safe.replace(r"\(<\)", r"\(\lt\)")


def _prose(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$#|~{}!]", lambda mark: f"&#{ord(mark[0])};", printable(words))
