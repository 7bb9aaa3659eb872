"""Read and check the columns of `--protected-probability`."""

from collections.abc import Sequence
from dataclasses import dataclass

from dprevent.columns import expressions
from dprevent.columns.markers import MarkerOptions
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine, Relation, Row
from dprevent.engines.templates import literal
from dprevent.errors import LimitError, OptionError, TableError, flag
from dprevent.model import limits
from dprevent.model.columns import Column, Field
from dprevent.model.terms import Terms
from dprevent.tables.source import Table
from dprevent.text import MISSING, fold, listed, show_number

OTHERS = "the others"
_OPTION = flag("protected_probability")
_ROUNDING = 0.005  # of one probability that is given to two decimals
_FLOAT_ERROR = 1e-6


@dataclass(frozen=True)
class Probabilities:
    """The rows' probabilities, once they are found fit."""

    read: Relation  # terms/probabilities.read
    columns: tuple[str, ...]
    reference: str | None  # one of them
    has_others: bool  # whether they leave more than rounding to 1
    rows: int
    adverse: int
    left_out: int  # rows with an empty probability

    @property
    def labels(self) -> tuple[str, ...]:
        return (*self.columns, OTHERS) if self.has_others else self.columns

    def whole_rows(self, engine: Engine, carried: Sequence[str]) -> Relation:
        return engine.view(
            "terms/probabilities.whole",
            read=self.read,
            columns=range(len(self.columns)),
            has_others=self.has_others,
            carried=carried,
        )


@dataclass(frozen=True)
class _Cell:
    """SQL for one column of probabilities."""

    written: str
    number: str
    is_blank: str  # for a cell that is no number
    is_marker: str  # for one that is


def probability_fields(table: Table, terms: Terms, names: Sequence[str]) -> list[Field]:
    """The columns that were named, and last that of `--reference`, if there is one."""
    references = terms.settings.reference
    if len(references) > 1 or any(fold(r) not in map(fold, table.names) for r in references):
        raise OptionError(
            "With " + _OPTION + ", " + flag("reference") + " names one column of probabilities, "
            f"and not '{references[-1]}'."
        )
    reference = [table.field(name, flag("reference")) for name in references]
    groups = [field for name in names if (field := table.field(name, _OPTION)) not in reference]
    if not groups:
        raise OptionError(_OPTION + " names no group besides the reference.")
    fields = [*dict.fromkeys(groups), *reference]
    if len(fields) > limits.PROBABILITIES:
        raise LimitError(
            _OPTION + f" names more than {limits.PROBABILITIES} columns, which is the limit."
        )
    taken = {r.column: r.role for r in terms.readings if r.role in ("decision", "weight", "key")}
    for field in fields:
        if field.name in taken:
            raise OptionError(_OPTION + f": '{field.name}' is the {taken[field.name]} column.")
    return fields


def read_probabilities(
    engine: Engine, table: Table, terms: Terms, fields: Sequence[Field]
) -> Probabilities:
    names = tuple(field.name for field in fields)
    cells = [
        _cell(field, n, MarkerOptions.about(field.name, terms.settings, table.names).missing)
        for n, field in enumerate(fields)
    ]
    rows = counted_rows(engine, table.rows, terms.roles)
    read = engine.view("terms/probabilities.read", rows=rows, cells=cells)
    found = engine.fetch(
        "terms/probabilities.check",
        read=read,
        columns=range(len(names)),
        weighting=terms.roles.weighting,
    )
    for n, name in enumerate(names):
        _check_column(name, n, found)
    whole = next((row for row in found if row.is_whole and row.n), None)
    if not whole:
        raise TableError(_OPTION + f": no decision has a probability in {listed(names)}.")
    slack = _ROUNDING * len(names) + _FLOAT_ERROR
    if whole.most_total > 1 + slack:
        raise TableError(
            _OPTION + f": {listed(names)} add up to {show_number(round(whole.most_total, 6))} in "
            "one row, and separate groups cannot pass 1. Audit groups that overlap one at a time."
        )
    return Probabilities(
        read,
        names,
        reference=names[-1] if terms.settings.reference else None,
        has_others=len(names) == 1 or whole.least_total < 1 - slack,
        rows=whole.n,
        adverse=whole.c,
        left_out=terms.rows - whole.n,
    )


def _cell(field: Field, n: int, markers: Sequence[str]) -> _Cell:
    written = expressions.text(field)
    if field.storage in ("integer", "number", "single"):
        number = expressions.number(f"c{field.position}", "native")
    else:  # a probability has no thousands, so a comma can only be a decimal mark
        number = expressions.number(f"replace({written}, ',', '.')", "plain")
    folded = expressions.fold(f"coalesce(written_{n}, '')")
    words = literal(["", *map(fold, markers)])
    codes = [code for code in map(Column(field, "comma").number_of, markers) if code is not None]
    return _Cell(
        written,
        expressions.finite(number),
        f"({folded} in ({words}) or regexp_matches({folded}, {literal(MISSING)}))",
        f"number_in_{n} in ({literal(codes)})" if codes else "false",
    )


def _check_column(name: str, n: int, found: Sequence[Row]) -> None:
    def values(key: str) -> list[float | str]:
        return [value for row in found if (value := getattr(row, f"{key}_{n}")) is not None]

    def fault(value: str, advice: str) -> TableError:
        return TableError(
            _OPTION + f": column '{name}' must hold numbers from 0 to 1, but has {value}. " + advice
        )

    percentages = "If these are percentages, divide them by 100."
    if words := sorted(map(str, values("word"))):
        word = words[0].strip()
        raise fault(f"'{word}'", percentages if word.endswith("%") else _if_unknown(name, word))
    least = min(map(float, values("least")), default=0)
    most = max(map(float, values("most")), default=0)
    if least < -_FLOAT_ERROR:
        raise fault(show_number(least), _if_unknown(name, show_number(least)))
    if most > 1 + _FLOAT_ERROR:
        shown = show_number(most)
        raise fault(shown, percentages if most <= 100 else _if_unknown(name, shown))


def _if_unknown(name: str, value: str) -> str:
    return "If that means unknown, add " + flag("missing") + f" '{name}={value}'."
