"""The published experiments on public tables."""

WOMEN = "personal_status=female_div_or_dep_or_mar"
ADVERSE = {
    "german_discrete": "class=bad",
    "adult_discrete": "income=low",
    "redlined": "loan=refused",
}
CASES = {
    "german G": ("german_discrete", ["foreign_worker=yes", WOMEN, "age=gt_52d6"], 50, "10%", 1.2),
    "german F": ("german_discrete", [WOMEN], 20, 0, 1.2),
    "adult young": ("adult_discrete", ["sex=Female", "age=young"], "2%", "10%", 1.2),
    "adult 1.02": ("adult_discrete", ["sex=Female", "age=young"], "2%", "10%", 1.02),
    "adult default": ("adult_discrete", ["sex=Female", "age=young"], None, 0, 1.2),
    "adult black": ("adult_discrete", ["sex=Female", "race=Black"], "2%", "10%", 1.1),
    "redlined": ("redlined", ["origin=minority"], 100, 0, 1.2),
}


def case(data, name, longest="all"):
    table, protected, support, confidence, alpha = CASES[name]
    return data / f"{table}.csv", {
        "adverse": ADVERSE[table],
        "protected": protected,
        "min_support": support,
        "min_confidence": confidence,
        "alpha": alpha,
        "max_context": longest,
        "all_findings": True,
    }


BERKELEY = {"adverse": "Admit=Rejected", "protected": "Gender=Female", "weight": "Freq"}
BOSTON = {
    "adverse": "deny=yes",
    "protected": "afam=yes",
    "explained_by": ["pirat", "hirat", "lvrat", "phist", "insurance", "selfemp", "chist", "mhist"],
}
