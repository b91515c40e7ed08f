"""In random documents, we find the displays that TeX, markdown-it and Pandoc typeset."""

import json
import random
import re
import shutil
import subprocess
from itertools import count
from textwrap import indent

import pytest
from markdown_it import MarkdownIt
from outlines import displays

PREAMBLE = r"""\documentclass{article}\usepackage{amsmath,etoolbox,ifthen}
\def\v{a}\def\w{b}\def\n{1}\newif\ifs\newtoggle{t}\newenvironment{own}{\def\v{e}}{}\def\keep#1{#1}\def\drop#1{}
\makeatletter
"""
SETTINGS = (
    r"\def\v{c}", r"\renewcommand\w{d}", r"\gdef\v{f}", r"\let\v\w", r"\edef\w{\v}", r"\global\let\w\v",
    r"\providecommand\v{g}", r"\def\n{2}", r"\strue", r"\sfalse", r"\global\strue", r"\toggletrue{t}",
    r"\togglefalse{t}", r"$\def\w{h}x$",
)  # fmt: skip
LATEX_BLOCKS = (
    "{1}", r"\begingroup 1\endgroup", r"\begin{center}1\end{center}", r"\begin{own}1\end{own}", r"\keep{1}",
    r"\drop{1}", r"\ifs 1\else 2\fi", r"\unless\ifs 1\fi", r"\ifx\v\w 1\else 2\fi", r"\if a\v 1\else 2\fi",
    r"\ifnum\n<@ 1\else 2\fi", r"\ifcase\n\relax\or 1\else 2\fi", r"\iftoggle{t}{1}{2}", r"\ifdefined\v 1\fi",
    r"\ifthenelse{\equal{\v}{c}}{1}{2}", r"\@ifundefined{w}{1}{2}", r"\ifbool{s}{1}{2}",
)  # fmt: skip


def latex(generator, numbers, depth):
    def part():
        if depth and generator.random() < 0.6:
            block = generator.choice(LATEX_BLOCKS)
            return re.sub("[12]", lambda _: latex(generator, numbers, depth - 1), block).replace("<@", "<2")
        return generator.choice([generator.choice(SETTINGS), rf"\[\shown{{{next(numbers)}\v\w}}\]"])

    return " ".join(part() for _ in range(3)) + "\n"


def run(program, *arguments, **options):
    found = shutil.which(program) or pytest.skip(f"{program} is not installed")
    return subprocess.run([found, *arguments], capture_output=True, text=True, check=True, **options).stdout


def test_latex_agrees_with_tex(tmp_path):
    generator, numbers = random.Random(0), count()
    body = "".join(f"{{{latex(generator, numbers, 3)}}}" for _ in range(60))
    text = PREAMBLE + rf"\begin{{document}}{body}\end{{document}}"
    (tmp_path / "a.tex").write_text(r"\def\shown#1{\typeout{shown:#1}}" + text)
    log = run("pdflatex", "-interaction=nonstopmode", "-draftmode", "-no-shell-escape", "a.tex", cwd=tmp_path)
    typeset = re.findall(r"^shown:(\w+)", log, re.MULTILINE)
    assert 100 < len(typeset) < next(numbers)
    assert displays(r"\def\shown#1{#1}" + text) == typeset


COMMONMARK = ("- ", "1. ", "10) ", "> ", "    ", "```", "~~~~", "<!--")
PANDOC = ("- ", "> ", "```", "<!--", "(a) ", "#.  ", "i.  ", "Term\n\n:   ", ":::")


def markdown(generator, numbers, blocks, depth):
    def part():
        if not depth or generator.random() < 0.4:
            return generator.choice(["$$N$$", "$$\nN\n$$", "Words `$$N$$` here", "So:\n$$N$$"]).replace(
                "N", str(next(numbers))
            )
        inside, block = markdown(generator, numbers, blocks, depth - 1), generator.choice(blocks)
        if block == "<!--":
            return f"<!--\n$${next(numbers)}$$\n-->"
        if block[0] in "`~:":
            fence = block + block[0] * depth
            return f"{fence}{' note' * (block == ':::')}\n{inside}\n{fence}"
        if block in ("> ", "    "):
            return indent(inside, block, lambda _: True)
        return block + "Words\n\n" + indent(inside, " " * len(block.rpartition("\n")[2]))

    return "\n\nWords\n\n".join(part() for _ in range(2)) if blocks is PANDOC else f"{part()}\n\n{part()}"


def test_markdown_agrees_with_commonmark():
    generator, numbers, parser = random.Random(0), count(), MarkdownIt()
    for _ in range(300):
        text = markdown(generator, numbers, COMMONMARK, 3)
        page = re.sub(r"(?s)<code.*?</code>|<!--.*?-->", "", parser.render(text))
        assert displays(text, "a.md") == re.findall(r"\$\$\s*(\d+)\s*\$\$", page), text


def test_quarto_agrees_with_pandoc():
    generator, numbers = random.Random(0), count()
    text = "\n\nWords\n\n".join(markdown(generator, numbers, PANDOC, 3) for _ in range(100))
    tree = json.dumps(json.loads(run("pandoc", "--to", "json", input=text)))
    typeset = re.findall(r'"DisplayMath"\}, "(?:\\n| )*(\d+)', tree)
    assert len(typeset) > 100
    assert displays(text, "a.qmd") == typeset
