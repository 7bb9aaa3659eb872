"""`rule-protection`: refuse others in the context, until the group no longer stands out."""

from dprevent.repair.method import Job, Repair
from dprevent.repair.published import Case, Move, run_passes


def rule_protection(job: Job) -> Repair:
    return run_passes(job, protect)


def protect(case: Case) -> Move:
    rates, scale = case.rates, int(case.rule.scale)
    amount = case.needed(lambda rows: rates.less(context=-rows, control=-rows * scale))
    return case.others(amount, [case.candidates.decide(case.job.adverse)], new_adverse=1)
