"""Count direct findings with pandas and pyfim's FP-growth.

Usage: fim_audit.py FILE ADVERSE GROUP SUPPORT_SHARE ALPHA
"""

import json
import math
import sys
from fractions import Fraction

import fim
import numpy as np
import pandas as pd

path, adverse, group, share, alpha = sys.argv[1:]
frame, alpha = pd.read_parquet(path), Fraction(alpha)
ADVERSE, GROUP = 0, 1
codes, offset, special = [], 2, dict([adverse.split("="), group.split("=")])
for name in frame:
    if name in special:
        mark = ADVERSE if adverse.startswith(f"{name}=") else GROUP
        codes.append(
            np.where(frame[name] == special[name], mark, -1 - np.arange(len(frame)) % 1000)
        )
    else:
        column, values = pd.factorize(frame[name])
        codes.append(column + offset)
        offset += len(values)

support = math.ceil(Fraction(share) * len(frame))
found = fim.fpgrowth(np.column_stack(codes).tolist(), target="s", supp=-support, report="a")
count = {frozenset(items): n for items, n in found} | {frozenset(): len(frame)}
direct = 0
for items, group_adverse in count.items():
    if ADVERSE in items and GROUP in items:
        context = items - {ADVERSE, GROUP}
        lifted = group_adverse * count[context] * alpha.denominator
        direct += lifted >= count[context | {GROUP}] * count[context | {ADVERSE}] * alpha.numerator
print(json.dumps({"direct": direct}))
