"""Audits and repairs of planted tables, scored against the truth. Nothing here is timed."""

from collections import Counter

import numpy as np
import pandas as pd
from planted import ADVERSE, planted
from sklearn.ensemble import HistGradientBoostingClassifier
from tables import SEED

import dprevent

RECIPES = {
    "plain": {},
    "numeric columns": {"numeric": True},
    "a rare outcome": {"rare": True},
    "near-duplicate columns": {"twins": True},
    "three origins": {"third_origin": True},
    "60 areas": {"many_areas": True},
    "numeric and rare": {"numeric": True, "rare": True},
    "numeric, near-duplicates, three origins": {
        "numeric": True,
        "twins": True,
        "third_origin": True,
    },
}
TABLES_OF_A_RECIPE = 5
TRAINING_ROWS, TEST_ROWS = 20_000, 10_000
METHODS = ["restore", "minimal", "massage", "reweigh"]
OTHERS = ["sex=M", "origin=majority"]


def causes():
    print("| Recipe | Direct causes found | Proxies found | False causes |")
    print("| --- | --- | --- | --- |")
    seeds, total, mistakes = iter(range(1000 * SEED, 1000 * SEED + 500)), Counter(), []
    for name, recipe in RECIPES.items():
        tally = Counter()
        for _ in range(TABLES_OF_A_RECIPE):
            seed = next(seeds)
            made = planted(seed, **recipe)
            found = {
                (cause.kind, cause.group, " & ".join(filter(None, (cause.context, cause.proxy))))
                for cause in dprevent.audit(made.table, **made.terms).causes
            }
            missed, false = sorted(made.causes - found), sorted(found - made.causes)
            tally.update(kind for kind, *_ in made.causes)
            tally.update(f"{kind} found" for kind, *_ in made.causes & found)
            tally["false"] += len(false)
            if missed or false:
                mistakes.append(f"- Seed {seed}, {name}: missed {missed}, false {false}")
        _print_tally(name, tally)
        total.update(tally)
    _print_tally("all", total)
    print("", *mistakes, sep="\n")


def _print_tally(name, tally):
    found = (f"{tally[f'{kind} found']} of {tally[kind]}" for kind in ("direct", "proxy"))
    print(f"| {name} | {' | '.join(found)} | {tally['false']} |", flush=True)


def restored():
    scores = []
    for seed, (name, recipe) in enumerate(RECIPES.items(), 1000 * SEED + 500):
        made = planted(seed, TRAINING_ROWS + TEST_ROWS, **recipe)
        for treatment, table, changed in _treated(made):
            against_others = dprevent.audit(
                table,
                adverse=ADVERSE,
                protected=OTHERS,
                measure="risk-ratio",
                survey_weight="weight" if "weight" in table else None,
            )
            wronged = against_others.direct + against_others.indirect > 0
            scores.append((f"{name} ({seed})", treatment, changed, _error(table, made), wronged))
    scores = pd.DataFrame(scores, columns=["table", "treatment", "changed", "error", "wronged"])

    print("| Training data | Rows changed | Error | Tables with findings against the others |")
    print("| --- | --- | --- | --- |")
    for treatment, own in scores.groupby("treatment", sort=False):
        means = f"{own['changed'].mean():,.0f} | {own['error'].mean():.3f}"
        print(f"| {treatment} | {means} | {own['wronged'].sum()} of {len(own)} |")
    print("\nThe error on each table. A star marks findings against the others.\n")
    for table, own in scores.groupby("table", sort=False):
        errors = (
            f"{row.treatment} {row.error:.3f}{'*' if row.wronged else ''}"
            for row in own.itertuples()
        )
        print(f"- {table}: {', '.join(errors)}")


def _treated(made):
    """The training rows after each treatment, and how many of them it changed."""
    table, fair = made.table[:TRAINING_ROWS], made.fair[:TRAINING_ROWS]
    yield "untreated", table, 0
    for method in METHODS:
        done = dprevent.clean(table, **made.terms, method=method, max_changes=len(table))
        yield method, done.table, done.changed
    yield "the fair decisions", table.assign(y=fair), (fair != table["y"]).sum()


def _error(training, made):
    """How far a model's probabilities for the test rows are from the fair ones, on average."""
    features = made.table.drop(columns="y")
    types = {
        name: pd.CategoricalDtype(sorted(set(features[name])))
        for name in features.select_dtypes(exclude="number")
    }
    model = HistGradientBoostingClassifier(random_state=0).fit(
        training[features.columns].astype(types), training["y"] == "no", training.get("weight")
    )
    predicted = model.predict_proba(features[TRAINING_ROWS:].astype(types))[:, 1]
    return np.abs(predicted - made.fair_probability[TRAINING_ROWS:]).mean()
