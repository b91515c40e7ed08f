import re
from pathlib import Path

from derive.kernel import AXIOMS, REDUCTIONS, theories

PAGE = Path(__file__).parents[2] / "docs" / "trust.md"


def test_the_page_lists_exactly_the_axioms_by_their_names_and_in_their_own_words():
    tables = PAGE.read_text(encoding="utf-8").partition("## The axioms")[2]
    assert re.findall(r"^\| (.*) \| `(\w+)` \| (.*) \|$", tables, re.MULTILINE) == [
        (title, name, " ".join(conclusion.__doc__.split()).replace("|", r"\|"))
        for name, (title, conclusion) in AXIOMS.items()
    ]


def test_the_page_lists_exactly_the_reductions():
    tables = PAGE.read_text(encoding="utf-8").partition("## The reductions")[2].partition("## The axioms")[0]
    assert sorted(re.findall(r"^\| .* \| `(\w+)` \| .* \|$", tables, re.MULTILINE)) == sorted(REDUCTIONS)


def test_the_page_names_each_theory():
    page, files = PAGE.read_text(encoding="utf-8"), Path(theories.__file__).parent.glob("[a-z]*.py")
    assert [each.name for each in files if f"{each.name}`" not in page] == []
