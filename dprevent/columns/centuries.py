"""Choose the century of two-digit years."""

import datetime
import re
from collections.abc import Collection

from dprevent.errors import TableError
from dprevent.model.columns import USUAL_FIRST_YEAR

_BIRTH = re.compile(r"birth|born|(?<![a-z])dob(?![a-z])|bday|naiss|geburt|nacim", re.I)


def first_year(name: str, years: Collection[int], *, compared: bool) -> int:
    """The start of the hundred years in which a column's two-digit years are taken to lie.

    Births are never in the future. Where the usual start would split the years in two, or put some
    in the future, the hundred years start in their widest gap, which keeps them together.
    """
    now, births = datetime.date.today().year, bool(_BIRTH.search(name))
    usual = now - 99 if births else USUAL_FIRST_YEAR
    read = sorted(usual + (year - usual) % 100 for year in years)
    width, after = max((b - a, b) for a, b in zip(read, [*read[1:], read[0] + 100], strict=True))
    at_usual = read[0] + 100 - read[-1]
    if at_usual == width or (2 * at_usual >= width and read[-1] <= now):
        return usual
    if compared and not births and 2000 <= after <= now:
        raise TableError(
            f"In column '{name}', the two-digit years could start in {after - 100} or in {after}. "
            "Write them with four digits."
        )
    return after - 100 - width // 2 if after >= 2000 else usual
