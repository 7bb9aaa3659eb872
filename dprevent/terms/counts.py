"""Count a table on a vocabulary, whether it was resolved on that table or on another."""

from dataclasses import fields, replace

from dprevent.engines.base import Engine
from dprevent.errors import OptionError, TableError
from dprevent.model.terms import Terms, Vocabulary
from dprevent.tables.source import Table
from dprevent.terms.decision import WeightOption, weighted
from dprevent.terms.groups import count_by_group_bits, make_groups
from dprevent.terms.notes import left_out_notes
from dprevent.terms.rebind import rebind
from dprevent.text import listed


def count_table(engine: Engine, table: Table, vocabulary: Vocabulary) -> Terms:
    """The vocabulary's roles must read this table. A background supplies its groups afterwards."""
    roles, settings = vocabulary.roles, vocabulary.settings
    counts = count_by_group_bits(engine, table, roles)
    rows, adverse = sum(count.n for count in counts), sum(count.c for count in counts)
    if adverse in (0, rows):
        row = "row with a known truth" if roles.truth else "row"
        raise TableError(
            f"The decision '{roles.decision.field.name}' has only one value: "
            f"{'every' if adverse else 'no'} counted {row} meets "
            f"{listed(match.label for match in roles.adverse)}, so there is nothing to compare."
        )
    return Terms(
        **{field.name: getattr(vocabulary, field.name) for field in fields(Vocabulary)},
        rows=rows,
        adverse=adverse,
        left_out=table.records - sum(count.records for count in counts),
        groups=make_groups(counts, roles, vocabulary.named, settings)
        if settings.names_groups
        else (),
    )


def count_other_table(engine: Engine, table: Table, vocabulary: Vocabulary) -> Terms:
    """The terms on which to judge another table, such as a later period.

    It keeps the items, bins and protected conditions, though it may order its columns and spell its
    values differently. Its groups get their own sizes, support and ids: match them by label.
    """
    if vocabulary.background:
        raise OptionError("A background is matched with one table, and cannot serve another.")
    settings = vocabulary.settings
    roles = rebind(engine, table, settings, vocabulary.roles, vocabulary.layout)
    if name := roles.weight:
        option: WeightOption = "weight" if settings.weight else "survey_weight"
        roles = weighted(engine, table, replace(roles, weight=None, survey_scale=0), name, option)
    terms = count_table(engine, table, replace(vocabulary, roles=roles))
    return replace(terms, notes=(*table.notes, *left_out_notes(terms, "no decision")))
