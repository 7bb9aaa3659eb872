"""Run a method, and measure what it made."""

from dataclasses import dataclass

from dprevent.errors import DpreventError
from dprevent.model.privacy import PrivacySettings, Protection
from dprevent.privacy import bucketize, generalize, slicing
from dprevent.privacy.anonymous_table import AnonymousTable, Labels, Plan
from dprevent.privacy.column_groups import column_groups
from dprevent.privacy.domains import Domain, read_domains
from dprevent.privacy.exposure import classes_of, exposure, missed
from dprevent.privacy.method import Job, Method
from dprevent.privacy.quasi_profiles import ColumnRoles, QuasiProfiles
from dprevent.results.privacy import ColumnLoss, Exposure

METHODS: dict[str, Method] = {"generalize": generalize, "bucketize": bucketize, "slice": slicing}


def job_for(profiles: QuasiProfiles, settings: PrivacySettings, protection: Protection) -> Job:
    """The job that publishes every column that has a role."""
    groups = column_groups(profiles, settings, protection) if protection.method == "slice" else ()
    return Job(profiles, protection, ColumnRoles.of(profiles.table, settings).fields, groups)


def verify(job: Job, anonymous: AnonymousTable, settings: PrivacySettings) -> Exposure:
    """The guarantee, measured on the published cells alone. A miss is an error."""
    engine, table = job.profiles.engine, anonymous.table
    with engine.scope():
        fields = [table.field(domain.name, "") for domain in job.sensitive]
        words = [table.field(domain.name, "") for domain in job.sensitive if not domain.numbers]
        formats = settings.without_columns()
        sensitive = list(
            read_domains(engine, table, formats, (), sensitive=fields, as_text=words).values()
        )
        keys = [*filter(None, [anonymous.bucket]), *map(anonymous.field, anonymous.plan.key)]
        classes = parts = classes_of(engine, table, keys, sensitive, fold=False)
        if anonymous.bucket and anonymous.plan.key:
            classes = classes_of(engine, table, [anonymous.bucket], (), fold=False)
        found = exposure(engine, classes, sensitive, job.protection, parts)
    misses = missed(found, job.protection.requirement)
    if found.rows != (rows := job.profiles.table.records):
        misses.append(f"it has {found.rows:,} of the {rows:,} rows")
    if misses:
        raise DpreventError(
            f"The anonymous table failed its check ({'; '.join(misses)}), so nothing was written. "
            "Did the source change during the run?"
        )
    return found


@dataclass(frozen=True)
class Loss:
    columns: tuple[ColumnLoss, ...]
    suppressed: int

    @property
    def mean(self) -> float:
        return sum(column.loss for column in self.columns) / max(len(self.columns), 1)

    @classmethod
    def of(cls, job: Job, plan: Plan) -> "Loss":
        """A column that shows twice counts where it is finer."""
        columns = []
        for domain in job.quasi:
            shown = (c.labels for c in plan.columns if c.source.name == domain.name)
            loss = min(labels.losses[domain.name] if labels else 0 for labels in shown)
            columns.append(ColumnLoss(domain.name, _kind(domain), loss))
        labels = None if plan.shuffled or not plan.key else plan.key[0].labels
        return cls(tuple(columns), labels.suppressed if labels else 0)


def bucket_loss(job: Job, plan: Plan) -> float | None:
    if not plan.shuffled:
        return None
    losses = Labels.of(job.profiles, plan.classes, job.quasi).losses
    return sum(losses.values()) / len(losses)


def _kind(domain: Domain) -> str:
    if domain.levels:
        return "hierarchy"
    return "date" if domain.is_date else "number" if domain.numbers else "category"
