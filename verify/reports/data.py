"""A report as JSON."""

import json
from dataclasses import asdict
from typing import Any

import verify
from derive.language.printing import latex
from verify.findings import Finding, Place, Problem, Report
from verify.judge import Verdict


def render(report: Report, *, strict: bool = False) -> str:
    return json.dumps(as_object(report, strict=strict), indent=2)


def as_object(report: Report, *, strict: bool = False) -> dict[str, Any]:
    counts = report.counts
    return {
        "version": verify.__version__,
        "status": report.status(strict=strict),
        "summary": {verdict: counts[verdict] for verdict in Verdict},
        "steps": [_finding(step) for step in report.steps],
        "pitfalls": [_finding(pitfall) for pitfall in report.pitfalls],
        "problems": [_problem(problem) for problem in report.problems],
    }


def _finding(finding: Finding) -> dict[str, Any]:
    example = finding.counterexample
    return {
        **_place(finding.place),
        "derivation": finding.derivation,
        "lhs": finding.lhs,
        "relation": finding.relation,
        "rhs": finding.rhs,
        "verdict": finding.verdict,
        "message": finding.message,
        "uses": finding.uses,
        "provided": finding.provided,
        "repairs": finding.repairs,
        "counterexample": example and dict(example.values),
        "sides": example and {"lhs": example.lhs, "rhs": example.rhs},
        "reason": finding.reason,
        "read_as": finding.claim and latex(finding.claim.statement),
        "reading": finding.reading,
        "inferred": dict(finding.inferred),
        "declarations": [{"text": item.text, **_place(item.place)} for item in finding.declarations],
        "culprit": finding.culprit and _place(finding.culprit),
        "cause": finding.cause,
        "help": finding.help,
        "advice": finding.advice,
        "answer": finding.answer or None,
        "echo": finding.echo,
        "examples": finding.examples,
        "residual": finding.residual,
    }


def _problem(problem: Problem) -> dict[str, Any]:
    return {**_place(problem.place), "file": problem.file} | {
        "severity": "error" if problem.is_error else "warning",
        "message": problem.message,
        "help": problem.help,
    }


def _place(place: Place | None) -> dict[str, Any]:
    known = asdict(place) if place else {}
    return {key: known.get(key) for key in ("file", "cell", "line", "column", "end_column")}
