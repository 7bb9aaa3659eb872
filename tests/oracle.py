"""The definitions, counted by brute force on rows of text. It shares no code with dprevent."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

from scipy.stats import hypergeom


def subsets(items, longest):
    for length in range(min(longest, len(items)) + 1):
        yield from combinations(items, length)


def label(items):
    return " & ".join(f"{column}={value}" for column, value in sorted(items))


def items_of(text):
    return tuple(sorted(tuple(part.split("=")) for part in text.split(" & ") if part))


def holds(row, items):
    return all(row[column] == value for column, value in items)


def groups_of(rows, protected):
    by_column = {}
    for column, value in protected:
        by_column.setdefault(column, [None]).append((column, value))
    every = (tuple(sorted(filter(None, choice))) for choice in product(*by_column.values()))
    return [group for group in every if group and any(holds(row, group) for row in rows)]


def measure_of(name, adverse, size, context_adverse, context_size):
    """The measure as a fraction, or None where the rule passes whatever alpha is."""
    if adverse <= 0:
        return None
    own = Fraction(adverse) / size
    if name == "elift":
        return own / Fraction(context_adverse, context_size)
    if size >= context_size:
        return None
    rest = Fraction(context_adverse - adverse) / (context_size - size)
    if name == "risk-ratio":
        return own / rest if rest else math.inf
    if name == "risk-difference":
        return own - rest
    return (1 - own) / (1 - rest) if rest < 1 else None


def is_past(name, value, alpha):
    alpha = Fraction(str(alpha))
    return value is not None and (value < alpha if name == "selection-ratio" else value >= alpha)


class Counted:
    """n and c for every context, in the whole table (group ()) and in each group."""

    def __init__(self, rows, protected, longest=99):
        rows = [row for row in rows if row["y"]]
        taken = {"y", "id", *(column for column, _ in protected)}
        columns = sorted(c for c in rows[0] if c not in taken and len({r[c] for r in rows}) > 1)
        self.groups = groups_of(rows, protected)
        self.n, self.c = Counter(), Counter()
        self.known_n, self.known_c = Counter(), Counter()  # the group and its control rows
        for row in rows:
            items = [(column, row[column]) for column in columns if row[column]]
            inside = [(), *(group for group in self.groups if holds(row, group))]
            for group in self.groups:
                if all(row[column] for column, _ in group):
                    for context in subsets(items, longest):
                        self.known_n[group, context] += 1
                        self.known_c[group, context] += row["y"] == "no"
            for key in product(inside, subsets(items, longest)):
                self.n[key] += 1
                self.c[key] += row["y"] == "no"

    def value(self, group, context, proxy=(), measure="elift"):
        n, c = self.n, self.c
        premise = tuple(sorted(context + proxy))
        adverse = c[group, context]
        if proxy:
            adverse = n[group, premise] + c[(), premise] - n[(), premise]
        if measure == "elift":
            return measure_of(measure, adverse, n[group, context], c[(), context], n[(), context])
        known = self.known_c[group, context], self.known_n[group, context]
        return measure_of(measure, adverse, n[group, context], *known)

    def support(self, group, support):
        return support or max(20, math.ceil(Fraction(self.n[group, ()], 50)))

    def findings(self, alpha, support=None, confidence=0, measure="elift"):
        """The value of each finding, by (kind, group, context, proxy)."""
        n, c, found = self.n, self.c, {}
        for group, premise in [key for key in n if key[0]]:
            least = self.support(group, support)
            always = support is None and not premise
            rules = []
            own = c[group, premise]
            if (own >= least or always) and own >= confidence * n[group, premise]:
                rules.append(("direct", premise, ()))
            frequent = c[(), premise] >= max(least, confidence * n[(), premise])
            if frequent and n[group, premise] >= least:
                for context in subsets(premise, len(premise) - 1):
                    rules.append(("indirect", context, tuple(sorted({*premise} - {*context}))))
            for kind, context, proxy in rules:
                value = self.value(group, context, proxy, measure)
                if is_past(measure, value, alpha):
                    found[kind, label(group), label(context), label(proxy)] = value
        return found

    def p_over_level(self, group, context, support=None):
        """Fisher's p-value over the level that it must reach."""
        n, c = self.n, self.c
        tests = sum(
            len(b) == len(context) and (size >= self.support(a, support) or not (b or support))
            for (a, b), size in n.items()
            if a
        )
        known = self.known_n[group, context], self.known_c[group, context]
        p = hypergeom.sf(c[group, context] - 1, *known, n[group, context])
        return p / (0.05 / 2 ** (len(context) + 1) / tests)
