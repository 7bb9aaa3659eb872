"""The sentences about privacy, which the terminal and the report share."""

from dprevent.report.display import percent
from dprevent.results.privacy import AnonymizeResult, Exposure, RiskResult
from dprevent.text import counted, listed

CAUTION = (
    "These figures hold against someone who knows no more of a person than the quasi-identifiers."
)


def guarantee(found: Exposure) -> str:
    parts = [f"k = {found.k:,}"]
    if found.l is not None:
        kind = f"{found.diversity} " * (found.diversity in ("entropy", "recursive"))
        parts += [f"{kind}l = {found.l:.3g}", f"t = {found.t:.3f}"]
    return ", ".join(parts)


def verdict(result: AnonymizeResult | RiskResult) -> str:
    shuffled = isinstance(result, AnonymizeResult) and result.column_groups
    noun = "bucket" if shuffled else "class"
    parts = f"{result.classes:,} {noun}{'' if result.classes == 1 else 's' if shuffled else 'es'}"
    measured = f"{counted(result.rows, 'row')} in {parts}: {guarantee(result)}."
    if isinstance(result, AnonymizeResult):
        return f"The anonymous table has {measured} That meets {result.asked}."
    if result.missed:
        return (
            f"{result.source} has {measured} It misses what was asked: {'; '.join(result.missed)}."
        )
    return f"{result.source} has {measured}" + f" That meets {result.asked}." * bool(result.asked)


def details(result: AnonymizeResult | RiskResult) -> list[str]:
    chances = (
        f"The chance of picking a person's row is {percent(result.highest_risk)} at most, "
        f"and {percent(result.average_risk)} on average."
    )
    if isinstance(result, RiskResult):
        share = percent(result.unique_rows / result.rows)
        return [f"Rows that are alone in their class: {result.unique_rows:,} ({share}). {chances}"]
    sentences = [f"Information loss is {percent(result.information_loss)}."]
    if result.column_groups:
        groups = "; ".join(", ".join(group) for group in result.column_groups)
        sentences.append(
            f"A bucket spans {percent(result.bucket_loss)} of a quasi-identifier on average. "
            f"These groups of columns are each shuffled within a bucket: {groups}. Exact values "
            "can still show that a person is in the table, but the chance of inferring a "
            f"sensitive value is {percent(1 / (result.l or 1))} at most."
        )
    else:
        sentences.append(
            f"{chances} In the source it was {percent(result.average_risk_before)} on average, "
            f"with {counted(result.unique_rows_before, 'unique row')}."
        )
    if result.left_out:
        sentences.append(f"Left out, since they have no role: {listed(result.left_out, 12)}.")
    return sentences


def table(result: AnonymizeResult | RiskResult) -> tuple[list[str], list[list[str]]]:
    """The header and rows about each quasi-identifier."""
    if isinstance(result, AnonymizeResult):
        rows = [[column.column, column.kind, percent(column.loss)] for column in result.columns]
        return ["Quasi-identifier", "Read as", "Loss"], rows
    return ["Without this column", "Unique rows", "Average risk"], [
        [column.column, f"{column.unique_rows_without:,}", percent(column.average_risk_without)]
        for column in result.columns
    ]


def sensitive_table(found: Exposure) -> tuple[list[str], list[list[str]]]:
    return ["Sensitive", "Values", "Distinct l", "Entropy l", "Recursive l", "t"], [
        [
            column.column,
            "ordered" if column.ordered else "unordered",
            f"{column.distinct:,}",
            f"{column.entropy:.2f}",
            f"{column.recursive:,}",
            f"{column.t:.3f}",
        ]
        for column in found.sensitive
    ]
