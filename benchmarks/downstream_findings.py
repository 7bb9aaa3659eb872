"""How many findings a model learns from the output of the methods that go by findings.

Gradient boosting is trained on Adult's first 32,561 rows after each repair. Its predictions for the
other rows are scored against the true labels, and audited.
"""

import tempfile
from pathlib import Path

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from tables import DATA

import dprevent
from dprevent.repair import minimal

TERMS = {
    "adverse": "income=low",
    "protected": ["sex=Female", "age=young"],
    "min_support": "2%",
    "min_confidence": "10%",
    "all_findings": True,
}
METHODS = ["minimal", "rule-protection", "group-swap", "massage", "reweigh", "resample", "suppress"]
SEEDS = range(5)


def score(label, train, test, folder):
    weights = train.pop("weight") if "weight" in train else None
    features = [column for column in train if column != "income"]
    types = {c: pd.CategoricalDtype(sorted({*train[c], *test[c]})) for c in features}
    accuracy, findings = [], []
    for seed in SEEDS:
        model = HistGradientBoostingClassifier(random_state=seed)
        model.fit(train[features].astype(types), train["income"], sample_weight=weights)
        predicted = model.predict(test[features].astype(types))
        test.assign(income=predicted).to_parquet(folder / "predicted.parquet")
        found = dprevent.audit(folder / "predicted.parquet", **TERMS)
        accuracy.append((predicted == test["income"]).mean())
        findings.append(found.direct + found.indirect)
    spread = f"{sum(findings) / len(SEEDS):.0f} ({min(findings)} to {max(findings)})"
    print(f"| {label} | {sum(accuracy) / len(SEEDS):.1%} | {spread} |", flush=True)


def main(folder):
    adult = pd.read_csv(DATA / "adult_discrete.csv", dtype=str, keep_default_na=False)
    train, test, source = adult[:32_561], adult[32_561:], folder / "train.parquet"
    train.to_parquet(source)

    def repaired(**options):
        dprevent.clean(source, **TERMS | options, output=folder / "out.parquet", force=True)
        return pd.read_parquet(folder / "out.parquet")

    print("| Training data | Accuracy | Findings in predictions |\n| --- | --- | --- |")
    score("untreated", train, test, folder)
    for method in METHODS:
        score(method, repaired(method=method), test, folder)
    score("minimal, `--alpha 1.15`", repaired(method="minimal", alpha=1.15), test, folder)
    minimal.ODDS_GRAIN = None
    score("minimal, rows by impact alone", repaired(method="minimal"), test, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
