"""`dprevent.compare`."""

from dataclasses import replace
from typing import Any, Unpack

from dprevent.api.options import gather
from dprevent.api.session import session
from dprevent.api.side_files import stage_report, stage_side_files
from dprevent.api.targets import check_side_files
from dprevent.discovery.audit import run_audit
from dprevent.discovery.decision import resolve_decision
from dprevent.discovery.summary import summarize
from dprevent.discovery.terms import resolve_terms
from dprevent.model.options import CompareOptions
from dprevent.model.results import CompareResult
from dprevent.model.settings import Settings
from dprevent.repair.frequent import counted_in, frequent_rules
from dprevent.repair.quality import measure_quality
from dprevent.repair.versions import align, weights_in
from dprevent.tables.outputs import staging


def compare(before: Any, after: Any, **options: Unpack[CompareOptions]) -> CompareResult:
    """Measure what a repair removed, preserved, lost and created, on the terms of `before`.

    Takes the keywords of `audit`. `findings` gets those of `after`.
    """
    given = gather(options, CompareOptions)
    settings = Settings.parse(given)
    with session(given) as run, staging() as outputs:
        engine = run.engine
        first = run.open(before, settings.wanted, settings.key)
        second = run.open(after, settings.adverse[:1], None)
        check_side_files(run, first, second)
        own = weights_in(first.flat, settings)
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
        quality = measure_quality(
            earlier,
            later,
            frequent,
            counted_in(frequent, later, version.frequent_roles),
            cells=version.cells,
            changed=version.differences,
        )
        found, left = summarize(earlier), summarize(later)
        result = CompareResult(
            version.changed, None, found, left, quality, (*found.notes, *version.notes)
        )
        stage_side_files(run, outputs, later, found)
        stage_report(run, outputs, result, [first, second], [earlier, later])
        outputs.commit()
        return result
