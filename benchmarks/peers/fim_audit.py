"""Count direct findings with pandas and pyfim's FP-growth. It looks for no indirect ones.

Usage: fim_audit.py FILE ADVERSE GROUP SUPPORT_SHARE ALPHA [LONGEST_CONTEXT]
A bare column as GROUP makes each of its values one.
"""

import json
import math
import sys
from fractions import Fraction

import fim
import numpy as np
import pandas as pd

path, adverse, group, share, alpha, *longest = sys.argv[1:]
frame, alpha = pd.read_parquet(path), Fraction(alpha)
ADVERSE, GROUP = 0, 1
codes, offset, groups = [], 2, {GROUP}
special = dict(text.split("=") for text in (adverse, group) if "=" in text)
for name in frame:
    if name in special:
        mark = ADVERSE if adverse.startswith(f"{name}=") else GROUP
        rare = -1 - np.arange(len(frame)) % math.ceil(10 / Fraction(share))  # never frequent
        codes.append(np.where(frame[name] == special[name], mark, rare))
    else:
        column, values = pd.factorize(frame[name])
        codes.append(column + offset)
        groups = set(range(offset, offset + len(values))) if name == group else groups
        offset += len(values)

support = math.ceil(Fraction(share) * len(frame))
limit = {"zmax": int(longest[0]) + 2} if longest else {}
found = fim.fpgrowth(
    np.column_stack(codes).tolist(), target="s", supp=-support, report="a", **limit
)
count = {frozenset(items): n for items, n in found} | {frozenset(): len(frame)}
direct = 0
for items, group_adverse in count.items():
    if ADVERSE in items and (own := items & groups):
        context = items - own - {ADVERSE}
        lifted = group_adverse * count[context] * alpha.denominator
        direct += lifted >= count[context | own] * count[context | {ADVERSE}] * alpha.numerator
print(json.dumps({"direct": direct}))
