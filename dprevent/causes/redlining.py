"""With a background the groups cannot enter a model. The causes are then the redlining rules, folded."""

import math

from dprevent.causes.claims import Scope
from dprevent.causes.effects import Tally, odds_ratio, two_sided_p
from dprevent.engines.base import Row
from dprevent.findings.audit import Audit
from dprevent.results.causes import Cause

_FETCHED, _MOST_CAUSES = 2_000, 16


def folded_rules(audit: Audit) -> list[tuple[Scope, Cause]]:
    """The widest rules. One whose premise has the proxy of a wider one is only a part of that."""
    terms, layout = audit.terms, audit.terms.layout
    rules = audit.engine.fetch(
        "causes/redlining.widest", findings=audit.findings, words=audit.words, most=_FETCHED
    )
    folded: list[tuple[Scope, Cause]] = []
    for rule in rules:
        context, premise = (layout.items(layout.bits_in(rule, n)) for n in ("context", "premise"))
        if len(folded) < _MOST_CAUSES and not any(set(s.proxy) <= set(premise) for s, _ in folded):
            proxy = [item for item in premise if item not in context]
            group = terms.groups[rule.group_id]
            labels = (" & ".join(item.label for item in part) for part in (context, proxy))
            cause = _cause(rule, group.label, *labels)
            folded.append((Scope(cause.name, group, tuple(context), tuple(proxy)), cause))
    return sorted(folded, key=lambda pair: -pair[1].harmed)


def _cause(rule: Row, group: str, context: str, proxy: str) -> Cause:
    """Everyone with the proxy against the rest of the context, with nothing else held equal."""
    cells = a, b, c, d = (
        rule.group_adverse,
        rule.group_favourable,
        rule.control_adverse,
        rule.control_favourable,
    )
    having, lacking = Tally(0, 0, a + b, a), Tally(0, 0, c + d, c)
    log_odds, error = 0.0, None
    if all(cells):
        log_odds, error = math.log(a * d / (b * c)), math.sqrt(sum(1 / cell for cell in cells))
    expected = rule.premise_c * lacking.rate / having.rate
    ratio, low, high = odds_ratio(log_odds, error)
    return Cause(
        kind="proxy",
        group=group,
        context=context,
        proxy=proxy,
        rows=rule.premise_n,
        adverse=rule.premise_c,
        expected=round(expected, 1),
        harmed=round(rule.premise_c - expected),
        harmed_in_group=None,
        rate=round(having.rate, 6),
        expected_rate=round(lacking.rate, 6),
        control_rate=round(lacking.rate, 6),
        odds_ratio=ratio,
        low=low,
        high=high,
        p=two_sided_p(having.z_against(lacking)),
    )
