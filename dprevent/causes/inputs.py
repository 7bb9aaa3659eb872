"""From the columns of an audit to the factors of a model, and to the profiles that hold them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from dprevent.causes.factors import BlockSql, Factor
from dprevent.columns.expressions import row_number, row_text
from dprevent.engines.base import Relation, Row
from dprevent.engines.templates import literal
from dprevent.findings.audit import Audit
from dprevent.model.layout import ItemColumn
from dprevent.model.terms import Roles
from dprevent.terms.profiles import encode

MOST_COLUMNS = 20
_MANY_PROFILES, _SOME_BEARING = 200_000, 2.0
MOST_RARE_LEVELS = 1_000  # in all columns together
LEAST_LEVEL_ROWS = 10  # of a value in a context column that has an effect of its own


@dataclass
class Inputs:
    """Makes factors, and notes which details their SQL needs beside a profile's items."""

    audit: Audit
    columns: list[ItemColumn]  # those whose items the profiles must keep apart
    numbers: dict[str, str] = field(default_factory=dict)
    rare: dict[str, tuple[str, Relation]] = field(default_factory=dict)

    def coded(
        self, blocks: Sequence[BlockSql], rows: Relation | None = None, *, by_row: bool = False
    ) -> Relation:
        """The model's table, for the audit's rows or for some of them."""
        terms = self.audit.terms
        masks = terms.layout.masks(tuple(self.columns))
        codes = len(blocks) + sum(bool(block.number) for block in blocks)
        return self.audit.engine.table(
            "causes/coded",
            profiles=self._profiles(rows, by_row=by_row),
            blocks=blocks,
            masks=masks,
            by_row=by_row,
            counts=terms.roles.counts,
            least_squares=bool(terms.roles.scale),
            keys=1 + len(masks) + int(by_row) + codes,
        )

    def _profiles(self, rows: Relation | None, *, by_row: bool) -> Relation:
        audit, details = self.audit, [*self.numbers, *self.rare]
        terms = audit.terms
        if not (details or rows or by_row or terms.roles.scale):
            return audit.profiles
        return audit.engine.view(
            "causes/profiles.detailed",
            rows=rows or audit.rows,
            encoding=encode(terms.layout, terms.roles.columns, only=self.columns),
            weighting=terms.roles.weighting,
            numbers=self.numbers | amount_and_score(terms.roles),
            rare=self.rare,
        )

    def context(self, column: ItemColumn, *, rare_levels: int) -> Factor:
        """A level for each item, and a slope within each bin."""
        whens = " ".join(
            f"when (item_bits_{word} & {bit}) <> 0 then {level}"
            for level, (word, bit) in enumerate(
                map(self.audit.terms.layout.bits.__getitem__, column.items), 1
            )
        )
        levels, other = 1 + len(column.items), "0"
        if rare_levels:
            count, standing = self._rare(column.name, LEAST_LEVEL_ROWS, rare_levels)
            other = f"case when {standing} > 0 then {len(column.items)} + {standing} else 0 end"
            levels += count
        cuts = [x for item in column.items if not item.is_value for _, x in item.bounds]
        number = self._number(column.name, cuts[0]) if cuts else None
        level = f"case {whens} else {other} end" if whens else other
        return Factor(levels, level, number, column.name, column.items)

    def control(self, name: str, *, is_number: bool, rare_levels: int) -> Factor:
        """Numbers enter as numbers, and any other column with a level for each value."""
        if not is_number:
            count, standing = self._rare(name, 1, rare_levels)
            return Factor(1 + count, standing, column=name)
        items = next((c.items for c in self.audit.terms.layout.columns if c.name == name), ())
        number = self._number(name, next((x for item in items for _, x in item.bounds), 0.0))
        known = f"case when {self._exact(name)} is null then 0 else 1 end"
        return Factor(2, known, number, name)

    def protected(self) -> list[Factor]:
        """For each protected column, its rows that are in no group and are no control rows.

        One that is cut into ranges also gets a slope within each, and on the rest.
        """
        roles, factors = self.audit.terms.roles, []
        for name, barred in roles.barring_bits.items():
            own = {1 << n: match for n, match in enumerate(roles.protected) if match.column == name}
            neither = f"(group_bits & {barred + sum(own)}) = {barred}"
            factors.append(Factor(2, f"case when {neither} then 1 else 0 end"))
            if ranges := {
                bit: match
                for bit, match in own.items()
                if not match.is_value and match.bounds and not match.negated
            }:
                whens = " ".join(
                    f"when (group_bits & {bit}) <> 0 then {n}" for n, bit in enumerate(own, 2)
                )
                side = f"case when {self._exact(name)} is null then 0 {whens} else 1 end"
                number = self._number(name, next(iter(ranges.values())).bounds[0][1])
                factors.append(Factor(2 + len(own), side, number, has_steps=False))
        return factors

    def _exact(self, name: str) -> str:
        """The profiles' column with this one's number, which is null for a marker."""
        column = self.audit.terms.roles.columns[name]
        detail, number = f"exact_{column.field.position}", row_number(column)
        if codes := column.markers.numbers:
            number = f"case when {number} not in ({literal(codes)}) then {number} end"
        self.numbers[detail] = number
        return detail

    def _number(self, name: str, typical: float) -> str:
        """Measured from a typical value and bounded, so that sums of its squares stay exact enough."""
        distance = f"coalesce({self._exact(name)} - ({literal(float(typical))}), 0e0)"
        return f"least(greatest({distance}, -1e15), 1e15)"

    def _rare(self, name: str, least_rows: int, most: int) -> tuple[int, str]:
        """At most how many values get a level, and the profiles' column with a row's."""
        roles = self.audit.terms.roles
        column = roles.columns[name]
        reading = row_number(column) if column.format else row_text(column)
        values = self.audit.engine.table(
            "causes/profiles.rare_values",
            rows=self.audit.rows,
            reading=reading,
            is_text=not column.format,
            weighting=roles.weighting,
            least_rows=least_rows,
            most=most,
        )
        detail = f"rare_{column.field.position}"
        self.rare[detail] = reading, values
        return min(values.rows, most), detail


