import pytest

from derive.language import LanguageError
from derive.reader.formula import read_claim
from verify.explain import fill, needs, repairs


@pytest.mark.parametrize("function", [repairs, fill, needs])
def test_a_bare_statement_is_refused(function):
    claim = read_claim("AB = BA", [r"A, B \in \mathbb{R}^{n \times n}"])
    with pytest.raises(LanguageError, match="expected a Claim"):
        function(claim.statement)
