"""Resolve the settings against a table, once."""

from collections.abc import Sequence
from dataclasses import replace

from dprevent.columns.bins import asked_bins
from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Engine, Row
from dprevent.errors import OptionError, flag
from dprevent.model import limits
from dprevent.model.columns import Column, Field, Match
from dprevent.model.layout import Layout
from dprevent.model.settings import Settings
from dprevent.model.terms import Reading, Terms, Vocabulary
from dprevent.tables.source import Table
from dprevent.terms.background import link, read_background
from dprevent.terms.counts import count_table
from dprevent.terms.decision import Decision
from dprevent.terms.groups import resolve_protected
from dprevent.terms.items import (
    default_length,
    estimate_contexts,
    find_items,
    lay_out,
)
from dprevent.terms.notes import notes_on
from dprevent.terms.restatements import find_restatements


def resolve_terms(
    engine: Engine,
    table: Table,
    settings: Settings,
    decision: Decision,
    outside: Table | None = None,
) -> Terms:
    """`outside` is the table of --background or --background-rules."""
    vocabulary = _without_contexts(engine, table, settings, decision)
    terms = count_table(engine, table, vocabulary)
    if not outside:
        terms = _with_contexts(engine, table, terms, _context_fields(table, vocabulary))
    elif settings.background is not None:
        people = read_background(engine, outside, settings, terms.rows)
        keys = list(filter(people.has_key, _context_fields(table, vocabulary)))
        terms = _with_contexts(engine, table, replace(terms, groups=people.groups), keys)
        terms = replace(terms, background=link(engine, table, terms, people))
    else:
        from dprevent.terms.given_rules import with_given_rules

        terms = with_given_rules(engine, table, terms, outside)
    return replace(terms, notes=(*table.notes, *notes_on(terms, decision)))


def terms_of_decision(
    engine: Engine, table: Table, settings: Settings, decision: Decision
) -> Terms:
    """Terms with no groups or contexts, for groups that are known only by probability."""
    terms = count_table(engine, table, _without_contexts(engine, table, settings, decision))
    return replace(terms, notes=(*table.notes, *notes_on(terms, decision)))


def _without_contexts(
    engine: Engine, table: Table, settings: Settings, decision: Decision
) -> Vocabulary:
    """The vocabulary as far as it goes before counting: items depend on the groups' support."""
    roles, named = decision.roles, frozenset[Match]()
    decided = Reading(
        roles.decision.field.name,
        "decision",
        missing=decision.missing,
        markers=roles.decision.shown_markers,
    )
    readings = {decided.column: decided}
    if roles.truth:
        truth = roles.columns[roles.truth[0].column]
        readings[truth.field.name] = Reading(truth.field.name, "truth", markers=truth.shown_markers)
    if settings.names_groups:
        protected = resolve_protected(engine, table, settings, roles)
        roles, named = protected.roles, protected.named
        readings |= {reading.column: reading for reading in protected.readings}
    for name, role in ((roles.weight, "weight"), (settings.key, "key")):
        if name:
            column = table.field(name, flag(role)).name
            readings.setdefault(column, Reading(column, role))
    every = tuple(readings.get(name, Reading(name, "ignored")) for name in table.names)
    return Vocabulary(settings, roles, named, Layout((), 0), every)


def _with_contexts(engine: Engine, table: Table, terms: Terms, fields: Sequence[Field]) -> Terms:
    settings, groups = terms.settings, terms.counted_groups
    if not fields:
        return terms
    names = [*table.names, *(text.partition("=")[0] for text in settings.bins if settings.outside)]
    asked = asked_bins(settings, names[::-1])
    legitimate = [table.field(name, flag("explained_by")).name for name in settings.explained_by]
    proxies = [table.field(name, flag("proxy")).name for name in settings.proxy]
    for name in set(legitimate).intersection(proxies):
        raise OptionError(
            f"'{name}' is given to both " + flag("explained_by") + " and " + flag("proxy") + "."
        )
    with engine.scope():
        profiler = ColumnProfiler(
            engine, table, settings, fields, roles=terms.roles, compared=asked
        )
        restating = {} if settings.all_findings else find_restatements(profiler, terms.roles)
        for name in restating.keys() & legitimate:
            raise OptionError(
                flag("explained_by")
                + f": '{name}' only restates '{restating[name]}', so it would explain any gap away."
            )
        kept = table.names if settings.context is not None else [*legitimate, *proxies]
        if terms.roles.scale:  # a column that is filled in only for the well paid is no outcome
            kept = [name for name in table.names if name in kept or name not in restating]
        items, read = find_items(profiler, groups, asked, kept=kept, restating=restating)
    wanted = default_length(len(items)) if settings.max_context is None else settings.max_context
    length = int(min(wanted, len(items)))
    if settings.max_context is not None or settings.min_support:
        share = min(group.support / max(group.rows, 1) for group in groups)
        if share <= 1:
            limits.check_contexts(estimate_contexts(items, share, length) / 2)
    readings = {reading.column: reading for reading in read}
    return replace(
        terms,
        roles=terms.roles.reading(profiler.columns),
        layout=lay_out(items, length, free=legitimate),
        readings=tuple(readings.get(reading.column, reading) for reading in terms.readings),
    )


def shapes_of(
    engine: Engine, table: Table, terms: Terms, fields: Sequence[Field]
) -> dict[str, Row]:
    """How some columns, read as text, go with this table's decisions."""
    if not fields:
        return {}
    with engine.scope():
        like = {field.name: Column(field, None) for field in fields}
        return ColumnProfiler(
            engine, table, terms.settings, fields, roles=terms.roles, like=like
        ).shapes


def _context_fields(table: Table, vocabulary: Vocabulary) -> list[Field]:
    settings = vocabulary.settings
    taken = {read.column: read for read in vocabulary.readings if read.role != "ignored"}
    ignored = {table.field(name, flag("ignore")) for name in settings.ignore}
    chosen = [table.field(name, flag("context")) for name in settings.context or ()]
    chosen += [table.field(name, flag("explained_by")) for name in settings.explained_by]
    chosen += [table.field(name, flag("proxy")) for name in settings.proxy]
    for field in chosen:
        if all(other.name in taken for other in chosen):
            raise OptionError(
                f"'{field.name}' is the {taken[field.name].role} column, so it cannot be a context."
            )
    if settings.context is None:
        chosen = [field for field in table.fields if field.name not in taken]
    return [
        field for field in dict.fromkeys(chosen) if field not in ignored and field.name not in taken
    ]
