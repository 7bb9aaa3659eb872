"""Read `--background-rules`: known rules, each with its group, proxy, context, beta1 and beta2."""

from dataclasses import dataclass
from fractions import Fraction

from dprevent.columns import expressions
from dprevent.engines.base import Engine, Row
from dprevent.errors import LimitError, OptionError, TableError, flag
from dprevent.model import limits
from dprevent.model.conditions import Condition, parse_condition, readings
from dprevent.model.terms import Terms
from dprevent.tables.source import Table
from dprevent.text import fold, listed

COLUMNS = ("group", "proxy", "context", "beta1", "beta2")
OPTION = "background_rules"


@dataclass(frozen=True)
class GivenRule:
    group: str
    context: tuple[Condition, ...]
    proxy: tuple[Condition, ...]
    betas: tuple[int, int, int]  # as counts: group_in_premise, premise_rows, group_in_context


def comparable(text: str) -> str:
    """A condition on a column that no table has, in a form that can be compared."""
    *_, condition = readings(text)
    return fold(condition.column) + condition.operator + fold(condition.value)


def column_of(text: str) -> str:
    return list(readings(text))[-1].column.strip()


def read_rules(engine: Engine, source: Table, table: Table, terms: Terms) -> list[GivenRule]:
    texts = {name: expressions.text(source.field(name, flag(OPTION))) for name in COLUMNS}
    rows = engine.fetch(
        "terms/rule_file", rows=source.rows, texts=texts, most=limits.GIVEN_RULES + 1
    )
    if len(rows) > limits.GIVEN_RULES:
        raise LimitError(
            flag(OPTION) + f" has more than {limits.GIVEN_RULES:,} rules, which is the limit."
        )
    wanted = {comparable(text) for text in terms.settings.protected}
    taken = {reading.column for reading in terms.readings if reading.role != "ignored"}
    rules, spellings = [], dict[frozenset[str], str]()
    for row in rows:
        parts = [part.strip() for part in row.group.split(" & ")]
        if all({comparable(part), comparable(column_of(part))} & wanted for part in parts):
            group = spellings.setdefault(
                frozenset(map(comparable, parts)), " & ".join(sorted(parts, key=fold))
            )
            context, proxy = (_conditions(text, table) for text in (row.context, row.proxy))
            own = {condition.column for condition in proxy}
            if not own or (own | taken).intersection(c.column for c in context) or own & taken:
                raise TableError(
                    flag(OPTION) + f": rule {row.row_id} needs a proxy, in columns other than its "
                    "context's and the decision."
                )
            rules.append(GivenRule(group, context, proxy, _betas(row)))
    if not rules:
        found = listed(dict.fromkeys(row.group for row in rows)) or "none"
        raise OptionError(
            flag(OPTION)
            + " has no rule about a "
            + flag("protected")
            + f" group. Its groups are {found}."
        )
    return rules


def _conditions(text: str, table: Table) -> tuple[Condition, ...]:
    parts: list[str] = []
    for part in filter(str.strip, text.split(" & ")):
        if parts and not any(sign in part for sign in "=<>"):
            parts[-1] += f" & {part}"  # an ampersand within a value
        else:
            parts.append(part)
    return tuple(parse_condition(part, table.names, flag(OPTION)) for part in parts)


def _betas(row: Row) -> tuple[int, int, int]:
    try:
        first, second = (
            round(Fraction(text.replace(",", ".")), 6) for text in (row.beta1, row.beta2)
        )
    except (ValueError, ZeroDivisionError):
        first = second = Fraction(-1)
    if not (0 <= first <= 1 and 0 <= second <= 1):
        raise TableError(
            flag(OPTION) + f": the betas of rule {row.row_id} must be numbers from 0 to 1."
        )
    both = first.numerator * second.numerator
    return both, first.numerator * second.denominator, second.numerator * first.denominator
