"""The published methods, one row at a time, as their papers state them. For one group, g=a."""

from fractions import Fraction

import oracle

GROUP = (("g", "a"),)


def count(rows, items, adverse=False):
    return sum(oracle.holds(row, items) and (not adverse or row["y"] == "no") for row in rows)


def rate(rows, items):
    return Fraction(count(rows, items, adverse=True), count(rows, items))


def elift(rows, context):
    return rate(rows, GROUP + context) / rate(rows, context)


def betas(rows, context, proxy):
    both = count(rows, GROUP + context + proxy)
    return Fraction(both, count(rows, GROUP + context)), Fraction(
        both, count(rows, context + proxy)
    )


def elb(rows, context, proxy, constants=None):
    first, second = constants or betas(rows, context, proxy)
    return first / second * (second + rate(rows, context + proxy) - 1) / rate(rows, context)


def impacts(rows, support):
    """For each row, the frequent rules whose premise it supports."""
    premises = [
        list(oracle.subsets([(c, v) for c, v in row.items() if c not in ("y", "id")], 99))[1:]
        for row in rows
    ]
    totals = {}
    for row, own in zip(rows, premises, strict=True):
        for premise in own:
            totals[premise, row["y"]] = totals.get((premise, row["y"]), 0) + 1
    return [
        sum(totals.get((p, y), 0) >= support for p in own for y in ("no", "yes"))
        for own in premises
    ]


def one_pass(method, rows, alpha, support, prefer):
    """The rows after one pass. `prefer` orders rows of equal impact, which the papers leave open."""
    found = oracle.Counted(rows, GROUP).findings(alpha, support)
    impact, start, rows = impacts(rows, support), rows, [dict(row) for row in rows]
    queue = sorted(range(len(rows)), key=lambda n: (impact[n], prefer(n)))
    for kind, _, context, proxy in sorted(found, key=lambda k: (k[0] == "direct", -found[k])):
        context, proxy = oracle.items_of(context), oracle.items_of(proxy)
        if method == "proxy" and kind == "direct":
            continue
        constants = betas(start, context, proxy) if method == "proxy" else None
        for n in list(queue):
            if (elb(rows, context, proxy, constants) if proxy else elift(rows, context)) < Fraction(
                alpha
            ):
                break
            row = rows[n]
            outside = method == "proxy" or not oracle.holds(row, GROUP)
            outside &= not (proxy and oracle.holds(row, proxy))
            if outside and row["y"] == "yes" and oracle.holds(row, context):
                row |= {"rule-protection": {"y": "no"}, "group-swap": GROUP, "proxy": proxy}[method]
                queue.remove(n)
    return rows
