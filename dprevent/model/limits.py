"""The size of request that dprevent takes on. docs/reference.md lists these for users."""

from dprevent.errors import LimitError, flag

COLUMNS = 1_000
PROTECTED_CONDITIONS = 63  # one bit each, and one for each of their columns
GROUPS = 1_000
PROBABILITIES = 20  # columns of --protected-probability
STRATA = 1_000  # values of --by
ITEMS = 5_040  # 80 words
CONTEXTS = 2_000_000
QUASI_IDENTIFIERS = 62  # one bit each
HIERARCHY_LEVELS = 20
GIVEN_RULES = 100_000


def check_contexts(contexts: float) -> None:
    if contexts > CONTEXTS:
        raise LimitError(
            f"This audit would test more than {CONTEXTS:,} contexts, which is the limit. "
            "Raise "
            + flag("min_support")
            + ", lower "
            + flag("max_context")
            + ", or use fewer columns with "
            + flag("context")
            + " or "
            + flag("ignore")
            + "."
        )
