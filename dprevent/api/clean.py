"""`dprevent.clean`."""

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dprevent.api.frames import change_frames, with_frames
from dprevent.api.python_call import python_call
from dprevent.causes.assess import assess
from dprevent.errors import OptionError, flag
from dprevent.findings.audit import run_audit
from dprevent.model.settings import RepairSettings, Settings
from dprevent.options.declarations import CleanOptions
from dprevent.options.gather import gather
from dprevent.options.parsing import texts
from dprevent.outputs.plans import plan_repair
from dprevent.outputs.side_files import stage_report, stage_side_files
from dprevent.outputs.writer import writing
from dprevent.quality.causes import cause_outcomes
from dprevent.repair.method import Job
from dprevent.repair.run import METHODS, run_repair
from dprevent.repair.values import favourable_value
from dprevent.results.audits import AuditResult
from dprevent.results.repairs import CleanResult, verdict_after
from dprevent.tables.session import names_new_tables, session
from dprevent.tables.source import Edits
from dprevent.tables.structs import as_stored
from dprevent.terms.decision import resolve_decision
from dprevent.terms.medians import with_medians
from dprevent.terms.resolve import resolve_terms
from dprevent.text import counted


@python_call(CleanOptions)
def clean(source: Any, **options: Any) -> CleanResult:
    """Give back the decisions that the causes took, so that an audit finds nothing.

    Takes the keywords of `audit`, and one of `output`, `in_place` and `dry_run`:

        clean("loans.csv", adverse="loan=refused", protected="sex=F", output="clean.csv")
    """
    given = gather(options, CleanOptions)
    settings, how = Settings.parse(given), RepairSettings.parse(given)
    _check(given, settings, how, is_frame=not isinstance(source, str | os.PathLike))
    in_place = given.get("in_place", False)
    with session(given, write=in_place or names_new_tables(given)) as run, writing() as writer:
        opened = run.open(source, settings.wanted, settings.key)
        plan = plan_repair(run, opened, reshapes=METHODS[how.method].reshapes)
        engine, table = run.engine, opened.flat
        settings = with_medians(engine, table, settings)
        decision = resolve_decision(engine, table, settings, texts(how.change_to))
        terms = resolve_terms(engine, table, settings, decision, run.outside(settings))
        if METHODS[how.method].grants:
            favourable_value(decision, how.change_to)  # fail now, and not on the day it matters
        assessed = assess(run_audit(engine, table, terms))
        found = assessed.audit
        outcome = run_repair(Job(found, how, decision, assessed))
        before, after = (
            with_frames(run, one.result, one.audit) for one in (assessed, outcome.after)
        )
        limited = "max_changes" in given or not METHODS[how.method].reshapes
        refused = _refusal(outcome.changed if limited else 0, how, before, after, in_place=in_place)
        result = CleanResult(
            method=how.method,
            changed=outcome.changed,
            lower_bound=outcome.lower_bound,
            quality=outcome.quality,
            unfinished=outcome.unfinished,
            causes=cause_outcomes(assessed, outcome.after),
            values=outcome.values,
            granted=dict(outcome.granted),
            choice=outcome.choice,
            before=before,
            after=after,
            table_written=not refused and not given.get("dry_run"),
            written=(),
            refused=refused,
            notes=(*before.notes, *outcome.notes),
            frames=before.frames,
        )
        if refused:
            return result
        changes = outcome.result.changes if isinstance(outcome.result, Edits) else None
        stage_side_files(run, writer, found, before)
        stage_report(run, writer, result, [opened], [found, outcome.after.audit], changes)
        engine.stages.begin("Writing")
        repaired = as_stored(engine, outcome.result, table, opened.table)
        frames = {**result.frames, **change_frames(plan, repaired)}
        delivered = writer.write_repair(plan, repaired)
        return replace(result, written=delivered.names, table=delivered.frame, frames=frames)


def _check(
    given: Mapping[str, Any], settings: Settings, how: RepairSettings, *, is_frame: bool
) -> None:
    destinations = sum(bool(given.get(name)) for name in ("output", "in_place", "dry_run"))
    if destinations > 1 or not (destinations or is_frame):
        raise OptionError(
            "Give exactly one of "
            + flag("o")
            + " FILE, "
            + flag("in_place")
            + " and "
            + flag("dry_run")
            + "."
        )
    method = METHODS[how.method]
    refused = dict.fromkeys(sorted({"rank_by", "passes"}.difference(method.options)), "")
    if method.reshapes:
        refused |= dict.fromkeys(
            ("in_place", "changes", "sql"), ", since it reshapes the table: use " + flag("o")
        )
    if method.needs_groups:
        outside = ("background", "background_rules")
        refused |= dict.fromkeys(outside, ", since it must see the protected columns")
    for option, cause in refused.items():
        if given.get(option, False) is not False:
            raise OptionError(
                flag("method") + f" {how.method} does not take " + flag(option) + cause + "."
            )
    if settings.weight or settings.survey_weight:
        raise OptionError(
            "clean changes single decisions, so it takes neither "
            + flag("weight")
            + " nor "
            + flag("survey_weight")
            + ". Expand the table to one row per decision first."
        )


def _refusal(
    changed: int, how: RepairSettings, before: AuditResult, after: AuditResult, *, in_place: bool
) -> str | None:
    most = math.floor(how.max_changes.of(before.adverse))
    if changed > most:
        return (
            f"The repair would change {counted(changed, 'row')}, but "
            + flag("max_changes")
            + f" {how.max_changes} allows {most:,}, of "
            f"{counted(before.adverse, 'adverse decision')}. Nothing was written. Raise "
            + flag("max_changes")
            + " or "
            + flag("alpha")
            + ", or name fewer groups."
        )
    if in_place and verdict_after(how.method, after) == "findings":
        return (
            "The repair leaves findings, so it was not written in place. Use "
            + flag("o")
            + " to keep it."
        )
    return None
