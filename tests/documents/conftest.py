import pytest

from derive.reader.formats.document import load
from derive.reader.roles.passages import events
from derive.reader.roles.walk import Walk
from derive.reader.tokens import spell


@pytest.fixture
def steps_of():
    def read(text=None, path="notes.tex", **options):
        document = load(str(path), text=text, **options)
        return Walk(events(document.blocks, str(path), options.get("given", ()))).steps

    return read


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
