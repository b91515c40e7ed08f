"""Selecting the hypotheses that are relevant to a step.

A step takes the clusters of its own symbols. Any other cluster matters only by ruling out values of the
dimensions, as rank(X) = d rules out n < d.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.table import Cluster, Standalone, StoredHypothesis, Table

SHORT = 100  # up to so many statements, a step takes all hypotheses, and so sees every contradiction


def record(table: Table, fact: StoredHypothesis, cached: Standalone) -> None:
    """Cache a hypothesis's elaboration, and merge the clusters that share symbols with it."""
    table.keep(fact, cached)
    own: Iterable[SymbolInfo | None] = [m for m in cached.uses if not m.is_dimension] or cached.uses or [None]
    facts: dict[StoredHypothesis, Standalone] = {}
    subjects = dict.fromkeys(own)
    earlier = (table.clusters[subject] for subject in (*own, fact))
    for cluster in dict.fromkeys(filter(None, earlier)):
        facts |= cluster.facts
        subjects |= dict.fromkeys(cluster.subjects)
    joined = Cluster({**facts, fact: cached}, tuple(subjects))
    table.clusters.update(dict.fromkeys((*subjects, *joined.facts), joined))


class Bearing(NamedTuple):
    tied: dict[StoredHypothesis, Standalone]  # linked to the step by shared symbols
    related: list[SymbolInfo]  # the symbols of the step and of those
    # With the others that may matter, in the order in which they were stated.
    all: dict[StoredHypothesis, Standalone]
    symbols: list[SymbolInfo]  # the symbols whose randomness may matter


def bearing_on(table: Table, used: Iterable[SymbolInfo]) -> Bearing:
    related = dict.fromkeys(used)
    clusters: dict[Cluster, None] = {}
    waiting = [*related, None]
    # An undeclared x_i may turn out to be a part of x, or of one family with x_j.
    namesakes = defaultdict(list)
    for subject in table.clusters.whole() if table.now <= SHORT else ():
        if isinstance(subject, SymbolInfo) and (subject.name.script_letters or not subject.is_declared):
            namesakes[subject.name.letter].append(subject)
    while waiting:
        meaning = waiting.pop()
        if meaning and namesakes and not meaning.is_dimension:
            waiting += [
                m for m in namesakes.pop(meaning.name.letter, ()) if m.name.below or meaning.name.below
            ]
        if (cluster := table.clusters[meaning]) and cluster not in clusters:
            clusters[cluster] = None
            related |= dict.fromkeys(cluster.uses)
            waiting += cluster.uses if namesakes else cluster.dimensions
    tied = {fact: cached for cluster in clusters for fact, cached in cluster.facts.items()}
    if table.now <= SHORT:
        return Bearing(tied, list(related), table.hypotheses(), [m for m in table.all() if m.is_declared])
    others = _on_dimensions(table, related, clusters)
    kept = {*tied, *(fact for cluster in others for fact in cluster.facts)}
    ordered = {fact: cached for fact, cached in table.facts.whole().items() if fact in kept and cached}
    return Bearing(tied, list(related), ordered, [m for cluster in others for m in cluster.uses])


def _on_dimensions(table: Table, related: Iterable[SymbolInfo], taken: Iterable[Cluster]) -> list[Cluster]:
    """The other clusters that share dimensions with these symbols, one for each `form`."""
    by_form = {cluster.form: cluster for cluster in table.clusters.whole().values() if cluster}
    for cluster in taken:
        by_form.pop(cluster.form, None)
    by_dimension = defaultdict(list)
    for cluster in by_form.values():
        for dimension in cluster.dimensions:
            by_dimension[dimension].append(cluster)
    found: dict[Cluster, None] = {}
    waiting = list(related)
    while waiting:
        for cluster in by_dimension.pop(waiting.pop(), ()):
            found[cluster] = None
            waiting += cluster.dimensions
    return list(found)
