"""Which source of lemmas is used when. A new idea for the search is one function, and one line here."""

from derive.prover import analysis, determinants, entries, inequalities, inverses, moments, squares, traces
from derive.prover.search import Tactics

TACTICS = Tactics(
    at_first_sight={
        "pinv": [inverses.defining_equations],
        "tr": [entries.merged_atom],
        "block": [entries.blocks_add_up],
        "E": [moments.by_law, moments.by_independence, moments.by_conditioning, moments.through_traces],
        "det": [determinants.factored, determinants.of_inverses],
        "sum": [moments.through_sums],
        "adj": [determinants.of_adjugate],
        "root": [analysis.of_root],
        "power": [analysis.of_power],
        "exp": [analysis.of_exp],
        "log": [analysis.of_log],
    },
    after_changes={
        "tr": [traces.rewritten],
        "pinv": [inverses.congruent, inverses.full_rank],
        "sum": [entries.rewritten_inside],
        "E": [moments.rewritten_inside],
        **{kind: [analysis.congruent] for kind in ("det", "root", "power", "exp", "log")},
    },
    of_rules=[inverses.rotated, traces.closed_up],
    guesses=[
        [
            entries.merged_words,
            entries.diagonal_sums,
            inverses.guessed,
            inverses.definite_arguments,
            inverses.nonzero_coefficients,
            moments.what_is_known,
            determinants.updated,
            determinants.multiplied,
            determinants.of_rules,
            determinants.regular_or_zero,
            analysis.commuting_roots,
            analysis.guessed_roots,
            analysis.powers_as_exponentials,
            analysis.logs_of_rules,
        ],
        [traces.widened, entries.written_out],
        [],
    ],
    detours=[
        entries.by_merging,
        inverses.by_uniqueness,
        analysis.by_root_uniqueness,
        analysis.by_exponentials,
        analysis.by_squaring,
        inverses.by_cancelling,
        inverses.by_its_square,
        entries.by_entries,
    ],
    inequalities=[
        [inequalities.projections],
        [
            inequalities.of_statements,
            inequalities.variances,
            inequalities.eigenvalues,
            inequalities.cauchy_schwarz,
            inequalities.tangents,
        ],
    ],
    sign_detours=[
        squares.by_squaring,
        squares.by_completing_a_square,
        squares.pointwise,
        squares.by_clearing,
        squares.by_differences,
    ],
)
