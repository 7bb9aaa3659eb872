"""Add a weight column with AIF360's Reweighing, and print the gap in adverse rates.

Usage: aif360_reweigh.py SOURCE OUTPUT ADVERSE GROUP

ADVERSE and GROUP are COLUMN=VALUE. Unlike dprevent, Reweighing changes no decision, and it evens
the adverse rate over the whole table only: it looks at no context and no proxy. So it is given
just the two columns that it needs, which spares it encoding the others as numbers.
"""

import json
import sys

import numpy as np
import pandas as pd
from aif360.sklearn.preprocessing import Reweighing
from common import read, write

source, output, *conditions = sys.argv[1:]
frame = read(source)
adverse, group = (
    (frame[name].astype(str) == value).to_numpy()
    for name, value in (condition.split("=", 1) for condition in conditions)
)
features = pd.DataFrame(index=pd.Index(group, name="group"))
_, weights = Reweighing("group").fit_transform(features, adverse)
write(frame.assign(weight=weights), output)


def gap(weights):
    inside, outside = (np.average(adverse[rows], weights=weights[rows]) for rows in (group, ~group))
    return inside - outside


print(json.dumps({"gap_before": gap(np.ones(len(frame))), "gap_after": gap(weights)}))
