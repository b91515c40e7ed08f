"""A document's results, which are named by label."""

import re
from pathlib import Path

import pytest
from exported import entry

from verify import check_path

SHAPES = "% verify: A, B \\in \\mathbb{R}^{n \\times n}\n"
PRODUCT = r"\begin{equation} (AB)^\top = B^\top A^\top \label{eq:product} \end{equation}"


@pytest.fixture
def export(verify):
    def run(text, *options, file="notes.tex"):
        Path(file).write_text(text, encoding="utf-8")
        return verify("export", file, *options)

    return run


def results(exported):
    names = re.findall(r"\\verifiedas\{result\}\{(.*)\}", exported)
    return {name: entry(exported, "result", name) for name in names}


@pytest.mark.parametrize(
    "above", ["", r"\[ (A + B)^\top = A^\top + B^\top \]", r"\[ ((AB)^\top)^{1} = (AB)^\top \]"]
)
def test_a_display_above_changes_no_name(export, above):
    status, out, _ = export(f"{SHAPES}{above}\nAlso\n{PRODUCT}")
    assert status == 0 and results(out) == {"eq:product": r"(A B)^\top = B^\top A^\top"}


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"A + A &= 2A \label{a} \\ &= 3A - A \label{b}", {"a": "A + A = 2 A", "b": "A + A = 3 A - A"}),
        (r"A + A &= 2A \label{a} \\ B + B &= 2B \label{b}", {"a": "A + A = 2 A", "b": "B + B = 2 B"}),
        (r"A + A &= 2A \notag \\ &= 3A - A \label{b} \tag{7}", {"b": "A + A = 3 A - A"}),
        (r"A + A &= 2A \label{a} \\ &= 3A \notag \\ &\quad - A \label{b}",
         {"a": "A + A = 2 A", "b": "A + A = 3 A - A"}),
        (r"A + A = 2A, \qquad B + B = 2B \label{1} \tag{1}", {"1": r"A + A = 2 A, \quad B + B = 2 B"}),
        (r"C &:= A + B \label{a} \\ &= B + A \label{b}", {"b": "A + B = B + A"}),
    ],
)  # fmt: skip
def test_a_label_names_its_chain_up_to_its_row(export, display, expected):
    assert results(export(rf"{SHAPES}\begin{{align}} {display} \end{{align}}")[1]) == expected


@pytest.mark.parametrize(
    ("file", "display"),
    [
        ("notes.qmd", "$$\nA + A = 2A\n$$ {#eq-sum}"),
        ("notes.md", "```{math}\n:label: eq-sum\nA + A = 2A\n```"),
    ],
)
def test_markdown_names_a_result_by_its_anchor(export, file, display):
    status, out, _ = export(f"Let $A$ be an $n \\times n$ matrix. Then\n\n{display}\n", file=file)
    assert status == 0 and results(out) == {"eq-sum": "A + A = 2 A"}


def test_the_names_are_listed(export):
    assert export(SHAPES + PRODUCT, "-o", "results.tex")[1].splitlines() == [
        "results.tex: 1 result",
        "  eq:product  (AB)ᵀ = BᵀAᵀ",
    ]


def test_a_document_without_labels_is_told_what_to_add(export):
    status, out, err = export(SHAPES + r"\[ A + A = 2A \tag{2} \]")
    assert (status, out) == (3, "") and r"\label{NAME}" in err and "STEM.2" in err


def test_a_label_may_not_look_like_a_position(export):
    status, out, err = export(SHAPES + PRODUCT.replace("eq:product", "notes.2"))
    assert (status, out) == (2, "") and "change that label" in err


@pytest.mark.parametrize(
    ("more", "status"),
    [
        (r"\[ \int_0^1 f(t) \, dt \approx 1 \]", 0),
        (r"\begin{equation} \int_0^1 f(t) \, dt \approx 1 \label{rough} \end{equation}", 3),
        ("% verify: claim\n\\[ AB = BA \\]", 1),
    ],
)
def test_only_a_named_step_or_a_wrong_one_stops_the_export(export, more, status):
    assert export(f"{SHAPES}{PRODUCT}\n{more}")[0] == status
    assert list(results(export(f"{SHAPES}{PRODUCT}\n{more}", "--skip-unproved")[1])) == ["eq:product"]


def test_a_step_that_only_follows_is_not_exported(export):
    text = SHAPES + r"One can show $AB = BA$. Hence \begin{equation} AAB = BAA \label{a} \end{equation}"
    status, out, err = export(text)
    assert (status, out) == (3, "") and "follows" in err


@pytest.mark.parametrize(
    "said",
    [
        "% verify: A is symmetric\n% verify: B is diagonal\n",
        "Let $A$ be symmetric. Let $B$ be diagonal. Then ",
    ],
)
def test_a_result_rests_on_what_its_proof_used(export, said):
    text = SHAPES + said + r"\begin{equation} (B^\top A B)^\top = B^\top A B \label{a} \end{equation}"
    assert export(text, "-o", "results.tex")[0] == 0
    assert entry(Path("results.tex").read_text(), "hypotheses", "a") == "$A$ is symmetric"
    assert check_path("results.tex").counts == {"proved": 1}


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        (r"\text{(Cram\'er \& Rao, by \eqref{eq:a})}", r"Cramér \& Rao, by (eq:a)"),
        (r"\text{by H\"{o}lder, Erd\H{o}s and Mu\~noz~\cite[p.~2]{em}}", "by Hölder, Erdős and Muñoz [em]"),
        (r"\text{by Muñoz and \emph{L'H\^opital}}", "by Muñoz and L'Hôpital"),
        (r"\text{since $(A^\top)^\top = A$}", r"since \((C^\top)^\top = C\)"),
        (r"(\text{since } \lambda \ge 0)", r"since \(\lambda \ge0\)"),
        (r"\text{by } \eqref{a}", "by (a)"),
        (r"\text{Gau\ss}", "Gauß"),
        (r"\text{by $\mathds{1}$}", None),
    ],
)
def test_a_reason_says_what_the_document_says(export, written, printed):
    text = rf"{SHAPES}\begin{{align}} A + A &= 2A && {written} \label{{a}} \end{{align}}"
    tag = re.search(r"\\footnotesize\((.*)\)", export(text, "--rename", "A=C")[1])
    assert (tag and tag[1]) == printed


def test_comments_within_a_sentence_are_read_in_their_order(export):
    comments = SHAPES + "% verify: g(A) := A + A\n% verify: f(A) := g(A) + A\n% verify: claim\n"
    text = f"We have\n{comments}\\begin{{equation}} f(B) = 3B \\label{{a}} \\end{{equation}}"
    assert results(export(text)[1]) == {"a": "f(B) = 3 B"}
