"""`dprevent.audit`."""

from dataclasses import replace
from typing import Any

from dprevent.api.frames import with_frames
from dprevent.api.python_call import python_call
from dprevent.causes.assess import assess
from dprevent.causes.errors import assess_errors
from dprevent.findings.audit import run_audit
from dprevent.findings.impact.strata import resolve_strata
from dprevent.model.amounts import AmountSettings
from dprevent.model.settings import Settings
from dprevent.options.declarations import AuditOptions
from dprevent.options.gather import gather
from dprevent.options.parsing import texts
from dprevent.outputs.plans import check_side_files
from dprevent.outputs.side_files import stage_query, stage_report, stage_side_files
from dprevent.outputs.writer import writing
from dprevent.results.audits import AuditResult
from dprevent.tables.session import session
from dprevent.terms.decision import resolve_decision
from dprevent.terms.medians import with_medians
from dprevent.terms.resolve import resolve_terms


@python_call(AuditOptions)
def audit(source: Any, **options: Any) -> AuditResult:
    """Find direct and indirect discrimination in a table of decisions.

    `source` is a CSV or Parquet file, a folder or glob of Parquet files, or, with `database` or
    `con`, a table's name. The keywords are the options of `dprevent audit`:

        audit("loans.csv", adverse="loan=refused", protected=["sex=F", "age>=60"])
    """
    given = gather(options, AuditOptions)
    if amount := AmountSettings.parse(given):
        from dprevent.api.amounts import audit_amount  # which loads numpy

        return audit_amount(source, given, amount)
    settings = Settings.parse(given)
    with session(given) as run, writing() as writer:
        opened = run.open(source, settings.wanted, settings.key)
        check_side_files(run, opened)
        engine, table = run.engine, opened.flat
        settings = with_medians(engine, table, settings)
        decision = resolve_decision(engine, table, settings)
        if columns := texts(given.get("protected_probability")):
            from dprevent.findings.probable.audit import audit_by_probability

            estimated = audit_by_probability(
                engine, table, settings, decision, columns, given.get("by")
            )
            stage_side_files(run, writer, None, estimated)
            stage_report(run, writer, estimated, [opened], [])
            writer.commit()
            return with_frames(run, estimated, None)
        terms = resolve_terms(engine, table, settings, decision, run.outside(settings))
        strata = None
        if "by" in given:
            terms, strata = resolve_strata(engine, table, terms, given["by"])
        if settings.truth:
            assessed = assess_errors(engine, table, terms, strata)
        else:
            assessed = assess(run_audit(engine, table, terms), strata)
        found = assessed.audit
        result = replace(assessed.result, split_by=given.get("by"))
        if terms.background:
            from dprevent.findings.probable.areas import with_area_estimates

            result = with_area_estimates(result, found)
        result = with_frames(run, result, found)
        stage_side_files(run, writer, found, result)
        stage_query(run, writer, opened, found)
        stage_report(run, writer, result, [opened], [found])
        writer.commit()
        return result
