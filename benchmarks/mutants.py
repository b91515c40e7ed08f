"""python -m benchmarks.mutants [NAME ...]: make small faults in the kernel, and list those that no test sees.

A NAME is a file or a function of derive/kernel, such as `sums.py` or `isserlis`; the default is all of it.
The tests are collected once. Each mutant gets a fork of that process, in which one function has other code,
and runs the tests that call this function until one fails. No file is changed. It needs Linux.
"""

import argparse
import ast
import gc
import inspect
import multiprocessing
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial, reduce
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import pytest

from derive.session import Session

ROOT = Path(__file__).parents[1]
PATIENCE = 20  # seconds of CPU for one mutant
MEMORY = 2 << 30
FAVOURITES = 8  # the tests that killed last are tried first

OPERATORS = {
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt,
    ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.In: ast.NotIn, ast.NotIn: ast.In,
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.BitOr: ast.BitAnd, ast.BitAnd: ast.BitOr,
}  # fmt: skip
WORDS = {
    "rows": "cols", "cols": "rows", "zero": "value", "positive": "value", "nonnegative": "value",
    "all": "any", "any": "all", "=": "≥", "≥": ">", ">": "≥",
}  # fmt: skip

Test = Callable[[], object]


class Mutant(NamedTuple):
    function: FunctionType
    code: CodeType
    description: str


def faults(node: ast.AST) -> Iterator[ast.AST]:
    """What may stand in the place of the node."""

    def changed(**fields: Any) -> ast.AST:
        return type(node)(**(dict(ast.iter_fields(node)) | fields))

    match node:
        case ast.Compare(ops=ops):
            for k, op in enumerate(ops):
                yield changed(ops=[*ops[:k], OPERATORS[type(op)](), *ops[k + 1 :]])
        case ast.BinOp(op=op) if type(op) in OPERATORS:
            yield changed(op=OPERATORS[type(op)]())
        case ast.BinOp(left, ast.Mult(), right):
            yield from (left, right)
        case ast.BoolOp(values=values):
            for k in range(len(values)):
                rest = values[:k] + values[k + 1 :]
                yield changed(values=rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(operand=inner) | ast.Attribute(inner, "T", ast.Load()):
            yield inner
        case ast.Constant(int(value)):
            yield changed(value=not value if isinstance(value, bool) else value + 1)
        case ast.Constant(str(word)) if word in WORDS:
            yield changed(value=WORDS[word])
        case ast.Attribute(attr=word) if word in WORDS:
            yield changed(attr=WORDS[word])
        case ast.Name("all" | "any" as word):
            yield changed(id=WORDS[word])
        case ast.Starred(ctx=ast.Load()):
            yield changed(value=ast.Tuple([], ast.Load()))
        case ast.Raise() | ast.AugAssign() | ast.Expr(ast.Call()):
            yield ast.Pass()


def places(node: ast.AST) -> Iterator[tuple[ast.AST, Callable[[ast.AST], None]]]:
    """Each node below this one that is run, with a function that puts another in its place."""
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "pattern"):
            continue
        is_list = isinstance(value, list)
        for k, child in enumerate(value if is_list else [value]):
            if isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr | ast.arguments):
                yield child, partial(value.__setitem__, k) if is_list else partial(setattr, node, field)
                yield from places(child)


def definitions(node: ast.Module | ast.ClassDef) -> Iterator[tuple[list[str], ast.FunctionDef]]:
    for child in node.body:
        if isinstance(child, ast.FunctionDef) and child.name != "__repr__":
            yield [child.name], child
        elif isinstance(child, ast.ClassDef):
            yield from (([child.name, *names], method) for names, method in definitions(child))


def mutants(path: Path, wanted: list[str]) -> Iterator[Mutant]:
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    for names, definition in definitions(ast.parse(path.read_text(encoding="utf-8"))):
        if wanted and path.name not in wanted and definition.name not in wanted:
            continue
        found = reduce(getattr, names, module)
        function = inspect.unwrap(getattr(found, "fget", found))
        for node, put in list(places(definition)):
            for fault in faults(node):
                put(fault)
                source = "from __future__ import annotations\n" + ast.unparse(definition)
                put(node)
                code = next(c for c in compile(source, path, "exec").co_consts if isinstance(c, CodeType))
                change = f"{ast.unparse(node)}  →  {ast.unparse(fault)}"
                yield Mutant(function, code, f"{path.name}:{node.lineno} {definition.name}: {change}")


def forked(job: Callable[[], Any]) -> Any:
    """What the job returns in a copy of this process, or None if it runs out of time."""

    def limited() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE, PATIENCE))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        sender.send(job())

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=limited)
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None
    finally:
        child.join()


def traced(test: Test) -> tuple[float, set[tuple[str, str]]]:
    """How long a test takes, and the functions that it calls."""
    called: set[CodeType] = set()
    start = time.process_time()
    sys.settrace(lambda frame, *_: called.add(frame.f_code))
    test()
    sys.settrace(None)
    return time.process_time() - start, {(code.co_filename, code.co_qualname) for code in called}


def first_failure(mutant: Mutant, tests: list[Test]) -> int:
    """Its position, or the number of tests if all pass."""
    mutant.function.__code__ = mutant.code
    for position, test in enumerate(tests):
        try:
            test()
        except (Exception, pytest.fail.Exception):
            return position
    return len(tests)


def collected() -> list[Test]:
    """The kernel's tests, but for the one that starts a new interpreter, where no mutant would be."""
    tests: list[Test] = []

    class Collector:
        def pytest_runtestloop(self, session: pytest.Session) -> bool:
            for item in session.items:
                arguments = item.callspec.params if hasattr(item, "callspec") else {}
                tests.append(partial(item.function, **arguments))
            return True

    options = ["-k", "not optimised_python", "--assert=plain", "-p", "no:terminal", "-o", "addopts="]
    if pytest.main([str(ROOT / "tests/kernel"), *options], plugins=[Collector()]):
        sys.exit("the tests cannot be collected")
    # A new session, as what was cached while collecting would hide a mutant.
    Session().__enter__()
    gc.freeze()
    return tests


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutants", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    wanted = parser.parse_args().names
    traces = {test: forked(partial(traced, test)) for test in collected()}
    if None in traces.values():
        sys.exit("a test fails with no mutant")
    quickest = sorted(traces, key=lambda test: traces[test][0])
    killers: list[Test] = []
    counts = Counter(dict.fromkeys(["killed", "out of time", "survived"], 0))
    for path in sorted((ROOT / "derive/kernel").rglob("*.py")):
        for mutant in mutants(path, wanted):
            name = str(path), mutant.function.__qualname__
            tests = [test for test in dict.fromkeys([*killers, *quickest]) if name in traces[test][1]]
            position = forked(partial(first_failure, mutant, tests))
            outcome = (
                "out of time" if position is None else "survived" if position == len(tests) else "killed"
            )
            counts[outcome] += 1
            if outcome == "killed":
                killers = list(dict.fromkeys([tests[position], *killers]))[:FAVOURITES]
            else:
                print(f"{outcome}: {mutant.description}", flush=True)
    print(f"{counts.total()} mutants:", ", ".join(f"{count} {outcome}" for outcome, count in counts.items()))


if __name__ == "__main__":
    main()
