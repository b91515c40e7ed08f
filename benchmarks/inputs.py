"""What is measured: labelled claims, and generated notes of any length."""

import re
import tomllib
from itertools import islice, permutations
from pathlib import Path
from typing import Any, TypeAlias

Case: TypeAlias = dict[str, Any]

_STATEMENTS = (r"A, B, C, D, F, G \in \mathbb{R}^{n \times n}", r"u, v \in \mathbb{R}^n")
_PATTERNS = (
    r"(#1 + #2)(#3 - #4) = #1#3 - #1#4 + #2#3 - #2#4",
    r"\operatorname{tr}(#1#2#3 + #4) = \operatorname{tr}(#3#1#2) + \operatorname{tr}(#4^\top)",
    r"(#1#2)^{-1} #1 (#3 + #4) = #2^{-1} #3 + #2^{-1} #4",
    r"u^\top (#1#2 + #3#4) v = v^\top (#2^\top #1^\top + #4^\top #3^\top) u",
    r"\nabla_u (u^\top #1#2 u + v^\top #3#4 u) = (#1#2 + #2^\top #1^\top) u + #4^\top #3^\top v",
)


def read_cases(*files: Path) -> list[Case]:
    return [case for file in files for case in tomllib.loads(file.read_text(encoding="utf-8"))["case"]]


def as_document(given: list[str], *claims: str) -> str:
    statements = "".join(f"% verify: {statement}\n" for statement in given)
    return statements + "".join(f"% verify: claim\n\\[ {claim} \\]\n" for claim in claims)


def notes(steps: int) -> str:
    """True steps of five kinds in turn, no two of them the same."""
    formulas = (_filled(pattern, letters) for letters in permutations("ABCDFG", 4) for pattern in _PATTERNS)
    labelled = (rf"{formula} \label{{eq:{k}}}" for k, formula in enumerate(formulas))
    return as_document(list(_STATEMENTS), *islice(labelled, steps))


def symbols(count: int) -> str:
    """The transpose of a product of so many matrices."""
    names = [f"M_{{{k}}}" for k in range(count)]
    claim = rf"({' '.join(names)})^\top = " + " ".join(rf"{name}^\top" for name in reversed(names))
    return as_document([_squares(names)], claim)


def hypotheses(count: int) -> str:
    """One step that needs each of so many hypotheses."""
    names = [f"M_{{{k}}}" for k in range(count)]
    given = [_squares(names), *(f"{name} is positive definite" for name in names)]
    return as_document(given, " + ".join(names) + r" \succ 0")


def terms(count: int) -> str:
    """The transpose of a sum of so many products."""
    words = list(islice(permutations("ABCDFG", 3), count))
    flipped = (" ".join(rf"{name}^\top" for name in reversed(word)) for word in words)
    return as_document(
        list(_STATEMENTS), rf"({' + '.join(map(''.join, words))})^\top = {' + '.join(flipped)}"
    )


def question(count: int) -> str:
    """The gradient of a sum of so many quadratic forms, to be worked out."""
    forms = (rf"u^\top {a} {b} u" for a, b in islice(permutations("ABCDFG", 2), count))
    return as_document(list(_STATEMENTS), rf"\nabla_u ({' + '.join(forms)}) = ?")


def _squares(names: list[str]) -> str:
    return ", ".join(names) + r" \in \mathbb{R}^{n \times n}"


def _filled(pattern: str, letters: tuple[str, ...]) -> str:
    return re.sub(r"#(\d)", lambda slot: letters[int(slot[1]) - 1], pattern)
