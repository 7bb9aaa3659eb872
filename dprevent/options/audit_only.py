"""The options that only `audit` takes, and why the commands that repair a table refuse them."""

from collections.abc import Mapping
from typing import Any

from dprevent.errors import OptionError, flag

_NO_DECISION = "A repair grants decisions, and cannot say what an amount should have been."
REASONS = {
    "truth": "A model's errors are mended in the model, and not by changing its decisions.",
    "amount": _NO_DECISION,
    "worse": _NO_DECISION,
    "log": _NO_DECISION,
    "protected_probability": "A repair must know who is in a group, and not only who may be.",
}


def refuse_audit_only(options: Mapping[str, Any]) -> None:
    """A switch that is off and an empty list ask for nothing, and `--save-config` writes them."""
    for name, reason in REASONS.items():
        if options.get(name) not in (None, False, [], ()):
            raise OptionError(flag(name) + f" is for audit only. {reason}")
