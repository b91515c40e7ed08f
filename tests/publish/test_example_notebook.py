from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"


def test_the_notebook_runs_and_displays_mathematics(tmp_path, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    term, derivation, proved, refuted, array, page = shown
    assert r"(X^\top V^{-1} X)^{-1} X^\top V^{-1} y" in term["text/latex"]
    assert r"\begin{aligned}" in derivation["text/latex"]
    assert proved["text/markdown"].count("**proved**") == 4
    assert "**refuted**" in refuted["text/markdown"] and "left" in refuted["text/markdown"]
    assert array["text/plain"] == "array([[0.75]])"
    assert page["text/html"].startswith("<iframe") and "&lt;math" in page["text/html"]
