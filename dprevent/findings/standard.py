"""What makes a rule a finding, in the form that the SQL takes it."""

from dataclasses import dataclass

from dprevent.model.intervals import Z_95
from dprevent.model.measures import Rates
from dprevent.model.settings import Settings

BITS, LABELS = "macros/item_bits.sql", "macros/item_labels.sql"  # the notations for sets of items
ALARM_LEVEL = 0.05  # how often a table of random decisions may raise any alarm
FINDINGS_LEVEL = CAUSES_LEVEL = ALARM_LEVEL / 4  # the rest is for the four-fifths rule


@dataclass(frozen=True)
class Standard:
    """Each text is SQL on the columns of `rule` in sql/macros/rules.sql."""

    value: str  # the measure itself, for people to read; null where it is unbounded
    low: str  # the ends of its interval
    high: str
    excess: str  # how far past alpha a rule is, exactly
    excess_per_row: str  # how much of that is due to each adverse row that is the group's
    least_excess: int
    against: str  # the rate that the group's is compared with
    falls: bool
    by_reference: bool
    confidence: int  # the least adverse rate of a rule is this over `confidence_per`
    confidence_per: int
    support_is_adverse: (
        bool  # whether it bounds a rule's adverse rows, and not just the group's rows
    )
    always_tests_overall: bool  # whether the empty context needs no support
    level: float  # how often a table of random decisions may have a finding
    all_findings: bool

    @classmethod
    def of(cls, settings: Settings) -> "Standard":
        measure, exact = settings.measure, Rates.columns("decimal(38, 0)")
        top, bottom = measure.fraction(Rates.columns("double"))
        excess = measure.excess(exact, settings.alpha)
        one_fewer = exact.less(group=1, control=0 if settings.by_reference else -1)
        level = ALARM_LEVEL if settings.all_findings or settings.outside else FINDINGS_LEVEL
        return cls(
            value=f"{top} / nullif({bottom}, 0)",
            low=measure.interval(-Z_95),
            high=measure.interval(Z_95),
            excess=str(excess),
            excess_per_row=str(excess - measure.excess(one_fewer, settings.alpha)),
            least_excess=measure.least_excess,
            against=measure.against,
            falls=measure.falls,
            by_reference=settings.by_reference,
            confidence=settings.min_confidence.numerator,
            confidence_per=settings.min_confidence.denominator,
            always_tests_overall=not settings.min_support,
            support_is_adverse=bool(settings.min_support) or settings.all_findings,
            level=level * settings.alarm_share,
            all_findings=settings.all_findings,
        )


@dataclass(frozen=True)
class Claim:
    """The findings that a cause may account for. Each set of items has one mask for each word."""

    cause: str
    groups: list[int]
    in_premise: tuple[int, ...]
    not_in_premise: tuple[int, ...]
    not_in_context: tuple[int, ...]


def counts_taken_from(summed: tuple[str, ...]) -> dict[str, str]:
    """For each count of a rule, the summed one that holds it.

    Rates always go by the weights. Without survey weights, each row weighs 1.
    """
    plain = {"n": "n", "c": "c", "wn": "n", "wc": "c", "ww": "n"}
    chosen = {name: name if name in summed else source for name, source in plain.items()}
    return {name: source for name, source in chosen.items() if source in summed}
