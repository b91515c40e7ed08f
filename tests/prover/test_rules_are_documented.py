import re
from pathlib import Path

from derive.kernel import AXIOMS

PAGE = Path(__file__).parents[2] / "docs" / "trust.md"


def test_the_page_lists_exactly_the_trusted_rules_in_their_own_words():
    tables = PAGE.read_text(encoding="utf-8").partition("## The rules")[2]
    listed = dict(re.findall(r"^\| `(\w+)` \| (.*) \|$", tables, re.MULTILINE))
    assert listed == {
        name: " ".join(rule.__doc__.split()).replace("|", r"\|") for name, rule in AXIOMS.items()
    }
