"""Fit one logistic regression with statsmodels, on a dummy for each value of every other column.

It gives each group's adjusted odds ratio, but looks for no contexts, proxies or findings.

Usage: statsmodels_logit.py FILE ADVERSE
"""

import json
import sys
import time

import pandas as pd
import statsmodels.api as sm
from common import read

path, adverse = sys.argv[1:]
frame, (column, value) = read(path), adverse.split("=")
outcome = (frame.pop(column) == value).astype(float)
dummies = pd.get_dummies(frame, columns=frame.columns, drop_first=True, dtype=float)
adverse_share = outcome @ dummies / dummies.sum()
# A rare value with only one outcome would keep the fit from converging, and so make it slow.
dummies = dummies.loc[:, adverse_share.between(0, 1, inclusive="neither")]
start = time.perf_counter()
fitted = sm.Logit(outcome, sm.add_constant(dummies)).fit(disp=False)
seconds, converged = time.perf_counter() - start, bool(fitted.mle_retvals["converged"])
print(json.dumps({"terms": len(fitted.params), "converged": converged, "fit_seconds": seconds}))
