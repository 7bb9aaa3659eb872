"""Fairlearn's MetricFrame: three rates for each combination of the sensitive columns.

It gives no intervals, tests, contexts or causes.

Usage: fairlearn_errors.py FILE ADVERSE TRUTH COLUMN...
"""

import json
import sys

from common import read
from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate
from sklearn.metrics import precision_score

path, adverse, truth, *sensitive = sys.argv[1:]
frame = read(path)
predicted, true = (
    frame[column] == value for column, value in (adverse.split("="), truth.split("="))
)
rates = MetricFrame(
    metrics={
        "false_positive_rate": false_positive_rate,
        "false_negative_rate": false_negative_rate,
        "precision": precision_score,
    },
    y_true=true,
    y_pred=predicted,
    sensitive_features=frame[sensitive],
).by_group
labels = [" & ".join(map("=".join, zip(sensitive, key, strict=True))) for key in rates.index]
print(json.dumps({"rates": dict(zip(labels, rates.to_dict("records"), strict=True))}))