def amount_and_score(roles: Roles) -> dict[str, str]:
    """SQL for both, on a row of columns/rows.sql. An audit of decisions has neither."""
    if not (scale := roles.scale):
        return {}
    amount = row_number(roles.decision)
    level = f"ln(greatest({amount}, 1e-300))" if scale.log else amount
    return {
        "amount": amount,
        "score": f"({level} - ({literal(scale.centre)})) / ({literal(scale.unit)})",
    }


def context_factors(audit: Audit) -> tuple[Inputs, list[Factor], list[str]]:
    """The context columns as factors, and the names of those that a wide table leaves out."""
    terms = audit.terms
    item_rules = [rule for rule in audit.short_rules if rule.size <= 1]
    by_column = _rules_by_column(audit, item_rules)
    wholes = {rule.group_id: rule for rule in item_rules if not rule.size}
    chosen = {*terms.controls, *terms.illegitimate}
    # A column of many small values, such as 200 jobs, has no items, and may still explain a gap.
    laid_out = {column.name for column in terms.layout.columns}
    without_items = [
        ItemColumn(reading.column, (), 0)
        for reading in terms.readings
        if reading.role == "context" and reading.column not in laid_out
    ]
    candidates = [*terms.layout.by_name, *sorted(without_items, key=lambda column: column.name)]
    bearings = {
        column.name: math.inf
        if column.name in chosen
        else round(_bearing(by_column[column.name], wholes), 6)
        if column.items
        else _SOME_BEARING
        for column in candidates
    }
    ranked = sorted(candidates, key=lambda column: -bearings[column.name])
    if audit.profiles.rows > _MANY_PROFILES:  # so many rows would show any bearing
        ranked = [column for column in ranked if bearings[column.name] >= _SOME_BEARING]
    most = max(MOST_COLUMNS, len(chosen))
    columns = [column for column in candidates if column in ranked[:most]]
    inputs = Inputs(audit, [column for column in columns if column.items])
    missing = {reading.column: reading.missing for reading in terms.readings}
    scattered = []
    for column in columns:
        in_items = sum({rule.item: rule.context_n for rule in by_column[column.name]}.values())
        left_over = terms.rows - missing[column.name] - in_items
        if all(item.is_value for item in column.items) and left_over >= max(
            2 * LEAST_LEVEL_ROWS, terms.rows / 20
        ):
            scattered.append(column)
    factors = [
        inputs.context(c, rare_levels=MOST_RARE_LEVELS // len(scattered) if c in scattered else 0)
        for c in columns
        if c.items or c in scattered
    ]
    return inputs, factors, [column.name for column in ranked[most:]]


def _rules_by_column(audit: Audit, item_rules: Sequence[Row]) -> dict[str, list[Row]]:
    layout = audit.terms.layout
    by_column = defaultdict(list)
    for rule in item_rules:
        if rule.size:
            item = layout.only_item(layout.bits_in(rule, "context"))
            by_column[item.column].append(Row(**vars(rule), item=item))
    return by_column


def _bearing(rules: Sequence[Row], wholes: dict[int, Row]) -> float:
    """How far a column's items move the adverse rate, overall or in a group, in standard errors."""
    squares: dict[object, dict[object, float]] = defaultdict(dict)
    for rule in rules:
        whole = wholes[rule.group_id]
        for key, side in ((None, "context"), (rule.group_id, "group")):
            n, c, all_n, all_c = (getattr(r, f"{side}_{x}") for r in (rule, whole) for x in "nc")
            if n and 0 < all_c < all_n:
                rate = all_c / all_n
                squares[key][rule.item] = (c - n * rate) ** 2 / (n * rate * (1 - rate))
    return max(
        (math.sqrt(2 * sum(own.values())) - math.sqrt(2 * len(own)) for own in squares.values()),
        default=-math.inf,
    )
