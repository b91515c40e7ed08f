"""python -m benchmarks.explaining FOLDER: repairs and closed forms on the cases in its TOML files."""

import argparse
import gc
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import process_time

from benchmarks.inputs import Case, read_cases
from derive import language as L
from derive.language.written import size
from derive.reader.formula import FormulaError, read_claim, read_scope
from verify import check
from verify.explain import NoClosedForm, repairs, simplify
from verify.judge import judge
from verify.numeric import Settings
from verify.simplification.normal_forms import form, tidy

SLACK = 1.5
WORKED_OUT = (L.Expectation, L.Variance, L.Covariance, L.Derivative, L.Trace)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.explaining", description=__doc__)
    parser.add_argument("folder", type=Path, help="the correction of the case ID is the case ID-fixed")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each case")
    options = parser.parse_args()
    if not (cases := read_cases(*sorted(options.folder.glob("*.toml")))):
        parser.error(f"{options.folder} has no cases")
    rows = [*repair_rows(cases, options.verbose), closed_form_row(cases, options.verbose)]
    print("| | measured |\n| --- | --- |", *(f"| {name} | {value} |" for name, value in rows), sep="\n")


def repair_rows(cases: Sequence[Case], verbose: bool) -> list[tuple[str, str]]:
    fixed = {case["id"].removesuffix("-fixed"): case for case in cases if case["id"].endswith("-fixed")}
    repaired, published, costs = [], [], []
    check("a = a", [r"a \in \mathbb{R}"])  # imports are not part of either cost
    gc.freeze()
    for case in (case for case in cases if case["truth"] != "true"):
        costs += [_costs(case)] if case["truth"] == "false" else []
        finding = check(case["claim"], case["given"]).gravest
        repaired.append(bool(finding.repairs))
        note = ""
        if correction := fixed.get(case["id"]):
            published.append(any(_is_published(repair, case, correction) for repair in finding.repairs[:3]))
            note = "" if published[-1] else "(not the published correction)"
        if verbose:
            times = "{:.3f} + {:.3f} s".format(*costs[-1]) * (case["truth"] == "false")
            print(case["id"], finding.verdict, times, note, *(f"\n    {line}" for line in finding.advice))
    refuting, repairing = map(sum, zip(*costs, strict=True))
    ratios = f"{repairing / refuting:.1f}x in all, {median(b / a for a, b in costs):.1f}x in the median"
    return [
        ("false or ill-formed, with a repair", _share(repaired)),
        ("errata with the published correction among the first three", _share(published)),
        ("time to repair, against reading and refuting", ratios),
    ]


def _costs(case: Case) -> tuple[float, float]:
    names, settings = read_scope(case["given"]).definitions, Settings()
    start = process_time()
    judge(claim := read_claim(case["claim"], case["given"]), settings)
    refuted = process_time()
    repairs(claim, settings, names)
    return refuted - start, process_time() - refuted


def _is_published(repair: str, case: Case, correction: Case) -> bool:
    """The same added statement, or the same sides up to the order of summands and of scalar factors."""
    wanted = read_claim(correction["claim"], correction["given"])
    with suppress(FormulaError):
        if read_claim(case["claim"], [*case["given"], repair]) == wanted:
            return True
    with suppress(FormulaError):
        return _sides(read_claim(repair, correction["given"])) == _sides(wanted)
    return False


def _sides(claim: L.Claim) -> list[object]:
    return [form(tidy(field)) if isinstance(field, L.Term) else field for field in claim.statement.fields]


def closed_form_row(cases: Sequence[Case], verbose: bool) -> tuple[str, str]:
    short = []
    for case in (case for case in cases if case["truth"] == "true"):
        lhs, sign, rhs = read_claim(case["claim"], case["given"]).statement.fields
        if sign != "=" or not isinstance(lhs, WORKED_OUT):
            continue
        start, answer = process_time(), None
        with suppress(NoClosedForm):
            answer = simplify(re.split(r" = ", case["claim"])[0], case["given"])
        short.append(answer is not None and size(answer) <= SLACK * size(rhs))
        if verbose:
            print(case["id"], f"{process_time() - start:.2f} s", "" if short[-1] else "(too long)")
            print(f"    {answer}\n    {rhs}")
    return f"closed forms within {SLACK}x the size of the textbook's", _share(short)


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.0%})"


if __name__ == "__main__":
    main()
