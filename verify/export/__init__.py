"""Certified results for papers: as LaTeX, as Markdown, and as NumPy functions."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from derive.language import LanguageError
from derive.language.printing import Notation
from derive.language.printing.renaming import names_in
from verify.checking.sections import Subject, sections_of, targets_for
from verify.config import Config
from verify.errors import UsageError
from verify.export import markdown, tex
from verify.export.results import NO_NAMES, ExportedResult, NotCertified, certified
from verify.export.wording import Typesetter
from verify.reports import files

if TYPE_CHECKING:
    from verify.numeric.evaluation.sampling import Array

__all__ = ["NotCertified", "export", "numpy_function"]

Format: TypeAlias = Literal["latex", "markdown"]

WIDTH = 32.0  # ems, which fits the article class at each of its sizes
_WIDTHS = (10, 200)


def export(
    *subjects: Subject,
    to: str | os.PathLike[str] | None = None,
    format: Format | None = None,
    notation: Notation | None = None,
    width: float = WIDTH,
    force: bool = False,
    config: Config | None = None,
) -> str:
    r"""The text of the file, which is also written if `to` names one. Raises `NotCertified`.

    A subject is a derivation, the name or prefix of built-in ones, or the path of a module or a document.

    >>> r"\frac{\sigma^2}{n}" in export("ols.variance", format="markdown")
    True
    """
    path, config = None if to is None else Path(to), config or Config()
    if path:
        files.require_writable(path, "export", (*subjects, *config.supporting), force=force)
    content = rendered(_results(subjects, config), format or format_of(path), notation, width)
    if path:
        files.write(path, content)
    return content


def numpy_function(subject: Subject, chain: int | None = None) -> Callable[..., Array]:
    """The right side of a certified result, or of one of its chains, counted from 1.

    >>> float(numpy_function("ols.excess_risk")(sigma=2, d=3, n=100))
    0.12
    """
    from verify.export.functions import function_of

    results = _results([subject], Config())
    if len(results) != 1:
        raise UsageError(f"name one result, such as {results[0].name}")
    chains = results[0].numbered or results
    if chain is not None and not 1 <= chain <= len(chains):
        raise UsageError(f"the chains of {results[0].name} run from 1 to {len(chains)}")
    return function_of(results[0] if chain is None else chains[chain - 1])


def format_of(path: Path | None) -> Format:
    return "markdown" if path and path.suffix.lower() in (".md", ".markdown", ".qmd", ".rmd") else "latex"


def absent(notation: Notation, results: Sequence[ExportedResult]) -> list[str]:
    """The letters that the notation renames but that occur in no result."""
    parts = [part for result in results for statement in result.statements for part in statement.parts]
    names = {name for _, name in names_in(parts)}
    alone = {old: Notation({old: new}) for old, new in notation.rename.items() if old != new}
    return [old for old, renaming in alone.items() if all(renaming.spell(name) == name for name in names)]


def rendered(
    results: Sequence[ExportedResult], format: Format, notation: Notation | None, width: float
) -> str:
    if not _WIDTHS[0] <= width <= _WIDTHS[1]:
        raise UsageError(f"the width must be from {_WIDTHS[0]} to {_WIDTHS[1]} ems, not {width:g}")
    render = {"latex": tex.render, "markdown": markdown.render}.get(format)
    if render is None:
        raise UsageError(f"the format must be latex or markdown, not {format!r}")
    typesetter = Typesetter(notation or Notation(), width)
    try:
        for result in results:
            typesetter.notation.require_faithful(*result.statements)
        return render(results, typesetter)
    except LanguageError as error:
        raise UsageError(str(error)) from None


def _results(subjects: Sequence[Subject], config: Config) -> list[ExportedResult]:
    results, unproved = certified(sections_of(targets_for(subjects, config), config), config.settings)
    if unproved:
        raise NotCertified(unproved)
    if not results:
        raise UsageError(f"there is nothing to export: {NO_NAMES}")
    return results
