"""Naive Bayes: what each item says about the odds of a favourable decision."""

import math

from dprevent.findings.audit import Audit

UNIT = 10_000  # odds are whole ten-thousandths of a logarithm, so sums agree on every engine


def item_odds(audit: Audit) -> dict[tuple[int, int], dict[int, int]]:
    """For each word and column mask, the log-odds of each bit against having none of the column's."""
    layout = audit.terms.layout
    found = audit.engine.numbers(
        "repair/units.item_counts", counts=audit.counts, words=layout.words
    )
    counts = {row[:-2]: row[-2:] for row in found}
    rows, adverse = counts[tuple(0 for _ in layout.words)]

    def log_odds(n: int, c: int) -> float:
        """Drawn towards the whole table's, by two rows' worth."""
        return math.log((n - c + 2 * (1 - adverse / rows)) / (c + 2 * adverse / rows))

    odds = {}
    for column in layout.columns:
        own = {
            (word, bit): counts.get(tuple(bit * (w == word) for w in layout.words), (0, 0))
            for word, items in column.words.items()
            for bit in items
        }
        rest = log_odds(
            rows - sum(n for n, _ in own.values()), adverse - sum(c for _, c in own.values())
        )
        for word, items in column.words.items():
            odds[word, column.masks[word]] = {
                bit: round(UNIT * (log_odds(*own[word, bit]) - rest)) if own[word, bit][0] else 0
                for bit in items
            }
    return odds
