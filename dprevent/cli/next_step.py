"""The command to try next."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from dprevent.errors import flag
from dprevent.options.declarations import FindingOptions
from dprevent.options.parsing import texts
from dprevent.results.audits import AuditResult
from dprevent.results.base import Result
from dprevent.results.repairs import CleanResult


def next_step(
    result: Result, arguments: Sequence[str], options: Mapping[str, Any]
) -> tuple[str, list[str]] | None:
    """What it is for, and its words, each option with its value as one."""
    source = arguments[0] if arguments else ""
    terms = {
        n: v
        for n, v in options.items()
        if n in FindingOptions.declared() and n not in ("save_config", "findings", "force")
    }
    if "://" in terms.get("database", ""):
        terms["database"] = "URL"  # it may hold a password
    if isinstance(result, CleanResult):
        if options.get("in_place") and result.table_written and result.changed:
            where = {name: value for name, value in terms.items() if name == "database"}
            return "To undo this", _words("undo", source, {**where, "changes": result.written[0]})
        if result.table_written and "output" in options and "report" not in options:
            pair = f"{shlex.quote(source)} {shlex.quote(options['output'])}"
            if result.method == "minimal" or ("names" not in terms and result.method != "reweigh"):
                words = _words("compare", "", {**terms, "report": "report.html"})
                return "For a report of before and after", [f"dprevent compare {pair}", *words[1:]]
    elif isinstance(result, AuditResult):
        if result.verdict == "findings" and not {"weight", "survey_weight"} & terms.keys():
            return "To see what removing them takes", _words(
                "clean", source, {**terms, "dry_run": True}
            )
        if result.verdict == "no findings" and result.settings["standard"] == "elift":
            terms.pop("alpha", None)
            return "To apply the four-fifths rule too", _words(
                "audit", source, {**terms, "measure": "selection-ratio"}
            )
    return None


def _words(command: str, source: str, options: Mapping[str, Any]) -> list[str]:
    words = [f"dprevent {command} {shlex.quote(source)}"]
    for name, value in options.items():
        words += (
            [flag(name)]
            if value is True
            else [f"{flag(name)} {shlex.quote(text)}" for text in texts(value)]
        )
    return words
