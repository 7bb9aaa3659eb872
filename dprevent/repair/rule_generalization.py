"""`rule-generalization`: grant to those who lack a legitimate requirement, until it explains the rest."""

import math
from fractions import Fraction

from dprevent.repair.method import Job, Repair
from dprevent.repair.published import Case, Move, run_passes
from dprevent.repair.rule_protection import protect


def rule_generalization(job: Job) -> Repair:
    return run_passes(job, _generalize)


def _generalize(case: Case) -> Move:
    rule, context, explanation = case.rule, case.bits("context"), case.bits("explanation")
    if explanation == context:
        return protect(case)
    allowed = Fraction(rule.explanation_c, rule.explanation_n) / case.candidates.terms.settings.p
    amount = max(0, math.ceil(rule.group_c - allowed * rule.group_n))
    edits = [case.candidates.decide(case.job.favourable)]
    return Move(amount, 1, context | dict(case.group), [explanation], edits, new_adverse=0)
