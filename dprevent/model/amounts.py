"""An amount, such as pay or a price, in place of a decision: what was asked, and its scale."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dprevent.errors import OptionError, flag
from dprevent.options.declarations import AmountOptions
from dprevent.options.parsing import exact, share

USUAL_THRESHOLD = "5%"  # as in Article 10 of the EU's Pay Transparency Directive
_NO_RULES = "An amount has gaps and causes, and no rules."
_NO_GROUPS = "The table itself must say who is in a group."
_REFUSED = {
    "adverse": "The amount takes the place of the decision.",
    "truth": "Errors are counted for decisions only.",
    "measure": "An amount is judged by its gap in percent.",
    "sql": "Its regressions cannot be written as one query.",
    **dict.fromkeys(("findings", "all_findings", "min_confidence"), _NO_RULES),
    **dict.fromkeys(("background", "background_rules", "protected_probability"), _NO_GROUPS),
}


@dataclass(frozen=True)
class AmountSettings:
    column: str
    worse: str  # lower or higher; empty if the user did not say
    log: bool
    threshold: float  # the least gap that counts, as a share of the others' amount

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "AmountSettings | None":
        """None for an audit of decisions."""
        own = AmountOptions.parse(given)
        if own.amount is None:
            if own.worse or own.log:
                raise OptionError(
                    flag("worse" if own.worse else "log") + " needs " + flag("amount") + "."
                )
            return None
        for name, reason in _REFUSED.items():
            if _asks_for(name, given.get(name)):
                raise OptionError(
                    flag("amount") + " and " + flag(name) + f" cannot go together. {reason}"
                )
        alpha = given.get("alpha", USUAL_THRESHOLD)
        if not 0 <= (threshold := exact("alpha", alpha)) < 1:
            raise OptionError(
                flag("alpha") + f": {alpha} is out of range. For an amount it is the least gap "
                "that counts, from 0 to under 1, such as 0.05 or 5%."
            )
        return cls(own.amount, own.worse, own.log, float(threshold))


def _asks_for(name: str, value: Any) -> bool:
    """A config file may hold an option that is switched off."""
    if name == "min_confidence" and value is not None:
        return bool(share(name, value))
    return bool(value) if isinstance(value, bool | list | tuple) else value is not None


@dataclass(frozen=True)
class Scale:
    """Turns an amount, or its logarithm, into a score: standard deviations on the worse side.

    A score is to an amount what 1 for adverse and 0 for favourable are to a decision.
    """

    log: bool
    centre: float
    unit: float  # what one point of score adds to the amount: negative where lower is worse

    def level(self, score: float) -> float:
        """The amount with this score, or its logarithm."""
        return self.centre + self.unit * score

    def percent(self, gap: float, base: float) -> float | None:
        """A gap between two levels, in percent of the amount at the level `base`."""
        if self.log:
            return 100 * math.expm1(min(gap, 700))
        return 100 * gap / abs(base) if abs(base) > 1e-9 * abs(self.unit) else None

    def is_past(self, gap: float, base: float, threshold: float) -> bool:
        """Whether a gap is on the worse side, and as wide as the threshold."""
        percent = self.percent(gap, base)
        is_wide = percent is None or round(abs(percent), 3) >= round(100 * threshold, 3)
        return gap / self.unit > 1e-6 and is_wide

    def shortfall(self, gap: float, rows: float, mean: float) -> float:
        """What it would take to close a gap for some rows. Negative for a gap in their favour."""
        change = mean * math.expm1(min(-gap, 700)) if self.log else -gap
        return rows * (change if self.unit < 0 else -change)
