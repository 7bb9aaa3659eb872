"""How figures and lists are shown, in the terminal, the report and notebooks."""

from collections.abc import Sequence

from dprevent.errors import flag


def percent(share: float | None, decimals: int = 1) -> str:
    return "-" if share is None else f"{share:.{decimals}%}"


def rate(share: float | None) -> str:
    """For a sentence: a whole percentage, unless that would hide a rare outcome."""
    is_rare = share is not None and 0 < min(share, 1 - share) < 0.05
    return percent(share, 1 if is_rare else 0)


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def number(count: int | None) -> str:
    return "-" if count is None else f"{count:,}"


def people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"


def p_value(p: float | None) -> str:
    if p is None:
        return "-"
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def p_is(p: float | None) -> str:
    if p is None:
        return "no p-value"
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def odds_ratio(value: float | None, low: float | None, high: float | None) -> str:
    if value is None:
        return "no odds ratio can be estimated"
    if low is None or high is None:
        return f"odds ratio {value:,.2f}"
    return f"odds ratio {value:,.2f} ({low:,.2f} to {high:,.2f})"


def joined(names: Sequence[str], most: int = 5) -> str:
    """As in "a, b and 4 more"."""
    shown = list(names[:most])
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def verb(subjects: Sequence[object], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural


def capital(text: str) -> str:
    """Only for text that starts with our own words, never with a user's."""
    return text[:1].upper() + text[1:]


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def more_in_json(all_of_them: Sequence[object], most: int) -> str:
    if len(all_of_them) <= most:
        return ""
    return f"And {len(all_of_them) - most:,} more, which " + flag("json") + " lists."
