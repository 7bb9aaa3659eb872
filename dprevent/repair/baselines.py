"""The whole-group baselines of Kamiran and Calders. They promise nothing about contexts.

Each brings every combination of the protected conditions to the adverse rate of the whole table.
With one protected group, that is the published method.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from dprevent.engines.base import Relation
from dprevent.errors import OptionError, flag
from dprevent.findings.proxies import find_proxies
from dprevent.model.columns import Column, Field
from dprevent.repair.candidates import Candidates, Reason
from dprevent.repair.method import Job, Repair, Reshaped
from dprevent.terms.groups import count_by_group_bits
from dprevent.text import counted, fold, listed

_STRATUM = {"group_bits": "bigint", "adverse": "integer"}


@dataclass(frozen=True)
class _Stratum:
    """The rows of one combination of protected conditions with one decision."""

    group_bits: int
    adverse: int
    rows: int
    expected: Fraction  # if the decision were independent of that

    @property
    def surplus(self) -> int:
        return round(self.rows - self.expected)


def _strata(job: Job) -> Iterator[_Stratum]:
    audit, terms = job.audit, job.audit.terms
    rate = Fraction(terms.adverse, terms.rows)
    for count in sorted(
        count_by_group_bits(audit.engine, audit.table, terms.roles), key=lambda c: c.group_bits
    ):
        yield _Stratum(count.group_bits, 1, count.c, count.n * rate)
        yield _Stratum(count.group_bits, 0, count.n - count.c, count.n * (1 - rate))


def _borderline(
    candidates: Candidates, quotas: list[tuple[int, int, int, int]]
) -> tuple[Relation, Relation]:
    """The units, and the picks that fill each quota of group bits, adverse, amount and rule_id."""
    engine = candidates.audit.engine
    units = candidates.queue(weights=None, grain=1)
    loaded = engine.load(_STRATUM | {"amount": "bigint", "rule_id": "integer"}, quotas)
    return units, engine.table("repair/baselines.borderline", units=units, quotas=loaded)


def massage(job: Job) -> Repair:
    candidates = Candidates.of(job)
    quotas = [
        (s.group_bits, s.adverse, s.surplus, s.adverse) for s in _strata(job) if s.surplus > 0
    ]
    units, picks = _borderline(candidates, quotas)
    reasons = [
        Reason(1, "favoured more often than the whole table", [candidates.decide(job.adverse)]),
        Reason(1, "adverse more often than the whole table", [candidates.decide(job.favourable)]),
    ]
    return Repair(candidates.changes(units, [picks], reasons))


def resample(job: Job) -> Reshaped:
    audit, candidates = job.audit, Candidates.of(job)
    engine, plans = audit.engine, {}
    for stratum in _strata(job):
        if stratum.rows:  # copies of every row, and one more or less of so many borderline rows
            rounds, rest = divmod(-stratum.surplus, stratum.rows)
            plans[stratum] = (
                (1, -1, stratum.surplus) if stratum.surplus > 0 else (1 + rounds, 1, rest)
            )
    units, picks = _borderline(
        candidates, [(s.group_bits, s.adverse, plan[2], 0) for s, plan in plans.items()]
    )
    rows = engine.table(
        "repair/baselines.resampled",
        source=audit.table.rows,
        rows=candidates.rows,
        quotas=engine.load(
            _STRATUM | {"copies": "bigint", "change": "integer"},
            [(s.group_bits, s.adverse, *plan[:2]) for s, plan in plans.items()],
        ),
        chosen=candidates.chosen(units, picks),
        numbers=engine.load(
            {"copy": "bigint"}, [(n + 1,) for n in range(max(p[0] for p in plans.values()) + 1)]
        ),
    )
    dropped = sum(max(stratum.surplus, 0) for stratum in plans)
    added = sum(max(-stratum.surplus, 0) for stratum in plans)
    table = replace(audit.table, rows=rows, records=rows.rows)
    note = f"Dropped {counted(dropped, 'row')} and added {added:,} copies."
    return Reshaped(table, table, audit.terms, dropped + added, dropped * len(table.fields), note)


def reweigh(job: Job) -> Reshaped:
    audit, terms = job.audit, job.audit.terms
    weights = audit.engine.load(
        _STRATUM | {"factor": "double"},
        [(s.group_bits, s.adverse, float(s.expected / s.rows)) for s in _strata(job) if s.rows],
    )
    name = "weight"
    while name in map(fold, audit.table.names):
        name = f"sample_{name}"
    field = Field(name, len(audit.table.fields), "number", "DOUBLE", name)
    rows = audit.engine.view(
        "repair/baselines.reweighed",
        source=audit.table.rows,
        position=field.position,
        rows=audit.rows,
        weights=weights,
    )
    table = replace(audit.table, fields=(*audit.table.fields, field), rows=rows)
    roles = replace(
        terms.roles.reading({name: Column(field, "native")}), weight=name, survey_scale=10**6
    )
    note = (
        f"Added the column '{name}'. Audit the result with " + flag("survey_weight") + f" {name}."
    )
    return Reshaped(
        table,
        table,
        replace(terms, roles=roles, settings=replace(terms.settings, survey_weight=name)),
        0,
        0,
        note,
    )


def suppress(job: Job) -> Reshaped:
    audit, source = job.audit, job.audit.table
    proxies = {proxy.column for proxy in find_proxies(audit)}
    gone = [
        f
        for f in source.fields
        if f.name in proxies or f.name in audit.terms.with_role("protected")
    ]
    if not gone:
        raise OptionError("suppress found no protected column and no strong proxy to drop.")
    kept = [field for field in source.fields if field not in gone]
    blank = [field for field in gone if field.name in proxies]
    written = audit.engine.view(
        "repair/baselines.projected", source=source.rows, fields=kept, blank=()
    )
    audited = audit.engine.view(
        "repair/baselines.projected", source=source.rows, fields=source.fields, blank=blank
    )
    return Reshaped(
        replace(
            source, fields=tuple(replace(f, position=n) for n, f in enumerate(kept)), rows=written
        ),
        replace(source, rows=audited),
        audit.terms,
        changed=0,
        cells=len(gone) * source.records,
        note=f"Dropped {listed(field.name for field in gone)}. The decisions are as they were, so the "
        "audit afterwards still goes by who is in each group.",
    )
