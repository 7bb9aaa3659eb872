"""Anonymize with anjana, and print the normalized certainty penalty.

Usage: anjana_anonymize.py SOURCE OUTPUT K [--l L] [--t T] --sensitive COLUMN [--suppress PERCENT]

Every other column is a quasi-identifier. Unlike dprevent, anjana needs a hierarchy for each, and
it generalizes a whole column to one level, which loses more than recoding class by class.
Numbers get intervals of doubling width. Adult's categories get the groups in adult_groups.json,
then *; any other category goes straight to *. A suppressed row is left out, and counts 1.
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from anjana.anonymity import k_anonymity, l_diversity, t_closeness
from common import anonymization_parser, read, write

GROUPS = json.loads(Path(__file__).with_name("adult_groups.json").read_text())


def intervals(values):
    """Give each level's labels for the sorted values, with the penalty of each label."""
    whole, width = values.max() - values.min(), 2
    while width <= whole:
        bins = values.groupby((values - values.min()) // width)
        low, high = bins.transform("min"), bins.transform("max")
        yield low.astype(str) + "-" + high.astype(str), (high - low) / whole
        width *= 2


def groups(values):
    """Give the same for categories. A level groups the labels of the level below it."""
    for level in GROUPS.get(values.name, []):
        values = values.replace({part: label for label, parts in level.items() for part in parts})
        yield values, (values.map(values.value_counts()) - 1) / (len(values) - 1)


parser = anonymization_parser(__doc__)
parser.add_argument("--suppress", type=float, default=10, help="most rows to drop, in percent")
args = parser.parse_args()
frame = read(args.source)
quasi = [name for name in frame if name != args.sensitive]
hierarchies, penalties = {}, {}
for name in quasi:
    values = pd.Series(sorted(frame[name].unique()), name=name)
    levels, penalties[name] = [values], {"*": 1}
    for labels, costs in (intervals if values.dtype.kind in "iuf" else groups)(values):
        levels.append(labels)
        penalties[name].update(zip(labels, costs, strict=True))
    hierarchies[name] = dict(enumerate([*levels, pd.Series(["*"] * len(values))]))

result, limits = frame, (args.suppress, hierarchies)
if args.l is None and args.t is None:
    result = k_anonymity(result, [], quasi, args.k, *limits)
if args.l is not None:
    result = l_diversity(result, [], quasi, args.sensitive, args.k, args.l, *limits)
if args.t is not None and len(result):
    result = t_closeness(result, [], quasi, args.sensitive, args.k, args.t, *limits)
if result.empty:
    sys.exit("anjana found no anonymization")
write(result[frame.columns], args.output)

start, suppressed = time.perf_counter(), len(frame) - len(result)
penalty = sum(
    penalties[name].get(label, 0) * rows
    for name in quasi
    for label, rows in result[name].value_counts().items()
)
loss = (penalty / len(quasi) + suppressed) / len(frame)
seconds = time.perf_counter() - start
print(json.dumps({"loss": loss, "suppressed": suppressed, "loss_seconds": seconds}))
