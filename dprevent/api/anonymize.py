"""`dprevent.anonymize`."""

import os
from dataclasses import replace
from typing import Any

from dprevent.api.python_call import python_call
from dprevent.errors import OptionError, flag
from dprevent.model.privacy import PrivacySettings, Protection
from dprevent.options.declarations import AnonymizeOptions
from dprevent.options.gather import gather
from dprevent.outputs.plans import plan_new_table
from dprevent.outputs.privacy_report import stage_privacy_report
from dprevent.outputs.writer import writing
from dprevent.privacy.anonymous_table import in_secret_order, lay_out
from dprevent.privacy.feasible import check_feasible
from dprevent.privacy.keys import derive, read_secret
from dprevent.privacy.notes import guarantee_notes, reading_notes
from dprevent.privacy.quasi_profiles import QuasiProfiles
from dprevent.privacy.run import METHODS, Loss, bucket_loss, job_for, verify
from dprevent.results.privacy import AnonymizeResult
from dprevent.tables.session import names_new_tables, session


@python_call(AnonymizeOptions)
def anonymize(source: Any, **options: Any) -> AnonymizeResult:
    """Write a table that meets k, l and t. Columns that are given no role are left out.

    The keywords are the options of `dprevent anonymize`. A data frame needs no `output`:

        anonymize(frame, quasi=["age", "zip"], sensitive="illness", k=10, l=2).table
    """
    given = gather(options, AnonymizeOptions)
    settings, protection = PrivacySettings.parse(given), Protection.parse(given)
    settings.check(protection)
    if "diversity" in given and "l" not in given:
        raise OptionError(flag("diversity") + " needs " + flag("l") + ".")
    if "output" not in given and isinstance(source, str | os.PathLike):
        raise OptionError("Say where the anonymous table goes with " + flag("o") + ".")
    with session(given, write=names_new_tables(given)) as run, writing() as writer:
        secret = read_secret(given.get("secret"))
        opened = run.open(source, settings.wanted, None)
        destination = plan_new_table(run, opened)
        engine, need, method = run.engine, protection.requirement, METHODS[protection.method]
        profiles = QuasiProfiles.of(engine, opened.flat, settings, need)
        check_feasible(profiles, need)
        if protection.column_k > opened.flat.records:
            raise OptionError(
                flag("column_k") + f" must be {opened.flat.records:,}, the rows, or less."
            )
        engine.stages.begin("Partitioning")
        job = job_for(profiles, settings, protection)
        plan = method.plan(job, method.part(job, None, 1))
        engine.stages.begin("Laying out the table")
        keys = engine.load_keys(shuffle=derive(secret, "shuffle").hex()[:32])
        anonymous = lay_out(profiles, opened.flat, plan, keys)
        engine.stages.begin("Checking the guarantee")
        found, loss = verify(job, anonymous, settings), Loss.of(job, plan)
        result = AnonymizeResult(
            **vars(found),
            source=opened.flat.label,
            method=protection.method,
            asked=str(need),
            information_loss=loss.mean,
            suppressed=loss.suppressed,
            columns=loss.columns,
            column_groups=anonymous.column_groups,
            bucket_loss=bucket_loss(job, plan),
            left_out=tuple(f.name for f in opened.flat.fields if f not in job.fields),
            unique_rows_before=engine.one(
                "privacy/profiles.unique", profiles=profiles.relation
            ).row_count,
            average_risk_before=profiles.relation.rows / found.rows,
            written=(),
            notes=(
                *opened.flat.notes,
                *reading_notes(job.quasi, job.sensitive, need),
                *guarantee_notes(found, need),
            ),
        )
        stage_privacy_report(run, writer, result)
        engine.stages.begin("Writing")
        kept = {anonymous.field(c).title: c.source for c in plan.columns if not c.labels}
        delivered = writer.write_new_table(
            destination, in_secret_order(engine, anonymous, keys), kept
        )
        return replace(result, written=delivered.names, table=delivered.frame)
