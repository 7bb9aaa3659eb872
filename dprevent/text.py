"""How users' text is compared, and how it is shown."""

import re
import unicodedata
from collections.abc import Iterable

from dprevent.errors import OptionError

TWINS = {
    **dict.fromkeys("\xa0\u202f\u3000", " "),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"),
    **{chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)},  # full-width forms
}
_PLAIN = str.maketrans(TWINS)
_SPACES = re.compile("[ \t\r\n\f\0]+")
MISSING = (
    r"^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?"
    r"|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$"
)


def fold(text: str) -> str:
    """The form in which text is compared: the twin of `fold` in sql/macros/text.sql."""
    return _SPACES.sub(" ", unicodedata.normalize("NFC", text.translate(_PLAIN))).strip(" ").lower()


def marks_missing(key: str) -> bool:
    """Whether a folded value is one of the usual ways to write that nothing is known."""
    return re.match(MISSING, key) is not None


def show_number(number: float) -> str:
    return str(int(number)) if number % 1 == 0 and abs(number) < 1e16 else repr(number)


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot drive a terminal."""
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") else char
        for char in text
    )


def listed(names: Iterable[str], most: int = 30) -> str:
    """Quoted names for a message."""
    shown = [f"'{name}'" for name in names]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def skeleton(text: str) -> str:
    """What is left of a value without its accents, spaces and closing punctuation."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"[\s_'\"\u0300-\u036f\u200b\ufeff]|(?<=\w)-(?=\w)|[.,;:!*]+$", "", plain)


def check_name(name: object, what: str) -> str:
    """That of a table, level or agent, which goes into URLs and file names as it is."""
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.@-]{0,63}", name, re.ASCII):
        raise OptionError(f"{what} needs a name of up to 64 letters, digits and _ . @ -.")
    return name
