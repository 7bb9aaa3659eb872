"""Results as HTML: one page that needs no network, and a fragment for notebooks."""

import base64
import gzip
import json
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from dprevent import __version__
from dprevent.model.layout import WORD_BITS
from dprevent.report import (
    amount_wording,
    charts,
    display,
    finding_wording,
    privacy_wording,
    repair_wording,
    sharing_wording,
    story,
    term_wording,
    terminal,
)
from dprevent.results.amounts import AmountResult
from dprevent.results.audits import AuditResult
from dprevent.results.base import Result
from dprevent.results.evidence import Evidence, FindingTable
from dprevent.results.privacy import AnonymizeResult, RiskResult
from dprevent.results.repairs import CompareResult
from dprevent.results.sharing import PublishResult
from dprevent.text import printable

PAGE_START = '<!doctype html>\n<html lang="en" data-by="dprevent">'
_MOST = 30  # of a list


def _printable(value: object) -> object:
    is_text = isinstance(value, str) and not hasattr(value, "__html__")
    return printable(str(value)) if is_text else value


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.globals.update(
        amounts=amount_wording,
        display=display,
        terms=term_wording,
        findings=finding_wording,
        FAILS=story.FAILS,
        privacy=privacy_wording,
        sharing=sharing_wording,
        charts=charts,
        version=__version__,
    )
    return environment


def _render(template: str, **shown: Any) -> str:
    return _environment().get_template(template).render(shown)


def _stages(seconds: Mapping[str, float]) -> list[charts.Bar]:
    return charts.bars(((stage, time, f"{time:.2f} s") for stage, time in seconds.items()), 10)


def _results(result: AuditResult | CompareResult) -> dict[str, Any]:
    if isinstance(result, CompareResult):
        return {
            "before": result.before,
            "after": result.after,
            "repair": result,
            "notes": result.notes,
            "story": repair_wording.story(result, _MOST),
            "verdict": repair_wording.verdict(result),
        }
    return {
        "before": result,
        "after": None,
        "repair": None,
        "notes": result.notes,
        "story": terminal.audit_story(result, _MOST),
        "verdict": result.verdict,
    }


def fragment(result: Result) -> str:
    if isinstance(result, AmountResult):
        told = amount_wording.story(result, _MOST)
        return _render("amounts.html", result=result, story=told, in_notebook=True)
    if isinstance(result, AnonymizeResult | RiskResult):
        return _render("privacy.html", result=result, in_notebook=True, stages=None)
    if isinstance(result, PublishResult):
        return _render("publish.html", result=result, in_notebook=True)
    if not isinstance(result, AuditResult | CompareResult):
        lines = terminal.render(result).split("\n")
        return _render("text.html", lines=lines)
    return _render("notebook.html", **_results(result))


def amount_page(
    result: AmountResult, fingerprints: Mapping[str, str], seconds: Mapping[str, float]
) -> str:
    return PAGE_START + _render(
        "amounts.html",
        result=result,
        story=amount_wording.story(result, _MOST),
        in_notebook=False,
        fingerprints=fingerprints,
        stages=_stages(seconds),
    )


def publish_page(result: PublishResult) -> str:
    return PAGE_START + _render("publish.html", result=result, in_notebook=False)


def privacy_page(result: AnonymizeResult | RiskResult, seconds: Mapping[str, float]) -> str:
    stages = _stages(seconds)
    return PAGE_START + _render("privacy.html", result=result, in_notebook=False, stages=stages)


def page(result: AuditResult | CompareResult, evidence: Evidence) -> str:
    shown = _results(result)
    by_reason, by_step = Counter[str](), Counter[int]()
    for step, reason, cells in evidence.changes:
        by_reason[term_wording.rounded(reason, shown["before"])] += cells
        by_step[step] += cells
    reasons = sorted(by_reason.items(), key=lambda entry: (-entry[1], entry[0]))
    return PAGE_START + _render(
        "page.html",
        **shown,
        evidence=evidence,
        histogram=charts.histogram(evidence.values, shown["before"].settings["alpha"]),
        reasons=charts.bars((reason, cells, f"{cells:,}") for reason, cells in reasons),
        steps=charts.bars(
            (f"Step {n}", cells, f"{cells / evidence.cells:.3%}")
            for n, cells in sorted(by_step.items())
        ),
        stages=_stages(evidence.seconds),
        packed=_packed(evidence.table, shown["before"]),
    )


def _packed(table: FindingTable, result: AuditResult) -> str:
    """Column by column and gzipped, which keeps 100,000 findings under 3 MB."""
    columns = list(zip(*table.rows, strict=True)) or [()] * 10
    words = (len(columns) - 8) // 2
    contexts = [_bits(context) for context in zip(*columns[8 : 8 + words], strict=True)]
    proxies = [
        _bits([x - w for w, x in zip(row[8:], row[8 + words :], strict=False)])
        for row in table.rows
    ]
    names = (
        "groupRows",
        "groupAdverse",
        "contextRows",
        "contextAdverse",
        "value",
        "affected",
        "significant",
        "group",
    )
    data = {
        **dict(zip(names, columns, strict=False)),
        "context": contexts,
        "proxy": proxies,
        "groups": [(printable(label), *sql) for label, *sql in table.groups],
        "items": [
            (printable(term_wording.rounded(label, result)), sql) for label, sql in table.items
        ],
        "counted": table.counted,
    }
    return base64.b64encode(
        gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    ).decode()


def _bits(words: Any) -> list[int]:
    bits = []
    for index, word in enumerate(words):
        while word:
            bits.append(index * WORD_BITS + (word & -word).bit_length() - 1)
            word &= word - 1
    return bits
