"""Anonymize with anonypyx's Mondrian, and print the normalized certainty penalty.

Usage: anonypyx_anonymize.py SOURCE OUTPUT K [--l L] [--t T] --sensitive COLUMN

Every other column is a quasi-identifier. Unlike dprevent, anonypyx writes one row for each class
and sensitive value, with a count, and it never suppresses a row. Its t is the largest gap in any
one value's share, which equals the earth mover's distance when there are two values.
Ties between columns go to the first, so its loss varies with the order of the columns.
The loss is read from the written cells, so a category must hold no comma.
"""

import json
import time

import anonypyx
from common import anonymization_parser, read, write

args = anonymization_parser(__doc__).parse_args()
frame = read(args.source)
quasi = [name for name in frame if name != args.sensitive]
numbers = set(frame[quasi].select_dtypes("number"))
frame = frame.astype({name: "category" for name in frame if name not in numbers})
result = anonypyx.Anonymiser(
    frame,
    k=args.k,
    l=args.l,
    t=args.t,
    feature_columns=quasi,
    sensitive_column=args.sensitive,
    algorithm="Mondrian",
    generalisation_strategy="human-readable",
).anonymise()
write(result, args.output)

start, penalty = time.perf_counter(), 0
for name in quasi:
    if name in numbers:
        ends = result[name].str.extract(r"^(.*\d)-(.+)$").astype(float)
        width, whole = (ends[1] - ends[0]).fillna(0), frame[name].max() - frame[name].min()
    else:
        width, whole = result[name].str.count(","), frame[name].nunique() - 1
    penalty += (width * result["count"]).sum() / (whole or 1)
loss = penalty / (len(frame) * len(quasi))
print(json.dumps({"loss": loss, "suppressed": 0, "loss_seconds": time.perf_counter() - start}))
