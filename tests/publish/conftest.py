import os
import shutil
import subprocess

import pytest

from verify.command import main

_CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def _program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture
def verify(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and gives its status, its output and its errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(list(arguments)), *capsys.readouterr()

    return run


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles a paper that inputs results.tex, and gives whether that worked, and the log."""
    program = _program("pdflatex")

    def compile_paper(body, options="12pt", preamble="", before="", kind="article"):
        (tmp_path / "paper.tex").write_text(
            rf"\documentclass[{options}]{{{kind}}}\usepackage{{amsmath,amssymb}}"
            rf"{before}\input{{results}}{preamble}"
            f"\n\\begin{{document}}\n{body}\n\\end{{document}}\n",
            encoding="utf-8",
        )
        run = subprocess.run(
            [program, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="latin-1",
            timeout=120,
        )
        return run.returncode == 0, run.stdout

    return compile_paper


@pytest.fixture
def typeset(pdflatex, tmp_path):
    """The text of a paper that must compile."""

    def text_of(body, **settings):
        compiled, log = pdflatex(body, **settings)
        assert compiled, log[-2000:]
        text = subprocess.check_output(
            [_program("pdftotext"), "paper.pdf", "-"], cwd=tmp_path, encoding="utf-8"
        )
        return " ".join(text.split())

    return text_of


@pytest.fixture(scope="session")
def chromium():
    program, driver = _program("chromium"), _program("chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = program
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in _CHROMIUM_FLAGS + ("--no-sandbox",) * is_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser
