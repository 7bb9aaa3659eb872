"""`group-swap`: move others with a favourable decision into the group."""

from dprevent.model.measures import Rate, Rates
from dprevent.repair.method import Job, Repair
from dprevent.repair.published import Case, Move, run_passes


def group_swap(job: Job) -> Repair:
    return run_passes(job, _swap)


def _swap(case: Case) -> Move:
    group, context, control = case.rates
    amount = case.needed(
        lambda rows: Rates(
            Rate(group.c, group.n + rows), context, Rate(control.c, control.n - rows)
        )
    )
    conditions = enumerate(case.candidates.roles.protected)
    edits = [
        case.writing(match) for bit, match in conditions if case.group["group_bits"] >> bit & 1
    ]
    return case.others(amount, edits, new_adverse=0)
