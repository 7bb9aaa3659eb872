"""dprevent beside other tools, by turns. Each peer's script says where its task differs."""

import math

import pyarrow.csv
from tables import DATA, FOLDER, large, people, scored, shaped
from terms import DEFAULT_WOMEN, MINIMAL, OUT, OUT_CSV, QUASI, TIGHT, USUAL, WOMEN
from timing import dprevent, peer, ratio

ADULT, ADVERSE, GROUP = DATA / "adult_discrete.csv", "income=low", "sex=Female"
SEVEN = ["age", "education", "marital_status", "occupation", "hours", "sex", "income"]
SHAPES = {  # the table, the groups, the support, and the longest context
    "narrow and deep, 10M x 4": ((10_000_000, (3, 5, 8, 12)), {}, "g=v1", 1, 4),
    "wide, 200k x 100": ((200_000, (2, 3, 5, 8) * 25), {}, "g=v1", 1, 2),
    "a 5,000-value postcode, 1M x 8": (
        (1_000_000, (3, 5000, 4, 6, 2, 8, 5, 3)),
        {},
        "g=v1",
        0.005,
        8,
    ),
    "30 groups, 1M x 10": ((1_000_000, (3, 4, 6, 2, 8) * 2), {"groups": 30}, "g", 0.05, 10),
    "low support, 1M x 10": ((1_000_000, (3, 4, 6, 2, 8) * 2), {}, "g=v1", 0.02, 10),
    "rare adverse, 1M x 12": ((1_000_000, (3, 4, 6, 2) * 3), {"adverse": 0.01}, "g=v1", 0.01, 4),
}


def peers():
    table = large(1_000_000)
    for _ in range(3):  # a shared machine's speed drifts
        ours, found = dprevent("audit, 1M rows", "audit", table, *WOMEN, *TIGHT)
        theirs, counted = peer("pandas + pyfim", "fim_audit.py", table, ADVERSE, GROUP, 0.01, 1.1)
        assert found["direct"] == counted["direct"]
        ratio("peer / audit", theirs, ours)

    ours, _ = dprevent("audit, Adult", "audit", ADULT, *WOMEN, *USUAL)
    ratio(
        "peer / audit", peer("DivExplorer", "divexplorer_audit.py", ADULT, ADVERSE, 0.02)[0], ours
    )

    seven = FOLDER / "seven.csv"
    pyarrow.csv.write_csv(pyarrow.csv.read_csv(ADULT).select(SEVEN), seven)
    terms = [seven, *WOMEN, *USUAL, "--min-confidence", "10%", *OUT_CSV]
    ours, _ = dprevent("clean, 7 columns of Adult", "clean", *terms, *MINIMAL)
    same, _ = dprevent(
        "the same by rule-protection", "clean", *terms, "--method", "rule-protection"
    )
    theirs, said = peer(
        "privlib", "privlib_clean.py", ADULT, OUT_CSV[1], ADVERSE, GROUP, 0.02, 0.1, 1.2, *SEVEN
    )
    ratio("peer / clean", theirs, ours)
    ratio("peer without its quality measures / clean", theirs - said["measuring_seconds"], ours)
    ratio("peer / rule-protection", theirs, same)

    for name, source, output in (("Adult", ADULT, OUT_CSV), ("1M rows", table, OUT)):
        ours, _ = dprevent(
            f"reweigh, {name}", "clean", source, *WOMEN, *USUAL, "--method", "reweigh", *output
        )
        theirs, _ = peer("AIF360", "aif360_reweigh.py", source, output[1], ADVERSE, GROUP)
        ratio("peer / reweigh", theirs, ours)


def verdict():
    table = large(1_000_000)
    ours, found = dprevent("default audit, 1M rows", "audit", table, *DEFAULT_WOMEN)
    assert found["causes"]
    theirs, fitted = peer("one statsmodels fit", "statsmodels_logit.py", table, ADVERSE)
    ratio("peer / audit", theirs, ours)
    if fitted:
        assert fitted["converged"]
        ratio("the peer's fit alone / audit", fitted["fit_seconds"], ours)


def errors():
    table, adverse, truth = scored(1_000_000), "predicted=low", "income=low"
    terms = ["--adverse", adverse, "--truth", truth, "--protected", "race", "--protected", "sex"]
    ours, found = dprevent("audit --truth, 1M rows", "audit", table, *terms)
    assert found["causes"]
    theirs, framed = peer(
        "Fairlearn's MetricFrame", "fairlearn_errors.py", table, adverse, truth, "race", "sex"
    )
    groups = {group["group"]: group for group in found["groups"]}
    for label, rates in framed["rates"].items() if framed else ():
        assert all(math.isclose(groups[label][name], rate) for name, rate in rates.items())
    ratio("peer / audit", theirs, ours)


def privacy():
    adult, million = DATA / "adult_privacy.csv", people(1_000_000)
    for table, output, models, tools in (
        (adult, OUT_CSV, [], ("anonypyx", "anjana")),
        (adult, OUT_CSV, ["-l", "2"], ("anonypyx", "anjana")),
        (adult, OUT_CSV, ["-t", "0.2"], ("anonypyx", "anjana")),
        (million, OUT, [], ("anjana",)),
    ):
        label = " ".join(["anonymize,", "Adult" if table is adult else "1M rows", "-k 10", *models])
        ours, _ = dprevent(label, "anonymize", table, *QUASI, "-k", 10, *models, *output)
        own = [f"-{word}" if word[0] == "-" else word for word in models]
        for tool in tools:
            script = f"{tool}_anonymize.py"
            theirs, _ = peer(tool, script, table, output[1], 10, *own, "--sensitive", "income")
            ratio("peer / anonymize", theirs, ours)


def shapes():
    for name, (size, kind, group, percent, length) in SHAPES.items():
        table = shaped(*size, **kind)
        terms = [table, "--adverse", "y=no", "--protected", group, "--min-support", f"{percent}%"]
        terms += ["--max-context", length]
        ours, found = dprevent(f"audit, {name}", "audit", *terms, "--all-findings")
        share = f"{percent / 100:.6f}"
        theirs, counted = peer(
            "pandas + pyfim", "fim_audit.py", table, "y=no", group, share, 1.2, length, patience=100
        )
        assert not counted or found["direct"] == counted["direct"]
        ratio("peer / audit", theirs, ours)
        dprevent("minimal, findings beyond chance", "clean", *terms, *MINIMAL, *OUT)
        dprevent("default audit", "audit", *terms)
        dprevent("default clean", "clean", *terms, *OUT)
        roles = [part for n in range(min(len(size[1]), 12)) for part in ("--quasi", f"c{n}")]
        roles += ["--sensitive", "g", "-k", 10, "-l", 2]
        dprevent("risk, up to 12 columns", "risk", table, *roles)
        dprevent("anonymize, the same", "anonymize", table, *roles, *OUT)
