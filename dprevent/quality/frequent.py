"""The frequent rules of the whole table, for either decision, whose loss a repair should limit."""

from dataclasses import dataclass, replace

from dprevent.columns.profiler import ColumnProfiler
from dprevent.columns.rows import counted_rows
from dprevent.counting.choose import added_up, count_frequent, recounter
from dprevent.engines.base import Engine, Relation
from dprevent.errors import LimitError
from dprevent.findings.audit import Audit
from dprevent.findings.standard import Standard
from dprevent.model.layout import Layout
from dprevent.model.terms import Roles, Terms, everyone
from dprevent.options.parsing import Amount
from dprevent.tables.source import Table
from dprevent.terms.groups import load_members
from dprevent.terms.items import Items, estimate_contexts, find_items, lay_out
from dprevent.terms.profiles import count_profiles

_MOST_PREMISES = 50_000  # as estimated: past this, rules are counted to a shorter length


@dataclass(frozen=True)
class FrequentRules:
    roles: Roles
    layout: Layout  # context columns, and protected columns that do not count towards the length
    support: int
    counts: Relation
    rules: Relation


def frequent_rules(audit: Audit) -> FrequentRules:
    engine, table, terms = audit.engine, audit.table, audit.terms
    least = terms.settings.min_support or Amount.parse("min_support", "2%")
    support = max(1, int(-(-least.of(terms.rows) // 1)))
    protected = terms.with_role("protected")
    roles = replace(terms.roles, protected=(), reference=(), control_columns=())
    if roles.survey_scale:
        roles = replace(roles, weight=None, survey_scale=0)
    fields = [table.field(name, "") for name in terms.with_role("context") + protected]
    cuts = {reading.column: ",".join(reading.cuts) for reading in terms.readings if reading.cuts}
    items: list[Items] = []
    if fields:
        with engine.scope():
            profiler = ColumnProfiler(
                engine, table, terms.settings, fields, roles=roles, compared=cuts
            )
            items, _ = find_items(profiler, [everyone(terms.rows, support)], cuts, kept=table.names)
        roles = roles.reading(profiler.columns)
    length = terms.layout.max_length
    contexts = [column for column in items if column.name not in protected]
    while length > 1 and estimate_contexts(contexts, support / terms.rows, length) > _MOST_PREMISES:
        length -= 1
    while True:
        try:
            return _counted(
                engine, table, terms, roles, lay_out(items, length, free=protected), support
            )
        except LimitError:
            if not length:
                raise
            length //= 2


def _counted(
    engine: Engine, table: Table, terms: Terms, roles: Roles, layout: Layout, support: int
) -> FrequentRules:
    with engine.scope() as keep:
        rows = counted_rows(engine, table.rows, roles)
        profiles = count_profiles(engine, rows, roles, layout)
        members = load_members(engine, profiles, [everyone(terms.rows, support)])
        counts = count_frequent(engine, profiles, layout, ("n", "c"), members, 2 * terms.rows)
        rules = _frequent(engine, counts, terms, layout, support)
        keep += [counts, rules]
    return FrequentRules(roles, layout, support, counts, rules)


def counted_in(frequent: FrequentRules, audit: Audit, roles: Roles | None = None) -> Relation:
    """The frequent rules of another table, which `roles` read if not those of `frequent`."""
    roles = roles or frequent.roles
    return _counted(
        audit.engine, audit.table, audit.terms, roles, frequent.layout, frequent.support
    ).rules


def after_flips(frequent: FrequentRules, before: Audit, changed: Relation) -> Relation:
    """The frequent rules once the decisions of some rows are turned around. Only those are swept."""
    engine, roles, layout = before.engine, frequent.roles, frequent.layout
    rows = counted_rows(engine, before.table.rows, roles)
    rows = engine.view("quality/frequent.changed_rows", rows=rows, changed=changed)
    profiles = count_profiles(engine, rows, roles, layout)
    flipped = engine.view("quality/frequent.flipped", profiles=profiles, words=layout.words)
    change = recounter(engine, frequent.counts, layout, before.terms.rows)(flipped)
    counts = added_up(engine, [frequent.counts, change], layout)
    return _frequent(engine, counts, before.terms, layout, frequent.support)


def _frequent(
    engine: Engine, counts: Relation, terms: Terms, layout: Layout, support: int
) -> Relation:
    return engine.table(
        "quality/frequent.rules",
        counts=counts,
        words=layout.words,
        standard=Standard.of(terms.settings),
        support=support,
    )
