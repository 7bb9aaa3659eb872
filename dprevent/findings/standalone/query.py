"""The audit as one SQL query, for a dbt test or a DBA.

It has its own way from rows to counts. From there on it is made of the audit's own steps.
"""

import itertools
import re

from dprevent.columns.rows import counted_rows_sql
from dprevent.engines.templates import render
from dprevent.engines.transpile import transpile
from dprevent.errors import OptionError, flag
from dprevent.findings.standalone import QUERY_HEADING
from dprevent.findings.standalone.four_fifths import four_fifths_steps
from dprevent.findings.standalone.labels import Labelling
from dprevent.findings.standard import LABELS, Standard, counts_taken_from
from dprevent.model.terms import Terms
from dprevent.tables.script import PLACEHOLDER, with_table
from dprevent.tables.source import Table

_DEFAULT_SCOPE = (
    "-- It also returns each group that fails the four-fifths rule. It looks for no causes,\n"
    "-- so `dprevent audit` can fail a table that passes here.\n"
)


def standalone_query(
    table: Table, terms: Terms, name: str, *, verbatim: str | None, dialect: str
) -> str:
    """`name` is the table's, quoted. `verbatim` is the user's own SQL for it, which overrides that.

    Thresholds and bins are fixed; values and groups are found as it runs.
    """
    if terms.background or terms.settings.explained_by:
        raise OptionError(
            flag("sql")
            + " cannot export an audit with a background or "
            + flag("explained_by")
            + "."
        )
    labelling = Labelling.of(table, terms)
    steps = _steps(table, terms, labelling, PLACEHOLDER if verbatim else name)
    if terms.settings.impact_counts:
        steps |= four_fifths_steps(terms, labelling)
    tables = ",\n\n".join(_as_cte(name, _readable(sql, dialect)) for name, sql in steps.items())
    last = _readable(
        render("findings/standalone/result.findings", four_fifths=terms.settings.impact_counts),
        dialect,
    )
    query = f"WITH\n{tables}\n\n{last}"
    if verbatim and "{{" in verbatim:  # a dbt expression: shield everything else from dbt's Jinja
        if "endraw" in query:
            raise OptionError(
                flag("sql") + ": a name or value holds 'endraw', which dbt would act on."
            )
        verbatim = "{% endraw %}" + verbatim + "{% raw %}"
        query = "{% raw %}\n" + query + "\n{% endraw %}"
    scope = _DEFAULT_SCOPE if terms.settings.default_standard else ""
    return QUERY_HEADING + scope + with_table(query, dialect, verbatim) + "\n"


def _readable(sql: str, dialect: str) -> str:
    return transpile(sql, dialect, pretty=True)


def _as_cte(name: str, sql: str) -> str:
    """With the step's purpose above its name."""
    purpose, select = re.split(r"(?m)^(?!--)", sql, maxsplit=1)
    return f"{purpose}{name} AS (\n{select}\n)"


def _steps(table: Table, terms: Terms, labelling: Labelling, name: str) -> dict[str, str]:
    support = terms.settings.min_support
    contexts, counts = labelling.contexts, terms.roles.counts
    words = range(max(len(contexts), 1))
    shared = {
        "contexts": contexts,
        "slots": labelling.slots,
        "words": words,
        "counts": counts,
        "max_length": terms.layout.max_length,
        "notation": LABELS,
        "standard": Standard.of(terms.settings),
    }

    def step(template: str, **parameters: object) -> str:
        return render(template, **(shared | parameters))

    paths = {field.position: field.path for field in table.fields}
    steps = {
        "source": step("findings/standalone/items.source", table=name, paths=paths),
        "decisions": counted_rows_sql("source", labelling.roles),
        "profiles": step("findings/standalone/items.profiles", weighting=terms.roles.weighting),
        "itemized": step("findings/standalone/items.itemized"),
        "members": step(
            "findings/standalone/items.members",
            combinations=_combinations(labelling, terms),
            support=support.number if support else None,
            support_is_share=bool(support and support.is_share),
        ),
        "state_0": step("findings/standalone/sweep.start"),
    }
    swept = {column.name: place for place, column in enumerate(terms.layout.columns)}
    order = sorted(range(len(contexts)), key=lambda word: swept.get(contexts[word].column, -1))
    for done, word in enumerate(order):
        steps[f"state_{done + 1}"] = step(
            "findings/standalone/sweep.step",
            state=f"state_{done}",
            word=word,
            decided=order[: done + 1],
        )
    return steps | {
        "rules": step(
            "findings/rules",
            counts=f"state_{len(order)}",
            summed=counts,
            taken_from=counts_taken_from(counts),
            members="members",
        ),
        "findings": step("findings/findings", rules="rules"),
        "described": step(
            "findings/described",
            findings="findings",
            groups=None,
            labels=words,
            has_explained=False,
            claims=(),
            leading=False,
        ),
        "problems": step("findings/standalone/result.problems", required=labelling.required),
    }


def _combinations(labelling: Labelling, terms: Terms) -> list[tuple[list[int], int]]:
    """Each kind of group: its slots, at most one of each column, and its barring bits."""
    slots = labelling.slots
    by_column = itertools.groupby(range(len(slots)), key=lambda n: slots[n].column)
    return [
        (picked, terms.roles.barring([slots[n].column for n in picked]))
        for choice in itertools.product(*([None, *own] for _, own in by_column))
        if (picked := [n for n in choice if n is not None])
    ]
