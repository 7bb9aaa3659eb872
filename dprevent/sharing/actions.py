"""What a level may do with a column."""

import re
from dataclasses import dataclass

from dprevent.errors import OptionError


@dataclass(frozen=True)
class Action:
    kind: str  # keep, hide, mask, pseudonymize or encrypt
    last: int = 0  # the characters that a mask leaves at the end

    @classmethod
    def parse(cls, column: str, text: object) -> "Action":
        found = re.fullmatch(r"(keep|hide|mask|pseudonymize|encrypt)|mask:(\d{1,3})", str(text))
        if not found:
            raise OptionError(
                f"'{text}' for '{column}' is not one of keep, hide, mask, mask:N (which shows the "
                "last N characters), pseudonymize and encrypt."
            )
        return cls(found[1] or "mask", int(found[2] or 0))

    @property
    def blank(self) -> bool:
        """Whether it shows nothing at all of a cell."""
        return self.kind in ("hide", "mask") and not self.last

    @property
    def legible(self) -> bool:
        return self.kind == "keep" or self.last > 0

    def tells_no_more_than(self, other: "Action") -> bool:
        if self.blank or other.kind == "keep":
            return True
        if self.legible:
            return self.kind == other.kind and self.last <= other.last
        return other.kind in ("pseudonymize", "encrypt")

    def __str__(self) -> str:
        return f"mask:{self.last}" if self.last else self.kind


KEEP, HIDE = Action("keep"), Action("hide")
