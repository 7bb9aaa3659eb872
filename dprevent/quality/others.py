"""Check everyone after a repair: the groups that nobody named may now have findings against them."""

from collections import Counter
from dataclasses import dataclass, field, replace

from dprevent.errors import LimitError, OptionError, TableError
from dprevent.findings.audit import Audit, run_audit
from dprevent.model.terms import Terms
from dprevent.terms.counts import count_table
from dprevent.terms.groups import resolve_protected

Contexts = tuple[tuple[int, ...], ...]  # as item bits

_MOST_CONTEXTS = 50
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True)
class NewFindings:
    by_group: Counter[str] = field(default_factory=Counter)
    contexts: Contexts = ()  # the widest ones


def created_against_others(before: Audit, after: Audit) -> NewFindings | None:
    """The new findings beyond chance against the other groups of the protected columns.

    None where there are too many such groups to audit.
    """
    if before.terms.background or after is before:
        return NewFindings()
    named = {group.label for group in before.terms.groups}
    with before.engine.scope():
        try:
            later = _of_everyone(after, named)
            earlier = _of_everyone(before, named) if later else None
        except LimitError:
            return None
        except (OptionError, TableError):  # a group or a decision has no rows left to compare
            return NewFindings()
        if not later:
            return NewFindings()
        engine, words = before.engine, before.words
        created = engine.table(
            "quality/measures.new_findings",
            earlier=earlier.findings if earlier else None,
            earlier_groups=earlier.group_labels if earlier else {},
            later=later.findings,
            later_groups=later.group_labels,
            named=sorted(named),
            words=words,
        )
        contexts = engine.numbers(
            "quality/measures.new_contexts", created=created, words=words, most=_MOST_CONTEXTS
        )
        by_group = engine.numbers("quality/measures.new_by_group", created=created)
        return NewFindings(Counter(dict(by_group)), tuple(contexts))


def _of_everyone(audit: Audit, named: set[str]) -> Audit | None:
    """In the audit's own contexts. None if nobody else has a finding."""
    engine, terms = audit.engine, audit.terms
    if not (others := _other_conditions(terms)):
        return None
    settings = replace(
        terms.settings,
        protected=(*terms.settings.protected, *others),
        reference=(),
        all_findings=False,
    )
    roles = replace(terms.roles, protected=(), reference=(), control_columns=())
    protected = resolve_protected(engine, audit.table, settings, roles)
    wider = replace(terms, settings=settings, roles=protected.roles, named=protected.named)
    everyone = run_audit(
        engine, audit.table, count_table(engine, audit.table, wider), "Checking the others"
    )
    found = [group_id for group_id, row in everyone.tally().items() if row.direct or row.indirect]
    return everyone if any(everyone.terms.groups[n].label not in named for n in found) else None


def _other_conditions(terms: Terms) -> list[str]:
    """Every value beside one that was named, and the opposite of a comparison."""
    others = []
    for match in sorted({*terms.named, *terms.roles.reference}, key=lambda match: match.label):
        if not match.is_range:
            others.append(match.column)
            continue
        ((operator, bound),) = match.bounds
        shown = terms.roles.columns[match.column].show(bound)
        others.append(f"{match.column}{_OPPOSITE[operator]}{shown}")
    return list(dict.fromkeys(others))
