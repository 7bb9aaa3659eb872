"""Refuse a requirement that not even the whole table, as one class, could meet."""

import math

from dprevent.errors import OptionError
from dprevent.model.privacy import Requirement
from dprevent.privacy.domains import Domain
from dprevent.privacy.exposure import diversity
from dprevent.privacy.quasi_profiles import QuasiProfiles
from dprevent.text import counted, listed, show_number


def check_feasible(profiles: QuasiProfiles, need: Requirement) -> None:
    engine, table = profiles.engine, profiles.table
    for domain in profiles.sensitive if need.values else ():
        whole = engine.view("privacy/domain_facts.one_class", domain=domain)
        measured = diversity(engine, whole, [domain], table.records, need)
        found = vars(engine.one("engines/relations.everything", relation=measured))
        for kind, least in need.diversities.items():
            if (most := found[f"{kind}_l"]) < least - 1e-10:
                raise OptionError(_why(profiles, domain, kind, least, most))
    if table.records < need.k:
        raise OptionError(
            f"{table.label} has {counted(table.records, 'row')}, fewer than k = {need.k:,}. "
            f"A k of {table.records:,} or less would work."
        )


def _why(profiles: QuasiProfiles, domain: Domain, kind: str, least: float, most: float) -> str:
    common = profiles.engine.fetch("privacy/domain_facts.commonest", domain=domain)
    if not common:
        return (
            f"The sensitive column '{domain.name}' is empty, so it has no diversity. Name another."
        )
    names = [row.shown or domain.column.show(row.number) for row in common]
    asked = f"l = {show_number(least)}"
    reached = math.floor(most * 100 + 1e-8) / 100 if kind == "entropy" else math.floor(most + 1e-10)
    works = [f"An l of {reached:g} or less" if reached > 1 else "An l of 1 with a t"]
    if kind == "distinct" or domain.value_count - domain.has_empty < least:
        number = domain.value_count - domain.has_empty
        cause = f"'{domain.name}' has {counted(number, 'value')} ({listed(names)}"
        cause += f"{' and so on' if number > len(names) else ''}), too few for {asked}"
    else:
        cause = (
            f"'{names[0]}' is {common[0].row_count / common[0].filled_rows:.1%} of '{domain.name}', too common "
            f"for {'' if kind == 'frequency' else f'{kind} '}{asked}"
        )
        if kind == "frequency":
            cause += ", which lets no value be over 1/l of a bucket"
        works.append(f"distinct diversity{' with generalize' if kind == 'frequency' else ''}")
    return f"{cause}. {', or '.join(works)}{',' if len(works) > 1 else ''} would work."
