"""Read a column of amounts, and split it at its mean so that terms resolve as for a decision."""

import math
from dataclasses import replace

from dprevent.causes.inputs import amount_and_score
from dprevent.causes.search import LONGEST_CONTEXT
from dprevent.columns.expressions import filled, row_number, row_text
from dprevent.columns.formats import words_in
from dprevent.columns.markers import check_marker_options
from dprevent.columns.matching import resolve
from dprevent.columns.profiler import ColumnProfiler
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine
from dprevent.errors import OptionError, TableError, flag
from dprevent.model.amounts import AmountSettings, Scale
from dprevent.model.columns import Match
from dprevent.model.conditions import parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import LEAST_ROWS, Roles, Terms
from dprevent.tables.source import Table
from dprevent.terms.decision import Decision, WeightOption, weighted
from dprevent.terms.medians import with_medians
from dprevent.terms.notes import notes_on
from dprevent.terms.resolve import resolve_terms
from dprevent.text import counted, show_number

_LARGEST = 1e100
_BURDENS = {"price", "premium", "cost", "fee", "charge", "apr", "interest", "rent", "tariff"}
_BURDENS |= {"fine", "penalty", "bail", "sentence", "wait", "markup", "quote", "tax"}


def resolve_amount_terms(
    engine: Engine, table: Table, settings: Settings, asked: AmountSettings
) -> Terms:
    engine.stages.begin("Choosing items")
    name = table.field(asked.column, flag("amount")).name
    worse = asked.worse or _default_side(name)
    settings = with_medians(engine, table, settings, _read)
    decision = _read(engine, table, settings)
    notes = _unread(engine, table, decision.roles)
    roles, about_outlier = _scaled(engine, table, decision.roles, worse, log=asked.log)
    decision = replace(decision, roles=roles)
    terms = resolve_terms(engine, table, settings, decision)
    terms = replace(
        terms,
        layout=replace(terms.layout, max_length=min(terms.layout.max_length, LONGEST_CONTEXT)),
        readings=tuple(replace(one, gives_decision_away=False) for one in terms.readings),
    )
    if terms.left_out:
        causes = [f"'{name}' is empty, unknown or no number", *(m.label for m in roles.exclude)]
        notes.insert(0, f"Left out {counted(terms.left_out, 'row')} where {' or '.join(causes)}.")
    others = notes_on(replace(terms, left_out=0), decision)
    return replace(terms, notes=(*table.notes, *notes, *about_outlier, *others))


def _default_side(name: str) -> str:
    if any(word.removesuffix("s") in _BURDENS for word in words_in(name)):
        raise OptionError(
            f"'{name}' is named like a cost, for which more is worse. Say which it is with "
            + flag("worse")
            + " higher or "
            + flag("worse")
            + " lower."
        )
    return "lower"


def _read(engine: Engine, table: Table, settings: Settings) -> Decision:
    """With roles that count each row that has an amount. `settings.adverse` is its column."""
    name = table.field(settings.adverse[0], flag("amount")).name
    exclude = [parse_condition(text, table.names, flag("exclude")) for text in settings.exclude]
    check_marker_options(settings, table.names)
    option: WeightOption = "weight" if settings.weight else "survey_weight"
    weight = settings.weight or settings.survey_weight
    weights = [table.field(weight, flag(option)).name] if weight else []
    if name in weights:
        raise OptionError(flag(option) + f": '{name}' is the amount, so it cannot be a weight.")
    if not table.records:
        raise TableError(f"{table.label} has no rows.")
    with engine.scope():
        profiler = ColumnProfiler(
            engine,
            table,
            settings,
            [table.field(one, "") for one in (name, *weights, *(c.column for c in exclude))],
            compared={name, *weights, *(c.column for c in exclude if c.compares)},
        )
        values = profiler.common_values([condition.value for condition in exclude])
    columns = profiler.columns
    if not columns[name].format or columns[name].is_date:
        holds = "dates" if columns[name].is_date else "no numbers"
        raise TableError(flag("amount") + f": column '{name}' holds {holds}.")
    roles = Roles(
        columns | {name: replace(columns[name], bands=())},  # a band such as 30-40 is no amount
        adverse=(Match(name, name, bounds=(("<", 0.0),)),),  # until the mean is known
        exclude=tuple(resolve(c, columns[c.column], values[c.column], "exclude") for c in exclude),
        needs_number=True,
    )
    if weights:
        roles = weighted(engine, table, roles, weights[0], option)
    return Decision(roles, (), (), (), profiler.shapes[name].missing_n)


