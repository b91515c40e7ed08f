"""Printing a term and reading it back gives the same term."""

import pytest
from hypothesis import assume, given, settings, strategies as st
from well_shaped import NOISE, SYMBOLS, terms

from derive import language as L, library
from derive.language.joint import is_table
from derive.language.printing import Notation, declarations, definition, latex
from derive.reader.formula import read_readings, read_scope
from derive.reader.tokens import tokenize

CAST = [definition(symbol) for symbols in SYMBOLS.values() for symbol in symbols]
SCOPE = read_scope([*CAST, f"{NOISE.name} is random"])


def as_printed(node):
    """Trees that print alike: −(ab) and (−a)b, the number ½ and the quotient 1/2, x at x and x."""
    node = node.map(as_printed)
    match node:
        case L.Product((L.Negative(first), *rest)):
            return L.Negative(as_printed(L.Product((first, *rest))))
        case L.Number(value) if value < 0:
            return L.Negative(as_printed(L.number(-value)))
        case L.Number(value) if value.denominator > 1:
            return L.Quotient(*map(L.number, value.as_integer_ratio()))
        case L.At(body, variable, value) if variable is value:
            return body
    return node


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(terms(), st.sampled_from([r"\top", r"\mathsf{T}", "T"]))
def test_a_printed_term_reads_as_itself(term, transpose):
    derivatives = [part for part in term.parts if isinstance(part, L.Derivative)]
    assume(all(part.variable in L.free_symbols(part.body) for part in derivatives))  # or it stays whole
    printed = latex(term, Notation(transpose=transpose))
    assert as_printed(SCOPE.term(tokenize(printed))) is as_printed(term), printed


@pytest.mark.parametrize("written", [r"(A_{12})^\top", r"(\pi)^\top"])
def test_a_transposed_scalar_keeps_the_brackets_that_make_it_one(written):
    assert latex(SCOPE.term(tokenize(written))) == written


def test_the_comparison_tells_terms_apart():
    a, b = SYMBOLS[L.Shape(L.Size.of("n"), L.Size.of("n"))]
    assert as_printed(SCOPE.term(tokenize(latex(a * b)))) is not as_printed(b * a)


def needs_a_document(derivation):
    """Only its words introduce an abstract law, Γ or B. The tests of `export` read these back."""
    parts = derivation.steps[-1].claim.statement.parts
    return any(is_table(part) or isinstance(part, L.Gamma | L.BetaFunction) for part in parts)


DECLARABLE = [each for each in library.select() if not needs_a_document(each)]


@pytest.mark.parametrize("derivation", DECLARABLE, ids=lambda derivation: derivation.name)
def test_a_library_step_reads_back_under_its_printed_statements(derivation):
    """Names may be spelled differently, so the two are compared once both have been printed and read."""
    claim = derivation.steps[-1].claim
    reading = read_readings(latex(claim.statement), declarations(claim))[0]
    assert not reading.doubts
    assert len(reading.claim.random) == len(claim.random)
    assert spelled(reading.claim.statement) == spelled(claim.statement)


def spelled(node):
    return "".join(letter for letter in latex(as_printed(node)) if letter not in "{} ").replace(
        r"\text", r"\mathrm"
    )
