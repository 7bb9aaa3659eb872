"""The four-fifths rule, and how its tests share one rate of false alarms."""

from collections.abc import Mapping
from fractions import Fraction

from dprevent.results.impact import FourFifths

LEVEL = 0.025  # how often a table of random decisions may fail
USUAL_LEVEL = 0.05  # that of one test alone
SMALL_SHARE = Fraction(2, 100)  # a category with less of the rows is not compared with

# Most of the level stays with single columns over the whole table, so that asking for
# combinations or strata as well seldom clears a group that would fail without them.
COMBINATIONS_SHARE = 0.1
POOLED_SHARE = STRATA_SHARE = 0.05


def levels(level: float, pairs: Mapping[bool, int]) -> dict[bool, float]:
    """Share a level among the pairs that could be compared. Both go by "is it a combination?"."""
    for_combinations = COMBINATIONS_SHARE if pairs.get(True) else 0
    shares = {False: 1 - for_combinations, True: COMBINATIONS_SHARE}
    return {kind: level * share / max(pairs.get(kind, 0), 1) for kind, share in shares.items()}


def judge(*, is_under: bool, p: float, level: float | None) -> FourFifths:
    """`level` is None for a category that is shown but not protected."""
    if not is_under:
        return "pass"
    if level is None:
        return "not protected"
    if p <= level:
        return "fail"
    return "doubtful" if p < USUAL_LEVEL else "within chance"
