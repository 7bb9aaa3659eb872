"""`slice`: groups of related columns, each shuffled on its own within buckets.

One quasi-identifier, the companion, goes with the sensitive columns. Whoever knows it can pick out
a person's part of the bucket, and with `overlap` it even joins two groups. So each bucket is cut
again on the companion, into parts that meet l and t, and beside the sensitive values it shows
its part's label.
"""

from collections.abc import Sequence
from dataclasses import replace

from dprevent.model.privacy import Requirement
from dprevent.privacy import generalize
from dprevent.privacy.anonymous_table import Labels, Plan, Shown
from dprevent.privacy.domains import Domain
from dprevent.privacy.method import Job
from dprevent.privacy.partition import Partition, partition


def _quasi_in(job: Job, group: int) -> list[Domain]:
    names = {field.name for field in job.groups[group]}
    return [domain for domain in job.quasi if domain.name in names]


def part(job: Job, within: Partition | None, least_part: int) -> list[Partition]:
    (buckets,) = generalize.part(job, within, least_part)
    need = replace(job.protection.requirement, k=max(least_part, job.protection.column_k))
    return [buckets, partition(job.profiles, need, _quasi_in(job, -1), buckets)]


def plan(job: Job, parts: Sequence[Partition]) -> Plan:
    profiles, (buckets, bucket_parts), last = job.profiles, parts, len(job.groups) - 1
    columns = []
    for number, group in enumerate(job.groups):
        quasi, labels = _quasi_in(job, number), None
        if quasi and number == last:
            labels = Labels.of(profiles, bucket_parts, quasi)
        elif quasi and job.protection.column_k > 1:
            alike = partition(profiles, Requirement(job.protection.column_k), quasi)
            labels = Labels.of(profiles, alike, quasi)
        columns += [
            Shown(field, labels if labels and field.name in labels.losses else None, number)
            for field in group
            if field in job.fields
        ]
    columns.sort(key=lambda column: column.source.position)
    return Plan(columns, buckets, [c for c in columns if c.labels and c.group == last])
