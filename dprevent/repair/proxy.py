"""`proxy`: give the proxy to rows with a favourable decision, until it no longer redlines."""

from dprevent.model.measures import Rate, Rates
from dprevent.repair.method import Job, Repair
from dprevent.repair.published import Case, Move, run_passes


def proxy(job: Job) -> Repair:
    return run_passes(job, _dilute, only_indirect=True)


def _dilute(case: Case) -> Move:
    rule, terms = case.rule, case.candidates.terms
    group, context, control = case.rates
    # What each row adds to the group's rate:
    adverse, size = rule.group_in_premise - rule.premise_rows, rule.group_in_context

    def after(rows: int) -> Rates:
        rest = Rate(control.c - rows * adverse, control.n - rows * size)
        own = Rate(group.c + rows * adverse, group.n + rows * size)
        return Rates(own, context, control if terms.settings.by_reference else rest)

    inside, premise = case.bits("context"), case.bits("premise")
    items = terms.layout.items([premise[word] - inside[word] for word in premise])
    return Move(case.needed(after), 0, inside, [premise], [case.writing(item) for item in items], 0)
