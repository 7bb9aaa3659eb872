"""`Cleaner`: repair the training rows of a model, as a step of an imbalanced-learn pipeline."""

import sys
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from dprevent.api.clean import clean
from dprevent.errors import LimitError, OptionError, TableError, needing_extra
from dprevent.model.conditions import readings
from dprevent.options.checks import check_names
from dprevent.options.declarations import CleanOptions, DestinationOptions
from dprevent.options.gather import gather
from dprevent.repair.run import METHODS
from dprevent.results.repairs import CleanResult
from dprevent.text import fold

with needing_extra("sklearn"):
    from sklearn.base import BaseEstimator

__all__ = ["Cleaner", "RepairWarning"]

_UNFIT_METHODS = {
    "reweigh": "its weights would reach the model as a feature that gives y away",
    "suppress": "the columns that it drops would still be there when the model predicts",
}


class RepairWarning(UserWarning):
    """The repaired rows do not pass an audit, or are too few to judge."""


class Cleaner(BaseEstimator):  # type: ignore[misc]
    """Runs `dprevent.clean` on the rows that a model is fitted on, and on no others.

    It takes the keywords of `clean`. `adverse` may also be just the adverse value of y:

        make_pipeline(Cleaner(adverse="refused", protected="sex=F"), encoder, model)

    After `fit_resample`, `result_` is the `CleanResult`, without its table.
    """

    def __init__(self, **terms: Any) -> None:
        self.terms: dict[str, Any] = {}
        self.set_params(**terms)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self.terms)

    def set_params(self, **terms: Any) -> Self:
        check_names(terms, CleanOptions.declared(), "There is no option")
        self.terms = self.terms | terms
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """X and y after the repair, as new objects of the same kinds. Rows pair up by position."""
        options = gather(self.terms, CleanOptions)
        _check_options(options)
        _check_data(X, y)
        name, adverse = _decision(options["adverse"], X, y)
        terms: dict[str, Any] = self.terms | {"adverse": adverse}
        result = clean(_joined(X, y, name), **terms)
        self.result_ = replace(result, table=None)  # a saved model should not hold its rows
        if result.refused:
            raise LimitError(result.refused)
        if result.exit_code:
            warnings.warn(_shortcoming(result), RepairWarning, stacklevel=2)
        table = result.table
        features = table.drop(columns=name) if _is(X, "pandas", "DataFrame") else table.drop(name)
        return features, _like(y, table[name], same_rows=not METHODS[result.method].reshapes)


def _is(value: Any, library: str, kind: str) -> bool:
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], kind))


def _check_options(options: Mapping[str, Any]) -> None:
    if "adverse" not in options:
        raise OptionError("adverse is required: the value of y that is unfavourable.")
    if given := [name for name in DestinationOptions.declared() if options.get(name)]:
        raise OptionError(f"Cleaner returns the repaired rows, so it takes no {given[0]}.")
    if reason := _UNFIT_METHODS.get(options.get("method", "")):
        raise OptionError(
            f"Cleaner cannot use the method {options['method']}, since {reason}. "
            "Call dprevent.clean, and fit the model on its table."
        )


def _check_data(X: Any, y: Any) -> None:
    if not (_is(X, "pandas", "DataFrame") or _is(X, "polars", "DataFrame")):
        raise TableError(
            f"X must be a pandas or Polars data frame, whose columns have names, but its type is "
            f"{type(X).__name__}. In a pipeline, put Cleaner before any encoder or scaler."
        )
    if np.ndim(y) != 1:
        raise TableError("y must be one decision for each row: a Series, a flat array or a list.")
    if len(y) != len(X):
        raise TableError(f"X has {len(X):,} rows, but y has {len(y):,}.")


def _decision(adverse: Any, X: Any, y: Any) -> tuple[str, list[str]]:
    """The name of y's column in the table, and `adverse` as conditions on that column."""
    several = isinstance(adverse, list | tuple | set | np.ndarray)
    texts = [_spelled(one, y) for one in (adverse if several else [adverse])]
    taken = {fold(str(column)) for column in X.columns}
    own_name = getattr(y, "name", None)
    names = [] if own_name in (None, "") else [str(own_name)]
    names += [columns[0] for columns in map(_columns_named, texts) if columns and columns[0]]
    name = names[0] if names else "y"
    while not names and fold(name) in taken:
        name += "_"
    if fold(name) in taken:
        raise TableError(f"'{name}' is the decision, so it must be y and not a column of X.")
    return name, [
        text if fold(name) in map(fold, _columns_named(text)) else f"{name}={text}"
        for text in texts
    ]


def _spelled(value: Any, y: Any) -> str:
    """As in Python, True is 1. `cross_val_predict` turns a y of booleans into 0 and 1."""
    if isinstance(value, str) or value not in (0, 1):
        return str(value)
    return str(bool(value) if np.asarray(y).dtype == bool else int(value))


def _columns_named(text: str) -> list[str]:
    """What stands before each operator in the text, the shortest first."""
    return [reading.column.strip() for reading in readings(text) if reading.operator][::-1]


def _joined(X: Any, y: Any, name: str) -> Any:
    """A new frame, with y as its last column. A list carries no index to be aligned by."""
    values = list(y) if isinstance(y, list | tuple) else np.asarray(y).tolist()
    if _is(X, "polars", "DataFrame"):
        return X.with_columns(sys.modules["polars"].Series(name, values))
    table = X.copy(deep=False)
    table[name] = values
    return table


def _like(y: Any, decisions: Any, *, same_rows: bool) -> Any:
    """The repaired column, in the kind and dtype of y."""
    values = decisions.to_list()
    if _is(y, "pandas", "Series"):
        index = y.index if same_rows else getattr(decisions, "index", None)
        return sys.modules["pandas"].Series(values, index=index, dtype=y.dtype, name=y.name)
    if _is(y, "polars", "Series"):
        return sys.modules["polars"].Series(y.name, values).cast(y.dtype)
    if isinstance(y, list | tuple):
        return type(y)(values)
    if isinstance(y, np.ndarray):
        return np.array(values, dtype=y.dtype)
    return sys.modules["pandas"].array(values, dtype=y.dtype)  # such as a Series' `values`


def _shortcoming(result: CleanResult) -> str:
    if result.exit_code == 3:
        return "The audit of these rows is inconclusive. Print the Cleaner's result_ for why."
    why = result.unfinished or "Print the Cleaner's result_ for why."
    return f"An audit still fails after the method {result.method}. {why}"
