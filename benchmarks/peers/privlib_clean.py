"""Remove direct and indirect discrimination with privlib, by Hajian and Domingo-Ferrer's method.

Usage: privlib_clean.py SOURCE OUTPUT ADVERSE GROUP SUPPORT_SHARE CONFIDENCE ALPHA [COLUMN ...]

ADVERSE and GROUP are COLUMN=VALUE. Any COLUMNs cut the table to those columns.
Unlike dprevent, privlib has no adverse value: it protects the rules of every decision, so the
value serves only to count the changes. It makes one pass, and does not audit what it wrote.
Like `clean`, it then measures the quality of the repair. `measuring_seconds` says how long that took.
"""

import contextlib
import json
import sys
import tempfile
import time

from common import read, write
from privlib.antiDiscrimination.src.algorithms.anti_discrimination import Anti_discrimination
from privlib.antiDiscrimination.src.entities.dataset_CSV import Dataset_CSV

source, output, adverse, group, support, confidence, alpha, *columns = sys.argv[1:]
decision, value = adverse.split("=", 1)
frame = read(source)
frame = frame[columns] if columns else frame
last = [*frame.columns.drop(decision), decision]  # privlib takes the last column as the decision

with tempfile.NamedTemporaryFile() as file, contextlib.redirect_stdout(sys.stderr):
    # Its CSV loader gives plain lists, which it copies and scans faster than a frame's rows.
    frame[last].to_csv(file.name, sep="\t", index=False)
    dataset = Dataset_CSV(file.name, "\t")
    dataset.num_attr = len(last)  # that loader leaves it at 0
    terms = float(support), float(confidence), float(alpha), [tuple(group.split("=", 1))]
    method = Anti_discrimination(dataset, *terms)
    method.calculate_anonymization()
    start = time.perf_counter()
    method.calculate_metrics()
    measuring = time.perf_counter() - start

before = frame[decision].astype(str)
frame[decision] = [record.values[-1] for record in method.anonymized_dataset.records]
write(frame, output)
changed = frame[decision] != before
summary = {
    "measuring_seconds": measuring,
    "direct": len(method.MR_rules),
    "direct_adverse": sum(rule.consequence[0].item == value for rule in method.MR_rules),
    "indirect": sum(len(rules) for _, rules in method.RR_rules),
    "changed": int(changed.sum()),
    "changed_to_adverse": int((changed & (frame[decision] == value)).sum()),
}
print(json.dumps(summary))
