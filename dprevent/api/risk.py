"""`dprevent.risk`."""

from typing import Any

from dprevent.api.python_call import python_call
from dprevent.model.privacy import PrivacySettings, Protection
from dprevent.options.declarations import RiskOptions
from dprevent.options.gather import gather
from dprevent.outputs.plans import check_side_files
from dprevent.outputs.privacy_report import stage_privacy_report
from dprevent.outputs.writer import writing
from dprevent.privacy.domains import read_domains
from dprevent.privacy.exposure import classes_of, contributions, exposure, missed
from dprevent.privacy.notes import reading_notes
from dprevent.privacy.quasi_profiles import ColumnRoles
from dprevent.results.privacy import RiskResult
from dprevent.tables.session import session


@python_call(RiskOptions)
def risk(source: Any, **options: Any) -> RiskResult:
    """Measure k, l, t and the risk of re-identification of any table.

    A `k`, `l` or `t` is a threshold, and the result's `missed` lists those that are not met:

        risk("people.csv", quasi=["age", "zip"], sensitive="illness", k=10)
    """
    given = gather(options, RiskOptions)
    settings, protection = PrivacySettings.parse(given), Protection.parse(given, default_k=0)
    settings.check(protection)
    with session(given) as run, writing() as writer:
        opened = run.open(source, settings.wanted, None)
        check_side_files(run, opened)
        engine, table = run.engine, opened.flat
        roles = ColumnRoles.of(table, settings)
        engine.stages.begin("Counting classes")
        sensitive = list(
            read_domains(engine, table, settings, (), sensitive=roles.sensitive).values()
        )
        classes = classes_of(engine, table, roles.quasi, sensitive, fold=True)
        found = exposure(engine, classes, sensitive, protection)
        result = RiskResult(
            **vars(found),
            source=table.label,
            columns=tuple(contributions(engine, classes, roles.quasi, found.rows)),
            information_loss=None,
            suppressed=engine.one(
                "privacy/exposure.suppressed", classes=classes, keys=roles.quasi
            ).row_count,
            asked=str(protection.requirement),
            missed=tuple(missed(found, protection.requirement)),
            notes=(*table.notes, *reading_notes((), sensitive, protection.requirement)),
        )
        stage_privacy_report(run, writer, result)
        writer.commit()
        return result
