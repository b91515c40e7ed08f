import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from verify.command import main

SQUARE = r"A, B \in \mathbb{R}^{n \times n}"


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return [step["verdict"] for step in self.json["steps"]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write():
    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        return name

    return write


@pytest.fixture
def paper(write):
    """Writes a LaTeX file of claims about square A and B. With no more statements, the first is on line 3."""

    def paper(name, *claims, given=()):
        statements = "".join(f"% verify: {statement}\n" for statement in (SQUARE, *given))
        return write(name, statements + "".join(f"% verify: claim\n\\[ {claim} \\]\n" for claim in claims))

    return paper


@pytest.fixture
def verify(capsys):
    """Runs the command in this process, which saves its imports."""

    def verify(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return verify


@pytest.fixture
def python():
    def python(*arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run(
            [sys.executable, *arguments], encoding="utf-8", timeout=300, **streams | options
        )
        return Run(done.returncode, done.stdout, done.stderr)

    return python
