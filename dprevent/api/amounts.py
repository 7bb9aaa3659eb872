"""`dprevent.audit`, of an amount."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dprevent.amounts.assess import assess_amounts
from dprevent.amounts.flat import rows_of_means
from dprevent.amounts.reading import resolve_amount_terms
from dprevent.api.frames import records_frame
from dprevent.api.python_call import keeping_frames
from dprevent.findings.audit import run_audit
from dprevent.findings.impact.strata import resolve_strata
from dprevent.model.amounts import AmountSettings
from dprevent.model.settings import Settings
from dprevent.options.gather import save_config
from dprevent.outputs.plans import check_side_files
from dprevent.outputs.writer import Writer, writing
from dprevent.results.amounts import AmountCause, AmountResult
from dprevent.tables.export import MARKED, export
from dprevent.tables.session import Session, session
from dprevent.tables.source import Source
from dprevent.terms.medians import with_medians


def audit_amount(source: Any, given: Mapping[str, Any], asked: AmountSettings) -> AmountResult:
    # The amount stands where the decision does, and --alpha is not the threshold of any rule.
    shared = {name: value for name, value in given.items() if name != "alpha"}
    settings = Settings.parse(shared | {"adverse": asked.column})
    with session(given) as run, writing() as writer:
        opened = run.open(source, settings.wanted, settings.key)
        check_side_files(run, opened)
        engine, table = run.engine, opened.flat
        numbered = replace(
            settings, adverse=(f"{asked.column}>=0",)
        )  # any row with a number counts
        settings = replace(with_medians(engine, table, numbered), adverse=settings.adverse)
        terms, strata = resolve_amount_terms(engine, table, settings, asked), None
        if "by" in given:
            terms, strata = resolve_strata(engine, table, terms, given["by"])
        result = assess_amounts(run_audit(engine, table, terms), asked.threshold, strata)
        result = _with_frames(run, replace(result, split_by=given.get("by")))
        _stage_files(run, writer, opened, result)
        writer.commit()
        return result


def _with_frames(run: Session, result: AmountResult) -> AmountResult:
    if not keeping_frames.get():
        return result
    means = rows_of_means(run.files, result)
    frames = {
        "causes": records_frame(result.causes, AmountCause),
        "impact": run.files.arrow("engines/relations.everything", relation=means),
    }
    return replace(result, frames=frames)


def _stage_files(run: Session, writer: Writer, source: Source, result: AmountResult) -> None:
    if path := run.options.get("impact"):
        export(run.files, rows_of_means(run.files, result), writer.stage(path), path, inert=MARKED)
    if path := run.options.get("save_config"):
        save_config(run.options, result.settings, writer.stage(path))
    if path := run.options.get("report"):
        from dprevent.report.html import amount_page

        fingerprints = {source.table.label: source.identity()}
        page = amount_page(result, fingerprints, run.engine.stages.seconds())
        writer.stage(path).write_text(page, encoding="utf-8")
