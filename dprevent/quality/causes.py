"""What became of each cause."""

from dataclasses import dataclass

from dprevent.causes.assess import Assessment
from dprevent.findings.audit import Audit
from dprevent.results.repairs import CauseOutcome


@dataclass(frozen=True)
class _CauseRows:
    """Its own rows have the context, the proxy and the mask. The rest of the context are compared with them."""

    context: tuple[int, ...]
    proxy: tuple[int, ...]
    mask: int
    barring: int


def cause_outcomes(before: Assessment, after: Assessment) -> tuple[CauseOutcome, ...]:
    if not before.scopes:
        return ()
    layout, rows = before.audit.terms.layout, []
    for scope in before.scopes:
        context, proxy = (layout.encode(part.__contains__) for part in (scope.context, scope.proxy))
        by_group = (0, 0) if scope.proxy else (scope.group.mask, scope.group.barring)
        rows.append(_CauseRows(context, proxy, *by_group))
    earlier, later = (_rates(one.audit, rows) for one in (before, after))
    remaining = {cause.name for cause in after.result.causes}
    outcomes = []
    for n, (scope, cause) in enumerate(zip(before.scopes, before.result.causes, strict=True)):
        rates = [rates[2 * n + side] for side in (0, 1) for rates in (earlier, later)]
        own, own_after, control, control_after = (
            [None] * 4 if cause.proxy and not scope.proxy else rates
        )
        outcomes.append(
            CauseOutcome(
                cause.name, own, own_after, control, control_after, cause.name in remaining
            )
        )
    return tuple(outcomes)


def _rates(audit: Audit, causes: list[_CauseRows]) -> list[float | None]:
    rows, adverse = ("wn", "wc") if audit.terms.roles.survey_scale else ("n", "c")
    (rates,) = audit.engine.numbers(
        "quality/measures.cause_rates",
        profiles=audit.profiles,
        causes=causes,
        rows=rows,
        adverse=adverse,
    )
    return [None if rate is None else round(rate, 6) for rate in rates]