def _unread(engine: Engine, table: Table, roles: Roles) -> list[str]:
    """A note on the cells that are no number. If they are most, the column is refused."""
    column, name = roles.decision, roles.decision.field.name
    if column.format == "native":
        return []
    with engine.scope():
        found = engine.one(
            "amounts/reading.unread",
            rows=counted_rows(engine, table.rows, replace(roles, needs_number=False)),
            amount=row_number(column),
            written=row_text(column),
            is_filled=filled(column),
        )
    if not found.others:
        return []
    fault = f"'{name}' is no number in {counted(found.others, 'row')}, as with '{found.example}'."
    if found.others > found.numbers:
        raise TableError(flag("amount") + f": {fault} That is most of them.")
    return [f"{fault} If those amounts are high or low, the gaps are off."]


def _scaled(
    engine: Engine, table: Table, roles: Roles, worse: str, *, log: bool
) -> tuple[Roles, list[str]]:
    """With the amounts' scale, the worse side of their mean as adverse, and a note on any outlier."""
    name = roles.decision.field.name
    with engine.scope():
        rows = counted_rows(engine, table.rows, roles)
        found = engine.one("amounts/reading.extent", rows=rows, amount=row_number(roles.decision))
        if found.lowest is None:
            raise TableError(flag("amount") + f": no counted row has a number in '{name}'.")
        if log and found.not_positive:
            raise TableError(
                flag("log") + f" needs amounts above 0, but '{name}' is 0 or less in "
                f"{counted(found.not_positive, 'row')}. Leave them out with "
                + flag("exclude")
                + f" '{name}<=0', or do without "
                + flag("log")
                + "."
            )
        if max(-found.lowest, found.highest) > _LARGEST:
            raise TableError(flag("amount") + f": '{name}' holds a number beyond 10^100.")
        low, high = (math.log(x) if log else x for x in (found.lowest, found.highest))
        if high - low <= 1e-12 * abs(high):
            raise TableError(
                flag("amount") + f": '{name}' is {show_number(found.lowest)} in every counted "
                "row, so there is nothing to compare."
            )
        rough = Scale(log, low, high - low)
        score = amount_and_score(replace(roles, scale=rough))["score"]
        moments = engine.one("amounts/reading.moments", rows=rows, score=score)
    spread = rough.unit * math.sqrt(max(moments.mean_square - moments.mean**2, 1e-18))
    scale = Scale(log, rough.level(moments.mean), -spread if worse == "lower" else spread)
    # Rounded, so that an amount that equals the mean falls on the same side on every engine.
    split = rough.level(float(f"{moments.mean:.8g}") * (1 - 1e-7))
    bound = ("<" if worse == "lower" else ">=", math.exp(split) if log else split)
    rows_counted = found.weight if roles.weighting == "frequency" else found.records
    notes: list[str] = [
        f"One value of '{name}', {show_number(amount)}, makes most of its spread, and can hide any "
        "gap. If it is an error, use " + flag("exclude") + "."
        for amount, level in ((found.lowest, low), (found.highest, high))
        if LEAST_ROWS <= rows_counted < 2 * ((level - scale.centre) / spread) ** 2
    ]
    return replace(roles, adverse=(Match(name, name, bounds=(bound,)),), scale=scale), notes
