"""`bucketize`, or Anatomy: quasi-identifiers stay exact, and sensitive values change rows in a bucket."""

from collections.abc import Sequence

from dprevent.privacy.anonymous_table import Plan, Shown
from dprevent.privacy.generalize import part
from dprevent.privacy.method import Job
from dprevent.privacy.partition import Partition

__all__ = ["part", "plan"]


def plan(job: Job, parts: Sequence[Partition]) -> Plan:
    sensitive = {domain.name for domain in job.sensitive}
    columns = [Shown(field, group=int(field.name in sensitive)) for field in job.fields]
    return Plan(columns, parts[0], [])
