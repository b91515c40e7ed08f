"""Rules for the whole source: no import cycle, and no class name with two meanings."""

import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def source():
    """The import and class statements of each module, at any depth."""
    files = [file for package in ("derive", "verify") for file in (ROOT / package).rglob("*.py")]
    return parsed(
        {".".join(file.relative_to(ROOT).with_suffix("").parts): file.read_bytes() for file in files}
    )


def parsed(texts):
    kinds = ast.Import | ast.ImportFrom | ast.ClassDef
    return {
        name: [node for node in ast.walk(ast.parse(text)) if isinstance(node, kinds)]
        for name, text in texts.items()
    }


def import_cycle(modules):
    def find(name):
        return next((each for each in (name, f"{name}.__init__") if each in modules), None)

    graph = defaultdict(set)
    for module, nodes in modules.items():
        for node in nodes:
            if isinstance(node, ast.Import):
                graph[module].update(find(alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = ".".join(filter(None, [*module.split(".")[: -node.level], node.module]))
                graph[module].update(find(f"{base}.{alias.name}") or find(base) for alias in node.names)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def repeated_class_names(modules):
    homes = defaultdict(list)
    for module, nodes in modules.items():
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(module)
    return {name: found for name, found in homes.items() if len(found) > 1}


def test_there_is_no_import_cycle(source):
    assert len(source) > 100
    assert import_cycle(source) == []


def test_no_class_name_means_two_things(source):
    assert repeated_class_names(source) == {}


@pytest.mark.parametrize(
    "back",
    [
        "import p.a",
        "def f():\n    from p import a",
        "if TYPE_CHECKING:\n    from p.a import A",
        "from .a import A",
    ],
)
def test_a_cycle_is_found_however_it_is_hidden(back):
    assert set(import_cycle(parsed({"p.a": "from p.b import B", "p.b": back}))) == {"p.a", "p.b"}
    assert import_cycle(parsed({"p.a": "", "p.b": back})) == []


def test_a_private_class_counts_as_the_same_name():
    modules = parsed({"a": "class Row: ...\nclass Cell: ...", "b": "class _Row: ..."})
    assert repeated_class_names(modules) == {"Row": ["a", "b"]}
