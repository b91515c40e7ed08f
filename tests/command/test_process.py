"""What only a real process shows: imports, streams and signals."""

import os
import pty
import signal
import subprocess
import sys

import pytest

import verify as package
from verify.command import COMMANDS

VERIFY = ("-m", "verify")


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_does_not_import_sympy(python, command):
    run = python("-X", "importtime", *VERIFY, *command, "--help")
    assert run.status == 0
    assert run.out.startswith("usage: verify")
    assert "argparse" in run.err
    assert "sympy" not in run.err


def test_version(verify):
    assert verify("--version").out == f"derive-verify {package.__version__}\n"


def test_standard_input_an_ascii_stream_and_no_files_left(python):
    text = "\ufeff<!-- verify: θ \\in \\mathbb{R} -->\r\n$$θ + θ = 3θ$$\r\n"
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    environment.pop("HYPOTHESIS_STORAGE_DIRECTORY", None)
    run = python(*VERIFY, "check", "-", "--stdin-name", "draft.md", input=text, env=environment)
    assert (run.status, run.err) == (1, "")
    assert run.out.startswith("draft.md:2:9: refuted")
    assert "\x1b" not in run.out
    assert os.listdir() == []


def test_a_closed_pipe_is_silent(python):
    reading, writing = os.pipe()
    os.close(reading)
    run = python(*VERIFY, "list", "ols", stdout=writing)
    os.close(writing)
    assert (run.status, run.err) == (141, "")


def test_an_unwritable_output_is_one_line(python, write):
    with open(write("output", "")) as read_only:
        run = python(*VERIFY, "list", "ols", stdout=read_only)
    assert run.status == 2
    assert run.err.startswith("verify: cannot write the output")
    assert run.err.count("\n") == 1


def test_an_unwritable_error_stream_is_no_alarm(python, write):
    with open(write("errors", "")) as read_only:
        assert python(*VERIFY, "list", "nothing", stderr=read_only).status not in (0, 1)


def test_a_printed_page_is_utf8_in_any_locale(python):
    run = python(*VERIFY, "walk", "ols.unbiased", "-o", "-", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "θ" in run.out and r"\u03b8" not in run.out


def test_a_walk_needs_no_standard_input(python):
    run = python(*VERIFY, "walk", "ols.unbiased", preexec_fn=lambda: os.close(0))
    assert (run.status, run.err) == (0, "")


@pytest.mark.parametrize("command", ["export", "walk"])
def test_an_input_is_never_overwritten(verify, paper, write, command):
    notes, given = paper("notes.tex", r"A + B = B + A \label{sum}"), write("given.tex", "% nothing")
    os.symlink(notes, "link.tex")
    for output in (notes, "link.tex", given):
        run = verify(command, notes, "--given", given, "-o", output, "--force")
        assert (run.status, run.err) == (2, f"verify: {output}: it is an input, and would be lost\n")
    assert verify(command, notes, "-o", given, "--force").status == 0


def test_no_command_gives_the_help(verify):
    run = verify()
    assert run.status == 2 and all(name in run.err for name in COMMANDS)


def test_simplify_and_explain_point_to_each_other(verify):
    shape = r"a \in \mathbb{R}"
    assert "explain takes a relation" in verify("simplify", "a + a = 2a", shape).err
    assert "`verify simplify` takes an expression" in verify("explain", "a + a").err
    assert verify("simplify", " -(a-2a)", shape, "--format", "latex") == (0, "a\n", "")


def test_closed_streams(python):
    assert python(*VERIFY, "list", "ols", preexec_fn=lambda: os.close(1)) == (0, "", "")
    run = python(*VERIFY, "check", "-", preexec_fn=lambda: os.close(0))
    assert run.status == 2
    assert run.err.startswith("verify: standard input: ")


def start(*arguments, **streams):
    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen(
        [sys.executable, *VERIFY, *arguments], text=True, preexec_fn=hear_ctrl_c, **streams
    )


@pytest.mark.parametrize(
    ("sent", "status", "said"), [(signal.SIGINT, 130, "verify: interrupted\n"), (signal.SIGKILL, -9, "")]
)
def test_a_signal_ends_the_workers_too(write, sent, status, said):
    # The workers wait for ever on files that nobody writes.
    for name in ("a.tex", "b.tex"):
        os.mkfifo(name)
    write("slow.py", "import time\nprint('running', flush=True)\ntime.sleep(300)")
    with start("check", "slow.py", "a.tex", "b.tex", "--jobs", "2") as process:
        assert process.stderr.readline() == "running\n"
        process.send_signal(sent)
        assert process.communicate(timeout=60) == ("", said)
    assert process.returncode == status


def test_watch_on_a_terminal_is_coloured_and_ends_with_the_last_status(paper, monkeypatch):
    def read_until(words):
        seen = b""
        while words not in seen:
            seen += os.read(screen, 4096)
        return seen

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    screen, terminal = pty.openpty()
    with start(
        "check", "--watch", paper("a.tex", "A + B = B + A"), stdout=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        try:
            assert b"\x1b[32m1 proved" in read_until(b"Watching")
            os.replace(paper("saved", "AB = BA"), "a.tex")
            assert b"1 refuted" in read_until(b"Watching")
        finally:
            process.send_signal(signal.SIGINT)
    os.close(screen)
    assert process.returncode == 1


def test_ctrl_c_while_the_command_loads(python):
    script = """
import sys
class Interrupting:
    def find_spec(self, name, *_):
        if name == "verify.command":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
from verify.__main__ import launch
sys.exit(launch())
"""
    assert python("-c", script) == (130, "", "")
