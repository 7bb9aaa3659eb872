"""Privacy figures worked out from a published table alone, in exact arithmetic and without SQL."""

import math
import random
import re
from collections import Counter, defaultdict
from fractions import Fraction

QUASI = ["age", "town", "shift", "score"]


def people(seed, size=None):
    """Empty cells, awkward text, a word among numbers, and two sensitive columns that follow age."""
    rng = random.Random(seed)
    towns = ["Ash", "a|b", "a", "b", "*", "1..2", "x\\", "...", "it's", "", "Ünï"]
    towns += [f"town {n}" for n in range(rng.choice([0, 0, 90]))]
    illnesses, pays = rng.choice([5, 5, 40]), rng.choice([7, 7, 60])
    rows = []
    for number in range(size or rng.randint(120, 400)):
        age = rng.randint(18, 70)
        rows.append(
            {
                "id": f"p{number}",
                "age": rng.choice([str(age)] * 20 + ["", "?"]),
                "town": rng.choice(towns),
                "shift": rng.choice(["day", "day", "night", "late"]),
                "score": str(rng.randint(-20, 20) / 4),
                "illness": rng.choice(
                    ["", *[f"ill{(age // 20 + rng.randrange(illnesses - 1)) % illnesses}"] * 9]
                ),
                "pay": str(100 * ((age // 25 + rng.randrange(pays - 1)) % pays) ** 2),
            }
        )
    return rows


def members(label):
    """The parts of a set, each a text or a (low, high)."""
    parts, text, bounds = [], "", []
    for token in re.findall(r"\\.|\.\.|.", label + "|", re.S):
        if token == "..":
            bounds, text = [text], ""
        elif token == "|":
            parts.append((*bounds, text) if bounds else text)
            text, bounds = "", []
        else:
            text += token[-1]
    return parts


def _number(text):
    try:
        return float(text)
    except ValueError:
        return None


def contains(label, value):
    number = _number(value)
    return label == "*" or any(
        number is not None and float(part[0]) <= number <= float(part[1])
        if isinstance(part, tuple)
        else part == value or (number is not None and _number(part) == number)
        for part in members(label)
    )


def loss(published, source, quasi):
    """For columns of numbers alone, or of categories."""
    total = 0
    for column in quasi:
        domain = {row[column] for row in source}
        numbers = [_number(value) for value in domain]
        for label, rows in Counter(row[column] for row in published).items():
            parts = members(label)
            if label == "*":
                total += rows
            elif None in numbers:
                total += rows * (len(parts) - 1) / (len(domain) - 1)
            elif isinstance(parts[0], tuple):
                low, high = map(float, parts[0])
                total += rows * (high - low) / (max(numbers) - min(numbers))
    return total / len(published) / len(quasi)


def classes(rows, columns):
    found = defaultdict(list)
    for row in rows:
        found[tuple(row[column] for column in columns)].append(row)
    return list(found.values())


def figures(rows, quasi, sensitive, *, ordered=False, c=3):
    """The worst distinct, entropy, recursive and frequency l, and the worst distance."""
    whole = Counter(row[sensitive] for row in rows)
    order = sorted(whole, key=float) if ordered else list(whole)
    each = []
    for own in classes(rows, quasi):
        held = Counter(row[sensitive] for row in own)
        counts = sorted((n for value, n in held.items() if value), reverse=True)
        gaps = [Fraction(held[v], len(own)) - Fraction(whole[v], len(rows)) for v in order]
        running = [abs(sum(gaps[: n + 1])) for n in range(len(gaps))] if ordered else []
        entropy = -sum(n / sum(counts) * math.log(n / sum(counts)) for n in counts)
        each.append(
            {
                "distinct": len(counts),
                "entropy": math.exp(entropy) if counts else 0,
                "recursive": sum(counts[0] < c * sum(counts[n:]) for n in range(len(counts))),
                "frequency": Fraction(sum(counts), counts[0]) if counts else 0,
                "t": sum(running) / (len(order) - 1) if ordered else sum(map(abs, gaps)) / 2,
            }
        )
    return {name: (max if name == "t" else min)(one[name] for one in each) for name in each[0]}


def highest_chance(person, buckets, groups, sensitive):
    """Of a sensitive value, for someone whose quasi-identifiers are known (Li et al., 2012).

    The groups are joined on what is known, so a column in two of them narrows both.
    """
    weights = Counter()
    for bucket in buckets:
        weight, values = Fraction(1), []
        for group in groups:
            known = [(name, name.removesuffix("_2")) for name in group]
            fitting = [
                row
                for row in bucket
                if all(
                    row[name] == person[own] or contains(row[name], person[own])
                    for name, own in known
                    if own in QUASI
                )
            ]
            weight *= Fraction(len(fitting), len(bucket))
            values = [row[sensitive] for row in fitting] if sensitive in group else values
        for value in values:
            weights[value] += weight / len(values)
    assert weights[person[sensitive]] > 0
    return max(w for value, w in weights.items() if value) / sum(weights.values())
