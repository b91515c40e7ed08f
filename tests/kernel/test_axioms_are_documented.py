import re
from pathlib import Path

from derive.kernel import AXIOMS

PAGE = Path(__file__).parents[2] / "docs" / "trust.md"


def test_the_page_lists_exactly_the_axioms_by_their_names_and_in_their_own_words():
    tables = PAGE.read_text(encoding="utf-8").partition("## The axioms")[2]
    assert re.findall(r"^\| (.*) \| `(\w+)` \| (.*) \|$", tables, re.MULTILINE) == [
        (title, name, " ".join(conclusion.__doc__.split()).replace("|", r"\|"))
        for name, (title, conclusion) in AXIOMS.items()
    ]
