"""Documents of several files."""

import pytest
from outlines import displays, outline, write

from derive.reader.formats.document import load
from derive.reader.formats.project import find_documents


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")
    return tmp_path / "paper"


@pytest.mark.parametrize(
    "command",
    [
        r"\input{sub/a}",
        "\\input sub/a\n\n",
        r"\input sub/a.tex\relax",
        r"\def\dir{sub}\include{\dir/a}",
        r"\input{sub/θ.1.txt}",
        r"\import{sub/}{b}",
        r"\subinputfrom{sub}{c}",
        r"\InputIfFileExists{sub/a}{}{\[n\]}",
        r"\InputIfFileExists{absent}{\[n\]}{\[y\]}",
        r"\documentclass{book}\begin{document}\subfile{sub/whole}",
        r"\input{glyphtounicode}\input{plot.pgf}\input{sub/a}",
        r"\input{guarded}\input{guarded}",
    ],
)
def test_ways_to_input_a_file(folder, command):
    files = {
        "sub/a.tex": r"\[y\]",
        "sub/θ.1.txt": r"\[y\]",
        "sub/b.tex": r"\input{a}",
        "sub/c.tex": r"\subimport{deep/}{d}",
        "sub/deep/d.tex": r"\[y\]",
        "sub/whole.tex": r"\documentclass[../main]{subfiles}\[n\]\begin{document}\[y\]\end{document}\[n\]",
        "a.tex": r"\[n\]",
        "guarded.tex": r"\ifdefined\seen\endinput\fi \def\seen{} \[y\]",
    }
    write(folder, files)
    assert displays(command + r" \[z\]", "main.tex") == ["y", "z"]


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("a.qmd", "{{< include sub/b.md >}}"),
        ("a.md", "```{include} sub/b.md\n```"),
        ("a.Rmd", "```{r, child='sub/b.md'}\n```"),
        ("a.md", "{% include_relative sub/b.md %}"),
        ("a.Rnw", "<<child='sub/c.Rnw'>>=\n@"),
    ],
)
def test_ways_to_include_a_file(folder, path, command):
    write(folder, {"sub/b.md": "$$y$$", "sub/c.Rnw": r"\[y\]"})
    assert displays(command + "\n\n$$z$$", path) == ["y", "z"]


def test_a_copy_of_a_standard_package_is_not_read(folder):
    write(folder, {"bm.sty": r"\def\bm{\bm@general}"})
    assert displays(r"\usepackage{bm} \[ \bm{x} \]", "main.tex") == [r"\bm{x}"]


def test_local_packages_and_headers_give_only_macros(folder):
    settings = "format:\n  pdf:\n    include-in-header:\n      - own.sty"
    write(folder, {"own.sty": r"\def\a@b{a} \def\a{\a@b} \[ x = y \]", "_quarto.yml": settings})
    assert displays(r"\usepackage[x]{amsmath,own} \[ \a \]", "main.tex") == ["a"]
    assert displays(r"$$\a$$", "page.qmd") == ["a"]
    assert displays(r"$$\a$$", "page.md") == [r"\a"]


@pytest.mark.parametrize(
    ("header", "command"),
    [
        ("% !TEX root = ../main.tex\n", r"\input{ch/one}"),
        ("", r"\input{ch/one}"),
        ("", r"\input{part}"),
        ("", r"\def\lecture#1{\input{ch/#1}}\lecture{one}"),
    ],
)
def test_a_chapter_is_read_in_its_main_file(folder, header, command):
    files = {
        "main.tex": "\\documentclass{book}\\def\\v{b}\n% verify: s\n\\[r\\]" + command + r"\def\v{c}\[t\]",
        "part.tex": r"\input{ch/one}",
        "ch/one.tex": header + r"\[\v\]\input{ch/two}",
        "ch/two.tex": r"\[u\]",
    }
    write(folder, files)
    assert outline(path="./ch/one.tex") == ["% s", "$$r", "$$b", "$$u"]
    assert load("./ch/one.tex").reported == {"./ch/one.tex", "ch/two.tex"}
    assert "main.tex" in load("./ch/one.tex").files
    assert displays(header + r"\[\v\v\]", "ch/one.tex") == ["bb"]


def test_a_chapter_that_is_not_input_takes_only_macros(folder):
    files = {
        "main.tex": r"\documentclass{book}\def\v{b} \[r\] \iffalse\input{two}\fi",
        "one.tex": "% !TEX root = main.tex\n\\[\\v\\]",
        "two.tex": r"\[\v\]",
    }
    write(folder, files)
    assert outline(path="one.tex") == ["$$b"]
    assert outline(path="two.tex") == [r"$$\v"]
    assert outline(path="two.tex", macros=["main.tex"]) == ["$$b"]


def test_a_main_file_may_lie_in_another_folder_of_the_project(folder):
    main = r"\documentclass{book}\def\v{b}\input{../ch/one}"
    write(folder, {"pyproject.toml": "", "book/main.tex": main, "ch/one.tex": r"\[\v\]"})
    assert displays(path="ch/one.tex") == ["b"]


def test_a_linked_main_file_has_the_files_of_both_folders(folder):
    write(
        folder.parent,
        {"store/main.tex": r"\input{a}\input{b}", "store/a.tex": r"\[a\]", "paper/b.tex": r"\[b\]"},
    )
    (folder / "main.tex").symlink_to(folder.parent / "store/main.tex")
    assert displays(path="main.tex") == ["a", "b"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.tex", r"\input{../secret}"),
        ("a.tex", r"\import{../}{secret}"),
        ("a.tex", r"\input{link}"),
        ("a.tex", "% !TEX root = ../secret.tex"),
        ("a.qmd", "{{< include ../secret.tex >}}"),
    ],
)
def test_input_stays_in_the_project(folder, path, text):
    write(folder.parent, {"secret.tex": r"\[ x = y \]"})
    (folder / "link.tex").symlink_to(folder.parent / "secret.tex")
    (message,) = displays(text, path)
    assert "outside the project" in message


def test_a_missing_or_circular_input_is_reported(folder):
    write(folder, {"main.tex": r"\input{gone} \input{main} \[ a = b \]"})
    missing, circular, step = displays(path="main.tex")
    assert "no such file" in missing and "includes itself" in circular and step == "a=b"


def test_inputs_that_multiply_are_cut_off(folder):
    write(folder, {f"f{k}.tex": rf"\input{{f{k + 1}}}" * 10 * (k < 12) for k in range(13)})
    assert "the limit is 500 included files" in displays(path="f0.tex")[0]


def test_a_folder_search_finds_each_document_once(folder):
    others = ("ch/one.tex", "ch/two.tex", "b.MD", "run.py", ".git/c.md", "._b.md", "__MACOSX/main.tex")
    write(folder, {"main.tex": r"\input{ch/one} \import{ch/}{two}", **dict.fromkeys(others, "")})
    (folder / "a.tex").symlink_to("main.tex")
    assert [path.name for path in find_documents(folder)] == ["b.MD", "main.tex"]
