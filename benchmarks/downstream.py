"""What a model learns from real tables after a default repair.

Each table is split into five folds. Gradient boosting is trained on four after each treatment, and
predicts the fifth, which is scored against its recorded decisions.
"""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold
from tables import DATA, SEED

import dprevent

METHODS = ["restore", "minimal", "reweigh"]
CONTROLS = ["pirat", "hirat", "lvrat", "phist", "insurance", "selfemp", "chist", "mhist"]


def real_tables():
    """Each table's name, its features, which rows are adverse, its group, and further terms."""
    adult = pd.read_csv(DATA / "adult_discrete.csv", keep_default_na=False)
    yield "Adult, women", adult, adult.pop("income") == "low", ("sex", "Female"), {}

    census = pd.read_csv(DATA / "national2019.csv", dtype=str, keep_default_na=False)
    census = census[census["PINCP"] != "N"]
    columns = ["AGEP", "SEX", "MSP", "HISP", "RAC1P", "OWN_RENT", "INDP_CAT", "EDU"]
    low = census["PINCP"].astype(float) <= 50_000
    yield "Census 2019, women", census[columns].astype({"AGEP": int}), low, ("SEX", "2"), {}

    boston = pd.read_csv(DATA / "boston.csv")
    denied, black = boston.pop("deny") == "yes", ("afam", "yes")
    yield "Boston, Black applicants", boston, denied, black, {}
    yield "The same, with its controls", boston, denied, black, {"explained_by": CONTROLS}

    german = pd.read_csv(DATA / "german_discrete.csv", keep_default_na=False)
    yield "German Credit, up to 30", german, german.pop("class") == "bad", ("age", "le_30d2"), {}


def downstream():
    print("| Table | Training data | Changed in a fold | Accuracy | Gap in predictions |")
    print("| --- | --- | --- | --- | --- |")
    for name, features, adverse, (column, value), terms in real_tables():
        terms = {"adverse": "adverse=true", "protected": f"{column}={value}", **terms}
        in_group = (features[column] == value).to_numpy()
        for method in ["untreated", *METHODS]:
            predicted, changed = _out_of_fold(features, adverse, method, terms)
            gap = predicted[in_group].mean() - predicted[~in_group].mean()
            figures = f"{changed:,.0f} | {(predicted == adverse).mean():.1%} | {100 * gap:.1f}"
            print(f"| {name} | {method} | {figures} |", flush=True)


def _out_of_fold(features, adverse, method, terms):
    """Each row's prediction by the model that did not see it, and the mean of the rows changed."""
    types = {
        name: pd.CategoricalDtype(sorted(set(features[name])))
        for name in features.select_dtypes(exclude="number")
    }
    predicted, changed = np.zeros(len(features), bool), []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=SEED).split(features, adverse):
        table = features.assign(adverse=adverse).iloc[train]
        if method != "untreated":
            done = dprevent.clean(table, **terms, method=method, max_changes=len(table))
            table = done.table
            changed.append(done.changed)
        model = HistGradientBoostingClassifier(random_state=SEED)
        model.fit(table[features.columns].astype(types), table["adverse"], table.get("weight"))
        predicted[test] = model.predict(features.iloc[test].astype(types))
    return predicted, np.mean(changed or 0)
