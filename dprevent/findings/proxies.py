"""How well each context column tells who is in a group."""

import math
from collections import defaultdict

from dprevent.findings.audit import Audit
from dprevent.results.audits import Proxy

STRONG = 0.3  # a medium association, by Cohen's convention


def find_proxies(audit: Audit) -> list[Proxy]:
    """The columns whose Cramér's V with a group is strong, the strongest first."""
    terms, layout = audit.terms, audit.terms.layout
    if terms.background and terms.background.rules:
        return []
    rows = [row for row in audit.short_rules if row.size <= 1]
    whole = {row.group_id: row for row in rows if not row.size}
    by_column = defaultdict(list)
    for row in rows:
        if row.size and terms.groups[row.group_id].mask.bit_count() == 1:
            item = layout.only_item(layout.bits_in(row, "context"))
            by_column[row.group_id, item.column].append((row.group_n, row.context_n, item.label))
    proxies = []
    for (group_id, column), counts in by_column.items():
        members, everyone = whole[group_id].group_n, whole[group_id].context_n
        share = members / everyone
        rest = (members - sum(c[0] for c in counts), everyone - sum(c[1] for c in counts), "")
        spread = math.fsum((own - n * share) ** 2 / n for own, n, _ in [*counts, rest] if n)
        strength = math.sqrt(spread / (members * (1 - share))) if share < 1 else 0
        if strength >= STRONG:
            own, n, label = max(counts, key=lambda c: (c[0] - c[1] * share, c[2]))
            proxies.append(
                Proxy(terms.groups[group_id].label, column, strength, label, own / members, own / n)
            )
    return sorted(proxies, key=lambda proxy: (-proxy.strength, proxy.group, proxy.column))
