"""`Cleaner` gives what `clean` gives, whatever X and y look like, and works in a pipeline."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import estimator_html_repr

import dprevent
from dprevent.sklearn import Cleaner, RepairWarning

ROWS = 2000
RNG = np.random.default_rng(1)
X = pd.DataFrame(
    {
        "sex": RNG.choice(["F", "M"], ROWS),
        "purpose": RNG.choice(["business", "car", "home"], ROWS),
        "job": RNG.choice(["clerk", "driver"], ROWS),
    }
)
WRONGED = ((X["sex"] == "F") & (X["purpose"] == "business")).to_numpy()
REFUSED = RNG.random(ROWS) < np.where(WRONGED, 0.65, 0.25)
Y = pd.Series(np.where(REFUSED, "refused", "granted"), name="loan")
TERMS = {"adverse": "refused", "protected": "sex=F"}
KEYED = X.assign(id=range(ROWS))  # with a key, the rows drawn do not depend on how y is spelled


@pytest.fixture(scope="module")
def still_refused():
    done = dprevent.clean(KEYED.assign(loan=Y), adverse="loan=refused", protected="sex=F", key="id")
    assert done.changed > 100
    return (done.table["loan"] == "refused").to_numpy()


def pipeline():
    return make_pipeline(Cleaner(**TERMS), OneHotEncoder(), LogisticRegression())


FORMS = {  # y, `adverse`, and the adverse value
    "named, by condition": (Y, "loan=refused", "refused"),
    "unnamed, by condition": (Y.rename(None), "loan!=granted", "refused"),
    "categories": (Y.astype(pd.CategoricalDtype(["refused", "granted"])), ["refused"], "refused"),
    "a Series' values": (Y.astype("category").values, "refused", "refused"),
    "nullable booleans": (pd.Series(~REFUSED, dtype="boolean"), False, False),
    "booleans": (REFUSED, 1, True),
    "small integers": ((~REFUSED).astype("int8"), 0, 0),
    "floats": (REFUSED.astype("float32"), 1, 1),
    "a list": (REFUSED.astype(int).tolist(), "y=1", 1),
    "labels like conditions": (np.where(REFUSED, "<=50K", ">50K"), "<=50K", "<=50K"),
    "Polars": (pl.Series("loan", Y.to_list(), pl.Categorical), "refused", "refused"),
}


@pytest.mark.parametrize(
    ("library", "form"),
    [("pandas", form) for form in FORMS]
    + [("polars", form) for form in ("Polars", "categories", "booleans")],
)
@pytest.mark.filterwarnings("error::dprevent.sklearn.RepairWarning")
def test_y_is_repaired_and_keeps_its_kind(library, form, still_refused):
    y, adverse, value = FORMS[form]
    features = KEYED.copy() if library == "pandas" else pl.from_pandas(KEYED)
    y_before, features_before = copy.deepcopy((y, features))
    cleaner = Cleaner(adverse=adverse, protected="sex=F", key="id")
    new_features, new_y = cleaner.fit_resample(features, y)
    assert type(new_y) is type(y)
    for attribute in ("dtype", "name"):
        assert getattr(new_y, attribute, None) == getattr(y, attribute, None)
    assert list(np.asarray(new_y) == value) == list(still_refused)
    assert new_features.equals(features_before)
    assert features.equals(features_before)
    assert list(y) == list(y_before)


def test_rows_pair_up_by_position_whatever_the_index(still_refused):
    features = KEYED.set_axis(np.arange(ROWS)[::-1] // 3)
    y = Y.set_axis(np.random.default_rng(2).permutation(ROWS))
    new_features, new_y = Cleaner(**TERMS, key="id").fit_resample(features, y)
    assert new_features.equals(features)
    assert new_y.index.equals(y.index)
    assert list(new_y == "refused") == list(still_refused)


def test_a_feature_may_be_called_y():
    features = X.rename(columns={"job": "y"})
    new_features, new_y = Cleaner(**TERMS).fit_resample(features, Y.to_list())
    assert new_features.equals(features)
    assert new_y.count("refused") < REFUSED.sum()


@pytest.mark.filterwarnings("ignore::dprevent.sklearn.RepairWarning")
@pytest.mark.parametrize("method", ["resample", "group-swap"])
def test_methods_that_change_x(method):
    features, y = X.set_axis(X.index + 7), Y.set_axis(X.index + 7)
    right = dprevent.clean(
        features.assign(loan=y), adverse="loan=refused", protected="sex=F", method=method
    ).table
    new_features, new_y = Cleaner(**TERMS, method=method).fit_resample(features, y)
    assert not new_features.equals(features)
    assert new_features.equals(right[X.columns])
    assert new_y.equals(right["loan"])


def test_the_terms_of_a_config_file(tmp_path, still_refused):
    (tmp_path / "terms.toml").write_text('adverse = ["loan=refused"]\nprotected = ["sex=F"]\n')
    _, new_y = Cleaner(config=tmp_path / "terms.toml", key="id").fit_resample(KEYED, Y.to_numpy())
    assert list(new_y == "refused") == list(still_refused)


def test_cross_validation_narrows_the_gap_and_predicts_every_row():
    def gap(model):
        refusal = cross_val_predict(model, X, REFUSED, cv=2, method="predict_proba")[:, 1]
        return refusal[X["sex"] == "F"].mean() - refusal[X["sex"] == "M"].mean()

    assert gap(pipeline()[1:]) > 0.1
    assert abs(gap(pipeline().set_params(cleaner__adverse=True))) < 0.04


def test_grid_search_and_pickling():
    grid = {"cleaner__method": ["restore", "minimal"]}
    search = GridSearchCV(pipeline(), grid, cv=2, scoring="neg_log_loss", error_score="raise")
    saved = pickle.loads(pickle.dumps(search.fit(X, Y)))
    assert len(set(search.cv_results_["mean_test_score"])) == 2
    assert list(saved.predict(X)) == list(search.predict(X))
    result = saved.best_estimator_["cleaner"].result_
    assert result.method == search.best_params_["cleaner__method"]
    assert result.table is None
    assert len(result.to_frame("changes")) == result.changed > 0


def test_parameters():
    cleaner = Cleaner(**TERMS)
    assert clone(cleaner).set_params(alpha=1.1).get_params() == TERMS | {"alpha": 1.1}
    assert cleaner.get_params() == TERMS
    assert repr(cleaner) == "Cleaner(adverse='refused', protected='sex=F')"
    assert "sex=F" in estimator_html_repr(pipeline())
    with pytest.raises(dprevent.OptionError, match="Did you mean 'alpha'"):
        cleaner.set_params(alhpa=1.1)


def test_a_refused_repair_stops_the_fit():
    with pytest.raises(dprevent.LimitError, match="but max_changes 5 allows 5"):
        pipeline().set_params(cleaner__max_changes=5).fit(X, Y)


def test_a_table_that_cannot_meet_both_standards_warns():
    rng = np.random.default_rng(3)
    clerk = rng.random(ROWS) < np.where(X["sex"] == "F", 0.75, 0.25)
    refused = rng.random(ROWS) < np.where(clerk, 0.95, 0.5)
    features = X.assign(job=np.where(clerk, "clerk", "driver"))
    with pytest.warns(RepairWarning, match="both standards.*sex=F.*sex=M.*through 'job'"):
        Cleaner(adverse=True, protected="sex").fit_resample(features, refused)


def test_findings_that_a_method_leaves_warn():
    with pytest.warns(RepairWarning, match="still fails after the method proxy"):
        Cleaner(**TERMS, method="proxy").fit_resample(X, Y)


def test_too_few_rows_warn():
    with pytest.warns(RepairWarning, match="inconclusive"):
        Cleaner(**TERMS).fit_resample(X[:12], Y[:12])


@pytest.mark.parametrize(
    ("terms", "features", "y", "message"),
    [
        ({}, X.to_numpy(), Y, "pandas or Polars data frame.*ndarray"),
        ({}, X, Y.to_frame(), "one decision for each row"),
        ({}, X, None, "one decision for each row"),
        ({}, X, Y[:10], "2,000 rows, but y has 10"),
        ({}, X.assign(loan=Y), Y, "'loan' is the decision"),
        ({"adverse": "job=clerk"}, X, Y.to_list(), "'job' is the decision"),
        ({"adverse": "denied"}, X, Y, "denied.*refused"),
        ({"adverse": None}, X, Y, "adverse is required"),
        ({"method": "reweigh"}, X, Y, "gives y away"),
        ({"method": "suppress"}, X, Y, "when the model predicts"),
        ({"dry_run": True}, X, Y, "takes no dry_run"),
    ],
)
def test_bad_input_gets_one_clear_error(terms, features, y, message):
    with pytest.raises(dprevent.DpreventError, match=message):
        Cleaner(**TERMS | terms).fit_resample(features, y)


def test_only_this_module_needs_scikit_learn():
    code = "import sys; sys.modules['sklearn'] = None\nfrom dprevent import *\nprint('fine')\n"
    run = subprocess.run(
        [sys.executable, "-c", code + "import dprevent.sklearn"], capture_output=True, text=True
    )
    assert run.stdout == "fine\n"
    assert "pip install '.[sklearn]'" in run.stderr
