"""The commands to try next."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from dprevent.errors import flag
from dprevent.options.declarations import FindingOptions
from dprevent.options.parsing import texts
from dprevent.report import amount_wording, error_wording
from dprevent.report.audit_wording import failing, failing_without_cause
from dprevent.report.cause_wording import open_columns
from dprevent.report.display import joined
from dprevent.report.term_wording import protected_columns
from dprevent.results.amounts import AmountResult
from dprevent.results.audits import AuditResult, GroupSummary
from dprevent.results.base import Result
from dprevent.results.errors import ErrorsResult
from dprevent.results.estimates import EstimatedAudit
from dprevent.results.repairs import Choice, CleanResult

Step = tuple[str, list[str]]  # what it is for, and its words, each option with its value as one


def next_steps(result: Result, arguments: Sequence[str], options: Mapping[str, Any]) -> list[Step]:
    if "://" in options.get("database", ""):
        options = {**options, "database": "URL"}  # it may hold a password
    if isinstance(result, CleanResult):
        if result.choice:
            return _ways_to_choose(result, result.choice, arguments[0], options)
        return _after_clean(result, arguments[0], options)
    if isinstance(result, ErrorsResult):
        return _after_errors(result, arguments[0], options)
    if isinstance(result, AmountResult):
        return _after_amounts(result, arguments[0], options)
    if isinstance(result, AuditResult) and not isinstance(result, EstimatedAudit):
        return _after_audit(result, arguments[0], options)
    return []


def _terms(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that audit, clean and compare share, without those that write a file."""
    shared = FindingOptions.declared().keys() - {"save_config", "findings", "force"}
    return {name: value for name, value in options.items() if name in shared}


def _with_controls(
    group: GroupSummary | None, result: AuditResult, source: str, options: Mapping[str, Any]
) -> list[Step]:
    """The same audit, with the columns that a group's gap runs through as legitimate."""
    if not (group and (columns := [one.column for one in open_columns(group, result)])):
        return []
    again = _terms(options) | {"explained_by": [*result.settings["explained_by"], *columns]}
    again |= {name: options.get(name) for name in ("truth", "by")}
    return [(f"If decisions may rest on {joined(columns)}", _words("audit", source, again))]


def _after_errors(result: ErrorsResult, source: str, options: Mapping[str, Any]) -> list[Step]:
    return _with_controls(error_wording.failing_without_cause(result), result, source, options)


def _after_audit(result: AuditResult, source: str, options: Mapping[str, Any]) -> list[Step]:
    terms, settings = _terms(options), result.settings
    group = None if settings["all_findings"] else failing_without_cause(result)
    steps = _with_controls(group, result, source, options)
    # A failure within strata is not among these, since clean sees only the whole table.
    can_be_repaired = result.causes or result.direct or result.indirect or failing(result)
    if can_be_repaired and not (settings["weight"] or settings["survey_weight"]):
        words = _words("clean", source, {**terms, "dry_run": True})
        steps.append(("To see what a repair would change", words))
    return steps


def _after_amounts(result: AmountResult, source: str, options: Mapping[str, Any]) -> list[Step]:
    group = amount_wording.failing_without_cause(result)
    if not group or not (through := amount_wording.open_columns(group, result)):
        return []
    columns = [one.column for one in through]
    again = {name: options.get(name) for name in ("amount", "worse", "log", "by")}
    again |= _terms(options) | {"explained_by": [*result.settings["explained_by"], *columns]}
    purpose = f"If {result.settings['amount']} may rest on {joined(columns)}"
    return [(purpose, _words("audit", source, again))]


def _after_clean(result: CleanResult, source: str, options: Mapping[str, Any]) -> list[Step]:
    terms = _terms(options)
    if options.get("in_place") and result.table_written and result.changed:
        undoing = {"database": terms.get("database"), "changes": result.written[0]}
        return [("To undo this", _words("undo", source, undoing))]
    only_grants = result.method in ("restore", "minimal")
    is_comparable = only_grants or ("names" not in terms and result.method != "reweigh")
    if result.table_written and "output" in options and "report" not in options and is_comparable:
        _, *words = _words("compare", source, {**terms, "report": "report.html"})
        pair = f"{shlex.quote(source)} {shlex.quote(options['output'])}"
        return [("For a report of before and after", [f"dprevent compare {pair}", *words])]
    return []


def _ways_to_choose(
    result: CleanResult, choice: Choice, source: str, options: Mapping[str, Any]
) -> list[Step]:
    """The same command again, over the files that it has just written, with the choice made."""
    settings = result.before.settings
    again = {**options, "force": bool(result.written or options.get("force"))}
    ways = {}
    if columns := [column for column in choice.columns if column not in settings["proxy"]]:
        ways["If decisions may rest on those columns"] = {
            "explained_by": [*settings["explained_by"], *columns]
        }
        ways["If they may not"] = {"proxy": [*settings["proxy"], *columns]}
    if conditions := _conditions(choice.groups, result.before):
        ways[f"To protect only {joined(conditions)}"] = {"protected": conditions}
    return [(purpose, _words("clean", source, again | way)) for purpose, way in ways.items()]


def _conditions(groups: Sequence[str], audit: AuditResult) -> list[str]:
    """Those that name these groups. There are none for a range with two ends, which takes two."""
    conditions = []
    for group in groups:
        is_one = group in audit.settings["protected"] or not any(
            f" & {column}{sign}" in group
            for column in protected_columns(group, audit)
            for sign in "=<>!"
        )
        parts = [group] if is_one else group.split(" & ")
        if len(parts) > len(protected_columns(group, audit)):
            return []
        if is_one or set(parts).isdisjoint(groups):
            conditions += parts
    return list(dict.fromkeys(conditions))


def _words(command: str, source: str, options: Mapping[str, Any]) -> list[str]:
    words = [f"dprevent {command} {shlex.quote(source)}"]
    for name, value in options.items():
        if value is True:
            words.append(flag(name))
        elif value is not False:
            words += [f"{flag(name)} {shlex.quote(text)}" for text in texts(value)]
    return words
