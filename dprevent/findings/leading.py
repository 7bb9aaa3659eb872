"""The few findings that tell the story: each stands for the narrower ones that it accounts for."""

from dataclasses import dataclass

from dprevent.engines.base import Row
from dprevent.findings.audit import Audit
from dprevent.model.terms import Terms

LEADING = 10
_BATCH = 300
_WIDER = 1.5  # a narrower finding whose gap is more than this many times as wide has its own story


@dataclass(frozen=True)
class _Leader:
    kind: str
    group_id: int
    groups: list[int]  # its group, and those that are part of it
    context: tuple[int, ...]
    premise: tuple[int, ...]
    widest_gap: float


def tell(audit: Audit) -> tuple[list[Row], int]:
    """The leading findings, described, and the adverse decisions that they cover."""
    engine, terms = audit.engine, audit.terms
    leaders: list[_Leader] = []
    while len(leaders) < LEADING:
        batch = engine.fetch(
            "findings/unfolded", findings=audit.findings, leaders=leaders, terms=terms, most=_BATCH
        )
        for row in batch:
            candidate = _leader(row, terms)
            if len(leaders) < LEADING and not any(
                _accounts_for(old, candidate, row.gap) for old in leaders
            ):
                leaders.append(candidate)
        if len(batch) < _BATCH:
            break
    if not leaders:
        return [], 0
    chosen = engine.table("findings/leaders", findings=audit.findings, leaders=leaders, terms=terms)
    covered = engine.one(
        "findings/leader_rows", profiles=audit.profiles, leaders=leaders, terms=terms
    )
    return engine.fetch("findings/described", findings=chosen, terms=terms, most=LEADING), covered.n


def _leader(row: Row, terms: Terms) -> _Leader:
    mask = terms.groups[row.group_id].mask
    parts = [group.id for group in terms.groups if mask and group.mask & mask == mask] or [
        row.group_id
    ]
    context, premise = (tuple(getattr(row, f"{p}{w}") for w in terms.layout.words) for p in "wx")
    return _Leader(
        row.kind, row.group_id, parts, context, premise, max(row.gap * _WIDER, row.gap + 1e-9)
    )


def _accounts_for(leader: _Leader, other: _Leader, gap: float) -> bool:
    """The twin of `accounts_for` in sql/macros/folding.sql."""
    words = zip(leader.context + leader.premise, other.context + other.premise, strict=True)
    narrower = other.group_id in leader.groups and all(own & theirs == own for own, theirs in words)
    return leader.kind == other.kind and narrower and gap <= leader.widest_gap
