"""python -m benchmarks.drafts FOLDER: how much of labelled documents is proved with no given file."""

import argparse
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

from verify.checking.documents import check_document
from verify.checking.suggest import suggest


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drafts", description=__doc__)
    parser.add_argument("folder", type=Path, help="documents, with their labels in documents.toml")
    folder = parser.parse_args().folder
    if not (labels := folder / "documents.toml").is_file():
        parser.error(f"{folder} has no documents.toml")
    checkable = bare = drafted = 0
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "draft.tex")
        for document in tomllib.loads(labels.read_text(encoding="utf-8"))["doc"]:
            home = folder / document["name"]
            path = str(home / Path(document["path"]).name)
            macros = [str(home / Path(document["macros"]).name)] if "macros" in document else []
            draft.write_text(suggest(path, macros=macros), encoding="utf-8")
            lines = set(map(str, document["checkable_lines"]))
            checkable += len(lines)
            bare += len(lines & _proved_lines(path, [], macros))
            drafted += len(lines & _proved_lines(path, [str(draft)], macros))
    print("| checkable lines proved | measured | aim |\n| --- | --- | --- |")
    for title, proved, aim in ("with no statements", bare, "40%"), ("with the draft alone", drafted, "65%"):
        print(f"| {title} | {proved} of {checkable} ({proved / checkable:.0%}) | {aim} |")


def _proved_lines(path: str, given: Sequence[str], macros: Sequence[str]) -> set[str]:
    steps = check_document(path, given=given, macros=macros).steps
    places = (step.place for step in steps if step.verdict == "proved" and step.place)
    return {f"{place.cell}:{place.line}" if place.cell else str(place.line) for place in places}


if __name__ == "__main__":
    main()
