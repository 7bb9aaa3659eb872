"""The size of request that dprevent takes on. docs/reference.md lists these for users."""

COLUMNS = 1_000
PROTECTED_CONDITIONS = 62  # one bit each in a 63-bit word, beside the reference group's
GROUPS = 1_000
ITEMS = 5_040  # 80 words
CONTEXTS = 2_000_000
QUASI_IDENTIFIERS = 62  # one bit each
HIERARCHY_LEVELS = 20
GIVEN_RULES = 100_000
