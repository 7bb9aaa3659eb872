"""Regular expressions for numbers and dates as people write them, by format."""

_BEFORE = r"^\s*[-+(]? *[$€£¥]? *-?"
_AFTER = r" *[%$€£¥]?[-)]?\s*$"
_DAY = "(0?[1-9]|[12][0-9]|3[01])"
_MONTH = "(0?[1-9]|1[0-2]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
_YEAR = "([0-9]{4}|[0-9]{2})"
_GAP = "[-/., ]+"
_TIME = r"(?:,?[ t].*)?\s*$"
_MONTH_NAME = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)

# By decimal mark: $1,234.50 and 1.234,50 €.
NUMBERS = {
    "point": _BEFORE + "(?:[0-9]+|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+)(?:[.][0-9]+)?" + _AFTER,
    "comma": _BEFORE + "(?:[0-9]+|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,[0-9]+)?" + _AFTER,
}
# By the order of year, month and day, which is also the order of the pattern's groups.
DATES = {
    "ymd": rf"(?i)^\s*([0-9]{{4}})[-/.]{_MONTH}[-/.]{_DAY}{_TIME}",
    "dmy": rf"(?i)^\s*{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}{_TIME}",
    "mdy": rf"(?i)^\s*{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}{_TIME}",
    "ym": rf"(?i)^\s*((?:19|20)[0-9][0-9])[-/ ](0[1-9]|1[0-2]|{_MONTH_NAME})\s*$",
    "my": rf"(?i)^\s*(0?[1-9]|1[0-2]|{_MONTH_NAME})[-/, ]+((?:19|20)?[0-9][0-9])\s*$",
}
# As in Dec-04, which could be a day, or 10-12, which could be a band.
UNCLEAR_MONTH = "(?i)^ *(?:[a-z]+[-/, ]+(?:0[1-9]|[12][0-9]|3[01])|[0-9]+[-/, ]+[0-9][0-9]) *$"
