"""The options that several benchmarks share."""

from tables import FOLDER

DEFAULT_WOMEN = ["--adverse", "income=low", "--protected", "sex=Female"]
DEFAULT_YOUNG = [*DEFAULT_WOMEN, "--protected", "age=young"]
WOMEN = [*DEFAULT_WOMEN, "--all-findings"]
YOUNG = [*WOMEN, "--protected", "age=young"]
TIGHT = ["--min-support", "1%", "--alpha", "1.1"]
USUAL = ["--min-support", "2%", "--alpha", "1.2"]
MINIMAL = ["--method", "minimal"]
OUT = ["-o", FOLDER / "out.parquet", "--force"]
OUT_CSV = ["-o", FOLDER / "out.csv", "--force"]
_QUASI = "age education_num workclass marital_status occupation race sex native_country"
QUASI = [*(part for name in _QUASI.split() for part in ("--quasi", name)), "--sensitive", "income"]
