import pytest

from derive.reader.document import read
from derive.reader.formats.document import load
from derive.reader.tokens import spell


@pytest.fixture
def steps_of():
    def steps(text=None, path="notes.tex", **options):
        document = load(str(path), text=text, **options)
        found = read(document.blocks, str(path), options.get("given", ())).steps
        return [step for step in found if step.span.file in document.reported]

    return steps


@pytest.fixture
def links(steps_of):
    """Each step as "lhs|sign|rhs" without spaces, or the message about a part that was not read."""

    def read(*arguments, **options):
        return [
            f"{spell(step.link.lhs)}|{step.link.sign}|{spell(step.link.rhs)}".replace(" ", "")
            if step.link.sign
            else step.error.message
            for step in steps_of(*arguments, **options)
        ]

    return read
