"""`generalize`: every row shows its class's range or set in each quasi-identifier."""

from collections.abc import Sequence

from dprevent.privacy.anonymous_table import Labels, Plan, Shown
from dprevent.privacy.method import Job
from dprevent.privacy.partition import Partition, partition


def part(job: Job, within: Partition | None, least_part: int) -> list[Partition]:
    return [partition(job.profiles, job.protection.requirement, job.quasi, within)]


def plan(job: Job, parts: Sequence[Partition]) -> Plan:
    labels = Labels.of(job.profiles, parts[0], job.quasi)
    columns = [
        Shown(field, labels if field.name in labels.losses else None) for field in job.fields
    ]
    return Plan(columns, parts[0], [column for column in columns if column.labels])
