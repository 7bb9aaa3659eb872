"""Tables of decisions with known causes, and the decisions that would have been made without them.

Eight correlated columns k0 to k7 have 2 to 5 values each. Five bear on the decision `y`, and one
pair interacts. A direct cause adds 1.2 to 2.0 to the log-odds of refusal of one group, in a context
of one or two common values. The proxy adds 1.2 to 2.8 for everyone in an area where 60% to 85% of
the minority lives, and 5% of the others.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

ADVERSE = "y=no"
COLUMNS = 8


@dataclass(frozen=True)
class Planted:
    table: pd.DataFrame
    causes: set  # of (kind, group, context or proxy), written as an audit writes them
    fair: pd.Series  # `y` from the same random draws, without the causes
    fair_probability: np.ndarray  # each row's chance of refusal, without the causes
    groups: list  # the protected groups

    @property
    def terms(self):
        return {"adverse": ADVERSE, "protected": self.groups}


def planted(
    seed,
    rows=20_000,
    *,
    numeric=False,
    rare=False,
    twins=False,
    causes=None,
    third_origin=False,
    many_areas=False,
):
    """One table. `causes` is the number of direct causes: 1 to 3 by default, and 0 for a fair table.

    numeric: a score and an income bear on the decision too, and differ between the groups.
    rare: the usual chance of refusal is 2%, and not 18%.
    twins: two more columns nearly repeat k0 and k6.
    third_origin: `origin` has a third value, which is protected too and can have direct causes.
    many_areas: there are 60 areas and not 6, and three of them are redlined.
    """
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=rows)
    woman = rng.random(rows) < rng.uniform(0.35, 0.5)
    minority = rng.random(rows) < rng.uniform(0.12, 0.25)
    groups = {"sex=F": woman, "origin=minority": minority}
    origin = np.where(minority, "minority", "majority")
    if third_origin:
        groups["origin=migrant"] = ~minority & (rng.random(rows) < 0.25)
        origin = np.where(groups["origin=migrant"], "migrant", origin)

    codes, fair_odds = _ordinary_columns(rng, hidden, woman)
    fair_odds += (-4 if rare else -1.5) - fair_odds.mean()
    table = pd.DataFrame({f"k{n}": _labels("v", column) for n, column in enumerate(codes)})

    redlined = rng.random(rows) < np.where(minority, rng.uniform(0.6, 0.85), 0.05)
    redlined_areas, areas = (3, 60) if many_areas else (1, 6)
    area = rng.integers(redlined_areas, areas, rows)
    table["area"] = _labels("a", np.where(redlined, area % redlined_areas, area))

    count = rng.integers(1, 4) if causes is None else causes
    truth, unfair_odds = _direct_causes(rng, count, codes, groups)
    if count:
        unfair_odds += rng.uniform(1.2, 2.8) * redlined
        truth |= {("proxy", "origin=minority", f"area=a{n}") for n in range(redlined_areas)}

    if numeric:
        score = rng.normal(650, 60, rows) - 25 * woman - 20 * hidden
        log_income = rng.normal(10.5, 0.5, rows) - 0.2 * minority
        table["score"], table["income"] = score.round(), np.exp(log_income).round(-1)
        fair_odds -= (score - 640) / 60 + 0.8 * (log_income - 10.5)
    if twins:
        for twin, original, share in (("twin", "k0", 0.95), ("twin2", "k6", 0.9)):
            same = rng.random(rows) < share
            table[twin] = np.where(same, table[original], rng.permutation(table[original]))

    draws, fair_probability = rng.random(rows), _probability(fair_odds)
    table["sex"], table["origin"] = np.where(woman, "F", "M"), origin
    table["y"] = np.where(draws < _probability(fair_odds + unfair_odds), "no", "yes")
    fair = pd.Series(np.where(draws < fair_probability, "no", "yes"), name="y")
    return Planted(table, truth, fair, fair_probability, list(groups))


def _ordinary_columns(rng, hidden, woman):
    """The values of k0 to k7, as numbers, and the log-odds of refusal that they give."""
    codes, log_odds = [], np.zeros(len(hidden))
    for number in range(COLUMNS):
        values = rng.integers(2, 6)
        latent = 0.6 * hidden + rng.normal(size=len(hidden)) + rng.normal() * 0.3 * woman
        cuts = np.quantile(latent, rng.dirichlet(np.full(values, 6)).cumsum()[:-1])
        codes.append(np.searchsorted(cuts, latent))
        if number < 5:
            log_odds += rng.normal(0, 0.5, values)[codes[-1]]
    return codes, log_odds + 0.8 * ((codes[0] == 0) & (codes[1] == 1))


def _direct_causes(rng, count, codes, groups):
    """The causes, and the log-odds that they add. No two share a column."""
    truth, log_odds = set(), np.zeros(len(codes[0]))
    unused = list(rng.permutation(COLUMNS))
    for _ in range(count):
        group = list(groups)[rng.integers(len(groups))]
        falls_on, context = groups[group].copy(), []
        for number in sorted(unused.pop() for _ in range(rng.integers(1, 3))):
            common_value = np.argsort(-np.bincount(codes[number]))[rng.integers(2)]
            falls_on &= codes[number] == common_value
            context.append(f"k{number}=v{common_value}")
        log_odds += rng.uniform(1.2, 2) * falls_on
        truth.add(("direct", group, " & ".join(context)))
    return truth, log_odds


def _labels(prefix, codes):
    return np.char.add(prefix, codes.astype(str))


def _probability(log_odds):
    return 1 / (1 + np.exp(-log_odds))
