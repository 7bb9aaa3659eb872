"""`dprevent.compare`."""

from dataclasses import replace
from typing import Any

from dprevent.api.frames import with_frames
from dprevent.api.python_call import python_call
from dprevent.causes.assess import assess
from dprevent.findings.audit import run_audit
from dprevent.model.settings import Settings
from dprevent.options.declarations import CompareOptions
from dprevent.options.gather import gather
from dprevent.outputs.plans import check_side_files
from dprevent.outputs.side_files import stage_report, stage_side_files
from dprevent.outputs.writer import writing
from dprevent.quality.causes import cause_outcomes
from dprevent.quality.frequent import counted_in, frequent_rules
from dprevent.quality.measures import measure_quality
from dprevent.quality.versions import align, weights_in
from dprevent.results.repairs import CompareResult
from dprevent.tables.session import session
from dprevent.terms.decision import resolve_decision
from dprevent.terms.medians import with_medians
from dprevent.terms.resolve import resolve_terms


@python_call(CompareOptions)
def compare(before: Any, after: Any, **options: Any) -> CompareResult:
    """Measure what a repair removed, preserved, lost and created, on the terms of `before`.

    Takes the keywords of `audit`. `findings` gets those of `after`.
    """
    given = gather(options, CompareOptions)
    settings = Settings.parse(given)
    with session(given) as run, writing() as writer:
        engine = run.engine
        first = run.open(before, settings.wanted, settings.key)
        second = run.open(after, settings.adverse[:1], None)
        check_side_files(run, first, second)
        own = with_medians(engine, first.flat, weights_in(first.flat, settings))
        settings = replace(own, weight=settings.weight, survey_weight=settings.survey_weight)
        decision = resolve_decision(engine, first.flat, own)
        earlier = run_audit(
            engine, first.flat, resolve_terms(engine, first.flat, own, decision, run.outside(own))
        )
        frequent = frequent_rules(earlier)
        version = align(earlier, frequent, second.flat, settings)
        later = run_audit(
            engine,
            version.table,
            replace(earlier.terms, roles=version.roles, settings=settings, notes=()),
        )
        assessed = assess(earlier), assess(later)
        earlier, later = (one.audit for one in assessed)
        quality, unchecked = measure_quality(
            earlier,
            later,
            frequent,
            counted_in(frequent, later, version.frequent_roles),
            cells=version.cells,
            changed=version.differences,
        )
        found, left = (with_frames(run, one.result, one.audit) for one in assessed)
        notes = (*found.notes, *version.notes, *unchecked)
        result = CompareResult(
            version.changed,
            None,
            found,
            left,
            quality,
            notes,
            cause_outcomes(*assessed),
            frames=left.frames,
        )
        stage_side_files(run, writer, later, found)
        stage_report(run, writer, result, [first, second], [earlier, later])
        writer.commit()
        return result
