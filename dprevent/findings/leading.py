"""The leading findings: a few, each of which stands for the narrower ones that it accounts for."""

from dataclasses import dataclass

from dprevent.engines.base import Row
from dprevent.findings.audit import Audit
from dprevent.model.terms import Terms

LEADING = 10
_BATCH = 300
_WIDER = 1.5  # a narrower finding whose gap is more than this many times as wide stands by itself


@dataclass(frozen=True)
class _Leader:
    kind: str
    group_id: int
    mask: int  # of its group, where the table tells groups apart
    groups: list[int]  # its group, and those that are part of it
    context: tuple[int, ...]
    premise: tuple[int, ...]
    widest_gap: float


def leading_findings(audit: Audit) -> tuple[list[Row], int]:
    """The leading findings, described, and the adverse decisions that they cover."""
    engine = audit.engine
    leaders: list[_Leader] = []
    shared = {"findings": audit.findings, "words": audit.words, "standard": audit.standard}
    while len(leaders) < LEADING:
        batch = engine.fetch("findings/leading.unaccounted", leaders=leaders, most=_BATCH, **shared)
        for row in batch:
            candidate = _leader(row, audit.terms)
            if len(leaders) < LEADING and not any(
                _accounts_for(old, candidate, row.gap) for old in leaders
            ):
                leaders.append(candidate)
        if len(batch) < _BATCH:
            break
    if not leaders:
        return [], 0
    chosen = engine.table("findings/leading.leaders", leaders=leaders, **shared)
    covered = engine.one("findings/leading.adverse_rows", profiles=audit.profiles, leaders=leaders)
    return engine.fetch("findings/described", **audit.describing(chosen)), covered.n


def _leader(row: Row, terms: Terms) -> _Leader:
    mask = terms.groups[row.group_id].mask
    parts = [group.id for group in terms.groups if mask and group.mask & mask == mask]
    return _Leader(
        row.kind,
        row.group_id,
        0 if terms.background else mask,
        parts or [row.group_id],
        terms.layout.bits_in(row, "context"),
        terms.layout.bits_in(row, "premise"),
        max(row.gap * _WIDER, row.gap + 1e-9),
    )


def _accounts_for(leader: _Leader, other: _Leader, gap: float) -> bool:
    """The twin of `accounts_for` in sql/macros/rules.sql."""
    words = zip(leader.context + leader.premise, other.context + other.premise, strict=True)
    narrower = other.group_id in leader.groups and all(own & theirs == own for own, theirs in words)
    return leader.kind == other.kind and narrower and gap <= leader.widest_gap
