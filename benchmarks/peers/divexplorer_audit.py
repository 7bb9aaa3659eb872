"""Find the subgroups whose adverse rate diverges, with DivExplorer.

Usage: divexplorer_audit.py SOURCE COLUMN=VALUE SUPPORT_SHARE

Unlike dprevent, DivExplorer has no protected group and no proxies: it compares each frequent
subgroup with the whole table, not a group with its context. Its support counts all of a
subgroup's rows, not only the adverse ones. So its counts are not dprevent's findings.
A subgroup is counted as divergent here when its rate is above the table's and its t is above 2.
"""

import json
import sys

from common import read
from divexplorer import DivergenceExplorer

source, adverse, support = sys.argv[1:]
decision, value = adverse.split("=", 1)
frame = read(source)
frame[decision] = (frame[decision].astype(str) == value).astype(int)
found = DivergenceExplorer(frame).get_pattern_divergence(
    float(support), boolean_outcomes=[decision]
)
found = found[found["itemset"].map(len) > 0]
divergent = (found[f"{decision}_div"] > 0) & (found[f"{decision}_t"] > 2)
print(json.dumps({"subgroups": len(found), "divergent": int(divergent.sum())}))
