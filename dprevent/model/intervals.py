"""Each measure's 95% confidence interval, as SQL on the 2x2 table of sql/macros/chance.sql.

Each function gives one end: `z` is -1.96 for the lower and 1.96 for the upper.
"""

Z_95 = 1.959963984540054
_ADVERSE = ("group_adverse", "group_favourable", "control_adverse", "control_favourable")
_FAVOURABLE = ("group_favourable", "group_adverse", "control_favourable", "control_adverse")


def risk_ratio(z: float) -> str:
    return _katz(_ADVERSE, z)


def selection_ratio(z: float) -> str:
    return _katz(_FAVOURABLE, z)


def elift(z: float) -> str:
    """Given the group's share of the context, elift follows from the risk ratio."""
    share = "cast(group_rate_n as double) / context_rate_n"
    return f"1 / ({share} + (1 - {share}) / {risk_ratio(z)})"


def risk_difference(z: float) -> str:
    """Newcombe's, from the two Wilson intervals."""
    a, b, c, d = _ADVERSE
    reach = f"sqrt(power({_wilson(a, b, z)}, 2) + power({_wilson(c, d, -z)}, 2))"
    return f"{a} / ({a} + {b}) - {c} / ({c} + {d}) {'+' if z > 0 else '-'} {reach}"


def _katz(cells: tuple[str, ...], z: float) -> str:
    """For the ratio of a / (a + b) to c / (c + d)."""
    a, b, c, d = (f"({cell} + half)" for cell in cells)
    error = f"sqrt({b} / {a} / ({a} + {b}) + {d} / {c} / ({c} + {d}))"
    return f"({a} / ({a} + {b}) / ({c} / ({c} + {d})) * exp({z}e0 * {error}))"


def _wilson(a: str, b: str, z: float) -> str:
    """The distance from a / (a + b) to one end of its Wilson interval."""
    spread = f"({z}e0) * sqrt({a} * {b} / ({a} + {b}) + {z * z / 4}e0)"
    return f"(({a} + {z * z / 2}e0 + {spread}) / ({a} + {b} + {z * z}e0) - {a} / ({a} + {b}))"
